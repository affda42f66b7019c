import html
import json
import re
from fractions import Fraction

import pytest

from generator.record import Record
from gradebook.decisions import Decision, decide
from gradebook.result_files import SAMPLE_NOTICE


def source(course, name):
    return (course.out / "results" / f"{name}.html").read_text(encoding="utf-8")


def text(course, name="report"):
    body = source(course, name).partition("<main>")[2]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", body)).split())


def mark_written(course, student, answers, **decision):
    course.hand_in(student, answers | {"2a": "To test on it."})
    with Record(course.out) as record:
        decide(record, [Decision(student, "2a", "To test on it.", **decision)], "Second Marker")


def hand_in_all(course, answers):
    for student, given in answers.items():
        course.write(f"in/{student}.json", json.dumps({"student": student, "answers": given}))
    course.run("grade", course.out, course.folder / "in")
    return course.run("report", course.out)


def ids(count):
    return [f"{number:03}" for number in range(1, count + 1)]


def test_a_page_explains_each_mark_and_has_the_gradebooks_totals(sat):
    right = sat.right("001")
    half = right["1b"] / 2
    mark_written(sat, "001", right | {"1b": f"{right['1b']}/2", "1c": half / 7}, score=Fraction(1, 3), comment="Vague.")
    sat.run("report", sat.out)
    page, row = text(sat, "feedback/001"), sat.grades()["001"]
    assert (row["points"], row["grade"]) == ("5.6667", "6.7")
    assert "Grade 6.7 Points 5.6667 of 9 Result Passed" in page
    assert f"Your answer {right['1b']}/2 Read as {half:g} Why Halved." in page
    assert "1c Follow-through 2 of 2 points" in page
    assert "Marker Vague. Key To estimate the error on new data." in page
    assert "Working" in page
    assert "Grade = points + 1." in page
    assert "Student 2" not in page
    assert "Second Marker" not in page
    assert "SAMPLE" not in source(sat, "feedback/001") + source(sat, "report")


def test_a_result_that_is_not_final_has_no_grade_and_says_why(sat):
    sat.hand_in("001", sat.right("001") | {"2a": "To test on it."})
    sat.hand_in("002", sat.right("002"))
    sat.run("grade", sat.out, sat.write("again.json", json.dumps({"student": "002", "answers": {"1b": 3}})))
    assert "Pages with no grade yet: 2." in sat.run("report", sat.out)
    assert "no grade yet. A marker has still to look at 2a." in text(sat, "feedback/001")
    assert "must first be checked by a person" in text(sat, "feedback/002")
    assert not any('id="grade"' in source(sat, f"feedback/{id}") for id in ids(2))
    assert "1 student with answers to review, and 1 held file" in text(sat)


def test_rulings_adjustments_and_changed_points_are_shown(sat):
    sat.hand_in("001", sat.right("001") | {"1c": ""})
    rubric = sat.edit("rubric.csv", "1a,3", "adjustment,001,-1,Handed in late\n1a,4")
    sat.run("grade", sat.out, "--rubric", rubric)
    with Record(sat.out) as record:
        record.set("rulings", {"1c": "void", "2a": "everyone"})
    sat.run("report", sat.out)
    page = text(sat, "feedback/001")
    for words in ("1c Voided", "2a Given to everyone 2 of 2", "Handed in late -1 Total 7 8", "The paper said 3."):
        assert words in page


def test_what_people_typed_stays_text(course):
    attack = "<script>alert(1)</script>{{7*7}}"
    course.write("roster.csv", f"id,name\n001,{attack}\n")
    course.generate()
    mark_written(course, "001", {"1a": attack, "1b": attack}, score=Fraction(0), comment=attack)
    course.run("report", course.out)
    assert "<script" not in source(course, "feedback/001")
    assert text(course, "feedback/001").count(attack) == 4


def test_a_rehearsal_says_so_and_leaves_no_page_behind(sat):
    sat.run("grade", sat.out, sat.out / "keys")
    assert SAMPLE_NOTICE in sat.run("report", sat.out)
    assert SAMPLE_NOTICE in text(sat)
    assert SAMPLE_NOTICE in text(sat, "feedback/004")
    sat.hand_in("001", sat.right("001"))
    sat.run("report", sat.out)
    (sat.out / "results/feedback/999.html").touch()
    sat.run("report", sat.out)
    assert [path.name for path in (sat.out / "results/feedback").iterdir()] == ["001.html"]


def test_a_report_before_any_work_says_so(sat):
    assert "Feedback pages: 0" in sat.run("report", sat.out)
    assert "No work has come in yet." in text(sat)


def test_a_tiny_class_gets_counts_and_a_sentence(sat):
    hand_in_all(sat, {"001": sat.right("001"), "002": {"1a": sat.right("002")["1a"]}, "003": {"1c": 1000}})
    report = text(sat)
    assert "Pass rate 33% 1 of 3 Median grade 4.0 Mean grade 4.33 Mean points 3.3 of 9" in report
    assert "fewer than 10 students" in report
    assert "alpha" not in report
    assert not re.search(r"\b(nan|inf|None)\b", source(sat, "report").partition("<main>")[2])


def test_those_just_under_the_pass_mark_are_named(course):
    course.edit("rubric.csv", "pass mark,5.5", "pass mark,6.3")
    course.generate()
    hand_in_all(course, {"001": course.right("001") | {"1c": ""}, "002": course.right("002"), "003": {"1c": 1000}})
    assert text(course).endswith("Student Points Short by Grade Student 1 (001) 5 0.25 6.0")


@pytest.mark.parametrize(
    ("rule", "worst", "best"),
    [("scale,german", "5.0", "1.0"), ("scale,us-letter", "F", "A"), ("grade,6 - 5 * points / maximum", "6", "1")],
)
def test_bars_run_from_worst_to_best_on_any_scale(course, rule, worst, best):
    course.edit("rubric.csv", "grade,points + 1\npass mark,5.5", rule)
    course.generate()
    hand_in_all(course, {"001": course.right("001"), "002": {"1c": 1000}})
    spans = re.findall(r'class="at-below small"[^>]*>(.*?)</span>', source(course, "report"))
    labels = [re.sub("<[^>]+>", "", span) for span in spans]
    assert (labels[0], labels[-1][: len(best)]) == (worst, best)


def test_a_wrong_key_is_named_with_what_students_did_instead(course):
    course.edit("doubling.py", "total / 7", "total / 14")
    course.roster(24)
    course.generate("--seed", 1)
    printed = hand_in_all(course, {id: course.right(id) | {"1c": f"{course.right(id)['1b']}/7"} for id in ids(24)})
    assert "Check the key of 1c" in printed
    assert "24 give 2 times the key" in text(course)
    with Record(course.out) as record:
        record.set("rulings", {"1c": "everyone"})
    assert "Check the key" not in course.run("report", course.out)


def test_copying_is_shown_side_by_side_and_changes_no_mark(course):
    course.write("exam.toml", 'title = "Trial"\n' + '[[question]]\nuse = "doubling"\n' * 4)
    course.roster(30)
    course.generate("--seed", 1)
    answers = {id: course.key(id)["answers"] for id in ids(30)}
    for number, id in enumerate(ids(15)):
        answers[id] |= {f"{question}a": [number, 1, 3] for question in range(1, 5)}
    answers["020"] = answers["021"]
    assert "signs of copying: 1" in hand_in_all(course, answers)
    report = text(course)
    assert "Student 20 (020) and Student 21 (021)" in report
    assert f"Student 20 answered {' '.join(map(str, answers['021']['1a']))} Their own key" in report
    assert "evidence, not a verdict" in report
    assert course.grades()["021"]["grade"] == "100.0"
    assert "Student 21" not in source(course, "feedback/020")

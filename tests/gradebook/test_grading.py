import json
from fractions import Fraction

from generator.record import Record
from gradebook.decisions import Decision, decide, undo


def mark_by_hand(course, decision):
    with Record(course.out) as record:
        decide(record, [decision], "marker")
    course.run("grade", course.out)


def test_only_a_final_result_has_a_grade(sat):
    sat.hand_in("001", sat.right("001"))
    summary = sat.hand_in("002", sat.right("002") | {"2a": "To estimate the error on new data."})
    rows = sat.grades()
    assert [(rows[id]["status"], rows[id]["grade"]) for id in ("001", "002", "003")] == [
        ("final", "8.0"),
        ("review", ""),
        ("absent", ""),
    ]
    assert "2a (1)" in summary
    assert "Pass rate: 100%" in summary
    assert list(sat.marks("003")) == ["1a", "1b", "1c", "2a"]


def test_a_markers_decision_survives_a_new_rubric_and_lapses_with_the_answer(sat):
    sat.hand_in("001", {"2a": "Some words."})
    mark_by_hand(sat, Decision("001", "2a", "Some words.", Fraction(1, 2)))
    assert sat.grades()["001"]["points"] == "1"
    rubric = sat.edit("rubric.csv", "2a,2", "2a,5")
    assert "2a from 2 to 5" in sat.run("grade", sat.out, "--rubric", rubric)
    assert "rubric has changed" not in sat.run("grade", sat.out)
    assert sat.grades()["001"]["points"] == "2.5"
    sat.hand_in("001", {"2a": "Other words."})
    assert sat.grades()["001"]["status"] == "review"


def test_a_markers_reading_carries_forward_until_it_is_undone(sat):
    sat.hand_in("001", {"1b": "seven hundred", "1c": 100})
    mark_by_hand(sat, Decision("001", "1b", "seven hundred", reading="700"))
    assert [sat.marks("001")[part]["status"] for part in ("1b", "1c")] == ["wrong", "carried"]
    with Record(sat.out) as record:
        assert undo(record, "marker") == [("001", "1b")]
    sat.run("grade", sat.out)
    assert [sat.marks("001")[part]["status"] for part in ("1b", "1c")] == ["review", "wrong"]


def test_grades_are_exact_and_rounded_once(sat):
    rubric = sat.write("exact.csv", "part,points\n1a,4.35\n1b,0.1\n1c,0.1\n2a,1\ngrade,points + 1\npass mark,5.5\n")
    sat.hand_in("001", sat.right("001") | {"1c": ""}, "--rubric", rubric)
    assert (sat.grades()["001"]["grade"], sat.grades()["001"]["passed"]) == ("5.5", "yes")


def test_an_adjustment_counts_and_one_for_nobody_is_refused(sat):
    rubric = sat.edit("rubric.csv", "pass mark", "adjustment,1,0.5,misprint\npass mark")
    sat.hand_in("001", sat.right("001"), "--rubric", rubric)
    assert (sat.grades()["001"]["grade"], sat.grades()["001"]["note"]) == ("8.5", "misprint")
    assert "77" in sat.run(
        "grade", sat.out, "--rubric", sat.edit("rubric.csv", "adjustment,1", "adjustment,77"), fails=True
    )


def test_a_rehearsal_says_so_and_leaves_no_grade_behind(sat):
    sat.run("simulate", sat.out, "--out", sat.folder / "sample")
    assert "SAMPLE" in sat.run("grade", sat.out, sat.folder / "sample")
    assert all("SAMPLE" in row["note"] for row in sat.grades().values())
    mark_by_hand(
        sat,
        Decision("002", "2a", json.loads((sat.folder / "sample/002.json").read_text())["answers"]["2a"], Fraction(1)),
    )
    assert "SAMPLE" not in sat.hand_in("001", sat.right("001"))
    sat.run("grade", sat.out, sat.folder / "sample")
    assert [row["status"] for row in sat.grades().values()] == ["final", "absent", "absent", "absent"]


def test_a_simulated_class_has_every_kind_of_mark(course):
    course.roster(80)
    course.generate("--seed", 1)
    course.run("simulate", course.out, "--out", course.folder / "sample")
    course.run("grade", course.out, course.folder / "sample")
    marks = [mark for id in course.grades() for mark in course.marks(id).values()]
    assert {mark["status"] for mark in marks} == {"correct", "carried", "partial", "wrong", "blank", "review"}
    assert any(mark["mistake"] == "half" for mark in marks)


def test_simulate_overwrites_no_real_work(sat):
    sat.hand_in("001", sat.right("001"))
    assert "may be a student's work" in sat.run("simulate", sat.out, "--out", sat.folder / "in", fails=True)


def test_points_from_paper_count_and_missing_ones_hold_the_grade_back(sat):
    for student in ("001", "002"):
        sat.hand_in(student, sat.right(student))
    sat.run("grade", sat.out, "--points", sat.write("points.csv", "id,2a\n1,1.5\n003,2\n"))
    assert [(row["status"], row["grade"]) for row in sat.grades().values()] == [
        ("final", "9.5"),
        ("review", ""),
        ("review", ""),
        ("absent", ""),
    ]


def test_a_name_is_no_spreadsheet_formula(course):
    course.write("roster.csv", "id,name\n1,=1+1\n")
    course.generate()
    course.run("grade", course.out)
    assert course.grades()["1"]["name"] == "'=1+1"


def test_a_rehearsals_mark_for_a_student_without_a_file_ends_with_it(sat):
    sat.run("grade", sat.out, sat.out / "keys" / "001.json")
    mark_by_hand(sat, Decision("002", "2a", None, Fraction(1)))
    sat.hand_in("002", sat.right("002"))
    assert sat.marks("002")["2a"]["status"] == "blank"


def test_rulings_a_bonus_paper_points_and_an_override_add_up(sat):
    rubric = sat.write("bonus.csv", "part,points\n1a,3\n1b,2\n1c,2\n2a,2\nbonus,1c\ngrade,10 * points / maximum\n")
    points = sat.write("points.csv", "id,2a\n001,1\n")
    sat.hand_in("001", {"1a": "?", "1c": 0}, "--rubric", rubric, "--points", points)
    mark_by_hand(sat, Decision("001", "1c", 0, Fraction(1, 2)))
    sat.run("regrade", sat.out, "--void", "1a", "--everyone", "1b", input="y\n")
    rows = sat.grades()
    assert [rows["001"][column] for column in ("points", "maximum", "grade")] == ["4", "4", "10.0"]
    assert (rows["002"]["status"], rows["002"]["points"]) == ("absent", "")
    sat.run("regrade", sat.out, "--restore", "1a", input="y\n")
    assert (sat.grades()["001"]["status"], sat.grades()["001"]["grade"]) == ("review", "")

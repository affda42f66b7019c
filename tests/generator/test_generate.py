import json
import shutil
import sqlite3

import pytest

from generator.composing import CODE_ALPHABET, is_paper_code
from generator.record import Record


def files(folder):
    return {path: path.read_bytes() for name in ("handout", "keys") for path in (folder / name).iterdir()}


def test_a_longer_roster_adds_students_and_changes_no_one_else(sat):
    before = files(sat.out)
    sat.roster(6)
    assert "New papers: 2. Unchanged: 4." in sat.generate()
    assert before.items() < files(sat.out).items()
    sat.generate("--seed", 1, out=sat.folder / "fresh")
    assert sat.key("006") == sat.key("006", sat.folder / "fresh")


def test_a_new_question_changes_no_other_draw_and_a_repeated_one_draws_afresh(sat):
    sat.edit("exam.toml", 'rubric = "rubric.csv"', "")
    sat.edit(
        "exam.toml", 'use = "doubling"', 'use = "why"\n[[question]]\nuse = "doubling"\n[[question]]\nuse = "doubling"'
    )
    sat.generate("--seed", 1, out=sat.folder / "longer")
    answers = sat.key("001", sat.folder / "longer")["answers"]
    assert answers["2a"] == sat.key("001")["answers"]["1a"] != answers["3a"]


def test_the_resit_draws_afresh_with_the_same_seed(sat):
    sat.edit("exam.toml", '"Trial"', '"Resit"')
    sat.generate("--seed", 1, out=sat.folder / "resit")
    assert sat.key("001")["answers"] != sat.key("001", sat.folder / "resit")["answers"]


def test_the_default_seed_is_a_fresh_secret(course):
    for name in "ab":
        course.generate(out=course.folder / name)
    assert course.key("001", course.folder / "a")["paper"] != course.key("001", course.folder / "b")["paper"]


@pytest.mark.parametrize(
    ("file", "old", "new"), [("exam.toml", "Trial", "Other"), ("doubling.py", "2 * self.x", "3 * self.x")]
)
def test_an_exam_that_may_have_been_sat_is_never_overwritten(sat, file, old, new):
    before = files(sat.out)
    sat.edit(file, old, new)
    assert "may have been sat" in sat.generate(fails=True)
    assert files(sat.out) == before


def test_another_seed_and_papers_without_a_record_are_refused(sat):
    assert "another seed" in sat.generate("--seed", 2, fails=True)
    (sat.out / "exam.sqlite").unlink()
    assert "no exam.sqlite" in sat.generate(fails=True)
    assert sat.key("001")


def test_the_paper_code_catches_every_wrong_character_and_swap(sat):
    code = sat.key("001")["paper"]
    typos = {code[:i] + letter + code[i + 1 :] for i in range(len(code)) for letter in CODE_ALPHABET}
    typos |= {code[:i] + code[i + 1] + code[i] + code[i + 2 :] for i in range(len(code) - 1)}
    assert [typo for typo in typos if is_paper_code(typo)] == [code]
    assert not set(CODE_ALPHABET) & set("0O1I2Z5S6G8BU")


def test_the_record_stands_alone(sat, tmp_path):
    right, moved = sat.right("001"), tmp_path / "moved"
    shutil.copytree(sat.out, moved)
    shutil.rmtree(sat.folder)
    slipped = {"1b": 700, "1c": 100}
    (tmp_path / "a.json").write_text(json.dumps({"student": "001", "answers": right | slipped}))
    sat.run("grade", moved, tmp_path / "a.json")
    assert json.loads((moved / "results/marks.json").read_text())["students"]["001"]["1c"]["status"] == "carried"
    with Record(moved) as record:
        assert record.students()[0].row == {"id": "001", "name": "Student 1"}
        assert [2 * x for x in record.draws("001")[0].givens["x"]] == right["1a"]
        assert 'title = "Trial"' in record.setting("exam file", str, "")


def test_a_record_from_a_later_version_is_refused(sat):
    db = sqlite3.connect(sat.out / "exam.sqlite")
    db.execute("PRAGMA user_version = 99")
    db.close()
    assert "later Examsmith" in sat.run("grade", sat.out, fails=True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("reasons", "reason", "Did you mean 'reasons'?"),
        ('"write"', '"writ"', "Did you mean 'write'?"),
        ('title = "Trial"', "", "'title' is missing"),
        ('title = "Trial"', 'title = "Trial', "line 2"),
        ('use = "why"', 'uses = "why"', "question 2: there is no setting 'uses'. Did you mean 'use'?"),
        ('"doubling"', '"dubling"', "Did you mean 'doubling'?"),
        ('"doubling"', '"doubling"\noptions = { sise = 2 }', "Did you mean 'size'?"),
        ('"doubling"', '"doubling"\noptions = { size = "two" }', "option 'size'"),
        ('"doubling"', '"doubling"\ngivens = { xx = [1] }', "Did you mean 'x'?"),
        ('use = "why"', 'pick = 1\nfrom = ["why", "doubling"]', "same parts and points"),
        ('use = "why"', 'use = "doubling"', "no points for 2b, 2c"),
    ],
)
def test_a_mistyped_exam_file_is_explained(course, old, new, message):
    course.edit("exam.toml", old, new)
    assert message in course.generate(fails=True)
    assert not (course.out / "exam.sqlite").exists()


def test_pinned_givens_go_through_the_solver(course):
    course.edit("exam.toml", '"doubling"', '"doubling"\ngivens = { x = [1, 2, 4] }')
    course.generate()
    assert course.right("002") == {"1a": [2, 4, 8], "1b": 14, "1c": 2}


def test_a_pool_gives_each_student_their_pick(course):
    members = '{ use = "doubling", options = { size = 2 } }, { use = "doubling", options = { size = 5 } }'
    course.edit("exam.toml", 'use = "doubling"', f"pick = 1\nfrom = [{members}]")
    course.roster(12)
    course.generate("--seed", 1)
    assert {len(course.right(f"{n:03}")["1a"]) for n in range(1, 13)} == {2, 5}


def test_draws_that_differ_in_their_parts_are_refused(course):
    course.edit("doubling.py", "points=2", "points=1 + self.x[0] % 2")
    course.roster(12)
    assert "Part 1c" in course.generate("--seed", 1, fails=True)


def test_a_draw_that_hides_a_mistake_is_redone(course):
    course.edit("doubling.py", "doubled.sum() / 2", "doubled.sum() + self.x[0] % 2")
    course.roster(12)
    course.generate("--seed", 1)
    assert all(course.right(f"{n:03}")["1a"][0] % 4 == 2 for n in range(1, 13))


@pytest.mark.parametrize(("rule", "status"), [("prefer", "carried"), ("require", "review")])
def test_only_a_requirement_stops_follow_through(course, rule, status):
    course.edit(
        "doubling.py", '        s.ask("Divide', f'        s.{rule}(total < 500, "too large")\n        s.ask("Divide'
    )
    course.generate()
    course.hand_in("001", {"1b": 700, "1c": 100})
    assert course.marks("001")["1c"]["status"] == status


def test_an_authors_error_points_at_their_line(course):
    course.edit("doubling.py", "<<total>>", "<<totl>>")
    assert "doubling.py, line 19: UndefinedError: 'totl'" in course.generate(fails=True)


def test_a_spare_goes_to_a_walk_in_or_an_enrolled_student(course):
    course.generate("--spares", 2)
    assert "--name" in course.run("assign", course.out, "spare-01", "900", fails=True)
    course.run("assign", course.out, course.key("spare-01")["paper"], "900", "--name", "Walk In")
    course.run("assign", course.out, "spare-02", "2")
    assert "belongs to Walk In" in course.run("assign", course.out, "spare-01", "901", "--name", "Other", fails=True)
    for spare in ("spare-01", "spare-02"):
        course.hand_in(spare, course.right(spare))
    assert {id: row["grade"] for id, row in course.grades().items() if row["grade"]} == {"002": "8.0", "900": "8.0"}


def test_neighbours_who_swapped_papers_are_marked_against_the_ones_they_sat(sat):
    for student, paper in (("001", "002"), ("002", "001")):
        file = {"student": student, "paper": sat.key(paper)["paper"], "answers": sat.right(paper)}
        sat.write(f"in/{student}.json", json.dumps(file))
    sat.run("grade", sat.out, sat.folder / "in")
    assert sat.grades()["001"]["status"] == "held"
    sat.run("assign", sat.out, sat.key("002")["paper"], "001")
    sat.run("grade", sat.out)
    assert [sat.grades()[id]["grade"] for id in ("001", "002")] == ["8.0", "8.0"]
    assert "already has answers" in sat.run("assign", sat.out, "003", "001", fails=True)

"""The mistakes of a hurried lecturer: each loses nothing, and gets a message with the way out."""

import json
import shutil

import pytest
from click.testing import CliRunner

import cli
from generator.library import BANK
from generator.print_order import in_print_order
from generator.record import Record

FIGURE = """figure = __import__("generator").Figure(2, 2)
        figure.mark((1, 1), "dot", "P", "left")
        figure.line([(0, 0), (1, 1)], dash="dotted")
        s.work(figure)
        doubled = s.ask("""


def check(course):
    return course.run("check", course.folder / "exam.toml", "--no-pdf", "--draws", 2, fails=True)


def export(course, to, name, fails=False):
    return course.run("export", course.out, "--to", to, "--out", course.folder / name, fails=fails)


def another_exams_files(course):
    course.roster(10)
    course.generate("--seed", 1)
    course.generate("--seed", 2, out=(old := course.folder / "last year"))
    for id in (f"{n:03}" for n in range(1, 11)):
        course.write(f"old/{id}.json", json.dumps(course.key(id, old) | {"sample": False}))
    return course.folder / "old"


def test_another_exams_answers_are_refused_whole(course):
    old = another_exams_files(course)
    course.hand_in("001", course.right("001"))
    before = course.grades()
    for given in ([old], [course.folder / "in", old], sorted(old.iterdir())):
        assert "answers another exam" in course.run("grade", course.out, *given, fails=True)
    course.run("grade", course.out)
    assert course.grades() == before
    assert before["001"]["status"] == "final"


def test_another_exams_answers_among_this_ones_are_held(course):
    old = another_exams_files(course)
    course.write("old/new.json", json.dumps(course.key("001") | {"sample": False}))
    assert "10 held" in course.run("grade", course.out, old)


def test_an_edited_rubric_is_pointed_out_until_it_is_applied(sat):
    assert "been edited" not in sat.hand_in("001", sat.right("001"))
    rubric = sat.edit("rubric.csv", "1a,3", "1a,4")
    assert "rubric.csv has been edited" in sat.run("grade", sat.out)
    assert "rubric.csv has been edited" in export(sat, "xlsx", "grades.xlsx")
    assert sat.grades()["001"]["points"] == "7"
    assert "been edited" not in sat.run("grade", sat.out, "--rubric", rubric)
    kinder = sat.write("kinder.csv", rubric.read_text(encoding="utf-8").replace("1a,4", "1a,5"))
    sat.run("grade", sat.out, "--rubric", kinder)
    assert "been edited" not in sat.run("grade", sat.out)


def test_an_edited_question_is_pointed_out_until_the_regrade(sat):
    sat.edit("doubling.py", "total / 7", "total / 9")
    assert "keys were made: doubling.py" in sat.run("grade", sat.out)
    sat.run("regrade", sat.out, "--yes")
    assert "Edited" not in sat.run("grade", sat.out)


def test_a_late_student_waits_for_the_regrade_of_a_copied_bank_question(course):
    course.write("exam.toml", 'title = "T"\n[[question]]\nparts = [{ pick = 1, from = ["gradient_step"] }]')
    course.generate()
    shutil.copy(BANK / "unsupervised/kmeans.py", course.folder / "questions")
    course.generate()
    shutil.copy(BANK / "regression/gradient_step.py", course.folder / "questions")
    course.roster(5)
    assert "questions/gradient_step.py has changed" in course.generate(fails=True)
    course.run("regrade", course.out, "--yes")
    assert "New papers: 1" in course.generate()


def test_a_figure_in_the_working_is_no_change(course):
    course.edit("doubling.py", "doubled = s.ask(", FIGURE)
    course.generate()
    assert "No key and no mark changes" in course.run("regrade", course.out)


def test_voiding_explains_itself(sat):
    assert "give 1a,1b,1c" in sat.run("regrade", sat.out, "--void", "Q1", fails=True)
    assert "Full marks go from 9 to 2" in sat.run("regrade", sat.out, "--void", "1a,1b,1c", "--yes")


def test_an_output_gets_its_folder_and_overwrites_no_source(sat):
    sat.hand_in("001", sat.right("001"))
    export(sat, "xlsx", "new folder/grades.xlsx")
    assert (sat.folder / "new folder/grades.xlsx").is_file()
    assert "roster.xlsx" in export(sat, "xlsx", "roster.csv", fails=True)
    assert "needed as it is" in export(sat, "canvas", "rubric.csv", fails=True)
    question = sat.folder / "doubling.py"
    assert "doubling.pdf" in sat.run("preview", question, "--out", question, fails=True)
    assert str(question) in sat.run("preview", question, "--variants", 1, "--out", sat.folder / "other/look.pdf")
    assert "your questions are kept" in sat.generate(out=sat.folder / "questions", fails=True)


def test_a_mistyped_column_is_pointed_out(course):
    course.write("roster.csv", "Student,ID,SIS User ID,SIS Login ID,Section,Exam 1 (7)\nAnn Lee,41,001,al,A,\n")
    course.generate()
    course.hand_in("001", course.right("001"))
    command = "export", course.out, "--to", "canvas", "--out", course.folder / "upload.csv", "--column"
    assert "no such column" in course.run(*command, "Exam1")
    assert "no such column" not in course.run(*command, "Exam 1")


def test_swapped_arguments_are_named(sat, monkeypatch):
    monkeypatch.chdir(sat.folder)
    assert "From here: 'out'" in sat.run("grade", sat.write("submissions.zip", ""), "out", fails=True)
    swapped = CliRunner().invoke(cli.main, ["generate", "roster.csv", "--roster", "exam.toml", "--out", "out"])
    assert swapped.exit_code == 2
    assert "The exam file comes first" in swapped.output


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ('"why"', "why", 'Text needs "quotes", and a date is written as 2030-06-14.\n  use = why'),
        ('"why"', "“why”", "plain text editor"),
        ("[[question]]", "[question]", "two brackets"),
        ('"rubric.csv"', r'"C:\Users\rubric.csv"', "single quotes"),
        ('"why"', '"why"\npaper = "Letter"', "Move it above the first [[question]]"),
        ('"why"', '"what"', "in the bank or in"),
        ('"why"', '"doubling"', "doubling: 1a, 1b, 1c\n  doubling: 2a, 2b, 2c"),
    ],
)
def test_a_slip_in_the_exam_file_gets_advice(course, old, new, advice):
    course.edit("exam.toml", old, new)
    assert advice in check(course)


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("Double $x$.", r"Find $\frac{x}{2}$.", r"line 17: \frac loses its backslash"),
        ("Double $x$.", r"Find $\nabla x$.", r"\nabla loses its backslash"),
        ("Double $x$.", "Double $x.", "a $ is left open"),
        ("Double $x$.", "Double $x and $y$.", "a $ is left open"),
        ("return cls(", "cls(", "must end with `return cls"),
        ("doubled = s.ask(", FIGURE.replace('"dot"', '"circle"'), "no marker 'circle'"),
        ("doubled = s.ask(", FIGURE.replace('"left"', '"top"'), "no side 'top'"),
        ("doubled = s.ask(", FIGURE.replace('"dotted"', '"--"'), "no dash '--'"),
    ],
)
def test_a_slip_in_a_question_gets_advice(course, old, new, advice):
    course.edit("doubling.py", old, new)
    assert advice in check(course)


def test_new_lines_in_prose_and_spaces_in_a_files_name_are_fine(course):
    course.edit("doubling.py", "Double $x$.", r"Look.\n\nDouble $x$.").rename(course.folder / "Twice Over.py")
    course.edit("exam.toml", '"doubling"', '"twice_over.py"')
    assert "New papers: 4" in course.generate()


def test_a_room_is_not_named_twice(course):
    course.write("roster.csv", "id,name,Room\n1,Ann,Room 9\n2,Bo,10\n")
    course.generate("--order", "room")
    with Record(course.out) as record:
        assert {name for name, _ in in_print_order(record, record.copies())} == {"Room 9", "Room 10"}


def test_a_resumed_run_still_says_whose_name_is_missing(course):
    course.write("roster.csv", "id,name\n0042,Kim \U0010fffd\n")
    command = "generate", course.folder / "exam.toml", "--roster", course.folder / "roster.csv", "--out", course.out
    course.run(*command)
    (course.out / "print.pdf").unlink()
    assert "the name of 0042" in course.run(*command)

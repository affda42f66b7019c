import subprocess
import sys
from fractions import Fraction

import pytest

from generator.record import Record
from gradebook.decisions import Decision, decide


def regrade(course, *options, answer="y\n"):
    """In a process of its own, as this one has the question's earlier code loaded."""
    command = [sys.executable, "-B", "cli.py", "regrade", course.out, *options]
    done = subprocess.run(command, input=answer, capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def wrong_key(course):
    """The key divides by 70 where the paper says 7. Student 1 did as the paper says, student 2 as the key."""
    course.edit("doubling.py", "total / 7", "total / 70")
    course.edit("rubric.csv", "pass mark,5.5", "pass mark,7")
    course.generate("--seed", 1)
    course.hand_in("001", course.right("001") | {"1c": course.right("001")["1b"] / 7})
    course.hand_in("002", course.right("002"))
    course.edit("doubling.py", "total / 70", "total / 7")
    return course


def grades(course):
    return [course.grades()[id]["grade"] for id in ("001", "002")]


def test_nothing_changes_until_it_is_confirmed(wrong_key):
    shown = regrade(wrong_key, answer="")
    assert "001 Student 1: points 5 -> 7 (1c), grade 6.0 -> 8.0  now passes" in shown
    assert "1 gain, 1 lose. 1 now pass, 1 now fail." in shown
    wrong_key.run("grade", wrong_key.out)
    assert grades(wrong_key) == ["6.0", "8.0"]


def test_a_confirmed_regrade_corrects_keys_and_grades_and_keeps_what_was(wrong_key):
    regrade(wrong_key)
    assert grades(wrong_key) == ["8.0", "6.0"]
    assert wrong_key.right("003")["1c"] == pytest.approx(wrong_key.right("003")["1b"] / 7)
    wrong_key.hand_in("003", {"1b": 700, "1c": 100})
    assert wrong_key.marks("003")["1c"]["status"] == "carried"
    with Record(wrong_key.out) as record:
        assert record.db.execute("SELECT count(*) FROM former_contents").fetchone() == (4,)
        (detail,) = record.db.execute("SELECT detail FROM history WHERE event = 'regraded'").fetchone()
    assert '"grade":"6.0"' in detail
    assert "No key and no mark changes" in regrade(wrong_key)


def test_a_markers_mark_survives_and_is_pointed_out(wrong_key):
    with Record(wrong_key.out) as record:
        decide(record, [Decision("002", "1c", wrong_key.right("002")["1c"], Fraction(1))], "marker")
    assert "own marks stay for 002" in regrade(wrong_key)
    assert grades(wrong_key) == ["8.0", "8.0"]


def test_a_part_can_be_voided_given_to_everyone_and_restored(sat):
    sat.hand_in("001", sat.right("001") | {"2a": "Waits for a marker."})
    sat.hand_in("002", {})
    regrade(sat, "--void", "Q2a")
    assert grades(sat) == ["10.0", "1.0"]
    regrade(sat, "--everyone", "2a")
    assert grades(sat) == ["10.0", "3.0"]
    assert sat.grades()["003"]["grade"] == ""
    regrade(sat, "--restore", "2a")
    assert grades(sat) == ["", "1.0"]


def test_correcting_the_right_option_keeps_the_printed_letters(course):
    course.edit("exam.toml", '"write"', '"choose"')
    course.generate()
    with Record(course.out) as record:
        letter = "ABC"[record.paper("001").parts[-1].field.options.index("To save time.")]
    course.hand_in("001", {"2a": letter})
    swapped = '"To save time.", ["To estimate the error on new data."'
    course.edit("questions/why.py", '"To estimate the error on new data.", ["To save time."', swapped)
    regrade(course)
    assert course.marks("001")["2a"]["status"] == "correct"
    course.edit("questions/why.py", "To fit better.", "Something that was never printed.")
    assert "2a keeps its key on 4 papers" in regrade(course)

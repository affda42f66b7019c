"""A lecturer's whole exam, with the command that the wheel installs, outside the checkout."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent

# The key of part (c) is wrong: it divides by 2.
QUESTION = r'''
from generator import Plot, Question
from graders import Number, Vector


class Rise(Question):
    """The slope between two points."""

    a: list[int]
    b: list[int]

    @classmethod
    def draw(cls, dice):
        return cls([0, dice.integer(1, 20)], [4, dice.integer(21, 60)])

    def solve(self, s):
        s.say("A line runs from $a = <<a|row>>$ to $b = <<b|row>>$.")
        s.say(self.plot)
        step = s.ask("Give $b - a$.", Vector([self.b[0] - self.a[0], self.b[1] - self.a[1]]))
        s.ask("Add up its entries.", Number(step.sum()))
        s.ask("Give the slope.", Number(step[1] / 2))

    def plot(self):
        plot = Plot((0, 4), (0, 60), x_label="$x$", y_label="$y$")
        plot.mark(self.a, "dot", "$a$")
        plot.mark(self.b, "ring", "$b$")
        return plot
'''
EXAM = """title = "Final"
rubric = "rubric.csv"

[[question]]
use = "rise"

[[question]]
use = "confusion-matrix"
"""
# As Excel saves it where the comma is the decimal sign.
RUBRIC = "\ufeffpart;points\r\n1a;2\r\n1b;1\r\n1c;2\r\n2a;1\r\n2b;1\r\n2c;1,5\r\n2d;0,5\r\ngrade;1 + points\r\n"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Final (7)
    Points Possible,,,,,10.00
"Peña, Zoé",41,0011,zp,Section A,
"Đặng, Thị Mẫu",42,0022,td,Section B,
"O'Quillan, Siobhán",43,0033,so,Section A,
"Student, Test",49,,0123456789abcdef0123456789abcdef01234567,Section A,
"""
LATE = '"Işık, İpek",44,0044,ii,Section B,\n"Walker, Kim",45,0055,kw,Section B,\n'


def run(*command, **settings):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def examsmith(tmp_path, monkeypatch):
    """Runs the installed command. Its dependencies are this environment's, so nothing is downloaded."""
    site = tmp_path / "site"
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", site, wheel)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setenv("PYTHONUTF8", "1")
    # What the wheel lacked at its top level would be imported from the checkout.
    assert {"cli.py", "generator", "gradebook", "graders", "question_bank"} <= {path.name for path in site.iterdir()}
    (command,) = site.glob("bin/examsmith*")
    return lambda *words: run(command, *words)


def write(name, text):
    Path(name).write_bytes(text.encode())


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    write(name, text.replace(old, new))


def sit(paper, slip=0):
    """Answers 1a to 1c and 2a from the printed paper alone. A slip in 1a is carried on."""
    text = run("pdftotext", "-layout", f"final/handout/{paper}.pdf", "-")
    low, high = map(int, re.search(r"a = \(0, (\d+)\) to b = \(4, (\d+)\)", text).groups())
    rise = high - low + slip
    pairs = list(
        zip(*(re.search(rf"{row}((?: +[01]){{8,}})", text)[1].split() for row in ("Actual", "Predicted")), strict=True)
    )
    counts = [[pairs.count((actual, predicted)) for predicted in "10"] for actual in "10"]
    answers = {"1a": [4, rise], "1b": 4 + rise, "1c": f"{rise}/4", "2a": counts}
    return json.dumps({"student": paper, "paper": re.search(r"Paper code (\w+)", text)[1], "answers": answers})


def table(name, key, value):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row[value] for row in csv.DictReader(file) if row[value]}


def grades():
    return table("final/results/grades.csv", "id", "grade")


def test_from_an_empty_folder_to_the_upload(examsmith, tmp_path):
    examsmith("init", "ML course")
    os.chdir("ML course")
    assert "FAIL" not in examsmith("check", "exam.toml", "--draws", "5", "--no-pdf")
    write("questions/rise.py", QUESTION)
    write("exam.toml", EXAM)
    write("rubric.csv", RUBRIC)
    write("class list.csv", CANVAS)
    generate = "generate", "exam.toml", "--roster", "class list.csv", "--out", "final"

    examsmith(*generate, "--seed", "1", "--spares", "1", "--order", "section", "--large-print", "0033")
    sign_in = run("pdftotext", "final/sign-in.pdf", "-")
    assert re.findall("Sign-in list: (.*)", sign_in) == ["Section A", "Section B", "spare papers"]
    assert "Zoé Peña" in run("pdftotext", "final/print.pdf", "-")
    assert "Save answers" in Path("final/handout/0011.html").read_text(encoding="utf-8")

    # Keys graded by accident give nobody a grade once real work is in.
    assert "SAMPLE" in examsmith("grade", "final", "final/keys")
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        archive.writestr("peñazoé_41_901_answers.json", sit("0011"))
        archive.writestr("đặngthịmẫu_LATE_42_902_answers-1.json", sit("0022", slip=1).encode("utf-16"))
    examsmith("grade", "final", "submissions.zip")
    assert grades() == {"0011": "5.0", "0022": "4.0"}

    printed = Path("final/handout/0011.pdf").read_bytes()
    examsmith("assign", "final", "spare-01", "0055", "--name", "Kim Walker")
    write("class list.csv", CANVAS + LATE)
    assert "New papers: 1." in examsmith(*generate)
    write("late.json", sit("0044"))
    write("walk-in.json", sit("spare-01"))
    edit("questions/rise.py", "step[1] / 2", "step[1] / step[0]")
    assert "questions/rise.py" in examsmith("grade", "final", "late.json", "walk-in.json")
    assert grades() == {"0011": "5.0", "0022": "4.0", "0044": "5.0", "0055": "5.0"}

    assert "4 gain, 0 lose" in examsmith("regrade", "final", "--yes")
    assert grades() == {"0011": "7.0", "0022": "6.0", "0044": "7.0", "0055": "7.0"}
    assert Path("final/handout/0011.pdf").read_bytes() == printed

    said = examsmith("preview", "confusion-matrix", "--variants", "1")
    in_the_bank = Path(re.search(r"from (.*)\.\n", said)[1])
    assert in_the_bank.is_relative_to(tmp_path / "site")
    shutil.copy(in_the_bank, "questions")
    edit("questions/confusion_matrix.py", "Number(harmonic,", "Number(harmonic + 1,")
    assert "Part 2c: a new key on 5 papers" in examsmith("regrade", "final", "--everyone", "2d", "--yes")

    assert "Feedback pages: 4" in examsmith("report", "final")
    assert "Follows from your earlier answer" in Path("final/results/feedback/0022.html").read_text(encoding="utf-8")
    said = examsmith("export", "final", "--to", "canvas", "--column", "Final", "--out", "to upload/grades.csv")
    assert "No grade (absent): Siobhán O'Quillan (0033)" in said
    assert table("to upload/grades.csv", "ID", "Final (7)") == {"41": "7.5", "42": "6.5", "44": "7.5", "45": "7.5"}

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli

QUESTION = '''
from generator import Array, Question
from graders import Mistake, Number, Vector


class Doubling(Question):
    """Double, add up, and divide."""

    x: Array

    @classmethod
    def draw(cls, dice, size: int = 3):
        return cls(dice.array(size, 1, 40))

    def solve(self, s):
        s.say("Let $x = <<x|row>>$.")
        doubled = s.ask("Double $x$.", Vector(2 * self.x))
        total = s.ask("Add that up.", Number(doubled.sum()), mistakes={Mistake("half", "Halved."): doubled.sum() / 2})
        s.work("$<<doubled|terms>> = <<total>>$", doubled=doubled, total=total)
        s.ask("Divide that by 7.", Number(total / 7), points=2)
'''
EXAM = """
title = "Trial"
rubric = "rubric.csv"
reasons = "write"

[[question]]
use = "doubling"

[[question]]
use = "why"
"""
WHY = """
from generator import Question


class Why(Question):
    variants = 1

    def solve(self, s):
        s.explain("Why hold data out?", "To estimate the error on new data.", ["To save time.", "To fit better."])
"""
RUBRIC = "part,points\n1a,3\n1b,2\n1c,2\n2a,2\ngrade,points + 1\npass mark,5.5\n"


def examsmith(*args, input=None):
    return CliRunner().invoke(cli.main, [str(arg) for arg in args], input=input, catch_exceptions=False)


@dataclass
class Course:
    """A small course with questions of its own, driven through the command line."""

    folder: Path

    @property
    def out(self):
        return self.folder / "out"

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def edit(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        return self.write(name, text.replace(old, new))

    def roster(self, size):
        return self.write("roster.csv", "id,name\n" + "".join(f"{n:03},Student {n}\n" for n in range(1, size + 1)))

    def run(self, *args, fails=False, input=None):
        result = examsmith(*args, input=input)
        assert result.exit_code == int(fails), result.output
        return result.output

    def generate(self, *options, out=None, roster=None, fails=False):
        files = self.folder / "exam.toml", "--roster", roster or self.folder / "roster.csv", "--out", out or self.out
        return self.run("generate", *files, "--no-pdf", *options, fails=fails)

    def key(self, student, out=None):
        return json.loads(((out or self.out) / "keys" / f"{student}.json").read_text(encoding="utf-8"))

    def right(self, student):
        """The key's answers, less the written one."""
        return {part: answer for part, answer in self.key(student)["answers"].items() if part != "2a"}

    def hand_in(self, student, answers, *options):
        file = {"student": student, "paper": self.key(student)["paper"], "answers": answers}
        return self.run("grade", self.out, self.write(f"in/{student}.json", json.dumps(file)), *options)

    def grades(self):
        with (self.out / "results/grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["id"]: row for row in csv.DictReader(file)}

    def marks(self, student):
        return json.loads((self.out / "results/marks.json").read_text(encoding="utf-8"))["students"][student]


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path / "course")
    for name, text in {
        "exam.toml": EXAM,
        "rubric.csv": RUBRIC,
        "doubling.py": QUESTION,
        "questions/why.py": WHY,
    }.items():
        course.write(name, text)
    course.roster(4)
    return course


@pytest.fixture
def sat(course):
    """The course with its papers made."""
    course.generate("--seed", 1)
    return course

"""The examples in the authoring guide run, and its tables say what the code does."""

import re
from pathlib import Path

import pytest

import graders
from generator import Dice, Figure, Plot, Sheet
from generator.authoring.commands import check
from generator.template import render
from graders.curves import PROPERTIES

GUIDE = (Path(__file__).parent.parent / "docs/questions.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```\w+\n(.*?)```", GUIDE, re.DOTALL)


def code_in_table(heading):
    """For each row of the table with this first heading, the code in it."""
    rows = GUIDE.split(f"\n| {heading} |")[1].split("\n\n")[0].replace(r"\|", "|").splitlines()[2:]
    return [re.findall("`(.+?)`", row) for row in rows]


def test_every_example_passes_check(tmp_path, monkeypatch):
    (tmp_path / "questions").mkdir()
    names = [example.splitlines()[0].removeprefix("# ") for example in EXAMPLES]
    for name, example in zip(names, EXAMPLES, strict=True):
        (tmp_path / name).write_text(example, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    questions = [name for name in names if name != "exam.toml"]
    results = [*check(questions, range(40)), *check(["exam.toml"], range(40), pdf=False)]
    assert len(results) > len(questions) >= 3
    assert [(result.question, result.faults) for result in results if result.faults] == []


@pytest.mark.parametrize(("text", "shown"), code_in_table("Text"))
def test_text_prints_as_shown(text, shown):
    assert render(text, {"a": -2, "p": 1 / 3, "v": [1, -2]}).split() == shown.split()


def test_every_grader_has_an_example_that_takes_its_own_key():
    examples = [eval(row[0], dict(vars(graders))) for row in code_in_table("Example")]
    for grader in examples:
        assert grader.grade(grader.answer()).status == ("review" if grader.marking_points() else "correct")
    kinds = {kind for kind in vars(graders).values() if isinstance(kind, type) and issubclass(kind, graders.Grader)}
    assert kinds - set(map(type, examples)) == {graders.Grader, graders.Reasoned}


def test_the_reference_names_every_method_and_property():
    for prefix, kind in {"dice": Dice, "s": Sheet, "figure": Figure, "plot": Plot}.items():
        methods = {name for name in vars(kind) if not name.startswith("_")} - {"run"}
        assert set(re.findall(rf"`{prefix}\.(\w+)\(", GUIDE)) == methods
    assert {name for row in code_in_table("About") for name in row} == set(PROPERTIES)

"""The pinned exercise sheet gives its known results, and follows slips through."""

from pathlib import Path

import pytest

from generator.plan import read_plan
from graders.follow_through import mark_parts

EXAMPLE = Path(__file__).parent.parent / "examples/ml-basics"
RESULTS = {
    "1a": list("AAAABBBBB"),
    "1b": [[1.375, 1.5], [2.5, 1.5]],
    "1c": list("AAABBBBBB"),
    "1d": [["7/6", "4/3"], ["29/12", "19/12"]],
    "2a": [[0.36, 0.16, 0, 0.9, 0.2], [0.2143, 0.1429, -0.2, 1, 0.2], [0.02, 0.14, 0.02, -0.4, 0.2]],
    "2b": ["C"],
    "3a": [0.9997, 0.0015, 0.2689, 0.5],
    "3b": [1, 0, 0, 1],
    "3c": 0.75,
    "4a": [4.5, 2],
    "4b": 5.625,
    "4c": {"w": [6, -4.5, -4.5, 3], "b": 4.5},
    "4d": {"w": [2.4, -1.05, 2.45, 0.2], "b": -1.45},
}


@pytest.fixture(scope="module")
def plan():
    return read_plan(EXAMPLE / "pinned.toml")


def statuses(plan, answers):
    found = {}
    for drawn in plan.trial.draws:
        names = [part.name for part in drawn.parts]

        def replay(respond, drawn=drawn):
            drawn.replay(plan.library, "write", respond)

        marks = mark_parts(drawn.keys, [answers.get(name) for name in names], drawn.givens, replay)
        found |= {name: mark.status for name, mark in zip(names, marks, strict=True)}
    return [found[name] for name in answers]


def test_the_known_results_are_right(plan):
    assert set(statuses(plan, RESULTS)) == {"correct"}


def test_the_verdicts(plan):
    keys = [key.grader.value() for drawn in plan.trial.draws for key in drawn.keys]
    verdicts = [key["verdict"] for key in keys if isinstance(key, dict) and "verdict" in key]
    assert verdicts == [False, "Overfitting", False, False, True, True, True]


def test_the_random_exam_has_the_same_parts_and_points(plan):
    assert read_plan(EXAMPLE / "exam.toml").trial.points == plan.trial.points


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({"3b": [1, 0, 0, 0], "3c": 0.5}, ["correct", "correct"]),
        ({"3c": 0.5}, ["correct"]),
        ({"3b": [1, 0, 0, 1], "3c": 0.5}, ["correct", "wrong"]),
        ({"3b": [1, 0, 1, 1], "3c": 1}, ["partial", "wrong"]),
        ({"3a": [1, 0, 0.73, 0.5], "3b": [1, 0, 1, 0], "3c": 0.75}, ["partial", "carried", "correct"]),
        ({"3a": [0.5, 0.5, 0.5, 0.4], "3b": [0, 1, 1, 0]}, ["wrong", "partial"]),
        ({"3a": [1, 0, 0.5, 0.5], "3b": [1, 0, 1, 0]}, ["partial", "carried"]),
        ({"3a": [1, 1, 1, 1], "3b": [1, 1, 1, 1]}, ["partial", "partial"]),
        ({"1b": [[1, 1], [9, 9]], "1c": list("AAAAAAAAA")}, ["wrong", "review"]),
        ({"1a": list("AAAABABBB"), "1b": [[1.5, 1.4], [2.625, 1.625]]}, ["partial", "carried"]),
        ({"1b": [[1, 1.5], [3, 1]], "1c": RESULTS["1a"]}, ["partial", "partial"]),
        ({"2a": [[0.3, 0.1, 0, 1, 0.2], [0.2, 0.1, 0, 1, 0.2], [0, 0, 0, 1, 0.2]], "2b": "BC"}, ["partial", "carried"]),
        ({"2a": [*RESULTS["2a"][:2], [0.02, 0.14, 0.02, -0.4, -0.6]], "2b": "A"}, ["partial", "wrong"]),
        ({"4a": [4.5, 3], "4b": 9.125, "4c": {"w": [8, -5.5, -6.5, 2], "b": 5.5}}, ["partial", "carried", "carried"]),
    ],
)
def test_ties_and_slips(plan, answers, expected):
    assert statuses(plan, answers) == expected

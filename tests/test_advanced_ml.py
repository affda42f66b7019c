"""The pinned exam gives its known results, and follows slips through."""

from fractions import Fraction
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest

from generator.plan import read_plan
from graders.follow_through import mark_parts

EXAMPLE = Path(__file__).parent.parent / "examples/advanced-ml"
HEIGHTS = {
    "A train": [0.7, 0.4, 0.22, 0.1, 0.04],
    "A test": [0.85, 0.58, 0.55, 0.72, 0.95],
    "B train": [0.72, 0.45, 0.3, 0.2, 0.13],
    "B test": [0.8, 0.53, 0.42, 0.48, 0.62],
}
MODEL = {"pi": "1/9, 2/9, 3/9, 2/9, 1/9", "A": "I", "phi": [[q / 10, 1 - q / 10] for q in (1, 3, 5, 7, 9)]}
KNOWN = [
    ("1a", {name: [[i / 4, y] for i, y in enumerate(heights)] for name, heights in HEIGHTS.items()}),
    ("1d", 17),
    ("2a", [-0.88, -0.88, -0.24]),
    ("2a", [-0.88, -0.88, -0.22]),
    ("2b", "g(z)(1+g(z))"),
    ("2c", "4(a3-t) g(z3)(1+g(z3)) a1"),
    ("2c", "4(y-t) g'(z3) g(z1)"),
    ("2d", "4(y-t) y(1+y) w13 a1(1+a1) x1"),
    ("3a", "P(A)P(B|A)P(C)P(D)P(E|B,D,F)P(F|C)P(G|D)P(H|E,G)P(I|E,H)"),
    ("3b", [False, True, False, False, False, True]),
    ("3c", "B,C,E->A; D,E->B; F,H->C; G->D; G,H->E; H->F"),
    ("4a", MODEL),
    ("4c", [0.9, 0.1]),
    ("4c", [0.8974, 0.1026]),
    ("5b", [False, False, False, True]),
    ("6a", {"small": "(w^T x_i - t_i) x_i", "large": "-sgn(r) x", "total": "G/m + lambda w"}),
    ("6b", "w <- w - eta_t (g_i + lambda w)"),
]


@cache
def pinned():
    return read_plan(EXAMPLE / "pinned.toml")


def last_mark(answers):
    """The mark for the last of some answers to one question."""
    *_, last = answers
    (drawn,) = (drawn for drawn in pinned().trial.draws if any(part.name == last for part in drawn.parts))
    given = {part.name: answers.get(part.name) for part in drawn.parts}
    marks = mark_parts(drawn.keys, [*given.values()], drawn.givens, partial(drawn.replay, pinned().library, "write"))
    return marks[[*given].index(last)]


@pytest.mark.parametrize(("part", "answer"), KNOWN)
def test_the_known_results_are_right(part, answer):
    assert last_mark({part: answer}).status == "correct"


def test_both_exams_have_the_same_36_points():
    assert read_plan(EXAMPLE / "exam.toml").trial.points == pinned().trial.points
    assert sum(pinned().trial.points.values()) == 36


@pytest.mark.parametrize(
    ("answers", "score"),
    [
        ({"4a": MODEL | {"pi": ["1/5"] * 5}}, Fraction(3, 4)),
        ({"4b": {"verdict": "B"}}, Fraction(1, 2)),
        ({"5a": {"verdict": "no"}}, Fraction(1, 2)),
        ({"2d": "4(y-t) y(1+y) a1(1+a1) x1"}, Fraction(1, 2)),
        ({"2b": "1", "2c": "4(y-t) a1"}, Fraction(1, 4)),
        ({"6b": "w - eta (G/m + lambda w)"}, 0),
        ({"6a": {"total": "lambda w"}, "6b": "w - eta lambda w"}, 0),
        ({"4a": {"pi": [1], "A": [[1]], "phi": [[0.5, 0.5]]}, "4c": [0.5, 0.5]}, 0),
    ],
)
def test_partial_and_stock_answers(answers, score):
    mark = last_mark(answers)
    assert (mark.score, mark.status == "review") == (score, False)


@pytest.mark.parametrize(
    "answers",
    [
        {"2b": "g(z)(1-g(z))", "2c": "4(y-t) y(1-y) a1"},
        {"2b": "e^-z/(1+e^-z)^2", "2c": "-4(y-t) y(1+y) a1"},
        {"2b": "g(z)(1-g(z))", "2d": "4(y-t) y(1-y) w13 a1(1-a1) x1"},
        {"4a": MODEL | {"phi": [[q / 4, 1 - q / 4] for q in range(5)]}, "4c": [1, 0]},
        {"6a": {"total": "G/m + 2 lambda w"}, "6b": "w - eta (g + 2 lambda w)"},
    ],
)
def test_a_slip_is_carried(answers):
    assert last_mark(answers).status == "carried"


def test_a_freehand_sketch_is_right():
    rng, x = np.random.default_rng(0), np.linspace(0.97, 0.02, 300)
    for _ in range(40):
        lines = {name: np.interp(4 * x, range(5), y) + rng.normal(0, 0.015, len(x)) for name, y in HEIGHTS.items()}
        assert last_mark({"1a": {name: np.column_stack([x, y]).tolist() for name, y in lines.items()}}).full

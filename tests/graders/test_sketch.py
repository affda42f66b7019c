from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders import Grader, Sketch


def line(*heights, start=0, end=1):
    return np.column_stack([np.linspace(start, end, len(heights)), heights]).tolist()


DRAWING = {"train": line(0.7, 0.4, 0.22, 0.1, 0.04), "test": line(0.85, 0.58, 0.5, 0.6, 0.8)}
KEY = Sketch(DRAWING, [("falls", "train"), ("has a minimum", "test"), ("above", "test", "train")])


def freehand(points, rng):
    """Hundreds of points with a tremor and a slow sway, perhaps from right to left."""
    x = np.linspace(rng.uniform(0, 0.06), rng.uniform(0.94, 1), rng.integers(80, 600))
    y = np.interp(x, *np.transpose(points)) + 0.008 * np.sin(rng.uniform(10, 40) * x + rng.uniform(0, 6))
    drawn = np.column_stack([x, y]) + rng.normal(0, [0.003, rng.uniform(0.002, 0.015)], (len(x), 2))
    return drawn[:: rng.choice([1, -1])].tolist()


@pytest.mark.parametrize(
    "answer",
    [
        {"Train": line(0.9, 0.1), "TEST": line(0.95, 0.6, 0.9)},
        {"train": line(0.2, 0.1, 0.05, 0.05, 0.05), "test": line(0.2, 0.14, 0.12, 0.13, 0.16)},
        {"train": line(0.66, 0.2, 0, 0, start=0.1), "test": line(0.78, 0.4, 0.7, 1.05, end=0.8)},
        {name: [{"x": x, "y": y} for x, y in points[::-1]] for name, points in DRAWING.items()},
    ],
)
def test_any_picture_with_the_properties_is_right(answer):
    assert KEY.grade(answer).status == "correct"


def test_a_shaky_hand_changes_no_mark():
    rng = np.random.default_rng(0)
    levels_off = DRAWING | {"test": line(0.85, 0.58, 0.45, 0.42, 0.42)}
    for _ in range(150):
        assert KEY.grade({name: freehand(points, rng) for name, points in DRAWING.items()}).full
        mark = KEY.grade({name: freehand(points, rng) for name, points in levels_off.items()})
        assert mark.feedback == "test should fall to a minimum and then rise."
        assert not KEY.grade({"train": freehand(line(0.2, 0.2), rng), "test": freehand(line(0.6, 0.6), rng)}).score


U, LATE_U, HIGH, LOW = line(0.8, 0.3, 0.5, 0.9), line(0.8, 0.5, 0.3, 0.6), line(0.9, 0.6), line(0.1, 0.4)


@pytest.mark.parametrize(
    ("kind", "right", "wrong"),
    [
        ("falls", [HIGH], [line(0.9, 0.2, 0.5)]),
        ("rises", [LOW], [HIGH]),
        ("level", [line(0.5, 0.51)], [LOW]),
        ("has a minimum", [U], [line(0.9, 0.2, 0.8, 0.3, 0.9)]),
        ("has a maximum", [line(0.1, 0.8, 0.3)], [U]),
        ("above", [HIGH, LOW], [U, line(0.6, 0.5)]),
        ("starts above", [line(0.9, 0.1), LOW], [LOW, line(0.9, 0.1)]),
        ("ends above", [LOW, line(0.9, 0.1)], [line(0.9, 0.1), LOW]),
        ("smaller gap", [U, LATE_U, HIGH, LOW], [HIGH, LOW, U, LATE_U]),
        ("starts with a smaller gap", [U, LATE_U, HIGH, LOW], [HIGH, LOW, U, LATE_U]),
        ("ends with a smaller gap", [U, LATE_U, U, line(0.8, 0)], [U, line(0.8, 0), U, LATE_U]),
        ("minimum further right", [LATE_U, U], [U, LATE_U]),
    ],
)
def test_each_property(kind, right, wrong):
    names = list("abcd"[: len(right)])
    key = Grader.from_json(Sketch(dict(zip(names, right, strict=True)), [(kind, *names)]).to_json())
    assert key.with_key(key.answer()).grade(key.answer()).full
    assert key.grade(dict(zip(names, wrong, strict=True))).status == "wrong"


def test_a_missing_curve_costs_only_its_properties():
    mark = KEY.grade({"train": DRAWING["train"], "test": [[0.5, 0.5]]})
    assert mark.score * 3 == 1
    assert "too short" in mark.feedback


def test_no_slip_is_right():
    rng = Random(0)
    assert not any(KEY.grade(KEY.slip(rng)).full for _ in range(30))


@pytest.mark.parametrize(
    "answer",
    [
        "a U",
        {"other": HIGH},
        {"train": [[0, 300], [500, 20]]},
        {"train": [[0, float("nan")]]},
        {"train": HIGH * 20_000},
    ],
)
def test_what_cannot_be_read_goes_to_review(answer):
    assert KEY.grade(answer).status == "review"


POINTS = st.lists(st.lists(st.floats(0, 1), min_size=2, max_size=2), max_size=40)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(POINTS, st.recursive(st.none() | st.integers() | st.text(max_size=2), st.lists, max_leaves=5))
def test_no_answer_raises(points, rubbish):
    assert not KEY.grade({"train": points, "test": points}).full
    assert not KEY.grade({"train": rubbish}).full


def test_a_faulty_property_is_refused():
    for properties in ([], [("wiggles", "test")], [("above", "test")], [("falls", "other")]):
        with pytest.raises(ValueError, match=r"propert|is about"):
            Sketch(DRAWING, properties)

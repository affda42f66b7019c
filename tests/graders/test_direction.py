import json
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders import Direction, Grader

seeded = settings(derandomize=True, max_examples=60, deadline=None)
vectors = st.lists(st.integers(-9, 9), min_size=2, max_size=4).filter(any)


@seeded
@given(vectors, st.sampled_from([-1000, -3, -1, -0.001, 0.125, 1, 7]))
def test_every_multiple_is_right_and_is_carried_as_written(key, scale):
    answer = [round(scale * entry, 6) for entry in key]
    assert Direction(key).grade(answer).status == "correct"
    for unrounded in (False, True):
        assert Direction(key).follow(answer, {}, unrounded=unrounded) == pytest.approx(answer, abs=0.01)


@seeded
@given(vectors, st.integers(1, 4), st.integers(0, 99))
def test_its_own_samples_earn_what_they_should_after_storage(key, places, seed):
    grader = Grader.from_json(json.loads(json.dumps(Direction(key, places=places).to_json())))
    assert grader.grade(grader.rounded()).full
    assert grader.with_key(grader.answer()) == grader
    assert grader.grade(grader.slip(Random(seed))).status == "wrong"


def test_the_angle_decides_at_any_scale():
    rng = np.random.default_rng(0)
    for degrees, status in [(0.5, "correct"), (1, "wrong"), (90, "wrong"), (179, "wrong"), (179.5, "correct")] * 20:
        start, length = rng.uniform(0, 6), 10 ** rng.uniform(-4, 4)
        end = start + np.radians(degrees)
        answer = [float(length * np.cos(end)), float(length * np.sin(end))]
        assert Direction([np.cos(start), np.sin(start)]).grade(answer).status == status


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("(-1/sqrt(5), -2/sqrt(5))", "correct"),
        ("0,447; 0,894", "correct"),
        (["1,500", "3000"], "correct"),
        (["1,500", "3"], "correct"),
        ([0.44, 0.89], "correct"),
        ([0, 0], "wrong"),
        ([0.001, 0.001], "wrong"),
        ([1, -2], "wrong"),
        ([1, ""], "wrong"),
        ([1, 2, 3], "review"),
        ("up and right", "review"),
        (["", ""], "blank"),
    ],
)
def test_answers_as_typed(answer, status):
    assert Direction([1, 2]).grade(answer).status == status


@pytest.mark.parametrize(
    ("answer", "meant"),
    [([-0.32, -0.95], [-(0.1**0.5), -(0.9**0.5)]), ([0.33, 1], [1 / 3, 1]), ([0, 0], [1, 3]), ([5, 1], [1, 3])],
)
def test_rounded_and_stock_answers_carry_what_they_stand_for(answer, meant):
    assert Direction([1, 3]).follow(answer, {"x": [5, 1]}, unrounded=True) == pytest.approx(meant)


@pytest.mark.parametrize("settings", [{"key": [0, 0]}, {"key": [1]}, {"key": [1, 2], "atol": 0.1}])
def test_an_authors_error_is_refused(settings):
    with pytest.raises(ValueError, match="Direction"):
        Direction(**settings)

import json
from random import Random

import pytest
from sklearn.metrics import adjusted_rand_score

from graders import Grader, Partition

FIVE = Partition([7, 7, 3, 3, 5], list("ABCDE"))


def keys():
    rng = Random(0)
    for _ in range(100):
        yield rng, rng.sample([0, 0, 1, *rng.choices(range(4), k=3)], 6)


def test_the_score_is_the_adjusted_rand_index_whatever_the_names():
    for rng, key in keys():
        answer, names = rng.choices(range(3), k=6), rng.sample(["red", "B", 0, 17], 4)
        score = Partition(key).grade([names[label] for label in answer]).score
        assert float(score) == pytest.approx(max(0, adjusted_rand_score(key, answer)))
        assert Partition(key).grade([names[label] for label in key]).status == "correct"


def test_stock_answers_earn_nothing_and_are_not_carried():
    for _, key in keys():
        grader = Partition(key)
        for stock in ([1] * 6, list(range(6)), [1, 1, "", "", "", ""]):
            assert grader.grade(stock).status == "wrong"
            assert grader.follow(stock, {}, unrounded=False) == grader.value()


def test_its_own_samples_earn_what_they_should_after_storage():
    for rng, key in keys():
        grader = Grader.from_json(json.loads(json.dumps(Partition(key).to_json())))
        assert grader.with_key(grader.answer()) == grader
        assert grader.grade(grader.show()).full
        assert grader.grade(grader.slip(rng)).status in ("partial", "wrong")


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("22113", "correct"),
        ("x, X, y, y, z", "correct"),
        (["cluster 1", 1, "2", 2.0, 0], "correct"),
        ("{E}, {d, c}, {A B}", "correct"),
        ([["A", "B"], ["C", "D"], ["E"]], "correct"),
        ({"E": 1, "D": 2, "C": 2, "B": 3, "A": 3}, "correct"),
        ([1, 1, 2, 2, 2], "partial"),
        ([1, 1, 2, 2, ""], "partial"),
        ([1, 1, 2, 2, "?"], "review"),
        ([1, 1, 2, 2, "1 or 3"], "review"),
        ("{A, B}, {B, C, D}, {E}", "review"),
        ([1, 1, 2], "review"),
        ([""] * 5, "blank"),
    ],
)
def test_answers_as_typed(answer, status):
    assert FIVE.grade(answer).status == status


def test_a_wrong_partition_is_carried_in_standard_numbering():
    assert FIVE.follow("b, a, a, b, c", {}, unrounded=False) == [1, 2, 2, 1, 3]


def test_a_key_that_the_paper_has_no_room_for_is_refused():
    with pytest.raises(ValueError, match="at least 3"):
        Partition([1, 2, 3, 3], clusters=2)

from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders import HMM, Grader

PI = ["1/9", "2/9", "1/3", "2/9", "1/9"]
PHI = [[0.1, 0.9], [0.3, 0.7], [0.5, 0.5], [0.7, 0.3], [0.9, 0.1]]
MODEL = {"pi": PI, "A": np.eye(5).tolist(), "phi": PHI}
KEY = HMM(MODEL, ["heads", "tails"])
COINS = [0.1, 0.5, 0.9]
NINE = [[round((a + b) / 2, 1), round(1 - (a + b) / 2, 1)] for a, b in product(COINS, COINS)]


def with_the_picked_coin(share):
    """Eighteen states: the pair, and which of the two is tossed now."""
    heads = [coin for pair in product(COINS, COINS) for coin in pair]
    transitions = np.kron(np.eye(9), np.full((2, 2), 0.5)).tolist()
    return {"pi": [share] * 18, "A": transitions, "phi": [[p, round(1 - p, 1)] for p in heads]}


@pytest.mark.parametrize(
    "answer",
    [
        MODEL | {"pi": [0.11, 0.22, 0.33, 0.22, 0.11], "A": "I"},
        MODEL | {"pi": [0.11, 0.22, 0.34, 0.22, 0.11], "A": "identity matrix"},
        MODEL | {"pi": ["0,111", "0,222", "0,333", "0,222", "0,111"], "A": "I_5"},
        MODEL | {"phi": np.transpose(PHI).tolist()},
        MODEL | {"pi": "(1/9, 2/9, 3/9, 2/9, 1/9)", "phi": str(PHI)},
        MODEL | {"pi": "1/9 2/9 3/9 2/9 1/9", "phi": "0.1 0.9; 0.3 0.7; 0.5 0.5; 0.7 0.3; 0.9 0.1"},
        MODEL | {"pi": [[p] for p in PI], "phi": [*PHI, ["", ""]]},
        {"π": [1 / 9] * 9, "a": "I", "B": NINE, "states": ["any", "names"]},
        {"pi": [0.11] * 8 + [0.12], "A": "I", "phi": NINE},
        {"pi": [*PI, 0], "A": "I", "phi": [*PHI, [1, 0]]},
        with_the_picked_coin("1/18"),
        with_the_picked_coin(0.06),
    ],
)
def test_equivalent_models_are_right(answer):
    assert KEY.grade(answer).status == "correct"


@pytest.mark.parametrize(
    ("answer", "score", "feedback"),
    [
        (MODEL | {"pi": ["1/5"] * 5}, Fraction(3, 4), "The prior is off"),
        (MODEL | {"pi": [0.1, 0.2, 0.4, 0.2, 0.1]}, Fraction(3, 4), "The prior is off"),
        (MODEL | {"A": [PI] * 5}, Fraction(3, 4), "The transitions are off"),
        (MODEL | {"phi": [[0.09, 0.91], *PHI[1:]]}, Fraction(3, 4), "emission probabilities are off"),
        (MODEL | {"phi": [[p / 4, 1 - p / 4] for p in range(5)]}, Fraction(3, 5), "emission probabilities are off"),
        (MODEL | {"pi": [1, 2, 3, 2, 1]}, Fraction(3, 4), "not a probability model"),
        (MODEL | {"pi": [0.5] * 5, "A": ""}, Fraction(1, 2), "does not sum to 1"),
        (MODEL | {"A": np.eye(4).tolist()}, Fraction(3, 4), "should have 5 rows of 5"),
        (MODEL | {"phi": [[-0.1, 1.1]] * 5}, 0, "outside 0 to 1"),
        ({"pi": [1], "A": [[1]], "phi": [[0.5, 0.5]]}, 0, "nothing is hidden"),
        ({"pi": [0.5, 0.5], "A": "I", "phi": [[1, 0], [0, 1]]}, 0, "(heads, heads)"),
    ],
)
def test_credit_for_what_is_right(answer, score, feedback):
    mark = KEY.grade(answer)
    assert mark.score == score
    assert feedback in mark.feedback


def test_a_model_that_differs_only_on_long_sequences_is_wrong():
    def counter(last):
        steps = np.eye(12, k=1)
        steps[-1, -1] = 1
        return {"pi": np.eye(12)[0], "A": steps, "phi": [[0.5, 0.5]] * 11 + [[last, 1 - last]]}

    key = HMM(counter(0.75), ["a", "b"])
    assert not key.grade(key.with_key(counter(0.25)).answer()).full


def probability(model, sequence):
    belief = np.array(model["pi"])
    for seen in sequence:
        belief = belief * np.array(model["phi"])[:, seen] @ np.array(model["A"])
    return belief.sum()


def test_the_verdict_agrees_with_comparing_all_sequences():
    rng, slips = np.random.default_rng(0), Random(0)
    for _ in range(60):
        n, kinds = rng.integers(1, 4), rng.integers(2, 4)
        pi, moves, phi = rng.dirichlet([2] * n), rng.dirichlet([2] * n, n), rng.dirichlet([2] * kinds, n)
        key = Grader.from_json(HMM({"pi": pi, "A": moves, "phi": phi}, list("abc"[:kinds])).to_json())
        # Split one state in two, and shuffle.
        origin = rng.permutation([0, *range(n)])
        share = np.where(origin == 0, 0.5, 1)
        split = {"pi": pi[origin] * share, "A": moves[np.ix_(origin, origin)] * share, "phi": phi[origin]}
        other = split | {"A": rng.dirichlet([2] * (n + 1), n + 1)}
        for answer in (key.with_key(split).answer(), key.with_key(other).answer(), key.slip(slips)):
            sequences = product(range(kinds), repeat=4)
            same = all(abs(probability(answer, each) - probability(key.key, each)) < 1e-10 for each in sequences)
            assert key.grade(answer).full == same
        assert key.grade(key.rounded()).full


def test_only_a_real_model_is_carried():
    def carried(answer):
        return KEY.follow(answer, {}, unrounded=False)["pi"].tolist()

    assert carried(MODEL | {"pi": [0.2] * 5}) == pytest.approx([0.2] * 5)
    for stock in ({"pi": [1], "A": "I", "phi": [[1, 0]]}, MODEL | {"pi": [1] * 5}, MODEL | {"A": [[0.2] * 5] * 5}):
        assert carried(stock) == KEY.value()["pi"].tolist()


@pytest.mark.parametrize(
    "answer", ["A = I", MODEL | {"pi": ["a"] * 5}, MODEL | {"pi": [0.01] * 100}, MODEL | {"extra": 1}, MODEL | {"A": 1}]
)
def test_what_cannot_be_read_goes_to_review(answer):
    assert KEY.grade(answer).status == "review"


PIECES = st.recursive(st.sampled_from([0, 1, 0.5, 0.01, "I", "", None, "1/2", True, -1]), st.lists, max_leaves=6)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.fixed_dictionaries({"pi": PIECES, "A": PIECES, "phi": PIECES}))
def test_no_answer_raises(answer):
    assert not KEY.grade(answer).full
    assert KEY.follow(answer, {}, unrounded=False)["pi"].sum() == pytest.approx(1)

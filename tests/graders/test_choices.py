from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders import (
    Choice,
    Grader,
    Group,
    Labels,
    Matrix,
    MultipleChoice,
    Number,
    Reasoned,
    Vector,
    Verdict,
    Verdicts,
    Written,
)

OPTIONS = ["Overfitting", "Underfitting", "Divergence", "A good fit"]
REASONED = Reasoned({"verdict": Verdict(False), "reason": Choice("Underfitting", OPTIONS)})
GROUP = Group({"w": Vector([1, 2]), "b": Number(3)})
GRADERS = [
    Choice("Underfitting", OPTIONS),
    MultipleChoice(["A", "C"], OPTIONS),
    Labels([1, 0, 1], [0, 1]),
    Verdict(True),
    Verdicts([True, False, False], items=["i", "ii", "iii"]),
    Matrix([[1, 2], [3, 4]]),
    Number(3),
    GROUP,
    REASONED,
]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("AB1,;=( )[]-e\\ ", max_size=12),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["w", "b", "verdict", "reason", ""]), inner)
    ),
    max_leaves=8,
)


@pytest.mark.parametrize("answer", ["B", "b", "(b)", "B)", ["B"], "underfitting.", "B: Underfitting"])
def test_a_choice_is_its_letter_or_its_text(answer):
    assert Choice("Underfitting", OPTIONS).grade(answer).status == "correct"


@pytest.mark.parametrize("answer", [1, "E", "A: Underfitting", "B or maybe C", "bad"])
def test_a_choice_that_reads_two_ways_goes_to_review(answer):
    assert Choice("Underfitting", OPTIONS).grade(answer).status == "review"


@pytest.mark.parametrize(
    ("answer", "score"), [("A, C", 1), ("AC", 1), ("c and a", 1), (["A"], 0.5), (["A", "B"], 0), (list("ABCD"), 0)]
)
def test_wrong_ticks_cancel_right_ones(answer, score):
    assert MultipleChoice(["A", "C"], OPTIONS).grade(answer).score == score


@pytest.mark.parametrize(
    ("answer", "status", "score"),
    [
        ({"verdict": "no", "reason": "B"}, "correct", 1),
        ({"Verdict": False, "reason": "A"}, "partial", 0.5),
        (False, "partial", 0.5),
        ({"verdict": True, "reason": "B"}, "wrong", 0),
        ({"verdict": False, "reason": list("ABCD")}, "wrong", 0),
        ({"verdict": "", "reason": "B"}, "review", 0),
        ({"verdict": False, "reason": "in my own words"}, "review", 0),
    ],
)
def test_a_reasoned_verdict(answer, status, score):
    mark = REASONED.grade(answer)
    assert (mark.status, mark.score) == (status, score)


def test_a_written_reason_waits_for_a_person_even_if_it_is_the_model_answer():
    written = Reasoned({"verdict": Verdict(False), "reason": Written("Because.")})
    assert written.grade(written.answer()).status == "review"
    assert written.grade({"verdict": False}).score == Fraction(1, 2)


@pytest.mark.parametrize("answer", [["A", "b", "B"], "ABB", "A, B, B", "[A B B]"])
def test_labels_are_read_as_people_type_them(answer):
    assert Labels(["A", "B", "B"], ["A", "B"]).grade(answer).full


def test_verdicts_have_equal_shares():
    assert Verdicts([True, False, False]).grade(["yes", "T", False]).score == Fraction(2, 3)


def test_a_group_shares_its_points_and_holds_unknown_names():
    assert GROUP.grade({"W": [1, 9], "b": "b = 3"}).score == Fraction(3, 4)
    assert GROUP.grade({"w": [1, 2], "bias": 3}).status == "review"


@pytest.mark.parametrize("grader", GRADERS)
def test_a_stored_grader_tells_key_slip_and_blank_apart(grader):
    stored = Grader.from_json(grader.to_json())
    assert stored == grader
    assert stored.with_key(grader.answer()).grade(grader.answer()).status == "correct"
    assert stored.grade(grader.field().blank()).status == "blank"
    assert all(stored.grade(grader.slip(Random(seed))).status in ("partial", "wrong") for seed in range(20))


@settings(derandomize=True, max_examples=400, deadline=None)
@given(ANY_JSON)
def test_no_answer_makes_a_grader_raise(answer):
    for grader in GRADERS:
        assert 0 <= grader.grade(answer).score <= 1
        grader.follow(answer, {}, unrounded=True)


def test_an_option_in_maths_may_be_typed_without_it():
    assert MultipleChoice(["$P_{3}$", "$P_{6}$"], ["$P_{1}$", "$P_{3}$", "$P_{6}$"]).grade("P3, P6").full

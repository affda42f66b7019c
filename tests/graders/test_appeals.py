"""Answers that a student could appeal over, or slip past the marker with."""

import pytest

from graders import HMM, Choice, Formula, Labels, MultipleChoice, Number, Vector
from graders.follow_through import mark_parts
from graders.key import Key

UPDATE = Formula("w - eta*g", ["eta", "t"], vectors=["w", "g"])
SLOPE = Formula("g(z)*(1+g(z))", ["z"], functions={"g(z)": "-1/(1+exp(-z))"})
CLIPPED = Formula("max(-1, min(1, x))", ["x"])
TOSS = Vector([0.9, 0.1], entries=["heads", "tails"])
SIGNS = Vector([0.9, 0.1], entries=["$P(+)$", "$P(-)$"])
CASES = [
    (Number(19, places=0), "correct", ["19 tosses", "n = 19 steps", "19 trainable parameters", "The answer is 19"]),
    (Number(19, places=0), "wrong", ["18 tosses"]),
    (Number(19, places=0), "review", ["19 thousands", "19 squared", "19 steps or more", "it is not 19"]),
    (Number(0.75), "correct", ["3 out of 4", "0.75 (75%)", "75% (3/4)", "0·75", "3·0.25", "1/2 (1 + 0.5) = 0.75"]),
    (Number(0.25), "review", ["0.5 (1 - 0.5)", "1/2 (0.5)", "0.25 (50%)"]),
    (Number(2 / 3), "correct", ["2/3 = 0.66", "2/3 = 0.67"]),
    (Number(2 / 3), "review", ["0.(6)", "0.6(6)", "2/3 = 0.65"]),
    (TOSS, "correct", ["0.9 and 0.1", "P(heads) = 0.9, P(tails) = 0.1", "p1 = 0.9, p2 = 0.1"]),
    (TOSS, "review", ["p2 = 0.1, p1 = 0.9", "tails = 0.1, p2 = 0.9"]),
    (SIGNS, "review", ["P(-) = 0.9, P(+) = 0.1", {"P": 0.9}]),
    (Labels([1, 0], [0, 1]), "correct", [["1.0", "0.0"], "class 1, class 0"]),
    (Choice("no", ["yes", "no"]), "review", ["B " * 5000, ["B"] * 5000, [["B"]]]),
    (MultipleChoice(["no"], ["yes", "no"]), "review", ["B " * 5000]),
    (CLIPPED, "correct", ["clip(x,-1,1)", "np.clip(x, -1, 1)", "clamp(x, -1, 1)"]),
    (CLIPPED, "wrong", ["clip(x,0,1)"]),
    (CLIPPED, "review", ["ξ", r"\xi", "clip(x, 1)"]),
    (Formula("2*xi", ["xi"]), "correct", ["2ξ", r"2\xi"]),
    (Formula("m*u", ["m", "u"]), "correct", ["mu", "μ = m u"]),
    (Formula("m*u", ["m", "u"]), "review", ["μ"]),
    (Formula("1 - tanh(x)^2", ["x"]), "review", ["1 - tanh x ^2"]),
    (Formula("-y*ln(p)", ["y", "p"]), "review", ["-yi ln(pi)"]),
    (Formula("pi*p", ["p"]), "correct", ["p pi"]),
    (UPDATE, "review", ["w(t+1) = w(t) - eta g", "w - eta g(w)"]),
    (UPDATE, "correct", ["w - eta(g)"]),
    (Formula("w^T*x", vectors=["w", "x"]), "correct", ["w.x"]),
    (SLOPE, "correct", ["g(1+g)", "g + g^2", "g' = (1+g)g", "g^2(z) + g(z)"]),
    (SLOPE, "wrong", ["g(1-g)", "g"]),
]


@pytest.mark.parametrize(("grader", "status", "answers"), CASES)
def test_what_is_clear_is_marked_and_the_rest_goes_to_a_person(grader, status, answers):
    assert [grader.grade(answer).status for answer in answers] == [status] * len(answers)


def test_what_may_be_another_right_answer_is_not_wrong():
    assert Key(Formula("x", ["x"]), also=["1/(2*x)"]).grade("1/2x").status == "review"


def squared_error(answers, first=Vector):
    def solver(ask):
        ask(Key(Number(((ask(Key(first([4, 2]))) - [3, -1]) ** 2).sum())))

    keys = []
    solver(lambda key: keys.append(key) or key.grader.value())
    return mark_parts(keys, answers, {"y": [3, -1], "flags": [True, False], "words": ["a", "b"]}, solver)


def test_a_stock_answer_in_disguise_carries_nothing():
    assert squared_error([[3.001, -1], 0])[1].status == "wrong"
    assert squared_error([[3, 1], 4])[1].status == "carried"


def test_the_marker_is_told_when_an_unreadable_step_may_carry():
    assert "Later parts" in squared_error(["3, 1?", 4])[0].feedback
    assert "Later parts" not in squared_error(["4, 2?", 10])[0].feedback


def test_a_fault_in_a_grader_leaves_only_that_answer_to_a_person():
    class Faulty(Vector):
        def judge(self, reading):
            raise ZeroDivisionError

    first, second = squared_error([[4, 2], 10], Faulty)
    assert (first.status, second.status) == ("review", "correct")
    assert "ZeroDivisionError" in first.feedback
    assert squared_error([[3, 1], 4], Faulty)[1].status == "review"


def test_the_same_number_in_every_box_carries_nothing():
    def solver(ask):
        ask(Key(Number(ask(Key(Vector([1, 2, 6]))).mean())))

    keys = [Key(Vector([1, 2, 6])), Key(Number(3))]
    assert mark_parts(keys, [[0.5] * 3, "0.5"], {}, solver)[1].status == "wrong"
    assert mark_parts(keys, [[1, 2, 3], 2], {}, solver)[1].status == "carried"


def test_a_model_of_endless_expressions_is_not_worked_through():
    key = {"pi": [1], "A": [[1]], "phi": [[0.5, 0.5]]}
    assert HMM(key, ["a", "b"]).grade(key | {"A": [["0*e+" * 50 + "1"] * 64] * 64}).status == "review"

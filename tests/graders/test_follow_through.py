import math

import numpy as np

from graders import Labels, Mistake, Number, Vector
from graders.follow_through import mark_parts
from graders.key import Key

X = [1.0, 3.0]
FLIPPED = Mistake("flipped", "The sign is flipped.", credit=0.5)


def chain(ask):
    third = ask(Key(Vector(np.array(X) / 3), mistakes=[(FLIPPED, -np.array(X) / 3)]))
    total = ask(Key(Number(30 * third.sum())))
    ask(Key(Number(math.sqrt(total))))


def marks(answers, solver=chain, today=None):
    keys = []
    solver(lambda key: keys.append(Key.from_json(key.to_json())) or key.grader.value())
    return mark_parts(keys, answers, {"x": X}, today or solver)


def statuses(*args, **kwargs):
    return [mark.status for mark in marks(*args, **kwargs)]


def test_a_slip_costs_its_points_once():
    assert statuses([[0.5, 1], 45, 6.71]) == ["partial", "carried", "carried"]


def test_a_replay_never_lowers_a_mark():
    assert statuses([[0.5, 1], 40, 6.32]) == ["partial", "correct", "correct"]


def test_rounded_and_unrounded_values_both_carry():
    assert statuses([[0.33, 1], 39.9, 6.32]) == ["correct", "correct", "correct"]
    assert statuses([[0.33, 2], 69.9, 8.36])[1] == "carried"
    assert statuses([[0.33, 2], 70, 8.37])[1] == "carried"


def test_a_blank_or_unreadable_step_takes_the_value_that_earlier_answers_imply():
    assert statuses([[0.5, 1], "", 6.71]) == ["partial", "blank", "carried"]
    assert statuses([[0.5, 1], "??", 6.71]) == ["partial", "review", "carried"]


def test_a_stock_answer_carries_nothing():
    assert statuses([[0, 0], 0, 0]) == ["wrong", "wrong", "wrong"]
    assert statuses([X, 120, ""]) == ["wrong", "wrong", "blank"]


def test_one_label_throughout_carries_nothing():
    def counting(ask):
        ask(Key(Number(sum(ask(Key(Labels([1, 0, 1], [0, 1])))))))

    assert statuses([[1, 1, 1], 3], counting) == ["partial", "wrong"]
    assert statuses([[1, 0, 0], 1], counting) == ["partial", "carried"]


def test_values_that_break_the_solver_send_what_follows_to_review():
    assert statuses([[-5, 1], -120, 10.95]) == ["partial", "carried", "review"]


def test_code_that_no_longer_gives_the_stored_key_sends_affected_answers_to_review():
    def changed(ask):
        ask(Key(Number(31 * ask(Key(Vector(np.array(X) / 3))).sum())))

    assert statuses([[0.5, 1], 46.5, 6.32], today=changed) == ["partial", "review", "correct"]
    assert statuses([["1/3", 1], 7, ""], today=changed) == ["correct", "wrong", "blank"]


def test_a_named_mistake_gets_its_feedback_and_credit_and_carries_unrounded():
    first, second, _ = marks([[-0.33, -1], -40, ""])
    assert (first.mistake, first.score, first.feedback) == ("flipped", 0.5, FLIPPED.feedback)
    assert second.status == "carried"


def test_each_right_answer_leads_to_its_own_next_key():
    def tie(ask):
        ask(Key(Number(10 * ask(Key(Number(1), also=[2])))))

    assert statuses([2, 20], tie) == ["correct", "correct"]
    assert statuses(["", 20], tie) == ["blank", "correct"]
    assert statuses([1, 20], tie) == ["correct", "wrong"]


def test_a_lone_zero_carries_only_where_a_named_mistake_leads_to_it():
    def solver(mistaken):
        return lambda ask: ask(Key(Number(5 + ask(Key(Number(2), mistakes=[(FLIPPED, mistaken)])))))

    assert statuses([0, 5], solver(0)) == ["partial", "carried"]
    assert statuses([0, 5], solver(-2)) == ["wrong", "wrong"]

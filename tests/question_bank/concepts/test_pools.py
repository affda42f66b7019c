import pytest

from generator.library import Library
from generator.pool_file import read_pool

SLOTS = ["bias-variance", "pointwise-convolution", "activation-choice", "sequence-models"]


@pytest.mark.parametrize("name", [*SLOTS, "true-false"])
def test_a_pool_is_marked_with_no_person_and_guessing_does_not_pay(name):
    items = read_pool(Library().find(name).path).items
    assert len(items) >= (6 if name in SLOTS else 36)
    assert all(item.points == 1 and len(item.wrong_reasons) == 3 for item in items)
    for extreme in (max, min):
        assert (
            sum(extreme([item.reason, *item.wrong_reasons], key=len) == item.reason for item in items) <= len(items) / 2
        )
    verdicts = [grader.key for item in items if (grader := item.grader())]
    assert not verdicts or 0.4 <= sum(verdicts) / len(verdicts) <= 0.6


@pytest.mark.parametrize("name", SLOTS)
def test_a_concept_slot_has_one_part(drawn, name):
    assert {len(keys) for _, keys in drawn(name)} == {1}


def test_five_statements_are_mixed(drawn):
    for _, keys in drawn("true-false"):
        assert len(keys) == 5
        assert {key["verdict"] for key in keys} == {True, False}

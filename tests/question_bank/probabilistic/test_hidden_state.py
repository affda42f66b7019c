"""The story is written out thing by thing, and held against hmmlearn's reading of the key."""

from itertools import permutations, product
from math import exp, prod

import pytest
from hmmlearn.hmm import CategoricalHMM

from generator import Sheet
from graders.follow_through import mark_parts
from question_bank.probabilistic.hidden_state import HiddenState


def probability(q, sequence):
    things = [chance for chance, count in zip(q.chances, q.weights, strict=True) for _ in range(count)]
    pairs = list(permutations(things, 2) if q.from_stock else product(things, repeat=2))

    def step(pair, seen):
        recorded = [[1 - q.errors[0], q.errors[0]], [q.errors[1], 1 - q.errors[1]]]
        return sum((p * recorded[0][seen] + (1 - p) * recorded[1][seen]) / 2 for p in pair)

    return sum(prod(step(pair, seen) for seen in sequence) for pair in pairs) / len(pairs)


def test_the_keys_follow_from_the_story(drawn):
    for q, (model, likelier, prediction) in drawn("hidden-state"):
        hmm = CategoricalHMM(len(model["pi"]), n_features=2)
        hmm.startprob_, hmm.transmat_, hmm.emissionprob_ = (model[name].copy() for name in ("pi", "A", "phi"))
        for sequence in (*q.sequences, [0, 1, 1, 0, 0, 0, 1, 0, 0, 0]):
            assert exp(hmm.score([[seen] for seen in sequence])) == pytest.approx(probability(q, sequence))

        a, b = (probability(q, sequence) for sequence in q.sequences)
        assert max(a, b) > 2 * min(a, b) - 1e-12
        assert likelier["verdict"] == ("Sequence A" if a > b else "Sequence B")
        assert likelier["reason"].startswith("The steps are independent given the state")
        assert likelier["reason"].endswith(f"more for {likelier['verdict'][-1]}.")

        run = [q.run_outcome] * q.run_length
        assert prediction == pytest.approx([probability(q, [*run, seen]) / probability(q, run) for seen in (0, 1)])
        (limit,) = Sheet(q).run().parts[2].key.also
        assert limit == pytest.approx(prediction, abs=0.005)
        assert model["phi"] == pytest.approx(model["phi"].round(2))


def test_the_constant_sequence_does_not_always_win(drawn):
    winners = [max(q.sequences, key=lambda sequence, q=q: probability(q, sequence)) for q, _ in drawn("hidden-state")]
    assert 0.2 < sum(len(set(winner)) == 1 for winner in winners) / len(winners) < 0.8


def test_a_wrong_prior_is_carried_into_the_comparison():
    question = HiddenState("coins", (0, 0.5, 1), (1, 3, 6), False, (0.1, 0.1), ([0, 0, 1, 0], [1, 1, 1, 1]), 0, 20)
    keys = [part.key for part in Sheet(question).run().parts]
    uniform = keys[0].grader.answer() | {"pi": [0.2] * 5}
    (reason,) = (each for each in keys[1].grader.key["reason"].options if "given" in each and "for B" in each)
    answers = [uniform, {"verdict": "Sequence B", "reason": reason}, [0.9, 0.1]]
    marks = mark_parts(keys, answers, {}, lambda respond: Sheet(question, respond=respond).run())
    assert [mark.status for mark in marks] == ["partial", "carried", "correct"]

from itertools import product

import numpy as np
from hmmlearn.hmm import CategoricalHMM
from pytest import approx


def hmmlearn_model(model):
    oracle = CategoricalHMM(n_components=2, n_features=3)
    oracle.startprob_, oracle.transmat_, oracle.emissionprob_ = model.start, model.moves, model.emits
    return oracle


def by_enumeration(model, seen, combine):
    """For each last state, the joint probabilities of all paths that end there, combined."""
    joint = {
        path: model.start[path[0]] * model.moves[path[:-1], path[1:]].prod() * model.emits[path, seen].prod()
        for path in product(range(2), repeat=len(seen))
    }
    return [combine(p for path, p in joint.items() if path[-1] == last) for last in range(2)]


def test_viterbi_matches_hmmlearn_and_enumeration(drawn):
    for q, (*columns, path) in drawn("viterbi"):
        log_probability, states = hmmlearn_model(q.model).decode(np.c_[q.seen])
        assert path == [q.model.states[i] for i in states]
        assert columns[-1].max() == approx(np.exp(log_probability))
        for t, column in enumerate(columns, 1):
            assert column == approx(by_enumeration(q.model, q.seen[:t], max))
        assert list(states) != [column.argmax() for column in columns]


def test_forward_matches_hmmlearn_and_enumeration(drawn):
    for q, (*columns, total, posterior) in drawn("forward-algorithm"):
        log_probability, posteriors = hmmlearn_model(q.model).score_samples(np.c_[q.seen])
        assert total == approx(np.exp(log_probability))
        assert posterior == approx(posteriors[-1, q.asked])
        for t, column in enumerate(columns, 1):
            assert column == approx(by_enumeration(q.model, q.seen[:t], sum))

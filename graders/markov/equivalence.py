"""Whether two hidden Markov models give every sequence of observations the same probability."""

from collections import deque
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graders.markov.reading import NOISE, Row, Rows, Written, is_close

Array = NDArray[Any]

_DENOMINATORS = np.arange(1.0, 401)[:, None]


class Model(NamedTuple):
    pi: Array
    A: Array
    phi: Array


class Difference(NamedTuple):
    """A sequence of observations, and its probability under the answer and under the key."""

    sequence: tuple[int, ...]
    answer: float
    key: float


def _values(rows: Rows) -> Array:
    return np.array([[entry.value for entry in row] for row in rows])


def as_model(written: Written) -> Model:
    """The numbers as they stand, each row scaled to sum to one."""
    pi, transitions, emissions = (_scaled(_values(rows)) for rows in written)
    return Model(pi[0], transitions, emissions)


def difference(written: Written, key: Model) -> Difference | None:
    """None if the answer, or a model that rounds to it, is equivalent to the key."""
    plain = as_model(written)
    priors = np.vstack([plain.pi, _as_fractions(written.pi[0])])
    found = _first_difference(plain._replace(pi=priors), key)
    if found is None or _rounds_the_key(written, plain, key):
        return None
    # Other states than the key's can be told only if the numbers behind the rounded ones are simple fractions.
    transitions, emissions = _simplest(written.A), _simplest(written.phi)
    if abs(transitions - plain.A).max() + abs(emissions - plain.phi).max() < NOISE:
        return found
    meant = [
        Model(priors, *pair) for pair in ((transitions, emissions), (plain.A, emissions), (transitions, plain.phi))
    ]
    return found if all(_first_difference(model, key) for model in meant) else None


def _rounds_the_key(written: Written, plain: Model, key: Model) -> bool:
    """Whether the answer is the key's own states, in some order, with their numbers rounded."""
    if len(plain.A) != len(key.A):
        return False
    as_listed = list(range(len(key.A)))
    by_emissions = abs(plain.phi[:, None] - key.phi).sum(axis=2).argmin(axis=1).tolist()
    orders = [as_listed] + [by_emissions] * (sorted(by_emissions) == as_listed != by_emissions)
    return any(
        _rounds(written.phi, key.phi[order])
        and _rounds(written.pi, key.pi[None, order])
        and _rounds(written.A, key.A[order][:, order])
        for order in orders
    )


def _rounds(rows: Rows, true: Array) -> bool:
    return all(is_close(row, numbers) for row, numbers in zip(rows, true.tolist(), strict=True))


def _scaled(rows: Array) -> Array:
    scaled: Array = rows / rows.sum(axis=1, keepdims=True)
    return scaled


def _simplest(rows: Rows) -> Array:
    fractions = (_as_fractions(row) for row in rows)
    return _scaled(
        np.array([found[0] if len(found) else _values((row,))[0] for row, found in zip(rows, fractions, strict=True)])
    )


@lru_cache(maxsize=1024)
def _as_fractions(row: Row) -> Array:
    """The distributions with a small common denominator that round to this row, the simplest first."""
    given, slack = np.array(row).T
    if slack.max() <= NOISE:
        return np.array([given])
    counts = np.rint(given * _DENOMINATORS)
    fractions = counts / _DENOMINATORS
    found: Array = fractions[(counts.sum(axis=1) == _DENOMINATORS[:, 0]) & (abs(fractions - given) < slack).all(axis=1)]
    return found


def _first_difference(answer: Model, key: Model) -> Difference | None:
    """Tzeng's test, for several priors of the answer at once. None if one of them makes the models equivalent.

    A sequence's probability is linear in its vector of probabilities from each state of both models. So a sequence
    whose vector depends on earlier ones needs no extending, and the search ends after as many as there are states.
    """
    size, priors = len(answer.A), answer.pi
    both = np.zeros((size + len(key.A),) * 2)
    both[:size, :size], both[size:, size:] = answer.A, key.A
    emissions = np.vstack([answer.phi, key.phi]).T
    basis, rank = np.zeros_like(both), 0
    waiting: deque[tuple[tuple[int, ...], Array]] = deque([((), np.ones(len(both)))])
    while waiting:
        sequence, vector = waiting.popleft()
        given, expected = priors @ vector[:size], float(key.pi @ vector[size:])
        agrees = abs(given - expected) <= NOISE * max(expected, given[0])
        if not agrees.any():
            return Difference(sequence, float(given[0]), expected)
        priors = priors[agrees]
        new = vector - basis @ vector @ basis
        new -= basis @ new @ basis
        if rank < len(both) and new @ new > 1e-22 * (vector @ vector):
            basis[rank] = new / (new @ new) ** 0.5
            rank += 1
            waiting.extend(((seen, *sequence), longer) for seen, longer in enumerate(emissions * (both @ vector)))
    return None

"""What a model that is not equivalent to the key still earns: half for its emissions, a quarter each for the rest."""

from fractions import Fraction
from typing import NamedTuple

from graders.markov.reading import Entry, Row, Rows, Written, is_close

_MOST = Fraction(3, 4)

#: The states of a model that have the same emission probabilities.
Kinds = list[list[int]]


class Credit(NamedTuple):
    score: Fraction
    feedback: str


def credit(answer: Written, key: Written) -> Credit:
    """States that emit alike count as one. A blank prior or transition matrix is wrong."""
    ours, theirs = _kinds(answer.phi), _kinds(key.phi)
    if len(ours) < min(2, len(theirs)):
        return Credit(Fraction(0), "No state emits differently from another, so nothing is hidden.")
    pairs: dict[int, int] = {}
    for i, kind in enumerate(ours):
        alike = (j for j, other in enumerate(theirs) if _close(answer.phi[kind[0]], key.phi[other[0]]))
        if (match := next((j for j in alike if j not in pairs.values()), None)) is not None:
            pairs[i] = match
    right, most = len(pairs), max(len(ours), len(theirs))
    if len(ours) == len(theirs):
        spare = [j for j in range(most) if j not in pairs.values()]
        pairs |= zip([i for i in range(most) if i not in pairs], spare, strict=True)
    ours, theirs = [ours[i] for i in pairs], [theirs[j] for j in pairs.values()]

    prior = bool(answer.pi) and _close(_summed(answer.pi[0], ours), _summed(key.pi[0], theirs))
    transitions = bool(answer.A) and all(
        any(_close(_summed(answer.A[state], ours), _summed(key.A[other], theirs)) for other in others)
        for kind, others in zip(ours, theirs, strict=True)
        for state in kind
    )
    faults = ["The states or their emission probabilities are off."] * (right < most)
    if pairs:
        faults += ["The prior is off."] * (not prior) + ["The transitions are off."] * (not transitions)
    score = Fraction(2 * right + len(pairs) * (prior + transitions), 4 * most)
    return Credit(min(score, _MOST), " ".join(faults))


def _kinds(emissions: Rows) -> Kinds:
    kinds: dict[tuple[float, ...], list[int]] = {}
    for state, row in enumerate(emissions):
        kinds.setdefault(tuple(round(entry.value, 9) for entry in row), []).append(state)
    return [kinds[row] for row in sorted(kinds)]


def _summed(row: Row, kinds: Kinds) -> list[Entry]:
    return [
        row[kind[0]] if len(kind) == 1 else Entry(sum(row[i].value for i in kind), sum(row[i].slack for i in kind))
        for kind in kinds
    ]


def _close(written: Row | list[Entry], key: Row | list[Entry]) -> bool:
    return is_close(written, (entry.value for entry in key))

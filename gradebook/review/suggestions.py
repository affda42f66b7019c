"""Guesses marks for written answers from the marks given so far. A guess orders a marker's work; it is never a mark."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

#: With fewer marked answers than this, nothing is suggested.
FEWEST_MARKED = 5

_LONGEST = 5000
_HASH_BITS = 12
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# A ridge regression's settings; docs/review.md says how they were chosen.
_WORDING, _FULLNESS, _LEVEL, _NOISE = 0.4, 0.05, 4, 0.5
_EXPECTED_SLOPE, _STRETCH = 0.175, 1.25


class Suggestion(NamedTuple):
    """`score` is one of the scores given so far. `estimate` is the unrounded guess, to rank by."""

    score: Fraction
    estimate: float


class Answers:
    """The different answers to one part, compared by TF-IDF over runs of three to five characters."""

    def __init__(self, texts: Sequence[str]) -> None:
        words = [" ".join(re.findall(r"\w+", text[:_LONGEST].casefold())) for text in texts]
        counts = np.array([_hashed_runs(text) for text in words])
        rarity = 1 + np.log((1 + len(texts)) / (1 + np.count_nonzero(counts, axis=0)), dtype=np.float32)
        weights = (np.log(np.maximum(counts, 1)) + (counts > 0)) * rarity
        weights /= np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-9)
        self._similarity = weights @ weights.T
        # Longer answers, and those nearer to what the class wrote, tend to earn more.
        signs = np.column_stack([np.log([len(text) + 1 for text in words]), self._similarity.mean(axis=1)])
        self._fullness = (signs - signs.mean(axis=0)) / (signs.std(axis=0) + 1e-3)

    def suggest(self, scores: Mapping[int, Fraction]) -> dict[int, Suggestion]:
        """For each answer, by its index, that has no score yet."""
        marked, others = list(scores), [i for i in range(len(self._similarity)) if i not in scores]
        if len(marked) < FEWEST_MARKED or not others:
            return {}
        given = np.array([float(score) for score in scores.values()])
        mean, expected = given.mean(), _EXPECTED_SLOPE * self._fullness.mean(axis=1)
        kernel = _WORDING * self._similarity[:, marked] + _FULLNESS * self._fullness @ self._fullness[marked].T + _LEVEL
        weights = np.linalg.solve(kernel[marked] + _NOISE * np.eye(len(marked)), given - mean - expected[marked])
        estimates = mean + _STRETCH * (expected + kernel @ weights)
        levels = sorted(set(scores.values()))
        nearest = np.abs(estimates[:, None] - np.array(levels, dtype=float)).argmin(axis=1)
        return {i: Suggestion(levels[nearest[i]], float(estimates[i])) for i in others}

    def chained(self, indices: Sequence[int]) -> list[int]:
        """These answers from the first one on, each followed by the one that is most like it."""
        chain, left = list(indices[:1]), np.zeros(len(self._similarity), dtype=bool)
        left[list(indices[1:])] = True
        for _ in indices[1:]:
            chain.append(int(np.where(left, self._similarity[chain[-1]], -1).argmax()))
            left[chain[-1]] = False
        return chain


def _hashed_runs(text: str) -> NDArray[np.float32]:
    letters = np.frombuffer(f" {text} ".encode("utf-32-le"), dtype=np.uint32).astype(np.uint64)
    counts, hashes = np.zeros(1 << _HASH_BITS, dtype=np.float32), letters * _MIXER
    for length in range(2, 6):
        hashes = (hashes[:-1] + letters[length - 1 :]) * _MIXER
        if length >= 3:
            counts += np.bincount((hashes >> np.uint64(64 - _HASH_BITS)).astype(np.intp), minlength=len(counts))
    return counts

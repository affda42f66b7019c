"""The only source of randomness that a question has."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import prod
from random import Random
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Array = NDArray[Any]


class Redraw(Exception):
    """These givens will not do; the message says why."""


class Dice:
    """Draws numbers that can be worked by hand. Bounds are inclusive."""

    def __init__(self, seed: str | int) -> None:
        self._random = Random(seed)

    def integer(self, low: int, high: int, *, nonzero: bool = False) -> int:
        return int(self.number(low, high, nonzero=nonzero))

    def number(self, low: float, high: float, step: float = 1, *, nonzero: bool = False) -> float:
        """One of low, low + step, ..., high."""
        steps = int((high - low) / step + 1e-9)
        while True:
            value = round(float(low + step * self._random.randint(0, steps)), 10) + 0.0
            if value or not nonzero:
                return value
            if not steps:
                raise ValueError("The only number in this range is zero.")

    def array(
        self, shape: int | tuple[int, ...], low: float, high: float, step: float = 1, *, nonzero: bool = False
    ) -> Array:
        count = shape if isinstance(shape, int) else prod(shape)
        return np.array([self.number(low, high, step, nonzero=nonzero) for _ in range(count)]).reshape(shape)

    def probabilities(self, count: int, step: float = 0.1) -> Array:
        """Positive multiples of `step` that sum to one."""
        whole = round(1 / step)
        cuts = [0, *sorted(self.sample(range(1, whole), count - 1)), whole]
        return np.array([(end - start) / whole for start, end in pairwise(cuts)])

    def chance(self, probability: float = 0.5) -> bool:
        return self._random.random() < probability

    def choice(self, options: Iterable[T]) -> T:
        return self._random.choice(_ordered(options))

    def sample(self, options: Iterable[T], count: int) -> list[T]:
        """`count` different options, in random order."""
        return self._random.sample(_ordered(options), count)

    def shuffled(self, options: Iterable[T]) -> list[T]:
        options = _ordered(options)
        return self.sample(options, len(options))

    def prefer(self, condition: object, otherwise: str) -> None:
        """Draws again unless the condition holds."""
        if not condition:
            raise Redraw(otherwise)


def _ordered(options: Iterable[T]) -> Sequence[T]:
    # A set's order changes from run to run, and the same seed must give the same paper.
    return sorted(options, key=repr) if isinstance(options, set | frozenset) else list(options)

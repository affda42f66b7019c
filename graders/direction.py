"""A vector of which only the direction counts, such as an eigenvector."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from graders.base import Givens, Json, copies_a_given
from graders.mark import Mark
from graders.numeric import Reading, Vector


@dataclass(kw_only=True)
class Direction(Vector):
    """Any non-zero multiple of the key, to within the angle that `places` decimals of a unit vector allow.

    A direction is right or wrong as a whole. The solver goes on with the student's own sign and scale.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self._by_places or not self.places:
            raise ValueError("A Direction takes its tolerance from places, which must be at least 1.")
        if len(self.key) < 2 or not any(self._entries):
            raise ValueError(f"A Direction needs two or more entries that are not all zero, not {self.key}.")

    @property
    def _slack(self) -> Fraction:
        """The squared length of the error in a unit vector whose entries are all one last decimal out."""
        return Fraction(len(self.key), 100**self.places)

    def _is_along(self, numbers: list[Fraction]) -> bool:
        answer, key = _whole_multiple(numbers), _whole_multiple(self._entries)
        lengths = _dot(answer, answer) * _dot(key, key)
        return bool(lengths - _dot(answer, key) ** 2 < self._slack * lengths)

    def _numbers(self, reading: Reading) -> list[Fraction]:
        """The entries, or none if one is blank. "5,625" reads two ways, and the same way in every entry."""
        if None in reading:
            return []
        first, second = ([entry[way] for entry in reading if entry] for way in (0, -1))
        return second if first != second and self._is_along(second) and not self._is_along(first) else first

    def _meant(self, reading: Reading) -> list[Fraction | None]:
        return [*self._numbers(reading)] or super()._meant(reading)

    def judge(self, reading: Reading) -> Mark:
        numbers = self._numbers(reading)
        if not numbers:
            feedback = "An entry is missing."
        elif not any(numbers):
            feedback = "The zero vector has no direction."
        else:
            feedback = "" if self._is_along(numbers) else "This is not a multiple of the right vector."
        return replace(Mark.of(not feedback, feedback), read=super().judge(reading).read)

    def carry(self, reading: Reading, givens: Givens, *, unrounded: bool) -> Any:
        numbers = self._numbers(reading)
        # Lengths that floats cannot square are no use to a solver.
        if not Fraction(1, 10**100) < _dot(numbers, numbers) < 10**100:
            return self.value()
        written = [float(number) for number in numbers]
        if not self._is_along(numbers):
            return self.value() if copies_a_given(written, givens) else np.array(written)
        return self._scale(numbers) * self.value() if unrounded else np.array(written)

    def _scale(self, numbers: list[Fraction]) -> float:
        """The multiple of the key that rounded entries stand for: one with a whole entry, or else one of length 1."""
        pairs = [(number, key) for number, key in zip(numbers, self._entries, strict=True) if number and key]
        number, key = min(pairs, key=lambda pair: (pair[0].denominator > 1, -abs(pair[0])))
        if number.denominator > 1 and (float(_dot(numbers, numbers)) ** 0.5 - 1) ** 2 < self._slack:
            return (1 if number * key > 0 else -1) / float(np.linalg.norm(self.value()))
        return float(number / key)

    def rounded(self) -> Json:
        return Vector(self.value() / np.linalg.norm(self.value()), places=self.places).rounded()

    def slip(self, rng: Random) -> Json:
        # Changing the largest entry may leave the direction as it is, so the smallest one changes.
        entries = self.value()
        entries[np.abs(entries).argmin()] += rng.choice([-2, -1, 1, 2]) * np.abs(entries).max()
        return Vector(entries).answer()

    def hint(self) -> str:
        decimals = f"{self.places} decimal{'s' * (self.places > 1)}"
        return f"Any non-zero multiple will do. Answer exactly, or give a unit vector to {decimals}."

    def show(self) -> str:
        return f"{super().show()}, or any non-zero multiple"


def _whole_multiple(numbers: list[Fraction]) -> list[int]:
    scale = math.lcm(*(number.denominator for number in numbers))
    return [number.numerator * (scale // number.denominator) for number in numbers]


def _dot(left: Sequence[Fraction | int], right: Sequence[Fraction | int]) -> Fraction | int:
    return sum(a * b for a, b in zip(left, right, strict=True))

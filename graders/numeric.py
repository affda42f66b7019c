"""Numbers, vectors and matrices, compared entry by entry in exact arithmetic."""

import math
import re
from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from random import Random
from typing import Any, ClassVar

import numpy as np

from graders.base import Givens, Grader, Json, flattened
from graders.entries import read_entries, unwrapped
from graders.errors import Unreadable
from graders.fields import Box, Field, Grid
from graders.mark import Mark
from graders.notation import PLACES, as_fraction, digits, is_rounded, listed, tex
from graders.numerals import read_number

#: For each entry, the numbers that it may mean; None where it is blank.
Reading = list[tuple[Fraction, ...] | None]

_MOST_PLACES = 6


def _stored(key: Any) -> Json:
    if isinstance(key, (np.ndarray, np.generic)):
        key = key.tolist()
    if isinstance(key, (int, float)) and math.isfinite(key):
        return key + 0
    if isinstance(key, (list, tuple)):
        return [_stored(entry) for entry in key]
    if isinstance(key, (str, Fraction)):
        return str(key)
    raise ValueError(f"A key must be a finite number, not {key!r}.")


@lru_cache(maxsize=1 << 14)
def _exact(key: float | str, noise: str = ".15g") -> Fraction:
    """The number that a key stands for, without the noise that floating-point arithmetic left in it."""
    try:
        return Fraction(format(key, noise)) if isinstance(key, float) else read_number(key)[0]
    except Unreadable:
        raise ValueError(f"The key {key!r} is not a number.") from None


@dataclass
class _Numeric(Grader):
    """Right within less than one unit of the last of `places` decimals, unless `atol` or `rtol` is given."""

    _: KW_ONLY
    places: int = 2
    atol: float | str | None = None
    rtol: float | str | None = None
    label: str = ""

    carries: ClassVar[bool] = True
    dimensions: ClassVar[int]

    def __post_init__(self) -> None:
        self.key = _stored(self.key)
        first, dimensions = self.key, 0
        while isinstance(first, list) and first:
            first, dimensions = first[0], dimensions + 1
        if dimensions != self.dimensions or first == []:
            raise ValueError(f"{self.key} is not the key of a {type(self).__name__}.")
        if not 0 <= self.places <= _MOST_PLACES:
            raise ValueError(f"places must be from 0 to {_MOST_PLACES}. For more, give atol or rtol.")
        if not self._by_places:
            self.atol, self.rtol = _stored(self.atol or 0), _stored(self.rtol or 0)
            if min(self._tolerances) < 0:
                raise ValueError("A tolerance cannot be negative.")

    @abstractmethod
    def _shaped(self, entries: list[Any]) -> Any:
        """The entries in the shape of the key."""

    @abstractmethod
    def _name(self, index: int) -> str:
        """What feedback calls an entry."""

    @property
    def _by_places(self) -> bool:
        return self.atol is None and self.rtol is None

    @property
    def _tolerances(self) -> tuple[Fraction, Fraction]:
        return _exact(self.atol or 0), _exact(self.rtol or 0)

    @cached_property
    def _entries(self) -> list[Fraction]:
        return [_exact(entry, ".9f" if self._by_places else ".15g") for entry in flattened(self.key)]

    @cached_property
    def _floats(self) -> list[float]:
        return [float(_exact(entry) if isinstance(entry, str) else entry) for entry in flattened(self.key)]

    def _matches(self, number: Fraction, key: Fraction) -> bool:
        if not self._by_places:
            atol, rtol = self._tolerances
            return abs(number - key) <= max(atol, rtol * abs(key))
        # The distance is gap / scale. Whole numbers are as exact as fractions, and quicker.
        (a, b), (c, d) = number.as_integer_ratio(), key.as_integer_ratio()
        gap, scale = abs(a * d - c * b), b * d
        if self.places == 0:
            return not gap or (d > 1 and gap * 2 <= scale)
        return bool(gap * 10**self.places < scale)

    def _wrong_entries(self, numbers: list[Fraction | None]) -> list[int]:
        pairs = enumerate(zip(numbers, self._entries, strict=True))
        return [i for i, (number, key) in pairs if number is None or not self._matches(number, key)]

    def _meant(self, reading: Reading) -> list[Fraction | None]:
        """Of "5,625" as 5.625 and as 5625, the one nearer to the key."""
        return [
            numbers[0]
            if numbers and len(numbers) == 1
            else min(numbers or (), key=lambda n: abs(n - key), default=None)
            for numbers, key in zip(reading, self._entries, strict=True)
        ]

    def judge(self, reading: Reading) -> Mark:
        numbers = self._meant(reading)
        pairs, wrong = list(zip(numbers, self._entries, strict=True)), self._wrong_entries(numbers)
        feedback = ""
        if wrong and all(number is not None and self._matches(-number, key) for number, key in pairs):
            feedback = "The sign is wrong."
        elif wrong and len(pairs) > 1:
            feedback = f"{len(pairs) - len(wrong)} of {len(pairs)} entries are right."
            feedback += f" Look at {listed([self._name(i) for i in wrong])}." * (len(wrong) < len(pairs))
        read = self._shaped(["_" if number is None else f"{_float(number):.10g}" for number in numbers])
        return Mark.of(Fraction(len(pairs) - len(wrong), len(pairs)), feedback, str(read).replace("'", ""))

    def _for_solver(self, entries: list[float]) -> Any:
        return np.array(self._shaped(entries)) if self.dimensions else entries[0]

    def value(self) -> Any:
        return self._for_solver(self._floats)

    def carry(self, reading: Reading, givens: Givens, *, unrounded: bool) -> Any:
        numbers = self._meant(reading)
        if self._wrong_entries(numbers) and self._is_stock(numbers, givens):
            return self.value()
        return self._for_solver(
            [
                true
                if number is None or number == key or (unrounded and self._matches(number, key))
                else _float(number)
                for number, key, true in zip(numbers, self._entries, self._floats, strict=True)
            ]
        )

    def _is_stock(self, numbers: list[Fraction | None], givens: Givens) -> bool:
        """One number may be small, or equal a given, by chance. Several that pass for zeros or a given are stock."""
        if len(numbers) == 1 or None in numbers:
            return not any(numbers)
        return any(
            len(stock) == len(numbers)
            and all(
                number is not None and isinstance(entry, int | float) and self._matches(number, _exact(float(entry)))
                for number, entry in zip(numbers, stock, strict=True)
            )
            for stock in ([0] * len(numbers), *map(flattened, givens.values()))
        )

    def answer(self) -> Json:
        entries = zip(flattened(self.key), self._entries, strict=True)
        return self._shaped([key if isinstance(key, str) else _json_number(exact) for key, exact in entries])

    def rounded(self) -> Json:
        if not self._by_places:
            return self.answer()
        return self._shaped([digits(entry, self.places) for entry in self._floats])

    def slip(self, rng: Random) -> Json:
        entries = list(self._floats)
        index = rng.randrange(len(entries))
        key = entries[index]
        atol, rtol = self._tolerances
        unit = 1 if key.is_integer() or self.places == 0 else 10 ** (1 - self.places)
        step = max(unit, 3 * float(atol), 3 * float(rtol) * abs(key)) * rng.randint(1, 4)
        # A slip keeps a probability a probability, as a student would notice otherwise.
        candidates = [key + step, key - step]
        entries[index] = rng.choice([new for new in candidates if new and (0 < new < 1) == (0 < key < 1)] or candidates)
        return self._shaped(
            [_json_number(_exact(round(entry, self.places if self._by_places else 12))) for entry in entries]
        )

    def hint(self) -> str:
        if not self._by_places:
            atol, rtol = self._tolerances
            bounds = [digits(float(atol), 12)] * bool(atol) + [digits(float(rtol * 100), 10) + "%"] * bool(rtol)
            return f"Answer to within {' or '.join(bounds)}." if bounds else "Answer exactly."
        if self.places == 0:
            return "Answer in whole numbers." if self.dimensions else "Answer with a whole number."
        return f"Answer exactly or to {self.places} decimal{'s' * (self.places > 1)}."

    def show(self) -> str:
        places = max(self.places, PLACES) if self._by_places else 9
        numbers = self._shaped(self._floats)
        rounded = is_rounded(numbers, places)
        shown = tex(tuple(numbers) if self.dimensions == 1 else numbers, places)
        sign = r"\approx" if rounded else "="
        if rounded and not self.dimensions and isinstance(fraction := as_fraction(numbers), Fraction):
            sign, shown = "=", rf"{tex(fraction)} \approx {shown}"
        if self.label:
            return f"{self.label} ${sign} {shown}$"
        return f"${shown}$" if sign == "=" else f"${sign} {shown}$"


def _float(number: Fraction) -> float:
    try:
        return number.numerator / number.denominator
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def _json_number(number: Fraction) -> float:
    return int(number) if number.denominator == 1 else float(number)


def _read_entry(answer: Json) -> tuple[Fraction, ...]:
    return read_number(unwrapped(answer))


def _labels(labels: list[str] | None, count: int) -> list[str]:
    if labels and len(labels) != count:
        raise ValueError(f"There are {len(labels)} labels for {count} entries.")
    return labels or [""] * count


def _in_words(labels: list[str] | None, index: int) -> str:
    """A box's label as plain text, where it has one that needs no TeX."""
    return "" if not labels or "\\" in labels[index] else f"'{re.sub('[$_{}]', '', labels[index])}'".replace("''", "")


@dataclass
class Number(_Numeric):
    """One number. `places=0` asks for a whole number, exactly."""

    dimensions: ClassVar[int] = 0

    def _shaped(self, entries: list[Any]) -> Any:
        return entries[0]

    def _name(self, index: int) -> str:
        return "the number"

    def read(self, answer: Json) -> Reading:
        return [_read_entry(answer)]

    def field(self) -> Field:
        return Box("number", self.label)


@dataclass(kw_only=True)
class Vector(_Numeric):
    """A list of numbers, each worth an equal share. `entries` labels their boxes."""

    entries: list[str] | None = None

    dimensions: ClassVar[int] = 1

    def _shaped(self, entries: list[Any]) -> Any:
        return entries

    def _name(self, index: int) -> str:
        return _in_words(self.entries, index) or f"entry {index + 1}"

    def read(self, answer: Json) -> Reading:
        return read_entries(answer, _labels(self.entries, len(self.key)), _read_entry)

    def field(self) -> Field:
        return Grid(_labels(self.entries, len(self.key)), label=self.label)

    def show(self) -> str:
        named = f" for {listed(self.entries)}" if self.entries and not self.label else ""
        return super().show() + named


@dataclass(kw_only=True)
class Matrix(_Numeric):
    """Rows of numbers, each number worth an equal share."""

    rows: list[str] | None = None
    columns: list[str] | None = None

    dimensions: ClassVar[int] = 2

    @property
    def _width(self) -> int:
        return len(self.key[0])

    def _shaped(self, entries: list[Any]) -> Any:
        return [entries[start : start + self._width] for start in range(0, len(entries), self._width)]

    def _name(self, index: int) -> str:
        row, column = divmod(index, self._width)
        return f"row {_in_words(self.rows, row) or row + 1} column {_in_words(self.columns, column) or column + 1}"

    def read(self, answer: Json) -> Reading:
        columns = _labels(self.columns, self._width)
        rows = read_entries(
            answer, _labels(self.rows, len(self.key)), lambda row: read_entries(row, columns, _read_entry)
        )
        return [entry for row in rows for entry in row or [None] * self._width]

    def field(self) -> Field:
        return Grid(_labels(self.columns, self._width), _labels(self.rows, len(self.key)), self.label)

"""A split of items into clusters, whatever the clusters are called."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from math import comb
from random import Random
from typing import ClassVar

from graders.base import Givens, Grader, Json
from graders.choice import spelling
from graders.entries import MAX_LENGTH, plain, read_entries, unwrapped
from graders.errors import Unreadable
from graders.fields import Field, Picks
from graders.mark import Mark

#: A cluster number for each item; None where it is blank.
Reading = list[int | None]

_NAME = re.compile(r"(?:cluster ?|group ?)?(?:\+?(-?\d{1,9})(?:\.0)?|(\w{1,20}))")
_SET = re.compile(r"[{(\[]([^{}()\[\]]+)[})\]]")


@dataclass
class Partition(Grader):
    """A cluster label for each of `items`, up to renaming. The paper offers `clusters` labels, or one an item.

    The score is the adjusted Rand index, and at least 0: all items together, or all apart, earn nothing.
    The solver gets the clusters numbered from 1 in order of first appearance.
    """

    items: list[str] = field(default_factory=list)
    clusters: int = 0

    carries: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self.key = _numbered(self.key)
        self.items = list(self.items) or [str(number + 1) for number in range(len(self.key))]
        self.clusters = self.clusters or len(self.key)
        if not 2 <= len(self.key) == len(self.items):
            raise ValueError(f"A Partition needs a label for each of two or more items, not {self.key}.")
        if self.clusters < max(2, *self.key):
            raise ValueError(f"clusters must be at least {max(2, *self.key)}, or the key cannot be filled in.")

    def read(self, answer: Json) -> Reading:
        if isinstance(answer, str) and answer.isalnum() and len(answer) == len(self.key):
            answer = list(answer)
        names = self._from_sets(answer) or read_entries(answer, self.items, _read_name)
        numbers = iter(_numbered(name for name in names if name is not None))
        return [None if name is None else next(numbers) for name in names]

    def _from_sets(self, answer: Json) -> list[str | None]:
        """The labels for an answer such as `{A, C}, {B}`, which must name each item once."""
        sets = _SET.findall(str(answer)[:MAX_LENGTH]) if isinstance(answer, str | list) else []
        members = [(plain(item), text) for text in sets for item in re.split(r"[\s,;]+", text) if plain(item)]
        items = [plain(item) for item in self.items]
        if len(sets) < 2 or len(set(items)) < len(items) or sorted(item for item, _ in members) != sorted(items):
            return []
        return [*map(dict(members).get, items)]

    def judge(self, reading: Reading) -> Mark:
        read = ", ".join(str(label or "_") for label in reading)
        if reading == self.key:
            return Mark.of(1, read=read)
        filled = [(label, key) for label, key in zip(reading, self.key, strict=True) if label]
        both, given, wanted = _pairs(filled), _pairs(label for label, _ in filled), _pairs(self.key)
        feedback = (
            f"Pairs wrongly put together: {given - both}. Pairs that belong together but are not: {wanted - both}."
        )
        feedback += " An item has no cluster." * (None in reading)
        if len({label for label, _ in filled}) < 2 or not given:
            return Mark.of(0, feedback, read)
        by_chance = Fraction(given * wanted, comb(len(self.key), 2))
        index = (both - by_chance) / (Fraction(given + wanted, 2) - by_chance)
        return Mark.of(max(index, Fraction(0)) * Fraction(len(filled), len(reading)), feedback, read)

    def value(self) -> list[int]:
        return list(self.key)

    def carry(self, reading: Reading, givens: Givens, *, unrounded: bool) -> list[int]:
        stock = len(set(reading)) in (1, len(reading))
        return self.value() if stock or None in reading else _numbered(reading)

    def field(self) -> Field:
        numbers = range(1, self.clusters + 1)
        return Picks(self.items, [str(number) for number in numbers], [*numbers])

    def hint(self) -> str:
        return "Give items in the same cluster the same number. Which cluster has which number does not matter."

    def show(self) -> str:
        pairs = list(zip(self.items, self.key, strict=True))
        sets = (", ".join(item for item, label in pairs if label == cluster) for cluster in sorted(set(self.key)))
        return ", ".join(f"{{{members}}}" for members in sets)

    def slip(self, rng: Random) -> Json:
        moves = [
            [*self.key[:index], label, *self.key[index + 1 :]]
            for index in range(len(self.key))
            for label in range(1, max(2, *self.key) + 1)
        ]
        return rng.choice([moved for moved in moves if _numbered(moved) != self.key])


def _read_name(answer: Json) -> str:
    name = _NAME.fullmatch(spelling(unwrapped(answer)).strip("'\""))
    if not name:
        raise Unreadable("Each item needs one cluster, named by a whole number or a word.")
    return name[2] or str(int(name[1]))


def _numbered(labels: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers) + 1) for label in labels]


def _pairs(labels: Iterable[Hashable]) -> int:
    """How many pairs of items share a label."""
    return sum(comb(size, 2) for size in Counter(labels).values())

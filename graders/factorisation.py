"""A joint distribution as a product of one factor for each variable."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import NamedTuple

from graders.base import Grader, Json
from graders.errors import Unreadable
from graders.fields import Box, Field
from graders.mark import Mark
from graders.nodes import NAME, node_named, undressed
from graders.notation import listed

_FACTOR = re.compile(r"(?:\\?Pr|Prob|P) ?[(\[]([^()\[\]]*)[)\]]", re.IGNORECASE)
_BETWEEN_FACTORS = re.compile(r"(?:[\s*·⋅∙•∗×x.,]|\\(?:cdot|times|\\))*")
_BAR = re.compile(r"[|∣│¦/]|\\(?:mid|vert|\|)|\bgiven\b")
_BETWEEN_NAMES = re.compile(r"(?:[\s,;{}∩∧]|\\(?:cap|wedge|land)|\band\b)+")


class Factor(NamedTuple):
    heads: tuple[str, ...]
    conditions: tuple[str, ...]

    def __str__(self) -> str:
        return f"P({','.join(self.heads)}{'|' * bool(self.conditions)}{','.join(self.conditions)})"


@dataclass
class Factorisation(Grader):
    """`Factorisation("P(A)P(B|A)")`, or each variable's parents: `Factorisation({"A": [], "B": ["A"]})`.

    Credit is for the right factors beyond those that a product of marginals has too.
    """

    label: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.key, Mapping):
            self.key = _product(self.key)
        if not isinstance(self.key, str) or not self.key or _FACTOR.sub("", self.key).strip():
            raise ValueError(f'{self.key!r} is not a product such as "P(A)P(B|A)".')
        if len(self._parents) != self.key.count("(") or any(p not in self._parents for p in self._all_parents):
            raise ValueError(f"{self.key} does not have one factor for each variable.")

    @cached_property
    def _parents(self) -> dict[str, list[str]]:
        names = (re.findall(NAME, inside) for inside in _FACTOR.findall(self.key))
        return {head: parents for head, *parents in names}

    @property
    def _all_parents(self) -> list[str]:
        return [parent for parents in self._parents.values() for parent in parents]

    def read(self, answer: Json) -> list[Factor]:
        if isinstance(answer, list) and all(isinstance(factor, str) for factor in answer):
            answer = " ".join(answer)
        if not isinstance(answer, str):
            raise Unreadable("The answer is not a product of factors.")
        text = " ".join(unicodedata.normalize("NFKC", undressed(answer)).split())
        # The other sides of an equation are the joint distribution, or steps on the way.
        sides = text.split("=")
        text = next((side for side in reversed(sides) if len(_FACTOR.findall(side)) > 1), sides[-1])
        insides = _FACTOR.findall(text)
        if not insides or not _BETWEEN_FACTORS.fullmatch(_FACTOR.sub("", text)):
            raise Unreadable("The answer cannot be read as a product of factors such as P(A) P(B|A).")
        return [self._factor(inside) for inside in insides]

    def _factor(self, inside: str) -> Factor:
        left, *right = ([word for word in _BETWEEN_NAMES.split(side) if word] for side in _BAR.split(inside))
        if not left or len(right) > 1:
            raise Unreadable(f"The factor P({inside[:40]}) cannot be read.")
        conditions = [name for word in (right[0] if right else []) for name in self._run_together(word)]
        heads, given = ({node_named(word, self._parents) for word in side} for side in (left, conditions))
        return Factor(tuple(sorted(heads)), tuple(sorted(given)))

    def _run_together(self, word: str) -> Iterable[str]:
        """B, D and F for the BDF of P(E|BDF)."""
        return word if all(len(name) == 1 for name in self._parents) else [word]

    def judge(self, reading: list[Factor]) -> Mark:
        read, count = "".join(map(str, reading)), len(self._parents)
        factors = Counter(head for factor in reading for head in factor.heads)
        given = {factor.heads[0]: set(factor.conditions) for factor in reading if len(factor.heads) == 1}
        faults = [fault for name in self._parents if (fault := self._fault(name, factors[name], given.get(name)))]
        faults += [f"There is no variable {name}." for name in factors if name not in self._parents]
        if not faults:
            return Mark.of(1, read=read)
        conditions = sum(len(factor.conditions) for factor in reading)
        if not conditions and self._all_parents:
            return Mark.of(0, "No factor has a condition. Each variable depends on its parents.", read)
        if conditions >= count * (count - 1) // 2 > len(self._all_parents) + 1:
            return Mark.of(0, "This holds for any distribution. Condition each variable on its parents only.", read)
        with_parents = sum(map(bool, self._parents.values())) or count
        return Mark.of(max(Fraction(0), 1 - Fraction(len(faults), with_parents)), " ".join(faults), read)

    def _fault(self, name: str, factors: int, conditions: set[str] | None) -> str:
        if factors > 1:
            return f"{name} has more than one factor."
        if conditions is None:
            return f"{name} has no factor of its own."
        parents = set(self._parents[name])
        faults = [f"lacks {listed(sorted(parents - conditions))}"] * bool(parents - conditions)
        faults += [f"should not have {listed(sorted(conditions - parents))}"] * bool(conditions - parents)
        return f"The factor of {name} {' and '.join(faults)} among its conditions." if faults else ""

    def field(self) -> Field:
        return Box("formula", self.label)

    def hint(self) -> str:
        return "Write a product of factors such as `P(X|Y,Z)`, in any order."

    def show(self) -> str:
        return " ".join(f"${{{factor[0]}}}$".replace("|", r" \mid ") for factor in _FACTOR.finditer(self.key))

    def slip(self, rng: Random) -> Json:
        name = rng.choice(list(self._parents))
        other = rng.choice([other for other in self._parents if other != name] or [name])
        return _product({**self._parents, name: sorted(set(self._parents[name]) ^ {other})})


def _product(parents: Mapping[str, Iterable[str]]) -> str:
    return "".join(str(Factor((name,), tuple(given))) for name, given in parents.items())

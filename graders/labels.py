"""A label for each of several items, and true-or-false verdicts."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Any, ClassVar

from graders.base import Givens, Grader, Json, copies_a_given
from graders.choice import spelling
from graders.entries import read_entries, unwrapped
from graders.errors import Unreadable
from graders.fields import Field, Options, Picks
from graders.mark import Mark
from graders.notation import listed

_VERDICTS = dict.fromkeys(["true", "t", "yes", "y", "1", "wahr", "richtig", "ja", "waar", "juist", "✓"], True)
_VERDICTS |= dict.fromkeys(["false", "f", "no", "n", "0", "falsch", "nein", "nee", "onwaar", "onjuist", "✗"], False)


def _read_verdict(answer: Json, words: list[str]) -> bool:
    text = spelling(unwrapped(answer)).strip("'\"!")
    verdict = (_VERDICTS | {spelling(words[0]): True, spelling(words[1]): False}).get(text)
    if verdict is None:
        raise Unreadable(f"The answer is neither '{words[0]}' nor '{words[1]}'.")
    return verdict


def _bare(label: Json) -> str:
    """`cluster A` is `A`, and `+1.0` is `1`."""
    return re.sub(r"^(?:(?:cluster|class|label) )?\+?|(?<=[0-9])\.0$", "", spelling(label).strip("'\""))


def _native(key: Any) -> Any:
    key = key.item() if hasattr(key, "item") else key
    return int(key) if isinstance(key, float) and key.is_integer() else key


@dataclass
class Verdict(Grader):
    """True or false. `words` are what the paper calls them, such as `["Yes", "No"]`."""

    words: list[str] = field(default_factory=lambda: ["True", "False"])

    carries: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self.key, self.words = _native(self.key), list(self.words)
        if not isinstance(self.key, bool):
            raise ValueError(f"The key of a Verdict is True or False, not {self.key!r}.")

    def read(self, answer: Json) -> bool:
        return _read_verdict(answer, self.words)

    def judge(self, reading: bool) -> Mark:
        return Mark.of(reading == self.key, read=self.words[not reading])

    def carry(self, reading: bool, givens: Givens, *, unrounded: bool) -> bool:
        return reading

    def field(self) -> Field:
        return Options(self.words, [True, False], lettered=False)

    def show(self) -> str:
        return f"**{self.words[not self.key]}**"

    def slip(self, rng: Random) -> Json:
        return not self.key


@dataclass
class Labels(Grader):
    """One of `options` (short words or whole numbers) for each of `items`, each worth an equal share."""

    options: list[Any]
    items: list[str] = field(default_factory=list)

    carries: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self.options = [_native(option) for option in self.options]
        if unknown := [label for label in self.key if _native(label) not in self.options]:
            raise ValueError(f"The key's label {unknown[0]!r} is not one of the options {self.options}.")
        self.key = [self.options[self.options.index(_native(label))] for label in self.key]
        self.items = list(self.items) or [str(number + 1) for number in range(len(self.key))]
        if len(self.items) != len(self.key):
            raise ValueError(f"There are {len(self.items)} items for {len(self.key)} labels.")

    def _word(self, label: Any) -> str:
        return str(label)

    def _read_label(self, answer: Json) -> Any:
        if (label := _native(unwrapped(answer))) in self.options and not isinstance(label, bool):
            return label
        text = _bare(label)
        named = [option for option in self.options if _bare(option) == text]
        if len(named) != 1:
            raise Unreadable(f"Each entry must be one of {', '.join(map(str, self.options))}.")
        return named[0]

    def read(self, answer: Json) -> list[Any]:
        if isinstance(answer, str) and answer.isalnum() and len(answer) == len(self.key):
            answer = list(answer)
        return read_entries(answer, self.items, self._read_label)

    def judge(self, reading: list[Any]) -> Mark:
        wrong = [str(i + 1) for i, (label, key) in enumerate(zip(reading, self.key, strict=True)) if label != key]
        right = len(self.key) - len(wrong)
        feedback = f"{right} of {len(self.key)} are right. Look at number {listed(wrong)} in the list." if wrong else ""
        read = ", ".join("_" if label is None else self._word(label) for label in reading)
        return Mark.of(Fraction(right, len(self.key)), feedback, read)

    def value(self) -> list[Any]:
        return list(self.key)

    def carry(self, reading: list[Any], givens: Givens, *, unrounded: bool) -> list[Any]:
        if (len(reading) > 2 and len(set(reading)) == 1) or copies_a_given(reading, givens):
            return self.value()
        return [key if label is None else label for label, key in zip(reading, self.key, strict=True)]

    def field(self) -> Field:
        return Picks(self.items, [self._word(option) for option in self.options], self.options)

    def show(self) -> str:
        lines = [f"{item}: **{self._word(label)}**" for item, label in zip(self.items, self.key, strict=True)]
        return "\n".join(f"- {line}" for line in lines) if max(map(len, self.items)) > 20 else ", ".join(lines)

    def slip(self, rng: Random) -> Json:
        labels = list(self.key)
        index = rng.randrange(len(labels))
        labels[index] = rng.choice([option for option in self.options if option != labels[index]])
        return labels


@dataclass
class Verdicts(Labels):
    """True or false for each of `items`, each worth an equal share: `Verdicts([True, False], items=[...])`."""

    options: list[Any] = field(default_factory=lambda: [True, False])
    words: list[str] = field(default_factory=lambda: ["True", "False"])

    def _word(self, label: Any) -> str:
        return self.words[not label]

    def _read_label(self, answer: Json) -> bool:
        return _read_verdict(answer, self.words)

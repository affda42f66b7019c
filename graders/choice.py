"""Single and multiple choice among lettered options."""

import re
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from string import ascii_uppercase
from typing import Any, ClassVar

from graders.base import Givens, Grader, Json, is_blank
from graders.errors import Unreadable
from graders.fields import Field, Options
from graders.mark import Mark

_MOST_TICKS, _LONGEST = 52, 2000
_LETTER = re.compile(r"(?:option |answer )?[(\[]?([a-z])[)\].]?")


def spelling(text: object) -> str:
    """An option without what students leave out when they type it."""
    return " ".join(re.sub(r"[$_{}]", "", str(text)).replace("−", "-").split()).rstrip(".").casefold()


@dataclass
class _Lettered(Grader):
    options: list[str]

    carries: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self.options = list(self.options)
        if not 2 <= len(set(self.options)) == len(self.options) <= len(ascii_uppercase):
            raise ValueError(f"A choice needs 2 to 26 options that all differ, not {self.options}.")
        for letter, option in zip(self._letters, self.options, strict=True):
            if len(option) <= 3 and (bare := spelling(option).upper()) in self._letters and bare != letter:
                raise ValueError(f"Option {letter} is '{option}', which reads as another option's letter. Reword it.")

    @property
    def _letters(self) -> list[str]:
        return list(ascii_uppercase[: len(self.options)])

    def _key_letter(self, key: Any) -> str:
        if key in self.options:
            return ascii_uppercase[self.options.index(key)]
        if key in self._letters:
            return str(key)
        raise ValueError(f"The key {key!r} is not one of the options {self.options}.")

    def _option(self, letter: str) -> str:
        return self.options[ascii_uppercase.index(letter)]

    def _named(self, answer: Json) -> str | None:
        """The one option that a letter, the option's text, or both together name."""
        text = spelling(answer)
        if (match := _LETTER.fullmatch(text)) and match[1].upper() in self._letters:
            return match[1].upper()
        named = [
            letter
            for letter, option in zip(self._letters, map(spelling, self.options), strict=True)
            if text == option or re.sub(rf"^\(?{letter.lower()}[).:]? ", "", text) == option
        ]
        return named[0] if len(named) == 1 else None

    def read(self, answer: Json) -> list[str]:
        expected = f"The answer is not one of the letters A to {self._letters[-1]}."
        ticked: set[str | None] = set()
        entries = answer if isinstance(answer, list) else [answer]
        if len(entries) > _MOST_TICKS:
            raise Unreadable("The answer is too long.")
        for entry in entries:
            if is_blank(entry):
                continue
            if isinstance(entry, list | dict) or len(str(entry)) > _LONGEST:
                raise Unreadable(expected)
            if letter := self._named(entry):
                ticked.add(letter)
            elif isinstance(entry, str) and re.fullmatch("[A-Z]+", entry) and list(entry) == sorted(set(entry)):
                ticked.update(map(self._named, entry))
            else:
                ticked.update(map(self._named, {*re.split(r"(?:[\s,;&+/]|\band\b)+", str(entry).strip("[]{} "))}))
            if None in ticked:
                raise Unreadable(expected)
        return sorted(filter(None, ticked))

    def _show(self, letter: str) -> str:
        return f"**{letter}** {self._option(letter)}"


@dataclass
class Choice(_Lettered):
    """One right option: `Choice("Overfitting", ["Underfitting", "Overfitting"])`. The solver gets the option."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.key = self._key_letter(self.key)

    def judge(self, reading: list[str]) -> Mark:
        feedback = "More than one option is ticked." if len(reading) > 1 else ""
        return Mark.of(reading == [self.key], feedback, ", ".join(reading))

    def value(self) -> str:
        return self._option(self.key)

    def carry(self, reading: list[str], givens: Givens, *, unrounded: bool) -> str:
        return self._option(reading[0]) if len(reading) == 1 else self.value()

    def field(self) -> Field:
        return Options(self.options, [*self._letters])

    def show(self) -> str:
        return self._show(self.key)

    def slip(self, rng: Random) -> Json:
        return rng.choice([letter for letter in self._letters if letter != self.key])


@dataclass
class MultipleChoice(_Lettered):
    """Some right options. The score is the share of those ticked, less the share of the wrong ones ticked."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.key = sorted({self._key_letter(key) for key in self.key})
        if not 0 < len(self.key) < len(self.options):
            raise ValueError(
                "A multiple choice needs a right option and a wrong one, or blank and guess would be right."
            )

    def judge(self, reading: list[str]) -> Mark:
        hits = len(set(reading) & set(self.key))
        extra, missed = len(reading) - hits, len(self.key) - hits
        score = Fraction(hits, len(self.key)) - Fraction(extra, len(self.options) - len(self.key))
        feedback = f"Right options missed: {missed}. Wrong options ticked: {extra}." if missed or extra else ""
        return Mark.of(max(score, Fraction(0)), feedback, ", ".join(reading))

    def value(self) -> list[str]:
        return [self._option(letter) for letter in self.key]

    def carry(self, reading: list[str], givens: Givens, *, unrounded: bool) -> list[str]:
        return [self._option(letter) for letter in reading] if len(reading) < len(self.options) else self.value()

    def field(self) -> Field:
        return Options(self.options, [*self._letters], multiple=True)

    def hint(self) -> str:
        return "Tick all that apply. Wrong ticks cost points."

    def show(self) -> str:
        return "; ".join(map(self._show, self.key))

    def slip(self, rng: Random) -> Json:
        toggled = rng.choice([letter for letter in self._letters if [letter] != self.key])
        return sorted(set(self.key) ^ {toggled})

"""The TOML file of a pool: its items, and what each must hold."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from generator.backslashes import lost_commands
from generator.settings import read_settings
from graders import Choice, Grader, MultipleChoice, Number, Verdict
from graders.decoding import read_text
from graders.errors import Refusal, Unreadable, did_you_mean
from graders.numerals import read_number

_VERDICT_WORDS = {word.lower(): words for words in (["True", "False"], ["Yes", "No"]) for word in words}

Scalar = bool | int | float | str
Count = Annotated[int, Meta(ge=1)]


class Item(Struct, forbid_unknown_fields=True):
    """One part. What kind it is follows from its `answer`, `options` and `reason`."""

    name: Annotated[str, Meta(min_length=1)]
    prompt: Annotated[str, Meta(min_length=1)]
    answer: Scalar | list[Scalar] | None = None
    options: list[Scalar] = []
    places: int | None = None
    tolerance: float | str | None = None
    reason: str = ""
    wrong_reasons: list[str] = []
    look_for: list[str] = []
    solution: str = ""
    points: Annotated[float, Meta(gt=0, le=1000)] = 1
    group: str = ""

    def grader(self, order: Callable[[list[str]], list[str]] = list) -> Grader | None:
        """The grader of the answer, with the options put in `order`. An explanation has none."""
        answer = self.answer
        if answer is None:
            return None
        if self.options:
            options = order([str(option) for option in self.options])
            if isinstance(answer, list):
                return MultipleChoice([self._option(right) for right in answer], options)
            return Choice(self._option(answer), options)
        if isinstance(answer, list):
            raise ValueError("a list of answers needs 'options', the right and the wrong ones together.")
        if words := _VERDICT_WORDS.get(str(answer).lower()):
            return Verdict(str(answer).capitalize() == words[0], words)
        return self._number(answer)

    def _option(self, answer: Scalar) -> str:
        options = [str(option) for option in self.options]
        lettered = dict(zip(ascii_uppercase, options, strict=False))
        if str(answer) in options:
            return str(answer)
        if str(answer) in lettered:
            return lettered[str(answer)]
        raise ValueError(f"the answer '{answer}' is not one of the options. {did_you_mean(str(answer), options)}")

    def _number(self, answer: float | str) -> Number:
        try:
            readings = read_number(answer)
        except Unreadable:
            raise ValueError(
                f"the answer '{answer}' is not a number, true, false, 'yes' or 'no'. "
                "For a choice, add 'options'. For an explanation, call it 'reason'."
            ) from None
        if len(readings) > 1:
            raise ValueError(f"the answer '{answer}' reads two ways. Write it without a comma.")
        if isinstance(self.tolerance, str) and self.tolerance.endswith("%"):
            return Number(answer, rtol=self.tolerance)
        if self.tolerance is not None:
            return Number(answer, atol=self.tolerance)
        if self.places is not None:
            return Number(answer, places=self.places)
        # Two decimals would let 0 pass for 0.004, so a typed number keeps all of its own.
        typed = -int(Decimal(str(answer)).as_tuple().exponent) if isinstance(answer, float) else 0
        if typed > 6 or 0 < abs(readings[0]) * 10 ** max(2, typed) < 1:
            raise ValueError("say how precise the answer must be, with 'places' or 'tolerance'.")
        return Number(answer, places=max(2, typed))

    def faults(self) -> Iterator[str]:
        try:
            grader = self.grader()
        except ValueError as error:
            yield str(error)
            return
        if grader is None and (self.options or not self.reason):
            yield "the 'answer' is missing. Only an explanation, which has a 'reason' and no 'options', needs none."
        if not self.reason and (self.wrong_reasons or self.look_for):
            yield "the right 'reason' is missing."
        if self.reason and isinstance(grader, Number | MultipleChoice):
            yield "only a verdict or a single choice can ask for a 'reason'. For working in the key, use 'solution'."
        if len({self.reason, *self.wrong_reasons}) <= len(self.wrong_reasons):
            yield "two of the reasons are the same."
        if (self.places, self.tolerance).count(None) < (1 if isinstance(grader, Number) else 2):
            yield "only a number takes 'places' or 'tolerance', and only one of them."


class Pool(Struct, forbid_unknown_fields=True):
    items: Annotated[list[Item], Meta(min_length=1)] = msgspec.field(name="item")
    title: str = ""
    summary: str = ""
    intro: str = ""
    count: Count | None = None

    def groups(self) -> list[list[Item]]:
        """Sets of items of which a paper gets at most one. An item with no `group` is a set of its own."""
        groups: dict[str | int, list[Item]] = {}
        for position, item in enumerate(self.items):
            groups.setdefault(item.group or position, []).append(item)
        return list(groups.values())


def read_pool(path: Path) -> Pool:
    pool, source = read_settings(path, Pool), read_text(path)
    names = Counter(item.name for item in pool.items)
    for fault in _lost_backslashes(pool, source):
        raise Refusal(f"{path}: {fault}")
    for item in pool.items:
        twins = ["two items have this name. Rename one."] * (names[item.name] > 1)
        for fault in [*twins, *_lost_backslashes(item, source), *item.faults()]:
            raise Refusal(f"{path}: item '{item.name}': {fault}")
        item.prompt, item.solution = inspect.cleandoc(item.prompt), inspect.cleandoc(item.solution)
    return pool


def _lost_backslashes(settings: Struct, source: str) -> Iterator[str]:
    for name, value in msgspec.structs.asdict(settings).items():
        for text in value if isinstance(value, list) else [value]:
            for command in lost_commands(text if isinstance(text, str) else "", source):
                yield f"in '{name}', {command} loses its backslash between double quotes. Use 'single quotes'."

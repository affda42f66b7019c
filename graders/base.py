"""What every kind of answer provides."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from random import Random
from typing import Any, ClassVar, Self

from graders.errors import Unreadable
from graders.fields import Field
from graders.mark import Mark, Status

Json = Any
Givens = Mapping[str, Json]


def is_blank(answer: Json) -> bool:
    """Whether nothing was filled in, however many empty boxes the answer has."""
    if isinstance(answer, str):
        return not answer.strip()
    if isinstance(answer, dict):
        return all(map(is_blank, answer.values()))
    if isinstance(answer, (list, tuple)):
        return all(map(is_blank, answer))
    return answer is None


def flattened(value: Json) -> list[Json]:
    """The entries of nested lists, row by row."""
    if not isinstance(value, list):
        return [value]
    return [entry for row in value for entry in flattened(row)] if value and isinstance(value[0], list) else value


def copies_a_given(entries: list[Json], givens: Givens) -> bool:
    """Whether these entries are just one of the question's givens, written out again."""
    return any(flattened(given) == entries for given in givens.values())


@dataclasses.dataclass
class Grader(ABC):
    """A key, and the way to judge answers against it.

    The record stores a grader as its class name and fields. So `__post_init__` turns what an author passes into
    plain JSON values, accepts those values again, and stays cheap. An author's error is a `ValueError`.
    """

    key: Any

    #: Whether a student's answer can flow into later parts; see `carry`.
    carries: ClassVar[bool] = False

    def grade(self, answer: Json) -> Mark:
        """Reads the answer, then judges it. No answer makes this raise."""
        if is_blank(answer):
            return Mark(Status.BLANK)
        try:
            return self.judge(self.read(answer))
        except Unreadable as doubt:
            return Mark(Status.REVIEW, feedback=str(doubt))

    @abstractmethod
    def read(self, answer: Json) -> Any:
        """What the student meant, in the form that `judge` takes. Raises `Unreadable`."""

    @abstractmethod
    def judge(self, reading: Any) -> Mark:
        """The mark for a reading. Raises `Unreadable` where only a person can decide."""

    @abstractmethod
    def field(self) -> Field:
        """Where the student answers."""

    @abstractmethod
    def show(self) -> str:
        """The key as markup, for the worked solution."""

    @abstractmethod
    def slip(self, rng: Random) -> Json:
        """A readable answer that is a little wrong, as a student's might be."""

    def hint(self) -> str:
        """What the paper says about the form and precision of the answer, as markup. It holds no key."""
        return ""

    def answer(self) -> Json:
        """The key as it stands in an answer file."""
        return self.key

    def rounded(self) -> Json:
        """The key as a student writes it who rounds as the paper asks."""
        return self.answer()

    def marking_points(self) -> list[str]:
        """What a marker looks for. Only answers that a person must mark have these."""
        return []

    def value(self) -> Any:
        """The key as a solver computes with it: what `Sheet.ask` returns."""
        return self.key

    def carry(self, reading: Any, givens: Givens, *, unrounded: bool) -> Any:
        """The student's reading in the form of `value`, for the solver to go on with.

        With `unrounded`, entries that match the key take its full precision. Whatever is blank, or a stock answer
        that would make later steps trivial (all zeros, a copy of the givens), takes the key's value.
        """
        return self.value()

    def follow(self, answer: Json, givens: Givens, *, unrounded: bool) -> Any:
        """`carry` for an answer as it was given. A blank or unreadable one takes the key's value."""
        try:
            return self.value() if is_blank(answer) else self.carry(self.read(answer), givens, unrounded=unrounded)
        except Unreadable:
            return self.value()

    def with_key(self, key: Any) -> Self:
        """The same grader for another key, perhaps in the form of `answer`: a second right answer, or a mistake."""
        return dataclasses.replace(self, key=key)

    def to_json(self) -> dict[str, Json]:
        return {"kind": type(self).__name__} | {f.name: getattr(self, f.name) for f in dataclasses.fields(self)}

    @staticmethod
    def from_json(data: Mapping[str, Json]) -> "Grader":
        settings = dict(data)
        grader: Grader = _class_named(settings.pop("kind"))(**settings)
        return grader


@cache
def _class_named(kind: str) -> Any:
    return getattr(import_module("graders"), kind)

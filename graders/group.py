"""Several answers in one part: named groups, and a verdict with its reason."""

import dataclasses
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Self

from graders.base import Givens, Grader, Json, is_blank
from graders.entries import plain
from graders.errors import Unreadable
from graders.fields import Field, Fields, Member
from graders.mark import Mark, Status


@dataclass
class Group(Grader):
    """Named answers with equal shares: `Group({"w": Vector(w), "b": Number(b)})`. The solver gets a dict."""

    labels: dict[str, str] = dataclasses.field(default_factory=dict)

    carries: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if not all(isinstance(member, Grader | dict) for member in self.key.values()):
            raise ValueError('Each member of a Group is a grader, as in {"b": Number(1.5)}.')
        self.key = {name: Grader.from_json(m) if isinstance(m, dict) else m for name, m in self.key.items()}

    @property
    def _members(self) -> dict[str, Grader]:
        members: dict[str, Grader] = self.key
        return members

    def read(self, answer: Json) -> dict[str, Json]:
        expected = f"The answer must name its pieces, once each: {', '.join(self._members)}."
        if not isinstance(answer, dict):
            raise Unreadable(expected)
        reading: dict[str, Json] = {}
        for typed, piece in answer.items():
            names = (
                [typed] if typed in self._members else [name for name in self._members if plain(name) == plain(typed)]
            )
            if len(names) != 1 or names[0] in reading:
                raise Unreadable(expected)
            reading[names[0]] = piece
        return reading

    def _marks(self, reading: dict[str, Json]) -> dict[str, Mark]:
        return {name: member.grade(reading.get(name)) for name, member in self._members.items()}

    def judge(self, reading: dict[str, Json]) -> Mark:
        marks = self._marks(reading)
        return _combined(marks, sum((mark.score for mark in marks.values()), Fraction(0)) / len(marks))

    def value(self) -> dict[str, Any]:
        return {name: member.value() for name, member in self._members.items()}

    def carry(self, reading: dict[str, Json], givens: Givens, *, unrounded: bool) -> dict[str, Any]:
        return {name: m.follow(reading.get(name), givens, unrounded=unrounded) for name, m in self._members.items()}

    def answer(self) -> Json:
        return {name: member.answer() for name, member in self._members.items()}

    def rounded(self) -> Json:
        return {name: member.rounded() for name, member in self._members.items()}

    def marking_points(self) -> list[str]:
        return [point for member in self._members.values() for point in member.marking_points()]

    def with_key(self, key: Any) -> Self:
        """Members that `key` does not name keep their own."""
        return super().with_key(self._members | {name: self._members[name].with_key(key[name]) for name in key})

    def to_json(self) -> dict[str, Json]:
        return super().to_json() | {"key": {name: member.to_json() for name, member in self._members.items()}}

    def _label(self, name: str) -> str:
        return self.labels.get(name, "" if getattr(self._members[name], "label", "") else name)

    def field(self) -> Field:
        return Fields([Member(name, self._label(name), member.field()) for name, member in self._members.items()])

    def hint(self) -> str:
        return " ".join(dict.fromkeys(filter(None, (member.hint() for member in self._members.values()))))

    def show(self) -> str:
        return "\n\n".join(f"{self._label(name)}: {m.show()}".removeprefix(": ") for name, m in self._members.items())

    def slip(self, rng: Random) -> Json:
        name = rng.choice(list(self._members))
        return self.rounded() | {name: self._members[name].slip(rng)}


@dataclass
class Reasoned(Group):
    """A group of `verdict` and `reason`. The verdict alone earns half; a reason for the wrong verdict earns nothing."""

    carries: ClassVar[bool] = False

    def read(self, answer: Json) -> dict[str, Json]:
        return super().read(answer if isinstance(answer, dict) else {"verdict": answer})

    def judge(self, reading: dict[str, Json]) -> Mark:
        marks = self._marks(reading)
        if marks["reason"].status is Status.WRONG and len(self._members["reason"].read(reading["reason"])) > 1:
            return _combined(marks, Fraction(0))
        if is_blank(reading.get("verdict")) and marks["reason"].full:
            raise Unreadable("The reason is right, but no verdict is ticked.")
        return _combined(marks, marks["verdict"].score * (1 + marks["reason"].score) / 2, "The {}")

    def carry(self, reading: dict[str, Json], givens: Givens, *, unrounded: bool) -> dict[str, Any]:
        return self.value()

    def _label(self, name: str) -> str:
        return name.capitalize()

    def hint(self) -> str:
        return "The verdict alone earns half."


def _combined(marks: dict[str, Mark], score: Fraction, called: str = "The answer for {}") -> Mark:
    read = "; ".join(f"{name}: {mark.read}" for name, mark in marks.items() if mark.read)
    feedback = " ".join(
        f"{name}: {mark.feedback}" if mark.feedback else f"{called.format(name)} is {mark.status}."
        for name, mark in marks.items()
        if not mark.full
    )
    if any(mark.status is Status.REVIEW for mark in marks.values()):
        return Mark(Status.REVIEW, feedback=feedback, read=read)
    return Mark.of(score, feedback, read)

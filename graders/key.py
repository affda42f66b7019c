"""All that marks one part: its grader, any other right answers, and the mistakes that it knows by name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from graders.base import Grader, Json
from graders.mark import Mark, Status


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong. Reports count it by `name`; `credit` is the least share of the part that it earns."""

    name: str
    feedback: str
    credit: float = 0

    def __post_init__(self) -> None:
        if not 0 <= self.credit < 1:
            raise ValueError(f"A mistake's credit is a share from 0 to below 1, not {self.credit}.")


@dataclass
class Key:
    grader: Grader
    also: Sequence[Any] = ()
    mistakes: Sequence[tuple[Mistake, Any]] = ()

    @cached_property
    def right(self) -> list[Grader]:
        return [self.grader, *map(self.grader.with_key, self.also)]

    @cached_property
    def wrong(self) -> list[tuple[Mistake, Grader]]:
        return [(mistake, self.grader.with_key(value)) for mistake, value in self.mistakes]

    def grade(self, answer: Json) -> Mark:
        mark = self.grader.grade(answer)
        if mark.status not in (Status.PARTIAL, Status.WRONG):
            return mark
        marks = [mark, *(grader.grade(answer) for grader in self.right[1:])]
        # What may be another right answer is not wrong.
        mark = max(marks, key=lambda m: (m.full, m.status is Status.REVIEW, m.score))
        if mark.status in (Status.PARTIAL, Status.WRONG):
            for mistake, grader in self.wrong:
                if grader.grade(answer).full:
                    score = max(mark.score, Fraction(mistake.credit).limit_denominator(100))
                    return replace(Mark.of(score, mistake.feedback, mark.read), mistake=mistake.name)
        return mark

    def to_json(self) -> dict[str, Json]:
        return {
            "grader": self.grader.to_json(),
            "also": [grader.answer() for grader in self.right[1:]],
            "mistakes": [[m.name, m.feedback, float(m.credit), grader.answer()] for m, grader in self.wrong],
        }

    @classmethod
    def from_json(cls, data: dict[str, Json]) -> Self:
        mistakes = [(Mistake(name, feedback, credit), answer) for name, feedback, credit, answer in data["mistakes"]]
        return cls(Grader.from_json(data["grader"]), data["also"], mistakes)

"""Answers in the student's own words, which only a person marks."""

from dataclasses import dataclass, field
from random import Random

from graders.base import Grader, Json
from graders.errors import Unreadable
from graders.fields import Box, Field
from graders.mark import Mark, Status

WAITS_FOR_A_MARKER = "A written answer waits for a marker."


@dataclass
class Written(Grader):
    """The key is a model answer, and `look_for` lists the marking points."""

    look_for: list[str] = field(default_factory=list)

    def read(self, answer: Json) -> str:
        if isinstance(answer, dict | list):
            raise Unreadable(WAITS_FOR_A_MARKER)
        return str(answer).strip()

    def judge(self, reading: str) -> Mark:
        return Mark(Status.REVIEW, feedback=WAITS_FOR_A_MARKER, read=reading)

    def marking_points(self) -> list[str]:
        return list(self.look_for) or [self.key]

    def field(self) -> Field:
        return Box("text")

    def show(self) -> str:
        return str(self.key)

    def slip(self, rng: Random) -> Json:
        words = self.key.split()
        return " ".join(words[: rng.randint(1, max(1, len(words) // 2))])

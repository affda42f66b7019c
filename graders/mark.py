"""What a grader says about one answer."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Self


class Status(StrEnum):
    CORRECT = "correct"
    CARRIED = "carried"
    PARTIAL = "partial"
    WRONG = "wrong"
    BLANK = "blank"
    REVIEW = "review"


_FULL = frozenset((Status.CORRECT, Status.CARRIED))


@dataclass(frozen=True, slots=True)
class Mark:
    """`score` is the share of the part earned. `feedback` and `read` (how the answer was read) are plain text."""

    status: Status
    score: Fraction = Fraction(0)
    feedback: str = ""
    read: str = ""
    mistake: str = ""

    @classmethod
    def of(cls, score: Fraction | int, feedback: str = "", read: str = "", mistake: str = "") -> Self:
        """The mark for a share of the part, from 0 to 1."""
        status = Status.CORRECT if score == 1 else Status.PARTIAL if score else Status.WRONG
        return cls(status, score if type(score) is Fraction else Fraction(score), feedback, read, mistake)

    @property
    def full(self) -> bool:
        return self.status in _FULL

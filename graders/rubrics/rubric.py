"""A rubric: the points of each part, and the way from points to a grade."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import msgspec

from graders.errors import Refusal
from graders.parts import exam_order
from graders.rounding import decimal_text
from graders.rubrics.scale import Continuous, Formula, Grade, Scale

__all__ = ["Adjustment", "Grade", "Rubric", "read_rubric"]

_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Adjustment:
    """Points added to one student's total, or taken from it."""

    points: Fraction
    reason: str


@dataclass(frozen=True)
class Rubric:
    """Two rubrics are equal when they say the same, whatever file they came from."""

    points: dict[str, Fraction]
    scale: Scale
    bonus: frozenset[str] = frozenset()
    adjustments: dict[str, list[Adjustment]] = field(default_factory=dict)
    voided: Fraction = Fraction(0)  # points that have left the total since the scale was written
    source: str = field(default="The rubric", compare=False)

    def __post_init__(self) -> None:
        ordered = {part: Fraction(self.points[part]) for part in sorted(self.points, key=exam_order)}
        object.__setattr__(self, "points", ordered)
        if self.total <= 0:
            raise Refusal(f"{self.source} leaves no points to earn. At least one part must count, and not as a bonus.")

    @classmethod
    def percentage(cls, points: dict[str, Fraction]) -> "Rubric":
        """For an exam with no rubric file: the grade is the percentage of the points."""
        return cls(points, Continuous(Formula("100 * points / maximum")))

    @cached_property
    def total(self) -> Fraction:
        """Full marks. Bonus parts come on top."""
        return sum((points for part, points in self.points.items() if part not in self.bonus), Fraction(0))

    def check_parts(self, parts: Sequence[str]) -> None:
        """Refuse a rubric whose parts are not the exam's."""
        faults = []
        if missing := [part for part in parts if part not in self.points]:
            faults.append(f"it has no points for {', '.join(missing)}")
        if surplus := [part for part in self.points if part not in parts]:
            faults.append(f"it has points for {', '.join(surplus)}, which the exam lacks")
        if faults:
            raise Refusal(
                f"{self.source} does not match the exam: {'; '.join(faults)}. "
                "Give points for each of the exam's parts, and for no others."
            )

    def grade(self, points: Fraction) -> Grade:
        """The grade for a student's total, with bonus points and adjustments already added."""
        maximum = self.total + self.voided
        return self.scale.grade(points * maximum / self.total, maximum)

    def pass_points(self) -> Fraction | None:
        """The least points that pass, to the next hundredth."""
        if self.scale.pass_text is None:
            return None
        hundredths = range(math.ceil(self.total * 100))
        return Fraction(bisect_left(hundredths, True, key=lambda n: bool(self.grade(Fraction(n, 100)).passed)), 100)

    def without(self, parts: Iterable[str]) -> "Rubric":
        """The rubric with these parts voided. The rest is scaled up, so that full marks still earn the top grade."""
        gone = set(parts)
        kept = {part: points for part, points in self.points.items() if part not in gone}
        lost = sum(points for part, points in self.points.items() if part in gone - self.bonus)
        return replace(self, points=kept, bonus=self.bonus - gone, voided=self.voided + lost)

    def describe(self) -> list[str]:
        """The rules in plain sentences, for the end of the paper. Adjustments are private, and left out."""
        total, maximum = decimal_text(self.total), self.total + self.voided
        sentences = self.scale.describe(maximum)
        if self.voided:
            sentences.insert(0, f"The {total} points that count are first scaled to {decimal_text(maximum)}.")
        if (needed := self.pass_points()) is not None:
            sentences.append(
                f"The pass mark is {self.scale.pass_text}, which takes {decimal_text(needed)} of the {total} points."
            )
        if bonus := [part for part in self.points if part in self.bonus]:
            subject = f"Part {bonus[0]} is a bonus" if len(bonus) == 1 else f"Parts {', '.join(bonus)} are a bonus"
            best = self.grade(sum(self.points.values(), Fraction(0))).text
            sentences.append(f"{subject}, on top of the {total} points for full marks. The best grade is {best}.")
        return sentences

    def to_json(self) -> str:
        """All that the rubric says, a named scale included. Equal rubrics give equal text."""
        stored = {"version": _FORMAT_VERSION} | {f.name: getattr(self, f.name) for f in fields(self) if f.compare}
        return msgspec.json.encode(stored, enc_hook=str, order="deterministic").decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> "Rubric":
        stored = msgspec.json.decode(text)
        if stored["version"] > _FORMAT_VERSION:
            raise Refusal("The stored rubric was written by a newer Examsmith. Upgrade to read it.")
        return msgspec.convert(stored, cls, dec_hook=lambda _, number: Fraction(number))


def read_rubric(path: Path | str, parts: Sequence[str] = ()) -> Rubric:
    """Read a rubric file. The exam's parts, if given, place the points of a grid whose empty cells were lost."""
    from graders.rubrics.reading import read_rubric_file

    return read_rubric_file(Path(path), parts)

"""Grade scales: the rules that turn points into a grade."""

from fractions import Fraction

import msgspec

from graders.rounding import ROUNDINGS, decimal_text, fixed_text
from graders.rubrics.grade_formula import evaluate
from graders.tables import cell_number

STEP_PLACES = 4
_ROUNDING_WORDS = {
    "half up": "to the nearest {}; halfway rounds up",
    "half down": "to the nearest {}; halfway rounds down",
    "half even": "to the nearest {}; halfway rounds to the even multiple",
    "down": "down to a multiple of {}",
    "up": "up to a multiple of {}",
}


class Grade(msgspec.Struct, frozen=True):
    """A grade as the student sees it. A letter has no value; without a pass mark nobody passes or fails."""

    text: str
    value: Fraction | None
    passed: bool | None


class Formula(msgspec.Struct, frozen=True, tag="formula"):
    """The grade as arithmetic on `points` and `maximum`."""

    text: str

    def at(self, points: Fraction, maximum: Fraction) -> Fraction:
        return evaluate(self.text, points, maximum)

    def describe(self, maximum: Fraction) -> str:
        return f"Grade = {self.text.replace('maximum', decimal_text(maximum)).replace('*', '×')}."


class Lines(msgspec.Struct, frozen=True, tag="lines"):
    """Two straight lines that meet at the cut-off, which is a share of the maximum."""

    at_zero: Fraction
    at_cut_off: Fraction
    at_full_marks: Fraction
    cut_off: Fraction

    def at(self, points: Fraction, maximum: Fraction) -> Fraction:
        share = points / maximum
        if share < self.cut_off:
            return self.at_zero + (self.at_cut_off - self.at_zero) * share / self.cut_off
        return self.at_cut_off + (self.at_full_marks - self.at_cut_off) * (share - self.cut_off) / (1 - self.cut_off)

    def describe(self, maximum: Fraction) -> str:
        zero, cut, full, most = map(decimal_text, (self.at_zero, self.at_cut_off, self.at_full_marks, maximum))
        rise = self.at_full_marks - self.at_zero
        if self.at_zero + rise * self.cut_off == self.at_cut_off:
            return f"Grade = {zero} {'+' if rise > 0 else '-'} {decimal_text(abs(rise))} × points / {most}."
        return (
            f"The grade runs in a straight line from {zero} at 0 points to {cut} at "
            f"{decimal_text(self.cut_off * maximum, 4)} points, and in another to {full} at {most} points."
        )


class Continuous(msgspec.Struct, frozen=True, tag="continuous"):
    """A grade that is calculated, kept between a floor and a ceiling, and rounded once."""

    curve: Formula | Lines
    step: Fraction = Fraction(1, 10)
    rounding: str = "half up"
    skip: Fraction | None = None
    floor: Fraction | None = None
    ceiling: Fraction | None = None
    pass_mark: Fraction | None = None

    def grade(self, points: Fraction, maximum: Fraction) -> Grade:
        value = self.value(points, maximum)
        if self.pass_mark is None:
            return Grade(self.text(value), value, None)
        # The rounded grade decides, so nobody reads "5.5, failed".
        passed = value >= self.pass_mark if self.rises(maximum) else value <= self.pass_mark
        return Grade(self.text(value), value, passed)

    def value(self, points: Fraction, maximum: Fraction) -> Fraction:
        # Extra points lead past the grade for full marks only where the rubric says how far.
        if points > maximum and (self.ceiling if self.rises(maximum) else self.floor) is None:
            points = maximum
        exact = self.curve.at(max(points, Fraction(0)), maximum)
        exact = exact if self.floor is None else max(exact, self.floor)
        exact = exact if self.ceiling is None else min(exact, self.ceiling)
        value = ROUNDINGS[self.rounding](exact / self.step) * self.step
        if value == self.skip:
            return value + self.step if exact >= value else value - self.step
        return value

    def rises(self, maximum: Fraction) -> bool:
        """Whether a higher grade is better."""
        return self.curve.at(maximum, maximum) > self.curve.at(Fraction(0), maximum)

    def text(self, value: Fraction) -> str:
        return fixed_text(value, len(decimal_text(self.step, STEP_PLACES).partition(".")[2]))

    @property
    def pass_text(self) -> str | None:
        if self.pass_mark is None:
            return None
        return decimal_text(self.pass_mark, STEP_PLACES) if self.pass_mark % self.step else self.text(self.pass_mark)

    def describe(self, maximum: Fraction) -> list[str]:
        rounded = _ROUNDING_WORDS[self.rounding].format(decimal_text(self.step, STEP_PLACES))
        sentences = [self.curve.describe(maximum), f"The grade is rounded once, {rounded}."]
        if self.skip is not None:
            below, skipped, above = (self.text(self.skip + n * self.step) for n in (-1, 0, 1))
            sentences.append(f"There is no {skipped}: just under it gives {below}, and from {skipped} it is {above}.")
        limits = [("below", self.floor), ("above", self.ceiling)]
        if bounds := [f"{side} {self.text(limit)}" for side, limit in limits if limit is not None]:
            sentences.append(f"No grade is {' or '.join(bounds)}.")
        return sentences


class Threshold(msgspec.Struct, frozen=True):
    """A grade, and the least share of the maximum that earns it."""

    grade: str
    share: Fraction


class Thresholds(msgspec.Struct, frozen=True, tag="thresholds"):
    """A table of grades, best first; the last starts at zero. Points are compared unrounded."""

    table: tuple[Threshold, ...]
    pass_text: str | None = None

    def grade(self, points: Fraction, maximum: Fraction) -> Grade:
        earned = next((row for row in self.table if points >= row.share * maximum), self.table[-1])
        needed = next((row for row in self.table if row.grade == self.pass_text), None)
        return Grade(earned.grade, cell_number(earned.grade), None if needed is None else earned.share >= needed.share)

    def describe(self, maximum: Fraction) -> list[str]:
        *earned, lowest = self.table
        steps = ", ".join(f"{row.grade} from {decimal_text(row.share * maximum, 4)}" for row in earned)
        return [f"Grades by points: {steps}, and {lowest.grade} below that.", "Points are not rounded."]


Scale = Continuous | Thresholds

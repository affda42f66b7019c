"""How the final grades are spread, and who is just under the pass mark."""

import statistics
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from gradebook.results import Gradebook, Result
from graders.rounding import decimal_text
from graders.rubrics.scale import Continuous, Grade

#: The share of the points within which a fail counts as just under the pass mark.
JUST_UNDER = Fraction(1, 20)
_MOST_BARS = 21


class Bar(NamedTuple):
    label: str
    students: int
    failed: int


class Spread(NamedTuple):
    """`bars` run from worst to best; with a `width`, each holds the grades from its label to just under that more."""

    bars: list[Bar]
    width: Fraction | None
    passed: int | None
    mean_points: Fraction
    points_deviation: float | None
    mean: Fraction | None
    median: str
    worst: str
    best: str


def spread(book: Gradebook) -> Spread | None:
    ranked = sorted(((r.points, r.grade) for r in book.final if r.grade and r.points is not None), key=lambda r: r[0])
    if not ranked:
        return None
    points, grades = [points for points, _ in ranked], [grade for _, grade in ranked]
    values = [grade.value for grade in grades if grade.value is not None]
    labels, placed, width = _placed(book, grades)
    counts = Counter(placed)
    failed = Counter(label for label, grade in zip(placed, grades, strict=True) if grade.passed is False)
    return Spread(
        [Bar(label, counts[label], failed[label]) for label in labels],
        width,
        None if grades[0].passed is None else len(grades) - failed.total(),
        statistics.mean(points),
        statistics.stdev(map(float, points)) if len(points) > 1 else None,
        statistics.mean(values) if len(values) == len(grades) else None,
        " to ".join(dict.fromkeys(grades[middle].text for middle in ((len(grades) - 1) // 2, len(grades) // 2))),
        grades[0].text,
        grades[-1].text,
    )


def _placed(book: Gradebook, grades: list[Grade]) -> tuple[list[str], list[str], Fraction | None]:
    """The labels of all bars, the label for each grade, and the width of a bar that holds several grades."""
    scale = book.rubric.scale
    if not isinstance(scale, Continuous):
        return [row.grade for row in reversed(scale.table)], [grade.text for grade in grades], None
    ends = [book.rubric.grade(points) for points in (Fraction(0), book.rubric.total)]
    values = [grade.value or Fraction(0) for grade in (*ends, *grades)]
    low, high = min(values), max(values)
    widths = (scale.step * factor * 10**power for power in range(99) for factor in (1, 2, 5))
    width = next(width for width in widths if high // width - low // width < _MOST_BARS)

    def label(bar: int) -> str:
        return decimal_text(bar * width, 4)

    bars = range(low // width, high // width + 1)
    labels = [label(bar) for bar in (bars if values[0] <= values[1] else reversed(bars))]
    return labels, [label(value // width) for value in values[2:]], width if width > scale.step else None


def just_under(book: Gradebook) -> list[tuple[Result, Fraction]]:
    """Those who fail narrowly, with the points that they lack, the nearest first."""
    if (needed := book.rubric.pass_points()) is None:
        return []
    failed = [(r, needed - r.points) for r in book.final if r.grade and not r.grade.passed and r.points is not None]
    return sorted((entry for entry in failed if entry[1] <= JUST_UNDER * book.rubric.total), key=lambda entry: entry[1])

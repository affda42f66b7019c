"""Each part's difficulty, discrimination and mistakes, and the exam's reliability."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from gradebook.analysis.sitting import FEWEST_STUDENTS, Column, Floats, Sitting
from graders import Status

_MISTAKES_LISTED = 3


class PartFigures(NamedTuple):
    """`difficulty` is the mean share of the points earned, so a higher one is easier. None is "cannot be said"."""

    column: Column
    difficulty: float | None
    discrimination: float | None
    blank: int
    waiting: int
    mistakes: list[tuple[str, int]]


class Reliability(NamedTuple):
    """Cronbach's alpha, and the standard error of a total in points."""

    alpha: float
    error: float
    students: int
    parts: int


def part_figures(sitting: Sitting) -> list[PartFigures]:
    figures = []
    for index, column in enumerate(sitting.columns):
        responses, scores = [row[index] for row in sitting.rows], sitting.scores[:, index]
        marked = ~np.isnan(scores)
        figures.append(
            PartFigures(
                column,
                float(scores[marked].mean()) if marked.any() else None,
                _correlation(scores[marked], sitting.ability([index])[marked]),
                # A part marked on paper has no answer in the file, whatever it earned.
                sum(r.status is Status.BLANK and (r.score == 0 or column.ruled) for r in responses),
                sum(math.isnan(r.score) for r in responses),
                Counter(r.mistake for r in responses if r.mistake).most_common(_MISTAKES_LISTED),
            )
        )
    return figures


def _correlation(a: Floats, b: Floats) -> float | None:
    return float(np.corrcoef(a, b)[0, 1]) if len(a) >= FEWEST_STUDENTS and np.ptp(a) and np.ptp(b) else None


def reliability(sitting: Sitting) -> Reliability | None:
    """Over the marked parts that carry points, and the students who have a mark for each of those."""
    earned = (sitting.scores * sitting.points)[:, ~np.isnan(sitting.scores).all(axis=0) & (sitting.points > 0)]
    earned = earned[~np.isnan(earned).any(axis=1)]
    (students, parts), totals = earned.shape, earned.sum(axis=1).round(9)
    if students < FEWEST_STUDENTS or parts < 2 or not np.ptp(totals):
        return None
    alpha = float(parts / (parts - 1) * (1 - earned.var(axis=0, ddof=1).sum() / totals.var(ddof=1)))
    return Reliability(alpha, float(totals.std(ddof=1)) * math.sqrt(min(1, max(0, 1 - alpha))), students, parts)

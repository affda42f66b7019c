"""The whole class's responses as one table, students by parts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from generator.composing import Draw
from generator.exam import Exam
from gradebook.analysis.responses import Response
from gradebook.results import Gradebook

Floats = NDArray[np.float64]

#: With fewer students than this, only counts and means are reported.
FEWEST_STUDENTS = 10
_MOST_WAITING = 0.1


class Column(NamedTuple):
    """A part. Those of one `draw` share their givens; those of one `slot` may hold each other's questions."""

    name: str
    slot: int
    draw: int
    points: float
    ruled: bool = False


def columns_of(exam: Exam, draws: Sequence[Draw], book: Gradebook) -> list[Column]:
    """Any one paper's draws will do, as all papers have the same parts."""
    uses = [use for question in exam.questions for use in question.parts or [question]]
    slots = [slot for slot, use in enumerate(uses) for _ in range(1 if isinstance(use, str) else use.pick or 1)]
    return [
        Column(part.name, slot, position, float(book.rubric.points.get(part.name, 0)), part.name in book.rulings)
        for position, (slot, drawn) in enumerate(zip(slots, draws, strict=True))
        for part in drawn.parts
    ]


@dataclass
class Sitting:
    """A row for each student who has work."""

    columns: list[Column]
    rows: list[list[Response]]

    @cached_property
    def points(self) -> Floats:
        return np.array([column.points for column in self.columns])

    @cached_property
    def scores(self) -> Floats:
        """Shares of each part. NaN stands where an answer waits, and all down a part that says nothing."""
        scores = np.array([[response.score for response in row] for row in self.rows])
        scores = scores.reshape(len(self.rows), len(self.columns))
        # Blanks are marked before written answers are, so a half-marked part would look far too hard.
        unfinished = np.isnan(scores).sum(axis=0) > _MOST_WAITING * len(self.rows)
        scores[:, unfinished | np.array([column.ruled for column in self.columns], bool)] = np.nan
        return scores

    def ability(self, without: Collection[int]) -> Floats:
        """Each student's share of the points on all other marked parts, or 0 where there are none."""
        weights = self.points.copy()
        weights[list(without)] = 0
        available = ~np.isnan(self.scores) @ weights
        # Rounding keeps equal totals equal.
        shares: Floats = (np.nan_to_num(self.scores) @ weights / np.where(available, available, 1)).round(12)
        return shares

"""Decides whether an answer equals the key wherever the key is defined.

Floats settle the plain cases. Formulas with branches are also compared on both sides of each edge. What floats leave
open is worked out again in high precision, and what that leaves open goes to a person.
"""

from collections.abc import Iterator
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from graders.errors import Unreadable
from graders.formulas.arithmetic import Array
from graders.formulas.evaluation import Evaluation
from graders.formulas.points import ORDINARY, across, landmarks
from graders.formulas.scope import Sample, Scope
from graders.formulas.survey import Survey
from graders.formulas.tree import Tree

#: Floats are trusted while numbers and steps stay within this many digits of 1, and this many points concur.
FLOAT_SPAN = 9
ENOUGH = 4
DIGITS = 50
MORE_DIGITS = 600
MAX_SPAN = 1100
MAX_SWITCHES = 12
#: High-precision work on one answer, in steps at one point and 50 digits: about a second.
BUDGET = 20_000

_NO_VALUE = "The key has no value at any point that was tried."
_UNDECIDED = "The formula could not be compared with the key, even in high precision."


class Difference(NamedTuple):
    """A point of a survey where the answer is wrong, and the survey at the fixed points."""

    survey: Survey
    point: int
    fixed: Survey


class Budget:
    """Counts work rather than time, so that an answer gets the same mark on any machine."""

    def __init__(self) -> None:
        self.left: float = BUDGET

    def spend(self, work: float) -> None:
        self.left -= work
        if self.left < 0:
            raise Unreadable("The formula is too involved to check.")


class Key:
    def __init__(self, tree: Tree, scope: Scope) -> None:
        self.tree, self.scope = tree, scope

    @cached_property
    def fixed(self) -> Evaluation:
        return self.scope.fixed.evaluate(self.tree)

    def survey(self, answer: Tree, sample: Sample | None = None) -> Survey:
        key = sample.evaluate(self.tree) if sample else self.fixed
        sample = sample or self.scope.fixed
        return Survey(sample, key, sample.evaluate(answer))

    @np.errstate(all="ignore")
    def difference(self, answer: Tree, budget: Budget) -> Difference | None:
        """None if the answer is right. Raises `Unreadable` if that cannot be decided."""
        return None if answer == self.tree else _Comparison(self, answer, budget).difference()


class _Comparison:
    def __init__(self, key: Key, answer: Tree, budget: Budget) -> None:
        self.key, self.answer, self.budget = key, answer, budget
        self.fixed = key.survey(answer)

    def difference(self) -> Difference | None:
        fixed, points = self.fixed, self.fixed.sample.points
        start = int(fixed.counts.argmax())
        wide = fixed.span(start) > FLOAT_SPAN
        if fixed.gap.shape[-1] == 1:
            if not wide and fixed.differs.any():
                return Difference(fixed, int(fixed.differs.argmax()), fixed)
            return self._precisely(points[:, [start]], [], wide=wide)
        differing = np.count_nonzero(fixed.differs[:ORDINARY])
        if differing >= ENOUGH and not wide:
            return Difference(fixed, int(fixed.differs.argmax()), fixed)

        convinced = not wide and np.count_nonzero(fixed.agrees(1e-11)[:ORDINARY]) >= ENOUGH
        suspects = [_few(points, fixed.differs)] if np.count_nonzero(fixed.differs) else []
        witnesses = points[:, :0] if convinced else _few(points, fixed.counts[: max(ORDINARY, start + 1)])
        if not (convinced and self._has_no_narrow_part()):
            suspects.append(_few(points, fixed.counts & ~fixed.differs & ~fixed.agrees(1e-3, 1e-6)))
            suspects += self._beyond_branches(points[:, start])
            for survey in self._closer_looks(points[:, start]):
                suspects.append(_few(survey.sample.points, survey.differs))
                if not convinced and not witnesses.size:
                    witnesses = _few(survey.sample.points, survey.counts)
        if convinced and not any(found.size for found in suspects):
            return None
        if not convinced and not witnesses.size:
            raise Unreadable(_NO_VALUE)
        return self._precisely(witnesses, suspects, wide=wide)

    def _has_no_narrow_part(self) -> bool:
        """Whether every branch is so broad that the fixed points cover it."""
        fixed = self.fixed
        if all(evaluation.smooth for evaluation in fixed.evaluations):
            return True
        if not fixed.switches:
            return all(0.01 <= number <= 10 for number in self._numbers())
        return {0.5, 1, 2}.issuperset(self._numbers()) and all(
            ENOUGH <= np.count_nonzero(switch[:ORDINARY] > 0) <= ORDINARY - ENOUGH for switch in fixed.switches
        )

    def _numbers(self) -> list[float]:
        texts = {text for evaluation in self.fixed.evaluations for text in evaluation.numbers}
        return sorted({number for text in texts - {"e", "pi"} if 0 < (number := float(text)) < 1e300}, reverse=True)

    def _beyond_branches(self, start: Array) -> list[Array]:
        """Points past a far edge, as in tanh(min(x, 20)), where a difference can be too small for floats."""
        far = [number for number in self._numbers() if number >= 10][:2] if self.fixed.switches else []
        return [landmarks(start, far)[:, ::-1][:, : 2 * len(start)]] if far else []

    def _closer_looks(self, start: Array) -> Iterator[Survey]:
        """Surveys beside the numbers in the formulas, then closing in on the edges between branches."""
        fixed, scope = self.fixed, self.key.scope
        extra = landmarks(start, self._numbers())
        segments = _segments(fixed)
        for _ in range(4):
            along = extra[:, :0, None]
            if segments:
                which, starts, ends, before, after = (np.array(column).T for column in zip(*segments, strict=True))
                along = across(starts, ends, np.nan_to_num(before / (before - after), nan=0.5))
            points = np.hstack([along.reshape(len(start), -1), extra])
            if points.shape[1] < 2:
                return
            self.budget.spend(sum(len(evaluation.steps) for evaluation in fixed.evaluations) / 4)
            yield (survey := self.key.survey(self.answer, Sample(scope, points)))
            segments, extra, length = [], extra[:, :0], along.shape[2]
            for at in range(along.shape[1]):
                switch = survey.switches[which[at]][at * length : (at + 1) * length]
                step = int(((switch > 0) != (switch[0] > 0)).argmax())
                if step and abs(switch[step] - switch[step - 1]) > 1e-6:
                    segments.append((which[at], *along[:, at, step - 1 : step + 1].T, *switch[step - 1 : step + 1]))

    def _precisely(self, witnesses: Array, suspects: list[Array], *, wide: bool) -> Difference | None:
        """Every witness must be settled. A suspect may lie too far out to be worked out at all."""
        digits, span = DIGITS, 0.0
        if wide:
            span = self._precise_survey(witnesses[:, :1], DIGITS).span(0)
            digits += 50 * ceil(min(span, MAX_SPAN) / 25)
        points = np.hstack([witnesses, *suspects])
        needed = np.arange(points.shape[1]) < witnesses.shape[1]
        for attempt in (digits, digits + MORE_DIGITS):
            survey = self._precise_survey(points, attempt)
            if survey.differs.any():
                return Difference(survey, int(survey.differs.argmax()), self.fixed)
            if needed.any() and not survey.counts[needed].any():
                raise Unreadable(_NO_VALUE)
            unsettled = survey.counts & ~survey.agrees(1e-30, 1e-30)
            points, needed = points[:, unsettled], needed[unsettled]
            if not unsettled.any():
                break
        if needed.any() or span > MAX_SPAN:
            raise Unreadable(_UNDECIDED)
        return None

    def _precise_survey(self, points: Array, digits: int) -> Survey:
        from graders.formulas.precise import precise  # Most answers never need mpmath.

        steps = sum(step.value[..., 0].size for evaluation in self.fixed.evaluations for step in evaluation.steps)
        self.budget.spend(steps * points.shape[1] * (1 + (digits / 300) ** 2))
        return self.key.survey(self.answer, Sample(self.key.scope, points.copy(), precise(digits)))


def _few(points: Array, mask: Array) -> Array:
    """Some of the marked points, from the first to the last."""
    marked = np.flatnonzero(mask)
    if len(marked) > ENOUGH:
        marked = marked[[at * (len(marked) - 1) // (ENOUGH - 1) for at in range(ENOUGH)]]
    return points[:, marked]


def _segments(survey: Survey) -> list[tuple[int, Array, Array, float, float]]:
    """For each switch, pairs of points on its two sides: its number, the points, and its value at each."""
    points, found = survey.sample.points, []
    for number, switch in enumerate(survey.switches[:MAX_SWITCHES]):
        above, below = np.flatnonzero(switch > 0), np.flatnonzero(switch < 0)
        for a, b in zip(above[:ENOUGH].tolist(), below[:ENOUGH].tolist(), strict=False):
            found.append((number, points[:, a], points[:, b], switch[a], switch[b]))
    return found

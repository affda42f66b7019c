"""A key and an answer side by side, at each point of a sample."""

from functools import cached_property
from math import inf

import numpy as np

from graders.formulas.arithmetic import Array
from graders.formulas.evaluation import Evaluation, anywhere
from graders.formulas.scope import Sample

#: The error bounds are estimates, so a difference must be this many times as large.
MARGIN = 16


class Survey:
    """At a point where the key is defined, the two differ, agree, or are too blurred by rounding to tell."""

    def __init__(self, sample: Sample, key: Evaluation, answer: Evaluation) -> None:
        self.sample, self.key, self.answer = sample, key, answer
        self.counts = ~(sample.outside | key.undefined)
        self.noise = (key.result.error + answer.result.error) * MARGIN
        self.gap = abs(key.result.value - answer.result.value)
        self.differs: Array = anywhere(self.gap > self.noise) & self.counts
        if np.count_nonzero(answer.undefined):
            self.differs |= answer.undefined & self.counts & ~anywhere(~(key.result.size + key.result.error < inf))

    def agrees(self, relative: float, absolute: float = 0) -> Array:
        """Where they are equal within a noise that is itself this small."""
        close = (self.gap <= self.noise) & (self.noise <= self.key.result.size * relative + absolute) & (self.gap < inf)
        return self.counts & ~(anywhere(~close) | self.answer.undefined)

    @property
    def evaluations(self) -> list[Evaluation]:
        return [self.answer, self.key, *self.sample.definitions]

    @cached_property
    def switches(self) -> list[Array]:
        """Each quantity whose sign selects a branch, at every point. Of a vector, one entry stands for all."""
        count = len(self.counts)
        return [switch.ravel()[:count] for each in self.evaluations for switch in each.switches if switch.size >= count]

    def span(self, point: int) -> float:
        return max(self.key.span(point), self.answer.span(point))

"""How likely a result is by chance."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist

import numpy as np

#: The share of classes with nothing amiss in which a corrected test may raise an alarm.
LEVEL = 0.05


def binomial_at_most(count: int, trials: int, chance: float) -> float:
    """For a chance strictly between 0 and 1."""
    ways = math.lgamma(trials + 1)
    logs = (
        ways
        - math.lgamma(k + 1)
        - math.lgamma(trials - k + 1)
        + k * math.log(chance)
        + (trials - k) * math.log1p(-chance)
        for k in range(count + 1)
    )
    return min(1, math.fsum(map(math.exp, logs)))


def skewed_at_most(z: float, skew: float) -> float:
    """The lower tail of a standardised sum, by Wilson and Hilferty's approximation to a gamma with that skew."""
    if abs(skew) > 1e-6:
        z = 6 / skew * (math.cbrt(1 + skew * z / 2) - 1) + skew / 6
    return NormalDist().cdf(z)


def total_at_least(total: int, groups: Iterable[Sequence[tuple[int, float]]]) -> float:
    """Each independent group adds the largest weight among its events, given as (weight, chance), that happen.

    A group's events may depend on each other in any way: they are taken to exclude each other, the worst case.
    """
    sums = np.ones(1)
    for events in groups:
        weights, left = np.zeros(max(events)[0] + 1), 1.0
        for weight, chance in sorted(events, reverse=True):
            weights[weight] += min(chance, left)
            left -= min(chance, left)
        weights[0] += left
        sums = np.convolve(sums, weights)
    return float(sums[total:].sum())

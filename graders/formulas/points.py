"""Where formulas are compared. A point is a column, with a row for each scalar and three for each vector."""

from collections.abc import Iterable
from functools import lru_cache
from math import ldexp
from random import Random

import numpy as np

from graders.formulas.arithmetic import Array

#: The first points have no coordinate far from 1, so that no sigmoid saturates and floats can be trusted.
ORDINARY = 96
MAX_LANDMARKS = 400

# Each stretch: how many points, the least and the greatest power of two, and the share of negative coordinates.
_STRETCHES = [(8, -2, -1, 0), (48, -3, 1, 0.5), (16, -4, -1, 0), (16, -2, 2, 0), (8, -2, 1, 1), (40, -3, 5, 0.5)]
_LADDER = [-24, -17, -12, -9, -7, -5, 2, 3, 4, 5, 6, 7, 8, 10, 13, 19]
_OFFSETS = np.array([sign * 0.7368 * 10.0**-power for power in (1, 2, 4, 6, 8) for sign in (-1, 1)])
_STEPS = np.array([0, 0.1437, 0.2871, 0.4303, 0.5741, 0.7177, 0.8609, 1])


@lru_cache(maxsize=256)
def coordinate(row: int) -> Array:
    """One coordinate of all the fixed points: both signs, from 1e-7 to 1e6.

    Python promises the stream of `random()`, and `ldexp` does not round, so they are the same on every machine.
    """
    draw = Random(7919 + row).random

    def number(least: int, greatest: int, negative: float) -> float:
        size = ldexp(1 + draw(), least + int(draw() * (greatest - least + 1)))
        return -size if draw() < negative else size

    values = [number(*stretch) for count, *stretch in _STRETCHES for _ in range(count)]  # type: ignore[arg-type]
    for power in _LADDER:
        values += [number(power, power, 0), number(power, power, 1)]
        values += [number(power, power, sign) if draw() < 0.4 else number(-2, 1, 0.5) for sign in (0, 1)]
    return np.array(values)


def landmarks(start: Array, numbers: Iterable[float]) -> Array:
    """Points like `start`, each with one coordinate beside a number from the formulas, or well past it."""
    factors = (1 + 3e-8, 1 - 3e-8, 3.1)
    targets = [sign * number * factor for number in numbers for factor in factors for sign in (1, -1)]
    moves = [(row, target) for target in targets for row in range(len(start))][:MAX_LANDMARKS]
    points = np.repeat(start[:, None], len(moves), axis=1)
    for column, (row, target) in enumerate(moves):
        points[row, column] = target
    return points


def across(starts: Array, ends: Array, crossings: Array) -> Array:
    """Points along segments, crowded around the share of the way where a branch is thought to end.

    The axes of the result are the coordinate, the segment, and the place along it.
    """
    steps = np.broadcast_to(_STEPS, (len(crossings), len(_STEPS)))
    shares = np.sort(np.hstack([steps, crossings[:, None] + _OFFSETS]).clip(0, 1))
    return starts[:, :, None] * (1 - shares) + ends[:, :, None] * shares  # type: ignore[no-any-return]

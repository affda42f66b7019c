"""Hand-drawn curves in the unit square, and the properties that a sketch can be asked to have."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_GRID = np.linspace(0, 1, 101)
_WINDOW = np.ones(7)
#: A line with more points than this was drawn freehand; one with fewer was placed point by point.
_FREEHAND = 25
_SHORTEST = 15
#: How far a line may stray the wrong way, and how far it must go the right way, as shares of the height.
_WOBBLE, _CLEAR = 0.04, 0.03
#: The least distance between two curves, or rise out of a minimum, that shows an intention.
_APART, _TURN = 0.004, 0.012


class Curve(NamedTuple):
    """Heights at even steps, from step `first` on, with the tremor smoothed out. `shake` is the tremor's size."""

    first: int
    y: Array
    shake: float

    @property
    def is_flat(self) -> bool:
        return bool(self.y.max() - self.y.min() < _CLEAR + self.shake)


def traced(points: Array) -> Curve | None:
    """The curve through points in any order. None where it is too short to have a shape."""
    x, y = points[np.argsort(points[:, 0], kind="stable")].T
    steps = np.flatnonzero((x[0] - 1e-9 <= _GRID) & (x[-1] + 1e-9 >= _GRID))
    if len(steps) < _SHORTEST:
        return None
    grid = _GRID[steps]
    if len(x) <= _FREEHAND:
        return Curve(int(steps[0]), np.interp(grid, x, y), 0)
    # Averaging finer steps first lets every point of a dense line count.
    heights = np.interp(grid[:, None] + np.linspace(-0.004, 0.004, 5), x, y).mean(axis=1)
    smooth = np.convolve(heights, _WINDOW, "same") / np.convolve(np.ones(len(grid)), _WINDOW, "same")
    return Curve(int(steps[0]), smooth, min(_CLEAR, 1.5 * float(np.median(abs(y - np.interp(x, grid, smooth))))))


def _upside_down(curve: Curve) -> Curve:
    return curve._replace(y=-curve.y)


def _never_climbs(y: Array, shake: float) -> bool:
    return bool((y - np.minimum.accumulate(y)).max() <= _WOBBLE + shake)


def _falls(curve: Curve) -> bool:
    return bool(curve.y[0] - curve.y[-1] >= _CLEAR + curve.shake) and _never_climbs(curve.y, curve.shake)


def _has_minimum(curve: Curve) -> bool:
    lowest = int(curve.y.argmin())
    slopes = curve.y[: lowest + 1], curve.y[lowest:][::-1]
    turn = _TURN + 1.5 * curve.shake
    return all(y[:3].mean() - y[-1] >= turn and _never_climbs(y, curve.shake + _WOBBLE / 2) for y in slopes)


def _together(curves: Sequence[Curve], stretch: str) -> list[Array]:
    """The heights where all the curves are drawn, or in the left or right third of that. Empty if that is too short."""
    start, end = max(curve.first for curve in curves), min(curve.first + len(curve.y) for curve in curves)
    if end - start < _SHORTEST:
        return []
    third = (end - start) // 3
    start, end = {"left": (start, start + third), "right": (end - third, end)}.get(stretch, (start, end))
    return [curve.y[start - curve.first : end - curve.first] for curve in curves]


def _above(stretch: str = "") -> Callable[..., bool]:
    def holds(upper: Curve, lower: Curve) -> bool:
        if not (heights := _together([upper, lower], stretch)):
            return False
        distance = heights[0] - heights[1]
        if stretch:
            # Curves that cross late are still the right way round at the end.
            end = distance[:5] if stretch == "left" else distance[-5:]
            return bool(end.mean() > _CLEAR or (distance.mean() > _APART and end.mean() > -_TURN))
        # Where lines are steep or meet, a slight slip of the hand makes them cross.
        return bool(distance.mean() > _APART and np.count_nonzero(distance < -_CLEAR) <= 0.12 * len(distance))

    return holds


def _smaller_gap(stretch: str = "") -> Callable[..., bool]:
    def holds(*curves: Curve) -> bool:
        y = _together(curves, stretch)
        return bool(y) and bool(abs(y[2] - y[3]).mean() - abs(y[0] - y[1]).mean() > _APART)

    return holds


def _minimum_further_right(right: Curve, left: Curve) -> bool:
    def bottom(curve: Curve) -> float:
        return curve.first + float(np.flatnonzero(curve.y <= curve.y.min() + _APART + curve.shake).mean())

    return _has_minimum(right) and _has_minimum(left) and bottom(right) - bottom(left) >= 2


class Property(NamedTuple):
    """`wording` follows "should", and has a place for each curve after the first."""

    holds: Callable[..., bool]
    wording: str


_GAP = "be closer to {} than {} is to {}"
PROPERTIES = {
    "falls": Property(_falls, "fall"),
    "rises": Property(lambda curve: _falls(_upside_down(curve)), "rise"),
    "level": Property(lambda curve: curve.is_flat, "stay level"),
    "has a minimum": Property(_has_minimum, "fall to a minimum and then rise"),
    "has a maximum": Property(lambda curve: _has_minimum(_upside_down(curve)), "rise to a maximum and then fall"),
    "above": Property(_above(), "lie above {}"),
    "starts above": Property(_above("left"), "lie above {} on the left"),
    "ends above": Property(_above("right"), "lie above {} on the right"),
    "smaller gap": Property(_smaller_gap(), _GAP),
    "starts with a smaller gap": Property(_smaller_gap("left"), f"{_GAP} on the left"),
    "ends with a smaller gap": Property(_smaller_gap("right"), f"{_GAP} on the right"),
    "minimum further right": Property(_minimum_further_right, "have its minimum further right than {}"),
}

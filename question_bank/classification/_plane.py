"""Points of two classes in the plane, and the lines between them."""

from collections.abc import Sequence

import numpy as np

from generator import Array, Plot, Sheet, table


def point_names(count: int) -> list[str]:
    return [f"$P_{{{i + 1}}}$" for i in range(count)]


def say_points(s: Sheet, X: Array, labels: Sequence[str], heading: str = "$y$") -> None:
    s.say(lambda: table([["$x_1$", *X[:, 0]], ["$x_2$", *X[:, 1]], [heading, *labels]], ["", *point_names(len(X))]))


def signs(y: Array) -> list[str]:
    return ["$+1$" if label > 0 else "$-1$" for label in y]


class Plane(Plot):
    """A square grid from `low` to `high` on both axes, with dots for the first class and rings for the other."""

    def __init__(self, X: Array, is_first: Array, low: int, high: int, classes: Sequence[str] = ("$+1$", "$-1$")):
        self._low, self._high = low - 0.5, high + 0.5
        span, ticks = (self._low, self._high), range(low, high + 1)
        caption = f"Dots: {classes[0]}. Rings: {classes[1]}."
        super().__init__(
            span, span, x_label="$x_1$", y_label="$x_2$", x_ticks=ticks, y_ticks=ticks, grid=True, size=(5.5, 5.5),
            caption=caption,
        )  # fmt: skip
        for point, first, name in zip(X, is_first, point_names(len(X)), strict=True):
            self.mark(point, "dot" if first else "ring", name)

    def boundary(self, w: Array, b: float, *, dashed: bool = False) -> "Plane":
        """The part of the line w·x + b = 0 that lies on the grid."""
        edges = (self._low, self._high)
        crossings = [(x1, -(b + w[0] * x1) / w[1]) for x1 in edges if w[1]]
        crossings += [(-(b + w[1] * x2) / w[0], x2) for x2 in edges if w[0]]
        if inside := sorted(end for end in crossings if np.allclose(np.clip(end, *edges), end)):
            self.line([inside[0], inside[-1]], dash="dashed" if dashed else "solid")
        return self

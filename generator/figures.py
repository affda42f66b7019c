"""Figures and tables for authors. They come out as plain shapes, which print well in black and white."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, get_args

from generator.document import Anchor, Circle, Dash, Drawing, Label, Line, Point, Tabular
from generator.template import cell

Position = Sequence[float] | Any
Marker = Literal["dot", "ring", "square", "cross"]

NODE_RADIUS = 0.36
_ARROW_LENGTH, _ARROW_HALF_WIDTH = 0.2, 0.065
_MARKER_SIZE = 0.08
_LIGHT = 0.85


def table(rows: Iterable[Iterable[Any]], header: Iterable[Any] = ()) -> Tabular:
    """A table whose cells are markup, numbers or arrays."""
    return Tabular([[cell(value) for value in row] for row in rows], [cell(value) for value in header])


class Figure:
    """A drawing area, in centimetres from its bottom left corner."""

    def __init__(self, width: float, height: float, caption: str = "") -> None:
        self.drawing = Drawing(*_rounded((width, height)), [], caption)

    def _place(self, at: Position) -> Position:
        return at

    def _point(self, at: Position) -> Point:
        return _rounded(self._place(at))

    def _stroke(self, *points: Position, **style: Any) -> None:
        _check("dash", style.get("dash", "solid"), Dash)
        self.drawing.shapes.append(Line([_rounded(point) for point in points], **style))

    def line(
        self,
        points: Iterable[Position],
        *,
        width: float = 0.6,
        dash: Dash = "solid",
        grey: float = 0,
        fill: float | None = None,
    ) -> None:
        """A path, or with `fill` a closed shape. `grey` and `fill` run from 0 (black) to 1 (white)."""
        self._stroke(*map(self._place, points), width=width, dash=dash, grey=grey, fill=fill)

    def box(self, corner: Position, opposite: Position, text: Any = "", *, fill: float = 1) -> None:
        (left, bottom), (right, top) = corner, opposite
        self.line([(left, bottom), (right, bottom), (right, top), (left, top)], fill=fill)
        self.label(((left + right) / 2, (bottom + top) / 2), text)

    def circle(self, centre: Position, radius: float, *, fill: float | None = None) -> None:
        self.drawing.shapes.append(Circle(self._point(centre), radius, fill))

    def label(self, at: Position, text: Any, side: Anchor = "centre", *, small: bool = False) -> None:
        """Markup or a number, on the point or to one side of it."""
        _check("side", side, Anchor)
        if markup := cell(text):
            self.drawing.shapes.append(Label(self._point(at), markup, side, small))

    def node(self, at: Position, text: Any, *, fill: float = 1) -> None:
        self.circle(at, NODE_RADIUS, fill=fill)
        self.label(at, text)

    def arrow(self, start: Position, end: Position, *, gap: float = NODE_RADIUS, dash: Dash = "solid") -> None:
        """An arrow that stops `gap` short of each point: by default, at the rim of a node."""
        tail, tip = complex(*self._place(start)), complex(*self._place(end))
        along = (tip - tail) / abs(tip - tail)
        tail, tip = tail + gap * along, tip - gap * along
        neck, across = tip - _ARROW_LENGTH * along, _ARROW_HALF_WIDTH * along * 1j
        self._stroke(*((z.real, z.imag) for z in (tail, neck)), dash=dash)
        self._stroke(*((z.real, z.imag) for z in (tip, neck + across, neck - across)), width=0.3, fill=0)

    def mark(self, at: Position, marker: Marker = "dot", text: Any = "", side: Anchor = "right") -> None:
        """A data point, with its label to one side."""
        _check("marker", marker, Marker)
        (x, y), r = self._point(at), _MARKER_SIZE
        if marker == "cross":
            self._stroke((x - r, y - r), (x + r, y + r), width=1)
            self._stroke((x - r, y + r), (x + r, y - r), width=1)
        elif marker == "square":
            self._stroke((x - r, y - r), (x + r, y - r), (x + r, y + r), (x - r, y + r), fill=0.6)
        else:
            self.circle(at, r, fill=0 if marker == "dot" else 1)
        self.label(at, text, side, small=True)


class Plot(Figure):
    """A figure with axes, where positions are in the units of the data. `x` and `y` are (lowest, highest)."""

    _LEFT, _BOTTOM, _EDGE = 1.4, 1.05, 0.3
    _LEGEND_WIDTH = 3.6

    def __init__(
        self,
        x: tuple[float, float],
        y: tuple[float, float],
        *,
        x_label: str = "",
        y_label: str = "",
        x_ticks: Iterable[float] = (),
        y_ticks: Iterable[float] = (),
        grid: bool = False,
        size: tuple[float, float] = (7, 4.5),
        caption: str = "",
    ) -> None:
        super().__init__(self._LEFT + size[0] + self._EDGE, self._BOTTOM + size[1] + self._EDGE, caption)
        self._ranges, self._size, self._legend_rows = (x, y), size, 0
        for tick in x_ticks:
            self._tick((tick, y[0]), (tick, y[1]) if grid else None, tick, "below")
        for tick in y_ticks:
            self._tick((x[0], tick), (x[1], tick) if grid else None, tick, "left")
        self.line([(x[0], y[1]), (x[0], y[0]), (x[1], y[0])])
        self.drawing.shapes += [
            Label(_rounded((self._LEFT + size[0] / 2, 0.25)), x_label, small=True),
            Label(_rounded((0.25, self._BOTTOM + size[1] / 2)), y_label, small=True, upright=True),
        ]

    def _place(self, at: Position) -> Position:
        (left, right), (bottom, top) = self._ranges
        return (
            self._LEFT + (at[0] - left) / (right - left) * self._size[0],
            self._BOTTOM + (at[1] - bottom) / (top - bottom) * self._size[1],
        )

    def _tick(self, at: Position, across: Position | None, value: float, side: Anchor) -> None:
        x, y = self._place(at)
        if across:
            self.line([at, across], width=0.3, grey=_LIGHT)
        end = (x, y - 0.08) if side == "below" else (x - 0.08, y)
        self._stroke((x, y), end, width=0.4)
        self.drawing.shapes.append(Label(_rounded(end), cell(value), side, small=True))

    def curve(
        self, xs: Iterable[float], ys: Iterable[float], name: str = "", *, dash: Dash = "solid", grey: float = 0
    ) -> None:
        """A line through the points. With a name, it gets an entry in a legend to the right of the plot."""
        self.line(zip(xs, ys, strict=True), width=1, dash=dash, grey=grey)
        if name:
            x, y = self._LEFT + self._size[0] + self._EDGE, self._BOTTOM + self._size[1] - 0.5 * self._legend_rows - 0.2
            self._stroke((x, y), (x + 0.8, y), width=1, dash=dash, grey=grey)
            self.drawing.shapes.append(Label(_rounded((x + 0.8, y)), name, "right", small=True))
            self.drawing.width = round(float(x) + self._LEGEND_WIDTH, 3)
            self._legend_rows += 1


def _check(setting: str, word: str, kind: Any) -> None:
    if word not in get_args(kind):
        raise ValueError(f"There is no {setting} {word!r}. Choose from: {', '.join(get_args(kind))}.")


def _rounded(at: Position) -> Point:
    x, y = float(at[0]), float(at[1])
    if not math.isfinite(x + y):
        raise ValueError(f"A figure has no place for the point ({x}, {y}).")
    return round(x, 3), round(y, 3)

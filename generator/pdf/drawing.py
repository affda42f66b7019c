"""Figures as TeX source: paths go straight into the page, and TeX places the labels."""

from itertools import groupby

from generator.document import Circle, Drawing, Label, Line
from generator.pdf.text import inline

_POINTS_IN_A_CM = 72 / 2.54
_DASHES = {"solid": "[]", "dashed": "[.16 .11]", "dotted": "[0 .08]"}
# Where a Bézier curve's handles lie, for a quarter of the unit circle.
_HANDLE = 0.5523
_UNIT_CIRCLE = [turn * point for turn in (1, 1j, -1, -1j) for point in (1 + _HANDLE * 1j, _HANDLE + 1j, 1j)]
_GAP = 0.14
# The step away from the point, and the halves of its own width and height by which a label then moves left and down.
_SIDES = {
    "centre": (0, 0, 1, 1),
    "left": (-_GAP, 0, 2, 1),
    "right": (_GAP, 0, 0, 1),
    "above": (0, _GAP, 1, 0),
    "below": (0, -_GAP, 1, 2),
}


def figure(drawing: Drawing) -> str:
    """One box, no wider than the line."""
    pieces = []
    for is_label, shapes in groupby(drawing.shapes, lambda shape: isinstance(shape, Label)):
        drawn = "%\n".join(map(_shape, shapes))
        scale = f"{_POINTS_IN_A_CM:.4f}"
        pieces.append(drawn if is_label else rf"\pdfliteral{{q {scale} 0 0 {scale} 0 0 cm 1 J 1 j {drawn}Q}}")
    box = rf"\Fit{{\Figure{{{drawing.width:.2f}}}{{{drawing.height:.2f}}}{{{''.join(pieces)}}}}}"
    return rf"\Captioned{{{box}}}{{{inline(drawing.caption)}}}" if drawing.caption else box


def _shape(shape: Line | Circle | Label) -> str:
    if isinstance(shape, Label):
        return _label(shape)
    paint = "S " if shape.fill is None else f"{shape.fill:.2f} g b "
    if isinstance(shape, Circle):
        centre, radius = complex(*shape.centre), shape.radius
        points = [f"{z.real:.3f} {z.imag:.3f}" for z in (centre + radius * point for point in _UNIT_CIRCLE)]
        arcs = " ".join(f"{' '.join(points[start : start + 3])} c" for start in range(0, 12, 3))
        return f".021 w [] 0 d 0 G {points[-1]} m {arcs} {paint}"
    if not shape.points:
        return ""
    first, *others = (f"{x:.3f} {y:.3f}" for x, y in shape.points)
    pen = f"{shape.width / _POINTS_IN_A_CM:.3f} w {_DASHES[shape.dash]} 0 d {shape.grey:.2f} G"
    return f"{pen} {first} m " + "".join(f"{point} l\n" for point in others) + paint


def _label(label: Label) -> str:
    dx, dy, left, down = _SIDES[label.side]
    text = r"\Small " * label.small + inline(label.text)
    if label.upright:
        text = rf"\Upright{{{text}}}"
    return rf"\Put{{{label.at[0] + dx:.3f}}}{{{label.at[1] + dy:.3f}}}{left}{down}{{{text}}}"

"""The places where a student answers, as TeX source."""

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import groupby

from generator.document import Circle, Drawing, Label, Line
from generator.figures import NODE_RADIUS, Plot
from generator.pdf.drawing import figure
from generator.pdf.text import inline, length, prose
from graders.fields import Arrows, Box, Canvas, Field, Fields, Grid, Options, Picks, States

_CELLS_ON_A_LINE = 8
_CHARACTERS_ON_A_LINE = 70
_SHORT_ITEM, _SHORT_OPTION = 14, 5
_LINES_TO_WRITE_ON = 2.5


def answer_space(field: Field, space: float) -> str:
    """The room to work in, then the field. A written answer has that room inside its box."""
    members = [member.field for member in field.members] if isinstance(field, Fields) else [field]
    written = sum(isinstance(member, Box) and member.holds == "text" for member in members)
    if written:
        return r"\Tie6" + _field(field, "", max(space / written, _LINES_TO_WRITE_ON))
    room = rf"\Room{{{space:.2f}}}"
    # Things to tick are part of the question, so they follow it at once.
    if all(isinstance(member, Options | Picks) for member in members):
        return r"\Tie6" + _field(field, "") + room
    return room + r"\Gap6" + _field(field, "")


def _field(field: Field, label: str, height: float = _LINES_TO_WRITE_ON) -> str:
    """`label` is the one that a group gives its member."""
    if isinstance(field, Box | Grid):
        label = label or field.label
    if _is_compact(field):
        return _flow(_compact(field, label), left=1)
    heading = rf"\noindent {_labelled(label)}\Tie4" if label else ""
    match field:
        case Box(holds="formula"):
            return rf"\Wide{{{_labelled(label or 'Answer')}}}{{1.4}}"
        case Box():
            return rf"{heading}\Ruled{{{height:.2f}}}"
        case Options():
            return _options(field, label) if _fits_a_line(field.options) else heading + _option_rows(field)
        case Picks():
            return heading + _picks(field)
        case Arrows():
            return heading + _flow([figure(_nodes(field.nodes))], left=1, right=1)
        case Canvas():
            return heading + _flow([figure(_axes(field))], left=1, right=1)
        case States():
            return heading + _states(field)
        case Fields():
            return heading + _members(field, height)
    raise TypeError(f"{type(field).__name__} has no answer box.")


def _members(fields: Fields, height: float) -> str:
    rows = []
    for is_compact, members in groupby(fields.members, lambda member: _is_compact(member.field)):
        if is_compact:
            rows.append(_flow([box for member in members for box in _compact(member.field, member.label)], left=1))
        else:
            rows += [_field(member.field, member.label, height) for member in members]
    return r"\Gap7".join(rows)


def _flow(boxes: Iterable[str], *, left: int = 0, right: int = 0) -> str:
    return rf"\Flow{left}{right}{{" + "\\Next\n".join(boxes) + "}"


def _labelled(label: str) -> str:
    """A symbol is followed by an equals sign, and words by a colon."""
    if not label:
        return ""
    if label.rstrip("$ ").endswith(("=", ":", "?", r"\approx")):
        return rf"{inline(label)}\enspace"
    is_symbol = label.startswith("$") and label.endswith("$") and label.count("$") == 2
    return inline(label) + (r"${}={}$\kern2pt" if is_symbol else r":\enspace")


def _is_compact(field: Field) -> bool:
    return isinstance(field, Grid) or (isinstance(field, Box) and field.holds == "number")


def _compact(field: Field, label: str) -> list[str]:
    if not isinstance(field, Grid):
        own = field.label if isinstance(field, Box) else ""
        return [rf"\Fit{{{_labelled(label or own or 'Answer')}\Cell{{3.2}}}}"]
    label, count = label or field.label, len(field.columns)
    if field.rows is not None:
        return [_grid(label, field.columns, field.rows, count)]
    size = math.ceil(count / math.ceil(count / _CELLS_ON_A_LINE))
    return [_grid("" if at else label, field.columns[at : at + size], [""], size) for at in range(0, count, size)]


def _grid(label: str, columns: Sequence[str], rows: Sequence[str], size: int) -> str:
    """It is as wide as `size` columns, so that the lines of a long vector stand below each other."""
    width = max(1.1, min(2.1, 12.5 / size))
    lines = [rf"{inline(row)}\enspace" * bool(row) + rf"&\Cell{{{width:.2f}}}" * len(columns) for row in rows]
    if any(columns):
        lines.insert(0, "".join(rf"&\Tall{{{inline(column)}}}" for column in columns))
    body = "\\cr\\noalign{\\kern2pt}\n".join(lines)
    box = rf"\Table{{\hfil#&&\kern1pt\hfil#\hfil\kern1pt}}{{{body}\cr}}"
    padding = rf"\kern{width:.2f}cm\kern2pt" * (size - len(columns))
    # The label stands level with the middle of the cells.
    drop = (len(rows) - 1) * 0.51
    return rf"\Fit{{{_labelled(label)}\lower{drop:.2f}cm{box}{padding}}}"


def _fits_a_line(options: Sequence[str]) -> bool:
    lengths = [length(option) for option in options]
    fits = max(lengths) <= _SHORT_OPTION or sum(lengths) + 9 * len(options) <= _CHARACTERS_ON_A_LINE
    return fits and "$$" not in "".join(options)


def _ticks(field: Options) -> list[str]:
    tick = r"\Square" if field.multiple else r"\Ring"
    letters = [rf"{{\Bold {inline(str(value))}}}" * field.lettered for value in field.values]
    return [rf"{tick}\enspace{letter}" for letter in letters]


def _options(field: Options, label: str) -> str:
    gap = r"\enspace" * field.lettered
    boxes = [rf"\Fit{{{tick}{gap}{{{inline(text)}}}}}" for tick, text in zip(_ticks(field), field.options, strict=True)]
    return _flow([rf"\Fit{{{_labelled(label)}}}\kern-1em"] * bool(label) + boxes, right=1)


def _option_rows(field: Options) -> str:
    indent = "3em" if field.lettered else "1.6em"
    rows = zip(_ticks(field), field.options, strict=True)
    return "\\Gap4\n".join(rf"\Option{{{indent}}}{{{tick}}}{{{prose(text)}}}" for tick, text in rows)


def _picks(field: Picks) -> str:
    longest = max(map(length, field.items))
    if longest <= _SHORT_OPTION or (
        longest <= _SHORT_ITEM and (longest + 3) * len(field.items) < _CHARACTERS_ON_A_LINE
    ):
        return _flow(_picks_side_by_side(field), right=1)
    ticks = [rf"\hbox{{\Ring\kern.35em{{{inline(option)}}}}}" for option in field.options]
    if sum(length(option) + 5 for option in field.options) <= _CHARACTERS_ON_A_LINE / 2:
        choices = r"\quad".join(ticks)
        return "\\Divider\n".join(rf"\Statement{{{inline(item)}}}{{{choices}}}" for item in field.items)
    return "\\Gap7\n".join(rf"\noindent {prose(item)}\Tie3{_flow(ticks, right=1)}" for item in field.items)


def _picks_side_by_side(field: Picks) -> Iterable[str]:
    """A column of rings for each item."""
    room = max(_CHARACTERS_ON_A_LINE - max(map(length, field.options)), _CHARACTERS_ON_A_LINE // 2)
    count = len(field.items)
    size = math.ceil(count / math.ceil(count / (room // (max(map(length, field.items)) + 3))))
    for start in range(0, count, size):
        items = field.items[start : start + size]
        header = "".join(rf"&\Tall{{{inline(item)}}}" for item in items)
        rows = "".join(rf"\Tall{{{inline(option)}}}" + r"&\Ring" * len(items) + "\\cr\n" for option in field.options)
        yield rf"\Fit{{\Table{{#\hfil\enspace&&\kern.7em\hfil#\hfil\kern.7em}}{{{header}\cr\Rule{{.4}}{rows}}}}}"


def _nodes(nodes: Sequence[str]) -> Drawing:
    size = max(NODE_RADIUS, min(0.9, 0.1 * max(map(length, nodes)) + 0.15))
    radius = max(2, len(nodes) * size * 0.75)
    places = [cmath.rect(radius, math.pi / 2 + math.pi * (1 - 2 * number) / len(nodes)) for number in range(len(nodes))]
    edge = size + 0.2
    corner = complex(min(z.real for z in places) - edge, min(z.imag for z in places) - edge)
    points = [((z - corner).real, (z - corner).imag) for z in places]
    shapes: list[Line | Circle | Label] = [Circle(point, size) for point in points]
    shapes += [Label(point, node) for point, node in zip(points, nodes, strict=True)]
    return Drawing(max(x for x, _ in points) + edge, max(y for _, y in points) + edge, shapes)


def _axes(field: Canvas) -> Drawing:
    caption = f"The curves: {', '.join(field.curves)}." if len(field.curves) > 1 else ""
    plot = Plot((0, 1), (0, 1), size=(10, 5.5), caption=caption)
    plot.drawing.shapes += [Label((6.4, 0.7), field.x_label), Label((1, 3.8), field.y_label, upright=True)]
    for tail, tip in [((0.9, 0), (1.02, 0)), ((0, 0.9), (0, 1.04))]:
        plot.arrow(tail, tip, gap=0)
    return plot.drawing


def _states(field: States) -> str:
    """The number of states is the student's to choose, so the boxes have no cells."""
    parts = [
        (r"Start $\pi$", "one entry for each state", 3.4),
        ("Transitions $A$", "from the row to the column", 5),
        (r"Emissions $\varphi$", f"columns: {', '.join(field.observations)}", 5),
    ]
    boxes = [
        rf"\Captioned{{\Frame{{{width}cm}}{{3.6cm}}}}{{{inline(name)}\break {inline(note)}}}"
        for name, note, width in parts
    ]
    return r"\Flow11{" + r"\hskip.6em".join(boxes) + "}"

"""A student's answer, to look at. What does not fit its field is shown as the text that it is."""

import cmath
import json
import math
import re
from itertools import cycle
from typing import Any

from markupsafe import Markup

from generator.document import Dash
from generator.html.assets import template
from generator.html.blocks import block_html
from graders.base import Json, is_blank
from graders.fields import Arrows, Box, Canvas, Field, Fields, Grid, Options, Picks, States

_ARROW = re.compile(r"(.+?)->(.+)")
_DASHES: list[Dash] = ["solid", "dashed", "dotted"]


def answer_html(field: Field, answer: Json) -> Markup:
    try:
        if is_blank(answer):
            return _view("blank")
        return _fitted(field, answer) or _view("typed", _as_text(answer))
    except RecursionError:
        return _view("typed", "An answer nested too deeply to show.")


def _view(name: str, *values: Any) -> Markup:
    return Markup(getattr(template("answers.html").module, name)(*values))


def _as_text(answer: Json) -> str:
    text = answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False, default=str)
    # Half a surrogate pair is valid JSON, but cannot be written to a file.
    return text.encode(errors="replace").decode()


def _fitted(field: Field, answer: Json) -> Markup | None:
    match field:
        case Box():
            return _view("box", field, _as_text(answer))
        case Grid():
            rows = [answer] if field.rows is None else answer
            return _grid(field.label, field.columns, field.rows or [""], rows)
        case Options():
            ticked = [_index(field.values, value) for value in (answer if isinstance(answer, list) else [answer])]
            return None if None in ticked else _view("options", field, ticked)
        case Picks() if isinstance(answer, list) and len(answer) == len(field.items):
            picked = [(_index(field.values, value), "" if is_blank(value) else _as_text(value)) for value in answer]
            return _view("picks", field, picked)
        case Arrows() if isinstance(answer, list):
            return _graph(field, answer)
        case Canvas() if isinstance(answer, dict) and answer.keys() <= set(field.curves):
            return _sketch(field, answer)
        case States() if isinstance(answer, dict) and answer.keys() == {"pi", "A", "phi"}:
            return _model(field, answer)
        case Fields() if isinstance(answer, dict) and answer.keys() <= {member.name for member in field.members}:
            return _view("members", [(m.label, answer_html(m.field, answer.get(m.name))) for m in field.members])
    return None


def _index(values: list[Any], answer: Json) -> int | None:
    return next((i for i, value in enumerate(values) if type(value) is type(answer) and value == answer), None)


def _grid(label: str, columns: list[str], names: list[str], rows: Json) -> Markup | None:
    if not isinstance(rows, list) or len(rows) != len(names):
        return None
    if not all(isinstance(row, list) and len(row) == len(columns) for row in rows):
        return None
    cells = [["" if entry is None else _as_text(entry) for entry in row] for row in rows]
    return _view("grid", label, columns, names, cells)


def _model(field: States, answer: dict[str, Json]) -> Markup | None:
    if not isinstance(answer["pi"], list):
        return None
    states = [str(number + 1) for number in range(len(answer["pi"]))]
    grids = [
        _grid(r"$\pi$", states, [""], [answer["pi"]]),
        _grid("$A$", states, states, answer["A"]),
        _grid(r"$\varphi$", field.observations, states, answer["phi"]),
    ]
    return _view("members", [("", grid) for grid in grids]) if all(grids) else None


def _graph(field: Arrows, answer: list[Json]) -> Markup | None:
    from generator.figures import Figure

    matches = [_ARROW.fullmatch(edge) if isinstance(edge, str) and len(edge) < 200 else None for edge in answer]
    edges = [(match[1].strip(), match[2].strip()) for match in matches if match]
    if len(edges) < len(answer) or not all(a != b and {a, b} <= set(field.nodes) for a, b in edges):
        return None
    count = len(field.nodes)
    radius = max(1.3, 0.3 * count)
    middle = complex(radius + 0.6, radius + 0.6)
    around = (middle + cmath.rect(radius, math.pi / 2 - math.tau * i / count) for i in range(count))
    places = {node: (z.real, z.imag) for node, z in zip(field.nodes, around, strict=True)}
    edges = list(dict.fromkeys(edges))
    figure = Figure(2 * middle.real, 2 * middle.imag, ", ".join(f"{tail}\u00a0→\u00a0{head}" for tail, head in edges))
    for tail, head in edges:
        figure.arrow(places[tail], places[head])
    for node, place in places.items():
        figure.node(place, node)
    return block_html(figure.drawing)


def _sketch(field: Canvas, answer: dict[str, Json]) -> Markup | None:
    from generator.figures import Plot

    plot = Plot((0, 1), (0, 1), x_label=field.x_label, y_label=field.y_label)
    for number, (name, dash) in enumerate(zip(field.curves, cycle(_DASHES))):
        drawn = answer.get(name) or []
        if not isinstance(drawn, list) or not all(isinstance(point, list) for point in drawn):
            return None
        try:
            points = [(float(x), float(y)) for x, y in drawn]
        except (TypeError, ValueError, OverflowError):
            return None
        if not all(0 <= x <= 1 and 0 <= y <= 1 for x, y in points):
            return None
        grey = 0.5 * (number >= len(_DASHES))
        plot.curve([x for x, _ in points], [y for _, y in points], name, dash=dash, grey=grey)
        if len(points) == 1:
            plot.mark(points[0])
    return block_html(plot.drawing)

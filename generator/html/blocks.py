"""Prose, tables and figures as HTML."""

from collections.abc import Iterable
from functools import lru_cache

import msgspec
from markupsafe import Markup

from generator.document import Block, Circle, Drawing, Label, Line, Prose, Tabular
from generator.html.maths import NUMBER, mathml
from generator.html.text import markup_html, prose_html

# As on paper, where an em of 11 pt type is 0.39 cm. So a figure grows with large print.
_EM_PER_CM = 2.6
_CM_PER_POINT = 0.035
_DASHES = {"solid": "", "dashed": ' stroke-dasharray=".18 .1"', "dotted": ' stroke-dasharray=".01 .09"'}


def blocks_html(blocks: Iterable[Block]) -> Markup:
    return Markup("".join(map(block_html, blocks)))


def block_html(block: Block) -> Markup:
    return prose_html(block.text) if isinstance(block, Prose) else _drawn(msgspec.msgpack.encode(block))


@lru_cache(maxsize=1 << 10)
def _drawn(packed: bytes) -> Markup:
    block = msgspec.msgpack.decode(packed, type=Tabular | Drawing)
    return Markup(_table(block) if isinstance(block, Tabular) else _figure(block))


def _table(table: Tabular) -> str:
    def row(tag: str, cells: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{_cell(cell)}</{tag}>" for cell in cells) + "</tr>"

    head = f"<thead>{row('th', table.header)}</thead>" if table.header else ""
    body = "".join(row("td", cells) for cells in table.rows)
    return f'<div class="scrolls"><table class="data">{head}<tbody>{body}</tbody></table></div>'


def _cell(text: str) -> str:
    """Numbers are all set as maths, so that a row or an axis has one typeface."""
    return mathml(text) if NUMBER.fullmatch(text) else markup_html(text)


def _figure(drawing: Drawing) -> str:
    """Labels lie over the SVG as HTML, since Safari does not scale MathML inside it."""
    width, height = drawing.width, drawing.height
    shapes = "".join(_shape(shape) for shape in drawing.shapes if not isinstance(shape, Label))
    labels = "".join(_label(shape, width, height) for shape in drawing.shapes if isinstance(shape, Label))
    caption = f"<figcaption>{markup_html(drawing.caption)}</figcaption>" if drawing.caption else ""
    return (
        f'<figure><div class="drawing" style="--ems:{width * _EM_PER_CM:.2f}">'
        f'<svg viewBox="0 {-height:g} {width:g} {height:g}" aria-hidden="true">'
        f'<g transform="scale(1 -1)">{shapes}</g></svg>{labels}</div>{caption}</figure>'
    )


def _grey(level: float | None) -> str:
    return "none" if level is None else "#" + f"{round(level * 255):02x}" * 3


def _shape(shape: Line | Circle) -> str:
    if isinstance(shape, Circle):
        x, y = shape.centre
        return f'<circle cx="{x}" cy="{y}" r="{shape.radius}" fill="{_grey(shape.fill)}"/>'
    path = " ".join([f"{x},{y}" for x, y in shape.points]) + "z" * (shape.fill is not None)
    style = f'fill="{_grey(shape.fill)}" stroke="{_grey(shape.grey)}" stroke-width="{shape.width * _CM_PER_POINT:.3f}"'
    return f'<path d="M{path}" {style}{_DASHES[shape.dash]}/>' if shape.points else ""


def _label(label: Label, width: float, height: float) -> str:
    classes = f"at-{label.side}{' small' * label.small}{' upright' * label.upright}"
    place = f"left:{label.at[0] / width:.2%};top:{1 - label.at[1] / height:.2%}"
    return f'<span class="{classes}" style="{place}">{_cell(label.text)}</span>'

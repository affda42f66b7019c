"""A paper or a key as TeX source."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from generator.document import Block, Booklet, Cover, Drawing, Part, Prose, Section, Solution, Worked
from generator.pdf import cover as front
from generator.pdf.answer_boxes import answer_space
from generator.pdf.characters import Unprintable
from generator.pdf.drawing import figure
from generator.pdf.engine import Fault, Place
from generator.pdf.tables import table
from generator.pdf.text import inline, prose

# A penalty is what it costs to break the page there. To leave half a page empty costs 800.
_BEFORE_PART = r"\par\penalty0 \vskip13pt minus3pt "
_BEFORE_FIRST_PART = r"\par\penalty1400 \vskip10pt "


def booklet(cover: Cover, document: Booklet, *, is_preview: bool = False) -> Iterator[tuple[Place, str]]:
    """Pieces of source, each with the place that it sets."""
    copy, is_key = document.copy, document.solution is not None
    place = Place(copy.id, "")
    try:
        yield place, front.begin(cover, large_print=copy.large_print and not is_key)
        yield place, front.running(cover, copy, is_key=is_key)
        if not is_preview:
            yield place, front.title(cover, "Answer key" * is_key)
            yield place, "" if is_key and copy.name is None else front.owner(copy)
            yield place, "" if is_key else front.instructions(cover)
        for section in document.paper.sections:
            for name, piece in _section(cover, section, document.solution):
                place = Place(copy.id, name)
                yield from ((place, source) for source in piece)
        place = Place(copy.id, "")
        yield place, ("" if is_preview else front.grade_table(cover)) + r"\End"
    except Unprintable as error:
        raise Fault(place, str(error)) from None


def _section(cover: Cover, section: Section, solution: Solution | None) -> Iterator[tuple[str, Iterable[str]]]:
    parts = [item.name for item in section.items if isinstance(item, Part)]
    yield str(section.number), _heading(section, front.worth(cover, parts))
    blocks: list[Block] = []
    is_first = True
    for item in section.items:
        if not isinstance(item, Part):
            blocks.append(item)
            continue
        if blocks:
            yield f"{item.name}-", _introduction(blocks, "" if is_first else _BEFORE_PART)
        gap = _BEFORE_FIRST_PART if blocks else "" if is_first else _BEFORE_PART
        yield item.name, _part(item, gap, front.worth(cover, [item.name]), solution[item.name] if solution else None)
        blocks, is_first = [], False
    if blocks:
        yield str(section.number), _introduction(blocks, "" if is_first else _BEFORE_PART)


def _heading(section: Section, points: str) -> Iterator[str]:
    title = rf": {inline(section.title, 'bold')}" if section.title else ""
    yield rf"\Question{{{section.number}}}{{{title}}}{{{points}}}"


def _introduction(blocks: Sequence[Block], gap: str) -> Iterator[str]:
    yield gap
    yield rf"{{\interlinepenalty1500 {_blocks(blocks)}\par}}"


def _blocks(blocks: Sequence[Block]) -> str:
    """A table or figure stays with the sentence that announces it. Figures in a row stand side by side."""
    pieces = []
    for kind, group in groupby(blocks, type):
        if kind is Drawing:
            figures = "\\Next\n".join(figure(block) for block in group if isinstance(block, Drawing))
            pieces.append((r"\par\penalty3000\vskip8pt", rf"\Flow11{{{figures}}}\kern2pt"))
            continue
        for block in group:
            if isinstance(block, Prose):
                pieces.append(("" if block.text.startswith("$$") else r"\Gap5 ", prose(block.text)))
            elif not isinstance(block, Drawing):
                pieces.append((r"\par\penalty3000\vskip8pt", table(block) + r"\kern4pt"))
    return "\n".join(gap * bool(number) + source for number, (gap, source) in enumerate(pieces))


def _part(part: Part, gap: str, points: str, worked: Worked | None) -> Iterator[str]:
    yield gap
    source = rf"\Part {part.name[-1]}{{{points}}}{{{prose(part.prompt)}}}"
    if part.hint:
        source += rf"\Hint{{{inline(part.hint)}}}"
    source += _worked(worked) if worked else answer_space(part.field, part.space)
    yield source + r"\EndPart"


def _worked(worked: Worked) -> str:
    working = rf"\Working {_blocks(worked.working)}" if worked.working else ""
    key = prose(worked.answer)
    if any(point not in worked.answer for point in worked.marking_points):
        points = r"\Gap1".join(rf"\Item{{{prose(point)}}}" for point in worked.marking_points)
        key += rf"\Gap5{{\Small{{\Bold Marking points}}\Tie1{points}}}"
    return rf"{working}\Key{{{key}}}"

"""The document model: what the record stores of a paper, and what the PDF and HTML renderers draw.

All text is markup (see `markup`), except in `Cover`, where it is plain. A `Paper` holds no key; a `Solution` does.
"""

from typing import Literal

from msgspec import Struct

from graders.fields import Field

Point = tuple[float, float]
Dash = Literal["solid", "dashed", "dotted"]
Anchor = Literal["centre", "left", "right", "above", "below"]


class _Node(Struct, tag_field="node", tag=str.lower, omit_defaults=True):
    pass


class Line(_Node):
    """A path in centimetres from the bottom left. `width` is in points; `grey` and `fill` run from 0 (black) to 1."""

    points: list[Point]
    width: float = 0.6
    dash: Dash = "solid"
    grey: float = 0
    fill: float | None = None


class Circle(_Node):
    centre: Point
    radius: float
    fill: float | None = None


class Label(_Node):
    """Text whose place is `side` of the point `at`. `upright` turns it to read upwards."""

    at: Point
    text: str
    side: Anchor = "centre"
    small: bool = False
    upright: bool = False


class Drawing(_Node):
    """Shapes, drawn in order, within `width` by `height` centimetres. The caption is printed below."""

    width: float
    height: float
    shapes: list[Line | Circle | Label]
    caption: str = ""


class Tabular(_Node):
    rows: list[list[str]]
    header: list[str] = []


class Prose(_Node):
    text: str


Block = Prose | Tabular | Drawing


class Part(_Node):
    """`name` is like "2b". `space` is the room to work in, in centimetres."""

    name: str
    prompt: str
    hint: str
    field: Field
    space: float


class Section(Struct):
    """One numbered question."""

    number: int
    title: str
    items: list[Block | Part]


class Paper(Struct):
    sections: list[Section]

    @property
    def parts(self) -> list[Part]:
        return [item for section in self.sections for item in section.items if isinstance(item, Part)]


class Worked(Struct):
    """One part's working and its key."""

    working: list[Block]
    answer: str
    marking_points: list[str] = []


Solution = dict[str, Worked]


class Cover(Struct):
    """What all papers of an exam share. `points` has each part's, as printed; `grading` explains the grade."""

    title: str
    date: str
    duration: str
    instructions: str
    paper_size: Literal["A4", "Letter"]
    points: dict[str, str]
    total: str
    bonus: list[str]
    grading: list[str]


class Copy(Struct):
    """Whose paper it is. `id` is the student's; a spare has an id of its own and no name."""

    id: str
    code: str
    name: str | None
    large_print: bool = False


class Booklet(Struct):
    """One document to typeset: a paper or, with its solution, a key."""

    copy: Copy
    paper: Paper
    solution: Solution | None = None

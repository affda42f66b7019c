"""The points in a rubric file: a grid of questions by letters, or a list of parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, pairwise

from graders.errors import Unreadable
from graders.parts import part_name, question_of
from graders.rounding import decimal_text
from graders.tables import Row, cell_number, heading

MAX_POINTS = 10_000
POINTS_UNIT = r"points?|pts?\.?|marks?|punkte?|pkt\.?|punt(?:en)?|p\.?"
_POINTS_HEADING = re.compile(
    r"(max|maximum|maximale?|aantal)?(points?|pts|marks?|score|punkte|punktzahl|punten|partialgrades?)(possible|max)?"
    r"|max|maximum|weight|worth|gewicht"
)
_QUESTION_HEADINGS = {"question", "q", "exercise", "problem", "aufgabe", "frage", "vraag", "opgave"}
_PART_HEADINGS = {
    "part",
    "parts",
    "letter",
    "item",
    "subquestion",
    "teil",
    "teilaufgabe",
    "onderdeel",
    "deelvraag",
    "deel",
}
_TOTAL = re.compile(r"(total|sum|summe|gesamt|totaal|som)(points|punkte|punktzahl|punten)?")
_LETTER = re.compile(r"(?:(?:part|teil|onderdeel|deel) )?\(?([a-z])[).]?", re.IGNORECASE)
_NO_PART = ("", "-", "–", "—")
_WORD = re.compile(r"(?:(?:question|aufgabe|vraag|opgave|part) (?=[0-9(]))?\S+", re.IGNORECASE)


def points_in(text: str) -> Fraction | None:
    """The number in '2,5', '3 points' or '1/3'."""
    above, slash, below = re.sub(rf" ?(?:{POINTS_UNIT})$", "", text, flags=re.IGNORECASE).partition("/")
    number, divisor = cell_number(above), cell_number(below) if slash else Fraction(1)
    return number / divisor if number is not None and divisor else None


def _label(text: str) -> str | None:
    """What heads a row or column: a part, a question's number, a letter, or 'total'."""
    if letter := _LETTER.fullmatch(text):
        return letter[1].lower()
    if (number := cell_number(text)) and number.denominator == 1:
        return part_name(str(number))
    return "total" if _TOTAL.fullmatch(heading(text)) else part_name(text)


def _cells(row: Row) -> list[str]:
    """A line that no separator cuts is cut at its spaces."""
    return row.cells if len(row.filled) > 1 else _WORD.findall(row.text) or row.cells


def _first(cells: list[str]) -> int:
    return next((column for column, cell in enumerate(cells) if cell), 0)


@dataclass
class PointsReader:
    """Is offered a rubric's rows one by one, and takes those that belong to its table of points."""

    exam_parts: Sequence[str] = ()
    points: dict[str, Fraction] = field(default_factory=dict)
    _lines: dict[str, int] = field(default_factory=dict)
    _grid: dict[int, str] = field(default_factory=dict)  # the label of each column
    _full_row: Row | None = None
    _list: tuple[list[int], int] | None = None  # the columns that name the part, and the column of points
    _headings: list[str] = field(default_factory=list)
    _question: str = ""

    def take(self, row: Row) -> bool:
        """Whether the row was part of the table. Raises Unreadable for one that is, but is wrong."""
        cells = _cells(row)
        if self._grid and self._take_grid_row(row, cells):
            return True
        if self._grid and self.points:
            return False
        self._grid = {}  # it was a title such as "Exam 1"
        if not self.points and (self._take_list_header(cells) or self._take_grid_header(cells)):
            return True
        if _LETTER.fullmatch(cells[_first(cells)]) and not self._list and points_in(cells[-1] or row.filled[-1]):
            raise Unreadable("This row of a grid needs a header right above it that numbers the questions 1, 2, 3.")
        return self._take_list_row(row, cells)

    def without_remarks(self, row: Row) -> Row:
        """A setting written in the list's two columns, without any words in its other columns."""
        if not self._list:
            return row
        naming, column = self._list
        name, value = row.cell(naming[0]), row.cell(column)
        others = {n: cell for n, cell in enumerate(row.cells) if cell and n not in (naming[0], column)}
        are_remarks = all(any(self._headings[n : n + 1]) and cell[0].isalpha() for n, cell in others.items())
        if name and value and are_remarks and value.count("(") == value.count(")"):
            return Row(row.line, [name, value], f"{name}\t{value}")
        return row

    def _take_list_header(self, cells: list[str]) -> bool:
        headings = [heading(cell) for cell in cells]
        names = [n for words in (_QUESTION_HEADINGS, _PART_HEADINGS) for n, h in enumerate(headings) if h in words]
        points = [n for n, text in enumerate(headings) if _POINTS_HEADING.fullmatch(text)]
        if names and len(points) > 1:
            raise Unreadable(f"Both '{cells[points[0]]}' and '{cells[points[1]]}' could hold the points. Keep one.")
        if names and points:
            self._list, self._headings = (names, points[0]), headings
        return bool(names and points)

    def _take_grid_header(self, cells: list[str]) -> bool:
        labels = {column: _label(cell) for column, cell in enumerate(cells) if cell}
        named = {column: label for column, label in labels.items() if label}
        if named and named[min(named)] in ("total", "q"):
            del named[min(named)]
        series = [label for label in named.values() if label != "total"]
        if self._list or not series or any(column > min(named) for column in labels.keys() - named.keys()):
            return False
        numbers = [str(n) for n in range(1, len(series) + 1)]
        of_parts = len(series) > 1 and all(label[0].isdigit() and label[-1].isalpha() for label in series)
        if of_parts or series in (numbers, list("abcdefghijklmnopqrstuvwxyz"[: len(series)])):
            self._grid = named
        return bool(self._grid)

    def _take_grid_row(self, row: Row, cells: list[str]) -> bool:
        start = _first(cells)
        columns = list(self._grid.values())
        if not columns[0].isdigit() and not columns[0].isalpha():  # whole parts above, and one row of points
            if self.points or not (_POINTS_HEADING.fullmatch(heading(cells[start])) or points_in(cells[start])):
                return False
            label, start = "", start - (points_in(cells[start]) is not None)
        else:
            label = _label(cells[start]) or ""
            if label != "total" and not (
                len(label) == 1 and label.isalpha() if columns[0].isdigit() else label.isdigit()
            ):
                return False
        values = {column: cell for column, cell in enumerate(cells) if column > start and cell}
        if len(row.filled) == 1:
            placed = list(self._place_by_spaces(row, label, list(values.values())))
        else:
            shift = max(0, start + 1 - min(self._grid))  # a pasted header may have lost its empty corner
            placed = [(self._grid.get(column - shift), cell) for column, cell in values.items()]
        if label == "total" and len(values) == 1:
            placed = [("total", cell) for cell in values.values()]
        for above, cell in placed:
            if above is None:
                raise Unreadable(f"'{cell}' stands under no heading. Write decimal points, and one cell a column.")
            if cell in _NO_PART:
                continue
            if "total" in (label, above):
                self._check_total(cell, above if label == "total" else label)
            else:
                self._add(_join(label, above), cell, row)
        return True

    def _place_by_spaces(self, row: Row, label: str, values: list[str]) -> Iterator[tuple[str | None, str]]:
        """Spaces do not mark empty cells. A wrong guess here names a part that the exam lacks, and is refused."""
        columns = list(self._grid.values())
        in_exam = [above for above in columns if above == "total" or _join(label, above) in self.exam_parts]
        places = list(range(len(values)))
        if len(values) == len(columns):
            self._full_row = self._full_row or row
        elif len(values) == len(in_exam):
            columns = in_exam
        elif self._full_row and values:
            places = _places(row.text, self._full_row.text) or places
        for place, value in zip(places, values, strict=True):
            yield columns[place] if place < len(columns) else None, value

    def _take_list_row(self, row: Row, cells: list[str]) -> bool:
        start = _first(cells)
        if self._list and len(row.filled) > 1:
            naming, column = self._list
            names, value, after = [row.cell(n) for n in naming], row.cell(column), row.cell(column + 1)
            if len(names) == 2 and part_name(names[1]):
                names = names[1:]
            elif len(names) == 2 and _label(names[1]):  # a question's number is often written only once
                self._question = names[0] = names[0] or self._question
            if any(self._headings[column + 1 : column + 2]):
                after = ""
        else:
            rest = [cell for cell in cells[start:] if cell]
            lettered = len(rest) > 2 and bool(_LETTER.fullmatch(rest[1]))
            names, (value, after, *_) = rest[: 1 + lettered], [*rest[1 + lettered :], "", ""]
        if _label(cells[start]) == "total" and self.points:
            self._check_total(value or cells[-1], "total")
            return True
        part = part_name(" ".join(names))
        if part is None or (not self.points and not self._list and points_in(value) is None):
            return False
        if points_in(after) is not None:
            raise Unreadable(f"Part {part} has two numbers, {value} and {after}. Write one, with a decimal point.")
        self._add(part + "a" if part.isdigit() else part, value, row)
        return True

    def _add(self, part: str, cell: str, row: Row) -> None:
        points = points_in(cell)
        if points is None or not 0 <= points <= MAX_POINTS:
            raise Unreadable(f"Part {part} has '{cell}' for its points. Write a number from 0 to {MAX_POINTS:,}.")
        if part in self.points:
            raise Unreadable(f"Part {part} already has points, on line {self._lines[part]}. Keep one of the two.")
        self.points[part], self._lines[part] = points, row.line

    def _check_total(self, cell: str, of: str) -> None:
        actual = sum(
            (p for part, p in self.points.items() if of in ("total", question_of(part), part[-1])), Fraction(0)
        )
        stated = points_in(cell)
        if stated is None or decimal_text(stated) != decimal_text(actual):
            raise Unreadable(
                f"The total is given as '{cell}', but its parts add up to {decimal_text(actual)}. "
                "Correct it or remove it."
            )


def _join(one: str, other: str) -> str:
    return one + other if one.isdigit() else other + one


def _places(text: str, full_text: str) -> list[int] | None:
    """The columns of a short row's values: they line up with a full row, or each tab became a run of spaces."""
    words, full = list(_WORD.finditer(text)), list(_WORD.finditer(full_text))
    for edge in (re.Match.start, re.Match.end):
        edges = [edge(word) for word in full[1:]]
        if all(edge(word) in edges for word in words[1:]):
            return [edges.index(edge(word)) for word in words[1:]]
    tab = full[1].start() - full[0].end()
    gaps = [right.start() - left.end() for left, right in pairwise(words)]
    return None if any(gap % tab for gap in gaps) else [width // tab - 1 for width in accumulate(gaps)]

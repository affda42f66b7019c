"""A table of points, students by parts, for parts that were marked on paper."""

import re
from fractions import Fraction
from pathlib import Path

import msgspec

from generator.ids import id_key
from generator.roster_columns import check_width, has_id_heading, id_columns, is_summary, student_id
from graders.errors import Refusal
from graders.parts import part_name, question_of
from graders.rounding import decimal_text
from graders.rubrics.rubric import Rubric
from graders.tables import Row, cell_number, heading, read_sheets

# "1a (2)", "1a [max 2 points]", "1a /2"
_MAXIMUM = re.compile(
    r"\s*[(\[/]\s*(?:max\.?|out of|/)?\s*([0-9][0-9.,]*)?\s*(?:points?|pts?|p|punkte?|punten)?\.?[)\]]?$"
)


class PointsEntry(msgspec.Struct, frozen=True):
    """One cell of the table. The score is a share of the part's points."""

    student: str
    part: str
    score: Fraction
    line: int


def read_points_table(path: Path | str, rubric: Rubric) -> list[PointsEntry]:
    """Every filled cell. Ids are as written: the caller matches them to the roster."""
    path = Path(path)
    sheets = read_sheets(path, _find_header)
    entries: dict[tuple[str, str], PointsEntry] = {}
    for sheet, rows in sheets.items():
        place = f"{path}, sheet '{sheet}'" if len(sheets) > 1 else str(path)
        for entry in _read_sheet(place, rows, rubric):
            earlier = entries.setdefault((id_key(entry.student), entry.part), entry)
            if earlier.score != entry.score:
                raise Refusal(
                    f"{place}, line {entry.line}: {entry.student} already has other points for {entry.part}, "
                    f"on line {earlier.line}. Keep one of the two."
                )
    if not entries:
        raise Refusal(f"{path} has a header but no points. Fill them in, and check that the file was saved.")
    return list(entries.values())


def _heading_part(text: str) -> tuple[str | None, Fraction | None]:
    """The part that heads a column, and its maximum if the heading states one."""
    text = text[:80].lower()
    if (part := part_name(text)) or not (match := _MAXIMUM.search(text)):
        return part, None
    return part_name(text[: match.start()]), cell_number(match[1] or "")


def _student_columns(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if heading(cell) == "student"]


def _find_header(rows: list[Row]) -> Row | None:
    with_ids = (row for row in rows[:50] if has_id_heading(row) or _student_columns(row))
    return max((row for row in with_ids if _count_parts(row)), key=_count_parts, default=None)


def _count_parts(row: Row) -> int:
    return sum(_heading_part(cell)[0] is not None for cell in row.filled)


def _part_columns(place: str, header: Row, rubric: Rubric) -> dict[int, str]:
    place = f"{place}, line {header.line}"
    headed = [_heading_part(cell) for cell in header.cells]
    parts: dict[int, str] = {}
    for column, (name, maximum) in enumerate(headed):
        title = header.cells[column]
        if name is None and not re.match(r"q?[0-9]", heading(title)):
            continue
        if name and name.isdigit() and any(other and other != name == question_of(other) for other, _ in headed):
            continue  # a question's subtotal beside its parts
        meant = [part for part in rubric.points if name in (part, question_of(part))]
        if len(meant) != 1:
            raise Refusal(
                f"{place}: the column '{title}' is not one part of the exam. "
                f"Remove it, or head it with one of: {', '.join(meant or rubric.points)}."
            )
        (part,) = meant
        if part in parts.values():
            raise Refusal(f"{place}: two columns hold the points for {part}. Keep one.")
        if maximum is not None and decimal_text(maximum) != decimal_text(rubric.points[part]):
            raise Refusal(
                f"{place}: the column '{title}' is marked out of {decimal_text(maximum)}, but the rubric gives "
                f"{part} {decimal_text(rubric.points[part])}. Make the two agree."
            )
        parts[column] = part
    return parts


def _read_sheet(place: str, rows: list[Row], rubric: Rubric) -> list[PointsEntry]:
    header = _find_header(rows)
    if header is None:
        raise Refusal(
            f"{place} is not a table of points. It needs a header with the student's id and the parts, "
            f"such as 'id,{','.join(list(rubric.points)[:3])}'."
        )
    rows = [row for row in rows[rows.index(header) + 1 :] if row.filled != header.filled]
    ids = id_columns(header, rows) or _student_columns(header)
    if len(ids) != 1:
        raise Refusal(
            f"{place}, line {header.line}: it is not clear which column holds the ids. Keep one, headed 'id'."
        )
    parts, entries = _part_columns(place, header, rubric), []
    for row in rows:
        student = student_id(row.cell(ids[0]))
        cells = {part: row.cell(column) for column, part in parts.items() if row.cell(column)}
        labels = [student] if student else [cell for cell in row.filled if any(map(str.isalpha, cell))]
        all_full = all(cell_number(cell) == rubric.points[part] for part, cell in cells.items())
        if labels and all(is_summary(label) or (all_full and heading(label) == "max") for label in labels):
            continue
        check_width(place, header, row)
        if cells and not student:
            raise Refusal(f"{place}, line {row.line}: the row has points but no id. Fill it in, or delete the row.")
        for part, cell in cells.items():
            points, most = cell_number(cell), rubric.points[part]
            if points is None or not 0 <= points <= most:
                raise Refusal(
                    f"{place}, line {row.line}, column {part}: {student} has '{cell[:40]}'. "
                    f"Write a number from 0 to {decimal_text(most)}, or leave the cell empty."
                )
            entries.append(PointsEntry(student, part, points / most if most else Fraction(0), row.line))
    return entries

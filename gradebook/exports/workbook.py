"""The results as an Excel workbook: grades, points by part, and the rubric."""

import io
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

import xlsxwriter

from generator.files import write_file
from gradebook.result_files import SAMPLE_NOTICE
from gradebook.results import Gradebook, Result

Cell = str | Fraction | None
_WIDEST = 60


def write_workbook(book: Gradebook, out: Path) -> None:
    parts = list(book.results[0].parts)
    sheets: dict[str, list[Sequence[Cell]]] = {
        "Grades": [
            ["id", "name", "status", "points", "grade", "passed", "adjustment", "reason"],
            *map(_grade, book.results),
        ],
        "Points": [["id", "name", "status", *parts], *map(_points, book.results)],
        "Rubric": [["part", "points", "note"], *_rubric(book, parts)],
    }
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        header = workbook.add_format({"bold": True, "bottom": 1})
        two_places = workbook.add_format({"num_format": "0.0#"})
        for name, rows in sheets.items():
            if book.sample:
                rows[0] = [*rows[0], SAMPLE_NOTICE]
            sheet = workbook.add_worksheet(name)
            for y, row in enumerate(rows):
                for x, cell in enumerate(row):
                    if isinstance(cell, Fraction):
                        sheet.write_number(y, x, float(cell), two_places if cell.denominator > 1 else None)
                    elif cell:
                        sheet.write_string(y, x, cell, None if y else header)
            for x in range(len(rows[0])):
                texts = (row[x] for row in rows if x < len(row))
                sheet.set_column(x, x, min(_WIDEST, 4 + max(len(text) for text in texts if isinstance(text, str))))
            sheet.freeze_panes(1, 0 if name == "Rubric" else 2)
            if name != "Rubric":
                sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
    write_file(out, content.getvalue())


def _grade(result: Result) -> list[Cell]:
    grade, row = result.grade, _identity(result)
    if grade:
        passed = None if grade.passed is None else "yes" if grade.passed else "no"
        row += [result.points, grade.text if grade.value is None else grade.value, passed]
        row += [result.adjusted if result.adjustments else None, " ".join(a.reason for a in result.adjustments)]
    return row


def _points(result: Result) -> list[Cell]:
    return _identity(result) + [part.points for part in result.parts.values() if result.grade]


def _identity(result: Result) -> list[Cell]:
    return [result.student.id, result.student.name, result.status.value]


def _rubric(book: Gradebook, parts: list[str]) -> Iterable[Sequence[Cell]]:
    rulings = {"void": "voided", "everyone": "given to everyone", None: ""}
    for part in parts:
        note = rulings[book.rulings.get(part)] or "bonus" * (part in book.rubric.bonus)
        yield [part, book.rubric.points.get(part, Fraction(0)), note]
    yield ["total", book.rubric.total]
    yield from ([None, None, sentence] for sentence in book.rubric.describe())

"""Writes results/grades.csv and results/marks.json."""

import csv
import io
import shutil
from collections.abc import Iterable
from pathlib import Path

import msgspec

from generator.files import private_folder, write_file
from gradebook.results import Gradebook, Result, Standing
from graders.rounding import decimal_text

SAMPLE_NOTICE = "SAMPLE: these results come from simulated answers, not from students' work."
_PLACES = 4


def spreadsheet_text(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def write_results(folder: Path, book: Gradebook) -> bool:
    """Call it under the folder's lock. True if that removed a report, which showed earlier marks."""
    results = private_folder(folder / "results")
    files = {results / "marks.json": _marks_json(book), results / "grades.csv": _grades_csv(book)}
    changed = {path: content for path, content in files.items() if not path.exists() or path.read_bytes() != content}
    outdated = [path for path in (results / "report.html", results / "feedback") if changed and path.exists()]
    for path in outdated:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for path, content in changed.items():
        write_file(path, content)
    return bool(outdated)


def _marks_json(book: Gradebook) -> bytes:
    students = {
        result.student.id: {
            name: {
                "status": part.mark.status,
                "points": float(part.points),
                "max": float(part.maximum),
                "feedback": part.mark.feedback,
                "read": part.mark.read,
                "mistake": part.mark.mistake,
            }
            for name, part in result.parts.items()
        }
        for result in book.results
    }
    return msgspec.json.format(msgspec.json.encode({"sample": book.sample, "students": students}), indent=1)


def _grades_csv(book: Gradebook) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    parts = list(book.results[0].parts) if book.results else []
    writer.writerow(["id", "name", "status", "points", "grade", "passed", "maximum", "adjustment", "note", *parts])
    writer.writerows(_row(result, book) for result in book.results)
    # The byte-order mark makes Excel read names rightly.
    return text.getvalue().encode("utf-8-sig")


def _row(result: Result, book: Gradebook) -> Iterable[str]:
    grade, waiting = result.grade, result.waiting
    notes = [SAMPLE_NOTICE] * book.sample + [adjustment.reason for adjustment in result.adjustments]
    notes += ["A file is held."] * (result.status is Standing.HELD) + [f"To review: {', '.join(waiting)}."] * bool(
        waiting
    )
    yield from (result.student.id, spreadsheet_text(result.student.name), result.status)
    yield "" if result.points is None else decimal_text(result.points, _PLACES)
    yield grade.text if grade else ""
    yield "" if not grade or grade.passed is None else "yes" if grade.passed else "no"
    yield decimal_text(book.rubric.total, _PLACES)
    yield decimal_text(result.adjusted, _PLACES) if result.adjustments else ""
    yield spreadsheet_text(" ".join(notes))
    for name, part in result.parts.items():
        yield "" if result.points is None or name in waiting else decimal_text(part.points, _PLACES)

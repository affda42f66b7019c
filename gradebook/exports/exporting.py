"""`export`: final grades for a learning platform, a workbook, or the feedback pages in one zip."""

import csv
import io
import re
import zipfile
from fractions import Fraction
from pathlib import Path

from generator.edits import unapplied_edits
from generator.files import prepare_output, replacing, write_file
from generator.ids import id_key
from generator.record import FILE_NAME, Record
from generator.roster import read_roster
from gradebook.exports.platforms import PLATFORMS, Row, Upload, Wish, participant_number
from gradebook.result_files import SAMPLE_NOTICE, spreadsheet_text
from gradebook.results import Gradebook, Result, Standing, read_gradebook
from graders.errors import Refusal
from graders.rounding import decimal_text


def export(
    folder: Path, to: str, out: Path, *, column: str = "", value: str = "grade", roster: Path | None = None
) -> list[str]:
    """Writes `out`, and gives the lines that say what is in it and who is not."""
    with Record(folder) as record:
        needed = [folder / FILE_NAME, roster, Path(record.setting("rubric file", str, ""))]
        if out.resolve() in [path.resolve() for path in needed if path]:
            raise Refusal(f"{out} is needed as it is. Give another --out.")
        prepare_output(out, {"xlsx": ".xlsx", "feedback": ".zip"}.get(to, ".csv"))
        book, reminders = read_gradebook(record), unapplied_edits(record)
        rows = _roster_rows(book, roster)
        if to == "xlsx":
            from gradebook.exports.workbook import write_workbook

            write_workbook(book, out)
            lines = [f"Wrote {out}, with {len(book.final)} final grades."]
        elif to == "feedback":
            lines = _pack_feedback(record, book, rows, out)
        else:
            lines = _write_upload(book, rows, to, out, column, value)
    for status in (Standing.REVIEW, Standing.HELD, Standing.ABSENT):
        if missing := [result for result in book.results if result.status is status]:
            lines.append(f"No grade ({status}): {_named(missing)}.")
    return [SAMPLE_NOTICE] * book.sample + lines + reminders


def _named(results: list[Result]) -> str:
    return ", ".join(f"{result.student.name} ({result.student.id})" for result in results)


def _roster_rows(book: Gradebook, roster: Path | None) -> dict[str, Row]:
    students = read_roster(roster).students if roster else [result.student for result in book.results]
    listed = {id_key(student.id): student for student in students}
    found: dict[str, Row] = {result.student.id: {} for result in book.results}
    for id in found:
        if student := listed.get(id_key(id)):
            # A spreadsheet drops an id's leading zeros, and the platform would not know it without them.
            whole = max(student.id, id, key=len)
            found[id] = {title: whole if cell == student.id else cell for title, cell in student.row.items()}
    if not any(found.values()):
        raise Refusal(f"None of the ids in {roster or 'the roster'} is a student of this exam. Is it this course's?")
    return found


def _write_upload(book: Gradebook, rows: dict[str, Row], to: str, out: Path, column: str, value: str) -> list[str]:
    ends = [book.rubric.grade(points).value for points in (Fraction(0), book.rubric.total)]
    top = {"points": book.rubric.total, "percentage": Fraction(100)}.get(value) or max(filter(None, ends), default=None)
    # A rehearsal goes to a column of its own, so that it can overwrite no real grade.
    wish = Wish("SAMPLE " * book.sample + (column or book.title), bool(column) or book.sample, letters=top is None)
    upload = PLATFORMS[to](fullest := max(rows.values(), key=len), wish)
    keyed = {
        r.student.id: r for r in book.final if any(rows[r.student.id].get(key, "").strip("#") for key in upload.keys)
    }
    if not keyed:
        raise Refusal("No student on that roster has a final grade yet. Run `grade`, then `review` for what waits.")
    cells = {id: _cell(result, book, value) for id, result in keyed.items()}
    lines = [f"Wrote {out}: {len(cells)} students, with their {value} in the column '{upload.column}'.", upload.advice]
    if column and not any(title.startswith(upload.column) for title in fullest):
        lines.append("The roster has no such column. Check the name, unless it is meant to be a new one.")
    if top and upload.maximum is not None and top != upload.maximum:
        scales = (
            f"'{upload.column}' is out of {decimal_text(upload.maximum)} and the {value} out of {decimal_text(top)}"
        )
        if max(map(Fraction, cells.values())) > upload.maximum:
            raise Refusal(f"{scales}, so some would be cut off or skipped. Change that maximum, or --value.")
        lines.append(f"Mind that {scales}.")
    write_file(out, _csv(upload, [(rows[id], cell) for id, cell in cells.items()], top))
    if unkeyed := [result for result in book.final if result.student.id not in keyed]:
        lines.append(f"Left out, with no '{upload.keys[0]}': {_named(unkeyed)}. Give a newer export with --roster.")
    return lines


def _cell(result: Result, book: Gradebook, value: str) -> str:
    assert result.grade and result.points is not None
    if value == "grade":
        return result.grade.text
    return decimal_text(result.points * (100 / book.rubric.total if value == "percentage" else 1))


def _csv(upload: Upload, grades: list[tuple[Row, str]], top: Fraction | None) -> bytes:
    def cells(row: Row, columns: list[str]) -> list[str]:
        texts = (upload.made[name](row) if name in upload.made else row.get(name, "") for name in columns)
        # Moodle's "-" for no date stays as it is. Its reader takes a backslash before a quote for an escape.
        return [text if text == "-" else spreadsheet_text(re.sub(r'\\+(?="|$)', "", text)) for text in texts]

    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL if upload.quote_all else csv.QUOTE_MINIMAL)
    writer.writerow([*upload.before, spreadsheet_text(upload.column), *upload.after])
    if upload.maximum_row and top:
        writer.writerow([upload.maximum_row, *[""] * (len(upload.before) - 1), decimal_text(top)])
    writer.writerows([*cells(row, upload.before), grade, *cells(row, upload.after)] for row, grade in grades)
    return text.getvalue().encode(upload.encoding)


def _pack_feedback(record: Record, book: Gradebook, rows: dict[str, Row], out: Path) -> list[str]:
    from gradebook.reports.feedback import feedback_page

    with replacing(out) as path, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for result in book.final:
            name = " ".join(re.sub(r"[^\w -]|_", " ", re.sub("['\"`]", "", result.student.name)).split())[:80]
            # Moodle hands files out by the names that it gives to submissions.
            number = participant_number(rows[result.student.id])
            ending = f"{number}_assignsubmission_file_feedback" if number else result.student.id
            archive.writestr(f"{name}_{ending}{'_SAMPLE' * book.sample}.html", feedback_page(record, book, result))
    return [f"Wrote {out}, with {len(book.final)} feedback pages."]

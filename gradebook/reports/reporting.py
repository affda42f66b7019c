"""`report`: writes each student's feedback page, and the class report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from generator.edits import unapplied_edits
from generator.files import locked, private_folder, write_file
from generator.parallel import Progress, in_batches, silent
from generator.record import Record
from gradebook.analysis.responses import Response, responses_to
from gradebook.analysis.sitting import Sitting, columns_of
from gradebook.reports.class_report import Findings, findings_in, report_page
from gradebook.reports.feedback import feedback_page
from gradebook.result_files import SAMPLE_NOTICE, write_results
from gradebook.results import Gradebook, Result, read_gradebook


def write_reports(folder: Path, progress: Progress = silent) -> list[str]:
    """Gives the lines that say what was written and what was found."""
    pages, report = folder / "results" / "feedback", folder / "results" / "report.html"
    with Record(folder) as record, locked(folder):
        book = read_gradebook(record, progress=progress)
        write_results(folder, book)
        sat = [result for result in book.results if result.points is not None]
        for stale in set(private_folder(pages).glob("*.html")) - {_page_of(pages, result) for result in sat}:
            stale.unlink()
        # Workers are handed their results, so a mark given meanwhile cannot set a page apart from grades.csv.
        work = partial(_write_pages, folder, pages, replace(book, results=[]))
        rows = [row for rows in in_batches(work, sat, "Writing feedback", progress, least=60, most=200) for row in rows]
        sitting = Sitting(columns_of(record.exam, record.draws(sat[0].paper), book) if sat else [], rows)
        findings = findings_in(sitting)
        write_file(report, report_page(record, book, sat, sitting, findings))
        reminders = unapplied_edits(record)
    lines = [SAMPLE_NOTICE] * book.sample + [f"Feedback pages: {len(sat)}, in {pages}."]
    if unfinished := len(sat) - len(book.final):
        lines.append(f"Pages with no grade yet: {unfinished}. Settle these with `examsmith review`.")
    return [*lines, f"The class report is {report}.", *_alerts(findings), *reminders]


def _page_of(pages: Path, result: Result) -> Path:
    return pages / f"{result.student.id}.html"


def _write_pages(folder: Path, pages: Path, book: Gradebook, results: Sequence[Result]) -> list[list[Response]]:
    """Also gives each student's responses, which take as long to work out as the pages do."""
    rows = []
    with Record(folder) as record:
        for result in results:
            write_file(_page_of(pages, result), feedback_page(record, book, result))
            rows.append([r for drawn in record.draws(result.paper) for r in responses_to(drawn, result.parts)])
    return rows


def _alerts(findings: Findings) -> list[str]:
    lines = [f"  Check the key of {', '.join(key.parts)} ({key.variant or 'all variants'})." for key in findings.keys]
    lines += [f"  A variant of {', '.join(found.parts)} was harder: {found.variant}." for found in findings.harder]
    return lines + [f"  Pairs of students with signs of copying: {len(findings.pairs)}."] * bool(findings.pairs)

"""A student's feedback page: their paper with their answers, marks and worked solutions, and their grade."""

from fractions import Fraction
from typing import NamedTuple

from generator.document import Part, Section
from generator.record import Record
from gradebook.reports.pages import results_page
from gradebook.results import Gradebook, Result
from graders.mark import Status

#: What a student reads for each status or ruling, and its colour.
_VERDICTS = {
    Status.CORRECT: ("Correct", "good"),
    Status.CARRIED: ("Follow-through", "good"),
    Status.PARTIAL: ("Partly right", "warn"),
    Status.WRONG: ("Wrong", "bad"),
    Status.BLANK: ("No answer", "bad"),
    Status.REVIEW: ("Not marked yet", "plain"),
    "void": ("Voided", "plain"),
    "everyone": ("Given to everyone", "good"),
}


class _Question(NamedTuple):
    """`maximum` leaves out bonus parts, as the exam's total does."""

    section: Section
    parts: list[str]
    points: Fraction
    maximum: Fraction


def feedback_page(record: Record, book: Gradebook, result: Result) -> str:
    """Of `book`, only what holds for the whole exam is used, so the page says nothing of other students."""
    (large_print,) = record.db.execute("SELECT large_print FROM papers WHERE id = ?", [result.paper]).fetchone()
    return results_page(
        "feedback.html",
        f"feedback for {result.student.name or result.student.id}",
        book,
        large_print=bool(large_print),
        result=result,
        cover=record.cover,
        questions=[_question(section, book, result) for section in record.paper(result.paper).sections],
        solution=record.solution(result.paper),
        verdicts={name: _VERDICTS[book.rulings.get(name) or part.mark.status] for name, part in result.parts.items()},
    )


def _question(section: Section, book: Gradebook, result: Result) -> _Question:
    parts = {item.name: result.parts[item.name] for item in section.items if isinstance(item, Part)}
    maximum = sum((part.maximum for name, part in parts.items() if name not in book.rubric.bonus), Fraction(0))
    return _Question(section, list(parts), sum((part.points for part in parts.values()), Fraction(0)), maximum)

"""The class report: what needs the lecturer's attention, and the figures behind it."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from generator.document import Part, Solution
from generator.record import Record
from gradebook.analysis.copying import Pair, similar_pairs
from gradebook.analysis.fairness import Comparison, compare_variants
from gradebook.analysis.grades import JUST_UNDER, just_under, spread
from gradebook.analysis.keys import SuspectKey, suspect_keys
from gradebook.analysis.parts import part_figures, reliability
from gradebook.analysis.responses import answer_as_read
from gradebook.analysis.sitting import FEWEST_STUDENTS, Sitting
from gradebook.intake.submissions import held_files
from gradebook.reports import report_plots
from gradebook.reports.pages import results_page
from gradebook.results import Gradebook, Result
from graders.base import Json


@dataclass
class Findings:
    keys: list[SuspectKey]
    variants: list[Comparison]
    pairs: list[Pair]

    @property
    def harder(self) -> list[Comparison]:
        return [comparison for comparison in self.variants if comparison.harder]


class _Exhibit(NamedTuple):
    """One student's answer to one part, with their own key."""

    result: Result
    part: Part
    answer: Json
    key: str


def findings_in(sitting: Sitting) -> Findings:
    if len(sitting.rows) < FEWEST_STUDENTS:
        return Findings([], [], [])
    return Findings(suspect_keys(sitting), compare_variants(sitting), similar_pairs(sitting))


def report_page(record: Record, book: Gradebook, sat: list[Result], sitting: Sitting, findings: Findings) -> str:
    """`sat` has the result for each row of the sitting."""

    @cache
    def contents(paper: str) -> tuple[list[Part], Solution]:
        return record.paper(paper).parts, record.solution(paper)

    def exhibit(row: int, column: int) -> _Exhibit:
        parts, solution = contents(sat[row].paper)
        part, marked = parts[column], sat[row].parts[parts[column].name]
        return _Exhibit(sat[row], part, answer_as_read(marked), solution[part.name].answer)

    return results_page(
        "report.html",
        "class report",
        book,
        date=record.exam.date,
        sat=sat,
        standings=Counter(result.status.value for result in book.results),
        held=len(held_files(record)),
        spread=spread(book),
        just_under=just_under(book),
        margin=JUST_UNDER * book.rubric.total,
        parts=part_figures(sitting),
        reliability=reliability(sitting),
        findings=findings,
        fewest=FEWEST_STUDENTS,
        exhibit=exhibit,
        plots=report_plots,
    )

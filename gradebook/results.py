"""A class's results as they stand: automatic marks, markers' decisions and rulings, under the active rubric."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from typing import Literal

import msgspec

from generator.ids import id_key
from generator.parallel import Progress, silent
from generator.record import Record, to_json
from generator.roster import Student
from gradebook.decisions import Decision, parts_marked_on_paper, standing
from gradebook.marking import Work, automatic_marks
from graders.base import Json
from graders.mark import Mark, Status
from graders.rubrics.rubric import Adjustment, Grade, Rubric

#: What the lecturer has ruled for a whole part. The setting "rulings" maps parts to these.
Ruling = Literal["void", "everyone"]

_BLANK = Mark(Status.BLANK)
_RULED = {
    "void": Mark(Status.CORRECT, Fraction(1), "This part was voided: it counts for nobody."),
    "everyone": Mark(Status.CORRECT, Fraction(1), "This part's points were given to everyone."),
}
_NO_POINTS_YET = Mark(
    Status.REVIEW, feedback="This part was marked on paper, and this student has no points for it yet."
)
_NO_FILE = Mark(Status.REVIEW, feedback="This student has marks for other parts, but no answer file.")


class Standing(StrEnum):
    FINAL = "final"
    REVIEW = "review"
    HELD = "held"
    ABSENT = "absent"


@dataclass(slots=True)
class PartResult:
    """`mark` is the one that counts; `automatic` is the grader's, before any marker's score or ruling."""

    answer: Json
    mark: Mark
    automatic: Mark
    decision: Decision | None
    maximum: Fraction

    @property
    def points(self) -> Fraction:
        return self.maximum if self.mark.full else self.mark.score and self.mark.score * self.maximum


@dataclass
class Result:
    """`points` include adjustments, and are None without work. Only a final result has a grade."""

    student: Student
    paper: str
    code: str
    status: Standing
    parts: dict[str, PartResult]
    adjustments: list[Adjustment]
    points: Fraction | None
    grade: Grade | None

    @property
    def adjusted(self) -> Fraction:
        return sum((adjustment.points for adjustment in self.adjustments), Fraction(0))

    @property
    def waiting(self) -> list[str]:
        return [name for name, part in self.parts.items() if part.mark.status is Status.REVIEW]


@dataclass
class Gradebook:
    """`rubric` is the active one, less voided parts. `sample` says that the answers are a rehearsal's."""

    title: str
    rubric: Rubric
    rulings: dict[str, Ruling]
    results: list[Result]
    sample: bool

    @property
    def final(self) -> list[Result]:
        return [result for result in self.results if result.status is Standing.FINAL]


def read_gradebook(record: Record, students: Collection[str] | None = None, progress: Progress = silent) -> Gradebook:
    """The results of these students, or of all, in roster order."""
    roster = record.students(students)
    ids, papers = [student.id for student in roster], record.papers_sat(students)
    answers, held = _submitted(record, ids)
    decisions = standing(record, answers, ids)
    works = [
        Work(id, papers[id][0], answers.get(id, {}) | _readings(decisions.get(id, {})))
        for id in ids
        if id in answers or any(d.score is not None or d.reading is not None for d in decisions.get(id, {}).values())
    ]
    marks, on_paper = automatic_marks(record, works, progress), parts_marked_on_paper(record)
    rulings = record.setting("rulings", dict[str, Ruling], {})
    rubric = record.rubric.without(part for part, ruling in rulings.items() if ruling == "void")
    adjustments = {id_key(id): entries for id, entries in rubric.adjustments.items()}

    results = []
    for student in roster:
        id, parts = student.id, {}
        for name in record.parts:
            mark = automatic = marks[id][name] if id in marks else _BLANK
            decision = decisions.get(id, {}).get(name)
            if id in marks and name in rulings:
                mark = _RULED[rulings[name]]
            elif decision and decision.score is not None:
                mark = Mark.of(decision.score, decision.comment, automatic.read)
            elif id in marks and automatic.status is Status.BLANK and (id not in answers or name in on_paper):
                mark = _NO_POINTS_YET if name in on_paper else _NO_FILE
            elif decision and decision.comment:
                mark = replace(automatic, feedback=f"{automatic.feedback} {decision.comment}".strip())
            maximum = rubric.points.get(name, Fraction(0))
            parts[name] = PartResult(answers.get(id, {}).get(name), mark, automatic, decision, maximum)
        result = Result(student, *papers[id], Standing.ABSENT, parts, adjustments.get(id_key(id), []), None, None)
        if id in marks:
            result.points = sum((part.points for part in parts.values()), result.adjusted)
            result.status = Standing.REVIEW if result.waiting else Standing.FINAL
        if id in held:
            result.status = Standing.HELD
        if result.status is Standing.FINAL and result.points is not None:
            result.grade = rubric.grade(result.points)
        results.append(result)
    return Gradebook(record.exam.title, rubric, rulings, results, is_rehearsal(record))


def is_rehearsal(record: Record) -> bool:
    return bool(record.db.execute("SELECT 1 FROM submissions WHERE sample LIMIT 1").fetchone())


def _readings(decisions: Mapping[str, Decision]) -> dict[str, Json]:
    return {part: decision.reading for part, decision in decisions.items() if decision.reading is not None}


def _submitted(record: Record, students: list[str]) -> tuple[dict[str, dict[str, Json]], set[str]]:
    """Each student's current answers, and who has a held file."""
    rows = record.db.execute(
        """SELECT student, state, answers FROM submissions
        WHERE state IN ('current', 'held') AND student IN (SELECT value FROM json_each(?))""",
        [to_json(students)],
    ).fetchall()
    current = {student: msgspec.json.decode(answers) for student, state, answers in rows if state == "current"}
    return current, {student for student, state, _ in rows if state == "held"}

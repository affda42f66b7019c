"""Automatic marks: each paper's answers against its stored keys. They are kept, so that they never drift."""

import hashlib
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

import msgspec

from generator.composing import Draw
from generator.library import Library
from generator.parallel import Progress, in_batches, silent
from generator.record import Record, draws_in, to_json
from generator.sheet import Reasons
from graders.base import Json
from graders.follow_through import mark_parts
from graders.mark import Mark, Status

Marks = dict[str, Mark]
_STORED = msgspec.json.Decoder(dict[str, tuple[Status, str, str, str, str]])
_share = cache(Fraction)


class Work(NamedTuple):
    """A student's answers by part, with markers' readings in place of what they replace."""

    student: str
    paper: str
    answers: Mapping[str, Json]

    @property
    def basis(self) -> str:
        return hashlib.sha256(msgspec.json.encode([self.paper, self.answers], order="sorted")).hexdigest()


def mark_paper(draws: Sequence[Draw], answers: Mapping[str, Json], library: Library, reasons: Reasons) -> Marks:
    marks: Marks = {}
    for drawn in draws:
        names = [part.name for part in drawn.parts]
        replay = partial(drawn.replay, library, reasons)
        marked = mark_parts(drawn.keys, [answers.get(name) for name in names], drawn.givens, replay)
        marks.update(zip(names, marked, strict=True))
    return marks


def automatic_marks(record: Record, works: Sequence[Work], progress: Progress = silent) -> dict[str, Marks]:
    """The kept marks of each student, after marking those whose answers are new."""
    query = "SELECT student, basis, marks FROM marks WHERE student IN (SELECT value FROM json_each(?))"
    kept = {row[0]: row[1:] for row in record.db.execute(query, [to_json([work.student for work in works])])}
    fresh = [work for work in works if work.student not in kept or kept[work.student][0] != work.basis]
    if fresh:
        # Workers are handed the keys, as they could not read those that a regrade is only trying out.
        jobs = [(work, record.draws_json(work.paper)) for work in fresh]
        mark = partial(_mark, record.library, record.exam.reasons)
        rows = [row for batch in in_batches(mark, jobs, "Marking", progress, least=50, most=125) for row in batch]
        with record.transaction():
            record.db.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", rows)
        kept.update({row[0]: row[1:] for row in rows})
    return {student: _decoded(marks) for student, (_, marks) in kept.items()}


def _mark(library: Library, reasons: Reasons, jobs: Sequence[tuple[Work, str]]) -> list[tuple[str, str, str]]:
    rows = []
    for work, draws in jobs:
        marks = mark_paper(draws_in(draws), work.answers, library, reasons)
        stored = {part: (m.status, str(m.score), m.feedback, m.read, m.mistake) for part, m in marks.items()}
        rows.append((work.student, work.basis, to_json(stored)))
    return rows


def _decoded(stored: str) -> Marks:
    return {part: Mark(status, _share(score), *rest) for part, (status, score, *rest) in _STORED.decode(stored).items()}

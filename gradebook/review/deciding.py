"""Stores what a marker sends, unless the answer or its mark has changed since they saw it."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any

from msgspec import Meta, Struct

from generator.record import Record
from gradebook.decisions import Decision, decide
from gradebook.results import Result, read_gradebook
from gradebook.review.asked import how_it_reads
from gradebook.review.cards import Card
from gradebook.review.versions import Overtaken, Versions
from graders.base import is_blank
from graders.errors import Refusal, Unreadable
from graders.numerals import read_number
from graders.rounding import decimal_text


class Choice(Struct):
    """For one card: `points` as typed, a `score` as offered, a `reading`, a `reset`, or just the comment."""

    part: str
    students: Annotated[list[str], Meta(min_length=1)]
    seen: str
    comment: Annotated[str, Meta(max_length=5000)] = ""
    points: str | None = None
    score: Annotated[str, Meta(pattern=r"^\d{1,30}(/[1-9]\d{0,29})?$")] | None = None
    reading: Any = None
    reset: bool = False


def store(record: Record, choices: list[Choice], marker: str) -> list[tuple[Card, str]]:
    """All of them as one action, or none. Gives each card as it is now, with its new version."""
    with record.transaction():
        decisions = []
        for choice in choices:
            decision = _decision(record, choice)
            decisions += [replace(decision, student=student) for student in choice.students]
        decide(record, decisions, marker)
        return [(Card(c.part, [_first(record, c)]), _version(record, c)) for c in choices]


def _first(record: Record, choice: Choice) -> Result:
    """A card's students have the same answer and mark, so that the first can speak for them all."""
    results = read_gradebook(record, choice.students[:1]).results
    if not results or choice.part not in record.parts:
        raise Refusal("The exam has no such student or part.")
    return results[0]


def _version(record: Record, choice: Choice) -> str:
    return Versions(record, choice.students, choice.part).seen(choice.students)


def _decision(record: Record, choice: Choice) -> Decision:
    result = _first(record, choice)
    part = result.parts[choice.part]
    if _version(record, choice) != choice.seen:
        raise Overtaken(
            f"Not saved: this has changed since the page showed it. The last decision is by {part.decision.marker}."
            if part.decision
            else "Not saved: this answer, its key or its mark has changed since this page showed it."
        )
    decision = Decision(result.student.id, choice.part, part.answer, comment=choice.comment.strip())
    if choice.reset:
        return replace(decision, comment="")
    if choice.reading is not None:
        if is_blank(choice.reading):
            raise Refusal("Type what the answer reads as, or give it 0 points.")
        if doubt := how_it_reads(record, result.paper, choice.part, choice.reading)[1]:
            raise Refusal(f"That cannot be marked either. {doubt}")
        return replace(decision, reading=choice.reading)
    if choice.points is not None:
        return replace(decision, score=_share(choice.points, part.maximum))
    if choice.score is not None:
        if Fraction(choice.score) > 1:
            raise Refusal("An answer cannot earn more than its part is worth.")
        return replace(decision, score=Fraction(choice.score))
    return replace(decision, score=part.decision.score, reading=part.decision.reading) if part.decision else decision


def _share(typed: str, maximum: Fraction) -> Fraction:
    try:
        readings = [points for points in read_number(typed) if 0 <= points <= maximum]
    except Unreadable:
        readings = []
    if len(readings) != 1:
        raise Refusal(f"Not saved: give from 0 to {decimal_text(maximum)} points, not '{typed}'.")
    return readings[0] / maximum if maximum else Fraction(0)

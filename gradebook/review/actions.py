"""What a marker's page sends. Each change is in the record before it is answered."""

from typing import Annotated, Any, TypeVar

import msgspec
from flask import Blueprint, Response, get_template_attribute, request, url_for
from msgspec import Meta, Struct

from gradebook.decisions import undo
from gradebook.intake.receiving import enter, settle
from gradebook.intake.submissions import dismiss
from gradebook.results import read_gradebook
from gradebook.review.asked import how_it_reads
from gradebook.review.context import open_record, review
from gradebook.review.deciding import Choice, store
from gradebook.review.finding import find_student
from gradebook.review.versions import Overtaken, Versions, digest
from graders.errors import Refusal

T = TypeVar("T")
Reply = dict[str, Any]

actions = Blueprint("actions", __name__)


class Signed(Struct):
    marker: Annotated[str, Meta(pattern=r"\S", max_length=100)]


class Marks(Signed):
    choices: list[Choice]


class Settlement(Signed):
    """`text` is given only where it was corrected."""

    student: str
    text: str | None = None


class Entry(Signed):
    student: str
    seen: str
    answers: dict[str, Any]


class Typed(Struct):
    student: str
    part: str
    answer: Any


def _sent(kind: type[T]) -> T:
    return msgspec.json.decode(request.get_data(), type=kind)


@actions.after_request
def _refresh_results(response: Response) -> Response:
    if response.status_code == 200 and request.endpoint != "actions.read":
        review().refresher.changed()
    return response


@actions.post("/decide")
def decide() -> Reply:
    sent, verdict = _sent(Marks), get_template_attribute("cards.html", "verdict")
    stored = store(open_record(), sent.choices, sent.marker)
    return {"cards": [{"seen": seen, "verdict": verdict(card), "waits": card.waits} for card, seen in stored]}


@actions.post("/undo")
def take_back() -> Reply:
    marker = _sent(Signed).marker
    if not (undone := undo(open_record(), marker)):
        raise Refusal(f"{marker} has nothing to undo.")
    student, part = undone[0]
    return {"part": part, "count": len(undone), "link": url_for("pages.marking", part=part, first=digest(student))}


@actions.post("/read")
def read() -> Reply:
    sent, record = _sent(Typed), open_record()
    if not (papers := record.papers_sat([sent.student])):
        raise Refusal("The exam has no such student.")
    reading, doubt = how_it_reads(record, papers[sent.student][0], sent.part, sent.answer)
    return {"read": reading, "doubt": doubt}


@actions.post("/held/<int:file>/use")
def use_file(file: int) -> Reply:
    sent, record = _sent(Settlement), open_record()
    student = find_student(record, sent.student)
    notes = settle(record, file, sent.marker, student=student.id, text=sent.text)
    return {"message": " ".join([f"The file is now the work of {student.name} ({student.id}).", *notes])}


@actions.post("/held/<int:file>/dismiss")
def dismiss_file(file: int) -> Reply:
    dismiss(open_record(), file, _sent(Signed).marker)
    return {"message": "The file is set aside. The record still has it."}


@actions.post("/enter")
def enter_paper() -> Reply:
    sent, record = _sent(Entry), open_record()
    student = find_student(record, sent.student)
    with record.transaction():
        if Versions(record, [student.id]).seen([student.id]) != sent.seen:
            raise Overtaken(
                "Not saved: this student's answers or marks have changed since this page showed them. "
                "What you typed is still here; open the paper in a new tab to compare."
            )
        notes = enter(record, student.id, sent.answers, sent.marker)
    if waiting := read_gradebook(record, [student.id]).results[0].waiting:
        notes.append(f"To mark: {', '.join(waiting)}.")
    return {"message": " ".join([f"Saved the paper of {student.name} ({student.id}).", *notes])}

"""The pages that a marker looks at. None of them decides anything."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, partial
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, render_template, request, send_file
from werkzeug.utils import secure_filename

from generator.record import Record
from gradebook.intake.submissions import held_file, held_files, held_text
from gradebook.result_files import SAMPLE_NOTICE
from gradebook.results import Standing, is_rehearsal, read_gradebook
from gradebook.review.asked import asked_on
from gradebook.review.cards import Card, cards_of
from gradebook.review.context import open_record, review
from gradebook.review.finding import find_student
from gradebook.review.versions import Versions, digest
from graders.errors import Refusal
from graders.mark import Status

pages = Blueprint("pages", __name__)

CARDS_ON_A_PAGE = 20
_COMMENTS_OFFERED = 30
_VIEWS: dict[str, Callable[[Card], bool]] = {
    "waiting": lambda card: card.waits,
    "decided": lambda card: not card.waits and card.result.decision is not None,
    "automatic": lambda card: not card.waits and card.result.decision is None,
}


def _page(name: str, record: Record, **values: Any) -> str:
    notices = [SAMPLE_NOTICE] * is_rehearsal(record)
    if review().refresher.failing:
        notices.append("results/grades.csv cannot be written. Is it open in another program? Your marks are saved.")
    return render_template(name, title=record.exam.title, notices=notices, held=held_files(record), **values)


@pages.get("/")
def overview() -> str:
    record = open_record()
    book = review().desk.gradebook(record)
    present = [result for result in book.results if result.points is not None]
    parts = {
        name: {
            "waiting": sum(result.parts[name].mark.status is Status.REVIEW for result in present),
            "decided": sum(result.parts[name].decision is not None for result in present),
        }
        for name in record.parts
    }
    students = {status: [result for result in book.results if result.status is status] for status in Standing}
    return _page("overview.html", record, book=book, parts=parts, students=students, present=len(present))


@pages.get("/part/<part>")
def marking(part: str) -> str:
    record, desk = open_record(), review().desk
    if part not in record.parts:
        raise Refusal(f"The exam has no part '{part}'.")
    versions, book = Versions(record, part=part), desk.gradebook(record)
    cards = cards_of(book.results, part, lambda paper: desk.task(record, paper, part))
    views = {name: list(filter(belongs, cards)) for name, belongs in _VIEWS.items()}
    view = name if (name := request.args.get("show", "")) in views else "waiting"
    listed = views[view][:: -1 if request.args.get("reverse") else 1]
    if first := request.args.get("first"):
        wanted = [card for card in cards if first in map(digest, card.students)]
        listed = wanted + [card for card in listed if all(card is not other for other in wanted)]
    start = max(0, request.args.get("start", 0, type=int))
    waiting = Counter(name for result in book.results for name in result.waiting)
    return _page(
        "part.html",
        record,
        book=book,
        part=part,
        waiting={name: waiting[name] for name in record.parts},
        view=view,
        counts={name: sum(len(card.results) for card in found) for name, found in views.items()},
        cards=[(card, versions.seen(card.students)) for card in listed[start : start + CARDS_ON_A_PAGE]],
        earlier=max(0, start - CARDS_ON_A_PAGE) if start else None,
        later=start + CARDS_ON_A_PAGE if start + CARDS_ON_A_PAGE < len(listed) else None,
        names=bool(request.args.get("names")),
        **_beside_cards(record),
    )


@pages.get("/student")
def student() -> str:
    record = open_record()
    ids = [find_student(record, request.args.get("who", "")).id]
    seen = {part: Versions(record, ids, part).seen(ids) for part in record.parts}
    book = read_gradebook(record, ids)
    cards = [(Card(part, book.results), seen[part]) for part in record.parts if book.results[0].points is not None]
    return _page("student.html", record, book=book, result=book.results[0], cards=cards, **_beside_cards(record))


def _beside_cards(record: Record) -> dict[str, Any]:
    comments = defaultdict(list)
    query = """SELECT part, comment FROM decisions WHERE comment != '' AND undone IS NULL
        GROUP BY part, comment ORDER BY count(DISTINCT action) DESC, max(id) DESC"""
    for part, comment in record.db.execute(query):
        comments[part].append(comment)
    offered = {part: used[:_COMMENTS_OFFERED] for part, used in comments.items()}
    return {"asked_on": cache(partial(asked_on, record)), "comments": offered}


@pages.get("/held")
def held() -> str:
    record = open_record()
    owners = {file.student for file in held_files(record) if file.student}
    return _page(
        "held.html",
        record,
        text_of=partial(held_text, record),
        owners={result.student.id: result for result in read_gradebook(record, owners).results},
        students=record.students(),
    )


@pages.get("/held/<int:id>")
def download(id: int) -> Response:
    """Always as a download: shown from here, a student's file could run as part of this page."""
    file = held_file(open_record(), id)
    name = secure_filename(file.source.rpartition("/")[2]) or "held-file"
    return send_file(BytesIO(file.content), "application/octet-stream", as_attachment=True, download_name=name)


@pages.get("/enter")
def entry() -> str:
    record, who = open_record(), request.args.get("who", "")
    try:
        ids = [find_student(record, who).id] if who else []
    except Refusal as refusal:
        return _page("choose.html", record, students=record.students(), who=who, fault=str(refusal))
    if not ids:
        return _page("choose.html", record, students=record.students(), who="", fault="")
    seen, book = Versions(record, ids).seen(ids), read_gradebook(record, ids)
    (result,) = book.results
    # A rehearsal's answers must not become a student's own by being saved from here.
    answers = {name: part.answer for name, part in result.parts.items() if part.answer is not None and not book.sample}
    return _page("entry.html", record, result=result, paper=record.paper(result.paper), answers=answers, seen=seen)

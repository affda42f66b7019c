"""One student's answers in a form that can be compared with those on other papers."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from generator.composing import Draw
from gradebook.analysis.relations import relations
from gradebook.decisions import fingerprint
from gradebook.results import PartResult
from graders import Grader, Group, Labels, Mark, Matrix, Number, Status, Vector
from graders.base import Json, is_blank
from graders.errors import Unreadable
from graders.fields import Box, Canvas, Options, States

LOST = (Status.WRONG, Status.PARTIAL)
_Numeric = Number | Vector | Matrix


class Departure(NamedTuple):
    """One way in which an answer differs from its key. `typed` is a student's text and `option` the paper's markup."""

    words: str
    piece: str = ""
    typed: str = ""
    option: str = ""


class Response(NamedTuple):
    """`score` is the share that counts, and NaN while it waits. `status` is the grader's own.

    `step` counts the earlier parts of this variant in the question. `wrote` and `key` are equal where an answer is a
    key, on whatever paper; they are empty where that would say nothing, as for a ticked letter or a row of zeros.
    """

    variant: str
    step: int
    score: float
    status: Status
    mistake: str
    departures: tuple[Departure, ...]
    wrote: str
    key: str


class _Piece(NamedTuple):
    name: str
    grader: Grader
    answer: Json


def answer_as_read(part: PartResult) -> Json:
    return part.decision.reading if part.decision and part.decision.reading is not None else part.answer


def responses_to(drawn: Draw, parts: Mapping[str, PartResult]) -> Iterator[Response]:
    steps = Counter[str]()
    for stored in drawn.parts:
        part = parts[stored.name]
        pieces = list(_pieces("", Grader.from_json(stored.key["grader"]), answer_as_read(part)))
        status, departures = _against_the_key(pieces, part.automatic)
        yield Response(
            stored.variant,
            steps[stored.variant],
            math.nan if part.mark.status is Status.REVIEW else float(part.mark.score),
            status,
            part.automatic.mistake,
            departures,
            _together([_wrote(piece.grader, piece.answer) for piece in pieces]),
            _together([_key(piece.grader) for piece in pieces]),
        )
        steps[stored.variant] += 1


def _pieces(name: str, grader: Grader, answer: Json) -> Iterator[_Piece]:
    if not isinstance(grader, Group):
        yield _Piece(name, grader, answer)
        return
    reading = {}
    with suppress(Unreadable):
        reading = grader.read(answer)
    for member, inner in grader.key.items():
        yield from _pieces(member, inner, reading.get(member))


def _against_the_key(pieces: list[_Piece], mark: Mark) -> tuple[Status, tuple[Departure, ...]]:
    if mark.full or mark.status is Status.BLANK:
        return mark.status, ()
    marks = [mark] if len(pieces) == 1 else [piece.grader.grade(piece.answer) for piece in pieces]
    found = [Departure("make the mistake", typed=mark.mistake)] * bool(mark.mistake)
    for piece, own in zip(pieces, marks, strict=True):
        found += _departures(piece, own) if own.status in LOST else []
    status = mark.status
    # A verdict says something about its key while the written reason beside it waits for a marker.
    if status is Status.REVIEW and any(own.status is Status.REVIEW for own in marks):
        status = Status.WRONG if found else Status.CORRECT if any(own.full for own in marks) else status
    return status, tuple(found)


def _departures(piece: _Piece, mark: Mark) -> Iterator[Departure]:
    name, grader, answer = piece
    field = grader.field()
    if isinstance(field, Options):
        reading = grader.read(answer)
        ticked = [field.options[field.values.index(v)] for v in (reading if isinstance(reading, list) else [reading])]
        yield Departure("choose", name, option="; ".join(sorted(ticked)))
    elif isinstance(grader, Labels):
        for item, label, key in zip(grader.items, grader.read(answer), grader.key, strict=True):
            if label is not None and label != key:
                yield Departure("choose", name, option=f"{item}: {label}")
    elif isinstance(grader, _Numeric):
        if numbers := _numbers(grader, answer):
            yield Departure("answer", name, typed=mark.read)
            tolerance = 10.0 ** -max(grader.places, 2)
            for words in relations(numbers, np.ravel(grader.value()).tolist(), tolerance):
                yield Departure(words, name)
    elif mark.read and not isinstance(field, Canvas | States):
        yield Departure("answer", name, typed=mark.read)


def _numbers(grader: _Numeric, answer: Json) -> list[float]:
    """The entries, or none if one is blank or cannot be read."""
    try:
        reading = grader.read(answer)
        return [] if None in reading else [float(entry[0]) for entry in reading if entry]
    except (Unreadable, OverflowError):
        return []


def _wrote(grader: Grader, answer: Json) -> str:
    if is_blank(answer):
        return ""
    if isinstance(grader, _Numeric):
        return _rounded(grader, _numbers(grader, answer))
    match grader.field():
        case Options() | Box(holds="text"):
            return ""
        case Canvas() | States():
            return fingerprint(answer)
    read = grader.grade(answer).read
    return "" if read in ("0", "1") or (", " in read and len(set(read.split(", "))) == 1) else read


def _key(grader: Grader) -> str:
    if isinstance(grader, _Numeric):
        return _rounded(grader, np.ravel(grader.value()).tolist())
    return _wrote(grader, grader.answer())


def _rounded(grader: _Numeric, numbers: list[float]) -> str:
    by_places = grader.atol is None and grader.rtol is None
    entries = [(round(number, grader.places) if by_places else float(f"{number:.3g}")) + 0.0 for number in numbers]
    stock = len(set(entries)) == 1 and (len(entries) > 1 or entries[0] in (0, 1))
    return "" if stock else " ".join(map(str, entries))


def _together(pieces: list[str]) -> str:
    return "|".join(pieces) if any(pieces) else ""

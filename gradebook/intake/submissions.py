"""The files in the record: each student's current work, what it replaced, and what waits for a person."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

import msgspec

from generator.record import Record, to_json
from gradebook.intake.senders import hand_in_of
from graders.answer_file import filled_in, text_of
from graders.base import Json
from graders.errors import Refusal, Unreadable

_FEW = 5

State = Literal["current", "replaced", "held", "dismissed"]


class Hold(StrEnum):
    """Why a file waits, which decides what can release it."""

    NONE = ""
    DAMAGED = "damaged"
    DOCUMENT = "document"  # a PDF or the like, and no answer file with it
    STRANGER = "stranger"
    SPARE = "spare"
    CLASSMATE = "classmate"  # handed in by one student, with the id of another
    NAMED = "named"  # the same file, held for that other student so that they are not taken for absent
    CODE = "code"
    SAMPLE = "sample"
    RIVAL = "rival"  # fit to mark, but the student has another file


@dataclass(frozen=True)
class Held:
    id: int
    source: str
    student: str | None
    reason: str
    sample: bool


@dataclass(slots=True)
class Submission:
    """A row of the table `submissions`. It has an `id` once it is stored."""

    source: str
    sha256: str
    content: bytes
    student: str | None = None
    sender: str | None = None
    answers: dict[str, Json] | None = None
    sample: bool = False
    state: State = "held"
    hold: Hold = Hold.NONE
    reason: str = ""
    id: int | None = None

    @property
    def work(self) -> dict[str, Json]:
        return filled_in(self.answers or {})


_COLUMNS = "source, sha256, content, student, sender, answers, sample, state, hold, reason, id"


def stored(record: Record, where: str, *values: object) -> list[Submission]:
    """The submissions that meet a condition in SQL, oldest first."""
    rows = record.db.execute(f"SELECT {_COLUMNS} FROM submissions WHERE {where} ORDER BY id", values)
    found = [Submission(*row) for row in rows]
    for submission in found:
        submission.answers = submission.answers and msgspec.json.decode(str(submission.answers))
        submission.sample, submission.hold = bool(submission.sample), Hold(submission.hold)
    return found


def store(record: Record, file: Submission, state: State, reason: str = "") -> None:
    """Adds the file in this state, or brings its row up to date."""
    file.state, file.reason = state, reason or file.reason
    answers = None if file.answers is None else to_json(file.answers)
    values = [file.source, file.sha256, file.content, file.student, file.sender, answers, file.sample]
    cursor = record.db.execute(
        f"""INSERT INTO submissions ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
        SET student = ?4, sender = ?5, answers = ?6, state = ?8, hold = ?9, reason = ?10""",
        [*values, state, file.hold, file.reason, file.id],
    )
    file.id = file.id or cursor.lastrowid


def held_files(record: Record) -> list[Held]:
    rows = record.db.execute(
        "SELECT id, source, student, reason, sample FROM submissions WHERE state = 'held' ORDER BY id"
    )
    return [Held(id, source, student, reason, bool(sample)) for id, source, student, reason, sample in rows]


def held_file(record: Record, id: int) -> Submission:
    if not (found := stored(record, "id = ? AND state = 'held'", id)):
        raise Refusal("That file is no longer held. Somebody may just have settled it.")
    return found[0]


def held_text(record: Record, id: int) -> str:
    """The text of a held file, to read or to correct. Empty if it is not text."""
    try:
        return text_of(held_file(record, id).content)
    except Unreadable:
        return ""


def dismiss(record: Record, id: int, marker: str) -> None:
    """Sets a held file aside for good. It stays in the record."""
    with record.transaction():
        file = held_file(record, id)
        store(record, file, "dismissed")
        record.log("file dismissed", submission=id, source=file.source, student=file.student, marker=marker)


def has_real_work(record: Record) -> bool:
    query = """SELECT 1 FROM submissions
        WHERE NOT sample AND state != 'dismissed' AND (student IS NOT NULL OR answers IS NOT NULL)
        UNION ALL SELECT 1 FROM decisions WHERE answer IS NULL AND undone IS NULL AND NOT sample LIMIT 1"""
    return bool(record.db.execute(query).fetchone())


def drop_samples(record: Record) -> list[str]:
    """Ends a rehearsal: its files go, with their marks and what markers decided about them."""
    with record.transaction():
        record.db.execute("DELETE FROM marks WHERE student IN (SELECT student FROM submissions WHERE sample)")
        record.db.execute("DELETE FROM decisions WHERE sample")
        sources = [source for (source,) in record.db.execute("SELECT source FROM submissions WHERE sample")]
        if not sources:
            return []
        record.db.execute("DELETE FROM submissions WHERE sample")
        record.log("samples dropped", files=sources)
    # A few samples, or those from a platform, may be what students really handed in.
    named = [f"  {source}" for source in sources if len(sources) <= _FEW or any(hand_in_of(source))]
    return [
        f"Real work has arrived, so the rehearsal is over. Sample files dropped, with their marks: {len(sources)}.",
        *named,
    ]

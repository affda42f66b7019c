"""What markers decide: a mark for an answer, or what it is to be read as."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import msgspec

from generator.record import Record, to_json
from graders.base import Json, is_blank


@dataclass(frozen=True)
class Decision:
    """It holds while the student's answer is `answer`, or for good if marked `on_paper`.

    `score` is a share of the part. With neither a score nor a reading, the automatic mark stands again.
    """

    student: str
    part: str
    answer: Json = None
    score: Fraction | None = None
    reading: Json = None
    comment: str = ""
    on_paper: bool = False
    marker: str = ""
    made: str = ""


def fingerprint(answer: Json) -> str:
    """The same text for answers that are the same, and for all blank ones."""
    return "null" if is_blank(answer) else msgspec.json.encode(answer, order="sorted").decode()


def decide(record: Record, decisions: Iterable[Decision], marker: str) -> int:
    """Stores the decisions as one action, and gives its number."""
    with record.transaction():
        (action,) = record.db.execute("SELECT coalesce(max(action), 0) + 1 FROM decisions").fetchone()
        record.db.executemany(
            """INSERT INTO decisions (action, student, part, answer, score, reading, comment, marker, sample)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8,
                EXISTS (SELECT 1 FROM submissions WHERE sample))""",
            [
                (
                    action,
                    d.student,
                    d.part,
                    None if d.on_paper else fingerprint(d.answer),
                    None if d.score is None else str(d.score),
                    None if d.reading is None else to_json(d.reading),
                    d.comment,
                    marker,
                )
                for d in decisions
            ],
        )
    return int(action)


def undo(record: Record, marker: str) -> list[tuple[str, str]]:
    """Takes back this marker's last action, which stays in the record. Gives the students and parts it was for."""
    with record.transaction():
        last = "SELECT max(action) FROM decisions WHERE marker = ? AND undone IS NULL"
        action = record.db.execute(last, [marker]).fetchone()
        record.db.execute("UPDATE decisions SET undone = CURRENT_TIMESTAMP WHERE action = ?", action)
        return record.db.execute("SELECT student, part FROM decisions WHERE action = ?", action).fetchall()


def standing(
    record: Record, answers: Mapping[str, Mapping[str, Json]], students: Collection[str]
) -> dict[str, dict[str, Decision]]:
    """The decisions that count now, by student and part. A score keeps the reading that came before it."""
    found: defaultdict[str, dict[str, Decision]] = defaultdict(dict)
    rows = record.db.execute(
        """SELECT student, part, answer, score, reading, comment, marker, made FROM decisions
        WHERE undone IS NULL AND student IN (SELECT value FROM json_each(?)) ORDER BY id""",
        [to_json(list(students))],
    )
    for student, part, decided_for, score, reading, comment, marker, made in rows:
        answer = answers.get(student, {}).get(part)
        if decided_for not in (None, fingerprint(answer)):
            continue
        decision = Decision(student, part, answer, None, None, comment, decided_for is None, marker, made)
        earlier = found[student].get(part)
        if reading is not None:
            decision = replace(decision, reading=msgspec.json.decode(reading))
        elif score is not None and earlier:
            decision = replace(decision, reading=earlier.reading)
        found[student][part] = replace(decision, score=None if score is None else Fraction(score))
    return dict(found)


def parts_marked_on_paper(record: Record) -> set[str]:
    query = "SELECT DISTINCT part FROM decisions WHERE answer IS NULL AND undone IS NULL"
    return {part for (part,) in record.db.execute(query)}


def scores_on_paper(record: Record) -> dict[tuple[str, str], Fraction]:
    """The last score entered from paper, by student and part."""
    query = "SELECT student, part, score FROM decisions WHERE answer IS NULL AND undone IS NULL ORDER BY id"
    return {(student, part): Fraction(score) for student, part, score in record.db.execute(query) if score}

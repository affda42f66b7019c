"""Tells whether what a marker saw is still what the record holds, so that nobody overwrites what they never saw."""

import hashlib
from collections.abc import Collection, Iterable

from generator.record import Record, to_json


class Overtaken(Exception):
    """The record changed after the page showed it. The message says how."""


def keys_version(record: Record) -> str:
    """It changes with the keys, the rulings and the rubric."""
    query = """SELECT (SELECT count(*) FROM former_contents), group_concat(value) FROM settings
        WHERE name IN ('rubric', 'rulings')"""
    return digest(record.db.execute(query).fetchone())


def work_versions(record: Record, students: Collection[str] | None = None, part: str | None = None) -> dict[str, str]:
    """For each student, a text that changes with their paper, their file and the decisions on this part, or on any."""
    chosen = "" if students is None else "WHERE id IN (SELECT value FROM json_each(:students))"
    query = f"""SELECT id, printf('%s %s %s', paper,
            (SELECT sha256 FROM submissions WHERE student = students.id AND state = 'current'),
            (SELECT group_concat(id) FROM decisions
                WHERE student = students.id AND undone IS NULL AND part = coalesce(:part, part)))
        FROM students {chosen} ORDER BY rowid"""
    return dict(record.db.execute(query, {"students": to_json(list(students or ())), "part": part}))


class Versions:
    """The state of one part, or of whole papers. Take it before reading what a page shows: a race then only warns."""

    def __init__(self, record: Record, students: Collection[str] | None = None, part: str | None = None) -> None:
        self._exam, self._work = [keys_version(record), part], work_versions(record, students, part)

    def seen(self, students: Iterable[str]) -> str:
        return digest([self._exam, [(student, self._work.get(student)) for student in students]])


def digest(value: object) -> str:
    return hashlib.sha256(to_json(value).encode()).hexdigest()[:32]

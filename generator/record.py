"""The record of an exam: one SQLite file that stands alone, years later and on another machine."""

import sqlite3
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from generator.composing import Composed, Draw
from generator.document import Copy, Cover, Paper, Solution
from generator.exam import Exam
from generator.files import replacing
from generator.library import Library
from generator.roster import Student
from graders.errors import Refusal
from graders.rounding import decimal_text
from graders.rubrics.rubric import Rubric

T = TypeVar("T")

FILE_NAME = "exam.sqlite"
FORMAT = 1


def to_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def contents_json(composed: Composed) -> tuple[str, str, str]:
    """The columns draws, text and solution of the table `contents`."""
    return to_json(composed.draws), to_json(composed.paper), to_json(composed.solution)


def draws_in(stored: str) -> list[Draw]:
    return msgspec.json.decode(stored, type=list[Draw])


class Record:
    """Use it in a `with` block, from one thread, and change it inside `transaction`."""

    def __init__(self, folder: Path) -> None:
        self.folder, path = folder, folder / FILE_NAME
        if not path.is_file():
            near = [str(file.parent) for place in ("", "*/") for file in sorted(Path().glob(place + FILE_NAME))]
            raise Refusal(
                f"{folder} holds no exam: it has no {FILE_NAME}. Start with the folder that `generate` wrote."
                + f" From here: {' or '.join(map(repr, near))}." * bool(near)
            )
        self.db = sqlite3.connect(path, timeout=60, isolation_level=None)
        self._sources: tempfile.TemporaryDirectory[str] | None = None
        try:
            self.db.execute("PRAGMA foreign_keys = ON")
            (version,) = self.db.execute("PRAGMA user_version").fetchone()
        except sqlite3.DatabaseError as error:
            self.db.close()
            raise Refusal(f"{path} cannot be opened: {error}.") from None
        if version != FORMAT:
            self.db.close()
            cause = "was written by a later Examsmith. Upgrade to open it" if version > FORMAT else "is no exam record"
            raise Refusal(f"{path} {cause}.")

    @staticmethod
    def create(folder: Path, settings: dict[str, Any]) -> None:
        with replacing(folder / FILE_NAME) as path:
            db = sqlite3.connect(path)
            try:
                schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
                db.executescript(f"PRAGMA journal_mode = MEMORY; BEGIN; {schema} PRAGMA user_version = {FORMAT};")
                db.executemany("INSERT INTO settings VALUES (?, ?)", [(n, to_json(v)) for n, v in settings.items()])
                db.commit()
            finally:
                db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.db.close()
        if self._sources:
            self._sources.cleanup()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of it is stored, or none. One inside another is part of the outer one."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    @contextmanager
    def trial(self) -> Iterator[None]:
        """A transaction that is never stored."""
        self.db.execute("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            self.db.rollback()

    def setting(self, name: str, kind: type[T], default: T) -> T:
        row = self.db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return msgspec.json.decode(row[0], type=kind) if row else default

    def set(self, name: str, value: Any) -> None:
        self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, to_json(value)])

    def log(self, event: str, **detail: Any) -> None:
        self.db.execute("INSERT INTO history (event, detail) VALUES (?, ?)", [event, to_json(detail)])

    @cached_property
    def exam(self) -> Exam:
        return msgspec.convert(self.setting("exam", dict, {}), Exam)

    @cached_property
    def parts(self) -> list[str]:
        return self.setting("parts", list[str], [])

    @property
    def rubric(self) -> Rubric:
        """The rubric that grades now."""
        return Rubric.from_json(self.setting("rubric", str, ""))

    @cached_property
    def printed_rubric(self) -> Rubric:
        return Rubric.from_json(self.setting("printed rubric", str, ""))

    @cached_property
    def cover(self) -> Cover:
        return cover_of(self.exam, self.printed_rubric)

    @cached_property
    def library(self) -> Library:
        """The bank, and the course's own questions as they were stored."""
        if not (sources := self.setting("sources", dict[str, str], {})):
            return Library()
        self._sources = tempfile.TemporaryDirectory(prefix="examsmith-")
        root = Path(self._sources.name).resolve()
        for name, text in sources.items():
            if (path := (root / name).resolve()).is_relative_to(root):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode())
        return Library(root)

    def students(self, ids: Collection[str] | None = None) -> list[Student]:
        """These students, or all, in roster order."""
        rows = self._of_students("SELECT id, name, sort_name, row FROM students", ids)
        return [Student(id, name, sort_name, msgspec.json.decode(row)) for id, name, sort_name, row in rows]

    def add_student(self, student: Student, paper: str) -> None:
        values = [student.id, student.name, student.sort_name, to_json(student.row), paper]
        self.db.execute("INSERT INTO students VALUES (?, ?, ?, ?, ?)", values)

    def copies(self) -> dict[str, Copy]:
        """Every paper by its id, spares included."""
        rows = self.db.execute(
            "SELECT id, code, name, large_print FROM papers LEFT JOIN students USING (id) ORDER BY papers.rowid"
        )
        return {id: Copy(id, code, name, bool(large)) for id, code, name, large in rows}

    def papers_sat(self, ids: Collection[str] | None = None) -> dict[str, tuple[str, str]]:
        """For each student, the id and code of the paper that they sit: their own, or a spare."""
        rows = self._of_students("SELECT students.id, paper, code FROM students JOIN papers ON paper = papers.id", ids)
        return {student: (paper, code) for student, paper, code in rows}

    def _of_students(self, query: str, ids: Collection[str] | None) -> sqlite3.Cursor:
        if ids is None:
            return self.db.execute(f"{query} ORDER BY students.rowid")
        chosen = "WHERE students.id IN (SELECT value FROM json_each(?))"
        return self.db.execute(f"{query} {chosen} ORDER BY students.rowid", [to_json(list(ids))])

    def draws(self, paper: str) -> list[Draw]:
        return draws_in(self.draws_json(paper))

    def draws_json(self, paper: str) -> str:
        return self._content("draws", paper)

    def paper(self, paper: str) -> Paper:
        return msgspec.json.decode(self._content("text", paper), type=Paper)

    def solution(self, paper: str) -> Solution:
        return msgspec.json.decode(self._content("solution", paper), type=Solution)

    def _content(self, column: str, paper: str) -> str:
        (text,) = self.db.execute(f"SELECT {column} FROM contents WHERE paper = ?", [paper]).fetchone()
        return str(text)


def cover_of(exam: Exam, rubric: Rubric) -> Cover:
    points = {part: decimal_text(value) for part, value in rubric.points.items()}
    heading = (exam.title, exam.date, str(exam.duration), exam.instructions.strip(), exam.paper)
    return Cover(*heading, points, decimal_text(rubric.total), sorted(rubric.bonus), rubric.describe())

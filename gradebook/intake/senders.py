"""Says who handed in a file, from its name and its place in a learning platform's archive."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from generator.ids import id_key
from generator.record import Record
from generator.roster import Student
from generator.roster_columns import LOGIN
from graders.tables import heading

_ATTEMPT = r"_attempt_\d{4}(?:-\d\d){5}"
_LAYOUTS = [
    re.compile(r"(?P<name>[^_]*)_(?P<participant>\d+)_assignsubmission_"),  # Moodle
    re.compile(rf"(?P<login>.+?){_ATTEMPT}"),  # Blackboard, with the assignment's name before the login
    re.compile(r"\d+-\d+ - (?P<name>.+?) - "),  # Brightspace
    re.compile(r"(?P<name>[^_ ]*)_(?:LATE_|late_)?(?P<canvas>\d+)_(?=\d+_|text\.html|link\.html)"),  # Canvas
]
_RECEIPT = re.compile(rf"{_ATTEMPT}\.txt$")
_ENDING = re.compile(r"( ?\(\d+\))?(\.(json|txt|pdf|html?|zip))*$", re.IGNORECASE)
_WORD = re.compile(r"\d+|[^\W\d_]+")
_SHORTEST_CLUE, _LONGEST_NAME, _LONGEST_STEP = 3, 6, 255


class Sender(NamedTuple):
    """`students` has several ids for namesakes. `hand_in` is the same for all that one person gave a platform."""

    students: frozenset[str] = frozenset()
    hand_in: str = ""


def is_receipt(source: str) -> bool:
    """Blackboard puts one beside each attempt."""
    return bool(_RECEIPT.search(source))


def hand_in_of(source: str) -> Iterator[re.Match[str]]:
    """The steps of the path that a platform wrote, outermost first: students choose the inner ones."""
    for step in source.split("/"):
        if match := next(filter(None, (layout.match(step[:_LONGEST_STEP]) for layout in _LAYOUTS)), None):
            yield match


class Directory:
    """The exam's students and papers, under every name that a file may know them by."""

    def __init__(self, record: Record) -> None:
        self._record = record
        sat = record.papers_sat()
        self.codes = {student: code for student, (_, code) in sat.items()}
        self.holders = {paper: student for student, (paper, _) in sat.items()}
        copies = record.copies().values()
        self.papers = {copy.code: copy.id for copy in copies}
        self._spares = {copy.id for copy in copies if copy.name is None}
        named = self.holders | {student: student for student in sat}
        self._by_key = {id_key(name): student for name, student in named.items()}
        self._by_id = {name.casefold(): student for name, student in named.items()}

    def student(self, id: str) -> str | None:
        """Who has this id, or was given the spare paper of this name."""
        return self._by_key.get(id_key(self.spare(id) or id)) if id else None

    def spare(self, id: str, code: str = "") -> str | None:
        """The spare paper that has this name or code."""
        match = re.fullmatch(r"spare[ _-]*([0-9]{1,5})", id, re.IGNORECASE)
        paper = f"spare-{int(match[1]):02}" if match else self.papers.get(code)
        return paper if paper in self._spares else None

    def sender(self, source: str) -> Sender:
        """Whom a platform names, or else whose id is the whole name of the file."""
        hand_in = ""
        for match in hand_in_of(source):
            if students := self._named_by(match.groupdict()):
                return Sender(frozenset(students), match[0])
            hand_in = hand_in or match[0]
        student = self._by_id.get(_stem(source.rpartition("/")[2]).casefold())
        return Sender(frozenset([student] if student else []), hand_in)

    def hinted(self, source: str) -> str | None:
        """The one student whose id, login or name is somewhere in the path. Enough to hold a file, not to mark it."""
        for step in reversed(source.split("/")):
            words = [heading(word) for word in _WORD.findall(unicodedata.normalize("NFC", _stem(step)))]
            runs = {"".join(words[n : n + size]) for n in range(len(words)) for size in range(1, _LONGEST_NAME + 1)}
            clues = [run for run in runs if len(run) >= _SHORTEST_CLUE]
            found = {id for kind in ("login", "name") for clue in clues for id in self._index.get((kind, clue), ())}
            if student := self.student(_stem(step)) or (found.pop() if len(found) == 1 else None):
                return student
        return None

    def _named_by(self, clues: Mapping[str, str]) -> set[str]:
        if "login" in clues:
            pieces = clues["login"].split("_")
            tails = (self._index.get(("login", heading("".join(pieces[n:])))) for n in range(1, len(pieces)))
            return next(filter(None, tails), set())
        name, *numbers = (self._index.get((kind, heading(clue)), set()) for kind, clue in clues.items())
        number = numbers[0] if numbers else set()
        return (name & number) or name or number

    @cached_property
    def _index(self) -> dict[tuple[str, str], set[str]]:
        index = defaultdict(set)
        students = self._record.students()
        titles = {title: heading(title) for title in {title for student in students for title in student.row}}
        for student in students:
            for kind, clue in _clues(student, titles):
                if key := heading(clue):
                    index[kind, key].add(student.id)
        return dict(index)


def _stem(name: str) -> str:
    return _ENDING.sub("", name[:_LONGEST_STEP], count=1)


def _clues(student: Student, titles: Mapping[str, str]) -> Iterable[tuple[str, str]]:
    yield from [("login", student.id), ("name", student.name), ("name", student.sort_name)]
    row = {titles[title]: cell for title, cell in student.row.items()}
    for title, cell in row.items():
        if LOGIN.fullmatch(title):
            yield from [("login", cell), ("login", cell.partition("@")[0])]
        elif title in ("id", "identifier") and (match := re.fullmatch(r"[^\W\d][^\d]{7,}(\d+)", cell)):
            yield "participant", match[1]
        elif title == "id" and row.keys() & {"sisloginid", "sisuserid"}:
            yield "canvas", cell

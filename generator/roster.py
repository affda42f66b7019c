"""The class list: who sits the exam."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from generator import roster_columns as columns
from generator.ids import id_fault, id_key
from graders.errors import Refusal
from graders.tables import Row, heading, read_sheets

MAX_NAME_LENGTH = 200
_LISTED = 10
_SUFFIX = re.compile(r"[JS]n?r\.?|II|III|IV|Ph\.?D\.?|[BM]\.?Sc\.?")
_STUDENT_ROLE = re.compile(r"student|member|learner|mitglied|teilnehmer|studierende|deelnemer|cursist", re.IGNORECASE)
_OTHER_ROLE = re.compile(
    r"teach|instructor|lecturer|professor|tutor|admin|manager|assist[ae]nt|grader|observer|designer|\bta\b|wait|"
    r"applicant|subscriber|dozent|trainer|lehr|warteliste|aufnahmeantr|bewerber|docent|leraar|beheerder|wachtlijst",
    re.IGNORECASE,
)
_TEST_STUDENTS = {"studenttest", "teststudent", "testteilnehmer", "testcursist"}
_SAMPLE_LOCALES = ["en_GB", "nl_NL", "de_DE", "fr_FR", "es_ES", "it_IT", "pl_PL", "en_IN"]


class Student(msgspec.Struct, frozen=True):
    """`row` is the roster's whole row as exported, so that an export can be keyed as its platform needs."""

    id: str
    name: str
    sort_name: str
    row: dict[str, str]


class Roster(msgspec.Struct):
    """The students in the file's order, and a note on each row that was left out."""

    students: list[Student]
    notes: list[str] = []


def read_roster(path: Path | str, id_column: str | None = None, name_columns: Sequence[str] = ()) -> Roster:
    path = Path(path)
    named = [name for name in (id_column, *name_columns) if name]
    (sheet, rows), *others = read_sheets(path, lambda rows: _find_header(rows, named)).items()
    header = _find_header(rows, named) or max(rows[:20], key=lambda row: len(row.filled))
    rows = rows[rows.index(header) + 1 :]
    layout = _Layout.of(path, header, rows, id_column, name_columns)
    notes = [f"{path}: only the sheet '{sheet}' was read, not '{other}'." for other, _ in others]
    found: list[tuple[int, Student]] = []
    for row in rows:
        if reason := layout.why_no_student(row):
            notes.append(f"{path}, line {row.line}: skipped '{', '.join(row.filled[:3])[:60]}' ({reason}).")
        else:
            columns.check_width(path, header, row)
            found.append((row.line, layout.student(row)))
    if not found:
        raise Refusal(f"{path} has no students below its header on line {header.line}. Is it the right file?")
    _check(path, header.cells[layout.id], found)
    if not layout.given and not layout.family and not layout.full:
        notes.append(f"{path} has no column of names, so the papers carry ids. Name one with --name-column.")
    elif nameless := [str(line) for line, student in found if student.name == student.id]:
        notes.append(f"{path}: no name on line {_some(nameless, ', ')}, so the id stands in for it.")
    return Roster([student for _, student in found], notes)


def sample_roster(size: int, seed: str) -> Roster:
    """An invented class. A larger one with the same seed starts with the same students."""
    from faker import Faker

    fakers = [Faker(locale, providers=["faker.providers.person"], use_weighting=False) for locale in _SAMPLE_LOCALES]
    for locale, faker in zip(_SAMPLE_LOCALES, fakers, strict=True):
        faker.seed_instance(f"{seed} {locale}")
    students = []
    for number in range(size):
        faker = fakers[number % len(fakers)]
        given, family = faker.first_name(), faker.last_name().partition(",")[0]  # a few carry a title
        row = {"id": f"{number + 1:04}", "name": f"{given} {family}"}
        students.append(Student(row["id"], row["name"], f"{family}, {given}", row))
    return Roster(students)


def _find_header(rows: list[Row], named: Sequence[str]) -> Row | None:
    """The row that reads most like a header. Titles above it may use a heading's words too."""
    wanted = {heading(name) for name in named}
    kinds = (columns.GIVEN, columns.FAMILY, columns.FULL, columns.LOGIN)

    def likeness(row: Row) -> int:
        known = columns.has_id_heading(row) + sum(bool(columns.columns_like(row, kind)) for kind in kinds)
        return known + len(kinds) * len(wanted & {heading(cell) for cell in row.filled})

    best = max(rows[:50], key=likeness, default=None)
    return best if best and likeness(best) else None


@dataclass
class _Layout:
    """Which columns hold what."""

    header: Row
    id: int
    given: list[int]
    family: list[int]
    full: list[int]
    roles: list[int]
    logins: list[int]

    @classmethod
    def of(cls, path: Path, header: Row, rows: list[Row], id_column: str | None, names: Sequence[str]) -> "_Layout":
        def first(pattern: re.Pattern[str]) -> list[int]:
            return [column for column in columns.columns_like(header, pattern) if column not in ids][:1]

        ids = [columns.named_column(path, header, id_column)] if id_column else columns.id_columns(header, rows)
        if len(ids) != 1:
            choice = ", ".join(f"'{cell[:40]}'" for cell in [header.cells[n] for n in ids] or header.filled[:_LISTED])
            raise Refusal(
                f"{path}, line {header.line}: it is not clear which column holds the student number: {choice}. "
                "Name it with --id-column, or start the file with a header such as 'id,name'."
            )
        given, family, full = (
            first(columns.GIVEN) or first(columns.INITIALS),
            first(columns.FAMILY),
            first(columns.FULL),
        )
        if names:
            *given, last = (columns.named_column(path, header, name) for name in names)
            family, full = ([last], []) if given else ([], [last])
        elif given and (family or full):  # beside "Vorname", "Name" is the family name
            given, family, full = given + first(columns.MIDDLE), family or full, []
        elif family and full:
            given, family, full = full, family, []
        roles, logins = first(columns.ROLE), columns.columns_like(header, columns.LOGIN)
        return cls(header, ids[0], given, family, full, roles, logins)

    def student(self, row: Row) -> Student:
        student_id = columns.student_id(row.cell(self.id))
        given, family = self._names(row)
        cells = {title: row.cell(column) for column, title in enumerate(self.header.cells) if title}
        name, sort_name = f"{given} {family}".strip(), f"{family}, {given}".strip(", ")
        return Student(student_id, name or student_id, sort_name or student_id, cells)

    def _names(self, row: Row) -> tuple[str, str]:
        given, family, full = (_tidy(" ".join(map(row.cell, group))) for group in (self.given, self.family, self.full))
        if full:
            return _split_name(full)
        # One of the two columns may turn out to hold the whole name.
        if given and family.startswith(f"{given} "):
            return given, family.removeprefix(f"{given} ")
        if given and family.endswith(f", {given}"):
            return given, family.removesuffix(f", {given}")
        return given.removesuffix(f" {family}").removeprefix(f"{family}, "), family

    def why_no_student(self, row: Row) -> str | None:
        student_id, name = columns.student_id(row.cell(self.id)), " ".join(self._names(row)).strip()
        logins = [row.cell(column) for column in self.logins if row.cell(column)]
        role = " ".join(map(row.cell, self.roles))
        if row.filled == self.header.filled:
            return "the header again"
        if _OTHER_ROLE.search(role) and not _STUDENT_ROLE.search(role):
            return f"the role is {role}"
        is_preview = any(login.endswith("_previewuser") or re.fullmatch("[0-9a-f]{40}", login) for login in logins)
        if is_preview or (not student_id and heading(name) in _TEST_STUDENTS):
            return "the platform's test student"
        has_letters = any(letter.isalpha() for letter in name)
        if (columns.is_summary(student_id) and not has_letters) or (not student_id and columns.is_summary(name)):
            return "a summary row"
        if not student_id and not has_letters and not logins:
            return "no id and no name"
        is_alone = len(row.filled) == 1 < len(self.header.filled)
        if is_alone and (" " in student_id if student_id else re.search(r"[:\d]", name)):
            return "a remark"
        return None


def _tidy(name: str) -> str:
    return " ".join("".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in name).split())


def _split_name(name: str) -> tuple[str, str]:
    """The given and the family name in 'Peña, Zoé' or 'Zoé Peña'. A suffix such as 'Jr.' stays last."""
    first, *rest = [piece.strip() for piece in name.split(",")]
    suffix = "".join(f", {piece}" for piece in rest if _SUFFIX.fullmatch(piece))
    rest = [piece for piece in rest if piece and not _SUFFIX.fullmatch(piece)]
    if rest:
        return " ".join(rest), first + suffix
    given, _, family = first.rpartition(" ")
    return given, family + suffix


def _check(path: Path, column: str, found: list[tuple[int, Student]]) -> None:
    faults, alike = [], defaultdict(list)
    for line, student in found:
        if not student.id:
            faults.append(f"line {line}: {student.name[:60] or 'this row'} has no id; fill it in, or delete the row")
        elif fault := id_fault(student.id):
            faults.append(f"line {line}: the id {student.id[:80]!r} {fault}")
        else:
            alike[id_key(student.id)].append((line, student.id))
        if len(student.name) > MAX_NAME_LENGTH:
            faults.append(f"line {line}: the name is longer than {MAX_NAME_LENGTH} characters; shorten it")
    for group in (group for group in alike.values() if len(group) > 1):
        lines, ids = _some([str(line) for line, _ in group], " and "), list(dict.fromkeys(text for _, text in group))
        problem = "is repeated" if len(ids) == 1 else "differ only in case or leading zeros"
        faults.append(f"lines {lines}: the id {_some(ids, ' and the id ')} {problem}; give each student one row and id")
    if faults:
        listed = _some(faults, "\n  ")
        raise Refusal(
            f"{path} cannot be used as it is:\n  {listed}\n"
            f"The ids were read from the column '{column}'. To use another, name it with --id-column."
        )


def _some(items: list[str], joiner: str) -> str:
    return joiner.join(items[:_LISTED]) + (f" (and {len(items) - _LISTED} more)" if len(items) > _LISTED else "")

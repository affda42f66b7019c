"""Finds the columns that identify a student, under the headings that people and learning platforms use."""

import re
from collections.abc import Sequence
from pathlib import Path

from graders.errors import Refusal, did_you_mean
from graders.tables import Row, heading

_ID = re.compile(
    r"(student|students|studenten|studierenden|candidate|matriculation|matric|registration|enrol+ment|roll|id|"
    r"matrikel|matr|mat|mtk|immatrikulations|stud|studie|s)(id|number|num|no|nr|nummer|idnumber)"
    r"|id|sid|sisuserid|sisid|orgdefinedid|matrikel|kennung"
)
GIVEN = re.compile(r"(student)?(first|given|fore)(names?)?|vorname[n]?|rufname|voorna(am|men)|roepnaam|prenom")
INITIALS = re.compile(r"initials|voorletters")
MIDDLE = re.compile(r"middlenames?|tussenvoegsels?|voorvoegsels?")
FAMILY = re.compile(r"(student)?((last|family)(name)?|surname)|nachname|familienname|zuname|achternaam|familienaam")
FULL = re.compile(
    r"(full|students?|display|sortable|candidate)?name|names|student|vollsta(e)?ndigername|studierender?|studentin"
    r"|(volledige|student)?naam|naamstudent|nameofstudent|nom|namevorname|nachnamevorname|lastnamefirstname"
)
ROLE = re.compile(r"roles?|rollen?|rol|rollestatus|rolestatus")
LOGIN = re.compile(
    r"username|login|sisloginid|userid|benutzername|anmeldename|gebruikersnaam|e?mail(address|adresse|adres)?"
)
_SUMMARY = re.compile(
    r"(grand|class|sub)?(totals?|sum|count|average|mean|median)|maximum|max(imum)?(points|punkte|punten|score)|pointspossible|outof|"
    r"summe|gesamt|anzahl|durchschnitt|mittelwert|moglichepunkte|punktemoglich|totaal|aantal|gemiddelde|mogelijkepunten"
)
_NO_ID = {"", "-", "–", "?", "n/a", "nan", "null", "none"}


def columns_like(header: Row, pattern: re.Pattern[str]) -> list[int]:
    """The columns whose heading fits, leaving aside a remark in brackets."""
    return [
        n for n, cell in enumerate(header.cells) if pattern.fullmatch(heading(re.sub(r"\([^()]*\)", "", cell[:80])))
    ]


def has_id_heading(row: Row) -> bool:
    return bool(columns_like(row, _ID))


def named_column(path: Path, header: Row, name: str) -> int:
    """The column that the user named."""
    found = [n for n, cell in enumerate(header.cells) if cell == name]
    found = found or [n for n, cell in enumerate(header.cells) if cell and heading(cell) == heading(name)]
    if len(found) > 1:
        raise Refusal(f"{path}, line {header.line}: {len(found)} columns are called '{name}'. Rename all but one.")
    if not found:
        raise Refusal(f"{path}, line {header.line}: no column is called '{name}'. {did_you_mean(name, header.filled)}")
    return found[0]


def id_columns(header: Row, rows: Sequence[Row]) -> list[int]:
    """The columns that could hold the student number, without repeats. More than one means that it is unclear."""
    distinct: dict[tuple[str, ...], int] = {}
    candidates = columns_like(header, _ID)
    for column in candidates:
        ids = tuple(student_id(row.cell(column)) for row in rows)
        if heading(header.cells[column]) == "id":
            counts_rows = ids == tuple(str(n) for n in range(1, len(ids) + 1))
            if _is_platform_key(header, ids) or (counts_rows and len(candidates) > 1):
                continue
        distinct.setdefault(ids, column)
    return [column for ids, column in distinct.items() if any(ids)] or list(distinct.values())


def _is_platform_key(header: Row, ids: Sequence[str]) -> bool:
    """Canvas and Moodle's worksheet each have an 'ID' of their own, which no student knows."""
    is_canvas = any(heading(cell) in ("sisloginid", "sisuserid") for cell in header.cells)
    return is_canvas or any(text.startswith(("Teilnehmer", "Participant", "Deelnemer")) for text in ids)


def student_id(cell: str) -> str:
    """An id without the marks that protect it from spreadsheets (#007, '007, ="007"), or that they add (7.0)."""
    if cell.lower() in _NO_ID:
        return ""
    match = re.fullmatch(r"""[#']([^/!?]*)|="(.*)"|([0-9]+)\.0""", cell)
    return match[match.lastindex or 0] if match else cell


def is_summary(text: str) -> bool:
    """Whether a cell labels a row such as 'Total' or 'Points Possible'."""
    return bool(_SUMMARY.fullmatch(heading(text)))


def check_width(path: Path | str, header: Row, row: Row) -> None:
    """A separator inside a cell that has no quotes shifts every cell after it."""
    if any(row.cells[len(header.cells) :]):
        raise Refusal(
            f"{path}, line {row.line}: the row has more cells than the header on line {header.line}. "
            "Put quotes around a cell that contains the separator, or give the extra column a heading."
        )

"""What each learning platform needs in a grade upload, read off the roster that it exported."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from graders.errors import Refusal
from graders.tables import cell_number, heading

Row = dict[str, str]

_GIVEN, _FAMILY = ("First name", "Vorname", "Voornaam"), ("Last name", "Surname", "Nachname", "Achternaam")
_FULL = ("Full name", "Vollständiger Name", "Volledige naam")
_LOGIN = ("Username", "Benutzername", "Anmeldename", "Gebruikersnaam", "Nombre de usuario")
_EMAIL = ("Email address", "E-Mail-Adresse", "E-mailadres", "Email", "E-Mail")
_ID_NUMBER = ("ID number", "ID-Nummer", "Matrikelnr.", "Matrikelnummer")
_PARTICIPANT = re.compile(r"(?:Participant|Teilnehmer(?:/in)?|Deelnemer) ?(\d+)")


@dataclass
class Upload:
    """The file's form: roster columns `before` and `after` the grade, of which a student needs one of `keys`."""

    before: list[str]
    keys: list[str]
    column: str
    advice: str
    after: list[str] = field(default_factory=list)
    #: Cells for columns that the roster lacks, made from a student's roster row.
    made: dict[str, Callable[[Row], str]] = field(default_factory=dict)
    #: The most that the platform's column takes, where the roster says so.
    maximum: Fraction | None = None
    #: The first cell of a row that tells the platform the new column's maximum.
    maximum_row: str = ""
    encoding: str = "utf-8"
    quote_all: bool = False


@dataclass
class Wish:
    """The column asked for. It is `named` if the lecturer chose the name."""

    column: str
    named: bool
    letters: bool


def participant_number(row: Row) -> str | None:
    """The number by which one Moodle assignment knows a student, if the roster is its grading worksheet."""
    match = _PARTICIPANT.fullmatch(next(iter(row.values()), ""))
    return match[1] if match else None


def _columns(row: Row, *kinds: Sequence[str]) -> list[str]:
    """The roster's own spelling of each kind of column that it has."""
    titles = {heading(title): title for title in row}
    found = (next((titles[heading(name)] for name in kind if heading(name) in titles), None) for kind in kinds)
    return [title for title in found if title]


def _existing(row: Row, column: str, suffix: str) -> re.Match[str] | None:
    """The platform's own column for this name, whose suffix keeps the upload from making a new one."""
    matches = [m for title in row if (m := re.fullmatch(f"(.+?){suffix}", title)) and column in (m[0], m[1])]
    if len(matches) > 1:
        raise Refusal(f"Several columns are called '{column}'. Give --column one of: {[m[0] for m in matches]}.")
    return matches[0] if matches else None


def _lacking(platform: str, key: str, export: str) -> Refusal:
    return Refusal(
        f"{platform} finds students by {key}, which this roster lacks. "
        f"Download {export}, and give that file with --roster."
    )


def moodle(row: Row, wish: Wish) -> Upload:
    if wish.letters:
        raise Refusal("Moodle imports numbers only, and these grades are letters. Give --value points or percentage.")
    keys, names = _columns(row, _ID_NUMBER, _EMAIL, _LOGIN), _columns(row, _GIVEN, _FAMILY, _FULL)
    modified = ("Last modified (grade)", "Zuletzt geändert (Bewertung)", "Laatst gewijzigd (cijfer)")
    worksheet = _columns(row, ("Grade", "Bewertung", "Cijfer"), modified)
    if participant_number(row) and len(worksheet) == 2 and (not wish.named or wish.column == worksheet[0]):
        identifier, most = next(iter(row)), _columns(row, ("Maximum grade", "Bestwertung", "Maximumcijfer"))
        advice = "Upload it as the assignment's grading worksheet. To change grades that are there, tick the override."
        maximum = cell_number(row[most[0]]) if most else None
        return Upload([identifier, *names, *keys], [identifier], worksheet[0], advice, worksheet[1:], maximum=maximum)
    if not keys:
        raise _lacking("Moodle", "ID number, e-mail address or username", "the course's participants or its grades")
    return Upload([*names, *keys], keys, wish.column, f"Import it under Grades, and map users by '{keys[0]}'.")


def canvas(row: Row, wish: Wish) -> Upload:
    # Any roster may have a column "ID". Only in Canvas's own is that Canvas's key.
    if not {"ID", "Section"} <= row.keys() or not row.keys() & {"SIS User ID", "SIS Login ID", "LastName"}:
        raise _lacking("Canvas", "its own ID", "the gradebook (Grades, Export)")
    if re.search("(Final|Current) (Score|Grade|Points)", wish.column, re.IGNORECASE):
        raise Refusal(f"Canvas drops a column called '{wish.column}'. Give another name with --column.")
    sis = ["SIS User ID", "SIS Login ID"] if "SIS User ID" in row else ["SIS Login ID"] * ("SIS Login ID" in row)
    upload = Upload(["Student", "ID", *sis, "Section"], ["ID"], wish.column, "Import it under Grades, Import.")
    if "Student" not in row:
        upload.made["Student"] = lambda row: f"{row.get('LastName', '')}, {row.get('FirstName', '')}"
    if existing := _existing(row, wish.column, r" \(\d+\)"):
        upload.column = existing[0]
    else:
        upload.maximum_row = "    Points Possible"
    return upload


def blackboard(row: Row, wish: Wish) -> Upload:
    if not (keys := _columns(row, _LOGIN)):
        raise _lacking("Blackboard", "Username", "the Grade Center (Work Offline, Download)")
    before = _columns(row, _FAMILY, _GIVEN, _LOGIN, ("Student ID", "ID de estudiante"))
    upload = Upload(before, keys, wish.column, "Upload it under Work Offline.", encoding="utf-8-sig", quote_all=True)
    if existing := _existing(row, wish.column, r"(?: \[[^\]]*?([\d.,]+)[^\]\d]*\])? \|\d+"):
        upload.column, upload.maximum = existing[0], cell_number(existing[2] or "")
    elif not re.search(r"\|\d+$", wish.column):
        upload.advice += " It makes a new text column; to fill one that counts, name that with --column."
    return upload


def brightspace(row: Row, wish: Wish) -> Upload:
    if not (keys := _columns(row, ("OrgDefinedId", "Org Defined ID"), ("Username",))):
        raise _lacking("Brightspace", "OrgDefinedId or Username", "the grades (Enter Grades, Export)")
    existing = _existing(row, wish.column, r" Points Grade(?: <.*?MaxPoints:([\d.]+).*>| <.*>)?")
    item = existing[1] if existing else re.sub(" (Points Grade|Grade Symbol)$", "", wish.column)
    column, end = f"{item} {'Grade Symbol' if wish.letters else 'Points Grade'}", "End-of-Line Indicator"
    maximum = cell_number(existing[2] or "") if existing else None
    return Upload(keys, keys, column, "Import it under Enter Grades.", [end], {end: lambda row: "#"}, maximum)


PLATFORMS = {"moodle": moodle, "canvas": canvas, "blackboard": blackboard, "brightspace": brightspace}

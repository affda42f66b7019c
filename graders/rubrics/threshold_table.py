"""A rubric's threshold table: each grade with the least points or percentage that earns it."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from graders.errors import Refusal, Unreadable
from graders.rounding import decimal_text, fixed_text
from graders.rubrics.points import POINTS_UNIT, points_in
from graders.rubrics.scale import Threshold
from graders.rubrics.settings import nearest_setting, read_setting
from graders.tables import Row, cell_number, heading

_GRADE_HEADINGS = {"grade", "grades", "letter", "lettergrade", "note", "noten", "cijfer"}
_LIMIT_HEADING = re.compile(
    r"(from|atleast|minimum|min|lowest|lowerbound|thresholds?|ab|von|van|mindestens|mindest|vanaf|minimaal|in|"
    r"percentage|percent|prozent|procent|points|punkte|punktzahl|punten|score)*"
)
_CAPTIONS = {"thresholds", "thresholdtable", "gradethresholds", "gradeboundaries", "notengrenzen", "grenzen"}
_FROM = re.compile(r"^(?:>=|≥|from|at least|ab|vanaf) ?", re.IGNORECASE)
_OTHERWISE = re.compile(r"(<|below|under|otherwise|else|unter|darunter|sonst|onder|anders)[ 0-9.,%]*", re.IGNORECASE)
_UPPER_HEADING = re.compile(r"(to|upto|max|maximum|highest|bis|tot|totenmet)(percent|prozent|points|punkte|punten)?")
_SHORT_GRADE = re.compile(r"[A-Z][A-Z]?[+*−-]?|[0-9]{1,2}([.,][0-9]{1,2})?")
_FIELD = re.compile(r"(?:(?:>=|≥|from|ab|vanaf) ?)?[^\s:;=]+(?: ?%| (?:points|punkte|punten)\b)?", re.IGNORECASE)


def amount_in(text: str) -> tuple[Fraction | None, str]:
    """A number and its unit: '%', 'points' or none."""
    if text.endswith("%"):
        return cell_number(text[:-1].strip()), "%"
    return points_in(text), "points" if re.search(rf"(?:{POINTS_UNIT})$", text, re.IGNORECASE) else ""


def _fields(row: Row) -> list[str]:
    return row.filled if len(row.filled) > 1 else [word.rstrip(",") for word in _FIELD.findall(row.text)]


def _is_limit_heading(text: str) -> bool:
    return bool(_LIMIT_HEADING.fullmatch(heading(text))) and not re.search(r"[*/+^]", text)


def _limit(text: str) -> tuple[Fraction | None, str]:
    if _OTHERWISE.fullmatch(text):
        return Fraction(0), ""
    ends = [amount_in(end.strip()) for end in re.split(r"(?<=[0-9% ])[-–]", _FROM.sub("", text), maxsplit=1)]
    numbers = [number for number, _ in ends if number is not None]
    return min(numbers) if len(numbers) == len(ends) else None, ends[-1][1]


@dataclass
class ThresholdReader:
    """Is offered a rubric's rows one by one, and takes those that belong to its threshold table."""

    path: Path
    rows: list[tuple[str, Fraction, str, int]] = field(default_factory=list)  # grade, limit, unit, line
    _unit: str = ""
    _grade_column: int | None = None
    _width: int = 2  # three with a column of upper limits, which say nothing new
    _across: list[str] = field(default_factory=list)  # the grades of a table that runs from left to right

    def take(self, row: Row, following: Row | None) -> bool:
        """Whether the row was part of the table. Raises Unreadable for one that is, but is wrong."""
        fields = _fields(row)
        if self._across:
            self._read_unit(fields[0])
            for grade, limit in zip(self._across, fields[1:], strict=True):
                self._add(grade, limit, row)
            self._across = []
            return True
        if heading(row.text) in _CAPTIONS or (following and self._take_header(fields, following)):
            return True
        if len(fields) != self._width or read_setting(self.path, row):
            return False
        if self._grade_column is None:
            pairs = [(g, limit) for g, limit in (fields, fields[::-1]) if _SHORT_GRADE.fullmatch(g) and "%" in limit]
        else:
            pairs = [(fields[self._grade_column], fields[1 - self._grade_column])]
        if not pairs or nearest_setting(pairs[0][0], 0.8):
            return False
        self._add(*pairs[0], row)
        return True

    def _take_header(self, fields: list[str], following: Row) -> bool:
        below = _fields(following)
        column = next((n for n, text in enumerate(fields[:2]) if heading(text) in _GRADE_HEADINGS), None)
        # "grade, points" is also a formula; it is a header when a threshold follows.
        if column is None or len(fields) < 2 or len(below) != len(fields) or read_setting(self.path, following):
            return False
        has_upper = len(fields) == 3 and column == 0 and _UPPER_HEADING.fullmatch(heading(fields[2]))
        if (len(fields) == 2 or has_upper) and _is_limit_heading(fields[1 - column]):
            self._grade_column, self._width = column, len(fields)
            self._read_unit(fields[1 - column])
            return True
        if column == 0 and len(fields) > 2 and _is_limit_heading(below[0]):
            self._across = fields[1:]
        return bool(self._across)

    def _read_unit(self, text: str) -> None:
        if re.search("%|percent|pro[zc]ent", text, re.IGNORECASE):
            self._unit = "%"
        elif re.search("point|punkt|punten", text, re.IGNORECASE):
            self._unit = "points"

    def _add(self, grade: str, text: str, row: Row) -> None:
        limit, unit = _limit(text)
        if limit is None:
            raise Unreadable(f"Grade {grade} starts at '{text}', which is no number. Write its lower limit alone: 85%.")
        grade = grade.replace("−", "-") if cell_number(grade) is None else grade.replace(",", ".")
        self.rows.append((grade, limit, unit, row.line))

    def table(self, maximum: Fraction) -> tuple[Threshold, ...]:
        """The thresholds, best first."""
        place = f"{self.path}, lines {self.rows[0][3]} to {self.rows[-1][3]}"
        units = {"%": Fraction(1, 100), "points": 1 / maximum}
        # A spreadsheet stores 85% as 0.85.
        as_shares = self._unit != "points" and all(limit <= 1 for _, limit, _, _ in self.rows)
        table = []
        for grade, limit, unit, line in self.rows:
            worth = units.get(unit) or (Fraction(1) if as_shares else units.get(self._unit))
            if worth is None and limit:
                raise Refusal(f"{self.path}, line {line}: are these points or per cent? Write '85%' or '30 points'.")
            table.append(Threshold(grade, limit * (worth or 0)))
            if not 0 <= table[-1].share <= 1:
                raise Refusal(
                    f"{self.path}, line {line}: the threshold for {grade} lies outside the exam's "
                    f"0 to {decimal_text(maximum)} points. Correct it, or its unit."
                )
        if table[0].share < table[-1].share:
            table.reverse()
        _check(table, place)
        return tuple(_same_decimals(table))


def _check(table: list[Threshold], place: str) -> None:
    if len(table) < 2 or min(row.share for row in table):
        raise Refusal(f"{place}: the thresholds need two grades or more, the lowest from 0. Add a row such as 'F, 0%'.")
    for better, worse in pairwise(table):
        if better.share <= worse.share:
            raise Refusal(f"{place}: the thresholds of {better.grade} and {worse.grade} are out of order. Check them.")
    grades = [row.grade for row in table]
    numbers = [value for grade in grades if (value := cell_number(grade)) is not None]
    if len(set(grades)) < len(grades) or numbers not in (sorted(numbers), sorted(numbers, reverse=True)):
        raise Refusal(f"{place}: a grade is repeated or out of order in {', '.join(grades)}. Check them.")


def _same_decimals(table: list[Threshold]) -> list[Threshold]:
    """A spreadsheet gives 1, 1.3, 1.7 for the grades 1.0, 1.3, 1.7."""
    values = [cell_number(row.grade) for row in table]
    places = (
        max(len(row.grade.partition(".")[2]) for row, value in zip(table, values, strict=True) if value is not None)
        if any(values)
        else 0
    )
    return [
        row if value is None else Threshold(fixed_text(value, places), row.share)
        for row, value in zip(table, values, strict=True)
    ]

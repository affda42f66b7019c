"""Reads a rubric file: its points, then its settings. Below the title, no line is ignored."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path

from graders.errors import Refusal, Unreadable, did_you_mean
from graders.parts import part_name, question_of
from graders.rubrics.points import PointsReader, points_in
from graders.rubrics.rubric import Adjustment, Rubric
from graders.rubrics.scale import Scale
from graders.rubrics.scale_settings import ANCHORS, continuous_scale, thresholds_scale
from graders.rubrics.settings import SETTINGS, Setting, nearest_setting, read_setting
from graders.rubrics.threshold_table import ThresholdReader
from graders.tables import Row, cell_number, heading, read_table

SCALES = Path(__file__).parents[1] / "scales"
MAX_LINE_LENGTH = 2000
_SCALE_NAMES = {
    "dutch": "nl nederlands niederlandisch",
    "german": "de deutsch duits",
    "swiss": "ch schweiz schweizer zwitsers",
    "us-letter": "us usletters letter letters",
    "percentage": "percent prozent procent",
}


@dataclass
class _Contents:
    """What one file says, before it is judged as a whole."""

    path: Path
    points: PointsReader
    thresholds: ThresholdReader
    settings: dict[str, Setting] = field(default_factory=dict)
    bonus: list[Setting] = field(default_factory=list)
    adjustments: list[Setting] = field(default_factory=list)

    def read(self, rows: list[Row], titled: bool) -> None:
        rows = [row for row in rows if not row.text.startswith("#")]
        for row, following in zip_longest(rows, rows[1:]):
            try:
                self._take(row, following, in_title=titled and not self.points.points)
            except Unreadable as error:
                raise Refusal(f"{self.path}, line {row.line}: {error}") from error

    def _take(self, row: Row, following: Row | None, in_title: bool) -> None:
        if len(row.text) > MAX_LINE_LENGTH:
            raise Unreadable(f"The line is longer than {MAX_LINE_LENGTH:,} characters. Is this the rubric?")
        if self.thresholds.take(row, following):
            return
        setting = read_setting(self.path, self.points.without_remarks(row))
        if setting and setting.name in ("bonus", "adjustment"):  # these fill several cells
            setting = read_setting(self.path, row)
        if setting and not (in_title and setting.plain and not re.match(r"[0-9(]|\S+ ?[*/+]", setting.value)):
            self._keep(setting)
        elif not self.points.take(row) and not (in_title and _could_be_title(row)):
            near = nearest_setting(row.text, 0.6)
            hint = f"Did you mean '{near}'?" if near else f"The settings are: {', '.join(SETTINGS)}."
            raise Unreadable(
                f"'{' '.join(row.text.split())[:80]}' is neither a part with its points nor a setting. {hint} "
                "Start a remark with #."
            )

    def _keep(self, setting: Setting) -> None:
        if setting.name == "bonus":
            self.bonus.append(setting)
        elif setting.name == "adjustment":
            self.adjustments.append(setting)
        elif earlier := self.settings.get(setting.name):
            raise setting.refusal(f"'{setting.name}' is already set, on line {earlier.row.line}. Keep one of the two.")
        else:
            self.settings[setting.name] = setting


def _could_be_title(row: Row) -> bool:
    """Anything above the points may be a title, except a misspelt setting."""
    return not (re.search(r"[\d:=]", row.text) or len(row.filled) > 1) or not nearest_setting(row.text, 0.85)


def _read(path: Path, parts: Sequence[str] = (), titled: bool = True) -> _Contents:
    def contents_of(rows: list[Row]) -> _Contents:
        contents = _Contents(path, PointsReader(parts), ThresholdReader(path))
        contents.read(rows, titled)
        return contents

    def fits(rows: list[Row]) -> bool:
        with suppress(Refusal):
            return bool(contents_of(rows).points.points) or not titled
        return False

    return contents_of(read_table(path, fits))


def read_rubric_file(path: Path, parts: Sequence[str]) -> Rubric:
    contents = _read(path, parts)
    points = contents.points.points
    if not points:
        raise Refusal(
            f"{path} has no points in it. Write one row a part, such as '1a, 2', "
            "or a grid with the questions 1, 2, 3 across and the letters (a), (b) down."
        )
    bonus = frozenset(part for setting in contents.bonus for part in _bonus_parts(setting, points))
    total = sum((worth for part, worth in points.items() if part not in bonus), Fraction(0))
    adjustments: dict[str, list[Adjustment]] = {}
    for student, adjustment in map(_adjustment, contents.adjustments):
        adjustments.setdefault(student, []).append(adjustment)
    # A total of nothing is the rubric's own refusal.
    return Rubric(points, _scale(contents, total or Fraction(1)), bonus, adjustments, source=str(path))


def _scale(contents: _Contents, total: Fraction) -> Scale:
    settings, thresholds = dict(contents.settings), contents.thresholds
    rules = [f"'{name}' on line {settings[name].row.line}" for name in ("grade", "scale") if name in settings]
    rules += ["a threshold table"] * bool(thresholds.rows)
    if "scale" not in settings:
        rules += [f"'{name}' on line {settings[name].row.line}" for name in ANCHORS if name in settings][:1]
    if len(rules) > 1:
        raise Refusal(f"{contents.path} has more than one rule for the grade: {' and '.join(rules)}. Keep one.")
    if not rules:
        raise Refusal(
            f"{contents.path} does not say how points become a grade. Add a last row such as "
            f"'grade = 1 + 9 * points / maximum', or 'scale = NAME' with one of: {', '.join(_shipped())}."
        )
    if named := settings.pop("scale", None):
        base = _read(_scale_file(named), titled=False)
        if base.points.points or base.bonus or base.adjustments or "scale" in base.settings:
            raise named.refusal(f"{base.path} must hold a grade rule only: no points, adjustments or further scale.")
        base.settings |= settings
        return _scale(base, total)
    if thresholds.rows:
        return thresholds_scale(thresholds.table(total), settings)
    return continuous_scale(settings, total)


def _shipped() -> list[str]:
    return sorted(file.stem for file in SCALES.glob("*.csv"))


def _scale_file(setting: Setting) -> Path:
    for name in _shipped():
        if heading(setting.value) in (heading(name), *_SCALE_NAMES.get(name, "").split()):
            return SCALES / f"{name}.csv"
    with suppress(OSError):
        if (own := setting.path.parent / setting.value).is_file():
            return own
    raise setting.refusal(
        f"'{setting.value}' is neither a known scale nor a file beside the rubric. "
        f"{did_you_mean(setting.value, _shipped())}"
    )


def _bonus_parts(setting: Setting, points: dict[str, Fraction]) -> list[str]:
    parts = []
    for piece in re.split(r"[,;|\t&]| (?:and|und|en) ", setting.value):
        for word in [piece] if part_name(piece) or not setting.value else piece.split():
            name = part_name(word)
            # A bare number may be meant as points for everyone, so a whole question is named as "Q6".
            named = [part for part in points if name in (part, question_of(part)) and not word.strip().isdigit()]
            if not named:
                raise setting.refusal(
                    f"'{word.strip()}' is none of the rubric's parts. List the bonus parts with the others, "
                    "then name them: 'bonus, 6c', or 'bonus, Q6' for a whole question."
                )
            parts += named
    return parts


def _adjustment(setting: Setting) -> tuple[str, Adjustment]:
    cells = setting.row.filled
    if len(cells) >= 4:
        student, amount, reason = cells[1], cells[2], ", ".join(cells[3:])
        if cell_number(cells[3]) is not None:  # the second half of a decimal comma
            amount = ""
    else:
        student, amount, reason, *_ = [*re.split(r"[,;:]?\s+|;", setting.value, maxsplit=2), "", ""]
    points = points_in(amount)
    if points is None or not reason:
        raise setting.refusal(
            "an adjustment needs a student's id, the points and a reason, as in 'adjustment, 0042, +1.5, misprint'."
        )
    return student.lstrip("#'"), Adjustment(points, reason)

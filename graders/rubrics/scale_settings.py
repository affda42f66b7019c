"""Builds a grade scale from a rubric's settings, and refuses one that cannot be meant."""

from fractions import Fraction
from itertools import pairwise

from msgspec.structs import replace

from graders.errors import Refusal, Unreadable, did_you_mean
from graders.rounding import ROUNDINGS, decimal_text
from graders.rubrics.grade_formula import standard_form
from graders.rubrics.points import points_in
from graders.rubrics.scale import STEP_PLACES, Continuous, Formula, Lines, Threshold, Thresholds
from graders.rubrics.settings import Setting
from graders.rubrics.threshold_table import amount_in
from graders.tables import cell_number

ANCHORS = ("grade at zero", "grade at cut-off", "grade at full marks")
_TRIALS = 24


def thresholds_scale(table: tuple[Threshold, ...], settings: dict[str, Setting]) -> Thresholds:
    for name, setting in settings.items():
        if name != "pass mark":
            raise setting.refusal(f"'{name}' has no effect on a threshold table. Remove it, or change the thresholds.")
    if (mark := settings.get("pass mark")) is None:
        return Thresholds(table)
    number = cell_number(mark.value)
    for row in table:
        if row.grade.lower() == mark.value.lower() or (number is not None and number == cell_number(row.grade)):
            return Thresholds(table, row.grade)
    grades = ", ".join(row.grade for row in table)
    raise mark.refusal(f"the pass mark is the lowest grade that passes, not '{mark.value}'. Choose from: {grades}.")


def continuous_scale(settings: dict[str, Setting], maximum: Fraction) -> Continuous:
    curve = _formula(settings, maximum) if "grade" in settings else _lines(settings, maximum)
    step = _number(settings["step"]) if "step" in settings else Fraction(1, 10)
    if step <= 0 or step * 10**STEP_PLACES % 1:
        raise settings["step"].refusal("the step must be a decimal above zero, such as 0.1, 0.25 or 1.")
    grades = {name: _number(settings[name]) for name in ("skip", "floor", "ceiling") if name in settings}
    for name, value in grades.items():
        if value % step:
            raise settings[name].refusal(f"'{name}' is no multiple of the step, {float(step):g}. Change one of them.")
    rounding = (
        " ".join(settings["rounding"].value.lower().replace("-", " ").split()) if "rounding" in settings else "half up"
    )
    if rounding not in ROUNDINGS:
        raise settings["rounding"].refusal(f"'{rounding}' is no way of rounding. {did_you_mean(rounding, ROUNDINGS)}")
    scale = Continuous(curve, step, rounding, grades.get("skip"), grades.get("floor"), grades.get("ceiling"))
    worst, best = scale.value(Fraction(0), maximum), scale.value(maximum, maximum)
    if worst == best:
        culprit = next(settings[name] for name in ("floor", "ceiling", "step", "grade", *ANCHORS) if name in settings)
        raise culprit.refusal(f"every student would get {scale.text(best)}. Check the floor, the ceiling and the step.")
    if (mark := settings.get("pass mark")) is None:
        return scale
    grade, unit = amount_in(mark.value)
    in_grades = not unit or (unit == "%" and worst == 0 and best == 100)
    if grade is None or not in_grades or not min(worst, best) <= grade <= max(worst, best):
        raise mark.refusal(
            f"the pass mark is the lowest grade that passes, not '{mark.value}'. "
            f"Write a grade between {scale.text(worst)} and {scale.text(best)}."
        )
    return replace(scale, pass_mark=grade)


def _number(setting: Setting) -> Fraction:
    if (number := points_in(setting.value)) is None:
        raise setting.refusal(f"'{setting.name}' needs one number, not '{setting.value}'.")
    return number


def _formula(settings: dict[str, Setting], maximum: Fraction) -> Formula:
    setting = settings["grade"]
    for name in ("cut-off", "guess score"):
        if name in settings:
            raise settings[name].refusal(f"'{name}' has no effect on a formula. Use it with 'scale, dutch' instead.")
    try:
        formula = Formula(standard_form(setting.value))
        grades = [formula.at(maximum * n / _TRIALS, maximum) for n in range(_TRIALS + 1)]
    except Unreadable as error:
        raise setting.refusal(
            f"the grade formula '{setting.value[:80]}' cannot be read. {error} An example: 1 + 9 * points / maximum"
        ) from error
    except Refusal as error:
        raise setting.refusal(f"{error} It must work from 0 to {decimal_text(maximum)} points.") from error
    if len({later > earlier for earlier, later in pairwise(grades) if later != earlier}) != 1:
        raise setting.refusal(f"under '{formula.text}', more points do not lead steadily to a better grade. Check it.")
    return formula


def _lines(settings: dict[str, Setting], maximum: Fraction) -> Lines:
    first = next(settings[name] for name in ANCHORS if name in settings)
    if missing := [name for name in (*ANCHORS, "cut-off") if name not in settings]:
        raise first.refusal(f"'{first.name}' needs these settings too: {', '.join(missing)}.")
    at_zero, at_cut_off, at_full_marks = (_number(settings[name]) for name in ANCHORS)
    if (at_cut_off - at_zero) * (at_full_marks - at_cut_off) < 0 or at_zero == at_full_marks:
        raise first.refusal("the grade at the cut-off must lie between the grades at zero and at full marks.")
    cut_off = _share(settings["cut-off"], maximum)
    if "guess score" in settings:
        if amount_in(settings["cut-off"].value)[1] == "points":
            raise settings["cut-off"].refusal("with a guess score, give the cut-off as a percentage of what is left.")
        chance = _share(settings["guess score"], maximum)
        cut_off = chance + cut_off * (1 - chance)
    if not cut_off:
        raise settings["cut-off"].refusal("the cut-off must be above zero.")
    return Lines(at_zero, at_cut_off, at_full_marks, cut_off)


def _share(setting: Setting, maximum: Fraction) -> Fraction:
    number, unit = amount_in(setting.value)
    # A bare 0.6 is how a spreadsheet stores 60%; a bare 20 could be points or per cent.
    share = None if number is None else number / {"%": Fraction(100), "points": maximum, "": Fraction(1)}[unit]
    if share is None or not 0 <= share < 1:
        raise setting.refusal(
            f"'{setting.name}' needs an amount below full marks with its unit, such as '55%' or '20 points', "
            f"not '{setting.value}'."
        )
    return share

"""Says what is off in a wrong answer."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from graders.formulas.arithmetic import Array
from graders.formulas.comparison import Difference, Key
from graders.formulas.points import ORDINARY
from graders.formulas.survey import Survey
from graders.formulas.tree import Tree, variables_in

_KINDS = {1: "a number", 2: "a vector", 3: "a matrix"}


class Fault(NamedTuple):
    """`scaled` says that the answer is the key times a constant."""

    feedback: str
    scaled: bool = False


def diagnose(key: Key, answer: Tree, difference: Difference) -> Fault:
    fixed = difference.fixed
    expected, given = fixed.key.result.value, fixed.answer.result.value
    if expected.ndim != given.ndim and fixed.key.result.size.any():
        return Fault(f"The answer is {_KINDS[given.ndim]}, but it should be {_KINDS[expected.ndim]}.")
    if fault := _constantly_off(fixed):
        return fault
    present = key.scope.depends_on(answer)
    if missing := sorted(variables_in(key.tree) & key.scope.rows.keys() - present):
        return Fault(f"The answer should depend on {', '.join(missing)}.")
    return Fault(_only_negative(fixed) + _example(difference, present | key.scope.depends_on(key.tree)))


@np.errstate(all="ignore")
def _constantly_off(fixed: Survey) -> Fault | None:
    key, answer = fixed.key.result, fixed.answer.result
    point = int(fixed.differs.argmax())
    if not fixed.differs[point] or np.count_nonzero(fixed.answer.undefined & fixed.counts):
        return None
    expected, given = (ball.value.item(point if ball.value.size > 1 else 0) for ball in (key, answer))

    slack = 1e-9 * answer.size

    def holds(residue: Array, noise: Array) -> bool:
        return not np.count_nonzero((abs(residue) > noise + slack) & fixed.counts)

    factor = given / expected if expected else 0
    flipped = abs(factor + 1) < 1e-9
    # Of two constants, one is always a multiple of the other.
    plausible = flipped or (fixed.gap.shape[-1] > 1 and 1e-9 < abs(factor - 1) < 1e9 and abs(factor) > 1e-9)
    if plausible and holds(answer.value - factor * key.value, fixed.noise * (1 + abs(factor))):
        return Fault("The sign is flipped." if flipped else f"The answer is {_simple(factor)} times the key.", True)
    term = given - expected if fixed.gap.shape[-1] > 1 else 0
    if 1e-9 < abs(term) < 1e9 and holds(answer.value - key.value - term, fixed.noise + 1e-6 * abs(term)):
        return Fault(f"The answer is too {'large' if term > 0 else 'small'} by a constant, {_simple(abs(term))}.")
    return None


def _simple(number: float) -> str:
    fraction = Fraction(number).limit_denominator(24)
    return str(fraction) if abs(fraction - number) < 1e-10 * abs(number) else f"{number:.10g}"


def _only_negative(fixed: Survey) -> str:
    if not 0 < np.count_nonzero(fixed.differs[:ORDINARY]) < np.count_nonzero(fixed.counts[:ORDINARY]):
        return ""
    for name, ball in fixed.sample.values.items():
        if ball.value.shape == fixed.counts.shape:
            positive = ball.value > 0
            if not np.count_nonzero(positive & fixed.differs) and np.count_nonzero(positive & fixed.counts):
                return f"The answer is wrong only for negative {name}. "
    return ""


def _example(difference: Difference, present: set[str]) -> str:
    survey, point, _ = difference
    scope, undefined = survey.sample.scope, survey.answer.undefined
    values = [
        f"{name} = {_shown(survey.sample.points[row], point)}" for name, row in scope.rows.items() if name in present
    ]
    place = f"Near {', '.join(values)} the" if values else "The"
    expected = _shown(survey.key.result.value, point)
    if undefined[point % len(undefined)]:
        return f"{place} answer has no value, but the key is {expected}."
    for digits in (4, 8, 14):
        expected, given = (_shown(each.result.value, point, digits) for each in (survey.key, survey.answer))
        if given != expected:
            return f"{place} answer is {given}, but the key is {expected}."
    return f"{place} answer is very close to the key, but not equal to it."


def _shown(values: Array, point: int, digits: int = 4) -> str:
    entries: Any = values[..., point % values.shape[-1]]
    text = ", ".join(f"{float(entry) + 0:.{digits}g}" for entry in entries.ravel().tolist())
    return text if values.ndim == 1 else f"({text})"

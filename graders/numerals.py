"""Reads a number as people type it."""

import math
import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from graders.base import Json
from graders.errors import Unreadable
from graders.formulas.notation import plain, sides
from graders.formulas.tokens import MAX_DIGITS, MAX_EXPONENT, THOUSANDS_OR_DECIMAL

_DECIMAL = re.compile(r"([0-9]*)(?:(?:[.,]|(?<=^0)·)([0-9]*))?(?: ?[eE]([-+]?[0-9]+))?(?:\.\.\.)?")
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([ ,.'])[0-9]{3}(?:\2[0-9]{3})*)((?!\2)[.,][0-9]+)?")
_FRACTION = re.compile(r"(?:([0-9]+) +(?=[1-9]))?([0-9]+) */ *([0-9]+)")
_MIXED_LATEX = re.compile(r"([0-9]+)\W?frac *\{([0-9]+)\} *\{([0-9]+)\}")
_TIMES_TEN = re.compile(r"([0-9.,]+) *[*·xX] *10 *\^ *(?:([-+]?[0-9]+)|[({] *([-+]?[0-9]+) *[)}])")
_PREAMBLE = re.compile(
    r"(?:[A-Za-z][\w ]*: *|(?:the )?[a-z]+ is +)?"
    r"(?:~|(?:approx(?:imately)?|about|around|roughly|circa|ca)(?![a-z])\.?)? *",
    re.IGNORECASE,
)
# Only what is counted: another word, such as "thousand" or "squared", may change the number.
_COUNTED = (
    "param|parameter|weight|bias|bit|nat|toss|flip|draw|trial|round|time|step|epoch|iteration|update|batch|example|"
    "sample|observation|point|feature|dimension|pixel|channel|filter|layer|neuron|unit|node|leave|cluster|component|"
    "vector|model|error|mistake|multiplication|operation"
)
_KIND = "trainable|learnable|free|hidden|training|test|data|support|coin"
_UNIT = re.compile(rf"(?<=[0-9)}} ])(?:(%|per ?cent)|(?:(?:{_KIND}) )?(?:{_COUNTED})(?:e?s)?)$", re.IGNORECASE)
_LETTER_X_AS_TIMES = re.compile(r"(?<=[0-9)])(?<!^0)( ?)[xX]\1(?=[0-9(])")
_REMARK = re.compile(r"([-+]? ?[0-9.,/]+ ?%?) +\(([^()]*)\)")
_RECURRING = re.compile(r"[0-9]*[.,][0-9]*\([0-9]+\)")
_OUT_OF = re.compile(r"(?<=[0-9]) out of (?=[0-9]+$)")
_NAME = re.compile(r"[A-Za-z]+")


class _Side(NamedTuple):
    """One side of a chain: its readings, and the unit of its last decimal, if it may have been rounded or cut."""

    values: tuple[Fraction, ...]
    rounding: Fraction = Fraction(0)


def read_number(answer: Json) -> tuple[Fraction, ...]:
    """The answer's value. Only "5,625" and its kind have two: with a decimal comma, then with thousands."""
    if isinstance(answer, str):
        return _read_text(answer)
    if isinstance(answer, float) and math.isfinite(answer):
        return (Fraction(repr(float(answer))),)
    if isinstance(answer, int) and not isinstance(answer, bool) and answer.bit_length() < 3 * MAX_EXPONENT:
        return (Fraction(answer),)
    raise Unreadable("The answer is not a number.")


@lru_cache(maxsize=8192)
def _read_text(text: str) -> tuple[Fraction, ...]:
    *steps, result = sides(plain(text))
    chain = [*filter(None, map(_step, steps)), *_results(result)]
    if len(chain) == 1:
        return chain[0].values
    # The side that was rounded least is the answer: 7/6 ≈ 1.17 is 7/6.
    best = min(reversed(chain), key=lambda side: (len(side.values), side.rounding))
    if not all(_agree(*pair) for pair in combinations(chain, 2)):
        raise Unreadable("The sides of the equation differ by more than rounding.")
    return best.values


def _agree(a: _Side, b: _Side) -> bool:
    return any(x == y or abs(x - y) < max(a.rounding, b.rounding) for x in a.values for y in b.values)


def _results(text: str) -> list[_Side]:
    """The last side. In `0.75 (75%)` the brackets say it again, which makes two."""
    if not text.endswith(")") or not (remark := _REMARK.fullmatch(_PREAMBLE.sub("", text, count=1))):
        return [_side(text)]
    with suppress(Unreadable):
        if remark[0].count("%") == 1 and _agree(*(both := [_side(remark[1].strip()), _side(remark[2].strip())])):
            return both
    raise Unreadable("The brackets may hold a factor or a remark.")


def _step(text: str) -> _Side | None:
    """A side before the last. One that has no value, such as `a_3` or `g(-1.16)`, is a label."""
    if _NAME.fullmatch(text) and text != "pi":
        return None
    try:
        return _side(text)
    except Unreadable:
        if text.endswith(("+", "-", "/", "*")) or not any(map(str.isalpha, text)):
            raise
        return None


def _side(text: str) -> _Side:
    text = _OUT_OF.sub("/", _PREAMBLE.sub("", text, count=1))
    scale = Fraction(1)
    if unit := _UNIT.search(text):
        text, scale = text[: unit.start()].strip(), Fraction(1, 100 if unit[1] else 1)
    unsigned = text[1:].lstrip() if text.startswith(("+", "-")) else text
    side = _numeral(unsigned) if len(unsigned) <= MAX_DIGITS else None
    if side:
        signed = -scale if text.startswith("-") else scale
        return _Side(tuple(value * signed for value in side.values), side.rounding * scale)
    if _RECURRING.fullmatch(unsigned):
        raise Unreadable("The brackets may hold a factor or recurring digits.")
    if unit and unit[1] and re.search("[-+]", unsigned):
        raise Unreadable("The percent sign may belong to the last number or to the whole.")

    from graders.formulas.constants import constant  # Only now is the parser worth its import.

    try:
        return _Side((constant(_LETTER_X_AS_TIMES.sub("*", text)) * scale,))
    except Unreadable as error:
        raise Unreadable(f"The answer cannot be read as a number. {error}") from None


def _numeral(text: str) -> _Side | None:
    """A number without a sign that takes no arithmetic to read."""
    if power := _TIMES_TEN.fullmatch(text):
        text = f"{power[1]}e{power[2] or power[3]}"
    if THOUSANDS_OR_DECIMAL.fullmatch(text):
        whole = Fraction(text.replace(",", ""))
        return _Side((whole / 1000, whole), Fraction(1, 1000))
    if (decimal := _DECIMAL.fullmatch(text)) and (decimal[1] or decimal[2]):
        places, exponent = decimal[2] or "", int(decimal[3] or 0)
        if abs(exponent) > MAX_EXPONENT:
            raise Unreadable("The answer is too large or too small.")
        unit = Fraction(10) ** (exponent - len(places))
        return _Side((int(decimal[1] + places) * unit,), unit if places else Fraction(0))
    if grouped := _GROUPED.fullmatch(text):
        return _numeral(grouped[1].replace(grouped[2], "") + (grouped[3] or "").replace(",", "."))
    if fraction := _FRACTION.fullmatch(text) or _MIXED_LATEX.fullmatch(text):
        above, below = int(fraction[2]), int(fraction[3])
        if not below:
            raise Unreadable("The answer divides by zero.")
        if fraction[1] and (above >= below or len(fraction[2]) == 3):
            raise Unreadable("The answer may be a mixed number, or something else.")
        return _Side((int(fraction[1] or 0) + Fraction(above, below),))
    return None

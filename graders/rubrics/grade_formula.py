"""A rubric's grade formula: from the lecturer's words to exact arithmetic."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from graders.errors import Refusal, Unreadable, did_you_mean

MAX_LENGTH = 300
_UNIT = r"(?:points|pts|marks|score|punktzahl|punktezahl|punkte|punten|puntenaantal)"
_ALL = r"(?:(?:the|all|der|aller|alle|de) )*"
_MAXIMUM = re.compile(
    rf"\b(?:max(?:imum|imale?|\.)?[ _]?(?:number of |aantal )?{_UNIT}"
    rf"|(?:possible|available|mögliche|erreichbare) {_UNIT}"
    rf"|{_UNIT} (?:possible|available)|höchstpunktzahl|full marks|max(?:imum)?(?! ?\())\b"
)
_POINTS = re.compile(
    rf"\b(?:(?:sum|total|number) of {_ALL}(?:partial grades|partial points|parts|{_UNIT})"
    rf"|summe {_ALL}(?:teilnoten|teilpunkte|{_UNIT})|som van {_ALL}(?:deelcijfers|deelscores|{_UNIT})"
    rf"|(?:your |earned |erreichte |behaalde |aantal )?(?<!total )(?<!totaal ){_UNIT}(?: earned| scored| obtained)?"
    r"|sum|summe|som|p)\b"
)
_TOTAL = re.compile(rf"\b(?:tota{{1,2}}l|gesamt)(?: ?{_UNIT})?\b")
_PERCENTAGE = re.compile(r"\b(?:percentage|percent|prozent|procent)\b")
_WORDS = ("points", "maximum", "min", "max", "sqrt")


def standard_form(text: str) -> str:
    """The formula with decimal points, and no names but `points` and `maximum`. Raises Unreadable."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"It is longer than {MAX_LENGTH} characters.")
    text = " ".join(unicodedata.normalize("NFC", text).lower().split()).rstrip(".")
    text = re.sub(r"(?<=[0-9])(?=[^\W\d_])", " ", text.translate(str.maketrans("×·⋅÷:−–[]", "***//--()")))
    text = _PERCENTAGE.sub("(100 * points / maximum)", _POINTS.sub("points", _MAXIMUM.sub("maximum", text)))
    # "total / 4" is the student's total, but in "points / total" it is the exam's.
    has_points = "points" in _TOTAL.sub("", text)
    text = _TOTAL.sub("maximum" if has_points else "points", text)
    text = re.sub(r"\bx\b", "*" if "points" in text else "points", text)
    for word in re.findall(r"[^\W\d_]+", text):
        if word not in _WORDS:
            raise Unreadable(f"The word '{word}' is not known. {did_you_mean(word, _WORDS)}")
    if stray := re.search(r"[^a-z0-9 .,;+*/^()-]", text):
        raise Unreadable(f"The sign '{stray[0]}' is not known.")
    if "points" not in text:
        raise Unreadable("It does not use the student's points.")
    if text.count("points") > 1 and re.search("[0-9] points", text):
        raise Unreadable("After a number, 'points' may be a unit or a factor. Leave it out, or write a * sign.")
    return re.sub(r"(?<![a-z0-9)])(?<![a-z0-9)] )\( ?points ?\)(?! ?[a-z0-9(])", "points", _settle_commas(text))


def _settle_commas(text: str) -> str:
    """A comma is a decimal mark, or stands between the arguments of min or max."""
    calls = len(re.findall(r"\b(?:min|max)\b", text))
    if text.count(",") + text.count(";") != calls:
        text = re.sub(r"(?<=[0-9]),(?=[0-9])", ".", text)
    separators = text.count(",") + text.count(";")
    if separators < calls or (separators and not calls):
        raise Unreadable("Its commas can be read in two ways. Write decimal points, as in max(1.5, points / 4).")
    return re.sub(r" ?[,;] ?", ", ", text)


@lru_cache(maxsize=8192)
def evaluate(formula: str, points: Fraction, maximum: Fraction) -> Fraction:
    """The unrounded grade, for a formula in standard form."""
    from graders.numerals import read_number

    def bracketed(value: Fraction) -> str:
        return f"({value.numerator}/{value.denominator})"

    try:
        readings = read_number(formula.replace("points", bracketed(points)).replace("maximum", bracketed(maximum)))
        if len(set(readings)) > 1:
            raise Unreadable("It can be read in two ways: add brackets and * signs.")
    except Unreadable as error:
        raise Refusal(f"The grade formula '{formula}' has no value at {float(points):g} points. {error}") from error
    return readings[0]

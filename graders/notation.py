"""Numbers and arrays as a reader wants to see them: never -0 or 0.30000000000000004."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

PLACES = 4
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


@lru_cache(maxsize=1 << 14)
def digits(value: float, places: int = PLACES, pad: bool = False) -> str:
    """The value to at most `places` decimals, or exactly that many with `pad`. Halves round away from zero."""
    rounded = _WIDE.quantize(Decimal(f"{value:.12f}"), Decimal(1).scaleb(-places))
    text = f"{rounded if rounded else abs(rounded):f}"
    return text if pad or "." not in text else text.rstrip("0").rstrip(".")


def is_rounded(value: Any, places: int = PLACES) -> bool:
    """Whether printing to `places` decimals loses something of a number or an array."""
    if isinstance(value, list | tuple):
        return any(is_rounded(entry, places) for entry in value)
    return isinstance(value, float) and abs(round(value, places) - value) > 1e-9


def tex(value: Any, places: int = PLACES) -> str:
    """LaTeX for a number, a tuple, a list (as a column) or a list of rows. Text stays as it is."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return "(" + r",\ ".join(tex(entry, places) for entry in value) + ")"
    if isinstance(value, list):
        rows = (row if isinstance(row, list) else [row] for row in value)
        body = r" \\ ".join(" & ".join(tex(entry, places) for entry in row) for row in rows)
        return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
    if isinstance(value, Fraction) and value.denominator > 1:
        return rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
    return digits(float(value), places, is_rounded(value, places))


def as_fraction(value: float, largest_denominator: int = 1000) -> Fraction | float:
    """The simple fraction that a float stands for, or the float where there is none."""
    fraction = Fraction(value).limit_denominator(largest_denominator)
    return fraction if abs(fraction - value) < 1e-11 else value


def listed(words: list[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)

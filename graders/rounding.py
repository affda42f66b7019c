"""Exact rounding, and the one way in which points are printed."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

HALF = Fraction(1, 2)
ROUNDINGS: dict[str, Callable[[Fraction], int]] = {
    "half up": lambda value: math.floor(value + HALF),
    "half down": lambda value: math.ceil(value - HALF),
    "half even": round,
    "down": math.floor,
    "up": math.ceil,
}


def fixed_text(value: Fraction, places: int) -> str:
    """The value with exactly so many decimals. A half goes away from zero."""
    scaled = ROUNDINGS["half up"](abs(value) * 10**places)
    whole, decimals = divmod(scaled, 10**places)
    sign = "-" if value < 0 and scaled else ""
    return f"{sign}{whole}.{decimals:0{places}}" if places else f"{sign}{whole}"


@lru_cache(maxsize=4096)
def decimal_text(value: Fraction, places: int = 2) -> str:
    """The value with at most so many decimals: 2, 2.5, 0.67."""
    text = fixed_text(value, places)
    return text.rstrip("0").rstrip(".") if places else text

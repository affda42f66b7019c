"""High precision, for what floats cannot decide."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import mpmath
import numpy as np

from graders.formulas.arithmetic import Arithmetic, Array
from graders.formulas.functions import DOMAINS

#: Beyond this, a function's argument would take too long to reduce. The value then counts as unknown.
MAX_ARGUMENT_BITS = 64


class Precise(Arithmetic):
    def __init__(self, digits: int) -> None:
        super().__init__()
        self.context = context = mpmath.MPContext()
        context.dps = digits
        self.epsilon = np.array([context.ldexp(1, 1 - context.prec)])
        self.underflow = 0
        self.functions = {name: np.frompyfunc(self._real(name), 1, 1) for name in DOMAINS} | {
            "power": np.frompyfunc(self._power, 2, 1),
            "divide": np.frompyfunc(lambda a, b: a / b if b else context.nan, 2, 1),
        }

    def convert(self, text: str) -> Array:
        return np.array([+getattr(self.context, text) if text in ("e", "pi") else self.context.mpf(text)])

    def place(self, points: Array) -> Array:
        # A nudge far below a float's last digit keeps every point off the very edge of a branch, where the values
        # of equal formulas may differ: sign(x) and x/|x|.
        mpf = self.context.mpf
        nudges = [mpf(1e-22 / (row + np.pi)) for row in range(len(points))]
        rows = [[x + nudge * (abs(x) + 1e-30) for x in row] for row, nudge in zip(points.tolist(), nudges, strict=True)]
        return np.array(rows, dtype=object).reshape(points.shape)

    def digits_from_one(self, size: Any) -> float:
        return float(min(abs(self.context.mag(size)), 10**9)) * 0.302

    def _real(self, name: str) -> Callable[[Any], Any]:
        context, (low, high) = self.context, DOMAINS[name]
        function = getattr(context, name)
        level_far_out = name in ("tanh", "atan", "sign")
        fast_far_out = name in ("ln", "sqrt", "sign")

        def real(x: Any) -> Any:
            if not context.isfinite(x) or not low <= x <= high:
                return context.nan
            if x and not fast_far_out:
                bits = context.mag(x)
                if bits < -context.prec:  # Only the first term of the series counts, and mpmath can be slow to see it.
                    return function(context.zero) or x
                if name == "tanh" and abs(x) > context.prec:
                    return context.sign(x)
                if bits > (10**4 if level_far_out or name in ("asinh", "acosh") else MAX_ARGUMENT_BITS):
                    return context.nan
            return function(x)

        return real

    def _power(self, base: Any, exponent: Any) -> Any:
        context = self.context
        if base == 0 and exponent > 0:
            return context.zero
        if not base > 0:
            return context.nan
        with context.extraprec(MAX_ARGUMENT_BITS + 8):
            value = self.functions["exp"](exponent * context.ln(base))
        return +value


@lru_cache(maxsize=16)
def precise(digits: int) -> Precise:
    return Precise(digits)

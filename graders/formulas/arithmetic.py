"""Numbers that carry a bound on their rounding error, so that a difference can be told from noise.

The same rules serve floats and high precision. The last axis of every array runs over the points.
"""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graders.formulas.functions import DOMAINS

Array = NDArray[Any]

#: The error of a number that has none. Testing for it saves about half of the work.
EXACT: Any = 0


class Ball(NamedTuple):
    """The true number lies within `error` of `value`. An error that is not finite means that nothing is known."""

    value: Array
    size: Array
    error: Any


def exact(value: Array) -> Ball:
    return Ball(value, abs(value), EXACT)


def negative(a: Ball) -> Ball:
    return Ball(-a.value, a.size, a.error)


def choose(mask: Array, a: Ball, b: Ball) -> Ball:
    value = np.where(mask, a.value, b.value)
    return Ball(value, abs(value), np.where(mask, a.error, b.error))


class Arithmetic:
    """Floats. `Precise` replaces the number type and the functions."""

    epsilon: Any = np.array(2.0**-52)
    underflow: Any = 1e-300
    functions: Mapping[str, Callable[..., Array]] = {
        name: getattr(np, "log" if name == "ln" else name) for name in (*DOMAINS, "power", "divide")
    }

    def __init__(self) -> None:
        self.number = lru_cache(maxsize=512)(self._number)

    def convert(self, text: str) -> Array:
        return np.array([{"e": math.e, "pi": math.pi}.get(text) or float(text)])

    def place(self, points: Array) -> Array:
        """The coordinates of the points as this arithmetic's numbers."""
        return points

    def digits_from_one(self, size: Any) -> float:
        """How many orders of magnitude lie between 1 and a positive number."""
        return abs(math.log10(size))

    def _number(self, text: str) -> Ball:
        value = self.convert(text)
        if text.isdigit() and len(text) < 16:
            return exact(value)
        return Ball(value, value, value * self.epsilon + self.underflow)

    def add(self, a: Ball, b: Ball) -> Ball:
        value = a.value + b.value
        size = abs(value)
        error = size * self.epsilon
        if a.error is not EXACT:
            error += a.error
        if b.error is not EXACT:
            error += b.error
        return Ball(value, size, error)

    def multiply(self, a: Ball, b: Ball) -> Ball:
        value = a.value * b.value
        size = abs(value)
        error = size * self.epsilon
        if a.error is not EXACT:
            error += a.error * (b.size if b.error is EXACT else b.size + b.error)
        if b.error is not EXACT:
            error += b.error * a.size
        return Ball(value, size, error)

    def divide(self, a: Ball, b: Ball) -> Ball:
        divide = self.functions["divide"]
        value = divide(a.value, b.value)
        size = abs(value)
        error = size * self.epsilon
        if b.error is not EXACT:
            error += divide(size * b.error + a.error, np.maximum(b.size - b.error, 0))
        elif a.error is not EXACT:
            error += divide(a.error, b.size)
        return Ball(value, size, error)

    def total(self, a: Ball) -> Ball:
        """The sum of a vector's entries."""
        value = a.value.sum(-2)
        return Ball(value, abs(value), (a.size * (3 * self.epsilon) + a.error).sum(-2))

    def apply(self, name: str, *arguments: Ball) -> Ball:
        """A function's value. Its error is how far the function moves within the errors of its arguments."""
        function = self.functions[name]
        values = [argument.value for argument in arguments]
        value = function(*values)
        size = abs(value)
        error = size * 0 if name == "sign" else size * (4 * self.epsilon)
        if name in ("exp", "power"):
            error += (values[0] != 0) * self.underflow
        for at, argument in enumerate(arguments):
            if argument.error is EXACT:
                continue
            if name in ("sin", "cos"):
                error += argument.error
                continue
            for moved in (argument.value + argument.error, argument.value - argument.error):
                error += abs(function(*values[:at], moved, *values[at + 1 :]) - value)
        return Ball(value, size, error)

    def larger(self, a: Ball, b: Ball) -> Ball:
        chosen = choose(a.value > b.value, a, b)
        doubt = a.error + b.error
        gap = abs(a.value - b.value)
        return chosen._replace(error=np.where(gap > doubt, chosen.error, doubt + gap * 0))


FLOATS = Arithmetic()

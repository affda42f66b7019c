"""Evaluates a formula at many points at once, and notes what a fair comparison needs to know about it."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from math import inf
from typing import Any, NamedTuple

import numpy as np

from graders.formulas.arithmetic import EXACT, Arithmetic, Array, Ball, choose, negative
from graders.formulas.functions import DERIVED, DOMAINS
from graders.formulas.reading import as_written
from graders.formulas.symbols import Symbols
from graders.formulas.tree import ONE, E, Tree, node, rational

MAX_WHOLE_POWER = 10**6

_ONLY_X = Symbols(["x"])
_NOWHERE = np.array([False])


class Definition(NamedTuple):
    parameters: tuple[str, ...]
    body: Tree


def anywhere(mask: Array) -> Array:
    """For each point, whether the mask holds in any entry of a vector."""
    return mask if mask.ndim == 1 else np.asarray(mask.reshape(-1, mask.shape[-1]).any(0))


class Evaluation:
    """One formula's `result`. Call it with NumPy's floating-point warnings off.

    `calls` keeps calls such as g(z), which nearly every answer has, for other formulas at the same points.
    """

    def __init__(
        self,
        tree: Tree,
        values: Mapping[str, Ball],
        functions: Mapping[str, Definition],
        arithmetic: Arithmetic,
        calls: dict[Tree, "Evaluation"] | None = None,
    ) -> None:
        self.arithmetic, self.calls = arithmetic, calls
        self.functions = functions
        self.values = self.outer_values = values
        #: The points where the formula certainly has no real value.
        self.undefined: Array = _NOWHERE
        #: Quantities whose sign selects a branch.
        self.switches: list[Array] = []
        #: Whether it has no branch and no edge to its domain, so that a few points speak for all.
        self.smooth = True
        self.numbers: set[str] = set()
        self.steps: list[Ball] = []
        self.result = self._value(tree)

    def span(self, point: int) -> float:
        """How many digits its numbers and steps span at a point. Floats can lose a term when this is large."""
        sizes = [step.size.item(point if step.size.size > 1 else 0) or self._error(step, point) for step in self.steps]
        sizes = [size for size in sizes if size > 0]
        extremes = [self.arithmetic.digits_from_one(pick(sizes)) for pick in (min, max)] if sizes else []
        return max([0, *extremes, *map(len, self.numbers)])

    @staticmethod
    def _error(step: Ball, point: int) -> Any:
        error = 0 if step.error is EXACT else step.error.item(point if step.error.size > 1 else 0)
        return error if error < inf else inf

    def _value(self, tree: Tree) -> Ball:
        if tree.kind == "variable":
            return self.values[tree.name]
        if tree.parts:
            ball: Ball = getattr(self, f"_{tree.kind}")(tree)
        else:
            self.numbers.add(tree.name)
            ball = self.arithmetic.number(tree.name)
        self.steps.append(ball)
        return ball

    def _exclude(self, mask: Array) -> None:
        self.undefined = anywhere(mask) if self.undefined is _NOWHERE else self.undefined | anywhere(mask)

    def _switch(self, quantity: Array) -> None:
        self.smooth = False
        self.switches.append(quantity)

    def _sum(self, tree: Tree) -> Ball:
        return reduce(self.arithmetic.add, map(self._value, tree.parts))

    def _product(self, tree: Tree) -> Ball:
        return reduce(self.arithmetic.multiply, map(self._value, tree.parts))

    def _minus(self, tree: Tree) -> Ball:
        return negative(self._value(tree.parts[0]))

    def _transpose(self, tree: Tree) -> Ball:
        return self._value(tree.parts[0])

    def _dot(self, tree: Tree) -> Ball:
        return self._total(self._product(tree))

    def _total(self, ball: Ball) -> Ball:
        return self.arithmetic.total(ball) if ball.value.ndim > 1 else ball

    def _outer(self, tree: Tree) -> Ball:
        column, row = map(self._value, tree.parts)
        error = EXACT if column.error is EXACT else np.broadcast_to(column.error, column.value.shape)[:, None]
        return self.arithmetic.multiply(Ball(column.value[:, None], column.size[:, None], error), row)

    def _fraction(self, tree: Tree) -> Ball:
        return self._divide(*map(self._value, tree.parts))

    def _divide(self, above: Ball, below: Ball) -> Ball:
        if np.count_nonzero(below.size) < below.size.size:
            self._exclude(below.size + below.error == 0)
        return self.arithmetic.divide(above, below)

    def _power(self, tree: Tree) -> Ball:
        if tree.parts[0] == E:
            return self.arithmetic.apply("exp", self._value(tree.parts[1]))
        base, exponent = self._value(tree.parts[0]), tree.parts[1]
        ratio: Fraction | int | None = (
            int(exponent.name) if exponent.kind == "number" and exponent.name.isdigit() else rational(exponent)
        )
        if ratio is not None and ratio.denominator == 1 and abs(ratio.numerator) <= MAX_WHOLE_POWER:
            power = self._whole_power(base, abs(ratio.numerator))
            if abs(ratio.numerator) > 4:
                power = power._replace(error=power.error + (base.size != 0) * self.arithmetic.underflow)
            return power if ratio.numerator >= 0 else self._divide(self.arithmetic.number("1"), power)
        self.smooth &= tree.parts[0].kind in ("number", "constant")
        if ratio is None or ratio.denominator % 2 == 0:
            self._exclude(base.value + base.error < 0)
            return self.arithmetic.apply("power", base, self._value(exponent))
        # An odd root of a negative number is real.
        power = self.arithmetic.apply("power", base._replace(value=base.size), self._value(exponent))
        return self.arithmetic.multiply(power, self.arithmetic.apply("sign", base)) if ratio.numerator % 2 else power

    def _whole_power(self, base: Ball, exponent: int) -> Ball:
        if exponent < 2:
            return base if exponent else self.arithmetic.add(self._times("0", base), self.arithmetic.number("1"))
        half = self._whole_power(base, exponent // 2)
        square = self.arithmetic.multiply(half, half)
        return self.arithmetic.multiply(square, base) if exponent % 2 else square

    def _times(self, number: str, ball: Ball) -> Ball:
        return self.arithmetic.multiply(self.arithmetic.number(number), ball)

    def _given(self, tree: Tree) -> Ball:
        if self.calls is None or self.values is not self.outer_values or any(p.kind != "variable" for p in tree.parts):
            return self._invoke(self.functions[tree.name], list(map(self._value, tree.parts)))
        if tree not in self.calls:
            self.calls[tree] = Evaluation(tree, self.values, self.functions, self.arithmetic)
        call = self.calls[tree]
        if call.undefined is not _NOWHERE:
            self._exclude(call.undefined)
        self.switches += call.switches
        self.smooth &= call.smooth
        self.numbers |= call.numbers
        self.steps += call.steps[:-1]
        return call.result

    def _invoke(self, definition: Definition, arguments: list[Ball]) -> Ball:
        caller = self.values
        self.values = {**self.outer_values, **dict(zip(definition.parameters, arguments, strict=True))}
        result = self._value(definition.body)
        self.values = caller
        return result

    def _call(self, tree: Tree) -> Ball:
        if tree.name == "root":
            return self._power(node("power", tree.parts[0], node("fraction", ONE, tree.parts[1])))
        return self._standard(tree.name, *map(self._value, tree.parts))

    def _standard(self, name: str, x: Ball, *others: Ball) -> Ball:
        if name in DOMAINS:
            low, high = DOMAINS[name]
            if name == "sign":
                self._switch(x.value)
            elif low > -inf:
                self.smooth = False
                self._exclude(x.value + x.error <= low if name == "ln" else x.value + x.error < low)
                if high < inf:
                    self._exclude(x.value - x.error > high)
            self.smooth &= name != "atan"  # atan(1/x) jumps.
            return self.arithmetic.apply(name, x)
        if name in DERIVED:
            return self._invoke(Definition(("x",), as_written(DERIVED[name], _ONLY_X)), [x])
        if name == "log":
            return reduce(self._divide, [self._standard("ln", argument) for argument in (x, *others)])
        if name == "abs":
            self._switch(x.value)
            return x._replace(value=x.size)
        if name == "norm1":
            return self._total(self._standard("abs", x))
        if name == "norm":
            return self._standard("sqrt", self._total(self.arithmetic.multiply(x, x)))
        if name == "min":
            return negative(self._standard("max", negative(x), *map(negative, others)))
        for other in others:
            self._switch(x.value - other.value)
            x = self.arithmetic.larger(x, other)
        return x

    def _test(self, tree: Tree) -> Ball:
        if tree.name == "and":
            return self._product(tree)
        if tree.name == "or":
            return reduce(self.arithmetic.larger, map(self._value, tree.parts))
        low, high = map(self._value, tree.parts if tree.name[0] == "<" else tree.parts[::-1])
        gap = self.arithmetic.add(high, negative(low))
        self._switch(gap.value)
        one, zero = self.arithmetic.number("1"), self.arithmetic.number("0")
        truth = choose(gap.value >= 0 if "=" in tree.name else gap.value > 0, one, zero)
        return truth._replace(error=np.where(gap.size >= gap.error, zero.value, one.value * inf))

    def _cases(self, tree: Tree) -> Ball:
        condition = self._value(tree.parts[1])
        holds, before = condition.value != 0, self.undefined
        self.smooth = False
        self.undefined = _NOWHERE
        chosen = self._value(tree.parts[0])
        where_chosen, self.undefined = self.undefined, _NOWHERE if tree.parts[2:] else ~_NOWHERE
        other = self._value(tree.parts[2]) if tree.parts[2:] else chosen
        known = condition.error < 0.5
        self.undefined = before | anywhere(np.where(holds, where_chosen, self.undefined) & known)
        result = choose(holds, chosen, other)
        return result._replace(error=np.where(known, result.error, self.arithmetic.number("1").value * inf))

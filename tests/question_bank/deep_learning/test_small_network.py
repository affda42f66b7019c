"""The printed formulas are read by SymPy, and the keys held against finite differences."""

from functools import cache

import numpy as np
import pytest
import sympy

from generator import Sheet
from question_bank.deep_learning.small_network import ACTIVATIONS

ERRORS = {
    "doubled": lambda y, t: (2 * y - 2 * t) ** 2 / 2,
    "tripled": lambda y, t: (3 * t - 3 * y) ** 2 / 3,
    "quartic": lambda y, t: (t - y) ** 4 / 2,
    "halved-target": lambda y, t: (t - 2 * y) ** 2 / 2,
    "scaled-output": lambda y, t: (3 * y - t) ** 2 / 2,
}
NAMES = ["z", "y", "t", "x1", "x2", "z1", "z2", "z3", "a1", "a2", "w13", "w23", "g"]
TARGET, H = 0.3, 1e-5


@cache
def compiled(text):
    formula = sympy.sympify(text, {"e": sympy.E})
    return sympy.lambdify(NAMES, formula, "math")


def value(text, **values):
    return compiled(text)(*map(values.get, NAMES))


def activation(q):
    return lambda z: value(ACTIVATIONS[q.activation].formula, z=z)


def forward(q, units, g):
    sign = -1 if q.subtracts_bias else 1
    hidden = units[:2] @ [*q.x, sign]
    z = [*hidden, units[2] @ [*map(g, hidden), sign]]
    return z, [g(each) for each in z]


def test_every_route_through_the_table_is_right(drawn):
    rows = np.arange(-2.5, 2.8, 0.25)
    for q, _ in drawn("small-network"):
        g, key = activation(q), Sheet(q).run().parts[0].key
        printed = [round(g(z), 2) for z in rows]
        routes = [g, lambda z, p=printed: p[abs(rows - z).argmin()], lambda z, p=printed: np.interp(z, rows, p)]
        for route in routes:
            z, a = forward(q, q.units, route)
            assert {z[0], z[1]} <= set(rows)
            assert key.grade([round(each, 2) for each in a]).full
        w1, w2, bias = q.units[2]
        stepwise = round(w1 * a[0], 2) + round(w2 * a[1], 2) + bias * (-1 if q.subtracts_bias else 1)
        for route in routes[1:]:
            assert key.grade([a[0], a[1], round(route(stepwise), 2)]).full


def test_the_derivatives_agree_with_finite_differences(drawn):
    for q, (_, slope, outer, inner) in drawn("small-network"):
        g = activation(q)
        for text in (slope.text, ACTIVATIONS[q.activation].in_exponentials):
            assert value(text, z=0.7, g=g) == pytest.approx((g(0.7 + H) - g(0.7 - H)) / (2 * H))
        z, a = forward(q, q.units, g)
        values = dict(zip(NAMES[1:], [a[2], TARGET, *q.x, *z, *a[:2], *q.units[2, :2], g], strict=True))
        for key, (source, unit) in [(outer, (q.outer, 3)), (inner, map(int, q.inner))]:
            step = np.zeros((3, 3))
            step[unit - 1, source - 1] = H
            up, down = (ERRORS[q.error](forward(q, q.units + way * step, g)[1][2], TARGET) for way in (1, -1))
            assert value(key.text, **values) == pytest.approx((up - down) / (2 * H), abs=1e-7)

"""The losses are written out again here, and the keys held against finite differences."""

import re

import numpy as np
import pytest
import sympy
from scipy.optimize import approx_fprime

from generator import Sheet
from question_bank.regression.robust_loss import RobustLoss, _branches

LOSSES = {
    "huber": lambda r, d: r**2 / 2 if abs(r) < d else d * (abs(r) - d / 2),
    "smooth-l1": lambda r, d: r**2 / (2 * d) if abs(r) < d else abs(r) - d / 2,
    "steep-huber": lambda r, d: r**2 if abs(r) < d else d * (2 * abs(r) - d),
    "log-tail": lambda r, d: r**2 / 2 if abs(r) < d else d**2 * (np.log(abs(r) / d) + 0.5),
}
W, U, LAMBDA, ETA = np.array([0.5, -1.0]), np.array([2.0, 0.3]), 0.7, 0.1
X, T = np.array([[1.0, 2.0], [-1.5, 0.5], [2.0, -0.4], [0.3, 1.0]]), np.array([-1.0, 7.0, -6.0, -1.4])
PENALTIES = {
    "half-square": lambda w: w @ w / 2,
    "square": lambda w: w @ w,
    "towards-u": lambda w: (w - U) @ (w - U) / 2,
    "quartic": lambda w: (w @ w) ** 2 / 4,
}


def value(text, **values):
    """A formula's value, with its inner products worked out first."""
    values |= {"w": W, "u": U, "lam": LAMBDA, "eta": ETA, "m": len(T)}
    text = text.replace("norm(w)^2", "w^T*w")
    text = re.sub(r"w\^T\*(\w)", lambda found: f"({W @ values[found[1]]})", text).replace("lambda", "lam")
    formula = sympy.sympify(text, {name: sympy.Symbol(name) for name in values})
    return sympy.lambdify(list(values), formula)(*values.values())


def test_the_keys_agree_with_finite_differences(drawn):
    for q, (gradient, update, _) in drawn("robust-loss"):

        def point_loss(w, x, t, q=q):
            return LOSSES[q.family](t - w @ x, q.threshold)

        def loss(w, q=q):
            mean = np.mean([point_loss(w, x, t) for x, t in zip(X, T, strict=True)])
            return mean / (2 if q.halved else 1) + LAMBDA * PENALTIES[q.penalty](w)

        printed, gs = _branches(q.family, q.threshold), []
        for x, t in zip(X, T, strict=True):
            branch = "small" if abs(t - W @ x) < q.threshold else "large"
            assert value(getattr(printed, branch), r=t - W @ x) == pytest.approx(point_loss(W, x, t))
            gs.append(value(gradient[branch].text, x=x, t=t))
            assert gs[-1] == pytest.approx(approx_fprime(W, point_loss, 1e-7, x, t), abs=1e-4)
        slope = approx_fprime(W, loss, 1e-7)
        assert value(gradient["total"].text, G=sum(gs)) == pytest.approx(slope, abs=1e-4)
        assert value(update.text, g=np.array(gs)).mean(axis=0) == pytest.approx(W - ETA * slope, abs=1e-4)


@pytest.mark.parametrize(
    ("answer", "mistake"), [("w - eta (g/(2m) + lambda w)", "kept-m"), ("w - eta (g + lambda w)", "no-half")]
)
def test_a_wrong_factor_in_the_update_earns_half(answer, mistake):
    mark = Sheet(RobustLoss("huber", 2, "half-square", True, True, "valley")).run().parts[1].key.grade(answer)
    assert (mark.mistake, mark.score) == (mistake, 0.5)

"""Backpropagation with numbers, through one hidden layer of ReLU units."""

from itertools import pairwise, product
from typing import Self

import numpy as np

from generator import Array, Dice, Figure, Question, Sheet
from graders import Group, Matrix, Mistake, Number, Vector

NO_BIAS = Mistake("no-bias", "The bias is missing.", credit=0.25)
NO_RELU = Mistake("no-relu", "The ReLU is missing: a negative z gives h = 0.", credit=0.25)
FLIPPED = Mistake("flipped-residual", "The sign is wrong: the derivative has output minus target.", credit=0.5)
DOUBLED = Mistake("doubled", "The 2 from the square cancels the 1/2 in the loss.", credit=0.5)
NO_GATE = Mistake("no-relu-slope", "The ReLU's slope is missing: no gradient passes a unit with z < 0.", credit=0.5)
VALUE_FOR_SLOPE = Mistake("value-for-slope", "This multiplies by the ReLU's value, not by its slope.", credit=0.25)


def _names(pattern: str, count: int) -> list[str]:
    return [f"${pattern}_{i + 1}$" for i in range(count)]


class Backpropagation(Question):
    """The forward and the backward pass of a small ReLU network, with numbers."""

    title = "Backpropagation by hand"

    x: Array
    W: Array
    b: Array
    v: Array
    c: float
    t: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        x, W = np.array(dice.sample([-2, -1, 1, 2, 3], 2)), dice.array((3, 2), -2, 2, nonzero=True)
        # Every student has one unit that is off and two that are on.
        z = np.array(dice.shuffled([dice.integer(-3, -1), *dice.sample(range(1, 5), 2)]))
        v, c = np.array(dice.sample([-3, -2, -1, 2, 3], 3)), dice.integer(-2, 2, nonzero=True)
        y = int(v @ np.maximum(z, 0) + c)
        t = y + dice.choice([-4, -3, -2, 2, 3, 4])
        dice.prefer(np.abs(z - W @ x).max() <= 8 and abs(y) <= 12 and y * t, "a number is large, or y or t is zero")
        return cls(x, W, z - W @ x, v, c, t)

    def solve(self, s: Sheet) -> None:
        x, W, b, v, c = self.x, self.W, self.b, self.v, self.c
        n = len(v)
        s.say(
            r"""A network computes $z = Wx + b$, then $h = \operatorname{ReLU}(z)$, then $y = v^\top h + c$. Its loss
            for the target $t = <<t>>$ is $L = \frac{1}{2} (y - t)^2$. Take the slope of the ReLU at 0 to be 0.
            $$x = <<x>> \qquad W = <<W>> \qquad b = <<b>> \qquad v = <<v>> \qquad c = <<c>>$$"""
        )
        s.say(self._figure)

        z = s.ask("Compute $z$.", Vector(W @ x + b, entries=_names("z", n)), mistakes={NO_BIAS: W @ x}, space=1.5)
        for i in range(n):
            s.work("$z_<<i + 1>> = <<dot(W[i], x)>> + <<b[i]>> = <<z[i]>>$", i=i, z=z)

        h = np.maximum(z, 0)
        s.prefer(v @ z + c and v @ h, "a known mistake gives 0, which is not carried")
        output = Number(v @ h + c, label="$y$")
        y = s.ask("Compute the output $y$.", output, mistakes={NO_RELU: v @ z + c, NO_BIAS: v @ h}, space=1.5)
        s.work(r"$h = \max(0, z) = <<h|row>>$, so $y = <<dot(v, h)>> + <<c>> = <<y>>$.", h=h, y=y)

        def top(error: float) -> dict[str, Array | float]:
            return {"v": error * h, "c": error}

        error = y - self.t
        by_v, by_c = Vector(error * h, label=r"$\nabla_v L$"), Number(error, label=r"$\partial L / \partial c$")
        d = s.ask(
            "Compute the gradient of $L$ with respect to $v$ and $c$.",
            Group({"v": by_v, "c": by_c}),
            # An output that shows a forgotten ReLU means that the student has h = z.
            also=[{"v": error * z, "c": error}] if np.isclose(y, v @ z + c) else [],
            mistakes={FLIPPED: top(-error), DOUBLED: top(2 * error)},
            points=2,
            space=2,
        )
        s.work(
            r"""$$\frac{\partial L}{\partial c} = \frac{\partial L}{\partial y} = y - t = <<y>> - <<t>> = <<d.c>> \qquad
            \nabla_v L = \frac{\partial L}{\partial y}\, h = <<d.c>> \cdot <<h|row>> = <<d.v|row>>$$""",
            y=y,
            h=h,
            d=d,
        )

        # The derivative for c is also the one for y, so a slip in it flows on. Starting again from y is as good.
        dh, slope = d["c"] * v, (z > 0) * 1
        dz = s.ask(
            "Compute the gradient of $L$ with respect to $z$.",
            Vector(dh * slope, entries=_names(r"\partial L / \partial z", n)),
            also=[error * v * slope],
            mistakes={NO_GATE: dh, VALUE_FOR_SLOPE: dh * h},
            points=2,
            space=2,
        )
        s.work(
            r"$\partial L / \partial z_i = (y - t)\, v_i \operatorname{ReLU}'(z_i)$, with slope 1 if $z_i > 0$, else 0:"
        )
        for i in range(n):
            factors = (d["c"], v[i], slope[i])
            s.work(r"$\partial L / \partial z_<<i + 1>> = <<f|factors>> = <<dz[i]>>$", i=i, f=factors, dz=dz)

        dW = s.ask(
            "Compute the gradient of $L$ with respect to $W$, in the same layout as $W$.",
            Matrix(np.outer(dz, x), label=r"$\nabla_W L$"),
            space=1.5,
        )
        s.work(r"$$\nabla_W L = (\nabla_z L)\, x^\top = <<dz>> <<[x]>> = <<dW>>$$", dz=dz, dW=dW)

    def _figure(self) -> Figure:
        figure = Figure(6, 3.3)
        names = [_names("x", len(self.x)), _names("h", len(self.v)), ["$y$"]]
        layers = [
            {name: (0.5 + 2.5 * depth, 1.9 + (len(layer) - 1) / 2 - i) for i, name in enumerate(layer)}
            for depth, layer in enumerate(names)
        ]
        for before, after in pairwise(layers):
            for start, end in product(before.values(), after.values()):
                figure.arrow(start, end)
        for layer in layers:
            for name, at in layer.items():
                figure.node(at, name)
        figure.label((1.6, 0.4), "$W, b$")
        figure.label((4.4, 0.4), "$v, c$")
        return figure

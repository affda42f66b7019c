"""A simple recurrent network, unrolled over two inputs."""

from typing import Self

import numpy as np

from generator import Array, Dice, Figure, Question, Sheet
from graders import Mistake, Number, Vector

NO_BIAS = Mistake("no-bias", "The bias is missing.", credit=0.25)
TRANSPOSED = Mistake("transposed", "This multiplies the state by the transpose of W.", credit=0.5)
OLD_STATE = Mistake("old-state", "This uses the initial state again, not the state after the first step.", credit=0.25)
SIGMOID = Mistake("sigmoid-for-tanh", "This is the logistic sigmoid, not tanh.", credit=0.25)
NO_BIASES = Mistake("no-biases", "The biases are missing from the count.", credit=0.5)
PER_STEP = Mistake("counted-per-step", "All time steps share the same parameters, so they count once.", credit=0.25)


class RecurrentStep(Question):
    """Two steps of a simple recurrent network with tanh, its output, and a count of parameters."""

    title = "Steps of a recurrent network"

    W: Array
    u: Array
    b: Array
    v: Array
    h0: Array
    x: Array
    sizes: tuple[int, int, int]
    steps: int

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        # With one half in a row, rounding each product cannot add up to a miss.
        W = np.array([dice.shuffled([0.5, 1]) for _ in range(2)]) * dice.array((2, 2), -1, 1, nonzero=True)
        u, b = np.array([dice.sample([-0.4, -0.3, -0.2, -0.1, 0.1, 0.2, 0.3, 0.4], 2) for _ in range(2)])
        v = dice.array(2, -3, 3, nonzero=True)
        h0, x = dice.array(2, -0.6, 0.6, 0.2, nonzero=True), np.array(dice.sample([-2, -1, 1, 2], 2))
        sizes = (dice.integer(3, 9), dice.choice([10, 20, 30, 40]), dice.integer(2, 6))
        return cls(W, u, b, v, h0, x, sizes, dice.choice([5, 8, 12, 15]))

    def solve(self, s: Sheet) -> None:
        W, u, b, h = self.W, self.u, self.b, self.h0
        s.say(
            r"""A recurrent network reads the inputs $x_1 = <<x[0]>>$ and $x_2 = <<x[1]>>$. At each step it computes
            $a_t = W h_{t-1} + u x_t + b$ and the new state $h_t = \tanh(a_t)$, where tanh acts on each entry. You
            need a calculator.
            $$W = <<W>> \qquad u = <<u>> \qquad b = <<b>> \qquad h_0 = <<h0>>$$"""
        )
        s.say(_figure)

        for t, x in enumerate(self.x, 1):
            key = W @ h + u * x + b
            s.prefer(np.abs(key).min() > 0.05 and np.abs(key).max() < 2, "a unit is near zero or saturated")
            mistakes = {NO_BIAS: key - b, TRANSPOSED: W.T @ h + u * x + b}
            if t > 1:
                mistakes[OLD_STATE] = W @ self.h0 + u * x + b
            a = s.ask("Compute $a_<<t>>$.", Vector(key, label=f"$a_{t}$"), mistakes=mistakes, space=1.8, t=t)
            s.work(
                r"""$$a_<<t>> = <<W>> <<h>> + <<u>> \cdot <<input>> + <<b>> = <<Wh>> + <<u * input + b>> = <<a>>$$""",
                t=t,
                h=h,
                input=x,
                Wh=W @ h,
                a=a,
            )
            state = Vector(np.tanh(a), label=f"$h_{t}$")
            sigmoid = (1 + np.tanh(a / 2)) / 2
            h = s.ask("Compute $h_<<t>>$.", state, mistakes={SIGMOID: sigmoid}, points=0.5, space=0, t=t)
            s.work(r"$h_<<t>> = (\tanh(<<a[0]>>),\ \tanh(<<a[1]>>)) = <<h|row>>$", t=t, a=a, h=h)

        y = s.ask(r"Compute the output $y = v^\top h_2$ for $v = <<v|row>>$.", Number(self.v @ h, label="$y$"), space=1)
        s.work(r"$y \approx <<dot(v, h)>> = <<y>>$", h=h, y=y)

        d, n, k = self.sizes
        weights, biases = n * n + n * d + k * n, n + k
        count = s.ask(
            """A larger network has $h_t = \\tanh(W h_{t-1} + U x_t + b)$ and $y_t = V h_t + c$, with <<sizes[0]>>
            inputs, <<sizes[1]>> hidden units and <<sizes[2]>> outputs. It reads sequences of length <<steps>>, starting
            from $h_0 = 0$. How many parameters does it have?""",
            Number(weights + biases, places=0),
            mistakes={NO_BIASES: weights, PER_STEP: self.steps * (weights + biases)},
            space=1.5,
        )
        s.work(
            r"""All steps share $W$, $U$, $b$, $V$ and $c$, so the length does not matter:
            $$<<n>> \cdot <<n>> + <<n>> \cdot <<d>> + <<n>> + <<k>> \cdot <<n>> + <<k>> = <<count>>$$""",
            d=d,
            n=n,
            k=k,
            count=count,
        )


def _figure() -> Figure:
    figure = Figure(7.6, 2.4)
    chain = [(0.5 + 2.2 * i, 1.9) for i in range(4)]
    for i, weight in enumerate(["$W$", "$W$", "$v$"]):
        figure.arrow(chain[i], chain[i + 1])
        figure.label((chain[i][0] + 1.1, 1.9), weight, "above", small=True)
    for at, name in zip(chain, ["$h_0$", "$h_1$", "$h_2$", "$y$"], strict=True):
        figure.node(at, name)
    for t in (1, 2):
        below = (chain[t][0], 0.4)
        figure.arrow(below, chain[t])
        figure.label((below[0], 1.1), "$u$", "right", small=True)
        figure.node(below, f"$x_{t}$", fill=0.9)
    return figure

"""The perceptron's learning rule."""

from itertools import product
from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet
from graders import Mistake, Vector, Verdicts
from question_bank.classification._plane import Plane, point_names, say_points, signs

FIXED_BIAS = Mistake("bias-not-updated", "An update changes the bias as well as the weights.", credit=0.5)
ALWAYS = Mistake("always-updates", "A point that is classified correctly changes nothing.", credit=0.25)
NO_LABEL = Mistake("label-dropped", "The update is multiplied by the label, so it subtracts for y = -1.", credit=0.25)
NO_BIAS = Mistake("no-bias", "The bias b is missing from the scores.", credit=0.25)
POSITIVE = Mistake(
    "sign-for-correct", "A point is correct when its score has the sign of its label, not when it is positive."
)


def trained(weights: Array, rows: Array, y: Array, step: Array, *, always: bool = False) -> list[Array]:
    """The weights before each point and after the last, where `step` has each point's update."""
    path = [weights]
    for row, label, change in zip(rows, y, step, strict=True):
        path.append(path[-1] + change * (always or label * (path[-1] @ row) <= 0))
    return path


class Perceptron(Question):
    """One pass of the perceptron rule over four points, and what the result classifies correctly."""

    title = "Training a perceptron"

    X: Array
    y: Array
    w: Array
    b: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        X = np.array(dice.sample(product([-3, -2, -1, 1, 2, 3], repeat=2), 4))
        weights = start = dice.array(3, -2, 2, nonzero=True)
        # The labels are chosen so that every student makes three updates.
        y = []
        for point, updates in zip(X, dice.shuffled([True, True, True, False]), strict=True):
            score = weights @ [*point, 1]
            dice.prefer(score, "a point is on the boundary")
            y.append(-np.sign(score) if updates else np.sign(score))
            weights = weights + updates * y[-1] * np.array([*point, 1])
        dice.prefer(len(set(y)) == 2, "there is only one class")
        return cls(X, np.array(y), start[:2], start[2])

    def solve(self, s: Sheet) -> None:
        y, rows, names = self.y, np.c_[self.X, np.ones(len(self.y))], point_names(len(self.y))
        s.say(
            r"""A perceptron has the score $f(x) = w_1 x_1 + w_2 x_2 + b$. It starts with $w = <<w|row>>$ and
            $b = <<b>>$, and visits the points below once, in order. A point with $y f(x) \le 0$ is misclassified, and
            causes the update $w \leftarrow w + y x$ and $b \leftarrow b + y$ before the next point is visited."""
        )
        say_points(s, self.X, signs(y))

        weights, half = np.array([*self.w, self.b]), len(y) // 2
        for visited, verb in ((slice(half), "Visit"), (slice(half, None), "Go on with")):
            points, labels = rows[visited], y[visited]
            step = labels[:, None] * points
            path = trained(weights, points, labels, step)
            slips = {
                FIXED_BIAS: trained(weights, points, labels, step * [1, 1, 0])[-1],
                ALWAYS: trained(weights, points, labels, step, always=True)[-1],
                NO_LABEL: trained(weights, points, labels, points)[-1],
            }
            weights = s.ask(
                "<<verb>> <<visited|listed>>. What are the weights and the bias afterwards?",
                Vector(path[-1], entries=["$w_1$", "$w_2$", "$b$"]),
                mistakes={mistake: wrong for mistake, wrong in slips.items() if (wrong != path[-1]).any()},
                points=1.5,
                space=3,
                verb=verb,
                visited=names[visited],
            )
            for name, point, label, old, new in zip(names[visited], points, labels, path, path[1:], strict=False):
                s.work(
                    r"""<<name>>: $f = <<dot(old[:2], x[:2])>> + <<old[2]>> = <<f>>$ and $y f = <<label * f>>$, so
                    <% if label * f > 0 %>nothing changes.<% else %>$(w_1, w_2, b)$ becomes
                    $<<old|row>> <<"+" if label > 0 else "-">> <<x|row>> = <<new|row>>$.<% endif %>""",
                    name=name, old=old, new=new, x=point, label=label, f=old @ point,
                )  # fmt: skip

        s.prefer(weights[2] and (rows @ weights).all(), "the bias or a final score is zero")
        scores = s.ask(
            "Compute the score of every point with the final weights and bias.",
            Vector(rows @ weights, entries=names),
            mistakes={NO_BIAS: self.X @ weights[:2]},
            space=2,
        )
        for name, point, score in zip(names, self.X, scores, strict=True):
            s.work("<<name>>: $<<dot(v[:2], x)>> + <<v[2]>> = <<f>>$", name=name, v=weights, x=point, f=score)

        correct = y * scores > 0
        s.prefer(correct.any() and not correct.all(), "one verdict fits every point")
        s.ask(
            "Does the final perceptron classify each point correctly?",
            Verdicts(list(correct), items=names, words=["Yes", "No"]),
            mistakes={POSITIVE: list(scores > 0)},
            space=0,
        )
        s.work("A point is correct where $y f(x) > 0$. These products are $<<products|row>>$.", products=y * scores)
        s.work(lambda: Plane(self.X, y > 0, -3, 3).boundary(weights[:2], weights[2]))

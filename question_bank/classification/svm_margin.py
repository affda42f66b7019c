"""The margin of a hard-margin support vector machine."""

from itertools import product
from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet
from graders import Group, Mistake, MultipleChoice, Number, Vector, Verdict
from question_bank.classification._plane import Plane, point_names, say_points, signs

GRID = np.array(list(product(range(9), repeat=2)))
#: A normal, and the least value of y g(x). Dividing by that leaves at most two decimals.
SHAPES = [((1, 1), 2), ((1, 2), 2), ((1, 2), 4), ((1, 2), 5), ((1, 3), 4), ((1, 3), 5)]

NO_LABEL = Mistake("label-dropped", "These are the values of g(x). Multiply each by its label.", credit=0.5)
UNSCALED = Mistake("not-rescaled", "Divide w and b by the smallest value of y g(x), so that it becomes 1.")
WIDTH = Mistake("full-width", "This is the width of the whole band, which is twice the distance.", credit=0.5)
NO_ROOT = Mistake("no-root", "The length of w is the square root of the sum of squares.", credit=0.25)

HOLDS = "The old solution already meets the constraint of the new point."
BREAKS = "The old solution does not meet the constraint of the new point."
FALSE_REASONS = [
    "Only a point on the wrong side of the boundary can move the solution.",
    "Every training point has a non-zero coefficient in the solution.",
]


class SvmMargin(Question):
    """Support vectors, canonical weights and the margin of a linear SVM, and what a new point does to them."""

    title = "The margin of a support vector machine"

    X: Array
    y: Array
    #: The coefficients of x1 and x2 in g(x), and its constant.
    line: Array
    new: Array

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        shape, least = dice.choice(SHAPES)
        normal = np.array(dice.shuffled(shape)) * dice.array(2, -1, 1, nonzero=True)
        offset = dice.integer(-2, 2) - normal @ [4, 4]
        g, along, side = GRID @ normal + offset, GRID @ [-normal[1], normal[0]], dice.choice([-1, 1])

        def pick(where: Array, count: int = 1) -> list[int]:
            dice.prefer(where.sum() >= count, "the grid has no room for a point")
            return dice.sample(np.flatnonzero(where).tolist(), count)

        # One support vector faces the gap between two of the other class, so no other line has as wide a margin.
        pair = pick(side * g == least, 2)
        chosen = pair + pick((side * g == -least) & (along > along[pair].min()) & (along < along[pair].max()))
        chosen += pick(side * g > least, 1) + pick(side * g < -least, 2)
        free = ~np.isin(np.arange(len(GRID)), chosen)
        (new,) = pick(free & (g != 0) & (abs(g) < least if dice.chance() else (abs(g) > least) & (abs(g) < 2 * least)))
        chosen = dice.shuffled(chosen)
        dice.prefer(offset, "the boundary has no bias")
        return cls(GRID[chosen], np.sign(g[chosen]), np.r_[normal, offset], GRID[new])

    def solve(self, s: Sheet) -> None:
        X, y, normal, offset, names = self.X, self.y, self.line[:2], self.line[2], point_names(len(self.y))
        s.say(
            r"""A hard-margin linear support vector machine minimises $\frac{1}{2} \|w\|^2$ subject to
            $y (w^\top x + b) \ge 1$ for every training point. For the points below, its decision boundary is the line
            $g(x) = <<linear(line, ["x_1", "x_2", ""])>> = 0$. You need a calculator."""
        )
        say_points(s, X, signs(y))
        s.say(lambda: Plane(X, y > 0, 0, 8))

        g = X @ normal + offset
        s.require((y * g > 0).all(), "the line does not separate the classes")
        nearest, along = np.isclose(y * g, (y * g).min()), X @ [-normal[1], normal[0]]
        ones, others = along[nearest & (y > 0)], along[nearest & (y < 0)]
        facing = len(ones) and len(others) and ones.min() <= others.max() and others.min() <= ones.max()
        s.require(facing, "another line has a wider margin")
        margins = s.ask(
            r"Compute $y \, g(x)$ for every point.", Vector(y * g, entries=names), mistakes={NO_LABEL: g}, space=2
        )
        for name, point, label, margin in zip(names, X, y, margins, strict=True):
            s.work(
                r"<<name>>: $<<label>> \cdot (<<dot(line[:2], x)>> + <<line[2]>>) = <<m>>$",
                name=name,
                x=point,
                label=label,
                m=margin,
            )

        # A student who drops the labels still finds the nearest points by size.
        sizes = np.abs(margins)
        least = sizes.min()
        support = [name for name, size in zip(names, sizes, strict=True) if size == least]
        s.ask("Which points are support vectors?", MultipleChoice(support, names), space=0)
        s.work(r"They are the points nearest to the boundary, where $y \, g(x)$ has its least value, <<m>>.", m=least)
        s.work(
            lambda: (
                Plane(X, y > 0, 0, 8)
                .boundary(normal, offset)
                .boundary(normal, offset - least, dashed=True)
                .boundary(normal, offset + least, dashed=True)
            )
        )

        s.require(least, "a point is on the boundary")
        solution = s.ask(
            "Give the $w$ and $b$ that solve the minimisation.",
            Group({"w": Vector(normal / least, label="$w$"), "b": Number(offset / least, label="$b$")}),
            mistakes={UNSCALED: {"w": normal, "b": offset}},
            space=1.5,
        )
        w = solution["w"]
        s.work(
            r"""Support vectors have $y (w^\top x + b) = 1$, so divide $g$ by <<m>>:
            $w = <<line[:2]|row>> / <<m>> = <<v.w|row>>$ and $b = <<line[2]>> / <<m>> = <<v.b>>$.""",
            m=least,
            v=solution,
        )

        distance = s.ask(
            "How far is the boundary from the nearest training point? Keep four decimals in your working.",
            Number(1 / np.sqrt(w @ w)),
            mistakes={WIDTH: 2 / np.sqrt(w @ w), NO_ROOT: 1 / (w @ w)},
            space=1.5,
        )
        s.work(
            r"$$\frac{1}{\|w\|} = \frac{1}{\sqrt{<<v[0]>>^2 + <<v[1]>>^2}} = \frac{1}{\sqrt{<<total>>}} = <<d>>$$",
            v=w, total=w @ w, d=distance,
        )  # fmt: skip

        value = normal @ self.new + offset
        s.require(value, "the new point is on the boundary")
        new_margin = np.sign(value) * (w @ self.new + solution["b"])
        changes = bool(round(new_margin, 9) < 1)
        s.reasoned(
            """The point $<<new|row>>$ with $y = <<label>>$ is added, and the machine is trained again. Does the
            solution $(w, b)$ change?""",
            Verdict(changes, ["Yes", "No"]),
            BREAKS if changes else HOLDS,
            [HOLDS if changes else BREAKS, *FALSE_REASONS],
            look_for=[
                r"Compares $y (w^\top x + b)$ at the new point with 1, or says on which side of the margin it is."
            ],
            label="+1" if value > 0 else "-1",
        )
        s.work(
            r"""The new point has $y (w^\top x + b) = <<label>> \cdot (<<dot(v.w, new)>> + <<v.b>>) = <<m>>$.
            <% if changes %>That is below 1: the point is on the right side but inside the margin, so the old solution
            is no longer allowed.<% else %>That is at least 1, so the old solution is still allowed, and a further
            constraint cannot make a better one possible.<% endif %>""",
            label=np.sign(value), v=solution, m=new_margin, changes=changes,
        )  # fmt: skip

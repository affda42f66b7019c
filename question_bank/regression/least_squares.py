"""Least squares and ridge regression with one feature."""

from typing import Self

import numpy as np

from generator import Array, Dice, Plot, Question, Sheet, table
from graders import Mistake, Number, Vector
from question_bank._rounding import rounded

#: Deviations from the mean of x, with the penalties that bring their sum of squares to 20, 25 or 50.
DESIGNS = [([-2, -1, 0, 1, 2], [10, 15, 40]), ([-3, -1, 0, 1, 3], [5, 30])]

UNCENTRED = Mistake("not-centred", "Subtract the means before multiplying.", credit=0.25)
AVERAGED = Mistake("averaged", "These are sums: they are not divided by n.", credit=0.5)
PLUS = Mistake("intercept-sign", "The intercept is the mean of y minus w times the mean of x.", credit=0.5)
OLD_BIAS = Mistake("old-intercept", "The intercept depends on the slope, so it changes too.", credit=0.5)
MEAN_LOSS = Mistake(
    "penalty-times-n", "The loss is a sum, not a mean, so the penalty is not multiplied by n.", credit=0.5
)
WRONG_LINE = Mistake("unpenalised-line", "This prediction comes from the least-squares line.", credit=0.25)


class LeastSquares(Question):
    """Fits a line by least squares, and again with a ridge penalty on its slope."""

    title = "Least squares and ridge regression"

    x: Array
    y: Array
    penalty: float
    new: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        deviations, penalties = dice.choice(DESIGNS)
        x = np.array(deviations) + dice.integer(3, 5)
        dy = dice.choice([-1, 1]) * np.array(deviations) + dice.shuffled(
            dice.choice([[-2, -1, 0, 1, 2], [-1, -1, 0, 0, 2]])
        )
        dice.prefer(abs(dy @ deviations) >= 4, "the line is nearly flat")
        return cls(x, dy + dice.integer(5, 9), dice.choice(penalties), x.max() + dice.integer(1, 2))

    def solve(self, s: Sheet) -> None:
        x, y, n = self.x, self.y, len(self.x)
        s.say(r"A line $\hat y = w x + b$ is to be fitted to these points:")
        s.say(lambda: table([["$x_i$", *x], ["$y_i$", *y]], ["$i$", *range(1, n + 1)]))

        mx, my = s.ask(
            "Compute the means.", Vector([x.mean(), y.mean()], entries=[r"$\bar x$", r"$\bar y$"]), points=0.5, space=1
        )
        for name, values, mean in (("x", x, mx), ("y", y, my)):
            s.work(r"$\bar <<name>> = (<<v|terms>>)/<<n>> = <<mean>>$", name=name, v=values, n=n, mean=mean)

        dx, dy = x - mx, y - my
        sxx, sxy = s.ask(
            r"Compute $S_{xx} = \sum_i (x_i - \bar x)^2$ and $S_{xy} = \sum_i (x_i - \bar x)(y_i - \bar y)$.",
            Vector([dx @ dx, dx @ dy], entries=["$S_{xx}$", "$S_{xy}$"]),
            mistakes={UNCENTRED: [x @ x, x @ y], AVERAGED: [dx @ dx / n, dx @ dy / n]},
        )
        s.work("The deviations from the means are $<<dx|row>>$ for $x$ and $<<dy|row>>$ for $y$.", dx=dx, dy=dy)
        s.work("$S_{xx} = <<(dx * dx)|terms>> = <<total>>$", dx=dx, total=sxx)
        s.work("$S_{xy} = <<dot(dx, dy)>> = <<total>>$", dx=dx, dy=dy, total=sxy)

        def line(penalty: float) -> list[float]:
            s.require(sxx + penalty, "x does not vary")
            return [sxy / (sxx + penalty), my - sxy / (sxx + penalty) * mx]

        def with_rounded_slope(penalty: float) -> list[list[float]]:
            """After a slip the slope may have more decimals, and b may come from the two that are asked for."""
            slope = line(penalty)[0]
            short = float(rounded(slope, 2))
            return [] if np.isclose(short, slope) else [[slope, my - short * mx]]

        intercept = r"$$b = \bar y - w \bar x = <<my>> - <<fit[0]>> \cdot <<mx>> = <<fit[1]>>$$"
        plain = s.ask(
            r"Find the $w$ and $b$ that minimise $\sum_i (y_i - w x_i - b)^2$.",
            Vector(line(0), entries=["$w$", "$b$"]),
            also=with_rounded_slope(0),
            mistakes={PLUS: [sxy / sxx, my + sxy / sxx * mx]},
        )
        s.work(
            r"""The derivative with respect to $b$ is zero where $b = \bar y - w \bar x$. With that $b$, the derivative
            with respect to $w$ is $2 w S_{xx} - 2 S_{xy}$, which is zero at
            $$w = \frac{S_{xy}}{S_{xx}} = \frac{<<sxy>>}{<<sxx>>} = <<fit[0]>>$$""" + intercept,
            sxx=sxx, sxy=sxy, mx=mx, my=my, fit=plain,
        )  # fmt: skip

        ridge = s.ask(
            r"""Ridge regression minimises $\sum_i (y_i - w x_i - b)^2 + \lambda w^2$, with no penalty on $b$.
            Find $w$ and $b$ for $\lambda = <<penalty>>$.""",
            Vector(line(self.penalty), entries=["$w$", "$b$"]),
            also=with_rounded_slope(self.penalty),
            mistakes={OLD_BIAS: [line(self.penalty)[0], plain[1]], MEAN_LOSS: line(n * self.penalty)},
            points=2,
            space=3.5,
        )
        s.work(
            r"""The penalty adds $2 \lambda w$ to the derivative with respect to $w$, and nothing to the other.
            $$w = \frac{S_{xy}}{S_{xx} + \lambda} = \frac{<<sxy>>}{<<sxx>> + <<penalty>>} = <<fit[0]>>$$""" + intercept,
            sxx=sxx, sxy=sxy, mx=mx, my=my, fit=ridge,
        )  # fmt: skip
        s.work(lambda: self._plot(plain, ridge))

        predicted = s.ask(
            "What does the ridge line predict at $x = <<new>>$?",
            Number(ridge @ [self.new, 1], label=r"$\hat y$"),
            mistakes={WRONG_LINE: plain @ [self.new, 1]},
            points=0.5,
            space=1,
        )
        s.work(r"$\hat y = <<fit[0]>> \cdot <<new>> + <<fit[1]>> = <<p>>$", fit=ridge, p=predicted)

    def _plot(self, plain: Array, ridge: Array) -> Plot:
        ends = np.array([self.x.min() - 0.5, self.x.max() + 0.5])
        heights = np.r_[self.y, np.polyval(plain, ends)]
        low, high = int(np.floor(heights.min())) - 1, int(np.ceil(heights.max())) + 1
        plot = Plot(
            (ends[0], ends[1]), (low, high), x_label="$x$", y_label="$y$", x_ticks=self.x,
            y_ticks=range(low + low % 2, high + 1, 2), size=(6, 3.5),
        )  # fmt: skip
        plot.curve(ends, np.polyval(plain, ends), "least squares")
        plot.curve(ends, np.polyval(ridge, ends), "ridge", dash="dashed")
        for point in zip(self.x, self.y, strict=True):
            plot.mark(point)
        return plot

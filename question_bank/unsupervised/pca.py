"""Principal component analysis in two dimensions."""

from typing import Self

import numpy as np

from generator import Array, Dice, Plot, Question, Sheet, table
from graders import Direction, Matrix, Mistake, Number, Vector

#: The points' coordinates along the two components. Each sums to zero and the two are orthogonal.
SPREADS = [
    ([2, 2, -2, -2], [1, -1, 1, -1]),
    ([2, 1, -1, -2], [1, -1, -1, 1]),
    ([1, 1, 0, -2], [1, -1, 0, 0]),
]

SAMPLE = Mistake("n-minus-one", "This divides by n - 1. The question asks for 1/n.", credit=0.75)
SCATTER = Mistake("not-divided", "The sums of products must be divided by n.", credit=0.5)
UNCENTRED = Mistake("not-centred", "Subtract the mean from every point first.", credit=0.25)
DIAGONAL = Mistake("diagonal", "The diagonal holds the eigenvalues only when the covariance is zero.")
ASCENDING = Mistake("ascending", "The larger eigenvalue comes first.", credit=0.75)
SECOND = Mistake("second-component", "This is the eigenvector of the smaller eigenvalue.", credit=0.5)
LOST = Mistake("share-lost", "This is the share of the second component.", credit=0.25)
NO_MEAN = Mistake("mean-not-added", "Add the mean back after projecting.", credit=0.5)
NOT_UNIT = Mistake(
    "not-unit", "Projecting needs a direction of length 1, or a division by its squared length.", credit=0.25
)


class Pca(Question):
    """The covariance matrix of four points, its first principal component, and a reconstruction from it."""

    title = "Principal component analysis"

    X: Array

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        p, q = np.array(dice.shuffled([1, dice.integer(2, 3)])) * dice.array(2, -1, 1, nonzero=True)
        spread = np.array(dice.shuffled(zip(*dice.choice(SPREADS), strict=True))) * [1, dice.choice([-1, 1])]
        # The first point is the one to reconstruct, so it lies on neither component.
        spread = spread[np.argsort(~spread.all(axis=1), kind="stable")]
        return cls(dice.array(2, -3, 5, nonzero=True) + spread @ [[p, q], [-q, p]])

    def solve(self, s: Sheet) -> None:
        X, n = self.X, len(self.X)
        s.say("Principal component analysis is applied to these points in the plane:")
        s.say(lambda: table([["$x_i$", *map(tuple, X)]], ["$i$", *range(1, n + 1)]))

        mean = s.ask("Compute the mean.", Vector(X.mean(axis=0), label=r"$\mu$"), points=0.5, space=1)
        s.work(r"$\mu = <<total|row>> / <<n>> = <<mean|row>>$", total=X.sum(axis=0), n=n, mean=mean)

        Z = X - mean
        C = s.ask(
            r"Compute the covariance matrix $C = \frac{1}{n} \sum_i (x_i - \mu)(x_i - \mu)^\top$.",
            Matrix(Z.T @ Z / n, label="$C$"),
            mistakes={SAMPLE: Z.T @ Z / (n - 1), SCATTER: Z.T @ Z, UNCENTRED: X.T @ X / n},
            points=1.5,
            space=3,
        )
        s.work(
            r"""With the centred points as the rows of $Z$,
            $$C = \frac{1}{n} Z^\top Z = \frac{1}{<<n>>} <<Z.T>> <<Z>> = \frac{1}{<<n>>} <<S>> = <<C>>$$""",
            n=n, Z=Z, S=Z.T @ Z, C=C,
        )  # fmt: skip

        (a, b), (c, d) = C
        discriminant = (a - d) ** 2 + 4 * b * c
        s.require(discriminant > 0, "no one direction has the most variance")
        roots = (a + d + np.sqrt(discriminant) * np.array([1, -1])) / 2
        values = s.ask(
            r"Find the eigenvalues $\lambda_1 \ge \lambda_2$ of $C$.",
            Vector(roots, entries=[r"$\lambda_1$", r"$\lambda_2$"]),
            mistakes={DIAGONAL: [max(a, d), min(a, d)], ASCENDING: roots[::-1]},
            space=3,
        )
        s.work(
            r"""$C$ has the trace <<T>> and the determinant $<<a>> \cdot <<d>> - <<b>> \cdot <<c>> = <<D>>$, so
            $\lambda^2 - <<T>> \lambda + <<D>> = 0$:
            $$\lambda = \frac{<<T>> \pm \sqrt{<<T>>^2 - 4 \cdot <<D>>}}{2} = \frac{<<T>> \pm <<root>>}{2}$$""",
            a=a, b=b, c=c, d=d, T=a + d, D=a * d - b * c, root=np.sqrt(discriminant),
        )  # fmt: skip

        def solutions(value: float) -> list[Array]:
            """From each row of (C - λI) v = 0, scaled so that the smaller entry is 1 or -1."""
            rows = (np.array([b, value - a]).round(9), np.array([value - d, c]).round(9))
            return [row / np.abs(row[row != 0]).min() for row in rows if row.any()]

        # After a slip in the eigenvalue the two rows disagree, and the student may have used either.
        first, *others = solutions(values.max())
        v = s.ask(
            "Give the direction of the first principal component.",
            Direction(first, label="$v$"),
            also=[other for other in others if not Direction(first).grade(other.tolist()).full],
            mistakes={SECOND: solutions(values.min())[0]},
        )
        s.work(
            r"""It is the eigenvector of $\lambda_1$. The first row of $(C - \lambda_1 I) v = 0$ is
            $<<linear(top, ["v_1", "v_2"])>> = 0$, which $v = <<v|row>>$ solves.""",
            top=[a - values.max(), b],
            v=v,
        )

        s.require(values.sum(), "there is no variance")
        share = s.ask(
            "What share of the total variance does the first component explain, as a number from 0 to 1?",
            Number(values.max() / values.sum()),
            mistakes={LOST: values.min() / values.sum()},
            points=0.5,
            space=1,
        )
        s.work(r"$\lambda_1 / (\lambda_1 + \lambda_2) = <<v[0]>> / (<<v|terms>>) = <<share>>$", v=values, share=share)

        along = (Z[0] @ v) * v
        # A unit vector in two decimals is not quite of length 1, and may be used as it stands.
        is_rounded_unit = 0 < abs(v @ v - 1) < 0.03
        rebuilt = s.ask(
            """Project the point $x_1$ on the first component, and reconstruct it in the original coordinates from that
            component and the mean. Keep four decimals in your working.""",
            Vector(mean + along / (v @ v), label=r"$\hat x_1$"),
            also=[mean + along] if is_rounded_unit else [],
            mistakes={NO_MEAN: along / (v @ v), NOT_UNIT: mean + along},
            points=1.5,
        )
        s.work(
            r"""With $x_1 - \mu = <<z|row>>$, and for any sign and length of $v$,
            $$\hat x_1 = \mu + \frac{(x_1 - \mu)^\top v}{v^\top v} v
            = <<mean>> + \frac{<<top>>}{<<bottom>>} <<v>> = <<rebuilt>>$$""",
            z=Z[0], mean=mean, top=Z[0] @ v, bottom=v @ v, v=v, rebuilt=rebuilt,
        )  # fmt: skip
        s.work(lambda: self._plot(first, rebuilt))

    def _plot(self, direction: Array, rebuilt: Array) -> Plot:
        mean = self.X.mean(axis=0)
        reach = np.abs(self.X - mean).max() + 1
        x, y = ((centre - reach, centre + reach) for centre in mean)
        x_ticks, y_ticks = (np.arange(np.ceil(low / 2) * 2, high, 2) for low, high in (x, y))
        plot = Plot(x, y, x_ticks=x_ticks, y_ticks=y_ticks, size=(5, 5), caption="The cross is the reconstruction.")
        plot.line([mean + side * reach * direction / np.abs(direction).max() for side in (-1, 1)], grey=0.5)
        plot.line([self.X[0], rebuilt], dash="dashed")
        for i, point in enumerate(self.X):
            plot.mark(point, "dot", f"$x_{i + 1}$")
        plot.mark(rebuilt, "cross")
        return plot

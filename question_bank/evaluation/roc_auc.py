"""The ROC curve and the area under it."""

from typing import Self

import numpy as np

from generator import Array, Dice, Plot, Question, Sheet, table
from graders import Matrix, Mistake, Number, Vector

STRICT = Mistake("strict-threshold", "An example whose score equals the threshold is predicted positive.", credit=0.5)
SWAPPED = Mistake("swapped-rates", "The two rates have changed places.", credit=0.5)
OF_ALL = Mistake("share-of-all", "Each rate is a share of one class, not of all the examples.", credit=0.25)
HITS = Mistake(
    "hits-for-misses", "The false negatives are the positives that are missed: 1 - TPR of them.", credit=0.25
)
SWAPPED_COSTS = Mistake("swapped-costs", "The two costs have changed places.", credit=0.5)
ABOVE = Mistake("area-above", "This is the area above the curve.", credit=0.25)
SQUARED = Mistake("squared-auc", "The AUC depends only on the order of the scores, which squaring keeps.", credit=0.5)


class RocAuc(Question):
    """Points on a ROC curve, the cost of each threshold, and the area under the curve."""

    title = "The ROC curve"

    scores: Array
    y: Array
    thresholds: Array
    miss_cost: int

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        ranked = np.array(sorted(dice.sample(range(1, 20), 9), reverse=True)) / 20
        # Four and five examples make the AUC a multiple of 0.05.
        y = np.array(dice.shuffled([1, 0] * 4 + [dice.integer(0, 1)]))
        if ranked[y == 1].mean() < ranked[y == 0].mean():
            y = 1 - y
        thresholds = ranked[[dice.integer(1, 2), dice.integer(3, 4), dice.integer(5, 7)]]
        order = dice.shuffled(range(9))
        return cls(ranked[order], y[order], thresholds, dice.integer(2, 5))

    def solve(self, s: Sheet) -> None:
        positives, negatives = (np.sort(self.scores[self.y == label])[::-1] for label in (1, 0))
        P, N, names = len(positives), len(negatives), [f"$t = {t:g}$" for t in self.thresholds]
        s.require(len(set(self.scores)) == P + N, "two scores tie")
        s.say(
            r"""A classifier gives these scores $s$ to <<len(y)>> examples. With the threshold $t$, it predicts positive
            when $s \ge t$."""
        )
        s.say(lambda: table([["Score", *self.scores], ["Class", *("$+$" if label else "$-$" for label in self.y)]]))

        def above(cuts: Array) -> Array:
            return np.array([[(positives >= t).sum(), (negatives >= t).sum()] for t in cuts])

        counts = above(self.thresholds)
        rates = s.ask(
            "For each threshold, give the true-positive rate (TPR) and the false-positive rate (FPR).",
            Matrix(counts / [P, N], rows=names, columns=["TPR", "FPR"]),
            mistakes={
                STRICT: above(self.thresholds + 1e-9) / [P, N],
                SWAPPED: (counts / [P, N])[:, ::-1],
                OF_ALL: counts / (P + N),
            },
            points=2,
        )
        s.work("The positives score $<<p|row>>$ and the negatives $<<n|row>>$.", p=positives, n=negatives)
        for name, count, rate in zip(names, counts, rates, strict=True):
            s.work(
                r"<<name>>: $\mathrm{TPR} = <<k[0]>>/<<P>> = <<r[0]>>$ and $\mathrm{FPR} = <<k[1]>>/<<N>> = <<r[1]>>$",
                name=name, k=count, r=rate, P=P, N=N,
            )  # fmt: skip

        fn, fp = P * (1 - rates[:, 0]), N * rates[:, 1]
        costs = s.ask(
            """A false negative costs <<miss_cost>> and a false positive costs 1. What is the total cost on these
            examples at each threshold?""",
            Vector(self.miss_cost * fn + fp, entries=names),
            mistakes={HITS: self.miss_cost * (P - fn) + fp, SWAPPED_COSTS: fn + self.miss_cost * fp},
            space=2,
        )
        s.work(
            r"There are $<<P>> (1 - \mathrm{TPR})$ false negatives and $<<N>> \, \mathrm{FPR}$ false positives.",
            P=P,
            N=N,
        )
        for name, misses, alarms, cost in zip(names, fn, fp, costs, strict=True):
            s.work(
                r"<<name>>: $<<miss_cost>> \cdot <<a>> + <<b>> = <<cost>>$", name=name, a=misses, b=alarms, cost=cost
            )

        beaten = (positives[:, None] > negatives).sum(axis=1)
        area = beaten.sum() / (P * N)
        s.prefer(0.5 < area < 1, "the scores are useless or perfect")
        auc = s.ask(
            "Compute the area under the whole ROC curve, over all thresholds and not only the three above.",
            Number(area, label="AUC"),
            mistakes={ABOVE: 1 - area},
            points=2,
            space=4,
        )
        s.work(
            r"""The area is the share of the pairs of a positive and a negative in which the positive scores higher.
            Count the negatives below each positive:
            $$\mathrm{AUC} = \frac{<<beaten|terms>>}{<<P>> \cdot <<N>>} = <<auc>>$$""",
            beaten=beaten, P=P, N=N, auc=auc,
        )  # fmt: skip
        s.work(lambda: _curve(above(np.r_[np.inf, np.sort(self.scores)[::-1]]) / [P, N], counts / [P, N], P, N))

        s.ask(
            "What is the AUC if every score $s$ is replaced by $s^2$? And if it is replaced by $1 - s$?",
            Vector([auc, 1 - auc], entries=["With $s^2$", "With $1 - s$"]),
            mistakes={SQUARED: [auc**2, 1 - auc]},
            space=1,
        )
        s.work(
            """Squaring positive scores keeps their order, so the AUC stays <<auc>>. Taking $1 - s$ reverses every pair,
            which gives $1 - <<auc>> = <<1 - auc>>$.""",
            auc=auc,
        )


def _curve(rates: Array, marked: Array, positives: int, negatives: int) -> Plot:
    plot = Plot(
        (0, 1), (0, 1), x_label="FPR", y_label="TPR", x_ticks=np.linspace(0, 1, negatives + 1),
        y_ticks=np.linspace(0, 1, positives + 1), grid=True, size=(4.5, 4.5), caption="Dots mark the three thresholds.",
    )  # fmt: skip
    plot.curve(rates[:, 1], rates[:, 0])
    for point in marked:
        plot.mark(point[::-1])
    return plot

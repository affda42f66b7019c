"""Choosing the root of a decision tree."""

from fractions import Fraction
from math import log, log2
from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Choice, Mistake, Number, Vector

SETTINGS = [
    ["Sunny", "Windy", "Weekend", "Cycles"],
    ["Fever", "Cough", "Rash", "Infected"],
    ["Employed", "Owner", "Student", "Repays"],
]
SHARES = sorted({Fraction(k, n) for n in range(2, 9) for k in range(1, n // 2 + 1)})

NATS = Mistake("natural-log", "This uses the natural logarithm. Bits need base 2.", credit=0.5)
UNWEIGHTED = Mistake("unweighted", "Each branch counts in proportion to its examples, not equally.", credit=0.5)
BACKWARDS = Mistake("gain-backwards", "The gain is the entropy before the split less that after it.", credit=0.5)
SMALLEST = Mistake("smallest-gain", "The root is the attribute with the largest gain, not the smallest.")
ERRORS = Mistake("error-rate", "This is the share that is classified wrongly.", credit=0.5)


def entropy(share: float) -> float:
    return sum(-p * log2(p) for p in (share, 1 - share) if p)


class InformationGain(Question):
    """Entropy, conditional entropy and information gain for the first split of a decision tree."""

    title = "Splitting a decision tree"

    attributes: list[str]
    target: str
    X: Array
    y: Array

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        def column(fewest: int) -> list[int]:
            ones = dice.integer(fewest, 8 - fewest)
            return dice.shuffled([1] * ones + [0] * (8 - ones))

        *attributes, target = dice.choice(SETTINGS)
        return cls(attributes, target, np.array([column(2) for _ in attributes]).T, np.array(column(3)))

    def solve(self, s: Sheet) -> None:
        names, y, n = self.attributes, self.y, len(self.y)
        s.say("A decision tree is to predict the label $Y$, *<<target>>*, from <<len(y)>> examples:")
        rows = zip([*names, f"**{self.target}**"], [*self.X.T, y], strict=True)
        s.say(
            lambda: table([[name, *("yes" if v else "no" for v in row)] for name, row in rows], ["", *range(1, n + 1)])
        )
        s.say(
            r"""Measure entropy in bits, and keep three decimals in your working. The table gives
            $$h(p) = -p \log_2 p - (1 - p) \log_2 (1 - p).$$
            Note that $h(1 - p) = h(p)$ and $h(0) = 0$."""
        )
        s.say(lambda: table([["$h(p)$", *(f"{entropy(float(p)):.3f}" for p in SHARES)]], ["$p$", *map(str, SHARES)]))

        before = s.ask(
            "Find the entropy of the label.",
            Number(entropy(y.mean()), label="$H(Y)$"),
            mistakes={NATS: entropy(y.mean()) * log(2)},
            points=0.5,
            space=1,
        )
        s.work(
            "The label is yes in <<k>> of <<n>> examples: $H(Y) = h(<<k>>/<<n>>) = <<H|places(3)>>$.",
            k=y.sum(),
            n=n,
            H=before,
        )

        branches = {
            name: [y[column == value] for value in (1, 0)] for name, column in zip(names, self.X.T, strict=True)
        }
        sizes = np.array([[len(branch) for branch in pair] for pair in branches.values()])
        s.require(sizes.all(), "an attribute has only one value")
        entropies = np.array([[entropy(branch.mean()) for branch in pair] for pair in branches.values()])
        after = s.ask(
            r"For each attribute $A$, find the entropy $H(Y \mid A)$ that is left after a split on $A$.",
            Vector((sizes * entropies).sum(axis=1) / n, entries=names),
            mistakes={UNWEIGHTED: entropies.mean(axis=1)},
            points=2,
            space=4,
        )
        s.work("Weight the entropy of each branch, first yes and then no, by its share of the examples.")
        for name, h, left in zip(names, entropies, after, strict=True):
            s.work(
                r"""<<name>>: $\frac{<<len(a)>>}{<<n>>} h(<<a.sum()>>/<<len(a)>>) + \frac{<<len(b)>>}{<<n>>}
                h(<<b.sum()>>/<<len(b)>>) = <<len(a) / n>> \cdot <<h[0]|places(3)>> + <<len(b) / n>> \cdot
                <<h[1]|places(3)>> = <<left|places(3)>>$""",
                name=name, a=branches[name][0], b=branches[name][1], n=n, h=h, left=left,
            )  # fmt: skip

        gains = s.ask(
            "Find the information gain of each attribute.",
            Vector(before - after, entries=names),
            mistakes={BACKWARDS: after - before},
            space=1.5,
        )
        for name, left, gain in zip(names, after, gains, strict=True):
            s.work(
                "<<name>>: $<<H|places(3)>> - <<left|places(3)>> = <<gain|places(3)>>$",
                name=name,
                H=before,
                left=left,
                gain=gain,
            )

        s.prefer(np.diff(np.sort(gains)).min() > 0.02, "two gains are nearly equal")
        best, *tied = [name for name, gain in zip(names, gains, strict=True) if np.isclose(gain, gains.max())]
        root = s.ask(
            "By information gain, which attribute goes at the root?",
            Choice(best, names),
            also=tied,
            mistakes={SMALLEST: names[gains.argmin()]},
            points=0.5,
            space=0,
        )
        s.work("*<<root>>* has the largest gain.", root=root)

        right = [max(branch.sum(), len(branch) - branch.sum()) for branch in branches[root]]
        accuracy = s.ask(
            """The tree stops after this split, and each leaf predicts its most common label (yes in a tie). What share
            of the training examples does it classify correctly, as a number from 0 to 1?""",
            Number(sum(right) / n),
            mistakes={ERRORS: 1 - sum(right) / n},
            space=1.5,
        )
        s.work(
            """The leaf where *<<root>>* is yes gets <<right[0]>> right and the other leaf gets <<right[1]>> right, so
            the accuracy is $(<<right|terms>>)/<<n>> = <<accuracy>>$.""",
            root=root, right=right, n=n, accuracy=accuracy,
        )  # fmt: skip

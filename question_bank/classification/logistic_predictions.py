"""Predictions of a logistic-regression model, and what they are worth."""

from itertools import product
from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Labels, Mistake, Number, Vector, Verdict

NO_BIAS = Mistake("no-bias", "The bias b is missing from the logits.", credit=0.5)
OTHER_CLASS = Mistake("other-class", "These are the probabilities of label 0.", credit=0.25)
LOGITS = Mistake("no-sigmoid", "These are the logits. The sigmoid turns them into probabilities.", credit=0.5)
ERROR_RATE = Mistake("error-rate", "This is the share of wrong predictions. Accuracy counts the right ones.")

TABULATED = np.arange(0, 6, 0.5)
INPUTS = np.array([x for x in product(range(-2, 4), repeat=3) if x.count(0) < 2])
# How many of five points have the commoner label, and how many the model gets wrong. Only (3, 1) beats a constant.
CASES = [(3, 1), (3, 1), (3, 1), (3, 1), (3, 2), (3, 3), (4, 1), (4, 2)]


def sigmoid(z: Array) -> Array:
    return np.asarray((1 + np.tanh(z / 2)) / 2)


class LogisticPredictions(Question):
    """Probabilities, labels and accuracy of a logistic-regression model, judged against a baseline."""

    title = "Logistic regression"

    X: Array
    y: Array
    w: Array
    b: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        w, b = dice.array(3, -2, 2, 0.5, nonzero=True), dice.number(-1.5, 1.5, 0.5, nonzero=True)
        (commoner, errors), label = dice.choice(CASES), dice.integer(0, 1)
        y = dice.shuffled([label] * commoner + [1 - label] * (5 - commoner))
        wrong = dice.sample(range(5), errors)
        signs = np.array([1 if bool(y[i]) != (i in wrong) else -1 for i in range(5)])
        dice.prefer(abs(signs.sum()) < 5, "the model predicts one label throughout")
        z = INPUTS @ w + b
        logits = {sign: dice.shuffled({float(v) for v in z if 0 < sign * v <= 3.5}) for sign in (1, -1)}
        dice.prefer(min(map(len, logits.values())) >= 4, "the model reaches too few logits")
        X = INPUTS[[dice.choice(np.flatnonzero(z == logits[sign].pop())) for sign in signs]]
        return cls(X, np.array(y), w, b)

    def solve(self, s: Sheet) -> None:
        X, y, n = self.X, self.y, len(self.y)
        z = np.round(X @ self.w + self.b, 9)
        s.say(
            r"""A logistic-regression model labels sentences as positive (1) or negative (0). It has
            $p(y = 1 \mid x) = \sigma(w^\top x + b)$ with $\sigma(z) = 1 / (1 + e^{-z})$, $w = <<w|row>>$ and
            $b = <<b>>$. The test set is:"""
        )
        s.say(lambda: table([(i + 1, tuple(X[i]), y[i]) for i in range(n)], ["$i$", "$x_i$", "$y_i$"]))
        if (z % 0.5).any():
            s.say("You need a calculator.")
        else:
            s.say(r"Use this table and $\sigma(-z) = 1 - \sigma(z)$. Beyond the table, take $\sigma(z) = 1$.")
            s.say(lambda: table([[r"$\sigma(z)$", *(f"{p:.2f}" for p in sigmoid(TABULATED))]], ["$z$", *TABULATED]))

        p = s.ask(
            r"Compute $p_i = p(y = 1 \mid x_i)$ for every point.",
            Vector(sigmoid(z), entries=[f"$p_{{{i + 1}}}$" for i in range(n)]),
            mistakes={NO_BIAS: sigmoid(X @ self.w), OTHER_CLASS: sigmoid(-z), LOGITS: z},
            points=2,
            space=3.5,
        )
        for i in range(n):
            s.work(
                r"$z_{<<i + 1>>} = <<dot(w, X[i])>> + <<b>> = <<z>>$, so $p_{<<i + 1>>} = \sigma(<<z>>) = <<p>>$.",
                i=i,
                z=z[i],
                p=p[i],
            )

        # One slip can make a tie. Several, or one probability throughout, would make the labels free.
        if np.ptp(p) < 0.02 or (p == 0.5).sum() > (z == 0).sum() + 1:
            p = sigmoid(z)
        labellings = [list(labels) for labels in product(*([1, 0] if q == 0.5 else [int(q > 0.5)] for q in p))]
        predicted = s.ask(
            "Predict the more probable label of every point.",
            Labels(labellings[0], [0, 1], [rf"$\hat y_{{{i + 1}}}$" for i in range(n)]),
            also=labellings[1:],
            space=0,
        )
        s.work(r"Label 1 is the more probable where $p_i > 0.5$, so $\hat y = <<predicted|row>>$.", predicted=predicted)
        if len(labellings) > 1:
            s.work("Where $p_i = 0.5$ exactly, both labels are equally probable and either is right.")

        right = int((y == predicted).sum())
        accuracy = s.ask(
            "Compute the model's accuracy on the test set, as a number from 0 to 1.",
            Number(right / n, label="Accuracy"),
            mistakes={ERROR_RATE: 1 - right / n},
            space=1,
        )
        s.work(
            r"""$\hat y = <<predicted|row>>$ agrees with $y = <<y|row>>$ at <<right>> of the <<n>> points, so the
            accuracy is $<<right>> / <<n>> = <<right / n>>$.""",
            predicted=predicted,
            right=right,
            n=n,
        )
        for other in labellings:
            if other != predicted:
                s.work(r"With $\hat y = <<other|row>>$ it is $<<share>>$.", other=other, share=(y == other).mean())
        self._judge(s, accuracy)

    def _judge(self, s: Sheet, accuracy: float) -> None:
        n, ones = len(self.y), int(self.y.sum())
        s.require(2 * ones != n, "the labels are balanced, so that a coin is as good a baseline as a constant")
        baseline = max(ones, n - ones) / n
        # An accuracy that was rounded up to two decimals is no gain.
        better = accuracy > baseline + 0.005
        s.variant("beats the baseline" if better else "does not beat the baseline")
        reason, *wrong_reasons = (
            f"The best such rule {rule}, and the model {'beats' if more else 'does not beat'} it."
            for rule in ("always gives the commoner label", "tosses a fair coin for each point")
            for more in (better, not better)
        )
        s.reasoned(
            "A model counts as useful when it is more accurate than the best rule that ignores $x$. "
            "Judged on this test set, is this model useful?",
            Verdict(better, ["Yes", "No"]),
            reason,
            wrong_reasons,
            look_for=["Takes always giving the commoner label as the baseline.", "Compares the two accuracies."],
        )
        s.work(
            """Always answering <<label>> has the accuracy $<<count>> / <<n>> = <<count / n>>$, and a coin has $0.5$ on
            average. The model's $<<accuracy>>$ is <<"" if better else "no ">>higher than $<<count / n>>$. Either way,
            <<n>> points are too few to say much about new data.""",
            label=int(2 * ones > n),
            count=max(ones, n - ones),
            n=n,
            accuracy=accuracy,
            better=better,
        )

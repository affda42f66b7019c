"""The confusion matrix and the scores that come from it."""

from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Matrix, Mistake, Number, Vector

TRANSPOSED = Mistake("transposed", "False positives and false negatives have changed places.", credit=0.5)
SWAPPED = Mistake("precision-for-recall", "Precision and recall have changed places.", credit=0.5)
ARITHMETIC = Mistake("arithmetic-mean", "F1 is the harmonic mean of precision and recall, not the ordinary mean.")
NO_TWO = Mistake("no-two", "The factor 2 is missing.", credit=0.5)
UNCHANGED = Mistake("same-precision", "More negatives give more false positives, so the precision falls.")


class ConfusionMatrix(Question):
    """From predictions to a confusion matrix, precision, recall and F1, and what rarer positives do to them."""

    title = "Precision, recall and F1"

    actual: Array
    predicted: Array
    factor: int

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        tp, fn, fp = dice.integer(2, 6), *dice.sample(range(1, 6), 2)
        dice.prefer(tp + fn + fp <= 12, "there are too few true negatives")
        cases = dice.shuffled([(1, 1)] * tp + [(1, 0)] * fn + [(0, 1)] * fp + [(0, 0)] * (15 - tp - fn - fp))
        actual, predicted = np.array(cases).T
        return cls(actual, predicted, dice.choice([3, 4, 5, 10]))

    def solve(self, s: Sheet) -> None:
        rows = [["Actual", *self.actual], ["Predicted", *self.predicted]]
        s.say(
            "A classifier is tested on <<len(actual)>> examples. The positive class is 1, and the negative class is 0."
        )
        s.say(lambda: table(rows, ["Example", *range(1, len(self.actual) + 1)]))

        cells = [[np.flatnonzero((self.actual == a) & (self.predicted == p)) + 1 for p in (1, 0)] for a in (1, 0)]
        true = np.array([[len(examples) for examples in row] for row in cells])
        counts = s.ask(
            "Fill in the confusion matrix with counts.",
            Matrix(true, places=0, rows=["Actual 1", "Actual 0"], columns=["Predicted 1", "Predicted 0"]),
            mistakes={TRANSPOSED: true.T},
            space=0.5,
        )
        s.work("Sort the examples, by their numbers, into the four cells.")
        kinds = ["True positives (TP)", "False negatives (FN)", "False positives (FP)", "True negatives (TN)"]
        for kind, examples in zip(kinds, [*cells[0], *cells[1]], strict=True):
            s.work("<<kind>>: <<examples|listed or 'none'>>.", kind=kind, examples=[str(i) for i in examples])

        (tp, fn), (fp, tn) = counts
        s.require(tp + fp and tp + fn, "precision or recall has no value")
        scores = [(tp + tn) / counts.sum(), tp / (tp + fp), tp / (tp + fn)]
        accuracy, precision, recall = s.ask(
            "Compute the accuracy, the precision and the recall, each as a number from 0 to 1.",
            Vector(scores, places=3, entries=["Accuracy", "Precision", "Recall"]),
            mistakes={SWAPPED: [scores[0], scores[2], scores[1]]},
            points=1.5,
            space=2,
        )
        for name, formula, top, bottom, score in (
            ("Accuracy", "(TP + TN)/n", tp + tn, counts.sum(), accuracy),
            ("Precision", "TP/(TP + FP)", tp, tp + fp, precision),
            ("Recall", "TP/(TP + FN)", tp, tp + fn, recall),
        ):
            s.work(
                r"<<name>>: $\mathrm{<<f>>} = <<a>>/<<b>> = <<score>>$",
                name=name,
                f=formula,
                a=top,
                b=bottom,
                score=score,
            )

        s.require(precision + recall, "F1 has no value")
        harmonic, arithmetic = 2 * precision * recall / (precision + recall), (precision + recall) / 2
        f1 = s.ask(
            "Compute the $F_1$ score. Keep four decimals in your working.",
            Number(harmonic, places=3, label="$F_1$"),
            mistakes={NO_TWO: harmonic / 2, ARITHMETIC: arithmetic},
            space=1.5,
        )
        s.work(
            r"""$F_1$ is the harmonic mean of the precision $P$ and the recall $R$:
            $$F_1 = \frac{2 P R}{P + R}
            = \frac{2 \cdot <<P|frac>> \cdot <<R|frac>>}{<<P|frac>> + <<R|frac>>} = <<f1>>$$""",
            P=precision, R=recall, f1=f1,
        )  # fmt: skip

        later = s.ask(
            """In use, the ratio of negative to positive examples is <<factor>> times what it was in the test. The error
            rate within each class stays the same. What precision and recall do you expect?""",
            Vector([tp / (tp + self.factor * fp), recall], places=3, entries=["Precision", "Recall"]),
            mistakes={UNCHANGED: [precision, recall]},
            points=1.5,
        )
        s.work(
            r"""FP and TN are multiplied by <<factor>>, while TP and FN stay as they are. So the recall does not change,
            and the precision is $<<tp>>/(<<tp>> + <<factor>> \cdot <<fp>>) = <<P>>$.""",
            tp=tp, fp=fp, P=later[0],
        )  # fmt: skip

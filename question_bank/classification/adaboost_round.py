"""A round of AdaBoost."""

from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Mistake, MultipleChoice, Number, Vector
from question_bank.classification._plane import point_names, signs

RIGHT_ONES = Mistake("correct-points", "These are the points that the stump classifies correctly.")
UNWEIGHTED = Mistake(
    "unweighted-error", "Add up the weights of the misclassified points; do not count them.", credit=0.25
)
NO_HALF = Mistake("no-half", "The factor 1/2 is missing.", credit=0.5)
LOG_TEN = Mistake("log-ten", "This uses the logarithm to base 10. The formula has the natural one.", credit=0.5)
UNNORMALISED = Mistake("not-normalised", "Divide the new weights by their sum Z.", credit=0.5)
REVERSED = Mistake("reversed", "Misclassified points must gain weight, and the others lose it.", credit=0.25)
OLD_WEIGHTS = Mistake("old-weights", "The next round measures the error with the new weights.", credit=0.25)

STUMP = r"$<<h>>(x) = <<'+1' if sign > 0 else '-1'>>$ if $x > <<cut>>$, and $<<'-1' if sign > 0 else '+1'>>$ otherwise"


def predictions(x: Array, stump: tuple[float, int]) -> Array:
    cut, sign = stump
    return np.where(x > cut, sign, -sign)


class AdaboostRound(Question):
    """The weighted error, the vote and the new weights in one round of AdaBoost with decision stumps."""

    title = "A round of AdaBoost"

    x: Array
    y: Array
    weights: Array
    #: A threshold, and the class above it.
    stump: tuple[float, int]
    next_stump: tuple[float, int]

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        x = np.array(sorted(dice.sample(range(1, 10), 6)))
        stump, other = ((cut + 0.5, dice.choice([-1, 1])) for cut in dice.sample(x[:-1].tolist(), 2))
        missed = np.array(dice.shuffled([True] * 2 + [False] * 4))
        y = predictions(x, stump) * np.where(missed, -1, 1)
        dice.prefer(abs(y.sum()) <= 2, "a class has only one point")
        # The two misclassified points share from 3 to 8 twentieths of the weight.
        weights, error = np.zeros(6), dice.integer(3, 8)
        weights[missed] = dice.probabilities(2, 1 / error) * error
        weights[~missed] = dice.probabilities(4, 1 / (20 - error)) * (20 - error)
        if (predictions(x, other) != y).sum() > 3:
            other = (other[0], -other[1])
        return cls(x, y, weights.round() / 20, stump, other)

    def solve(self, s: Sheet) -> None:
        y, D, names = self.y, self.weights, point_names(len(self.y))
        s.say("Partway through training, AdaBoost has these weights $D_i$ on its training points:")
        s.say(lambda: table(zip(names, self.x, signs(y), D, strict=True), ["", "$x_i$", "$y_i$", "$D_i$"]))
        s.say(
            f"This round uses the stump {STUMP}. You need a calculator; keep four decimals in your working.",
            h="h", cut=self.stump[0], sign=self.stump[1],
        )  # fmt: skip

        h = predictions(self.x, self.stump)
        ticked = s.ask(
            "Which points does $h$ misclassify?",
            MultipleChoice(np.array(names)[h != y].tolist(), names),
            mistakes={RIGHT_ONES: np.array(names)[h == y].tolist()},
            points=0.5,
            space=0,
        )
        s.work(lambda: table([["$h(x_i)$", *signs(h)], ["$y_i$", *signs(y)]], ["", *names]))

        missed = np.isin(names, ticked)
        error = s.ask(
            "Compute the weighted error of $h$.",
            Number(D[missed].sum(), label=r"$\varepsilon$"),
            mistakes={UNWEIGHTED: missed.mean()},
            points=0.5,
            space=1,
        )
        s.work(r"Add the weights of those points: $\varepsilon = <<lost|terms>> = <<e>>$.", lost=D[missed], e=error)

        s.require(0 < error < 1, "the error is not between 0 and 1")
        odds = (1 - error) / error
        alpha = s.ask(
            r"Compute the stump's vote $\alpha = \frac{1}{2} \ln \frac{1 - \varepsilon}{\varepsilon}$.",
            Number(np.log(odds) / 2, places=3, label=r"$\alpha$"),
            mistakes={NO_HALF: np.log(odds), LOG_TEN: np.log10(odds) / 2},
            space=1,
        )
        s.work(r"$$\alpha = \frac{1}{2} \ln \frac{<<1 - e>>}{<<e>>} = <<alpha>>$$", e=error, alpha=alpha)

        factors = np.exp(np.where(missed, alpha, -alpha))
        raw = D * factors
        new = s.ask(
            r"Compute the new weights $D_i \exp(-\alpha y_i h(x_i)) / Z$, where $Z$ makes them sum to 1.",
            Vector(raw / raw.sum(), places=3, entries=names),
            mistakes={UNNORMALISED: raw, REVERSED: D / factors / (D / factors).sum()},
            points=2,
            space=3.5,
        )
        s.work(
            r"""Multiply the weight of a misclassified point by $e^{\alpha} = <<up>>$, and that of any other by
            $e^{-\alpha} = <<1 / up>>$. The products sum to $Z = <<Z>>$.""",
            up=np.exp(alpha),
            Z=raw.sum(),
        )
        s.work(lambda: table([["Product", *raw], ["Divided by $Z$", *new]], ["", *names]))

        missed_next = predictions(self.x, self.next_stump) != y
        s.prefer(missed_next.sum() > 1, "the next stump is nearly perfect")
        next_error = s.ask(
            f"A candidate for the next round is {STUMP}. What is its weighted error in that round?",
            Number(new[missed_next].sum(), label=r"$\varepsilon'$"),
            mistakes={OLD_WEIGHTS: D[missed_next].sum()},
            space=1.5,
            h="h'", cut=self.next_stump[0], sign=self.next_stump[1],
        )  # fmt: skip
        s.work(
            r"It misclassifies <<wrong|listed>>, so $\varepsilon' = <<lost|terms>> = <<e>>$.",
            wrong=np.array(names)[missed_next].tolist(), lost=new[missed_next], e=next_error,
        )  # fmt: skip

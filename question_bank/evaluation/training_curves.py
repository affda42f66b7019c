"""Reading the loss curves of a training run."""

from typing import Self

import numpy as np

from generator import Array, Dice, Plot, Question, Sheet
from graders import Choice

SIGNS = {
    "Overfitting": "The training loss goes on falling, while the development loss turns and climbs.",
    "Underfitting": "Both losses level off close together, well above the loss that can be reached.",
    "Learning rate too high": "Even the training loss jumps up and down from epoch to epoch and never settles.",
    "A healthy fit": "Both losses level off close together, as low as the loss that is known to be good.",
}
OVERFITTING, UNDERFITTING, UNSTABLE, HEALTHY = SIGNS
WORKING = {
    OVERFITTING: """Both losses fall at first, as the model learns what the two sets share. The development loss is
        lowest at epoch <<best>>, at about <<development[best]|fixed(1)>>, and then climbs to
        <<development[-1]|fixed(1)>>, while the training loss falls on to <<training[-1]|fixed(1)>>. From there on the
        model learns what is peculiar to the training set. Stop at epoch <<best>>, regularise, or get more data.""",
    UNDERFITTING: """The training loss levels off at about <<training[-1]|fixed(1)>> and the development loss at
        <<development[-1]|fixed(1)>>, where <<good>> can be reached. The gap between them is small, but the model does
        not fit even its own training set. It needs more capacity, better features or less regularisation.""",
    UNSTABLE: """The training loss rises in <<rises>> of the <<len(training)-1>> epochs and does not settle. Overfitting
        and underfitting would both let it fall steadily. The steps overshoot the minimum, so lower the learning
        rate.""",
    HEALTHY: """The training loss settles at about <<training[-1]|fixed(1)>> and the development loss at
        <<development[-1]|fixed(1)>>. Both reach the good loss of <<good>>, and the development loss does not turn
        upwards. A small gap is normal, since the model has seen only the training set.""",
}
EPOCHS = np.arange(21)


class TrainingCurves(Question):
    """Diagnose a training run from its plotted loss curves, and give the reason."""

    title = "Training curves"

    training: Array
    development: Array
    good: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        case, start, good = dice.choice(SIGNS), dice.number(2, 2.6, 0.1), dice.number(0.4, 0.6, 0.1)
        gap = dice.number(0.08, 0.14, 0.02)
        floor = good + dice.number(0.7, 0.9, 0.1) if case in (UNDERFITTING, UNSTABLE) else good - gap - 0.04
        decay = np.exp(-EPOCHS / dice.number(2, 3.5, 0.25))
        training = floor + (start - floor) * decay
        development = training + gap * (1 - decay / 2)
        if case == OVERFITTING:
            turn = dice.integer(5, 9)
            past = np.maximum(EPOCHS - turn, 0) / (EPOCHS[-1] - turn)
            training -= 0.6 * floor * past
            development += dice.number(0.8, 1.3, 0.1) * past**1.4
        if case == UNSTABLE:
            jumps = dice.array(len(EPOCHS), 0.1, 0.6, 0.05) * np.resize(
                dice.choice([[1, -1], [1, -1, -1, 1, -1]]), len(EPOCHS)
            )
            training, development = (losses + jumps * (1 - decay) for losses in (training, development))
        return cls(training.round(3), development.round(3), good)

    def solve(self, s: Sheet) -> None:
        s.say(
            """The plot shows a model's loss on the training set and on the development set after each epoch. A good
            model for this task is known to reach a loss of <<good>> on both."""
        )
        s.say(self._plot)
        training, development, clear = self.training, self.development, 0.1 * self.training[0]
        rises = int((np.diff(training) > 0).sum())
        if (np.diff(training) > clear).sum() >= 3:
            diagnosis = UNSTABLE
        elif development[-1] > development.min() + clear:
            diagnosis = OVERFITTING
        elif training[-1] > self.good + clear:
            diagnosis = UNDERFITTING
        else:
            s.require(development[-1] <= self.good + clear, "the curves show none of the four cases")
            diagnosis = HEALTHY
        s.variant(diagnosis.lower())
        s.reasoned(
            "What is your diagnosis of this run, and what in the curves shows it?",
            Choice(diagnosis, list(SIGNS)),
            SIGNS[diagnosis],
            [sign for other, sign in SIGNS.items() if other != diagnosis],
            points=2,
        )
        s.work(WORKING[diagnosis], best=int(development.argmin()), rises=rises)

    def _plot(self) -> Plot:
        last, top = len(self.training) - 1, np.ceil(2 * max(*self.training, *self.development)) / 2
        plot = Plot(
            (0, last),
            (0, top),
            x_label="Epoch",
            y_label="Loss",
            x_ticks=range(0, last + 1, 5),
            y_ticks=np.arange(0, top + 0.25, 0.5),
            size=(8, 4.2),
        )
        plot.curve(range(last + 1), self.training, "Training")
        plot.curve(range(last + 1), self.development, "Development", dash="dashed")
        plot.curve((0, last), (self.good, self.good), "A good model", dash="dotted", grey=0.4)
        return plot

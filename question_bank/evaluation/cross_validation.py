"""Choosing a model by cross-validation."""

from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Choice, Mistake, Number, Vector

MODELS = ["Constant model", "Neighbour model"]

LEAK = Mistake("trained-on-all", "The model must be fitted without the fold that it is tested on.", credit=0.25)
# This one gives all zeros, which anyone could guess, so it earns nothing.
OWN_NEIGHBOUR = Mistake("own-neighbour", "A held-out point is not a training point, so it is not its own neighbour.")
SUMMED = Mistake("sum-for-mean", "This is the sum; the question asks for the mean.", credit=0.5)
HIGHER = Mistake("higher-error", "The better model has the lower cross-validation error.")
NO_REFIT = Mistake("no-refit", "The final fit on all the data is missing.", credit=0.5)
ADDED = Mistake("grid-added", "A grid has every combination, so the numbers of values are multiplied.", credit=0.25)


class CrossValidation(Question):
    """Three-fold cross-validation of two simple models, the choice between them, and the cost of a grid search."""

    title = "Cross-validation"

    x: Array
    y: Array
    folds: list[int]
    grid: tuple[int, int]
    search_folds: int

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        x = np.array(sorted(dice.sample(range(1, 16), 6)))
        # Even targets keep the means to halves. A trend favours the neighbour model, and noise the constant one.
        y = dice.array(6, 0, 10, 2)
        if dice.chance(0.4):
            y = np.sort(y)[:: dice.choice([-1, 1])]
        first, second = dice.sample(range(3, 8), 2)
        return cls(x, y, dice.shuffled([1, 2, 3] * 2), (first, second), dice.choice([4, 5, 10]))

    def solve(self, s: Sheet) -> None:
        x, y, folds = self.x, self.y, np.array(self.folds)
        held = [folds == fold for fold in sorted(set(self.folds))]
        names = [f"Fold {fold}" for fold in sorted(set(self.folds))]
        s.say(
            r"""Two regression models are compared by <<k>>-fold cross-validation on the points below. The *constant
            model* predicts the mean $y$ of its training points. The *neighbour model* predicts the $y$ of the training
            point with the nearest $x$. The error on $m$ points is $\frac{1}{m} \sum (\hat y - y)^2$.""",
            k=len(held),
        )
        s.say(lambda: table([["$x$", *x], ["$y$", *y], ["Fold", *folds]]))

        def errors(predicted: Array) -> Array:
            return np.array([np.mean((predicted - y)[fold] ** 2) for fold in held])

        def show_errors(predicted: Array, found: Array) -> None:
            for name, fold, error in zip(names, held, found, strict=True):
                s.work(
                    r"""<<name>>: $[<% for p, t in pairs %><% if not loop.first %> + <% endif %>(<<p>> - <<t>>)^2
                    <% endfor %>] / <<len(pairs)>> = <<error>>$""",
                    name=name, pairs=list(zip(predicted[fold], y[fold], strict=True)), error=error,
                )  # fmt: skip

        means = np.array([y[folds != fold].mean() for fold in folds])
        constant = s.ask(
            "Compute the error of the constant model on each fold when that fold is held out.",
            Vector(errors(means), entries=names),
            mistakes={LEAK: errors(np.full(len(y), y.mean())), SUMMED: errors(means) * np.sum(held, axis=1)},
            points=1.5,
            space=3,
        )
        s.work(
            "Without each fold in turn, the mean of $y$ is $<<means|row>>$.", means=[means[fold][0] for fold in held]
        )
        show_errors(means, constant)

        gaps = np.where(folds[:, None] == folds, np.inf, np.abs(x[:, None] - x))
        s.require(((gaps == gaps.min(axis=1, keepdims=True)).sum(axis=1) == 1).all(), "two neighbours are equally near")
        nearest = gaps.argmin(axis=1)
        neighbour = s.ask(
            "Do the same for the neighbour model.",
            Vector(errors(y[nearest]), entries=names),
            mistakes={OWN_NEIGHBOUR: errors(y), SUMMED: errors(y[nearest]) * np.sum(held, axis=1)},
            points=1.5,
            space=3,
        )
        s.work(lambda: table([["$x$", *x], ["Nearest $x$ in another fold", *x[nearest]], ["Prediction", *y[nearest]]]))
        show_errors(y[nearest], neighbour)

        both = np.array([constant, neighbour])
        scores = s.ask(
            "Compute each model's cross-validation error, the mean over the folds.",
            Vector(both.mean(axis=1), entries=["Constant", "Neighbour"]),
            mistakes={SUMMED: both.sum(axis=1)},
            points=0.5,
            space=1,
        )
        for model, row, score in zip(MODELS, both, scores, strict=True):
            s.work("<<model>>: $(<<e|terms>>)/<<len(e)>> = <<score>>$", model=model, e=row, score=score)

        s.prefer(abs(scores[0] - scores[1]) > 0.5, "the models are nearly as good")
        best = scores.argmin()
        s.ask(
            "Which model does cross-validation select?",
            Choice(MODELS[best], MODELS),
            also=[MODELS[1 - best]] if scores[0] == scores[1] else [],
            mistakes={HIGHER: MODELS[1 - best]},
            points=0.5,
            space=0,
        )
        s.work("It selects the lower error, <<error>>.", error=scores[best])

        (a, b), k = self.grid, self.search_folds
        fits = s.ask(
            """On a larger data set, a third model has two hyperparameters, with <<grid[0]>> and <<grid[1]>> candidate
            values. A grid search scores every combination by <<search_folds>>-fold cross-validation, and then fits the
            best one on all the data. How many times is a model fitted in all?""",
            Number(a * b * k + 1, places=0),
            mistakes={NO_REFIT: a * b * k, ADDED: (a + b) * k + 1},
            space=1,
        )
        s.work(
            r"One fit for each combination and fold, and the final one: $<<grid|factors>> \cdot <<k>> + 1 = <<fits>>$.",
            k=k,
            fits=fits,
        )

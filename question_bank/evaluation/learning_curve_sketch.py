"""A sketch of the training and test error in two situations."""

from functools import cache
from typing import Literal, NamedTuple, Self

import numpy as np

from generator import Dice, Plot, Question, Sheet
from graders import Sketch

Kind = Literal["data", "noise", "penalty", "samples", "epochs"]


class Situation(NamedTuple):
    """`X` is the case that overfits more and `Y` the other. `heights` run X train, X test, Y train, Y test."""

    story: str
    cases: tuple[str, str]
    axis: str
    properties: list[str]
    why: str
    heights: list[list[float]]


_TEST_ABOVE = ["above: X test, X train", "above: Y test, Y train"]
_TRAINING_FALLS = ["falls: X train", "falls: Y train"]
_TESTS_DIP = ["has a minimum: X test", "has a minimum: Y test"]
_Y_GENERALISES = ["ends above: X test, Y test", "ends with a smaller gap: Y test, Y train, X test, X train"]
_SIZES = ("<<size>> observations", "<<size * factor>> observations")
_MORE_DATA = [[0.66, 0.36, 0.18, 0.08, 0.03], [0.8, 0.56, 0.56, 0.72, 0.95], [0.7, 0.42, 0.27, 0.18, 0.13]]
_MORE_DATA += [[0.76, 0.5, 0.4, 0.45, 0.6]]
_SPLIT = "Each is split at random into <<share>>% for training and <<100 - share>>% for testing."

SITUATIONS: dict[Kind, Situation] = {
    "data": Situation(
        f"""Two data sets come from one distribution: A has <<a>> and B has <<b>>. {_SPLIT} We fit models that range
        from far too simple to so complex that they overfit either set.""",
        _SIZES,
        "model complexity",
        [*_TRAINING_FALLS, *_TESTS_DIP, *_TEST_ABOVE, "above: Y train, X train", *_Y_GENERALISES],
        """A more complex model fits its training set better, so both training errors fall. The test error lies higher:
        it falls while the bias shrinks, and rises once the variance takes over. The larger set <<y>> is harder to fit
        exactly and leaves less variance. Its training error is therefore higher, its test error lower, and the gap
        between them smaller.""",
        _MORE_DATA,
    ),
    "noise": Situation(
        f"""Two regression data sets of <<size>> observations differ only in their targets: A has <<a>> and B has <<b>>.
        {_SPLIT} We fit models that range from far too simple to so complex that they overfit either set.""",
        ("strong random noise", "weak random noise"),
        "model complexity",
        [*_TRAINING_FALLS, *_TESTS_DIP, *_TEST_ABOVE, "above: X train, Y train", *_Y_GENERALISES],
        """A more complex model fits its training set better, so both training errors fall. The test error lies higher:
        it falls while the bias shrinks, and rises once the model fits the noise. Noise cannot be predicted, so each
        error of <<x>> lies above the same error of <<y>>. There is also more noise to memorise in <<x>>, which widens
        its gap.""",
        [
            [0.8, 0.52, 0.34, 0.21, 0.1],
            [0.88, 0.68, 0.66, 0.78, 0.96],
            [0.58, 0.28, 0.14, 0.07, 0.03],
            [0.63, 0.36, 0.26, 0.29, 0.4],
        ],
    ),
    "penalty": Situation(
        rf"""Two data sets come from one distribution: A has <<a>> and B has <<b>>. {_SPLIT} We fit one flexible model
        with a weight penalty. Its strength $\lambda$ ranges from zero, where the model overfits either set, to far too
        large. The errors do not include the penalty.""",
        _SIZES,
        "strength of the penalty",
        [
            *("rises: X train", "rises: Y train", *_TESTS_DIP, *_TEST_ABOVE, "starts above: Y train, X train"),
            *("starts above: X test, Y test", "starts with a smaller gap: Y test, Y train, X test, X train"),
        ],
        r"""A stronger penalty leaves less freedom to fit the training set, so both training errors rise. The test error
        lies higher: it falls while the variance shrinks, and rises once the bias takes over. For small $\lambda$ the
        larger set <<y>> is harder to fit exactly and leaves less variance. There its training error is higher, its test
        error lower, and the gap between them smaller.""",
        [heights[::-1] for heights in _MORE_DATA],
    ),
    "samples": Situation(
        """Model A is <<a>> and model B is <<b>>. The true relation is noisy and far from linear. We train both on ever
        more observations: at first just a handful, which the network overfits, and in the end <<factor>> million, which
        is plenty for it.""",
        ("a large neural network", "a linear model"),
        "size of the training set",
        [
            *("rises: X train", "rises: Y train", "falls: X test", "falls: Y test", *_TEST_ABOVE),
            *("above: Y train, X train", "ends above: Y test, X test", "smaller gap: Y test, Y train, X test, X train"),
        ],
        """More observations are harder to fit exactly, so both training errors rise. They also leave less variance, so
        both test errors fall towards them from above. The network <<x>> fits any training set better and has the wider
        gap. With plenty of data its lower bias wins, and its test error ends below that of <<y>>.""",
        [
            [0.02, 0.08, 0.13, 0.16, 0.18],
            [0.96, 0.62, 0.42, 0.31, 0.26],
            [0.28, 0.42, 0.47, 0.49, 0.5],
            [0.78, 0.62, 0.56, 0.54, 0.53],
        ],
    ),
    "epochs": Situation(
        """A large network is trained twice on the same <<size>> noisy observations: run A has <<a>> and run B has
        <<b>>. Both go on for so long that the network without weight decay overfits badly. The weight decay is well
        chosen: with it, longer training never does harm. The errors do not include the penalty.""",
        ("no weight decay", "weight decay"),
        "number of epochs",
        [
            *(*_TRAINING_FALLS, "has a minimum: X test", "falls: Y test", *_TEST_ABOVE),
            *("ends above: Y train, X train", *_Y_GENERALISES),
        ],
        """Training lowers both training errors, and the test errors lie above them. Run <<x>> goes on to fit the noise,
        so its test error passes a minimum and rises. Weight decay keeps run <<y>> from doing so: its training error
        ends higher, its test error keeps falling or levels off and ends lower, and its gap is smaller.""",
        [
            [0.82, 0.34, 0.15, 0.07, 0.03],
            [0.88, 0.5, 0.46, 0.58, 0.76],
            [0.84, 0.4, 0.27, 0.22, 0.2],
            [0.9, 0.5, 0.37, 0.33, 0.31],
        ],
    ),
}


class LearningCurveSketch(Question):
    """Sketch the training and test error of two models or data sets, and how the four curves lie."""

    title = "Training and test error"

    kind: Kind
    size: int
    factor: int
    share: int
    a_overfits: bool

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        size, factor = dice.integer(2, 9) * dice.choice([100, 1000]), dice.choice([2, 3, 4, 5, 10])
        return cls(dice.choice(SITUATIONS), size, factor, dice.choice([70, 75, 80]), dice.chance())

    def solve(self, s: Sheet) -> None:
        situation, (x, y) = SITUATIONS[self.kind], "AB" if self.a_overfits else "BA"
        s.variant(self.kind)
        a, b = (s.text(case) for case in situation.cases[:: 1 if self.a_overfits else -1])
        sketch = _sketch(self.kind, x, y)
        s.ask(
            f"""{situation.story} Sketch the training error and the test error of A and of B against the
            {situation.axis}. Show the shape of each curve, which curves lie above which, and whether A or B has the
            wider gap between its two errors.""",
            sketch,
            points=2,
            space=0,
            a=a,
            b=b,
        )
        s.work(situation.why, x=x, y=y)
        s.work(lambda: _plot(self.kind, x, y))


@cache
def _sketch(kind: Kind, x: str, y: str) -> Sketch:
    situation, along = SITUATIONS[kind], np.linspace(0, 1, 21)
    names = [f"{case} {error}" for case in (x, y) for error in ("train", "test")]
    curves = {
        name: np.column_stack([along, np.polyval(np.polyfit(along[::5], heights, 4), along)])
        for name, heights in zip(names, situation.heights, strict=True)
    }
    declared = (each.replace("X", x).replace("Y", y).replace(":", ",").split(", ") for each in situation.properties)
    return Sketch(dict(sorted(curves.items(), key=lambda c: c[0][0])), list(declared), situation.axis, "error")


@cache
def _plot(kind: Kind, x: str, y: str) -> Plot:
    plot = Plot((0, 1), (0, 1), x_label=SITUATIONS[kind].axis, y_label="error", size=(6.5, 3.8))
    for name, points in _sketch(kind, x, y).key.items():
        xs, ys = zip(*points, strict=True)
        plot.curve(xs, ys, name, dash="dashed" if "train" in name else "solid", grey=0 if "A" in name else 0.55)
    return plot

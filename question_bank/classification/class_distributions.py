"""What logistic regression can and cannot do, given the distribution of each class."""

import math
from itertools import groupby, pairwise
from typing import Literal, Self

import numpy as np
from msgspec import Struct

from generator import Dice, Plot, Question, Sheet
from graders import Verdict, Verdicts

Effect = Literal["same model", "penalty", "bends", "memorises", "informs"]


class Normal(Struct, tag="normal", tag_field="family", forbid_unknown_fields=True):
    mean: float
    variance: float

    def moved(self, scale: int, shift: int) -> "Normal":
        return Normal(scale * self.mean + shift, scale**2 * self.variance)

    def density(self, x: float) -> float:
        return math.exp(-((x - self.mean) ** 2) / (2 * self.variance)) / math.sqrt(2 * math.pi * self.variance)

    def landmarks(self) -> list[float]:
        return [self.mean + step / 5 * math.sqrt(self.variance) for step in range(-15, 16)]

    def words(self) -> str:
        return f"normal with mean ${self.mean:g}$ and variance ${self.variance:g}$"


class Uniform(Struct, tag="uniform", tag_field="family", forbid_unknown_fields=True):
    intervals: list[tuple[float, float]]

    def moved(self, scale: int, shift: int) -> "Uniform":
        ends = sorted(scale * end + shift for interval in self.intervals for end in interval)
        return Uniform(list(zip(ends[::2], ends[1::2], strict=True)))

    def density(self, x: float) -> float:
        return any(low < x < high for low, high in self.intervals) / sum(high - low for low, high in self.intervals)

    def landmarks(self) -> list[float]:
        return [end + side for interval in self.intervals for end in interval for side in (-1e-6, 1e-6)]

    def words(self) -> str:
        return "uniform on $" + r" \cup ".join(f"[{low:g}, {high:g}]" for low, high in self.intervals) + "$"


Classes = tuple[Normal | Uniform, Normal | Uniform]

#: Up to moving, stretching and swapping. Every technique gains under 1 or over 6 points of accuracy on each.
SHAPES: dict[str, list[Classes]] = {
    "equal spread": [(Normal(0, 1), Normal(1, 1)), (Normal(0, 1), Normal(2, 1)), (Normal(0, 4), Normal(3, 4))],
    "shifted": [(Uniform([(0, 4)]), Uniform([(2, 6)])), (Uniform([(0, 5)]), Uniform([(3, 8)]))],
    "unequal spread": [(Normal(0, 1), Normal(1, 16)), (Normal(0, 1), Normal(1, 25)), (Normal(0, 1), Normal(2, 36))],
    "nested": [(Uniform([(3, 5)]), Uniform([(0, 10)])), (Uniform([(2, 4)]), Uniform([(0, 8)]))],
    "flanked": [(Uniform([(3, 5)]), Uniform([(0, 1), (7, 10)])), (Uniform([(3, 4)]), Uniform([(0, 2), (6, 9)]))],
}
APART: list[Classes] = [
    (Uniform([(0, 2)]), Uniform([(3, 4), (5, 8)])),
    (Uniform([(0, 1), (2, 4)]), Uniform([(5, 7)])),
    (Uniform([(0, 3)]), Uniform([(4, 9)])),
]
TECHNIQUES: dict[str, tuple[Effect, str]] = {
    "penalty": ("penalty", "Add a penalty $\\lambda w^2$ to the loss"),
    "standardise": ("same model", "Rescale $x$ to mean 0 and variance 1"),
    "linear-network": ("same model", "Use a network with five hidden layers and no activation functions"),
    "affine-feature": ("same model", "Give the model $3x - 1$ as a second feature"),
    "duplicate": ("same model", "Put every training point in twice"),
    "relu-network": ("bends", "Use a network with two small hidden layers of ReLU units"),
    "square-feature": ("bends", "Give the model $x^2$ as a second feature"),
    "gaussian-classes": ("bends", "Use Bayes' rule with a normal fitted to each class, each with its own variance"),
    "nearest-neighbour": ("memorises", "Use the nearest training point's label (a point is its own nearest)"),
    "full-tree": ("memorises", "Use a decision tree that is grown until every leaf is pure"),
    "new-feature": ("informs", "Give the model a second feature: $y$ plus normal noise of variance 0.01"),
}
_PERFECT = [
    "The two densities do not overlap, and one threshold puts each class on its own side.",
    "Unlimited data gives exact weights, and those make no errors on any two classes.",
    "The class means differ, and that is all that a threshold needs to separate two classes.",
]
_OVERLAP = "The two densities overlap, so every threshold leaves some points on the wrong side."
_INTERLEAVED = "The two densities do not overlap, but no one threshold puts each class on its own side."
_SIGMOID = "The sigmoid never reaches 0 or 1 exactly, so some points must get the wrong label."
_WHY: dict[tuple[Effect, bool], str] = {
    ("same model", False): "No. The best fit is the same threshold on $x$ as before.",
    ("penalty", False): "No. The rule is still one threshold on $x$, and a penalty is not there to improve the fit.",
    ("bends", True): "Yes. This model can give one class an interval and the other class both sides of it.",
    ("bends", False): "No. One threshold is already the best rule, and the model is too small to memorise the data.",
    ("memorises", True): "Yes. No two points have the same $x$, so it memorises them all and reaches 100%.",
    ("informs", True): "Yes. A threshold at 0.5 on the new feature alone is almost always right.",
}


class ClassDistributions(Question):
    """Judge from two class distributions what accuracy logistic regression reaches, and what would raise it."""

    title = "Logistic regression"

    classes: Classes
    techniques: list[str]
    #: Other classes for the second part. Keeping the first would tell that they leave something to gain.
    later: Classes | None = None
    #: The least gain that counts, in percentage points. With 0, any gain from a better kind of rule counts.
    gain: float = 3

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        def placed(shapes: list[Classes]) -> Classes:
            scale, shift = dice.choice([-2, -1, 1, 2]), dice.integer(-4, 4)
            first, second = (each.moved(scale, shift) for each in dice.shuffled(dice.choice(shapes)))
            return first, second

        def having(*effects: Effect) -> list[str]:
            return [name for name, (effect, _) in TECHNIQUES.items() if effect in effects]

        first, second = dice.sample(SHAPES, 2)
        classes, later = placed(APART if dice.chance(0.4) else SHAPES[first]), placed(SHAPES[second])
        # Where two thresholds are best, only a computer can tell what a penalty gains by moving the one.
        idle = having("same model") if _thresholds(later) > 1 else having("same model", "penalty")
        techniques = [dice.choice(group) for group in (having("bends"), idle, having("memorises", "informs"))]
        techniques.append(dice.choice(name for name in idle + having("bends", "informs") if name not in techniques))
        return cls(classes, dice.shuffled(techniques), later)

    def solve(self, s: Sheet) -> None:
        s.say(
            r"""A simulator produces points $(x, y)$ with one real feature $x$ and a label $y$, which is 0 or 1 equally
            often. For $y = 0$, $x$ is <<classes[0].words()>>. For $y = 1$, $x$ is <<classes[1].words()>>. Logistic
            regression predicts 1 where $\sigma(wx + b) > 1/2$, and is trained on the cross-entropy."""
        )
        overlap, perfect = _overlap(self.classes), _separable(self.classes)
        s.variant("overlapping" if overlap else "separable" if perfect else "interleaved")
        reason = _OVERLAP if overlap else _PERFECT[0] if perfect else _INTERLEAVED
        s.reasoned(
            "You may simulate as many points as you like. As their number grows without bound, can logistic regression "
            "keep a training accuracy of 100%? Why?",
            Verdict(perfect, ["Yes", "No"]),
            reason,
            [other for other in (*_PERFECT, _OVERLAP, _INTERLEAVED, _SIGMOID) if other != reason],
        )
        s.work(f"With one feature, logistic regression is a threshold on $x$. {reason}")

        classes = self.later or self.classes
        s.require(not _separable(classes), "nothing can improve on 100%")
        bent = _thresholds(classes) > 1
        s.variant("two thresholds are best" if bent else "one threshold is best")
        effects, items = zip(*(TECHNIQUES[name] for name in self.techniques), strict=True)
        verdicts = [effect in ("memorises", "informs") or (effect == "bends" and bent) for effect in effects]
        s.ask(
            """<% if later %>The simulator is changed. For $y = 0$, $x$ is now <<later[0].words()>>. For $y = 1$, it is
            <<later[1].words()>>. <% endif %>On millions of points, logistic regression reaches the training accuracy
            $T$. Each change below is made on its own, and the model is trained to its optimum. Can the change raise the
            **training** accuracy above $T$?
            <% if gain %>Only a gain of at least <<gain>> percentage points counts.<% else %>Any gain from a better kind
            of decision rule counts, however small. A mere shift of the threshold does not.<% endif %>""",
            Verdicts(verdicts, items=list(items), words=["Yes", "No"]),
            points=4,
            space=1.5,
        )
        s.work(
            "The best rule picks the class with the higher density. That takes "
            + ("two thresholds here, and logistic regression has only one." if bent else "one threshold here.")
        )
        s.work(lambda: _plot(classes))
        s.work(
            "\n".join(
                f"- {item}: {_WHY[case]}" for item, case in zip(items, zip(effects, verdicts, strict=True), strict=True)
            )
        )


def _densities(classes: Classes) -> list[tuple[float, float]]:
    """Both densities, in each stretch between the distributions' landmarks."""
    first, second = classes
    middles = [(a + b) / 2 for a, b in pairwise(sorted({*first.landmarks(), *second.landmarks()}))]
    return [(first.density(x), second.density(x)) for x in middles]


def _overlap(classes: Classes) -> bool:
    first, second = classes
    if isinstance(first, Normal) or isinstance(second, Normal):
        return True
    return any(max(a, c) < min(b, d) for a, b in first.intervals for c, d in second.intervals)


def _thresholds(classes: Classes) -> int:
    """How many the best rule needs."""
    first, second = classes
    if isinstance(first, Normal) and isinstance(second, Normal):
        return 1 if first.variance == second.variance else 2
    return len(list(groupby(a > b for a, b in _densities(classes) if a != b))) - 1


def _separable(classes: Classes) -> bool:
    return not _overlap(classes) and _thresholds(classes) == 1


def _plot(classes: Classes) -> Plot:
    landmarks = [each.landmarks() for each in classes]
    low, high = math.floor(min(map(min, landmarks))), math.ceil(max(map(max, landmarks)))
    heights = [[each.density(x) for x in xs] for each, xs in zip(classes, landmarks, strict=True)]
    step = next((step for step in (1, 2, 5, 10) if high - low <= 12 * step), math.ceil((high - low) / 12))
    ticks = np.arange(math.ceil(low / step) * step, high + 1, step).tolist()
    plot = Plot(
        (low, high), (0, 1.1 * max(map(max, heights))), x_label="$x$", y_label="density", x_ticks=ticks, size=(7, 2)
    )
    plot.curve(landmarks[0], heights[0], "$y = 0$")
    plot.curve(landmarks[1], heights[1], "$y = 1$", dash="dashed")
    return plot

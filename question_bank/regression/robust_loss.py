"""The gradient of a regularised robust loss, its stochastic update, and momentum."""

from typing import Any, Literal, NamedTuple, Self

from generator import Dice, Question, Sheet
from graders import Expression, Formula, Group, Mistake

Family = Literal["huber", "smooth-l1", "steep-huber", "log-tail"]
Penalty = Literal["half-square", "square", "towards-u", "quartic"]
Topic = Literal["valley", "noise", "plateau", "overshoot"]

UPHILL = Mistake("uphill", "This step adds the gradient. Descent subtracts it.", credit=0.25)
NO_PENALTY = Mistake("no-penalty", "The gradient of the penalty is missing from the update.", credit=0.5)
KEPT_M = Mistake("kept-m", "One point's g stands for the mean G/m, so it is not divided by m again.", credit=0.5)
NO_HALF = Mistake("no-half", "The loss divides the sum by 2m, so the estimate holds g/2, not g.", credit=0.5)

#: Each penalty as printed, and its gradient.
PENALTIES: dict[Penalty, tuple[str, str]] = {
    "half-square": (r"\frac{\lambda}{2} \lVert w \rVert^2", "lambda*w"),
    "square": (r"\lambda \lVert w \rVert^2", "2*lambda*w"),
    "towards-u": (r"\frac{\lambda}{2} \lVert w - u \rVert^2", "lambda*(w-u)"),
    "quartic": (r"\frac{\lambda}{4} (w^\top w)^2", "lambda*norm(w)^2*w"),
}


class Branches(NamedTuple):
    """The loss in the residual r, below and above the threshold, and its derivative there."""

    small: str
    large: str
    small_slope: str
    large_slope: str


def _branches(family: Family, d: int) -> Branches:
    half_square = f"{d * d}/2" if d % 2 else d * d // 2
    if family == "huber":
        return Branches("1/2*r^2", f"{d}*abs(r) - {half_square}", "r", f"{d}*sgn(r)")
    if family == "smooth-l1":
        return Branches(f"1/{2 * d}*r^2", f"abs(r) - {f'{d}/2' if d % 2 else d // 2}", f"r/{d}", "sgn(r)")
    if family == "steep-huber":
        return Branches("r^2", f"{2 * d}*abs(r) - {d * d}", "2*r", f"{2 * d}*sgn(r)")
    return Branches("1/2*r^2", f"{d * d}*ln(abs(r)/{d}) + {half_square}", "r", f"{d * d}/r")


_NOT_MOMENTUM = [
    "It gives every weight its own learning rate, scaled down by the size of that weight's past gradients.",
    "It computes the second derivatives of the loss, and uses them to step straight towards the minimum.",
    "It shrinks all the weights a little at every step, which makes the surface of the loss rounder.",
]
#: A prompt, the right explanation and the wrong ones.
MOMENTUM: dict[Topic, tuple[str, str, list[str]]] = {
    "valley": (
        "You add momentum to gradient descent. Why does that speed up learning where the loss is a narrow valley?",
        "It averages past gradients, so zigzags across the valley cancel and the steady direction remains.",
        _NOT_MOMENTUM,
    ),
    "noise": (
        "You add momentum to stochastic gradient descent. Why does the path of the weights become less erratic?",
        "It averages the gradients of many recent points, so much of the noise of single points cancels.",
        [
            *_NOT_MOMENTUM[1:],
            "It skips the points whose gradient is large, so that only the typical points move the weights.",
        ],
    ),
    "plateau": (
        "You add momentum to gradient descent. Why does that help across a short, flat stretch of the loss?",
        "It remembers the gradients from before the stretch, so the weights keep moving where the slope is gone.",
        [
            *_NOT_MOMENTUM[:2],
            "It adds a random step whenever the gradient is small, so that the weights jump off the flat stretch.",
        ],
    ),
    "overshoot": (
        "You add momentum with a coefficient near 1. The weights now swing past the minimum before they settle. Why?",
        "Old gradients fade slowly from the update, so it still points onwards after the slope has turned.",
        [
            "Old gradients are dropped at once, so every update follows the noise of the newest point alone.",
            "The coefficient scales up the penalty, so the weights are pulled past the minimum towards zero.",
            "The coefficient raises the curvature of the loss, so the minimum moves away at every update.",
        ],
    ),
}


class RobustLoss(Question):
    """Differentiate a regularised robust loss branch by branch, give its stochastic update, and explain momentum."""

    title = "Gradient descent"

    family: Family
    threshold: int
    penalty: Penalty
    #: Whether the sum over the points is divided by 2m, in place of m.
    halved: bool
    target_first: bool
    momentum: Topic

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        family: Family = dice.choice(["huber", "smooth-l1", "steep-huber", "log-tail"])
        return cls(
            family, dice.integer(2, 4), dice.choice(PENALTIES), dice.chance(), dice.chance(), dice.choice(MOMENTUM)
        )

    def solve(self, s: Sheet) -> None:
        loss, (penalty, pull) = _branches(self.family, self.threshold), PENALTIES[self.penalty]
        anchor = ["u"] if self.penalty == "towards-u" else []
        residual, inner = ("t - w^T*x", "-x") if self.target_first else ("w^T*x - t", "x")
        shown = r"t_i - w^\top x_i" if self.target_first else r"w^\top x_i - t_i"
        s.variant(f"{self.family} loss")
        s.say(
            r"""A linear model with weights $w \in \mathbb{R}^d$ is fitted to $m$ points with features
            $x_i \in \mathbb{R}^d$ and targets $t_i \in \mathbb{R}$. With $\lambda > 0$<% if anchor %> and a fixed
            vector $u$<% endif %>, its loss is
            $$L(w) = \frac{1}{<<'2' if halved else ''>>m} \sum_{i=1}^m \ell(<<shown>>) + <<term>>, \qquad
            \ell(r) = \begin{cases} <<small>> & \text{if } |r| < <<threshold>>, \\
            <<large>> & \text{otherwise.} \end{cases}$$
            Far from zero $\ell$ grows more slowly than a square, so outliers weigh less.""",
            anchor=anchor,
            shown=shown,
            term=penalty,
            small=Expression(loss.small),
            large=Expression(loss.large),
        )

        def formula(key: str, *more: str, **settings: Any) -> Formula:
            # Every box takes all the symbols, so that a misplaced one is wrong and not unreadable.
            scalars, vectors = ["m", "lambda", *more], ["w", "x", "g", "G", *anchor]
            return Formula(key, ["t", *scalars], vectors=vectors, equal={"r": residual}, positive=scalars, **settings)

        def branch(slope: str, relation: str) -> Formula:
            where = f"abs({residual}) {relation} {self.threshold}"
            return formula(f"{Expression(slope).at(r=residual)}*({inner})", where=where, partial=True)

        total = formula(f"G/({'2*' * self.halved}m) + {pull}")
        gradient = s.ask(
            r"""For one point $(x, t)$, let $r = <<residual>>$ and let $g$ be the gradient of $\ell(r)$ with respect
            to $w$. Give $g$ in each branch. Then give the gradient of $L$, writing $G$ for the sum of $g$ over all
            points.""",
            Group(
                {"small": branch(loss.small_slope, "<"), "large": branch(loss.large_slope, ">"), "total": total},
                labels={
                    "small": f"$g$ if $|r| < {self.threshold}$",
                    "large": rf"$g$ if $|r| \ge {self.threshold}$",
                    "total": r"$\nabla_w L$",
                },
            ),
            points=2,
            residual=shown.replace("_i", ""),
        )
        s.work(
            r"""By the chain rule $g = \ell'(r) \nabla_w r$, with $\nabla_w r = <<inner>>$. The derivative
            $\ell'(r)$ is $<<small>>$ for $|r| < <<threshold>>$, and $<<large>>$ otherwise. The gradient of the sum
            is $G$, and that of the penalty is $<<pull>>$.""",
            inner=inner,
            small=Expression(loss.small_slope),
            large=Expression(loss.large_slope),
            pull=Expression(pull),
        )

        # A gradient without the data in it leaves nothing to estimate, so it is not carried.
        whole = gradient["total"] if "G" in gradient["total"].text else total.value()
        estimate = whole.at(G="g", m=1)
        mistakes = {
            UPHILL: f"w + eta*{estimate}",
            NO_PENALTY: f"w - eta*g{'/2' * self.halved}",
            KEPT_M: f"w - eta*{whole.at(G='g')}",
            **({NO_HALF: f"w - eta*(g + {pull})"} if self.halved else {}),
        }
        s.ask(
            r"""Stochastic gradient descent picks one point at random at each step, and uses it for an unbiased estimate
            of the gradient of $L$. Give the new $w$ after one step, in terms of that point's $g$ and the learning rate
            $\eta$.""",
            formula(f"w - eta*{estimate}", "eta", label="new $w$"),
            mistakes=mistakes,
            points=2,
            space=1.5,
        )
        s.work(
            r"""A random point's $g$ has the mean $G/m$, so it takes that place in the gradient. The penalty stays
            whole. The estimate is $<<estimate>>$, and the step goes against it.""",
            estimate=estimate,
        )

        s.variant(f"momentum: {self.momentum}")
        s.explain(*MOMENTUM[self.momentum])
        s.work(
            r"""Momentum steps along a running average of the gradients:
            $v \leftarrow \beta v + (1 - \beta) \nabla_w L$, then $w \leftarrow w - \eta v$. What past gradients agree
            on persists, and what they disagree on cancels."""
        )

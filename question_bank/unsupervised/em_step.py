"""Expectation maximisation for a mixture of two Gaussians."""

from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Mistake, Vector

SIGMA = 2

NO_WEIGHTS = Mistake("no-mixing-weights", "Multiply each density by its mixing weight before normalising.", credit=0.5)
JOINT = Mistake("not-normalised", "Divide by the sum over both components.", credit=0.25)
OTHER = Mistake("other-component", "These are the responsibilities of component 2.", credit=0.5)
HARD = Mistake("hard-assignment", "EM shares each point between the components; it does not assign it to one.")
COUNTS = Mistake("counts-for-weights", "Divide by the number of points, so that the weights sum to 1.", credit=0.5)
BY_N = Mistake(
    "divided-by-n", "Divide by the component's total responsibility, not by the number of points.", credit=0.25
)


def density(distance: Array) -> Array:
    """Without its constant factor, so that four decimals hold more digits."""
    return np.asarray(np.exp(-((distance / SIGMA) ** 2) / 2))


class EmStep(Question):
    """Responsibilities, mixing weights and means in one EM step for two Gaussians on a line."""

    title = "A step of expectation maximisation"

    x: Array
    means: Array
    weights: Array

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        low, gap = dice.integer(-2, 5), dice.integer(2, 4)
        x = np.array(sorted(dice.sample(range(low + gap - 5, low + 6), 4)))
        dice.prefer(x[0] <= low and x[-1] >= low + gap, "the points lie to one side")
        weight = dice.choice([3, 4, 6, 7])
        return cls(x, np.array(dice.shuffled([low, low + gap])), np.array([weight, 10 - weight]) / 10)

    def solve(self, s: Sheet) -> None:
        x, n = self.x, len(self.x)
        distances = np.abs(x[:, None] - self.means)
        s.say(
            r"""A mixture of two Gaussians is fitted to the points $x = <<x|row>>$ by expectation maximisation (EM).
            The means are now $\mu_1 = <<means[0]>>$ and $\mu_2 = <<means[1]>>$, and the mixing weights are
            $\pi_1 = <<weights[0]>>$ and $\pi_2 = <<weights[1]>>$. Both standard deviations are fixed at <<sigma>>.
            The table gives the density of such a Gaussian, up to a constant factor. Keep four decimals in your
            working.""",
            sigma=SIGMA,
        )
        listed = np.union1d(range(6), distances)
        s.say(lambda: table([["Density", *(f"{p:.4f}" for p in density(listed))]], [r"$|x - \mu|$", *listed]))

        densities = density(distances)
        joint = densities * self.weights
        true = joint[:, 0] / joint.sum(axis=1)
        first = s.ask(
            "E-step: compute the responsibility $r_{i1}$ of component 1 for each point $x_i$.",
            # With two decimals, a slip that is carried on unrounded could not be followed to the means.
            Vector(true, places=3, entries=[f"$r_{{{i + 1}1}}$" for i in range(n)]),
            mistakes={NO_WEIGHTS: densities[:, 0] / densities.sum(axis=1), JOINT: joint[:, 0], OTHER: 1 - true},
            points=2,
            space=4,
        )
        s.work("Multiply each density by its mixing weight, and divide by the sum. The constant factor cancels.")
        for i in range(n):
            s.work(
                r"""$$r_{<<i + 1>>1} = \frac{<<weights[0]>> \cdot <<p[0]>>}{<<dot(weights, p)>>} = <<r|places(3)>>$$""",
                i=i, p=densities[i], r=first[i],
            )  # fmt: skip

        r = np.array([first, 1 - first])
        totals = s.ask(
            r"Compute the total responsibility $N_k = \sum_i r_{ik}$ of each component.",
            Vector(r.sum(axis=1), entries=["$N_1$", "$N_2$"]),
            mistakes={HARD: [(first > 0.5).sum(), (first <= 0.5).sum()]},
            points=0.5,
            space=1.5,
        )
        s.work(
            "$N_1 = <<r|terms>> = <<N[0]>>$. As $r_{i2} = 1 - r_{i1}$, $N_2 = <<n>> - N_1 = <<N[1]>>$.",
            r=first, N=totals, n=n,
        )  # fmt: skip

        mixing = s.ask(
            "M-step: compute the new mixing weights.",
            Vector(totals / n, entries=[r"$\pi_1$", r"$\pi_2$"]),
            mistakes={COUNTS: totals},
            points=0.5,
            space=1,
        )
        s.work(r"$\pi = (N_1, N_2)/n = <<N|row>>/<<n>> = <<mixing|row>>$", N=totals, n=n, mixing=mixing)

        s.require(totals.all(), "a component has no points")
        s.prefer(totals.min() > 1, "a component has hardly any points")
        means = s.ask(
            "M-step: compute the new means.",
            Vector(r @ x / totals, entries=[r"$\mu_1$", r"$\mu_2$"]),
            mistakes={BY_N: r @ x / n},
            points=2,
            space=3,
        )
        s.work(r"Each mean is a weighted average of the points, $\mu_k = \sum_i r_{ik} x_i / N_k$.")
        for k in range(2):
            s.work(
                r"$$\mu_{<<k + 1>>} = \frac{<<dot(r, x)>>}{<<N>>} = <<mean>>$$", k=k, r=r[k], N=totals[k], mean=means[k]
            )

"""Maximum likelihood and MAP estimates for a coin."""

from typing import Self

import numpy as np

from generator import Dice, Plot, Question, Sheet
from graders import Mistake, Number, Vector

TAILS = Mistake("tails", "This is the probability of tails.", credit=0.25)
SWAPPED = Mistake("swapped-counts", "Heads add to the first parameter, and tails to the second.", credit=0.25)
EXPONENTS = Mistake("exponents", "These are the exponents of the density. Each parameter is 1 more.", credit=0.5)
MEAN = Mistake("mean-for-mode", "This is the mean of the posterior. The MAP estimate is its mode.", credit=0.25)
MODE = Mistake("mode-for-mean", "This is the mode. Averaging over the posterior gives its mean.", credit=0.25)
NO_PRIOR = Mistake("prior-ignored", "This is the number that the maximum-likelihood estimate needs.", credit=0.25)


class MapEstimate(Question):
    """Maximum likelihood, the Beta posterior, the MAP estimate and the predictive probability for a coin."""

    title = "Maximum likelihood and MAP"

    tosses: str
    a: int
    b: int

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        n = dice.integer(8, 12)
        heads, a, b = dice.integer(2, n - 2), dice.integer(2, 6), dice.integer(2, 6)
        dice.prefer(abs(heads / n - (heads + a - 1) / (n + a + b - 2)) > 0.02, "the prior hardly moves the estimate")
        return cls("".join(dice.shuffled("H" * heads + "T" * (n - heads))), a, b)

    def solve(self, s: Sheet) -> None:
        h, t = self.tosses.count("H"), self.tosses.count("T")
        s.say(
            r"""A coin shows heads (H) with an unknown probability $\theta$, and otherwise tails (T).
            It is tossed <<len(tosses)>> times, independently: <<tosses|join(" ")>>."""
        )
        estimate = s.ask(
            r"Find the maximum-likelihood estimate of $\theta$.",
            Number(h / (h + t), places=3, label=r"$\hat\theta_{\mathrm{ML}}$"),
            mistakes={TAILS: t / (h + t)},
            space=2,
        )
        s.work(
            r"""With <<h>> heads and <<t>> tails the log-likelihood is $<<h>> \ln \theta + <<t>> \ln (1 - \theta)$. Its
            derivative $<<h>>/\theta - <<t>>/(1 - \theta)$ is zero at $\theta = <<h>>/<<h + t>> = <<estimate>>$.""",
            h=h, t=t, estimate=estimate,
        )  # fmt: skip

        # An estimate of k/n shows that the student counted k heads, and the posterior follows from that count.
        n = len(self.tosses)
        h = next((k for k in range(n + 1) if abs(estimate - k / n) < 0.001), h)
        t = n - h

        s.say(
            r"""The distribution $\mathrm{Beta}(a, b)$ has a density proportional to
            $\theta^{a - 1} (1 - \theta)^{b - 1}$, and the mean $a/(a + b)$.
            From here on, $\theta$ has the prior $\mathrm{Beta}(<<a>>, <<b>>)$."""
        )
        A, B = s.ask(
            r"The posterior is $\mathrm{Beta}(a', b')$. Give its parameters.",
            Vector([self.a + h, self.b + t], places=0, entries=["$a'$", "$b'$"]),
            mistakes={SWAPPED: [self.a + t, self.b + h], EXPONENTS: [self.a + h - 1, self.b + t - 1]},
            space=2,
        )
        s.work(
            r"""The posterior is proportional to the likelihood times the prior:
            $$\theta^{<<h>>} (1 - \theta)^{<<t>>} \cdot \theta^{<<a>> - 1} (1 - \theta)^{<<b>> - 1}
            = \theta^{<<A>> - 1} (1 - \theta)^{<<B>> - 1}$$""",
            h=h, t=t, A=A, B=B,
        )  # fmt: skip

        s.require(min(A, B) >= 1 and A + B > 2, "the posterior has no single peak")
        mode, mean = (A - 1) / (A + B - 2), A / (A + B)
        peak = s.ask(
            r"Find the maximum a posteriori (MAP) estimate of $\theta$.",
            Number(mode, places=3, label=r"$\hat\theta_{\mathrm{MAP}}$"),
            mistakes={MEAN: mean},
            space=2,
        )
        s.work(
            r"""The log-posterior has the derivative $<<A - 1>>/\theta - <<B - 1>>/(1 - \theta)$, which is zero at
            $\theta = <<A - 1>>/<<A + B - 2>> = <<peak>>$.""",
            A=A, B=B, peak=peak,
        )  # fmt: skip
        s.work(lambda: self._plot(h, t))

        chance = s.ask(
            "Averaged over the posterior, what is the probability that the next toss shows heads?",
            Number(mean, places=3),
            mistakes={MODE: mode},
            space=1.5,
        )
        s.work(r"This is the posterior mean of $\theta$: $<<A>>/(<<A>> + <<B>>) = <<p>>$.", A=A, B=B, p=chance)

        needed = max(0, int(np.ceil(3 * (B - 1) - (A - 1))))
        s.prefer(needed > 1, "the estimate is nearly 0.75 already")
        s.ask(
            "How many further tosses, all showing heads, are needed to make the MAP estimate at least $3/4$?",
            Number(needed, places=0),
            mistakes={NO_PRIOR: max(0, 3 * t - h)},
            space=2,
        )
        s.work(
            r"""After $k$ more heads the estimate is $(<<A - 1>> + k)/(<<A + B - 2>> + k)$. It is at least $3/4$ when
            $<<4 * (A - 1)>> + 4k \ge <<3 * (A + B - 2)>> + 3k$, so the least $k$ is <<k>>.""",
            A=A, B=B, k=needed,
        )  # fmt: skip

    def _plot(self, heads: int, tails: int) -> Plot:
        plot = Plot(
            (0, 1), (0, 1.05), x_label=r"$\theta$", x_ticks=np.linspace(0, 1, 6), size=(7, 2.8),
            caption="Each curve is scaled to the same height.",
        )  # fmt: skip
        theta = np.linspace(0.001, 0.999, 51)
        prior, likelihood = theta ** (self.a - 1) * (1 - theta) ** (self.b - 1), theta**heads * (1 - theta) ** tails
        plot.curve(theta, prior / prior.max(), "prior", grey=0.6)
        plot.curve(theta, likelihood / likelihood.max(), "likelihood", dash="dashed")
        plot.curve(theta, prior * likelihood / (prior * likelihood).max(), "posterior")
        return plot

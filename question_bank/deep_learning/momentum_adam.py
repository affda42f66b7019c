"""Two steps of momentum and of Adam, on the same gradients."""

from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet
from graders import Group, Mistake, Vector

DAMPED = Mistake("damped-velocity", "This scales the gradients by 1 minus mu, which the given rule does not.", 0.5)
ONE_STEP = Mistake("first-step-missing", "This starts the second step from the initial weights.", credit=0.25)
UPHILL = Mistake("uphill", "This adds the step; the rule subtracts it.", credit=0.25)
UNCORRECTED = Mistake("no-bias-correction", "The bias correction of the moments is missing.", credit=0.25)
FIRST_POWER = Mistake("correction-of-step-one", "At step 2 the correction has the squares of the betas.", credit=0.5)
KEPT_CORRECTED = Mistake("kept-corrected-moments", "The averages go on from m and s before their correction.", 0.5)


class MomentumAdam(Question):
    """Two updates of two weights with momentum, and two with Adam and its bias correction."""

    title = "Momentum and Adam"

    w0: Array
    g1: Array
    g2: Array
    eta: float
    mu: float
    beta1: float
    beta2: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        # One gradient keeps its sign and the other turns round, which is where the optimisers show what they do.
        signs = dice.array(2, -1, 1, nonzero=True)
        g1, g2 = np.transpose([dice.sample(range(1, 6), 2) for _ in range(2)]) * signs
        beta1, beta2 = dice.choice([(0.5, 0.8), (0.5, 0.9), (0.6, 0.9), (0.8, 0.9)])
        w0, eta, mu = dice.array(2, -3, 3, nonzero=True), dice.choice([0.1, 0.2]), dice.choice([0.5, 0.6, 0.8, 0.9])
        return cls(w0, g1, g2 * dice.shuffled([1, -1]), eta, mu, beta1, beta2)

    def solve(self, s: Sheet) -> None:
        s.say(
            r"""Two weights start at $w_0 = <<w0|row>>$. Take the gradients of the first two steps to be
            $g_1 = <<g1|row>>$ and $g_2 = <<g2|row>>$, whichever optimiser is used. The learning rate is
            $\eta = <<eta>>$. All operations are entry by entry. You need a calculator."""
        )
        self._momentum(s)
        self._adam(s)

    def _momentum(self, s: Sheet) -> None:
        w0, g1, g2, eta, mu = self.w0, self.g1, self.g2, self.eta, self.mu
        s.say(
            r"""**Momentum** starts from $v_0 = 0$, with $\mu = <<mu>>$.
            $$v_t = \mu v_{t-1} + g_t \qquad w_t = w_{t-1} - \eta v_t$$"""
        )
        velocity = Vector(mu * g1 + g2, label="$v_2$")
        v2 = s.ask("Compute the velocity $v_2$.", velocity, mistakes={DAMPED: (1 - mu) * (mu * g1 + g2)}, space=1.2)
        s.work(r"$v_1 = g_1$, so $v_2 = <<mu>> \cdot <<g1|row>> + <<g2|row>> = <<v2|row>>$.", v2=v2)

        w1 = w0 - eta * g1
        w2 = s.ask(
            "Compute the weights $w_2$ after two steps of momentum.",
            Vector(w1 - eta * v2, label="$w_2$"),
            mistakes={ONE_STEP: w0 - eta * v2, UPHILL: w0 + eta * (g1 + v2)},
            space=1.5,
        )
        s.work(r"$w_1 = <<w0|row>> - <<eta>> \cdot <<g1|row>> = <<w1|row>>$", w1=w1)
        s.work(r"$w_2 = <<w1|row>> - <<eta>> \cdot <<v2|row>> = <<w2|row>>$", w1=w1, v2=v2, w2=w2)

    def _adam(self, s: Sheet) -> None:
        w0, g1, g2, eta, beta1, beta2 = self.w0, self.g1, self.g2, self.eta, self.beta1, self.beta2
        s.say(
            r"""**Adam** starts again from $w_0$, with $m_0 = s_0 = 0$, $\beta_1 = <<beta1>>$ and $\beta_2 = <<beta2>>$.
            Leave out $\epsilon$.
            $$m_t = \beta_1 m_{t-1} + (1 - \beta_1) g_t \qquad s_t = \beta_2 s_{t-1} + (1 - \beta_2) g_t^2$$
            $$\hat m_t = \frac{m_t}{1 - \beta_1^t} \qquad \hat s_t = \frac{s_t}{1 - \beta_2^t} \qquad
            w_t = w_{t-1} - \eta \frac{\hat m_t}{\sqrt{\hat s_t}}$$"""
        )
        m1, s1 = (1 - beta1) * g1, (1 - beta2) * g1**2
        w1 = s.ask(
            "Compute the weights $w_1$ after one step of Adam.",
            Vector(w0 - eta * np.sign(g1), label="$w_1$", places=3),
            mistakes={UNCORRECTED: w0 - eta * m1 / np.sqrt(s1), UPHILL: w0 + eta * np.sign(g1)},
            space=2,
        )
        s.work(
            r"""$m_1 = <<m1|row>>$ and $s_1 = <<s1|row>>$. The correction gives $\hat m_1 = g_1$ and $\hat s_1 = g_1^2$,
            so each weight moves by exactly $\eta$, whatever the size of its gradient:
            $$w_1 = <<w0|row>> - <<eta>> \cdot <<signs|row>> = <<w1|row>>$$""",
            m1=m1,
            s1=s1,
            signs=np.sign(g1),
            w1=w1,
        )

        def moments(first: Array, second: Array) -> dict[str, Array]:
            return {"m": beta1 * first + (1 - beta1) * g2, "s": beta2 * second + (1 - beta2) * g2**2}

        true = moments(m1, s1)
        s.prefer(np.abs(true["m"]).min() > 0.05, "the gradients cancel")
        new = s.ask(
            "Compute the moments $m_2$ and $s_2$, before their correction.",
            Group({name: Vector(moment, label=f"${name}_2$") for name, moment in true.items()}),
            mistakes={KEPT_CORRECTED: moments(g1, g1**2)},
            points=2,
            space=2,
        )
        s.work(r"$m_2 = <<beta1>> \cdot <<m1|row>> + <<1 - beta1>> \cdot <<g2|row>> = <<new.m|row>>$", m1=m1, new=new)
        s.work(
            r"$s_2 = <<beta2>> \cdot <<s1|row>> + <<1 - beta2>> \cdot <<(g2 * g2)|row>> = <<new.s|row>>$",
            s1=s1,
            new=new,
        )

        s.require((new["s"] > 0).all(), "a second moment is not positive")
        m_hat, s_hat = new["m"] / (1 - beta1**2), new["s"] / (1 - beta2**2)
        step, raw = m_hat / np.sqrt(s_hat), new["m"] / np.sqrt(new["s"])
        w2 = s.ask(
            "Compute the weights $w_2$ after the second step of Adam.",
            Vector(w1 - eta * step, label="$w_2$", places=3),
            mistakes={
                UNCORRECTED: w1 - eta * raw,
                FIRST_POWER: w1 - eta * raw * (1 - beta2) ** 0.5 / (1 - beta1),
                ONE_STEP: w0 - eta * step,
            },
            points=2,
        )
        s.work(r"$\hat m_2 = m_2 / (1 - <<beta1>>^2) = <<m_hat|row>>$", m_hat=m_hat)
        s.work(r"$\hat s_2 = s_2 / (1 - <<beta2>>^2) = <<s_hat|row>>$", s_hat=s_hat)
        s.work(r"$\hat m_2 / \sqrt{\hat s_2} = <<step|row>>$", step=step)
        s.work(r"$w_2 \approx <<w1|row>> - <<eta>> \cdot <<step|row>> = <<w2|row>>$", w1=w1, step=step, w2=w2)

"""A softmax classifier, from its logits to the gradient of its weights."""

from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet
from graders import Matrix, Mistake, Number, Vector
from question_bank.deep_learning._softmax import ask_softmax

NO_BIAS = Mistake("no-bias", "The bias b is missing from the logits.", credit=0.25)
BASE_TWO = Mistake("log-base-2", "This uses the logarithm to base 2; the paper asks for the natural one.", credit=0.5)
BASE_TEN = Mistake("log-base-10", "This uses the logarithm to base 10; the paper asks for the natural one.", credit=0.5)
NO_MINUS = Mistake("no-minus", "The minus sign is missing: a cross-entropy is never negative.", credit=0.5)
FLIPPED = Mistake("target-minus-output", "The sign is wrong: the gradient is p minus the one-hot target.", credit=0.5)


class SoftmaxCrossEntropy(Question):
    """Logits, softmax, cross-entropy loss and its gradients for one example."""

    title = "Softmax and cross-entropy"

    W: Array
    b: Array
    x: Array
    true_class: int

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        W, x = dice.array((3, 2), -1, 1, 0.5, nonzero=True), np.array(dice.sample([-2, -1, 1, 2], 2))
        logits = np.array(dice.sample([-0.5, 0, 0.5, 1, 1.5, 2], 3)) + dice.integer(-1, 1)
        # A tiny probability would make the loss depend on how it was rounded.
        likely = np.flatnonzero(np.exp(logits) > 0.12 * np.exp(logits).sum())
        return cls(W, logits - W @ x, x, int(dice.choice(likely)) + 1)

    def solve(self, s: Sheet) -> None:
        W, b, x, c = self.W, self.b, self.x, self.true_class - 1
        s.say(
            r"""A classifier for the classes 1, 2 and 3 computes the logits $z = Wx + b$ and the probabilities
            $p = \operatorname{softmax}(z)$. The example $x$ belongs to class <<true_class>>. You need a calculator.
            $$W = <<W>> \qquad b = <<b>> \qquad x = <<x>>$$"""
        )
        logits = Vector(W @ x + b, entries=["$z_1$", "$z_2$", "$z_3$"])
        z = s.ask("Compute the logits.", logits, mistakes={NO_BIAS: W @ x}, space=1.5)
        for i in range(3):
            s.work("$z_<<i + 1>> = <<dot(W[i], x)>> + <<b[i]>> = <<z[i]>>$", i=i, z=z)

        p = ask_softmax(s, "Compute the probabilities.", z, "p")

        s.require(p[c] > 0, "the true class has no positive probability")
        loss = s.ask(
            "Compute the cross-entropy loss $L$ of this example, with the natural logarithm.",
            Number(-np.log(p[c]), label="$L$"),
            mistakes={BASE_TWO: -np.log2(p[c]), BASE_TEN: -np.log10(p[c]), NO_MINUS: np.log(p[c])},
            space=1,
        )
        s.work(r"Only the true class counts: $L = -\ln p_<<true_class>> \approx -\ln <<p>> = <<L>>$.", p=p[c], L=loss)

        t = np.eye(3)[c]
        dz = s.ask(
            "Compute the gradient of $L$ with respect to the logits.",
            Vector(p - t, entries=[rf"$\partial L / \partial z_{i}$" for i in (1, 2, 3)]),
            mistakes={FLIPPED: t - p},
            space=1.5,
        )
        s.work(
            r"""As $L = -z_<<true_class>> + \ln \sum_k e^{z_k}$, the gradient is $p$ minus the one-hot target:
            $$\nabla_z L = <<p|row>> - <<t|row>> = <<dz|row>>$$""",
            p=p,
            t=t,
            dz=dz,
        )

        dW = s.ask(
            "Compute the gradient of $L$ with respect to $W$, in the same layout as $W$.",
            Matrix(np.outer(dz, x), label=r"$\nabla_W L$"),
            space=1.5,
        )
        s.work(
            r"""As $\partial z_i / \partial W_{ij} = x_j$,
            $$\nabla_W L = (\nabla_z L)\, x^\top = <<dz>> <<[x]>> = <<dW>>$$""",
            dz=dz,
            dW=dW,
        )

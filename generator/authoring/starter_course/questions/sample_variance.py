from typing import Self

from generator import Array, Dice, Question, Sheet
from graders import Mistake, Number

OTHER_DIVISOR = Mistake("n-minus-one", "This divides by n - 1. The question asks for n.", credit=0.5)


class SampleVariance(Question):
    """The mean and the variance of five numbers."""

    x: Array  # The givens: all that differs from paper to paper.

    @classmethod
    def draw(cls, dice: Dice) -> Self:  # The only place with randomness.
        x = dice.array(5, 1, 9)
        x[-1] += -x.sum() % 5  # A whole mean keeps the arithmetic short.
        return cls(x)

    def solve(self, s: Sheet) -> None:  # Gives the paper, the key and follow-through.
        s.say("A feature takes the values $<<x|row>>$.")  # <<...>> prints a given, or a value that you pass.
        # When marking, `ask` returns the student's own mean, so a slip here costs nothing in the next part.
        mean = s.ask(r"Compute the mean $\mu$.", Number(self.x.mean()))
        s.work(r"$\mu = (<<x|terms>>) / 5 = <<mean>>$", mean=mean)  # Shown in the key only.
        squares = (self.x - mean) ** 2
        prompt = r"Compute the variance $\frac{1}{n} \sum_i (x_i - \mu)^2$."
        variance = s.ask(prompt, Number(squares.mean()), points=2, mistakes={OTHER_DIVISOR: squares.sum() / 4})
        s.work("$(<<squares|terms>>) / 5 = <<variance>>$", squares=squares, variance=variance)

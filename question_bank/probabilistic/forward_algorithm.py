"""The likelihood of a sequence under a hidden Markov model, and what it says of the last state."""

from typing import Self

from generator import Dice, Question, Sheet
from graders import Mistake, Number
from question_bank.probabilistic._trellis import PLACES, STEPS, Model, Recursion, ask_columns, draw_model, say_model

BEST_ONLY = Mistake("max-for-sum", "This keeps only the largest term, as Viterbi does. Add them all.", credit=0.25)
JOINT = Mistake("not-normalised", "This is the joint probability; divide it by that of the observations.", 0.25)
OTHER_STATE = Mistake("other-state", "This is the probability of the other state.", credit=0.5)

_RECURSION = Recursion(r"\alpha", False, BEST_ONLY)


class ForwardAlgorithm(Question):
    """The forward trellis of a two-state hidden Markov model, the likelihood, and the last state's posterior."""

    title = "The forward algorithm"

    model: Model
    seen: list[int]
    asked: int

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        seen = [dice.integer(0, 2) for _ in range(STEPS)]
        dice.prefer(len(set(seen)) > 1, "the observations are all the same")
        return cls(draw_model(dice), seen, dice.integer(0, 1))

    def solve(self, s: Sheet) -> None:
        say_model(s, self.model, self.seen)
        s.say(
            r"""Let $\alpha_t(j)$ be the joint probability of the first $t$ observations and of state $j$ at time $t$.
            Work with probabilities, not their logarithms, and do not normalise them. You need a calculator."""
        )
        last = ask_columns(s, self.model, self.seen, _RECURSION)[-1]

        total = s.ask(
            "Compute the probability $P(O)$ of the whole sequence of observations.",
            Number(last.sum(), places=PLACES, label="$P(O)$"),
            mistakes={BEST_ONLY: last.max()},
            space=1,
        )
        s.work(
            "Add up the last column: $P(O) = <<last[0]|places(6)>> + <<last[1]|places(6)>> = <<total|places(6)>>$.",
            last=last,
            total=total,
        )

        joint = last[self.asked]
        posterior = s.ask(
            "Given all the observations, what is the probability that the state at $t = <<len(seen)>>$ is <<state>>?",
            Number(joint / total),
            also=[joint / last.sum()],
            mistakes={JOINT: joint, OTHER_STATE: last[1 - self.asked] / total},
            space=1,
            state=self.model.states[self.asked],
        )
        s.work(
            r"""$$\frac{\alpha_<<len(seen)>>(\text{<<model.states[asked]>>})}{P(O)}
            = \frac{<<joint|places(6)>>}{<<total|places(6)>>} = <<posterior>>$$""",
            joint=joint,
            total=total,
            posterior=posterior,
        )

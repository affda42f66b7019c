"""Scaled dot-product attention for one query, without and with a causal mask."""

from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Mistake, Vector
from question_bank._rounding import prefer_steady, rounded
from question_bank.deep_learning._softmax import ask_softmax, normalised

UNSCALED = Mistake("unscaled", "These dot products have not been divided by the square root of d.", credit=0.5)
NO_ROOT = Mistake("divided-by-d", "The dot products are divided by d, not by its square root.", credit=0.5)
UNWEIGHTED = Mistake("unweighted", "This is the plain mean of the values; weight them by the attention.")
MASKED_LATE = Mistake("masked-after-softmax", "The mask acts before the softmax, so the weights left sum to 1.", 0.25)
SCORE_ZERO = Mistake("masked-with-zero", "A masked score is minus infinity. A score of 0 still gets weight.", 0.25)


class Attention(Question):
    """Scores, weights and output of scaled dot-product attention, then the same with a causal mask."""

    title = "Scaled dot-product attention"

    q: Array
    K: Array
    V: Array

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        # With d = 4 the scale is 2. The query has a 1, so the key's entry there can steer each dot product.
        q, K, steer = dice.array(4, -1, 2), dice.array((3, 4), -1, 2), dice.integer(0, 3)
        q[steer] = 1
        K[:, steer] += np.array(dice.sample(range(-1, 5), 3)) - K @ q
        dice.prefer(np.count_nonzero(q) > 2 and np.abs(K).max() <= 5, "the query is sparse or a key is large")
        return cls(q, K, np.transpose([dice.sample([-2, -1, 1, 2, 3], 3) for _ in range(2)]))

    def solve(self, s: Sheet) -> None:
        q, K, V, d = self.q, self.K, self.V, len(self.q)
        s.say(
            """One head of self-attention reads three tokens. Its queries and keys have $d = <<d>>$ dimensions. The
            query of token 2 is $q = <<q|row>>$. You need a calculator.""",
            d=d,
        )
        s.say(
            lambda: table(
                [(i + 1, tuple(K[i]), tuple(V[i])) for i in range(3)], ["Token $i$", "Key $k_i$", "Value $v_i$"]
            )
        )

        scores = s.ask(
            "Compute the scores of scaled dot-product attention for this query, as they enter the softmax.",
            Vector(K @ q / d**0.5, entries=["$s_1$", "$s_2$", "$s_3$"]),
            mistakes={UNSCALED: K @ q, NO_ROOT: K @ q / d},
            space=2,
        )
        s.work(r"Each score is $s_i = q^\top k_i / \sqrt{d}$.")
        for i in range(3):
            s.work(r"$s_<<i + 1>> = (<<dot(q, K[i])>>) / \sqrt{<<d>>} = <<score>>$", i=i, d=d, score=scores[i])

        weights = ask_softmax(s, "Compute the attention weights, with no mask.", scores, r"\alpha")
        self._ask_output(s, "Compute the output $o$ of the head for token 2.", weights, {UNWEIGHTED: V.mean(axis=0)})

        masked = ask_softmax(
            s,
            """Now the head has a causal mask: a token attends only to itself and to earlier tokens. Compute the
            weights that token 2 gives to tokens 1 and 2.""",
            scores[:2],
            r"\beta",
            {MASKED_LATE: weights[:2], SCORE_ZERO: normalised(np.exp(scores * [1, 1, 0]))[:2]},
            also=[normalised(weights[:2])],
            why=r"The mask sets $s_3$ to $-\infty$, so token 3 drops out of the softmax.",
        )
        self._ask_output(s, "Compute the output for token 2 with the mask.", masked, {})

    def _ask_output(self, s: Sheet, prompt: str, weights: Array, mistakes: dict[Mistake, Array]) -> None:
        V = self.V[: len(weights)]
        prefer_steady(s, weights @ V, 2, rounded(weights[:, None] * V, 2).sum(axis=0))
        output = s.ask(prompt, Vector(weights @ V, entries=["$o_1$", "$o_2$"]), mistakes=mistakes, space=1.5)
        s.work(
            r"""The output is the weighted sum of the values:
            $$o \approx <% for w, v in pairs %><% if not loop.first %> + <% endif %><<w>> <<v>><% endfor %>
            = <<o>>$$""",
            pairs=list(zip(weights, V, strict=True)),
            o=output,
        )

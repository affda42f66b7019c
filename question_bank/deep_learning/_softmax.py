"""The softmax as a part of a question."""

from collections.abc import Mapping, Sequence

import numpy as np

from generator import Array, Sheet
from graders import Mistake, Vector
from question_bank._rounding import prefer_steady, rounded

NOT_NORMALISED = Mistake("not-normalised", "These are the exponentials; divide each by their sum.", credit=0.25)


def normalised(weights: Array) -> Array:
    shares: Array = weights / weights.sum()
    return shares


def ask_softmax(
    s: Sheet,
    prompt: str,
    scores: Array,
    symbol: str,
    mistakes: Mapping[Mistake, Array] | None = None,
    also: Sequence[Array] = (),
    why: str = "Exponentiate each entry, and divide by the sum.",
) -> Array:
    """Asks for the softmax of the scores, whose entries are called `symbol` with a subscript, and shows the working."""
    powers = np.exp(scores)
    key = normalised(powers)
    # Some students subtract the largest score first.
    prefer_steady(s, key, 2, normalised(rounded(powers, 2)), normalised(rounded(powers / powers.max(), 2)))
    grader = Vector(key, entries=[f"${symbol}_{i + 1}$" for i in range(len(scores))])
    shares: Array = s.ask(prompt, grader, mistakes={NOT_NORMALISED: powers, **(mistakes or {})}, also=also, space=2)
    s.work(why)
    s.work(
        r"""$$<% for z in scores %><% if not loop.first %> + <% endif %>e^{<<z>>}<% endfor %>
        \approx <<powers|terms>> = <<total>>$$
        $$<<symbol>> \approx \frac{1}{<<total>>} <<powers|row>> = <<shares|row>>$$""",
        scores=scores,
        powers=powers,
        total=powers.sum(),
        symbol=symbol,
        shares=shares,
    )
    return shares

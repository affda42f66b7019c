"""The most probable state sequence of a hidden Markov model."""

from collections.abc import Sequence
from itertools import product
from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet
from graders import Labels, Mistake
from question_bank.probabilistic._trellis import STEPS, Model, Recursion, ask_columns, draw_model, say_model, trellis

SUMMED = Mistake("sum-for-max", "This adds the paths, as the forward algorithm does. Viterbi keeps the best.", 0.5)
NO_BACKTRACKING = Mistake("no-backtracking", "This takes the largest value at each step. Follow the back-pointers.")

_RECURSION = Recursion(r"\delta", True, SUMMED)


def _largest(values: Array) -> list[int]:
    return [int(i) for i in np.flatnonzero(values > values.max() - 1e-12)]


def _best_paths(columns: Sequence[Array], moves: Array) -> list[list[int]]:
    """More than one where there is a tie, as there may be after a slip."""
    paths = [[last] for last in _largest(columns[-1])]
    for column in reversed(columns[:-1]):
        paths = [[state, *path] for path in paths for state in _largest(column * moves[:, path[0]])]
    return paths


def _needs_backtracking(model: Model, seen: Sequence[int]) -> bool:
    """Whether the one best path changes state, and is not just the largest value of each column."""
    columns = [model.start * model.emits[:, seen[0]]]
    for observation in seen[1:]:
        columns.append((columns[-1][:, None] * model.moves).max(axis=0) * model.emits[:, observation])
    path, *ties = _best_paths(columns, model.moves)
    clear = min(abs(first - second) for first, second in columns) > 0.001
    return clear and not ties and len(set(path)) > 1 and path != [column.argmax() for column in columns]


class Viterbi(Question):
    """The Viterbi trellis of a two-state hidden Markov model, and the best path by backtracking."""

    title = "The Viterbi algorithm"

    model: Model
    seen: list[int]

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        model = draw_model(dice)
        sequences = dice.shuffled(seen for seen in product(range(3), repeat=STEPS) if {0, 2} <= set(seen))
        seen = next((seen for seen in sequences if _needs_backtracking(model, seen)), ())
        dice.prefer(seen, "the best path can be found without backtracking")
        return cls(model, list(seen))

    def solve(self, s: Sheet) -> None:
        model, seen = self.model, self.seen
        say_model(s, model, seen)
        s.say(
            r"""Let $\delta_t(j)$ be the largest joint probability of the first $t$ observations and a sequence of $t$
            states that ends in $j$. Work with probabilities, not their logarithms, and do not normalise them."""
        )
        columns = ask_columns(s, model, seen, _RECURSION)

        paths = _best_paths(columns, model.moves)
        best, *ties = [[model.states[i] for i in path] for path in paths]
        s.ask(
            "Give the sequence of states that is most probable, given the observations.",
            Labels(best, model.states, [f"$t = {t + 1}$" for t in range(len(seen))]),
            also=ties,
            mistakes={NO_BACKTRACKING: [model.states[column.argmax()] for column in columns]},
            points=2,
            space=1,
        )
        s.work(
            r"""The last column is largest for <<best[-1]>>. Go back from there, each time to the state that gave the
            maximum: <% for state in best[-2::-1] %><<state>> at
            $t = <<loop.revindex>>$<<"." if loop.last else ", then ">><% endfor %>""",
            best=best,
        )
        s.work(lambda: trellis(model, seen, columns, paths[0]))

"""What the Viterbi and the forward algorithm share: a hidden Markov model, and a trellis filled column by column."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from msgspec import Struct

from generator import Array, Dice, Figure, Sheet, table
from graders import Mistake, Vector
from question_bank._rounding import prefer_steady, rounded

NO_START = Mistake("no-start", "The probabilities of starting in each state are missing.", credit=0.25)
NO_EMISSION = Mistake("no-emission", "The probability of this step's observation is missing.", credit=0.25)
TRANSPOSED = Mistake("transposed-transitions", "The transitions are reversed: a row is the state moved from.", 0.5)

STEPS = 3
PLACES = 4

_STORIES = [
    ("A speech detector labels each frame of audio from its energy.", ["Pause", "Speech"], ["low", "medium", "high"]),
    ("A phone infers its owner's activity from its motion sensor.", ["Rest", "Walk"], ["still", "swaying", "shaking"]),
    ("A factory infers the load on a drill from its sound.", ["Idle", "Busy"], ["hum", "whine", "rattle"]),
]


class Model(Struct):
    """A hidden Markov model. Row i of `moves` and of `emits` is for state i."""

    story: str
    states: list[str]
    symbols: list[str]
    start: Array
    moves: Array
    emits: Array


def draw_model(dice: Dice) -> Model:
    story, states, symbols = dice.choice(_STORIES)
    start, (first, second) = dice.choice([3, 4, 6, 7]), dice.sample([6, 7, 8], 2)
    # The first state leans to the first symbol and the second to the last, as the stories suggest.
    leanings = dice.sample([(5, 3, 2), (5, 4, 1), (6, 3, 1), (7, 2, 1), (6, 2, 2), (4, 4, 2), (4, 5, 1), (8, 1, 1)], 2)
    tenths = ([start, 10 - start], [[first, 10 - first], [10 - second, second]], [leanings[0], leanings[1][::-1]])
    return Model(story, states, symbols, *(np.array(counts) / 10 for counts in tenths))


@dataclass(frozen=True)
class Recursion:
    """How the paths into a state are combined, and the mistake of combining them as the other algorithm does."""

    symbol: str
    takes_best: bool
    mixed_up: Mistake

    def combined(self, paths: Array, *, wrongly: bool = False) -> Array:
        column: Array = paths.max(axis=0) if self.takes_best != wrongly else paths.sum(axis=0)
        return column


def say_model(s: Sheet, model: Model, seen: Sequence[int]) -> None:
    s.say(
        """<<story>> Its hidden Markov model has two states and no end state. The table gives, for each
        state, the probability of being in it at $t = 1$ (Start), of moving from it to each state, and of each
        observation in it.""",
        story=model.story,
    )
    header = ["State", "Start", *(f"To {state}" for state in model.states), *(f"*{o}*" for o in model.symbols)]
    rows = zip(model.states, model.start, model.moves, model.emits, strict=True)
    s.say(lambda: table([(state, start, *moves, *emits) for state, start, moves, emits in rows], header))
    s.say(
        "The observations are <<words|listed>>, in that order. The trellis is for your working and is not marked.",
        words=[f"*{model.symbols[o]}*" for o in seen],
    )
    s.say(lambda: trellis(model, seen))


def ask_columns(s: Sheet, model: Model, seen: Sequence[int], recursion: Recursion) -> list[Array]:
    """Asks for each column of the trellis in turn."""

    def ask(t: int, key: Array, mistakes: dict[Mistake, Array], **settings: Any) -> Array:
        names = [rf"${recursion.symbol}_{t}(\text{{{state}}})$" for state in model.states]
        grader = Vector(key, entries=names, places=PLACES)
        column: Array = s.ask(
            f"Compute ${recursion.symbol}_{t}$ for both states.", grader, mistakes=mistakes, **settings
        )
        return column

    emits = model.emits[:, seen[0]]
    columns = [ask(1, model.start * emits, {NO_START: emits, NO_EMISSION: model.start}, space=1)]
    s.work("Multiply the probability of starting in the state by that of the first observation in it.")
    for state, start, emit, value in zip(model.states, model.start, emits, columns[0], strict=True):
        s.work(
            r"$<<a>>_1(\text{<<state>>}) = <<f|factors>> = <<v>>$",
            a=recursion.symbol,
            state=state,
            f=(start, emit),
            v=value,
        )

    for t, observation in enumerate(seen[1:], 2):
        before, emits = columns[-1], model.emits[:, observation]
        paths = before[:, None] * model.moves
        key = recursion.combined(paths) * emits
        whole_paths = recursion.combined(rounded(paths * emits, PLACES))
        prefer_steady(s, key, PLACES, recursion.combined(rounded(paths, PLACES)) * emits, whole_paths)
        s.prefer(key.min() > 0.002, "a value is too small for four decimals")
        mistakes = {
            recursion.mixed_up: recursion.combined(paths, wrongly=True) * emits,
            TRANSPOSED: recursion.combined(before[:, None] * model.moves.T) * emits,
            NO_EMISSION: recursion.combined(paths),
        }
        # Reading the transitions the wrong way changes nothing where both best paths stay in their state.
        if np.abs(mistakes[TRANSPOSED] - key).max() < 2 * 10**-PLACES:
            del mistakes[TRANSPOSED]
        columns.append(ask(t, key, mistakes, points=1.5, space=2))
        if t == 2:
            s.work(
                "For each state, multiply each previous value by the probability of moving from there, <<combine>>, and"
                " multiply by the probability of the observation.",
                combine="take the larger" if recursion.takes_best else "add the two",
            )
        for j, state in enumerate(model.states):
            s.work(
                r"""$<<a>>_<<t>>(\text{<<state>>}) =
                <% if best %>\max(<<(p[0], m[0])|factors>>,\ <<(p[1], m[1])|factors>>)
                <% else %>(<<dot(p, m)>>)<% endif %> \cdot <<emit>> = <<v|places(6)>>$""",
                a=recursion.symbol,
                best=recursion.takes_best,
                t=t,
                state=state,
                p=before,
                m=model.moves[:, j],
                emit=emits[j],
                v=columns[-1][j],
            )
    return columns


def trellis(model: Model, seen: Sequence[int], columns: Sequence[Array] = (), path: Sequence[int] = ()) -> Figure:
    """Empty boxes for the paper. With columns and a path, the solution: the path is shaded and drawn bold."""
    figure = Figure(1.5 + 3.2 * len(seen) - 1.2, 2.9)
    lefts, middles = [1.5 + 3.2 * t for t in range(len(seen))], (1.7, 0.4)
    for state, y in zip(model.states, middles, strict=True):
        figure.label((lefts[0] - 0.1, y), state, "left")
    for t, x in enumerate(lefts):
        figure.label((x + 0.9, 2.15), f"$t = {t + 1}$: *{model.symbols[seen[t]]}*", "above", small=True)
        for i, j in product(range(2), repeat=2) if t else ():
            ends = [(x - 1.4, middles[i]), (x, middles[j])]
            if path:
                taken = (i, j) == (path[t - 1], path[t])
                figure.line(ends, width=1.6 if taken else 0.4, grey=0 if taken else 0.6)
            else:
                figure.arrow(*ends, gap=0.1)
        for j, y in enumerate(middles):
            shade = 0.85 if path and path[t] == j else 1
            figure.box((x, y - 0.35), (x + 1.8, y + 0.35), columns[t][j] if columns else "", fill=shade)
    return figure

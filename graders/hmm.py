"""A hidden Markov model, right when it gives the same distribution over sequences of observations as the key."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from random import Random
from typing import Any, ClassVar

import numpy as np

from graders.base import Givens, Grader, Json
from graders.errors import Unreadable
from graders.fields import Field, States
from graders.mark import Mark
from graders.markov.credit import credit
from graders.markov.equivalence import Array, Model, as_model, difference
from graders.markov.reading import PLACES, Rows, Written, read_model, sums_to_one
from graders.notation import as_fraction, digits, tex

_WORDS = {"pi": "The prior pi", "A": "The transition matrix A", "phi": "The emission matrix phi"}


@dataclass
class HMM(Grader):
    """`HMM({"pi": [...], "A": [[...]], "phi": [[...]]}, ["heads", "tails"])`, with a row of A and phi for each state.

    The solver gets the three as arrays. The student's may have another number of states.
    """

    observations: list[str]

    carries: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if not isinstance(self.key, dict) or set(self.key) != set(_WORDS):
            raise ValueError("The key of an HMM is a dict of pi, A and phi.")
        self.key, self.observations = {name: _stored(self.key[name]) for name in _WORDS}, list(self.observations)

    @cached_property
    def _written(self) -> Written:
        try:
            written = self.read(self.key)
        except Unreadable as error:
            raise ValueError(f"The key is no hidden Markov model. {error}") from None
        if faults := _faults(written, len(self.observations)):
            raise ValueError(f"The key is no hidden Markov model. {' '.join(faults.values())}")
        return written

    def read(self, answer: Json) -> Written:
        return read_model(answer, len(self.observations))

    def judge(self, reading: Written) -> Mark:
        return _mark(reading, self._written, tuple(self.observations))

    def value(self) -> dict[str, Array]:
        return _model(self._written)._asdict()

    def carry(self, reading: Written, givens: Givens, *, unrounded: bool) -> dict[str, Array]:
        if _faults(reading, len(self.observations)) or self.judge(reading).full:
            return self.value()
        # Where one observation says nothing about the next, every later question is trivial.
        forgets = len(set(reading.A)) == 1 or len(set(reading.phi)) == 1
        return self.value() if forgets else _model(reading)._asdict()

    def rounded(self) -> Json:
        def cut(rows: Rows) -> list[list[str]]:
            return [[digits(entry.value, PLACES) for entry in row] for row in rows]

        return {"pi": cut(self._written.pi)[0], "A": cut(self._written.A), "phi": cut(self._written.phi)}

    def field(self) -> Field:
        return States(self.observations)

    def hint(self) -> str:
        return (
            r"Use any number of states, in any order, with a row of $A$ and of $\varphi$ for each. "
            f"Give fractions, or decimals to at least {PLACES} places."
        )

    def show(self) -> str:
        pi, transitions, emissions = ([[_nice(e.value) for e in row] for row in rows] for rows in self._written)
        stays = all(row[i] == 1 for i, row in enumerate(transitions))
        return (
            rf"$\pi = {tex(tuple(pi[0]))}$, $A = {'I' if stays else tex(transitions)}$, $\varphi = {tex(emissions)}$, "
            "or any model that gives the observations the same distribution"
        )

    def slip(self, rng: Random) -> Json:
        """One state's likeliest observation loses some of its probability to another."""
        emissions = list(self.key["phi"])
        state = rng.randrange(len(emissions))
        row = [entry.value for entry in self._written.phi[state]]
        likeliest = row.index(max(row))
        moved = min(row[likeliest], rng.choice([0.05, 0.1, 0.15]))
        row[likeliest] -= moved
        row[likeliest - 1] += moved
        emissions[state] = _stored(row)
        return {**self.key, "phi": emissions}


def _stored(value: Any) -> Json:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, (list, tuple)):
        return [_stored(entry) for entry in value]
    return round(value, 12) if isinstance(value, float) else str(value) if type(value) is Fraction else value


@lru_cache(maxsize=1024)
def _nice(value: float) -> Fraction | float:
    return value if abs(round(value, 2) - value) < 1e-12 else as_fraction(value)


@lru_cache(maxsize=1024)
def _model(written: Written) -> Model:
    model = as_model(written)
    for array in model:
        array.flags.writeable = False
    return model


def _misshapen(written: Written, observations: int) -> dict[str, str]:
    states = len(written.phi)
    shapes = {"pi": (1, states), "A": (states, states), "phi": (states, observations)}
    faults = {}
    for (name, (height, width)), rows in zip(shapes.items(), written, strict=True):
        if not rows:
            faults[name] = f"{_WORDS[name]} is missing."
        elif states and (len(rows) != height or any(len(row) != width for row in rows)):
            size = f"{width} entries" if name == "pi" else f"{height} rows of {width}"
            faults[name] = f"{_WORDS[name]} should have {size}, as phi has {states} states."
    return faults


def _faults(written: Written, observations: int) -> dict[str, str]:
    """Why each parameter is not that of a probability model."""
    faults = {}
    for name, rows in zip(_WORDS, written, strict=True):
        if any(not 0 <= entry.value <= 1 for row in rows for entry in row):
            faults[name] = f"{_WORDS[name]} has an entry outside 0 to 1."
        elif not all(map(sums_to_one, rows)):
            faults[name] = f"{_WORDS[name]} {'does not sum' if name == 'pi' else 'has a row that does not sum'} to 1."
    return faults | _misshapen(written, observations)


@lru_cache(maxsize=4096)
def _mark(answer: Written, key: Written, observations: tuple[str, ...]) -> Mark:
    shown = ("; ".join(" ".join(f"{entry.value:.4g}" for entry in row) for row in rows) for rows in answer)
    read = ", ".join(f"{name} = [{rows}]" for name, rows in zip(_WORDS, shown, strict=True))
    if answer == key:
        return Mark.of(1, read=read)
    if faults := _faults(answer, len(observations)):
        feedback = f"This is not a probability model. {' '.join(faults.values())}"
        if "phi" in _misshapen(answer, len(observations)):
            return Mark.of(0, feedback, read)
        usable = answer._replace(**{name: () for name in faults if name != "phi"})
        return Mark.of(credit(usable, key).score, feedback, read)
    found = difference(answer, _model(key))
    if found is None:
        return Mark.of(1, read=read)
    earned = credit(answer, key)
    sequence = ", ".join(observations[seen] for seen in found.sequence)
    figures = next(n for n in range(3, 18) if f"{found.answer:.{n}g}" != f"{found.key:.{n}g}")
    example = f"gives the sequence ({sequence}) the probability {found.answer:.{figures}g}, not {found.key:.{figures}g}"
    return Mark.of(earned.score, f"{earned.feedback} The model {example}.".strip(), read)

"""Reads the three parameters of a hidden Markov model, with the room that rounding leaves in each number."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeVar

from graders.base import Json, is_blank
from graders.entries import plain, read_entries, unwrapped
from graders.errors import Unreadable
from graders.numerals import read_number

T = TypeVar("T")

MAX_STATES = 64
MAX_LENGTH = 120_000
PLACES = 2
NOISE = 1e-9

_NAMES = {
    **dict.fromkeys(["pi", "π", "prior", "initial", "start"], "pi"),
    **dict.fromkeys(["a", "transition", "transitions"], "A"),
    **dict.fromkeys(["phi", "varphi", "φ", "phit", "φt", "b", "emission", "emissions"], "phi"),
    "states": "states",
}
_IDENTITY = re.compile(r"(?:a)?(?:the)?(?:i|id|identity(?:matrix)?|eye)(\d{0,3})")


class Entry(NamedTuple):
    """A probability as written. The one that was meant is less than `slack` away."""

    value: float
    slack: float = NOISE


Row = tuple[Entry, ...]
Rows = tuple[Row, ...]


class Written(NamedTuple):
    """Each parameter as rows, of which `pi` has one. One that was left blank has none."""

    pi: Rows
    A: Rows
    phi: Rows


def read_model(answer: Json, observations: int) -> Written:
    if len(str(answer)) > MAX_LENGTH:
        raise Unreadable(f"The model is longer than {MAX_LENGTH:,} characters.")
    named = {_NAMES.get(plain(name)): piece for name, piece in answer.items()} if isinstance(answer, dict) else {}
    if not named or None in named or len(named) != len(answer):
        raise Unreadable("The answer must name its pieces, once each: pi, A and phi.")
    pi = () if is_blank(named.get("pi")) else (_row(named["pi"]),)
    phi = _rows(named.get("phi"))
    states = len(pi[0]) if pi else len(phi)
    if isinstance(named.get("A"), str) and (identity := _IDENTITY.fullmatch(plain(named["A"]))):
        size = min(int(identity[1] or states), MAX_STATES)
        transitions = tuple(tuple(Entry(float(i == j)) for j in range(size)) for i in range(size))
    else:
        transitions = _upright(_rows(named.get("A")), states)
    return Written(pi, transitions, _upright(phi, observations))


@lru_cache(maxsize=4096)
def sums_to_one(row: Row) -> bool:
    return abs(sum(entry.value for entry in row) - 1) <= sum(entry.slack for entry in row)


def is_close(row: Iterable[Entry], true: Iterable[float]) -> bool:
    return all(abs(entry.value - number) < entry.slack for entry, number in zip(row, true, strict=True))


def _upright(rows: Rows, width: int) -> Rows:
    """The transpose, where only that has a distribution in each row."""

    def fits(candidate: Rows) -> bool:
        return all(len(row) == width and sums_to_one(row) for row in candidate)

    if fits(rows) or len(set(map(len, rows))) != 1:
        return rows
    columns = tuple(zip(*rows, strict=True))
    return columns if fits(columns) or len(rows) == width != len(columns) else rows


def _rows(answer: Json) -> Rows:
    if is_blank(answer):
        return ()
    return _listed([row for row in answer if not is_blank(row)] if isinstance(answer, list) else answer, _row)


def _row(answer: Json) -> Row:
    if isinstance(answer, list) and len(answer) == 1 and isinstance(answer[0], (list, str)):
        answer = answer[0]
    return _listed(answer, _entry)


def _listed(answer: Json, read: Callable[[Json], T]) -> tuple[T, ...]:
    if isinstance(answer, list):
        if len(answer) > MAX_STATES:
            raise Unreadable(f"The model has more than {MAX_STATES} states.")
        return tuple(map(read, answer))
    if isinstance(answer, str):
        return _typed(answer, read)
    raise Unreadable("Give pi as a list of numbers, and A and phi as lists of rows.")


def _typed(text: str, read: Callable[[Json], T]) -> tuple[T, ...]:
    """A list typed on one line, whose length is not known."""
    if read is _entry:
        separators: Sequence[str] = (";", "&", ", ", ",", " ")
    else:
        separators = ("\\\\", "\n", ";", "],", "),", "]", ")")
    bare = text.strip().strip("[]()")
    for count in dict.fromkeys(bare.count(separator) + 1 for separator in separators):
        with suppress(Unreadable):
            if 1 < count <= MAX_STATES and None not in (found := read_entries(text, [""] * count, read)):
                return tuple(entry for entry in found if entry is not None)
    return (read(bare),)


def _entry(answer: Json) -> Entry:
    answer = unwrapped(answer)
    if isinstance(answer, (float, int)) or (isinstance(answer, str) and answer.strip()):
        return _number(answer)
    if is_blank(answer):
        raise Unreadable("A box of the model is empty. It may stand for 0, or have been forgotten.")
    raise Unreadable("An entry of the model is not a number.")


@lru_cache(maxsize=4096, typed=True)
def _number(typed: str | float) -> Entry:
    number = read_number(typed)[0]
    if abs(number) > 1e6:
        raise Unreadable("An entry of the model is far too large for a probability.")
    if number.denominator == 1 or re.search("/|frac", str(typed)):
        return Entry(float(number))
    places = next((places for places in range(PLACES, 9) if 10**places % number.denominator == 0), None)
    return Entry(float(number), 10.0**-places - NOISE if places else 10 * NOISE)

"""From text to what it means. Where habits differ, as over 1/2x, it gives every reading."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from graders.errors import Unreadable
from graders.formulas.forks import Doubt, Route
from graders.formulas.meaning import Reader
from graders.formulas.notation import plain
from graders.formulas.symbols import Symbols
from graders.formulas.tokens import Phrase, Token, tokenise
from graders.formulas.tree import Tree

MAX_READINGS = 64


class Reading(NamedTuple):
    tree: Tree
    doubt: Doubt | None = None


@cache
def _parser() -> Callable[[list[Token]], Phrase]:
    from graders.formulas.grammar import parse  # Lark is imported with the first formula, not with the graders.

    return parse


def readings(text: str, symbols: Symbols) -> tuple[Reading, ...]:
    """Every reading of plain notation. The first is the usual one, and each other says how likely it is."""
    found: dict[Tree, Doubt | None] = {}
    failure = None
    tried = 0
    for tokens in (pairings := tokenise(text, symbols)):
        try:
            phrase = _parser()(tokens)
        except Unreadable as error:
            failure = failure or error
            continue
        other_bars = [Doubt.POSSIBLE] if found else []
        routes = [Route()]
        for route in routes:
            tree = Reader(symbols, route).read(phrase)
            if not route.forks and len(pairings) == 1:
                return (Reading(tree),)
            found.setdefault(tree, min([route.forks[turn] for turn in route.turns] + other_bars, default=None))
            first_open = route.turns[-1] + 1 if route.turns else 0
            routes += [Route((*route.turns, turn)) for turn in range(first_open, len(route.forks))]
            if tried + len(routes) > MAX_READINGS:
                raise Unreadable("The formula can be read in too many ways: it needs more brackets.")
        tried += len(routes)
    if failure and not found:
        raise failure
    return tuple(Reading(*reading) for reading in found.items())


@lru_cache(maxsize=2048)
def as_written(text: str, symbols: Symbols) -> Tree:
    """The usual reading of an author's formula. A fault in it is the author's error."""
    try:
        return readings(plain(text), symbols)[0].tree
    except Unreadable as error:
        raise ValueError(f"Cannot read the formula '{text}'. {error}") from None

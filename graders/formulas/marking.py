"""The mark for an answer, whatever its sides and readings."""

from fractions import Fraction
from functools import lru_cache

from graders.errors import Unreadable
from graders.formulas.answers import Chain
from graders.formulas.comparison import Budget, Key
from graders.formulas.feedback import diagnose
from graders.formulas.forks import Doubt
from graders.formulas.reading import Reading
from graders.formulas.tree import Tree, walk
from graders.formulas.writing import as_text
from graders.mark import Mark, Status

_RESTATED = "This only names what was asked for. Work it out."


@lru_cache(maxsize=4096)
def mark_chain(key: Key, chain: Chain, partial: bool) -> Mark:
    steps = [side for side in chain if not _restates(side[0].tree, key)]
    if not steps:
        return Mark.of(0, _RESTATED)
    budget = Budget()
    try:
        *earlier, result = [_mark_side(key, side, partial, budget) for side in steps]
    except Unreadable as doubt:
        return Mark(Status.REVIEW, feedback=str(doubt), read=" = ".join(as_text(side[0].tree) for side in steps))
    if any(mark.full != result.full for mark in earlier):
        read = " = ".join(mark.read for mark in (*earlier, result))
        return Mark(Status.REVIEW, feedback="One side of the equation is right and another is wrong.", read=read)
    return result


def _restates(tree: Tree, key: Key) -> bool:
    """Whether it is a bare g'(z), where the key is that derivative worked out."""
    if tree.kind != "given" or not tree.name.endswith("'"):
        return False
    return not any(part.name == tree.name for part in walk(key.tree))


def _mark_side(key: Key, side: tuple[Reading, ...], partial: bool, budget: Budget) -> Mark:
    """The usual reading's mark, unless another reading might be what was meant and would change it."""
    usual, *others = side
    mark = _mark(key, usual.tree, partial, budget)
    for tree, doubt in others:
        if mark.full and doubt is not Doubt.EVEN:
            continue
        other = _mark(key, tree, partial, budget)
        if other.score > mark.score or (mark.full and not other.full):
            raise Unreadable(f"The answer can be read as {mark.read} or as {other.read}, and their marks differ.")
    return mark


def _mark(key: Key, tree: Tree, partial: bool, budget: Budget) -> Mark:
    difference = key.difference(tree, budget)
    if difference is None:
        return Mark.of(1, read=as_text(tree))
    fault = diagnose(key, tree, difference)
    return Mark.of(Fraction(1, 2) if partial and fault.scaled else 0, fault.feedback, as_text(tree))

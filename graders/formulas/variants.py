"""Formulas other than the key: slips that a student might make, and stock answers that show no work."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

import numpy as np

from graders.errors import Unreadable
from graders.formulas.comparison import Budget, Key
from graders.formulas.points import ORDINARY
from graders.formulas.tree import ONE, TWO, Tree, node, product, variables_in
from graders.formulas.writing import as_text, tidy

MAX_SLIPS = 12


@lru_cache(maxsize=512)
def slips(key: Key) -> tuple[str, ...]:
    """Wrong formulas that are one small step from the key."""
    tree, found = key.tree, []
    for slip in (node("minus", tree), node("product", TWO, tree), *islice(_altered(tree), MAX_SLIPS)):
        with suppress(Unreadable):
            if key.difference(slip, Budget()):
                found.append(as_text(tidy(slip)))
    return tuple(dict.fromkeys(found)) or (as_text(node("sum", tree, ONE)),)


def _altered(tree: Tree) -> Iterator[Tree]:
    """The formula with one sign flipped, or one factor, term or power forgotten."""
    parts = list(tree.parts)
    if tree.kind == "sum":
        yield node("sum", *parts[:-1], node("minus", parts[-1]))
        if len(parts) > 2:
            yield node("sum", *parts[:-1])
    elif tree.kind == "product":
        yield from (product(parts[:at] + parts[at + 1 :]) for at in range(len(parts)))
    elif tree.kind in ("fraction", "minus") or (tree.kind == "power" and parts[1].kind == "number"):
        yield parts[0]
    for at, part in enumerate(parts):
        yield from (tree._replace(parts=(*parts[:at], other, *parts[at + 1 :])) for other in _altered(part))


@lru_cache(maxsize=4096)
def is_stock(key: Key, tree: Tree) -> bool:
    """Whether the formula is, however it is written, a constant, a bare variable or a given function of one.

    One that has no value, or is not of the key's shape, cannot be carried on with either.
    """
    sample = key.scope.fixed
    evaluation = sample.evaluate(tree)
    value = evaluation.result.value
    if value.shape[-1] == 1 or value.ndim != key.fixed.result.value.ndim:
        return True
    usable = np.flatnonzero((~(sample.outside | evaluation.undefined))[:ORDINARY])
    variables = [Tree("variable", name) for name in sorted(variables_in(tree) | variables_in(key.tree))]
    functions = [name for name, count in key.scope.symbols.functions.items() if count == 1]
    givens = [Tree("given", name, (variable,)) for name in functions for variable in variables]
    stock = [sample.evaluate(each).result.value for each in (*variables, *givens)]
    shaped = [each[..., usable] for each in stock if each.shape == value.shape]
    value = value[..., usable]
    return any(np.allclose(value, each, rtol=1e-9, atol=1e-12) for each in (value[..., :1], *shaped))

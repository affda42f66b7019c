"""A formula once it has been read."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

MAX_EXACT_BITS = 4000


class Tree(NamedTuple):
    """One operation and its operands.

    With a name: `number`, `constant`, `variable`, `call` (a standard function), `given` (the question's own) and
    `test` (a comparison, `and` or `or`, worth 1 or 0). Without: `sum`, `minus`, `product`, `fraction`, `power`,
    `transpose`, `dot`, `outer` and `cases` (a value, its condition and perhaps the value otherwise).
    """

    kind: str
    name: str = ""
    parts: tuple["Tree", ...] = ()


ONE = Tree("number", "1")
TWO = Tree("number", "2")
E = Tree("constant", "e")


def node(kind: str, *parts: Tree) -> Tree:
    return Tree(kind, "", parts)


def call(name: str, *arguments: Tree) -> Tree:
    return Tree("call", name, arguments)


def product(factors: list[Tree]) -> Tree:
    return factors[0] if len(factors) == 1 else Tree("product", "", tuple(factors))


def walk(tree: Tree) -> Iterator[Tree]:
    waiting = [tree]
    while waiting:
        yield (found := waiting.pop())
        waiting += found.parts


def variables_in(tree: Tree) -> set[str]:
    return {found.name for found in walk(tree) if found.kind == "variable"}


def substitute(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    if tree.kind == "variable":
        return values.get(tree.name, tree)
    return tree._replace(parts=tuple(substitute(part, values) for part in tree.parts))


def rational(tree: Tree) -> Fraction | None:
    """The exact value, if arithmetic on fractions of a sane size gives one."""
    if tree.kind == "number":
        return Fraction(tree.name)
    if tree.kind not in ("sum", "minus", "product", "fraction", "power"):
        return None
    value = rational(tree.parts[0])
    for part in tree.parts[1:]:
        if value is None or (other := rational(part)) is None:
            return None
        bits = value.numerator.bit_length() + value.denominator.bit_length()
        if bits > MAX_EXACT_BITS:
            return None
        if tree.kind == "sum":
            value += other
        elif tree.kind == "product":
            value *= other
        elif tree.kind == "fraction":
            value = value / other if other else None
        elif other.denominator == 1 and bits * abs(other) <= MAX_EXACT_BITS and (value or other > 0):
            value **= other.numerator
        else:
            return None
    return -value if value and tree.kind == "minus" else value

"""Which parts of a formula are vectors, and which of the vectors in a product multiply each other."""

from enum import IntEnum
from itertools import pairwise

from graders.errors import Unreadable
from graders.formulas.forks import Doubt, Route
from graders.formulas.tree import Tree, node, product


class Shape(IntEnum):
    NUMBER = 0
    ROW = 1
    COLUMN = 2
    MATRIX = 3


def shape_of(tree: Tree, vectors: frozenset[str]) -> Shape:
    if not tree.parts or not vectors:
        return Shape.COLUMN if tree.kind == "variable" and tree.name in vectors else Shape.NUMBER
    if tree.kind == "outer":
        return Shape.MATRIX
    shape = max([shape_of(part, vectors) for part in tree.parts])
    if tree.kind == "dot":
        return Shape.COLUMN if shape is Shape.MATRIX else Shape.NUMBER
    if tree.kind == "transpose":
        return {Shape.ROW: Shape.COLUMN, Shape.COLUMN: Shape.ROW}.get(shape, shape)
    return Shape.NUMBER if tree.kind == "call" and tree.name in ("norm", "norm1") else shape


def multiply(factors: list[Tree], dotted: set[int], vectors: frozenset[str], route: Route) -> Tree:
    """The product of the factors, with inner products made explicit. `dotted` are those typed after a dot."""
    if not vectors or len(factors) == 1:
        return product(factors)
    placed = dict(enumerate(factors))
    shapes = {at: shape for at, factor in placed.items() if (shape := shape_of(factor, vectors))}
    while len(shapes) > 1:
        left, right, kind = _next_pair(shapes, dotted, route)
        placed[left] = node(kind, _untransposed(placed[left]), _untransposed(placed.pop(right)))
        del shapes[right]
        if shape := shape_of(placed[left], vectors):
            shapes[left] = shape
        else:
            del shapes[left]
    return product(list(placed.values()))


def _next_pair(shapes: dict[int, Shape], dotted: set[int], route: Route) -> tuple[int, int, str]:
    pairs = list(pairwise(shapes))
    for left, right in pairs:
        if shapes[left] in (Shape.ROW, Shape.MATRIX) and shapes[right] is Shape.COLUMN:
            return left, right, "dot"
    if Shape.MATRIX in shapes.values():
        raise Unreadable("The formula multiplies matrices, which cannot be checked.")
    marked = [(left, right) for left, right in pairs if right == left + 1 and right in dotted]
    if len(marked) == 1:
        return *marked[0], "dot"
    if len(pairs) > 1:
        return *pairs[route.turns_off(Doubt.EVEN)], "dot"
    is_outer = list(shapes.values()) == [Shape.COLUMN, Shape.ROW] and not route.turns_off(Doubt.POSSIBLE)
    return *pairs[0], "outer" if is_outer else "dot"


def _untransposed(tree: Tree) -> Tree:
    return tree.parts[0] if tree.kind == "transpose" else tree

"""What a question's symbols stand for, and their values at given points."""

import re
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter

import numpy as np

from graders.formulas.arithmetic import EXACT, FLOATS, Arithmetic, Array, Ball
from graders.formulas.evaluation import Definition, Evaluation, anywhere
from graders.formulas.points import coordinate
from graders.formulas.reading import as_written
from graders.formulas.symbols import Symbols, usual_spelling
from graders.formulas.tree import Tree, walk
from graders.formulas.vectors import shape_of

DIMENSION = 3

Names = tuple[str, ...]
Pairs = tuple[tuple[str, str], ...]

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9+-]+)*")
_SIGNATURE = re.compile(r"([^(']+)('*)\((.+)\)")


def _name(typed: str) -> str:
    if not _NAME.fullmatch(name := usual_spelling(typed)):
        raise ValueError(f"'{typed}' cannot be the name of a symbol. Use letters and an index, as in w13 or eta_t.")
    return name


def _signature(typed: str) -> tuple[str, Names]:
    if not (found := _SIGNATURE.fullmatch(typed.strip())):
        raise ValueError(f"Name the function '{typed}' with its arguments, as in g(z).")
    return _name(found[1]) + found[2], tuple(map(_name, found[3].split(",")))


class Scope:
    def __init__(
        self, variables: Names, vectors: Names, functions: Pairs, equal: Pairs, positive: Names, where: str
    ) -> None:
        texts = {_name(name): text for name, text in equal}
        self.names = list(dict.fromkeys([*map(_name, vectors), *map(_name, variables), *texts]))
        bodies = {_signature(signature): body for signature, body in functions}
        arguments = {name: len(parameters) for name, parameters in bodies}
        self.symbols = Symbols(self.names, map(_name, vectors), arguments)
        self.functions = {
            name: Definition(parameters, as_written(body, self._symbols_within(parameters)))
            for (name, parameters), body in bodies.items()
        }
        self.equal = {name: as_written(text, self.symbols) for name, text in texts.items()}
        self._order_definitions()

        #: Where each free variable is among the coordinates of a point.
        self.rows: dict[str, int | slice] = {}
        self.height = 0
        for name in sorted(set(self.names) - set(texts)):
            is_vector = name in self.symbols.vectors
            self.rows[name] = slice(self.height, self.height + DIMENSION) if is_vector else self.height
            self.height += DIMENSION if is_vector else 1
        self.positive = list(map(_name, positive))
        if unknown := set(self.positive) - set(self.rows):
            raise ValueError(f"Only a free variable can be positive, and '{min(unknown)}' is none.")
        self.where = as_written(where, self.symbols) if where else None

    def _symbols_within(self, parameters: Names) -> Symbols:
        return Symbols([*self.names, *parameters], self.symbols.vectors - set(parameters), self.symbols.functions)

    def _order_definitions(self) -> None:
        """Puts the equal quantities in an order in which they can be worked out."""
        needs = {name: _names_in(tree) for name, tree in self.equal.items()}
        needs |= {name: _names_in(body) - set(parameters) for name, (parameters, body) in self.functions.items()}
        self._needs = needs
        try:
            order = list(TopologicalSorter(needs).static_order()) if needs else []
        except CycleError as error:
            raise ValueError(f"The definition of '{error.args[1][0]}' depends on itself.") from None
        self.equal = {name: self.equal[name] for name in order if name in self.equal}
        for name, tree in self.equal.items():
            if bool(shape_of(tree, self.symbols.vectors)) != (name in self.symbols.vectors):
                raise ValueError(f"List '{name}' among the vectors if, and only if, its definition is a vector.")

    def depends_on(self, tree: Tree) -> set[str]:
        """Every name in the formula, and in the definitions of those names."""
        found = _names_in(tree)
        waiting = list(found)
        while waiting:
            new = self._needs.get(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return found

    @cached_property
    def fixed(self) -> "Sample":
        return Sample(self, np.array([coordinate(row) for row in range(max(self.height, 1))]))


def _names_in(tree: Tree) -> set[str]:
    return {part.name for part in walk(tree) if part.kind in ("variable", "given")}


scope_for = lru_cache(maxsize=512)(Scope)


class Sample:
    """The values of a question's symbols at some points. `outside` marks the points that the question rules out."""

    def __init__(self, scope: Scope, points: Array, arithmetic: Arithmetic = FLOATS) -> None:
        for name in scope.positive:
            points[scope.rows[name]] = abs(points[scope.rows[name]])
        self.scope, self.points, self.arithmetic = scope, points, arithmetic
        placed = arithmetic.place(points)
        sizes = abs(placed)
        self.values = {name: Ball(placed[row], sizes[row], EXACT) for name, row in scope.rows.items()}
        self.outside = np.zeros(points.shape[1], dtype=bool)
        self.definitions: list[Evaluation] = []
        self._calls: dict[Tree, Evaluation] = {}
        for name, tree in scope.equal.items():
            self.values[name] = self._define(tree)
        if scope.where:
            region = self._define(scope.where)
            self.outside |= anywhere((region.value == 0) | ~(region.error < 0.5))

    def _define(self, tree: Tree) -> Ball:
        evaluation = self.evaluate(tree)
        self.definitions.append(evaluation)
        self.outside |= evaluation.undefined
        return evaluation.result

    @np.errstate(all="ignore")
    def evaluate(self, tree: Tree) -> Evaluation:
        return Evaluation(tree, self.values, self.scope.functions, self.arithmetic, self._calls)

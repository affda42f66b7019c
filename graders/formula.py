"""A formula, right when it equals the key wherever the key is defined."""

import dataclasses
from functools import lru_cache
from random import Random
from typing import ClassVar

from graders.base import Givens, Grader, Json
from graders.errors import Unreadable
from graders.fields import Box
from graders.formulas.answers import Chain, read_chain
from graders.formulas.comparison import Key
from graders.formulas.expression import Expression
from graders.formulas.marking import mark_chain
from graders.formulas.reading import as_written
from graders.formulas.scope import Scope, scope_for
from graders.formulas.tree import Tree
from graders.formulas.variants import is_stock, slips
from graders.formulas.writing import as_tex, as_text, tex_name
from graders.mark import Mark
from graders.notation import listed

__all__ = ["Expression", "Formula"]


@dataclasses.dataclass
class Formula(Grader):
    """`Formula("4*(y-t)", variables=["y", "t"]).grade("4(y-t)")`.

    `functions` are the question's own, as `{"g(z)": "1/(1+exp(-z))"}`. `equal` names quantities that follow from the
    variables, as `{"y": "g(z)"}`. `positive` variables are above zero, and `where` is a condition that limits judging
    to a region. With `partial`, a flipped sign or a constant factor earns half.
    """

    variables: list[str] = dataclasses.field(default_factory=list)
    _: dataclasses.KW_ONLY
    vectors: list[str] = dataclasses.field(default_factory=list)
    functions: dict[str, str] = dataclasses.field(default_factory=dict)
    equal: dict[str, str] = dataclasses.field(default_factory=dict)
    positive: list[str] = dataclasses.field(default_factory=list)
    where: str = ""
    label: str = ""
    partial: bool = False

    carries: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if any(isinstance(names, str) for names in (self.variables, self.vectors, self.positive)):
            raise ValueError('Give the names of variables as a list, as in variables=["y", "t"].')
        self.key = _text(self.key)
        self.variables, self.vectors, self.positive = list(self.variables), list(self.vectors), list(self.positive)
        self.functions = {name: _text(body) for name, body in self.functions.items()}
        self.equal = {name: _text(body) for name, body in self.equal.items()}

    def _scope(self) -> Scope:
        functions, equal = tuple(self.functions.items()), tuple(self.equal.items())
        return scope_for((*self.variables,), (*self.vectors,), functions, equal, (*self.positive,), self.where)

    def _tree(self) -> Tree:
        return as_written(self.key, self._scope().symbols)

    def _key(self) -> Key:
        return _compiled(self.key, self._scope())

    def read(self, answer: Json) -> Chain:
        if isinstance(answer, bool) or not isinstance(answer, str | int | float):
            raise Unreadable("The answer is not a formula.")
        if not isinstance(answer, str) and not abs(answer) < 1e99:
            raise Unreadable("The answer is too large.")
        return read_chain(str(answer), self._scope().symbols)

    def judge(self, reading: Chain) -> Mark:
        return mark_chain(self._key(), reading, self.partial)

    def field(self) -> Box:
        scope = self._scope()
        functions = [f"{name}({', '.join(each.parameters)})" for name, each in scope.functions.items()]
        return Box("formula", self.label, [*scope.names, *functions])

    def show(self) -> str:
        return _shown(self._tree())

    def hint(self) -> str:
        return _hint(self._scope())

    def slip(self, rng: Random) -> str:
        return rng.choice(slips(self._key()))

    def value(self) -> Expression:
        return _expression(self._tree())

    def carry(self, reading: Chain, givens: Givens, *, unrounded: bool) -> Expression:
        if not reading or self.judge(reading).full or is_stock(self._key(), reading[-1][0].tree):
            return self.value()
        return _expression(reading[-1][0].tree)


def _text(formula: object) -> str:
    return formula.text if isinstance(formula, Expression) else str(formula)


@lru_cache(maxsize=2048)
def _compiled(text: str, scope: Scope) -> Key:
    return Key(as_written(text, scope.symbols), scope)


@lru_cache(maxsize=2048)
def _shown(tree: Tree) -> str:
    return f"${as_tex(tree)}$"


@lru_cache(maxsize=2048)
def _expression(tree: Tree) -> Expression:
    return Expression(as_text(tree))


@lru_cache(maxsize=512)
def _hint(scope: Scope) -> str:
    vectors = [name for name in scope.names if name in scope.symbols.vectors]
    groups = [
        *(f"${tex_name(name)}$" for name in scope.names if name not in vectors),
        _listed("the function", list(scope.functions)),
        _listed("the vector", vectors),
    ]
    named = [group for group in groups if group]
    return f"You may use {listed(named)}." if named else "Give the exact value."


def _listed(noun: str, names: list[str]) -> str:
    return f"{noun}{'s' * (len(names) > 1)} {listed([f'${tex_name(name)}$' for name in names])}" if names else ""

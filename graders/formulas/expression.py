"""A formula as a value in a solver."""

from dataclasses import dataclass
from functools import lru_cache

from graders.formulas.reading import as_written
from graders.formulas.symbols import Symbols, usual_spelling
from graders.formulas.tree import Tree, substitute
from graders.formulas.writing import as_tex, as_text, tidy


@dataclass(frozen=True, slots=True, init=False)
class Expression:
    """A formula that can go into a later key, as `f"2*{expression}"`, or into the working, as `expression.tex()`.

    It knows no question, so every word is one symbol and `g(z)` is a function: write products with `*` or a space.
    """

    text: str

    def __init__(self, text: "str | float | Expression") -> None:
        object.__setattr__(self, "text", _substituted(str(text), ()))

    def __str__(self) -> str:
        return f"({self.text})"

    def at(self, **values: "str | float | Expression") -> "Expression":
        """The formula with other formulas in place of its variables, all at once."""
        return Expression(_substituted(self.text, tuple((name, str(value)) for name, value in values.items())))

    def tex(self, *, factor: bool = False) -> str:
        """LaTeX, without dollars. As a `factor`, it has brackets where a product would need them."""
        return _tex(self.text, factor)


@lru_cache(maxsize=256)
def _any_symbols(variables: tuple[str, ...] = ()) -> Symbols:
    return Symbols(variables, free=True)


def _read(text: str) -> Tree:
    return as_written(text, _any_symbols())


@lru_cache(maxsize=4096)
def _substituted(text: str, values: tuple[tuple[str, str], ...]) -> str:
    trees = {usual_spelling(name): _read(value) for name, value in values}
    return as_text(tidy(substitute(as_written(text, _any_symbols(tuple(trees))), trees)))


@lru_cache(maxsize=4096)
def _tex(text: str, factor: bool) -> str:
    return as_tex(_read(text), factor=factor)

"""A whole typed answer: a label, a formula, or a chain of them."""

import re
from functools import lru_cache

from graders.errors import Unreadable
from graders.formulas.notation import BREAK, plain, sides
from graders.formulas.reading import Reading, readings
from graders.formulas.symbols import Symbols
from graders.formulas.tree import Tree

#: The readings of each side that is a formula. There are none if the answer only names what was asked for.
Chain = tuple[tuple[Reading, ...], ...]

_NAME = r"[A-Za-z][\w{},]*"
_OF = r"(?:\([\w{}, ]*\))?"
_TOP, _BOTTOM = rf"(?:[d∂]|partial|del)\s*(?:{_NAME}{_OF})?", rf"(?:[d∂]|partial|del)\s*{_NAME}"
_DERIVATIVE = re.compile(
    rf"(?:\(?{_TOP}\)?\s*/\s*\(?{_BOTTOM}\)?|frac\s*\{{{_TOP}\}}\s*\{{{_BOTTOM}\}})\s*(?:{_NAME}{_OF})?"
    rf"|(?:∇|nabla|grad)[\w{{}}]*\s*(?:{_NAME})?{_OF}"
)
_PRIMED = re.compile(rf"({_NAME}'+)(\([\w{{}}, ]*\))?")
_UPDATE = re.compile(r"([\w{}]+)\s*([-+])=([^=]+)")


@lru_cache(maxsize=8192)
def read_chain(text: str, symbols: Symbols) -> Chain:
    text = plain(text)
    if "=" in text and (update := _UPDATE.fullmatch(text)):
        text = f"{update[1]} {update[2]} ({update[3]})"
    written = sides(text)
    *steps, result = [side for side in written if not _names_a_derivative(side, symbols)] or [None]
    if result is None:
        return ()
    chain = []
    for step in steps:
        try:
            found = readings(step, symbols)
        except Unreadable:
            continue  # A label, or a step such as dE/dy * dy/dw.
        if step is not written[0] or not _is_label(found[0].tree):
            chain.append(found)
    return (*chain, readings(result, symbols))


def _names_a_derivative(side: str, symbols: Symbols) -> bool:
    side = side.replace(BREAK, "")
    if "'" in side and (primed := _PRIMED.fullmatch(side)):
        name = primed[1].rstrip("'")
        return primed[1] not in symbols.functions and name not in symbols.vectors
    return not ("d" in symbols.own and side.startswith(("d", "(d", "frac{d"))) and bool(_DERIVATIVE.fullmatch(side))


def _is_label(tree: Tree) -> bool:
    """Whether it is a name such as w or g(z), which before an equals sign says what is being given."""
    if tree.kind in ("call", "given"):
        return all(part.kind == "variable" for part in tree.parts)
    return tree.kind in ("variable", "constant")

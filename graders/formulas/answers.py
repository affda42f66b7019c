"""A whole typed answer: a label, a formula, or a chain of them."""

import re
from contextlib import suppress
from functools import lru_cache

from graders.errors import Unreadable
from graders.formulas.notation import BREAK, plain, sides
from graders.formulas.reading import Reading, readings
from graders.formulas.symbols import Symbols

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
_LABEL = re.compile(rf"{_NAME}'*(?:\^[({{]+[a-z]\+1[)}}]+)?{_OF}")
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
        if step is not written[0] or not _LABEL.fullmatch(step.replace(BREAK, "")):
            with suppress(Unreadable):  # A step such as dE/dy * dy/dw cannot be checked.
                chain.append(readings(step, symbols))
    return (*chain, readings(result, symbols))


def _names_a_derivative(side: str, symbols: Symbols) -> bool:
    side = side.replace(BREAK, "")
    if "'" in side and (primed := _PRIMED.fullmatch(side)):
        name = primed[1].rstrip("'")
        return primed[1] not in symbols.functions and name not in symbols.vectors
    return not ("d" in symbols.own and side.startswith(("d", "(d", "frac{d"))) and bool(_DERIVATIVE.fullmatch(side))

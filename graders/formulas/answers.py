"""A whole typed answer: a label, a formula, or a chain of them."""

import re
from functools import lru_cache

from graders.errors import Unreadable
from graders.formulas.notation import BREAK, greek_in, plain, sides
from graders.formulas.reading import Reading, readings
from graders.formulas.symbols import Symbols

#: The readings of each side that is a formula. There are none if the answer only names what was asked for.
Chain = tuple[tuple[Reading, ...], ...]

_NAME = r"[A-Za-z][\w{},]*"
_OF = r"(?:\([\w{}, ]*\))?"
_TOP, _BOTTOM = rf"(?:[d∂]|partial|del)\s*(?:{_NAME}{_OF})?", rf"(?:[d∂]|partial|del)\s*{_NAME}"
_DERIVATIVE = re.compile(
    rf"(?:\(?{_TOP}\)?\s*/\s*\(?{_BOTTOM}\)?|frac\s*\{{{_TOP}\}}\s*\{{{_BOTTOM}\}})\s*(?:{_NAME}{_OF})?"
    rf"|(?:∇|nabla|grad)[\w{{}}]*\s*(?:{_NAME})?{_OF}|{_NAME}'+{_OF}"
)
_LABEL = re.compile(rf"{_NAME}'*(?:\^[({{]+[a-z]\+1[)}}]+)?{_OF}|{_DERIVATIVE.pattern}")
_UPDATE = re.compile(r"([\w{}]+)\s*([-+])=([^=]+)")


@lru_cache(maxsize=8192)
def read_chain(text: str, symbols: Symbols) -> Chain:
    typed, text = text, plain(text)
    # Spelt out, ξ would pass for x_i, and η for e t a.
    strangers = sorted(name for name in greek_in(typed) - {"pi", "sigma"} if not _has(symbols, name))
    if "=" in text and (update := _UPDATE.fullmatch(text)):
        text = f"{update[1]} {update[2]} ({update[3]})"
    written = sides(text)
    if len(written) > 1 and _LABEL.fullmatch(written[0].replace(BREAK, "")) and not _is_derivative(written[-1]):
        del written[0]
    chain, failure = [], None
    for side in written:
        try:
            for name in strangers:
                if re.search(rf"(?<![A-Za-z]){name}(?![a-z])", side):
                    raise Unreadable(f"The Greek letter {name} is not a symbol of this question.")
            chain.append(readings(side, symbols))
            failure = None
        except Unreadable as error:
            # An earlier step such as dE/dy * dy/dw cannot be checked and need not be, but the result must.
            failure = failure if _is_derivative(side) else error
    if failure:
        raise failure
    return tuple(chain)


def _has(symbols: Symbols, letter: str) -> bool:
    return any(letter.lower() in name.lower() for name in symbols.own)


def _is_derivative(side: str) -> bool:
    return bool(_DERIVATIVE.fullmatch(side.replace(BREAK, "")))

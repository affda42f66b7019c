"""Cuts plain notation into tokens, and works out which bars open and which close."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from graders.errors import Unreadable
from graders.formulas.functions import ARGUMENTS
from graders.formulas.notation import BREAK
from graders.formulas.symbols import Symbols

MAX_TOKENS = 600
MAX_BARS = 24
MAX_DIGITS = 100
MAX_EXPONENT = 1000

#: Its kind, its text, and whether a space comes before it.
Token = tuple[str, str, bool]

THOUSANDS_OR_DECIMAL = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_TOKEN = re.compile(
    rf"(\s*){BREAK}*(?:"
    r"((?:[0-9]+(?:\.[0-9]+|,[0-9]++(?!\.[0-9])|\.(?![A-Za-z.]))?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|([Ll]og(?=_)|root(?=_)|[A-Za-z](?:[A-Za-z0-9]|_[A-Za-z0-9]|_\{[A-Za-z0-9, +-]+\})*)"
    r"|(\^\s*(?:T|\{T\}|\(T\))(?!anh?)|\.T|[<>]=?|\S))"
)
_SIGNS = {
    **dict.fromkeys("([{", "open"),
    **dict.fromkeys(")]}", "close"),
    **dict.fromkeys("+-", "sign"),
    **dict.fromkeys("*/·@", "operator"),
    **dict.fromkeys(("<", ">", "<=", ">="), "relation"),
    **{"^": "caret", "_": "under", "|": "bar", ",": "comma", ";": "else", "&": "if", "'": "transpose"},
}
_ENDS_OPERAND = frozenset(("number", "variable", "constant", "close", "transpose", "bar_close"))
_ANGLES = re.compile(r"<((?:(?! if )[^<>,=])+),([^<>,=]+)>")
_UPPER_INDEX = re.compile(r"([A-Za-z]+)\^(?:\{\(([ijknt](?:-1)?)\)\}|\(([ijknt](?:-1)?)\))")
_FULL_STOP_AS_DOT = re.compile(r"(?<=[a-z])\.(?=[a-z])")
_TWO_LINES = re.compile(r"[\w)] *\n\s*[\w(]")
_LOG_BASE = re.compile(r"log(?!2\(|10\()([0-9]+)(?=\()")
_NUMBERED_LOG = re.compile(r"log(2|10)(?![0-9]|\s*[(|{^]|\s+\w)")


@dataclass(slots=True)
class Phrase:
    """A token or a rule of the grammar. `spaced` says whether a space comes before it."""

    kind: str
    text: str
    spaced: bool
    parts: list[Any]


def tokenise(text: str, symbols: Symbols) -> list[list[Token]]:
    """The tokens, once for each way in which the bars pair up, the likeliest first."""
    if "\n" in text and _TWO_LINES.search(text.replace("\r", "")):
        raise Unreadable("The answer has several lines, which may be separate statements.")
    tokens = _scan(_respell(text, symbols), symbols)
    if len(tokens) > MAX_TOKENS:
        raise Unreadable(f"The formula has more than {MAX_TOKENS} symbols.")
    if "|" not in text:
        return [tokens]
    bars = [index for index, token in enumerate(tokens) if token[0] == "bar"]
    if len(bars) > MAX_BARS:
        raise Unreadable(f"The formula has more than {MAX_BARS} bars.")
    if pairings := list(islice(_pair_bars(tokens, bars, 0), 16)):
        return pairings
    raise Unreadable("The bars | do not pair up.")


def _respell(text: str, symbols: Symbols) -> str:
    """Settles the spellings whose meaning depends on the question's symbols, or on what follows."""

    def lower_index(found: re.Match[str]) -> str:
        index = found[2] or found[3]
        is_power = symbols.free or (index[0] in symbols.own and found[1] not in symbols.vectors)
        return found[0] if is_power else f"{found[1]}_{{{index}}}"

    if "(" in text and "^" in text:
        text = _UPPER_INDEX.sub(lower_index, text)
    if "<" in text and (symbols.vectors or symbols.free):
        text = _ANGLES.sub(rf"{BREAK}dot(\1,\2)", text)
    if "." in text and symbols.vectors:
        text = _FULL_STOP_AS_DOT.sub("·", text)
    if len(symbols.functions) == 1 and len(symbols.own) == 2:
        text = _with_argument(text, *symbols.own)
    if "E^" in text and "E" not in symbols.own and not symbols.free:
        text = text.replace("E^", "e^")
    return _NUMBERED_LOG.sub(r"log \1", _LOG_BASE.sub(r"log_\1", text)) if "log" in text else text


def _with_argument(text: str, function: str, variable: str) -> str:
    """With no z in sight, and a g that has no brackets, g(1 + g) is g(z)(1 + g(z))."""
    name = rf"(?<![A-Za-z]){re.escape(function)}(?![\w'])"
    if variable.lower() in text.lower() or not re.search(rf"{name}(?!(?:\^\S+?)?\s*[(\[{{])", text):
        return text
    return re.sub(name, f"{function}({variable})", text)


def _scan(text: str, symbols: Symbols) -> list[Token]:
    tokens: list[Token] = []
    indices: dict[str, str] = {}
    takes_commas = [False]  # For each open bracket; elsewhere a comma between digits is a decimal comma.
    last: Token = ("", "", False)
    for space, number, word, sign in _TOKEN.findall(text):
        spaced = bool(space)
        if word:
            for kind, name in symbols.split(word, indices):
                if kind == "else" and last[0] == "if":
                    tokens.pop()
                elif not (kind == last[0] and kind in ("if", "else")):
                    if kind == "if" and last[0] in ("comma", "else"):
                        tokens.pop()
                    tokens.append((kind, name, spaced))
                spaced = False
        elif number:
            if last[0] == "number" and not (len(tokens) > 1 and tokens[-2][0] in ("caret", "under", "frac")):
                raise Unreadable(f"Nothing stands between the numbers {last[1]} and {number[:20]}.")
            if "," in number and takes_commas[-1]:
                if [token[1] for token in tokens[-2:-1]] == ["log"]:
                    raise Unreadable(f"The comma in log({number}) may be a decimal comma or come before a base.")
                first, second = number.split(",")
                tokens += [_number(first, spaced), ("comma", ",", False), _number(second, False)]
            else:
                tokens.append(_number(number, spaced))
        elif kind := _SIGNS.get(sign, ""):
            if kind == "sign" and last[0] == "sign":
                if len(tokens) == 1 and sign != last[1]:
                    raise Unreadable("The answer starts with both a plus and a minus.")
                tokens[-1] = ("sign", "+" if sign == last[1] else "-", last[2])
            elif sign == "'" and (last[0] in ("given", "call") or (symbols.free and last[0] == "variable")):
                tokens[-1] = (last[0], last[1] + "'", last[2])
            else:
                if kind == "open":
                    if symbols.free and last[0] == "variable" and sign == "(" and not spaced:
                        last = tokens[-1] = last if last[1] in symbols.own else ("given", *last[1:])
                    takes_commas.append(last[1] in ARGUMENTS or symbols.functions.get(last[1], 1) > 1)
                elif kind == "close" and len(takes_commas) > 1:
                    takes_commas.pop()
                elif kind == "if" and last[0] == "comma":
                    tokens.pop()
                elif kind == "comma" and not takes_commas[-1] and any(token[0] == "if" for token in tokens):
                    kind = "else"
                tokens.append((kind, sign, spaced))
        elif sign[0] == "^" and "T" in symbols.own:
            tokens += [("caret", "^", spaced), ("variable", "T", False)]
        elif len(sign) > 1:
            tokens.append(("transpose", "T", spaced))
        elif sign != BREAK:
            raise Unreadable(f"The sign {sign!r} has no meaning in a formula.")
        last = tokens[-1] if tokens else last
    return _without_idle_else(tokens) if "else" in text or "otherwise" in text else tokens


def _without_idle_else(tokens: list[Token]) -> list[Token]:
    """In `a if c, b otherwise` the last word adds nothing."""
    following = [token[0] for token in tokens[1:]] + ["close"]
    return [token for token, after in zip(tokens, following, strict=False) if (token[0], after) != ("else", "close")]


def _number(text: str, spaced: bool) -> Token:
    if len(text) > 4:
        digits, _, exponent = text.lower().partition("e")
        if len(text) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_EXPONENT:
            raise Unreadable(f"The number {text[:20]} is too long or too large.")
        if THOUSANDS_OR_DECIMAL.fullmatch(digits) and not exponent:
            raise Unreadable(f"The comma in {text} may be a decimal comma or mark thousands.")
    text = text.replace(",", ".").rstrip(".").lower()
    return ("number", f"0{text}" if text[0] == "." else text, spaced)


def _pair_bars(tokens: list[Token], bars: list[int], depth: int) -> Iterator[list[Token]]:
    if not bars:
        if depth == 0:
            yield tokens
        return
    at = bars[0]
    if depth and tokens[at - 1][0] in _ENDS_OPERAND:
        yield from _pair_bars([*tokens[:at], ("bar_close", "|", False), *tokens[at + 1 :]], bars[1:], depth - 1)
    if depth + 1 < len(bars):
        yield from _pair_bars(tokens, bars[1:], depth + 1)

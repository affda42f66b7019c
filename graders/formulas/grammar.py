"""The grammar. It keeps a product as it was typed, since only `meaning` can tell what binds to what in 1/2x."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any

from lark import Lark, UnexpectedToken
from lark import Token as LarkToken
from lark.lexer import Lexer

from graders.errors import Unreadable
from graders.formulas.tokens import Phrase, Token

# Written out in place, not as rules of their own: that spares the parser more than half of its steps.
_ATOM = "(LEAF | atom)"
_FACTOR = "(LEAF | atom | factor)"
_SIGNED = "(LEAF | atom | factor | signed)"
_VALUE = "(sum | test | cases)"

GRAMMAR = f"""
?start: {_VALUE}
cases: (sum | test) _IF (sum | test) (_ELSE {_VALUE})?
test: (sum | test) RELATION sum
sum: SIGN? {_FACTOR}
   | sum SIGN {_FACTOR}                        -> next_term
   | sum {_FACTOR}                             -> next_factor
   | sum OPERATOR {_SIGNED}                    -> next_factor
signed: SIGN {_FACTOR}
factor: {_ATOM} _CARET {_SIGNED}               -> power
      | (FUNCTION | head) {_SIGNED}            -> apply
head: FUNCTION (base | base? exponent)
base: _UNDER {_ATOM}
exponent: _CARET SIGN? {_ATOM}
atom: OPEN {_VALUE} (_COMMA start)* _CLOSE     -> group
    | BAR {_VALUE} _BAR_CLOSE base?            -> bars
    | FRAC {_ATOM} {_ATOM}                     -> frac
    | {_ATOM} TRANSPOSE                        -> transpose
"""
_TERMINALS = {
    **dict.fromkeys(("number", "variable", "constant"), "LEAF"),
    **dict.fromkeys(("call", "given"), "FUNCTION"),
    **{kind: kind.upper() for kind in ("sign", "operator", "relation", "open", "bar", "frac", "transpose")},
    **{kind: f"_{kind.upper()}" for kind in ("if", "else", "caret", "under", "comma", "close", "bar_close")},
}


def _opened(kind: str) -> Callable[[list[Phrase]], Phrase]:
    return lambda parts: Phrase(kind, parts[0].text, parts[0].spaced, parts[1:])


def _joined(kind: str) -> Callable[[list[Phrase]], Phrase]:
    return lambda parts: Phrase(kind, "", parts[0].spaced, parts)


def _next_term(parts: list[Phrase]) -> Phrase:
    parts[0].parts += parts[1:]
    return parts[0]


def _next_factor(parts: list[Phrase]) -> Phrase:
    terms = parts[0].parts
    if terms[-1].kind == "product":
        terms[-1].parts += parts[1:]
    else:
        terms[-1] = Phrase("product", "", terms[-1].spaced, [terms[-1], *parts[1:]])
    return parts[0]


class _Builder:
    """Lark calls these as it parses, so no parse tree is built in between."""

    def __init__(self) -> None:
        rules: dict[str, Callable[[Any], Any]] = {kind: _opened(kind) for kind in ("group", "bars", "frac", "signed")}
        joined = ("cases", "test", "sum", "power", "apply", "head", "base", "exponent", "transpose")
        rules |= {kind: _joined(kind) for kind in joined} | {"next_term": _next_term, "next_factor": _next_factor}
        rules |= {terminal: attrgetter("value") for terminal in _TERMINALS.values() if terminal[0] != "_"}
        vars(self).update(rules)


@lru_cache(maxsize=4096)
def _lark_token(token: Token) -> LarkToken:
    return LarkToken(_TERMINALS[token[0]], Phrase(*token, []))


class _ReadyTokens(Lexer):
    def __init__(self, _settings: object) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[LarkToken]:  # type: ignore[override]
        return map(_lark_token, tokens)


@cache
def _parser() -> Any:
    # Lark hands a token to the builder only if its terminal has a pattern, though no pattern is ever matched.
    terminals = "".join(f'{name}: "{name}"\n' for name in sorted(set(_TERMINALS.values())))
    # The tables are kept beside the bytecode, where only those who could change the code can change them.
    kept = str(Path(__file__).parent / "__pycache__" / "grammar.lark")
    return Lark(GRAMMAR + terminals, parser="lalr", lexer=_ReadyTokens, transformer=_Builder(), cache=kept)


def parse(tokens: list[Token]) -> Phrase:
    try:
        phrase: Phrase = _parser().parse(tokens)
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise Unreadable("The formula ends too soon: a bracket or a term is missing.") from None
        raise Unreadable(f"The formula cannot be read at '{error.token.value.text}'.") from None
    return phrase

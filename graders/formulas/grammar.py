"""The grammar. It keeps a product as it was typed, since only `reading` can tell what binds to what in 1/2x."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from lark import Lark, UnexpectedToken
from lark import Token as LarkToken
from lark.lexer import Lexer

from graders.errors import Unreadable
from graders.formulas.tokens import Token

GRAMMAR = """
?value: test
      | test _IF test (_ELSE value)?          -> cases
?test: sum
     | test RELATION sum                      -> test
sum: product                                  -> first_term
   | SIGN product                             -> first_term
   | sum SIGN product                         -> more
product: factor                               -> first_factor
       | product factor                       -> more
       | product OPERATOR signed              -> more
?signed: factor
       | SIGN signed                          -> signed
?factor: atom
       | atom _CARET signed                   -> power
       | head signed                          -> apply
head: FUNCTION base exponent
base: (_UNDER atom)?                          -> optional
exponent: (_CARET SIGN? atom)?                -> optional
?atom: LEAF
     | OPEN value (_COMMA value)* _CLOSE      -> group
     | BAR value _BAR_CLOSE (_UNDER atom)?    -> bars
     | FRAC atom atom                         -> frac
     | atom TRANSPOSE                         -> transpose
"""
_TERMINALS = {
    **dict.fromkeys(("number", "variable", "constant"), "LEAF"),
    **dict.fromkeys(("call", "given"), "FUNCTION"),
    **{kind: kind.upper() for kind in ("sign", "operator", "relation", "open", "bar", "frac", "transpose")},
    **{kind: f"_{kind.upper()}" for kind in ("if", "else", "caret", "under", "comma", "close", "bar_close")},
}


class Phrase(NamedTuple):
    """A token or a rule of the grammar. `spaced` says whether a space comes before it."""

    kind: str
    text: str
    spaced: bool
    parts: list[Any]


def _opened(kind: str) -> Callable[[list[Phrase]], Phrase]:
    return lambda parts: Phrase(kind, parts[0].text, parts[0].spaced, parts[1:])


def _joined(kind: str) -> Callable[[list[Phrase]], Phrase]:
    return lambda parts: Phrase(kind, "", parts[0].spaced, parts)


def _more(parts: list[Phrase]) -> Phrase:
    parts[0].parts.extend(parts[1:])
    return parts[0]


class _Builder:
    """Lark calls these as it parses, so no parse tree is built in between."""

    def __init__(self) -> None:
        rules: dict[str, Callable[[Any], Any]] = {kind: _opened(kind) for kind in ("group", "bars", "frac", "signed")}
        rules |= {kind: _joined(kind) for kind in ("cases", "test", "power", "apply", "head", "transpose")}
        rules |= {"first_term": _joined("sum"), "first_factor": _joined("product"), "more": _more, "optional": list}
        rules |= {terminal: lambda token: token.value for terminal in _TERMINALS.values() if terminal[0] != "_"}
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
    return Lark(GRAMMAR + terminals, start="value", parser="lalr", lexer=_ReadyTokens, transformer=_Builder())


def parse(tokens: list[Token]) -> Phrase:
    try:
        phrase: Phrase = _parser().parse(tokens)
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise Unreadable("The formula ends too soon: a bracket or a term is missing.") from None
        raise Unreadable(f"The formula cannot be read at '{error.token.value.text}'.") from None
    return phrase

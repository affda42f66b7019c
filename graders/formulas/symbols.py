"""The names that a question allows, and how a run of letters such as `etaw_13` splits into them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from graders.errors import Unreadable
from graders.formulas.functions import SPELLINGS
from graders.formulas.notation import plain

MAX_WORD = 80

#: The kind of token that a name is, and its usual spelling.
Meaning = tuple[str, str]

_STANDARD: dict[str, Meaning] = {
    **{spelling: ("call", name) for spelling, name in SPELLINGS.items()},
    **dict.fromkeys(("if", "for", "when"), ("if", "if")),
    **dict.fromkeys(("else", "otherwise"), ("else", "else")),
    **{word: ("relation", word) for word in ("and", "or")},
    "frac": ("frac", "frac"),
    "pi": ("constant", "pi"),
    "e": ("constant", "e"),
}
_INDEXED = re.compile(r"(.+?)(?:_([ijknt](?:-1)?|old)|(i))")
_DECORATION = re.compile(r"[{}, ]|_(?=\{?[0-9])")


@lru_cache(maxsize=4096)
def usual_spelling(name: str) -> str:
    """One spelling for w13, w_13, w_{1,3} and w₁₃."""
    return _DECORATION.sub("", plain(name))


class Symbols:
    """`functions` gives each of the question's own its number of arguments. With `free`, any word is a name."""

    def __init__(
        self,
        variables: Iterable[str] = (),
        vectors: Iterable[str] = (),
        functions: dict[str, int] | None = None,
        *,
        free: bool = False,
    ) -> None:
        self.vectors = frozenset(vectors)
        self.functions = functions or {}
        self.free = free
        self.own: dict[str, Meaning] = {name: ("given", name) for name in self.functions}
        self.own |= {name: ("variable", name) for name in (*variables, *self.vectors)}

    def split(self, word: str, indices: dict[str, str]) -> list[Meaning]:
        """The names in a word. `indices` remembers the i of x_i, since x_i and x_j cannot both be x."""
        if self.free and word == "sigma":
            return [("variable", word)]  # Only the question can say whether it is a spread or a sigmoid.
        if meaning := self.own.get(word) or _STANDARD.get(word):
            return [meaning]
        if len(word) > MAX_WORD:
            raise Unreadable(f"'{word[:20]}...' is too long to be a symbol.")
        if self.free:
            return [self._meaning(word) or ("variable", usual_spelling(word))]
        if "_" in word and (meaning := self.own.get(usual_spelling(word))):
            return [meaning]
        found = self._split(word, set())
        if found is None:
            known = f" It has {', '.join(self.own)}." if self.own else ""
            raise Unreadable(f"'{word}' is not a symbol of this question.{known}")
        for (_, name), index in found:
            if index and indices.setdefault(name, index) != index:
                raise Unreadable(f"'{name}' appears with two different indices.")
        return [meaning for meaning, _ in found]

    def _split(self, word: str, dead_ends: set[str]) -> list[tuple[Meaning, str]] | None:
        if not word:
            return []
        if word in dead_ends:
            return None
        for end in range(len(word), 0, -1):
            head, rest = word[:end], word[end:]
            if rest.startswith(("_", "}")) or head.endswith("_") or head.count("{") != head.count("}"):
                continue
            if head.endswith("_n") and rest.startswith(("ew", "ext")):
                continue  # w_new is not w_n times e times w.
            meaning, index = self._meaning(head), ""
            if not meaning and (indexed := _INDEXED.fullmatch(usual_spelling(head))):
                meaning, index = self._meaning(indexed[1]), indexed[2] or indexed[3]
                if not meaning or meaning[0] != "variable" or (indexed[3] and (rest or len(indexed[1]) > 1)):
                    continue
            if not meaning:
                continue
            found = [(meaning, index)]
            if digits := re.match("[0-9]+", rest):
                if meaning[0] not in ("call", "frac"):
                    continue  # x2 might be x_2, x^2 or 2x.
                found.append((("number", digits[0]), ""))
                rest = rest[digits.end() :]
            elif meaning[1] in self.vectors and rest.startswith("T") and "T" not in self.own:
                found.append((("transpose", "T"), ""))
                rest = rest[1:]
            if (others := self._split(rest, dead_ends)) is not None:
                return found + others
        dead_ends.add(word)
        return None

    def _meaning(self, typed: str) -> Meaning | None:
        name = usual_spelling(typed)
        if meaning := self.own.get(name) or (None if "_" in typed else _STANDARD.get(name)):
            return meaning
        loose = name.lower().replace("_", "")
        alike = [meaning for own, meaning in self.own.items() if own.lower().replace("_", "") == loose]
        alike = alike or [meaning for own, meaning in self.own.items() if own == f"{name}_i"]
        if alike and not self.free:
            return alike[0] if len(alike) == 1 else None
        return _STANDARD.get(typed.lower()) if len(name) > 1 and name != "Sigma" else None

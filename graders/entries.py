"""Splits an answer into the entries of a list, whether it came as JSON or was typed on one line."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count
from typing import TypeVar

from graders.base import Json, is_blank
from graders.errors import Unreadable

T = TypeVar("T")

MAX_LENGTH = 20_000
_DRESSING = re.compile(r"\$|\\(?:left|right)(?![a-z])|\\(?:begin|end)\{[pbBv]?matrix\}|(?:np\.)?array(?=\()")
_TRANSPOSE = re.compile(r"(?<=[)\]])\s*(?:\^\{?(?:T|\\top|⊤)\}?|ᵀ|'|\.T|\.)$")
_NAMED = re.compile(r"([^=≈:,;]+)[=≈:]([^=≈]+)")
_BRACKET = re.compile(r"[(\[{⟨)\]}⟩]")
# From the surest to the least sure: a comma with no space after it may be a decimal comma.
_SEPARATORS = [
    re.compile(pattern) for pattern in (r"\\\\|\n", ";", "&", r",?\s+and\s+|,\s+", ",", r"\s+", r"(?<=[)\]])(?=[(\[])")
]


def read_entries(answer: Json, labels: list[str], read: Callable[[Json], T]) -> list[T | None]:
    """One reading for each label, and None for an entry left blank."""
    doubt = None
    for entries in _splits(answer, labels):
        if len(entries) == len(labels):
            try:
                return [None if is_blank(entry) else read(entry) for entry in entries]
            except Unreadable as error:
                doubt = doubt or error
    raise doubt or Unreadable(f"The answer does not have the {len(labels)} entries that were asked for.")


def unwrapped(answer: Json) -> Json:
    """The entry of `[entry]`, as a column vector has them."""
    return answer[0] if isinstance(answer, list) and len(answer) == 1 else answer


@lru_cache(maxsize=1024)
def plain(label: str) -> str:
    """A label without its markup, case and punctuation, for comparing with what a student typed."""
    return "".join(filter(str.isalnum, re.sub(r"\\(?:math|text|operator)[a-z]*", "", label))).casefold()


def _splits(answer: Json, labels: list[str]) -> Iterator[list[Json]]:
    if isinstance(answer, dict):
        yield _by_label(list(answer.items()), labels)
    elif isinstance(answer, (list, tuple)):
        yield list(answer)
        if len(answer) == 1 and not isinstance(answer[0], dict):
            yield from _splits(answer[0], labels)
    elif isinstance(answer, str) and len(labels) > 1:
        if len(answer) > MAX_LENGTH:
            raise Unreadable(f"The answer is longer than {MAX_LENGTH:,} characters.")
        text = _bare(_bare(answer))
        for separator in _SEPARATORS:
            pieces = _split_outside_brackets(text, separator)
            named = [(match[1], match[2]) for piece in pieces if (match := _NAMED.fullmatch(piece))]
            has_names = len(named) == len(pieces) and all(re.search(r"[^\W\d]", name) for name, _ in named)
            yield _by_label(named, labels) if has_names else list(pieces)
    else:
        yield [answer]


def _by_label(named: list[tuple[str, Json]], labels: list[str]) -> list[Json]:
    """Entries with the paper's names may come in any order. Other names count where they confirm the paper's order."""
    names, wanted = [plain(name) for name, _ in named[: len(labels) + 1]], [plain(label) for label in labels]
    entries = [entry for _, entry in named]
    if len(set(names)) != len(names) or len(names) != len(wanted):
        return []
    if sorted(names) == sorted(wanted):
        return [entries[names.index(name)] for name in wanted]
    in_order = all(map(_confirms, names, wanted, count(1)))
    return entries if in_order and not any(a != b and a in wanted for a, b in zip(names, wanted, strict=True)) else []


def _confirms(name: str, label: str, place: int) -> bool:
    """Whether it is `A` for `c_A`, `P(heads)` for `heads`, or `w2` for the second entry."""
    if name and label and (label.endswith(name) or name == f"p{label}"):
        return True
    return re.findall("[0-9]+", name) == [str(place)] and re.findall("[0-9]+", label) in ([], [str(place)])


def _bare(text: str) -> str:
    """Without a leading `w =`, the outer brackets and a transpose."""
    text = _TRANSPOSE.sub("", _DRESSING.sub("", text).strip())
    if len(sides := re.split("[=≈]", text)) == 2 and not re.search(r"\d\s*[,;]", sides[0]):
        text = sides[1].strip()
    depth = 0
    for bracket in _BRACKET.finditer(text):
        depth += 1 if bracket[0] in "([{⟨" else -1
        if depth == 0:
            encloses_all = bracket.end() == len(text) and text[0] in "([{⟨"
            return text[1:-1].strip() if encloses_all else text
    return text


def _split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    pieces, start, seen, depth = [], 0, 0, 0
    for match in separator.finditer(text):
        depth += sum(1 if bracket in "([{⟨" else -1 for bracket in _BRACKET.findall(text, seen, match.start()))
        seen = match.start()
        if depth == 0:
            pieces.append(text[start : match.start()])
            start = match.end()
    pieces += [text[start:]] if text[start:].strip() else []
    return [piece.strip().rstrip(",;") for piece in pieces]

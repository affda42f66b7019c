"""Reads JSON as people type it, in time that grows with its length. What could read two ways is refused."""

import json
import math
import re

from graders.base import Json, is_blank
from graders.errors import Unreadable

MAX_DEPTH = 20
MAX_MENDED_LENGTH = 250_000
_EXACT_DIGITS = 18

# In "\frac" and "\theta" the student means TeX, where JSON sees a form feed and a tab.
_ESCAPE = re.compile(
    r"""\\(?:(?P<tex>(?=[bf][a-z]|(?:theta|times|tanh?|tau|text[a-z]{0,2}|tfrac|nabla|rho|right)(?![a-z])))
    |[\\"'/bfnrt]|u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}
    |(?P<half>u[dD][89a-fA-F][0-9a-fA-F]{2})|u[0-9a-fA-F]{4}|(?P<other>))""",
    re.VERBOSE,
)
_COMMENT = r"(?!(?<=\d)//\d)//[^\r\n]*+|\#[^\r\n]*+|/\*.*?(?:\*/|\Z)|```\w*+"
_TOKEN = re.compile(
    rf"""(?P<text>"(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?|[‘’‚](?:[^‘’\\]++|\\.)*+[‘’]?)
    |(?P<gap>{_COMMENT}|[^\S \r\n]|[\ufeff\u200b\x00\x1a]|,(?=(?:\s|{_COMMENT})*+[\]}}]))
    |(?P<word>[\w.+()-]++)(?P<colon>\s*+:)?""",
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*+)(\.[0-9]++)?([eE][+-]?[0-9]++)?")
_LOOSE_NUMBER = re.compile(r"[+-]?([0-9]++\.?[0-9]*+|\.[0-9]++)([eE][+-]?[0-9]++)?")
_WORDS = {"true": "true", "false": "false", "null": "null", "none": "null"}
_STRAIGHT = str.maketrans("“”„", '"""')
_TOO_DEEP = f"Its brackets are nested more than {MAX_DEPTH} deep."


def read_json(text: str) -> Json:
    """Also takes comments, trailing commas, other quotes, bare names and Python's constants. Raises Unreadable."""
    text = _ESCAPE.sub(_escape, text)
    try:
        return _parsed(text)
    except json.JSONDecodeError as fault:
        strict = fault
    faults = []
    for attempt in dict.fromkeys([text, text.translate(_STRAIGHT)]) if len(text) <= MAX_MENDED_LENGTH else ():
        try:
            return _parsed(_TOKEN.sub(_standard, attempt))
        except json.JSONDecodeError as fault:
            faults.append(fault)
    last = max(faults, key=lambda fault: fault.pos, default=strict)
    if last.msg.startswith("Unterminated") or not last.doc[last.pos :].strip():
        raise Unreadable(f"It is cut off, or a quote or bracket is left open (line {last.lineno}).")
    raise Unreadable(f"It is not valid JSON on line {last.lineno}, at {last.doc[last.pos :].splitlines()[0][:30]!r}.")


def add_once(entries: dict[str, Json], name: str, value: Json) -> None:
    """Adds an entry. An empty one gives way, since people add their answers below those of a blank file."""
    if name not in entries or is_blank(value):
        entries.setdefault(name, value)
    elif is_blank(entries[name]):
        entries[name] = value
    else:
        raise Unreadable(f"{name[:40]!r} is given twice.")


def _parsed(text: str) -> Json:
    try:
        return _shallow(_DECODER.decode(text))
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None


def _shallow(value: Json) -> Json:
    level = [value] if isinstance(value, list | dict) else []
    for _ in range(MAX_DEPTH):
        level = [v for box in level for v in (box.values() if type(box) is dict else box) if type(v) in (list, dict)]
        if not level:
            return value
    raise Unreadable(_TOO_DEEP)


def _escape(match: re.Match[str]) -> str:
    return "\ufffd" if match["half"] else "\\\\" if match.lastgroup else match[0]


def _standard(match: re.Match[str]) -> str:
    """A token as standard JSON has it, on the same line."""
    if text := match["text"]:
        inner = re.sub(r"""\\.|\"""", lambda m: {"\\'": "'", '"': '\\"'}.get(m[0], m[0]), text[1:-1])
        return f'"{inner}"' if len(text) > 1 and text[-1] in "\"'‘’" else f'"{inner}'
    if gap := match["gap"]:
        return " " + "\n" * gap.count("\n")
    word = match["word"]
    if match["colon"]:
        return f'"{word}"{match["colon"]}'
    # The 05 of [1,05] is no number of its own: it follows a decimal comma.
    follows_comma = re.fullmatch(r"[0-9],0", match.string[max(match.start() - 2, 0) : match.start() + 1])
    if not _NUMBER.fullmatch(word) and _LOOSE_NUMBER.fullmatch(word) and not follows_comma:
        return f'"{word}"'
    return _WORDS.get(word.lower(), word)


def _object(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    if len(entries := dict(pairs)) < len(pairs):
        entries = {}
        for name, value in pairs:
            add_once(entries, name, _shallow(value))
    return entries


def _whole(text: str) -> int | str:
    return int(text) if len(text) <= _EXACT_DIGITS else text


def _decimal(text: str) -> float | str:
    """A number that no float can hold stays text, for the grader to read."""
    number = float(text)
    return number if math.isfinite(number) and (number or not text.lower().partition("e")[0].strip("-0.")) else text


def _constant(text: str) -> None:
    raise Unreadable(f"It has {text} where a number should be.")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_whole, parse_float=_decimal, parse_constant=_constant, strict=False
)

"""Reads a TOML file into typed settings, with errors that name the place and suggest the right word."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from graders.decoding import read_text
from graders.errors import Refusal, did_you_mean

T = TypeVar("T")

# What a line that is not TOML may look like, and what to do then. The first that fits is given.
_SLIPS = {
    r"\\": "For text with backslashes, use 'single quotes'.",
    r"[“”‘’„\xa0]": "Type its quotes and spaces again in a plain text editor.",
    r"^\s*\[\w+\]": "A heading that is repeated has two brackets, as [[question]].",
    r"""^[^"']*=[^"'\[{]*$""": 'Text needs "quotes", and a date is written as 2030-06-14.',
}


def read_settings(path: Path, kind: type[T]) -> T:
    text = read_text(path)
    try:
        return msgspec.convert(tomllib.loads(text), kind)
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{path}: {error}.{_advice(error, text)}") from None
    except msgspec.ValidationError as error:
        raise Refusal(f"{path}: {explained(error, kind)}") from None


def _advice(error: tomllib.TOMLDecodeError, text: str) -> str:
    if not (place := re.search(r"at line (\d+)", str(error))):
        return ""
    line = text.split("\n")[int(place[1]) - 1]
    slips = {} if "overwrite" in str(error) else _SLIPS
    advice = next((f" {advice}" for slip, advice in slips.items() if re.search(slip, line)), "")
    return f"{advice}\n  {line.strip()[:200]}"


def explained(error: msgspec.ValidationError, kind: Any) -> str:
    """The error in a lecturer's words. Items of a list count from 1."""
    message, _, path = str(error).partition(" - at `$")
    steps = re.findall(r"\.(\w+)(?:\[(\d+)\])?", path)
    place = ", ".join(f"{name} {int(index) + 1}" if index else name for name, index in steps)
    kinds = list(_members(msgspec.inspect.type_info(kind)))
    of_the_file = [field.encode_name for field in _fields(kinds)]
    for name, _ in steps:
        kinds = [member for field in _fields(kinds) if field.encode_name == name for member in _members(field.type)]
    if unknown := re.search(r"unknown field `(.*)`", message):
        known = [field.encode_name for field in _fields(kinds)]
        message = f"there is no setting '{unknown[1]}'. {did_you_mean(unknown[1], known)}"
        if unknown[1] in of_the_file:
            message = f"'{unknown[1]}' is a setting of the whole file. Move it above the first [[{steps[0][0]}]]."
    elif missing := re.search(r"missing required field `(.*)`", message):
        message = f"the setting '{missing[1]}' is missing."
    elif invalid := re.search(r"Invalid enum value '(.*)'", message):
        allowed = [str(v) for k in kinds if isinstance(k, msgspec.inspect.LiteralType) for v in k.values]
        message = f"'{invalid[1]}' is not allowed. {did_you_mean(invalid[1], allowed)}"
    return f"{place}: {message}" if place else message


def _members(kind: msgspec.inspect.Type) -> Iterator[msgspec.inspect.Type]:
    if isinstance(kind, msgspec.inspect.UnionType):
        for member in kind.types:
            yield from _members(member)
    elif isinstance(kind, msgspec.inspect.ListType):
        yield from _members(kind.item_type)
    else:
        yield kind


def _fields(kinds: list[msgspec.inspect.Type]) -> list[msgspec.inspect.Field]:
    return [field for kind in kinds if isinstance(kind, msgspec.inspect.StructType) for field in kind.fields]

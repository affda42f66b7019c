r"""Finds TeX commands that a string's escapes have eaten: in TOML and Python, "\frac" is a form feed and "rac"."""

import ast
import re
from collections.abc import Iterator

from generator.markup import MATHS

_ESCAPES = {"\a": "a", "\b": "b", "\t": "t", "\n": "n", "\v": "v", "\f": "f", "\r": "r", "\x1b": "e"}
_ESCAPED_WORD = re.compile(f"([{''.join(_ESCAPES)}])([A-Za-z]+)")


def lost_commands(text: str, source: str) -> Iterator[str]:
    """`text` is a string as it was read from `source`."""
    for match in _ESCAPED_WORD.finditer(text):
        command = f"\\{_ESCAPES[match[1]]}{match[2]}"
        # In prose, \n is meant as a new line.
        meant = match[1] == "\n" and not any(m.start() < match.start() < m.end() for m in MATHS.finditer(text))
        if command in source and not meant:
            yield command


def lost_in_python(source: str) -> Iterator[tuple[int, str]]:
    """Each lost command, after its line."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and _ESCAPED_WORD.search(node.value):
            typed = ast.get_source_segment(source, node) or ""
            yield from ((node.lineno, command) for command in lost_commands(node.value, typed))

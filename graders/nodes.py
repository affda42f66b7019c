"""The names of a graph's nodes, as students type them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from graders.entries import MAX_LENGTH
from graders.errors import Unreadable

NAME = r"[^\W_]\w*"
_INDEX = re.compile(r"_\{(\w+)\}")
_FONT = re.compile(r"\\(?:math|text|operator)[a-z]*(?:\s*\{(\w+)\}|\s)")
_SPACING = re.compile(r"\$|\\(?:left|right|[bB]igg?[lrm]?|q?quad)(?![a-z])|\\[,;:! ()\[\]]|\\(?=[{}])|[~&\u200b]")


@lru_cache(maxsize=1024)
def undressed(text: str) -> str:
    """Without LaTeX's fonts and spacing."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"The answer is longer than {MAX_LENGTH:,} characters.")
    return _SPACING.sub(" ", _FONT.sub(r" \1", _INDEX.sub(r"\1", text)))


def node_named(typed: str, nodes: Iterable[str]) -> str:
    """The node that is meant, whatever its case. Another capital letter is read too: it is wrong, not unclear."""
    nodes = list(nodes)
    if typed in nodes:
        return typed
    alike = [node for node in nodes if _bare(node) == _bare(typed)]
    if len(alike) == 1:
        return alike[0]
    if re.fullmatch("[A-Z]", typed):
        return typed
    raise Unreadable(f"'{typed[:20]}' is not one of {', '.join(nodes)}.")


def _bare(name: str) -> str:
    return name.replace("_", "").casefold()

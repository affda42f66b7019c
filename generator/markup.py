r"""The text of questions, read once for every renderer.

Prose with `$maths$`, `$$displayed maths$$`, `**bold**`, `*emphasis*` and `` `code` ``. An empty line starts a
paragraph and `- ` a list item. Everything else is literal, so `%`, `&` and `_` need no escaping; `\$` is a dollar.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Style = Literal["plain", "bold", "emphasis", "code"]


class Span(NamedTuple):
    kind: Literal["text", "maths", "display"]
    text: str
    style: Style = "plain"


class Paragraph(NamedTuple):
    spans: tuple[Span, ...]
    is_item: bool


# A dollar before a digit closes nothing, so "$5 or $6" is prose.
MATHS = re.compile(r"(?<!\\)\$\$(?P<display>.+?)\$\$|(?<!\\)\$(?P<maths>(?:[^$\\]|\\.)+)\$(?!\d)", re.DOTALL)
_TOKEN = re.compile(
    rf"`(?P<code>[^`]+)`|{MATHS.pattern}|\*\*(?P<bold>\S(?:.*?\S)??)\*\*|(?<![\w*])\*(?P<emphasis>[^\s*][^*]*(?<! ))\*",
    re.DOTALL,
)
_BREAK = re.compile(r"\n\s*\n|\n(?=[ \t]*- )")


@lru_cache(maxsize=1 << 13)
def spans(text: str, style: Style = "plain") -> tuple[Span, ...]:
    """One line of markup, such as a label or an option."""
    found: list[Span] = []
    position = 0

    def prose(end: int) -> None:
        if end > position:
            found.append(Span("text", re.sub(r"[ \t\r\n]+", " ", text[position:end]).replace(r"\$", "$"), style))

    for token in _TOKEN.finditer(text):
        prose(token.start())
        position = token.end()
        if token["code"]:
            found.append(Span("text", token["code"], "code"))
        elif token["bold"] or token["emphasis"]:
            found += spans(token["bold"] or token["emphasis"], "bold" if token["bold"] else "emphasis")
        else:
            maths = " ".join((token["maths"] or token["display"]).split())
            found.append(Span("maths" if token["maths"] else "display", maths, style))
    prose(len(text))
    return tuple(found)


@lru_cache(maxsize=1 << 13)
def paragraphs(text: str) -> tuple[Paragraph, ...]:
    found: list[Paragraph] = []
    pending = ""
    for piece in _BREAK.split(text):
        # A line of displayed maths may start with a minus; it is no list item.
        pending = f"{pending} {piece}".strip()
        if pending and pending.count("$$") % 2 == 0:
            found.append(Paragraph(spans(pending.removeprefix("- ")), pending.startswith("- ")))
            pending = ""
    return (*found, Paragraph(spans(pending), False)) if pending else tuple(found)

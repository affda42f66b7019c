"""Markup as TeX source."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from generator.markup import Span, Style, paragraphs, spans
from generator.pdf.characters import maths, plain

_OPENING = re.compile(r"""(?<![^\s(\[])("(?=\w)|'(?!s\b)(?=\w))|(?<=[\s(])"$""")
_MAY_OVERFLOW = 80
_COMMAND = re.compile(r"\\(?:begin|end|math[a-z]+|text|operatorname|left|right|frac)\b|[{}^_ ]")


@lru_cache(maxsize=1 << 13)
def inline(markup: str, style: Style = "plain") -> str:
    """Markup that stays on its line, such as a label or a cell."""
    return "".join(_span(span, style) for span in spans(markup, style))


@lru_cache(maxsize=1 << 12)
def prose(markup: str) -> str:
    """Paragraphs, lists and displayed maths. The last paragraph is left open."""
    pieces: list[str] = []
    previous = ""
    for paragraph in paragraphs(markup):
        gap = r"\Tie3" if paragraph.is_item and previous == "text" else r"\Gap3" if paragraph.is_item else r"\Gap5"
        body = _paragraph(paragraph.spans)
        pieces += [
            gap if pieces else r"\BesideLabel" * paragraph.is_item,
            rf"\Item{{{body}}}" if paragraph.is_item else body,
        ]
        previous = "item" if paragraph.is_item else "text"
    return " ".join(filter(None, pieces))


@lru_cache(maxsize=1 << 13)
def length(markup: str) -> int:
    """About how many characters wide it prints. Good enough to choose a layout; TeX measures the rest."""
    return sum(
        len(span.text if span.kind == "text" else re.sub(r"\\[a-zA-Z]+|[=+-]", "xx", _COMMAND.sub("", span.text)))
        for span in spans(markup)
    )


def _paragraph(pieces: Iterable[Span]) -> str:
    lines: list[str] = []
    for is_display, group in groupby(pieces, lambda span: span.kind == "display"):
        if is_display:
            lines += [rf"\Tie5\Display{{{maths(span.text)}}}" for span in group]
        elif run := "".join(map(_in_paragraph, group)).lstrip():
            lines.append(rf"\Gap5 {run}" if lines else run)
    return "".join(lines)


def _in_paragraph(span: Span) -> str:
    source = _span(span, "plain")
    return rf"\Long{{{source}}}" if span.kind == "maths" and len(source) > _MAY_OVERFLOW else source


def _span(span: Span, base: Style) -> str:
    if span.kind != "text":
        return f"${maths(span.text)}$" if span.kind == "maths" else rf"$\displaystyle {maths(span.text)}$"
    text = plain(span.text if span.style == "code" else _curled(span.text), span.style)
    return text if span.style == base else rf"{{\{span.style.title()} {text}\/}}"


def _curled(text: str) -> str:
    opened = _OPENING.sub(lambda quote: "“" if quote[0] == '"' else "‘", text)
    return opened.replace('"', "”").replace("'", "’")

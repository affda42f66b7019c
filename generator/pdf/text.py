"""Markup as TeX source."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from generator.markup import Span, Style, paragraphs, spans
from generator.pdf.characters import maths, plain

_OPENING = re.compile(r"""(?<![^\s(\[])(["'])(?=\w)""")
_COMMAND = re.compile(r"\\(?:begin|end|math[a-z]+|text|operatorname|left|right|frac)\b|[{}^_ ]")


@lru_cache(maxsize=1 << 13)
def inline(markup: str, style: Style = "plain") -> str:
    """Markup that stays on its line, such as a label or a cell."""
    return _run(spans(markup, style), style)


@lru_cache(maxsize=1 << 12)
def prose(markup: str) -> str:
    """Paragraphs, lists and displayed maths. The last paragraph is left open."""
    pieces: list[str] = []
    previous = ""
    for paragraph in paragraphs(markup):
        gap = r"\Tie3" if paragraph.is_item and previous == "text" else r"\Gap3" if paragraph.is_item else r"\Gap5"
        body = _paragraph(paragraph.spans)
        pieces += [gap if pieces else "", rf"\par\Item{{{body}}}" if paragraph.is_item else body]
        previous = "item" if paragraph.is_item else "text"
    return " ".join(filter(None, pieces))


def is_running_text(markup: str) -> bool:
    """Whether it is one paragraph with no list or display."""
    found = paragraphs(markup)
    return len(found) == 1 and not found[0].is_item and all(span.kind != "display" for span in found[0].spans)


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
        elif run := _run(group, "plain").lstrip():
            lines.append(rf"\Gap5 {run}" if lines else run)
    return "".join(lines)


def _run(pieces: Iterable[Span], base: Style) -> str:
    return "".join(_span(span, base) for span in pieces)


def _span(span: Span, base: Style) -> str:
    if span.kind != "text":
        return f"${maths(span.text)}$" if span.kind == "maths" else rf"$\displaystyle {maths(span.text)}$"
    text = plain(span.text if span.style == "code" else _curled(span.text), span.style)
    return text if span.style == base else rf"{{\{span.style.title()} {text}\/}}"


def _curled(text: str) -> str:
    opened = _OPENING.sub(lambda quote: "“" if quote[1] == '"' else "‘", text) if '"' in text or " '" in text else text
    return opened.replace('"', "”").replace("'", "’")

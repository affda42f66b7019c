"""Markup as HTML."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from itertools import groupby

from markupsafe import Markup

from generator.html.maths import mathml
from generator.markup import Span, paragraphs

# Browsers would break the line between the two.
_FORMULA_AND_PUNCTUATION = re.compile(r"<math>(?:[^<]++|<(?!/math>))*+</math>[,.;:?!)]+")
_TAGS = {"bold": "strong", "emphasis": "em", "code": "code"}


@lru_cache(maxsize=1 << 13)
def markup_html(text: str) -> Markup:
    """One paragraph comes without a `<p>`, so that it fits in a label or a cell."""
    found = paragraphs(text)
    if len(found) == 1 and not found[0].is_item:
        return Markup(_line(found[0].spans))
    return prose_html(text)


@lru_cache(maxsize=1 << 13)
def prose_html(text: str) -> Markup:
    written = []
    for is_item, group in groupby(paragraphs(text), key=lambda paragraph: paragraph.is_item):
        tag = "li" if is_item else "p"
        lines = "".join(f"<{tag}>{_line(paragraph.spans)}</{tag}>" for paragraph in group)
        written.append(f"<ul>{lines}</ul>" if is_item else lines)
    return Markup("".join(written))


def _line(spans: Iterable[Span]) -> str:
    return _FORMULA_AND_PUNCTUATION.sub(r'<span class="unbroken">\g<0></span>', "".join(map(_span, spans)))


def _span(span: Span) -> str:
    if span.kind == "display":
        return f'<span class="display">{mathml(span.text, True)}</span>'
    written = mathml(span.text) if span.kind == "maths" else escape(span.text)
    return f"<{tag}>{written}</{tag}>" if (tag := _TAGS.get(span.style)) else written

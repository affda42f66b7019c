"""Draws the document model as HTML that works offline."""

from generator.html.answers import answer_html
from generator.html.blocks import blocks_html
from generator.html.pages import answer_sheet, page
from generator.html.text import markup_html

__all__ = ["answer_html", "answer_sheet", "blocks_html", "markup_html", "page"]

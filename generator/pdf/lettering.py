"""Sets the words that are beyond TeX's fonts, as real text in a PDF whose pages TeX then places."""

import logging
from collections.abc import Sequence
from pathlib import Path

from fpdf import FPDF

from generator.markup import Style
from generator.pdf.fonts import covering

_EM = 10


def letter(words: Sequence[tuple[str, Style]], path: Path) -> None:
    """The first word is on page 2. The pages' shape is the one that \\Word expects."""
    for library in ("fpdf", "fontTools"):
        logging.getLogger(library).setLevel(logging.ERROR)
    pdf = FPDF(unit="pt")
    pdf.set_auto_page_break(False)
    pdf.c_margin = 0
    pdf.add_page()
    fonts = [covering(*word) for word in words]
    families = {font: f"font{number}" for number, font in enumerate(dict.fromkeys(fonts))}
    for font, family in families.items():
        pdf.add_font(family, fname=str(font))
        pdf.set_font(family, size=_EM)
        # A font lists its glyphs in order of first use, and must not spell one student's name in another's file.
        pdf.text(0, 0, "".join(sorted({*"".join(w for (w, _), f in zip(words, fonts, strict=True) if f == font)})))
    pdf.set_text_shaping(True)
    for (word, _), font in zip(words, fonts, strict=True):
        pdf.set_font(families[font], size=_EM)
        pdf.add_page(format=(pdf.get_string_width(word) + _EM / 2, 2 * _EM))
        # A cell puts its baseline 0.8 em below its top.
        pdf.set_xy(_EM / 4, 0.6 * _EM)
        pdf.cell(h=_EM, text=word)
    pdf.output(str(path))

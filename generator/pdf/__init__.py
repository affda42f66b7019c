"""Papers, keys, the print file and the sign-in list as PDFs, by way of pdflatex."""

from generator.pdf.engine import require_tex
from generator.pdf.papers import typeset_each, typeset_preview

__all__ = ["require_tex", "typeset_each", "typeset_preview"]

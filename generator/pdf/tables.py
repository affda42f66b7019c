"""Tables as TeX source, with rules above, below and under the header only."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from generator.document import Tabular
from generator.markup import MATHS
from generator.pdf.text import inline, length

_NUMBER = re.compile(r"\$?[-+]?\d+(\.\d+)?\$?")
_WORD = re.compile(r"[^\W\d]{3}")
_SHORT_WORD = 8
_ROWS_ON_A_PAGE = 30
_CHARACTERS_ON_A_LINE = 84
_WORTH_WRAPPING = 24


def table(tabular: Tabular) -> str:
    """A long table is set in pieces, each with the header."""
    lines = [tabular.header] * bool(tabular.header) + tabular.rows
    columns = list(zip_longest(*lines, fillvalue=""))
    if not columns:
        return ""
    widths = [max(map(length, column)) for column in columns]
    # In a table that lies on its side, a column holds unlike things, and is best centred.
    is_sideways = len(columns) > len(lines)
    set_columns = [
        _column(column, bool(tabular.header), share, is_sideways=is_sideways and number > 0)
        for number, (column, share) in enumerate(zip(columns, _shares(widths), strict=True))
    ]
    rows = ["&".join(row) + "\\cr\n" for row in zip(*set_columns, strict=True)]
    header = rows.pop(0) + r"\Rule{.4}" if tabular.header else ""
    template = "&".join([r"\kern.6em#\kern.6em"] * len(columns))
    pieces = (rows[start : start + _ROWS_ON_A_PAGE] for start in range(0, len(rows) or 1, _ROWS_ON_A_PAGE))
    return r"\Gap8".join(
        rf"\Centred{{\Table{{{template}}}{{\Rule{{.8}}{header}{''.join(piece)}\Rule{{.8}}}}}}" for piece in pieces
    )


def _shares(widths: list[int]) -> list[float]:
    """For each column, the share of the line that it wraps to, or 0."""
    long = [width if width > _WORTH_WRAPPING else 0 for width in widths]
    needed = sum(widths) + 3 * len(widths)
    if needed <= _CHARACTERS_ON_A_LINE or not any(long):
        return [0] * len(widths)
    left = max(0.4, 1 - (needed - sum(long)) / _CHARACTERS_ON_A_LINE)
    return [left * width / sum(long) for width in long]


def _column(cells: Sequence[str], has_header: bool, share: float, *, is_sideways: bool) -> list[str]:
    body = cells[has_header:]
    if share and any(" " in MATHS.sub("", cell) for cell in cells):
        return [rf"\Wrapped{{{share:.3f}\Line}}{{{inline(cell)}}}\hfil" for cell in cells]
    if not is_sideways and any(body) and all(_NUMBER.fullmatch(cell) for cell in body if cell):
        return [rf"\hfil{_cell(cell)}\hfil" for cell in cells[:has_header]] + _on_the_point(body)
    words = [MATHS.sub("", cell) for cell in body]
    is_text = any(_WORD.search(cell) and (not is_sideways or len(cell) > _SHORT_WORD) for cell in words)
    return [rf"{_cell(cell)}\hfil" if is_text else rf"\hfil{_cell(cell)}\hfil" for cell in cells]


def _cell(markup: str) -> str:
    return rf"\Tall{{{inline(markup)}}}" if "\\" in markup or "^" in markup else f"{{{inline(markup)}}}"


def _on_the_point(numbers: Sequence[str]) -> list[str]:
    """Pads the numbers to one width, with their decimal points in line."""

    def ems(digits: str) -> float:
        return sum({"-": 0.778, "+": 0.778, ".": 0.278}.get(digit, 0.5) for digit in digits)

    bare = [number.strip("$") for number in numbers]
    wholes = [ems(number.partition(".")[0]) for number in bare]
    fractions = [ems(number) - whole for number, whole in zip(bare, wholes, strict=True)]
    left, right = max(wholes), max(fractions)
    return [
        rf"\hfil\kern{left - whole:.3f}em{{{f'${number}$' if number.startswith(('-', '+')) else number}}}"
        rf"\kern{right - fraction:.3f}em\hfil"
        for number, whole, fraction in zip(bare, wholes, fractions, strict=True)
    ]

"""The one reader of tables: CSV in any dialect, and workbooks."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from pathlib import Path

from graders.decoding import decode
from graders.errors import Refusal, Unreadable

MAX_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
MAX_CELL_LENGTH = 131_072  # the csv module's own limit
SEPARATORS = "\t;,|:"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAMPLE_ROWS = 200
_END = "\0"  # put on a last line of its own, to see whether a quote is still open there
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202c\u2060\xad\x1a"))
_RULED_LINE = re.compile(r"[-=_:|+ ]{3,}|```\w*")  # as in a table pasted from Markdown
_NUMBER_SIGNS = str.maketrans("−–,．０１２３４５６７８９", "--..0123456789")
_NUMBER = re.compile(r"[+-]?([0-9]{1,9}(\.[0-9]{0,20})?|\.[0-9]{1,20})(e[+-]?[0-9]{1,2})?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Row:
    """A row that has something in it."""

    line: int
    cells: list[str]
    text: str  # the cells joined again, for a sentence that the separator has cut up

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def read_table(path: Path | str, fits: Callable[[list[Row]], object] = bool) -> list[Row]:
    """The rows of a file, title rows included and empty rows left out.

    `fits` sees the first rows under each separator, or of each sheet, and says whether they are the table wanted.
    """
    return next(iter(read_sheets(path, fits).values()))


def read_sheets(path: Path | str, fits: Callable[[list[Row]], object] = bool) -> dict[str, list[Row]]:
    """Every visible sheet that fits, by name, or else the first. A text file is one sheet."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{path} cannot be opened: {error.strerror}. Check the name of the file.") from error
    if len(data) > MAX_BYTES:
        raise _too_large(path, f"{MAX_BYTES // 10**6} MB")
    # The content decides, not the name: Blackboard's .xls is text.
    sheets = _workbook(path, data) if data.startswith((_ZIP, _OLD_EXCEL)) else {"": _text_table(path, data, fits)}
    sheets = {name: rows for name, rows in sheets.items() if rows}
    if not sheets:
        raise Refusal(f"{path} is empty. Check that it is the right file, and that it was saved.")
    return {name: rows for name, rows in sheets.items() if fits(rows[:_SAMPLE_ROWS])} or dict(islice(sheets.items(), 1))


def heading(text: str) -> str:
    """A heading without case, accents, spaces or punctuation, so that 'Matr.-Nr.' is 'matrnr'."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", text).casefold() if letter.isalnum())


def cell_number(text: str) -> Fraction | None:
    """A plain number with a decimal point or comma. Not a calculation: in a table, 3/4 may mean 3 out of 4."""
    text = re.sub(r" ?½$", ".5", text).translate(_NUMBER_SIGNS)
    return Fraction(text) if _NUMBER.fullmatch(text) else None


def _too_large(path: Path, limit: str) -> Refusal:
    return Refusal(f"{path} is larger than the limit for a table, {limit}. Save only the rows and columns needed.")


def _clean(text: str) -> str:
    return (
        text if text.isascii() and text.isprintable() else unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    ).strip()


def _row(line: int, cells: list[str], separator: str) -> Row:
    return Row(line, [_clean(cell) for cell in cells], _clean(separator.join(cells)).strip(separator + " "))


def _text_table(path: Path, data: bytes, fits: Callable[[list[Row]], object]) -> list[Row]:
    way_out = "Save the table as xlsx or as CSV UTF-8."
    try:
        text = decode(data)
    except Unreadable as error:
        raise Refusal(f"{path} cannot be read. {error} {way_out}") from error
    if text.startswith(("%PDF", "{\\rtf")):
        raise Refusal(f"{path} is neither a workbook nor plain text. {way_out}")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Refusal(f"{path}, line {line}: a zero byte is no part of plain text. {way_out}")
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=[\r\n])', text, re.IGNORECASE):
        text, separator = text[declared.end() :], declared[1]
    else:
        samples = {s: list(islice(_split(path, text, s), _SAMPLE_ROWS)) for s in SEPARATORS if s in text or s == "\t"}
        ranked = sorted(samples, key=lambda s: -_regularity(samples[s]))
        separator = next((s for s in ranked if fits(samples[s])), ranked[0])
    if text.count(separator) > MAX_CELLS:
        raise _too_large(path, f"{MAX_CELLS:,} cells")
    rows = list(islice(_split(path, f"{text}\n{_END}", separator), MAX_ROWS + 2))
    if len(rows) > MAX_ROWS + 1:
        raise _too_large(path, f"{MAX_ROWS:,} rows")
    _check_quotes(path, rows, separator)
    return rows[:-1]


def _regularity(rows: list[Row]) -> int:
    """How many rows a separator cuts into the same number of cells."""
    return max(Counter(len(row.cells) for row in rows if len(row.cells) > 1).values(), default=0)


def _split(path: Path, text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=separator != " ")
    line = 1
    try:
        for cells in reader:
            if any(cells) and (row := _row(line, cells, separator)).filled and not _RULED_LINE.fullmatch(row.text):
                yield row
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(
            f"{path}, line {line}: a cell is longer than {MAX_CELL_LENGTH:,} characters. Is a closing quote missing?"
        ) from error


def _check_quotes(path: Path, rows: list[Row], separator: str) -> None:
    """A quote that is not closed swallows the rows below it, up to the next quote or the end of the file."""
    for row in rows:
        for column, cell in enumerate(row.cells if "\n" in row.text else ()):
            later = [line.count(separator) for line in cell.split("\n")[1:] if line]
            holds_rows = any(later) and later == [len(row.cells) - 1] * (len(later) - 1) + [column]
            if holds_rows or cell.endswith(_END):
                raise Refusal(
                    f"{path}, line {row.line}: a cell in quotes runs on over the rows below it. "
                    "Close the quote, or remove it."
                )


def _workbook(path: Path, data: bytes) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    from graders.leading_zeros import shown_widths

    sheets: dict[str, list[list[str]]] = {}
    cells_read = 0
    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise _too_large(path, f"{MAX_UNPACKED_BYTES // 10**6} MB when unpacked")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            height, width = (index + 1 for index in sheet.end or (0, 0))
            cells_read += height * width
            if height > MAX_ROWS or cells_read > MAX_CELLS:
                raise _too_large(path, f"{MAX_ROWS:,} rows or {MAX_CELLS:,} cells")
            values: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets[about.name] = [[_cell_text(cell) for cell in cells] for cells in values]
        for (name, line, column), digits in shown_widths(data, sheets) if data.startswith(_ZIP) else ():
            if (cells := sheets[name][line - 1])[column - 1].isdecimal():
                cells[column - 1] = cells[column - 1].zfill(digits)
    except (CalamineError, zipfile.BadZipFile, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise Refusal(
            f"{path} cannot be read as a workbook: {error}. Save it again as xlsx or CSV, with no password."
        ) from error
    return {
        name: [row for line, cells in enumerate(table, 1) if (row := _row(line, cells, "\t")).filled]
        for name, table in sheets.items()
    }


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        # Spreadsheets show 15 digits, which hides the binary noise in 0.1 + 0.2.
        return format(Decimal(f"{value:.15g}"), "f")
    return str(getattr(value, "value", value))  # an error cell's value is text such as #N/A

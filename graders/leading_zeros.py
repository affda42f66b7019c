"""Finds the cells of a workbook that hold the number 42 and show 0042, as ids often do."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, iterparse

#: A sheet's name, and a row and a column counted from 1.
Place = tuple[str, int, int]

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def shown_widths(data: bytes, sheets: Collection[str]) -> Iterator[tuple[Place, int]]:
    """Each such cell in these sheets of an xlsx or ods file, and how many digits it shows."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:

        def holds(member: str, pattern: bytes) -> bool:
            return member in archive.namelist() and bool(re.search(pattern, archive.read(member)))

        # The fast reader of values gives no formats, and few files need this slow second reading.
        if holds("xl/styles.xml", rb'formatCode="00+[";]') and "xl/workbook.xml" in archive.namelist():
            yield from _in_xlsx(data, sheets)
        elif holds("content.xml", rb">0[0-9]+</"):
            yield from _in_ods(archive.read("content.xml"), sheets)


def _in_xlsx(data: bytes, sheets: Collection[str]) -> Iterator[tuple[Place, int]]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about features that saving would lose
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in (book[name] for name in sheets):
            sheet.reset_dimensions()
            for cell in (cell for row in sheet.iter_rows() for cell in row if isinstance(cell.value, int | float)):
                if zeros := re.fullmatch("(00+)(;.*)?", cell.number_format):
                    yield (sheet.title, cell.row, cell.column), len(zeros[1])


def _in_ods(content: bytes, sheets: Collection[str]) -> Iterator[tuple[Place, int]]:
    sheet, line = "", 1
    for event, element in iterparse(io.BytesIO(content), ("start", "end")):
        if (event, element.tag) == ("start", f"{_TABLE}table"):
            sheet, line = element.get(f"{_TABLE}name", ""), 1
        elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
            lines, column = _repeats(element, "rows", line), 1
            for cell in element:
                columns = _repeats(cell, "columns", column)
                shown = "".join(cell[-1].itertext()) if len(cell) else ""
                if sheet in sheets and re.fullmatch("0[0-9]+", shown):
                    yield from (((sheet, down, across), len(shown)) for down in lines for across in columns)
                column = columns.stop
            line = lines.stop
            element.clear()


def _repeats(element: Element, direction: str, first: int) -> range:
    return range(first, first + int(element.get(f"{_TABLE}number-{direction}-repeated", 1)))

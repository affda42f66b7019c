import zipfile
from fractions import Fraction

import pytest
import xlsxwriter

from graders import tables
from graders.errors import Refusal
from graders.tables import cell_number, read_sheets, read_table


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "table.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return [(row.line, row.cells) for row in read_table(tmp_path / "table.csv")]

    return read


@pytest.mark.parametrize("separator", ",;\t|:")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_separators_and_line_ends(read, separator, newline):
    text = 'Class list\n\nid~name\n007~ "Pen\u0303a, Zoé"\n~\n8~ Li \n'.replace("~", separator).replace("\n", newline)
    assert read(text) == [(1, ["Class list"]), (3, ["id", "name"]), (4, ["007", "Peña, Zoé"]), (6, ["8", "Li"])]


def test_decimal_commas_do_not_hide_the_semicolon(read):
    assert read("1a;1,5\n1b;2,5\n") == [(1, ["1a", "1,5"]), (2, ["1b", "2,5"])]


def test_excels_separator_line(read):
    assert read("sep=;\r\na,b,c;d\r\n") == [(2, ["a,b,c", "d"])]


def test_lines_are_counted_past_a_cell_with_a_line_break(read):
    assert read('id,note\n1,"two\nlines"\n2,x\n')[1:] == [(2, ["1", "two\nlines"]), (4, ["2", "x"])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n \n", "is empty"),
        ('id,name\n1,"Ann\n2,Bob\n3,"Cy"\n', "line 2: a cell in quotes runs on"),
        ('id,name\n1,"Ann\n2,Bob\nend of list\n', "line 2: a cell in quotes runs on"),
        ("id,name\n1," + "x" * 200_000, "line 2: a cell is longer"),
        (b"%PDF-1.5\n", "neither a workbook nor plain text"),
        (b"PK\x03\x04 cut off", "cannot be read as a workbook"),
        (b"\xd0\xcf\x11\xe0 cut off", "cannot be read as a workbook"),
        (b"\x81\x8d\x90\xff\x9d", "Save the table as"),
    ],
    ids=range(8),
)
def test_refusals(read, content, message):
    with pytest.raises(Refusal, match=message):
        read(content)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_CELLS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 5)
    with pytest.raises(Refusal, match="larger than the limit"):
        read("a,b\n" * 6)


def test_a_missing_file(tmp_path):
    with pytest.raises(Refusal, match=r"nowhere\.csv cannot be opened"):
        read_table(tmp_path / "nowhere.csv")


def test_workbook_cells_read_as_they_look(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes").write("A1", "Read me")
        sheet = book.add_worksheet("Class")
        sheet.write_row("B3", [7, "007", 0.1 + 0.2, 123456789012345, 0.00001])
        sheet.write_formula("G3", "=1/0", None, "#DIV/0!")
    sheets = read_sheets(tmp_path / "book.xlsx", lambda rows: "007" in rows[0].cells)
    assert list(sheets) == ["Class"]
    assert [(row.line, row.cells) for row in sheets["Class"]] == [
        (3, ["", "7", "007", "0.3", "123456789012345", "0.00001", "#DIV/0!"])
    ]


def test_numbers_shown_with_leading_zeros_keep_them(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet, padded = book.add_worksheet(), book.add_format({"num_format": "0000"})
        sheet.write_row("B2", [42, 12345, 2.5, "x"], padded)
        sheet.write_row("B3", [42, 7])
        hidden = book.add_worksheet()
        hidden.write("Z9", 1, padded)
        hidden.hide()
    cells = [row.filled for row in read_table(tmp_path / "book.xlsx")]
    assert cells == [["0042", "12345", "2.5", "x"], ["42", "7"]]


def test_open_document(tmp_path):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="A">'
            '<table:table-row><table:table-cell office:value-type="float" office:value="7"/>'
            '<table:table-cell office:value-type="string"><text:p>Zoé</text:p></table:table-cell></table:table-row>'
            '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row><table:table-row>'
            '<table:table-cell table:number-columns-repeated="2" office:value-type="float" office:value="42">'
            "<text:p>0042</text:p></table:table-cell></table:table-row>"
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    assert [row.cells for row in read_table(tmp_path / "book.ods")] == [["7", "Zoé"], ["0042", "0042"]]


@pytest.mark.parametrize(
    ("text", "number"), [("2,5", "2.5"), ("1½", "1.5"), ("½", "0.5"), ("−1", "-1"), ("２", "2"), ("2.5E+00", "2.5")]
)
def test_cell_numbers(text, number):
    assert cell_number(text) == Fraction(number)


@pytest.mark.parametrize("text", ["", "3/4", "2²", "nan", "1e999999999", "1,2,3", "1_0", "50%"])
def test_what_is_no_cell_number(text):
    assert cell_number(text) is None

from pathlib import Path

import pytest
import xlsxwriter

from generator.roster import read_roster, sample_roster
from graders.errors import Refusal

EXPORTS = Path(__file__).parent / "rosters"
CLASS = {
    "0012345": "Zoé Brüggenwald-Peña",
    "0023456": "Thị Ngữ Mẫu Đặng",
    "0034567": "İpek Işıkçağ",
    "0045678": "Siobhán O'Quillan",
    "0056789": "Фёдор Примеров",
    "0000670": "示文 欧阳",
}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "roster.csv").write_text(text, "utf-8")
        return read_roster(tmp_path / "roster.csv", **options)

    return read


def names(roster):
    return {student.id: student.name for student in roster.students}


@pytest.mark.parametrize("path", sorted(EXPORTS.glob("*_*")), ids=lambda path: path.name)
def test_platform_exports_as_they_are(path):
    roster = read_roster(path)
    assert list(names(roster).items()) == list(CLASS.items())
    assert roster.students[0].sort_name == "Brüggenwald-Peña, Zoé"
    assert len(roster.notes) == (3 if "canvas" in path.name else 0)


def test_the_row_is_kept_as_exported():
    row = read_roster(EXPORTS / "brightspace_grades.csv").students[0].row
    assert list(row.items())[:2] == [("OrgDefinedId", "#0012345"), ("Username", "#zbrugg")]


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Jan de Vries",
        "Class list\nName:,Machine Learning\n\nSTUDENT_ID,Full Name\n007,Jan  de Vries\n,\n",
        "Matr.-Nr.;Name;Vorname\n007;de Vries;Jan",
        "Nr;Studentnummer;Voornaam;Tussenvoegsel;Achternaam\n1;007;Jan;de;Vries",
        "ID;Student number;Name\n1;007;de Vries, Jan",
        "id,first name,name\n'007,Jan,Jan de Vries",
        "id,surname,name\n007,de Vries,Jan",
        "id,surname,full name\n007,de Vries,Jan de Vries",
        'id\tName (Last, First)\n="007"\tde Vries, Jan',
    ],
)
def test_headers_people_write(read, text):
    roster = read(text)
    assert (names(roster), roster.notes) == ({"007": "Jan de Vries"}, [])


def test_a_suffix_is_not_a_given_name(read):
    assert set(names(read("id;name\n1;Lee, Sam, Jr.\n2;Sam Lee, Jr.\n3;Lee, Jr., Sam")).values()) == {"Sam Lee, Jr."}


def test_rows_that_are_not_students_are_reported(read):
    roster = read(
        "id,name,role,username\n1,Ann Ash,Student,a\n,Tom Teal,Teacher,t\n2,Bo Birch,Tutor,b\nid,name,role,username\n"
        "3,Al Ash,,a_previewuser\nGroup B\n4,Max,,m\nTotal,4\n,Printed 2 March 2026\n"
    )
    assert names(roster) == {"1": "Ann Ash", "4": "Max"}
    assert [note.split("line ")[1].split(":")[0] for note in roster.notes] == ["3", "4", "5", "6", "7", "9", "10"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,Ann\n2,Bo\n1,Cy", "lines 2 and 4: the id 1 is repeated"),
        ("s1,Ann\nS1,Bo", "lines 2 and 3.*only in case"),
        ("007,Ann\n7,Bo", "lines 2 and 3.*leading zeros"),
        ("1,Ann\n,Bo Birch", "line 3: Bo Birch has no id"),
        ("1,Ann\n,Max", "line 3: Max has no id"),
        ("Spare-1,Ann", "kept for spare papers"),
        ("1.23457E+11,Ann", "rounded by a spreadsheet"),
        ("1" * 65 + ",Ann", "longer than 64"),
        ("1,Ash, Ann", "line 2: the row has more cells"),
        ("", "no students"),
        *[
            (f"{bad},Ann", "line 2.*cannot be a file name")
            for bad in ("../x", "a/b", "a\\b", "..", "a.", "c:d", "CON", "nul.x", "=1", "#N/A")
        ],
    ],
)
def test_refusals_name_the_rows(read, rows, message):
    with pytest.raises(Refusal, match=rf"(?s)roster\.csv.*{message}"):
        read("id,name\n" + rows)


@pytest.mark.parametrize(
    "text",
    [
        "Student ID,Matrikelnummer,Name\n5,77,Ann",
        "id,student number,name\n5,77,Ann",
        "First name,Last name,Email address\nAnn,Ash,ann@example.org",
        'Student,ID,SIS Login ID,Section\n"Ash, Ann",4101,ann,A',
        "ID,Vollständiger Name\nTeilnehmer/in7101,Ann Ash",
        "0001,Ann Ash\n0002,Bo Birch",
    ],
)
def test_an_unclear_id_column_is_never_guessed(read, text):
    with pytest.raises(Refusal, match="--id-column"):
        read(text)


def test_columns_can_be_named(read):
    text = "Lista\nKod;Nazwisko;Imię\n007;Żółć;Łukasz"
    (student,) = read(text, id_column="kod", name_columns=["Imię", "Nazwisko"]).students
    assert (student.id, student.name, student.sort_name) == ("007", "Łukasz Żółć", "Żółć, Łukasz")
    assert "--name-column" in read(text, id_column="Kod").notes[0]
    with pytest.raises(Refusal, match="no column is called 'Nazwisk'"):
        read(text, id_column="Kod", name_columns=["Nazwisk"])


def test_a_second_sheet_of_students_is_reported(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "class.xlsx") as book:
        book.add_worksheet("About").write("A1", "Machine Learning")
        for number, title in enumerate(["Monday", "Friday"], 7):
            sheet = book.add_worksheet(title)
            sheet.write_row("A1", ["id", "name"])
            sheet.write_row("A2", [number, "Ann"])
    roster = read_roster(tmp_path / "class.xlsx")
    assert names(roster) == {"7": "Ann"}
    assert "not 'Friday'" in roster.notes[0]


def test_a_sample_class_depends_on_its_seed_and_grows_at_the_end():
    students = sample_roster(30, "a").students
    assert (students[0].id, students[-1].id) == ("0001", "0030")
    assert sample_roster(12, "a").students == students[:12] != sample_roster(12, "b").students

import csv
import zipfile
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

ROSTERS = Path(__file__).parents[2] / "generator" / "rosters"
ZOE, WAITING = "0012345", "0023456"


def graded(course, roster):
    course.generate(roster=ROSTERS / roster)
    course.hand_in(ZOE, course.right(ZOE))
    course.hand_in(WAITING, {"2a": "Waits for a marker."})


def export(course, to, *options, fails=False):
    said = course.run("export", course.out, "--to", to, "--out", course.folder / "upload", *options, fails=fails)
    if fails:
        return said
    assert f"No grade (review): Thị Ngữ Mẫu Đặng ({WAITING})" in said
    with (course.folder / "upload").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    ("roster", "to", "options", "expected"),
    [
        (
            "moodle_grades_en.csv",
            "moodle",
            [],
            {
                "First name": "Zoé",
                "Last name": "Brüggenwald-Peña",
                "ID number": ZOE,
                "Email address": "zbrugg@example.org",
                "Trial": "8.0",
            },
        ),
        (
            "moodle_worksheet_de.csv",
            "moodle",
            ["--value", "percentage"],
            {
                "ID": "Teilnehmer/in7101",
                "Vollständiger Name": "Zoé Brüggenwald-Peña",
                "ID-Nummer": ZOE,
                "E-Mail-Adresse": "zbrugg@example.org",
                "Bewertung": "77.78",
                "Zuletzt geändert (Bewertung)": "-",
            },
        ),
        (
            "canvas_gradebook.csv",
            "canvas",
            ["--column", "Exam 1", "--value", "points"],
            {
                "Student": "Brüggenwald-Peña, Zoé",
                "ID": "4101",
                "SIS User ID": ZOE,
                "SIS Login ID": "zbrugg@example.org",
                "Section": "Section A",
                "Exam 1 (90210)": "7",
            },
        ),
        (
            "blackboard_gradecenter.xls",
            "blackboard",
            ["--column", "Exam 1"],
            {
                "Last Name": "Brüggenwald-Peña",
                "First Name": "Zoé",
                "Username": "zbrugg",
                "Student ID": ZOE,
                "Exam 1 [Total Pts: 100 Score] |500102": "8.0",
            },
        ),
        (
            "brightspace_grades.csv",
            "brightspace",
            ["--column", "Exam 1"],
            {
                "OrgDefinedId": f"#{ZOE}",
                "Username": "#zbrugg",
                "Exam 1 Points Grade": "8.0",
                "End-of-Line Indicator": "#",
            },
        ),
    ],
)
def test_an_upload_has_the_platforms_own_keys_and_only_final_grades(course, roster, to, options, expected):
    graded(course, roster)
    assert export(course, to, *options) == [list(expected), list(expected.values())]


def test_blackboard_cells_are_quoted(course):
    graded(course, "blackboard_gradecenter.csv")
    export(course, "blackboard")
    assert '"zbrugg","0012345","8.0"' in (course.folder / "upload").read_text(encoding="utf-8")


def test_a_new_canvas_column_gets_its_maximum_and_a_name_that_canvas_keeps(course):
    graded(course, "canvas_gradebook.csv")
    assert export(course, "canvas")[1] == ["    Points Possible", "", "", "", "", "10"]
    assert "drops" in export(course, "canvas", "--column", "Final Grade", fails=True)


def test_a_roster_without_the_key_is_told_which_export_to_supply(course):
    graded(course, "ilias_members_de.csv")
    assert "Grades, Export" in export(course, "canvas", fails=True)
    assert export(course, "canvas", "--roster", ROSTERS / "canvas_gradebook.csv")[-1][1] == "4101"


def test_a_plain_id_column_is_not_taken_for_canvass_own(course):
    course.write("roster.csv", "Student,ID,Section\nStudent One,4102,A\n")
    course.generate()
    assert "lacks" in export(course, "canvas", fails=True)


def test_what_a_platform_would_reject_or_cut_off_is_refused(course):
    graded(course, "moodle_worksheet_en.csv")
    course.run("grade", course.out, "--rubric", course.edit("rubric.csv", "1a,3", "1a,300"))
    assert "cut off" in export(course, "moodle", "--value", "points", fails=True)
    letters = course.edit("rubric.csv", "grade,points + 1\npass mark,5.5", "scale,us-letter")
    course.run("grade", course.out, "--rubric", letters)
    assert "numbers only" in export(course, "moodle", fails=True)


def test_a_rehearsal_cannot_fill_a_real_column(course):
    course.edit("exam.toml", '"write"', '"choose"')
    course.generate(roster=ROSTERS / "canvas_gradebook.csv")
    course.run("grade", course.out, course.out / "keys")
    course.run("export", course.out, "--to", "canvas", "--column", "Exam 1", "--out", course.folder / "upload")
    assert (course.folder / "upload").read_text(encoding="utf-8").splitlines()[0].endswith(",SAMPLE Exam 1")


def test_the_workbook_has_numbers_for_final_grades_alone(course):
    graded(course, "moodle_grades_en.csv")
    course.run("export", course.out, "--to", "xlsx", "--out", course.folder / "grades.xlsx")
    workbook = CalamineWorkbook.from_path(course.folder / "grades.xlsx")
    grades, points, rubric = (
        workbook.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in ("Grades", "Points", "Rubric")
    )
    assert grades[1][:6] == [ZOE, "Zoé Brüggenwald-Peña", "final", 7, 8, "yes"]
    assert grades[2][2:5] == ["review", "", ""]
    assert points[1][3:] == [3, 2, 2, 0]
    assert rubric[5][:2] == ["total", 9]


@pytest.mark.parametrize(
    ("roster", "ending"),
    [("canvas_gradebook.csv", ZOE), ("moodle_worksheet_en.csv", "7101_assignsubmission_file_feedback")],
)
def test_feedback_pages_are_packed_by_student(course, roster, ending):
    graded(course, roster)
    course.run("export", course.out, "--to", "feedback", "--out", course.folder / "pages.zip")
    with zipfile.ZipFile(course.folder / "pages.zip") as archive:
        assert archive.namelist() == [f"Zoé Brüggenwald-Peña_{ending}.html"]
        assert "8.0" in archive.read(archive.namelist()[0]).decode()


def test_ids_get_back_the_zeros_that_a_spreadsheet_dropped(course):
    graded(course, "moodle_grades_en.csv")
    saved = course.write("saved.csv", f"First name,Last name,ID number\nZoé,Peña,{int(ZOE)}\n")
    assert export(course, "moodle", "--roster", saved)[1][2] == ZOE

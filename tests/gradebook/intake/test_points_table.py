from fractions import Fraction as F

import pytest

from gradebook.intake.points_table import read_points_table
from graders.errors import Refusal
from graders.rubrics.rubric import Rubric

RUBRIC = Rubric.percentage({"1a": F(2), "1b": F(4), "2a": F(3)})


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "points.csv").write_text(text, "utf-8")
        return [(e.student, e.part, e.score, e.line) for e in read_points_table(tmp_path / "points.csv", RUBRIC)]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,name,1a,1b,2a\n007,Ann,1.5,,0\n008,Bo,,,\n",
        "Student;Q1A;1(b);Q1;Aufgabe 2;Total\n007;1,5;;1,5;0;1,5\nAverage;1,5;;;0\n",
        "Name\t1a (2)\t1b /4\t2a [max 3 points]\tMatrikelnummer\nAnn\t1½\t\t0\t007\nMaximum\t2\t4\t3\t\n",
    ],
)
def test_cells_become_shares_and_empty_cells_are_skipped(read, text):
    assert read(text) == [("007", "1a", F(3, 4), 2), ("007", "2a", 0, 2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,1a\n7,2.5", "line 2, column 1a: 7 has '2.5'. Write a number from 0 to 2"),
        ("id,1a\n7,-1", "line 2, column 1a"),
        ("id,1b\n7,3/4", "line 2, column 1b"),
        ("id,1a\n7,-", "line 2, column 1a"),
        ("id,1a\n7,1,5", "line 2: the row has more cells"),
        ("id,name,1a\n,Ann,1", "points but no id"),
        ("id,name,1a\n,Max,1\n", "points but no id"),
        ("id,1a\n007,1\n7,2", "line 3: 7 already has other points for 1a, on line 2"),
        ("id,1a,1c\n7,1,1", "'1c' is not one part"),
        ("id,1a,1bb\n7,1,1", "'1bb' is not one part"),
        ("id,Q1\n7,1", "one of: 1a, 1b"),
        ("id,1a,Q1a\n7,1,1", "two columns"),
        ("id,1a (10)\n7,1", "marked out of 10"),
        ("id,1a\n7,", "no points"),
        ("id,name\n7,Ann", "not a table of points"),
    ],
)
def test_refusals_name_the_cell(read, text, message):
    with pytest.raises(Refusal, match=rf"points\.csv.*{message}"):
        read(text)

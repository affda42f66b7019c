import random
import re
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction as F

import pytest
import xlsxwriter

from graders.errors import Refusal
from graders.rubrics.rubric import Adjustment, Rubric, read_rubric

GRID = """partial grade\t1\t2\t3\t4\t5\t6
(a)\t2\t1\t1\t4\t1\t2
(b)\t1\t1\t4\t2\t4\t2
(c)\t1\t2\t1\t1\t\t1
(d)\t1\t2\t\t\t\t
(e)\t1\t\t\t\t\t
(f)\t1\t\t\t\t\t
"""
RULE = "\nFinal grade is: (sum of partial grades) / 4.0 + 1.0"
COLUMNS = {1: "211111", 2: "1122", 3: "141", 4: "421", 5: "14", 6: "221"}
POINTS = {f"{q}{letter}": F(p) for q, column in COLUMNS.items() for letter, p in zip("abcdef", column, strict=False)}
HUNDRED = "part,points\n1a,60\n2a,40\n"


@pytest.fixture
def read(tmp_path):
    def read(text, *more):
        (tmp_path / "rubric.csv").write_text(text, "utf-8")
        return read_rubric(tmp_path / "rubric.csv", *more)

    return read


def grades(rubric, *points):
    return [rubric.grade(F(p)).text for p in points]


def listed(row, header=""):
    return header + "".join(row.format(part=part, q=part[0], letter=part[1], p=p) + "\n" for part, p in POINTS.items())


LAYOUTS = {
    "pasted": GRID,
    "titled": "Grade table\nFinal exam, 2 March 2026\n\n" + GRID.replace("\t", ","),
    "semicolons": GRID.replace("\t", ";").replace(";1;4", ";1;4,0"),
    "one space a tab": GRID.replace("\t", " "),
    "four spaces a tab": GRID.replace("\t", "    "),
    "aligned": GRID.expandtabs(16),
    "aligned closely": GRID.replace("partial grade", "").expandtabs(4),
    "dashes": GRID.replace("\t\t1", "\t-\t1").replace("\t", " "),
    "no corner": GRID.replace("partial grade\t", ""),
    "no trailing tabs": re.sub(r"\t+\n", "\n", GRID),
    "markdown": "".join(f"| {line} |\n|---|---|\n".replace("\t", " | ") for line in GRID.splitlines()),
    "named questions": GRID.replace("partial grade\t1\t2\t3\t4\t5\t6", "Teil\tQ1\tQ2\tQ3\tAufgabe 4\tQ5\tQ6"),
    "totals": GRID + "Total\t7\t6\t6\t7\t5\t5\nTotal\t36\n",
    "questions down": "vraag,a,b,c,d,e,f\n" + "".join(f"{q},{','.join(column)}\n" for q, column in COLUMNS.items()),
    "parts across": f"part,{','.join(POINTS)}\npoints,{','.join(map(str, POINTS.values()))}\n",
    "list": listed("{part},{p}", "part,points\n") + "total,36\n",
    "a title like a header": "Exam 1\n" + GRID,
    "a title like a header above a list": "Version A\n" + listed("{part},{p}"),
    "bare list": listed("{part};{p},0"),
    "typed list": listed("Question {q}({letter}): {p} points"),
    "spaced list": listed("{part} {p}", "Part Points\n"),
    "two naming columns": listed("{p};Thema;{q};{letter}", "Punkte;Thema;Aufgabe;Teilaufgabe\n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_rubric(read, layout):
    rubric = read(LAYOUTS[layout] + RULE)
    assert list(rubric.points.items()) == list(POINTS.items())
    assert rubric == read(GRID + RULE)
    assert grades(rubric, 0, 5, 36) == ["1.0", "2.3", "10.0"]


def test_a_grid_that_lost_its_empty_cells_is_placed_by_the_exam_or_refused(read):
    collapsed = re.sub("\t+", " ", GRID) + RULE
    assert read(collapsed, list(POINTS)).points == POINTS
    with pytest.raises(Refusal, match=r"rubric\.csv.*no points for 6c.*points for 5c"):
        read(collapsed).check_parts(list(POINTS))


def test_a_workbook_stores_percentages_as_shares(tmp_path):
    rows = [
        ["part", "points"],
        [1, 60],
        [2, 40],
        [],
        ["Note", "ab %"],
        [1, 0.9],
        [2.3, 0.7],
        [4, 0.5],
        [5, 0],
        ["pass mark", 4],
    ]
    with xlsxwriter.Workbook(tmp_path / "rubric.xlsx") as book:
        sheet = book.add_worksheet()
        for line, row in enumerate(rows):
            sheet.write_row(line + 1, 1, row)
    assert grades(read_rubric(tmp_path / "rubric.xlsx"), 90, 89, 50, 49) == ["1.0", "2.3", "4.0", "5.0"]


@pytest.mark.parametrize(
    "rule",
    [
        "grade = 1 + 9 * points / maximum",
        "grade,1 + 9 × points / max points",
        "Final grade: 9 x (total points) / 100 + 1",
        "grade: points / total * 9 + 1",
        "The grade is 0.09points + 1.",
        "Note = Punkte / Maximalpunktzahl * 9,0 + 1,0",
        "Cijfer: (aantal punten / totaal aantal punten) * 9 + 1",
        "formula,max(1, min(10,1+0.09*points))",
        "grade = max(0,5; 1 + 0,09 * points)",
        "grade = 1 + 9 * percentage / 100",
        "scale,Dutch",
    ],
)
def test_ways_to_write_one_rule(read, rule):
    assert grades(read(HUNDRED + rule), 0, 45, 100) == ["1.0", "5.1", "10.0"]


def test_grades_are_exact_and_agree_with_the_decimal_module(read):
    rubric = read(GRID + RULE + "\npass mark\t5.5")
    assert rubric.grade(15 * F("1.2")).value == F("5.5")
    for fifths in range(181):
        expected = (Decimal(fifths) / 20 + 1).quantize(Decimal("0.1"), ROUND_HALF_UP)
        grade = rubric.grade(F(fifths, 5))
        assert (grade.text, grade.passed) == (str(expected), expected >= Decimal("5.5"))
    assert rubric.pass_points() == F("17.8")


def test_rounding_happens_once(read):
    assert grades(read(HUNDRED + "grade,points/10\nstep,1"), "54.5", 55) == ["5", "6"]


@pytest.mark.parametrize(
    ("settings", "expected", "pass_points"),
    [
        ("scale,dutch", {0: "1.0", 50: "5.5", 100: "10.0"}, "49.45"),
        ("scale,dutch\ncesuur,60%", {30: "3.3", 60: "5.5", 80: "7.8"}, "59.34"),
        ("scale,dutch\ncut-off,60 points\nrounding,down", {"59.9": "5.4", 60: "5.5"}, 60),
        ("scale,dutch\ncut-off,60%\nguess score,25%", {35: "3.3", 70: "5.5", 85: "7.8"}, "69.23"),
        ("scale,dutch-halves", {"49.9": "5.0", 50: "6.0", 52: "6.0", 60: "6.5", 40: "4.5"}, 50),
        ("scale,german", {95: "1.0", "94.9": "1.3", 50: "4.0", "49.9": "5.0"}, 50),
        ("scale,swiss", {0: "1.00", "57.4": "3.75", "57.5": "4.00", 100: "6.00"}, "57.5"),
        ("scale,us-letter", {93: "A", 87: "B+", 60: "D", "59.9": "F"}, 60),
        ("scale,US letter\npass mark,c-", {70: "C-"}, 70),
        ("scale,us-letter-canvas", {93: "A-", 61: "D-", 60: "F"}, 61),
        ("scale,percentage\npass mark,55%", {"200/3": "66.7"}, "54.95"),
        ("grade,7 - 6*points/maximum\nceiling,5\npass mark,4", {0: "5.0", 100: "1.0"}, "49.17"),
        ("grade,points/10\nfloor,1\nceiling,9\npass mark,6", {0: "1.0", 100: "9.0"}, "59.5"),
        ("grade,points/10\nstep,0.5\nrounding,half even\npass mark,6", {"62.5": "6.0", "67.5": "7.0"}, "57.5"),
        ("grade,points\nDistinction,80\nPass,50\nFail,0\npass mark,Pass", {80: "Distinction", 49: "Fail"}, 50),
        ("from %,grade\n0,F\n50,B\n80,A\npass mark,B", {80: "A", 79: "B"}, 50),
        ("grade,%\nA,80-100\nB,79 - 50\nF,<50\npass mark,B", {80: "A", 79: "B"}, 50),
        ("Note,von %,bis\n1.0,80,100\n4.0,50,79\n5.0,0,49\npass mark,4", {80: "1.0", "79.5": "4.0"}, 50),
        ("Thresholds\nA: 80%\nB: 50 %\nF: 0%\npass mark: B", {80: "A", 79: "B"}, 50),
        ("Note,1.0,2.0,4.0,5.0\nab Punkte,90,70,45,0\nbestanden ab,4", {90: "1.0", 44: "5.0"}, 45),
    ],
)
def test_scales(read, settings, expected, pass_points):
    rubric = read(HUNDRED + settings)
    assert grades(rubric, *expected) == list(expected.values())
    assert rubric.pass_points() == F(pass_points)
    assert [rubric.grade(F(pass_points) - F(n, 100)).passed for n in (0, 1)] == [True, False]
    assert Rubric.from_json(rubric.to_json()) == rubric


def test_a_letter_has_no_value_and_no_pass_mark_passes_nobody(read):
    assert read(HUNDRED + "scale,us-letter").grade(F(88)).value is None
    rubric = Rubric.percentage({"1a": F(3)})
    assert (rubric.grade(F(2)).text, rubric.grade(F(2)).passed, rubric.pass_points()) == ("66.7", None, None)


def test_an_own_scale_is_stored_resolved(read, tmp_path):
    (tmp_path / "faculty.csv").write_text("Note;ab Prozent\n1,0;94,9\n4,0;50\n5,0;0\nBestehensgrenze;4,0\n")
    stored = read(HUNDRED + "scale,faculty.csv").to_json()
    (tmp_path / "faculty.csv").unlink()
    assert grades(Rubric.from_json(stored), "94.9", "94.8") == ["1.0", "4.0"]


def test_bonus_points_stop_at_the_top_grade_unless_a_ceiling_says_otherwise(read):
    text = HUNDRED + "3a,5\n10a,5\nbonus,3a,Q10\nscale,percentage\n"
    rubric = read(text)
    assert (rubric.total, rubric.bonus, grades(rubric, 110, -3)) == (100, {"3a", "10a"}, ["100.0", "0.0"])
    assert list(Rubric.from_json(rubric.to_json()).points) == ["1a", "2a", "3a", "10a"]
    assert grades(read(text + "ceiling,105"), 103, 110) == ["103.0", "105.0"]


def test_adjustments_are_kept_but_never_printed(read):
    rubric = read(HUNDRED + "scale,dutch\nadjustment,0042,+1.5,misprint, page 2\nadjust: 0042 -1 phone rang\n")
    assert rubric.adjustments == {"0042": [Adjustment(F("1.5"), "misprint, page 2"), Adjustment(F(-1), "phone rang")]}
    assert Rubric.from_json(rubric.to_json()) == rubric
    assert rubric.describe() == read(HUNDRED + "scale,dutch").describe()


@pytest.mark.parametrize("rule", [RULE, "grade\tfrom points\nA\t36\nB\t18\nF\t0"])
def test_voiding_keeps_the_share_that_each_grade_needs(read, rule):
    whole = read(GRID + rule)
    rest = whole.without(["3b"]).without(["1a"])
    assert (rest.total, "3b" in rest.points) == (30, False)
    assert grades(rest, 30, 15, 0) == grades(whole, 36, 18, 0)
    assert Rubric.from_json(rest.to_json()) == rest != whole
    with pytest.raises(Refusal, match="no points to earn"):
        whole.without(POINTS)


def test_describe(read):
    assert read(GRID + RULE + "\npass mark\t5.5").describe() == [
        "Grade = points / 4.0 + 1.0.",
        "The grade is rounded once, to the nearest 0.1; halfway rounds up.",
        "The pass mark is 5.5, which takes 17.8 of the 36 points.",
    ]
    assert "1.0 from 34.2, 1.3 from 32.4" in read(GRID + "scale\tgerman").describe()[0]
    assert read(GRID + "scale\tswiss").describe()[0] == "Grade = 1 + 5 × points / 36."


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "does not say how points become a grade"),
        ("scale,dutch\npas mark,6", "line 5.*Did you mean 'pass mark'"),
        ("scale,dutch\nlate work loses a point", "line 5.*neither a part"),
        ("scale,duch", "Did you mean 'dutch'"),
        ("scale,rubric.csv", "must hold a grade rule only"),
        ("scale,dutch\ngrade,points/10", "more than one rule"),
        ("scale,dutch\nstep,1\nstep,0.5", "already set, on line 5"),
        ("scale,dutch\nstep,0", "step must be"),
        ("scale,dutch\nfloor,8\nceiling,3", "every student would get"),
        ("scale,dutch\ncut-off,55", "with its unit"),
        ("scale,dutch\npass mark,55", "between 1.0 and 10.0"),
        ("scale,dutch\npass mark,8 points", "lowest grade that passes"),
        ("scale,german\ncut-off,60%", "no effect on a threshold table"),
        ("scale,dutch\nbonus,3a", "'3a' is none of the rubric's parts"),
        ("scale,dutch\nbonus,2", "'2' is none of the rubric's parts"),
        ("scale,dutch\nadjustment,0042,2", "and a reason"),
        ("scale,dutch\nadjustment,0042,1,5,misprint", "and a reason"),
        ("grade,pionts/4", "Did you mean 'points'"),
        ("grade,100/points", "no value at 0 points"),
        ("grade,(points-50)^2", "steadily"),
        ("grade,1 + 9 * points / 100 points", "a unit or a factor"),
        ("grade,7", "does not use the student's points"),
        ("grade,points/4 +", "line 4"),
        ("grade,points^9^9^9", "line 4"),
        ("grade,from\nA,80\nF,0", "points or per cent"),
        ("grade,from\nA,80%\nB,50%", "lowest from 0"),
        ("grade,from\nA,80%\nB,85%\nF,0%", "A and B are out of order"),
        ("grade,from points\nA,120\nF,0", "outside the exam"),
        ("1A,3", "1a already has points, on line 2"),
        ("3a,2,5", "two numbers"),
        ("3a,two", "3a has 'two'"),
        ("3a,-1", "3a has '-1'"),
        ("total,90", "add up to 100"),
    ],
)
def test_refusals_name_the_cause(read, rows, message):
    with pytest.raises(Refusal, match=rf"rubric\.csv.*{message}"):
        read(HUNDRED + rows)


def test_settings_above_the_points_are_not_taken_for_a_title(read):
    assert read("Grade scale for the resit\npass mark,6\n" + HUNDRED + "scale,dutch").grade(F(50)).passed is False
    with pytest.raises(Refusal, match="Did you mean 'pass mark'"):
        read("pas mark,6\n" + HUNDRED + "scale,dutch")


def test_a_damaged_rubric_is_read_or_refused(read):
    chance = random.Random(1)
    endings = [RULE, "scale,dutch\ncut-off,60%\nbonus,1a", "Note,1.0,4.0,5.0\nab %,90,50,0", "grade,from\nA,50%\nF,0"]
    outcomes = set()
    for _ in range(300):
        text = list(chance.choice(list(LAYOUTS.values())) + chance.choice(endings))
        for _ in range(3):
            text[chance.randrange(len(text))] = chance.choice(["", *'\n\t ,;:"%()0a-'])
        try:
            rubric = read("".join(text))
            outcomes.add(Rubric.from_json(rubric.to_json()).describe() == rubric.describe())
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_settings_may_stand_in_the_columns_of_the_list(read):
    header = "points,part,topic\n60,1a,Trees\n40,2a,\ndutch,scale,faculty rule\n"
    assert read(header) == read(HUNDRED + "scale,dutch")
    assert read("part,points,topic\n1a,100,Trees\nscale,dutch\npass mark,5,7").pass_points() > 51


def test_a_grid_with_a_damaged_header_says_so(read):
    with pytest.raises(Refusal, match=r"line 2.*numbers the questions"):
        read(GRID.replace("\t2\t3", "\t?\t3") + RULE)

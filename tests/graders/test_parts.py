import pytest

from graders.parts import exam_order, part_name


@pytest.mark.parametrize(
    "text",
    [
        "1d",
        "Q1D",
        "1(d)",
        "1.d",
        "1 d)",
        "(1d)",
        "Question 1 d",
        "Aufgabe 1d",
        "1_d",
        "q_1_d",
        "01d",
        "１ｄ",
        " 1d: ",
        "Vraag 1, onderdeel d",
        "Question 1, part (d)",
    ],
)
def test_spellings_of_one_part(text):
    assert part_name(text) == "1d"


@pytest.mark.parametrize(("text", "name"), [("3", "3"), ("Q3", "3"), ("3.", "3"), ("Q12b", "12b")])
def test_bare_questions_and_long_numbers(text, name):
    assert part_name(text) == name


@pytest.mark.parametrize("text", ["", "d", "0a", "1dd", "1.2", "1d(i)", "name", "2026", "1a 2", "1" * 5000])
def test_what_is_no_part(text):
    assert part_name(text) is None


def test_exam_order():
    assert sorted(["10a", "2b", "2a"], key=exam_order) == ["2a", "2b", "10a"]

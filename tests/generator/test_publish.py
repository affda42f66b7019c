import json
import re
import subprocess

import pikepdf
import pytest

from generator.publish import withdraw

ROSTER = "id,name,room\n3,Zoe Zander,9\n10,Åke Åberg,10\n2,Ola Łoś,9\n7,Max Meyer,9\n"


@pytest.fixture
def hall(course):
    course.write("roster.csv", ROSTER)
    return course


def generate(course, *options, fails=False):
    files = course.folder / "exam.toml", "--roster", course.folder / "roster.csv", "--out", course.out
    return course.run("generate", *files, *options, fails=fails)


def pages_of(path):
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True).stdout.decode()
    return text.split("\f")[:-1]


def printed_order(course):
    """Also checks that the print file is the papers, each from an odd page and with its bookmark."""
    pages, ids, expected = pages_of(course.out / "print.pdf"), [], []
    with pikepdf.open(course.out / "print.pdf") as pdf, pdf.open_outline() as outline:
        for bookmark in outline.root:
            ids.append(re.search(r"([\w-]+)\)?$", bookmark.title)[1])
            assert pikepdf.Page(bookmark.destination[0]).index == len(expected)
            expected += pages_of(course.out / f"handout/{ids[-1]}.pdf")
            expected += [""] * (len(expected) % 2)
    assert pages == expected
    return ids


def stamps(course):
    files = [path for path in course.out.rglob("*.*") if path.suffix in (".pdf", ".json", ".html")]
    return {path.relative_to(course.out).as_posix(): path.stat().st_mtime_ns for path in files}


def rewritten(course, before):
    return {name for name, stamp in stamps(course).items() if before.get(name) != stamp}


def test_answer_files_have_one_part_a_line(sat):
    text = (sat.out / "handout/001.json").read_text("utf-8")
    key = sat.key("001")
    assert '\n    "1a": ["", "", ""],\n' in text
    assert json.loads(text) == {
        "student": "001",
        "paper": key["paper"],
        "answers": {"1a": ["", "", ""], "1b": "", "1c": "", "2a": ""},
    }
    assert key["sample"] is True
    assert not list(sat.out.rglob("*.pdf"))


def test_a_later_run_makes_what_is_missing_and_nothing_else(hall):
    hall.generate()
    before = stamps(hall)
    generate(hall)
    assert len(rewritten(hall, before)) == 10
    assert all(name.endswith(".pdf") for name in rewritten(hall, before))
    before = stamps(hall)
    withdraw(hall.out, ["2"], "keys")
    (hall.out / "handout/3.html").unlink()
    generate(hall)
    assert rewritten(hall, before) == {"keys/2.pdf", "handout/3.html"}


def test_the_print_file_follows_the_order_and_the_class(hall):
    generate(hall, "--spares", 1)
    assert printed_order(hall) == ["10", "2", "7", "3", "spare-01"]
    with pikepdf.open(hall.out / "print.pdf") as pdf:
        fonts = [each for each in pdf.objects if isinstance(each, pikepdf.Dictionary) and "/FontFile" in each]
        programs = {font.FontFile.objgen for font in fonts if str(font.FontName).endswith("LMRoman10-Regular")}
        assert 1 <= len(programs) <= 2, "one for each batch"
    for order, ids in {"id": "2 3 7 10", "roster": "3 10 2 7", "room": "2 7 3 10"}.items():
        generate(hall, "--order", order)
        assert printed_order(hall) == [*ids.split(), "spare-01"]

    hall.write("roster.csv", ROSTER + "5,Thị Đặng,9\n")
    assert "print.pdf and sign-in.pdf lack the new papers" in hall.generate()
    generate(hall)
    assert printed_order(hall) == ["5", "2", "7", "3", "10", "spare-01"]
    nine, ten, spares = pages_of(hall.out / "sign-in.pdf")
    assert re.search(r"(?s)room 9.*Thị Đặng.*Ola Łoś.*Max Meyer.*Zoe Zander", nine)
    assert re.search("Åke Åberg +10", ten)
    assert hall.key("10")["paper"] not in ten
    assert "spare-01" in spares


def test_large_print_and_a_damaged_print_file_are_made_again(hall):
    generate(hall)
    before = stamps(hall)
    generate(hall, "--large-print", "7")
    assert {"handout/7.pdf", "print.pdf"} <= rewritten(hall, before) <= {"handout/7.pdf", "print.pdf", "sign-in.pdf"}
    (hall.out / "print.pdf").write_bytes(b"%PDF-1.5 cut off")
    generate(hall)
    assert printed_order(hall) == ["10", "2", "7", "3"]


def test_a_name_that_no_font_covers_is_reported_and_left_off_whole(course):
    course.write("roster.csv", "id,name\n0042,Kim \U0010fffd\n")
    assert "No installed font can show the name of 0042" in generate(course)
    first = pages_of(course.out / "handout/0042.pdf")[0]
    assert "0042" in first
    assert "Kim" not in first


def test_a_tex_failure_names_the_template_and_the_part(hall):
    hall.edit("doubling.py", '"Add that up."', r'r"Add $\oops$ up."')
    message = generate(hall, fails=True)
    assert r"doubling: part 1b cannot be typeset: TeX does not know the command \oops." in message

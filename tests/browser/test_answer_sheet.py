import json

import pytest
from playwright.sync_api import expect

from generator.document import Copy, Cover, Paper, Part, Prose, Section
from generator.html import answer_sheet
from graders.fields import Arrows, Box, Canvas, Fields, Grid, Member, Options, Picks, States

FIELDS = {
    "1a": Box("number", "$E$"),
    "1b": Box("formula", symbols=["y", "g(z)"]),
    "1c": Grid(["", ""], ["", ""]),
    "1d": Options(["One", "Two", "Three"], ["A", "B", "C"], multiple=True),
    "1e": Picks(["$x_1$", "$x_2$"], ["1", "2"], [1, 2]),
    "1f": Arrows(["A", "B", "C"]),
    "1g": Canvas(["train", "test"], "size", "error"),
    "1h": States(["heads", "tails"]),
    "1i": Fields(
        [
            Member("verdict", "Verdict", Options(["True", "False"], [True, False], lettered=False)),
            Member("reason", "Reason", Box("text")),
        ]
    ),
}
ANSWERS = {
    "1a": "5,625",
    "1b": "g(z) <b>",
    "1c": [["1", "0.10"], ["-2", "1/3"]],
    "1d": ["A", "C"],
    "1e": [2, 1],
    "1f": ["A->B", "C->A"],
    "1h": {"pi": ["1/2", "0.5"], "A": [["1", "0"], ["0", "1"]], "phi": [["0.9", "0.1"], ["0.2", "0.8"]]},
    "1i": {"verdict": False, "reason": "Première ligne.\nSecond line."},
}
LONG_SUM = Prose("$$" + " + ".join(f"w_{{{n}}} x_{{{n}}}" for n in range(30)) + "$$")


@pytest.fixture
def sheet(tmp_path):
    def write(code="K7QM2X3", large_print=False):
        parts = [Part(name, "Answer this.", "", field, 1) for name, field in FIELDS.items()]
        cover = Cover("Trial", "", "", "", "A4", dict.fromkeys(FIELDS, "1"), "9", [], [])
        paper = Paper([Section(1, "Everything", [LONG_SUM, *parts])])
        path = tmp_path / "sheet.html"
        path.write_text(answer_sheet(cover, Copy("0042", code, "A <b>", large_print), paper), encoding="utf-8")
        return path.as_uri()

    return write


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    return download.value.path().read_text(encoding="utf-8")


def answers(page):
    return json.loads(saved(page))["answers"]


def load(page, text):
    page.set_input_files("#file", {"name": "mine.json", "mimeType": "application/json", "buffer": text.encode()})
    page.wait_for_function("() => !document.getElementById('file').value")
    return page.inner_text("#message")


def test_the_full_exam_filled_in_by_hand_gets_full_marks(advanced, visit, fill_in):
    course = advanced("exam.toml")
    page = visit((course.out / "handout/001.html").as_uri())
    kinds = fill_in(page, course.key("001")["answers"])
    assert kinds == {"box", "grid", "options", "picks", "arrows", "canvas", "states", "fields"}
    expect(page.locator("#progress")).to_have_text("All answered")
    course.run("grade", course.out, course.write("saved.json", saved(page)))
    assert {mark["status"] for mark in course.marks("001").values()} == {"correct"}
    assert course.grades()["001"]["points"] == course.grades()["001"]["maximum"]


def test_what_is_typed_survives_a_reload_and_belongs_to_one_paper(sheet, visit, fill_in):
    page = visit(sheet())
    expect(page.locator("#progress")).to_have_text("9 unanswered")
    fill_in(page, ANSWERS)
    page.reload()
    page.click("#progress")
    expect(page.locator("#open-parts a")).to_have_text(["1g"])
    everything = ANSWERS | {"1g": {"train": [], "test": []}}
    assert json.loads(saved(page)) == {"student": "0042", "paper": "K7QM2X3", "answers": everything}
    page.goto(sheet("AAAAAAA"))
    expect(page.locator("#progress")).to_have_text("9 unanswered")


def test_loading_and_saving_alters_nothing(sheet, visit):
    text = """{"paper": "k7qm2x3", "note": "hello", "answers": {"1a": 0.1000000000000000000001, "1b": "a\\nb",
        "1c": "1 2; 3 4", "1d": ["A", "Z"], "1e": [1, 2, 3], "1f": ["A->B", "B<-C"], "1g": {"other": [[0, 1.50]]},
        "1h": {"pi": [1], "A": "I"}, "1i": {"verdict": "yes", "why": "so"}, "9z": 12345678901234567890123}}"""
    page = visit(sheet())
    assert "no part 9z" in load(page, text)
    expect(page.locator("#part-1c")).to_contain_text("1 2; 3 4")
    page.locator("#part-1i textarea").fill("Because.")
    page.reload()
    expected = json.loads(text, parse_float=str) | {"student": "0042", "paper": "K7QM2X3"}
    expected["answers"]["1i"]["reason"] = "Because."
    assert json.loads(saved(page), parse_float=str) == expected


def test_loading_never_takes_away_what_is_typed_unasked(sheet, visit, fill_in):
    page = visit(sheet())
    fill_in(page, {"1a": "7"})
    assert "belongs to the paper AAAAAAA" in load(page, '{"paper": "AAAAAAA", "answers": {"1b": "y"}}')
    assert "belongs to the student 7" in load(page, '{"student": "7", "answers": {"1b": "y"}}')
    assert "not an answer file" in load(page, "[1, 2")
    assert "twice" in load(page, '{"answers": {"1b": "y", "1b": "z"}}')
    page.once("dialog", lambda dialog: dialog.dismiss())
    load(page, '{"answers": {"1a": "8", "1b": "y"}}')
    assert answers(page)["1b"] == ""
    load(page, '\ufeff{"answers": {"1a": "", "1b": "y"}}')
    assert [answers(page)[part] for part in ("1a", "1b")] == ["7", "y"]


def test_the_keyboard_alone_draws_ticks_and_unticks(sheet, visit):
    page = visit(sheet())
    page.locator("#part-1d input").first.focus()
    ticks = "b Tab Tab Space Space Tab Tab ArrowRight"
    arrow = "Tab Enter Tab Space"
    curve = "Tab Tab Tab ArrowDown Tab Enter ArrowRight ArrowUp Enter ArrowRight Enter Delete"
    for key in f"{ticks} {arrow} {curve}".split():
        page.keyboard.press(key)
    given = answers(page)
    assert (given["1d"], given["1e"], given["1f"]) == (["B"], ["", 2], ["A->B"])
    assert given["1g"] == {"train": [], "test": [[0, 0.5], [0.05, 0.55]]}


def test_a_removed_state_comes_back_as_it_was(sheet, visit, fill_in):
    page = visit(sheet())
    fill_in(page, {"1h": ANSWERS["1h"]})
    page.get_by_label("Remove the last state").click()
    assert answers(page)["1h"]["A"] == [["1"]]
    page.get_by_label("Add a state").click()
    assert answers(page)["1h"] == ANSWERS["1h"]


@pytest.mark.parametrize("large_print", [False, True])
def test_a_phone_shows_it_all_and_draws_by_touch(sheet, visit, large_print):
    page = visit(sheet(large_print=large_print), viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#prompt-1a")).to_have_css("font-size", "24px" if large_print else "16px")
    for node in "CB":
        page.tap(f".graph button[value={node}]")
    page.locator(".canvas").evaluate("canvas => canvas.scrollIntoView({block: 'center'})")
    box, touch = page.locator(".ruling").bounding_box(), page.context.new_cdp_session(page)
    for kind, share in [("touchStart", 0.1), ("touchMove", 0.5), ("touchMove", 0.9), ("touchEnd", 0.9)]:
        point = {"x": box["x"] + share * box["width"], "y": box["y"] + share * box["height"]}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point] * (kind != "touchEnd")})
    given = answers(page)
    assert given["1f"] == ["C->B"]
    assert given["1g"]["train"] == [pytest.approx([share, 1 - share], abs=0.02) for share in (0.1, 0.5, 0.9)]

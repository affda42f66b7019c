import json
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

GOOD = "It estimates the error on new data that the model has never seen"


def hand_in(course, answers):
    for student, given in answers.items():
        file = {"student": student, "paper": course.key(student)["paper"], "answers": given}
        course.write(f"in/{student}.json", json.dumps(file))
    course.run("grade", course.out, course.folder / "in")


def write(course, *texts):
    hand_in(course, {f"{n:03}": course.right(f"{n:03}") | {"2a": text} for n, text in enumerate(texts, 1)})


def card(page, text):
    return page.locator(".card", has=page.locator(".answer", has_text=text))


def test_a_class_is_marked_through_to_final_grades(advanced, serve, marker):
    course = advanced("pinned.toml")
    course.run("simulate", course.out, "--out", course.folder / "in")
    course.run("grade", course.out, course.folder / "in")
    assert {row["status"] for row in course.grades().values()} == {"review"}
    server = serve(course.out)
    page = marker(server.link)
    expect(page.locator("main")).to_contain_text("SAMPLE")
    parts = page.locator(".parts .waits b").all_inner_texts()
    waited = [(s, part) for s in course.grades() for part in parts if course.marks(s)[part]["status"] == "review"]
    for _ in parts:
        page.locator(".parts .waits").first.click()
        expect(page.locator("aside")).to_contain_text("Model answer")
        page.keyboard.type("f" * page.locator(".card").count())
        page.get_by_text("Nothing waits in part").wait_for()
    page.get_by_role("link", name="Overview", exact=True).click()
    expect(page.locator("[data-status=final] b")).to_have_text("4")
    server.stop()
    assert all(row["status"] == "final" and row["grade"] for row in course.grades().values())
    assert {course.marks(student)[part]["status"] for student, part in waited} == {"correct"}


def test_keys_comments_halves_and_undo(sat, serve, marker):
    write(sat, GOOD, GOOD, "<script>alert(1)</script>", "No idea")
    server = serve(sat.out)
    page = marker(f"{server.link}part/2a")
    assert page.locator(".card").count() == 3
    assert "Student 1" not in page.content()
    expect(page.locator(".card.current")).to_contain_text("2 identical answers")
    page.keyboard.type("7")
    expect(page.locator("#message")).to_contain_text("worth 2")
    page.keyboard.type("cSay why.\n1.5\n")
    expect(card(page, GOOD)).to_contain_text("1.5 of 2")
    expect(card(page, GOOD)).to_contain_text("Marked by First marker")
    card(page, "<script>").click()
    page.keyboard.type("2")
    with page.expect_navigation():
        page.keyboard.type("u")
    expect(page.locator(".card.current.waits")).to_contain_text("<script>")
    page.get_by_role("button", name="Say why.").click()
    page.keyboard.type("01")
    page.get_by_text("Nothing waits in part").wait_for()
    server.stop()
    marks = [sat.marks(student)["2a"] for student in sat.grades()]
    assert [(mark["points"], mark["feedback"]) for mark in marks] == [(1.5, "Say why.")] * 2 + [
        (0, "Say why."),
        (1, ""),
    ]


def test_a_second_marker_overwrites_nothing_unseen(sat, serve, marker):
    write(sat, GOOD, GOOD, "No idea")
    server = serve(sat.out)
    first = marker(f"{server.link}part/2a")
    second = marker(f"{server.link.replace('127.0.0.1', 'localhost')}part/2a", "Second marker")
    first.keyboard.type("2")
    expect(card(first, GOOD)).to_contain_text("2 of 2")
    second.keyboard.type("01")
    expect(card(second, GOOD)).to_contain_text("The last decision is by First marker")
    expect(card(second, "No idea")).to_contain_text("1 of 2")
    server.stop()
    assert [sat.marks(student)["2a"]["points"] for student in ("001", "002", "003")] == [2, 2, 1]


def test_suggestions_count_only_once_confirmed(course, serve, marker):
    course.roster(10)
    course.generate("--seed", 1)
    write(course, *(f"{GOOD}, {n}" for n in range(5)), *(f"To save time {n}" for n in range(5)))
    server = serve(course.out)
    page = marker(f"{server.link}part/2a")
    for text, points in [*((f"{GOOD}, {n}", "2") for n in range(3)), *((f"time {n}", "0") for n in range(3))]:
        card(page, text).click()
        page.keyboard.type(points)
        expect(card(page, text)).to_contain_text(f"{points} of 2")
    page.click("#go-on")
    expect(page.locator(".suggestion")).to_have_text([f"Suggestion: {points} of 2" for points in "2200"])
    expect(page.locator("[data-count=waiting]")).to_have_text("4")
    card(page, "time 4").get_by_role("checkbox").uncheck()
    page.get_by_role("button", name="Confirm 3 ticked").click()
    expect(page.locator("[data-count=waiting]")).to_have_text("1")
    server.stop()
    assert [row["2a"] for row in course.grades().values()] == [*"222220000", ""]


def test_a_reading_carries_forward_and_an_automatic_mark_can_be_overridden(sat, serve, marker):
    total = sat.right("001")["1b"] + 7
    hand_in(sat, {"001": sat.right("001") | {"1b": "see margin", "1c": f"{total}/7"}})
    server = serve(sat.out)
    page = marker(f"{server.link}student?who=001")
    page.keyboard.type(f"1r{total}")
    expect(page.locator(".current output")).to_have_text(f"Read as {total}")
    page.keyboard.press("Enter")
    expect(card(page, "see margin")).to_contain_text("Read by First marker")
    server.stop()
    marks = sat.marks("001")
    assert (marks["1a"]["points"], marks["1b"]["status"], marks["1c"]["status"]) == (1, "wrong", "carried")


def test_held_files_are_corrected_given_away_or_set_aside(sat, serve, marker):
    sat.write("in/a-broken.json", '{"student": "001", "answers": {"1b": ??? ')
    sat.write("in/b-stranger.json", json.dumps({"student": "999", "answers": sat.right("002")}))
    sat.write("in/c-junk.json", "shopping list")
    sat.run("grade", sat.out, sat.folder / "in")
    server = serve(sat.out)
    page = marker(f"{server.link}held")
    broken, stranger, junk = (page.locator("form", has_text=name) for name in ("a-broken", "b-stranger", "c-junk"))
    broken.get_by_label("Whose work").fill("001")
    broken.get_by_text("Use as").click()
    expect(broken.get_by_role("alert")).to_be_visible()
    broken.get_by_text("See or correct").click()
    broken.locator("textarea").fill(json.dumps({"student": "001", "answers": sat.right("001")}))
    broken.get_by_text("Use as").click()
    expect(broken).to_have_count(0)
    stranger.get_by_label("Whose work").fill("student 2")
    stranger.get_by_text("Use as").click()
    expect(stranger).to_have_count(0)
    page.once("dialog", lambda dialog: dialog.accept())
    junk.get_by_text("Set aside").click()
    page.get_by_text("No file is held").wait_for()
    server.stop()
    assert [(row["status"], row["points"]) for row in sat.grades().values()][:2] == [("final", "7")] * 2


def test_a_handwritten_paper_is_typed_in_and_edited(sat, serve, marker):
    server, key = serve(sat.out), sat.key("003")
    page, right = marker(f"{server.link}enter"), key["answers"]
    page.get_by_label("Paper code").fill(key["paper"][:-1] + ("3" if key["paper"][-1] != "3" else "4"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("typing error")
    page.get_by_label("Paper code").fill(key["paper"].lower())
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.keyboard.type("\n".join(map(str, [*right["1a"], right["1b"], "1/4"])))
    expect(page.locator("[data-part='1c'] output")).to_have_text("Read as 0.25")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#message")).to_contain_text("Saved the paper of Student 3")
    page.goto(f"{server.link}enter?who=3")
    expect(page.locator("[data-part='1c'] input")).to_have_value("1/4")
    page.fill("[data-part='1c'] input", f"{right['1b']}/7")
    page.click("#save")
    expect(page.locator("#message")).to_contain_text("Saved")
    server.stop()
    assert (sat.grades()["003"]["status"], sat.grades()["003"]["points"]) == ("final", "7")
    with closing(sqlite3.connect(sat.out / "exam.sqlite")) as db:
        assert db.execute("SELECT state FROM submissions ORDER BY id").fetchall() == [("replaced",), ("current",)]

import html
import json
import re
import socket
import time

import pytest

from gradebook.review import refreshing
from gradebook.review.app import create_app
from gradebook.review.refreshing import Refresher

CARD = re.compile(r'data-name="(.*?)" data-students="(.*?)" data-seen="(.*?)"')


class Page:
    def __init__(self, course):
        self.client = create_app(course.out, "secret", Refresher(course.out)).test_client()

    def text(self, path):
        return html.unescape(self.client.get(f"/secret/{path}").text)

    def cards(self, path):
        found = CARD.findall(self.client.get(f"/secret/{path}").text)
        return [{"part": part, "students": json.loads(html.unescape(ids)), "seen": seen} for part, ids, seen in found]

    def post(self, path, marker="First", **body):
        return self.client.post(
            f"/secret/{path}", json={"marker": marker, **body}, headers={"Origin": "http://localhost"}
        )

    def decide(self, card, marker="First", **choice):
        return self.post("decide", marker, choices=[card | choice])


@pytest.fixture
def page(sat):
    for student in ("001", "002", "003"):
        sat.hand_in(student, {"1a": [student, 1, 1], "1b": "see margin", "2a": "Other" if student == "003" else "Same"})
    return Page(sat)


def points(course, part="2a"):
    course.run("grade", course.out)
    return [row[part] for row in course.grades().values()][:3]


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "/secret/", {"Host": "127.0.0.1:9000"}, 200),
        ("GET", "/", {}, 403),
        ("GET", "/secre/", {}, 403),
        ("GET", "/sécret/review.css", {}, 403),
        ("GET", "/secret/", {"Host": "localhost.example"}, 403),
        ("POST", "/secret/undo", {}, 403),
        ("POST", "/secret/undo", {"Origin": "null"}, 403),
        ("POST", "/secret/undo", {"Origin": "http://localhost:9000"}, 403),
    ],
)
def test_only_the_link_on_its_own_origin_gets_in(sat, method, path, headers, status):
    response = Page(sat).client.open(path, method=method, headers=headers)
    assert response.status_code == status
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    assert "Set-Cookie" not in response.headers


def test_answers_are_grouped_only_where_the_key_is_the_same(sat):
    for student in ("001", "002"):
        sat.hand_in(student, {"1a": "see margin"})
    assert sat.right("001")["1a"] != sat.right("002")["1a"]
    assert [card["students"] for card in Page(sat).cards("part/1a")] == [["001"], ["002"]]


def test_answers_in_doubt_are_grouped_only_after_the_same_earlier_answers(sat, page):
    assert sat.right("002")["1b"] == sat.right("003")["1b"]
    assert [card["students"] for card in page.cards("part/2a")] == [["001", "002"], ["003"]]
    assert [card["students"] for card in page.cards("part/1b")] == [["001"], ["002"], ["003"]]


def test_names_show_only_when_asked_for(page):
    assert "Student 1" not in page.text("part/2a")
    assert "Student 1" in page.text("part/2a?names=1")


def test_one_student_can_be_taken_out_of_a_group(sat, page):
    page.decide(page.cards("part/2a")[0], points="2")
    page.decide(page.cards("student?who=002")[-1], points="0,5")
    assert points(sat) == ["2", "0.5", ""]
    assert len(page.cards("part/2a?show=decided")) == 2


def test_undo_takes_back_only_ones_own_decision(sat, page):
    same, other = page.cards("part/2a")
    page.decide(same, points="2")
    page.decide(other, "Second", points="1")
    assert page.post("undo").json["count"] == 2
    assert page.post("undo").status_code == 400
    assert points(sat) == ["", "", "1"]


@pytest.mark.parametrize("change", ["answer", "mark", "rubric", "ruling"])
def test_nothing_is_stored_once_any_card_has_changed(sat, page, change):
    same, other = page.cards("part/2a")
    if change == "answer":
        sat.hand_in("002", {"2a": "New"})
    elif change == "mark":
        page.decide(page.cards("student?who=002")[-1], "Second", points="0")
    elif change == "rubric":
        sat.run("grade", sat.out, "--rubric", sat.edit("rubric.csv", "2a,2", "2a,4"))
    else:
        sat.run("regrade", sat.out, "--void", "1a", "--yes")
    assert page.post("decide", choices=[other | {"points": "1"}, same | {"points": "1"}]).status_code == 409
    assert "1" not in points(sat)


def test_a_decision_lapses_with_its_answer(sat, page):
    page.decide(page.cards("part/2a")[0], points="2")
    sat.hand_in("002", {"2a": "New"})
    assert [card["students"] for card in page.cards("part/2a")] in ([["002"], ["003"]], [["003"], ["002"]])


@pytest.mark.parametrize(
    "choice",
    [
        {"points": "3"},
        {"points": "-1"},
        {"points": "x"},
        {"score": "3/2"},
        {"score": "1/0"},
        {"reading": "??"},
        {"reading": " "},
        {"part": "9z"},
        {"students": []},
        {"students": ["nobody"]},
    ],
)
def test_a_faulty_decision_is_refused_in_words(sat, page, choice):
    response = page.decide(page.cards("part/1b")[0], **choice)
    assert response.status_code == 400 and response.json["error"]
    assert points(sat, "1b") == ["", "", ""]


def test_a_comment_keeps_the_reading_and_a_reset_drops_it(sat, page):
    page.decide(page.cards("part/1b")[0], reading=str(sat.right("001")["1b"]))
    page.decide(page.cards("part/1b?show=decided")[0], comment="Write it in the box.")
    assert points(sat, "1b")[0] == "2"
    assert sat.marks("001")["1b"]["feedback"] == "Write it in the box."
    page.decide(page.cards("part/1b?show=decided")[0], reset=True)
    assert points(sat, "1b")[0] == ""


def test_a_voided_part_says_so_and_offers_no_marks(sat, page):
    assert "3 to mark" in page.text("")
    sat.run("regrade", sat.out, "--void", "2a", "--yes")
    assert "voided" in page.text("")
    shown = page.text("part/2a?show=automatic")
    assert "is voided" in shown and "data-score" not in shown


def test_a_rehearsals_answers_are_not_offered_for_entry(sat):
    sat.run("grade", sat.out, sat.out / "keys/001.json")
    shown = Page(sat).text("enter?who=001")
    assert "SAMPLE" in shown and 'data-answers="{}"' in shown


def test_an_entry_does_not_replace_work_that_came_in_meanwhile(sat, page):
    seen = re.search(r'data-seen="(.*?)"', page.text("enter?who=004"))[1]
    sat.hand_in("004", sat.right("004"))
    assert page.post("enter", student="004", seen=seen, answers={"1b": "1"}).status_code == 409


def test_an_unclear_student_is_never_guessed(sat):
    sat.generate("--spares", 1)
    assert "fits 4 students" in Page(sat).text("enter?who=student")
    assert "examsmith assign" in Page(sat).text("enter?who=spare-01")


def test_the_grades_are_refreshed_while_the_server_runs(sat, page, monkeypatch):
    monkeypatch.setattr(refreshing, "_PAUSE_SECONDS", 0.01)
    page.decide(page.cards("part/2a")[0], points="2")
    with Refresher(sat.out):
        deadline = time.monotonic() + 60
        while sat.grades()["001"]["2a"] != "2" and time.monotonic() < deadline:
            time.sleep(0.05)
        assert sat.grades()["001"]["2a"] == "2"


def test_a_port_in_use_is_refused(sat):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot be used" in sat.run("review", sat.out, "--port", taken.getsockname()[1], fails=True)

import json
import subprocess
import sys

import pytest

from generator.library import Library
from generator.solving import draw, write
from graders.errors import Refusal

CHOICE = 'options = ["mean", "median", "mode", "range"]\nanswer = "median"'


def item(name, body="answer = true", prompt='"Well?"'):
    return f'[[item]]\nname = "{name}"\nprompt = {prompt}\n{body}\n'


@pytest.fixture
def pool(tmp_path_factory):
    def entry(*pieces, encoding="utf-8"):
        folder = tmp_path_factory.mktemp("pool")
        (folder / "questions").mkdir()
        (folder / "questions/quiz.toml").write_text("\n".join(pieces), encoding=encoding)
        return Library(folder).find("quiz")

    return entry


def part(entry, salt="salt", reasons="choose"):
    return write(entry, {"items": ["a"]}, salt, reasons).parts[0]


def draws(entry, **options):
    return [draw(entry, str(seed), options).givens["items"] for seed in range(60)]


@pytest.mark.parametrize(
    ("body", "right", "wrong"),
    [
        ("answer = false", "false", "true"),
        ('answer = "Yes"', "yes", "no"),
        ("answer = 17", "17", "17.01"),
        ("answer = 0.004", "0.004", "0"),
        ('answer = "1/3"', "0.33", "0.3"),
        ("answer = 2.718\nplaces = 1", "2.7", "2.6"),
        ("answer = 2.4\ntolerance = 0.01", "2.41", "2.42"),
        ('answer = 200\ntolerance = "5%"', "210", "211"),
        (CHOICE, "median", "mode"),
        (CHOICE.replace('= "median"', '= "B"'), "median", "mean"),
        ("options = [1, 2, 4]\nanswer = 2", "2", "4"),
        (CHOICE.replace('= "median"', '= ["mean", "mode"]'), ["mean", "mode"], ["median"]),
        ('reason = "Good."\nwrong_reasons = ["Bad.", "Worse."]', "Good.", "Bad."),
        (
            'answer = "no"\nreason = "Good."\nwrong_reasons = ["Bad."]',
            {"verdict": "no", "reason": "Good."},
            {"verdict": "yes", "reason": "Good."},
        ),
    ],
)
def test_each_kind_of_item_is_graded(pool, body, right, wrong):
    key = part(pool(item("a", body))).key
    assert (key.grade(right).status, key.grade(wrong).status) == ("correct", "wrong")


@pytest.mark.parametrize(("wrong", "reasons"), [("[]", "choose"), ('["Bad."]', "write")])
def test_a_written_reason_waits_with_its_marking_points(pool, wrong, reasons):
    entry = pool(item("a", f'answer = true\nreason = "Good."\nwrong_reasons = {wrong}\nlook_for = ["This."]'))
    key = part(entry, reasons=reasons).key
    assert key.grade({"verdict": True, "reason": "Because."}).status == "review"
    assert key.grader.marking_points() == ["This."]


def test_text_is_never_a_template(pool):
    text = "Is n << d, or <% 1 / 0 %>?"
    body = f'reason = "{text}"\nwrong_reasons = ["<<x>>"]\nsolution = "{text}"'
    asked = part(pool(item("a", body, f'"{text}"')))
    assert asked.prompt == asked.key.grader.value() == asked.working[0].text == text


def test_without_a_count_all_are_asked_in_order_with_one_of_each_group(pool):
    twin = 'answer = 1\ngroup = "g"\npoints = 2'
    entry = pool(item("a"), item("b", twin), item("c"), item("d", twin))
    assert {"".join(names) for names in draws(entry)} == {"abc", "adc"}
    assert entry.template.variants == 2
    parts = write(entry, {"items": ["a", "d"]}, "").parts
    assert [(asked.variant, asked.points) for asked in parts] == [("a", 1), ("d", 2)]


def test_a_draw_mixes_verdicts_and_keeps_a_group_apart(pool):
    twin = 'answer = true\ngroup = "g"'
    entry = pool("count = 3", item("a", twin), item("b", twin), *map(item, "cde"), item("f", "answer = false"))
    for names in draws(entry):
        assert len(set(names)) == 3
        assert "f" in names
        assert not {"a", "b"} <= set(names)
    assert {name for names in draws(entry, count=1) for name in names} == set("abcdef")
    assert any("f" not in names for names in draws(entry, count=2))


def test_options_move_with_the_paper_but_not_with_a_correction(pool):
    before, after = pool(item("a", CHOICE)), pool(item("a", CHOICE.replace('= "median"', '= "mode"')))
    orders = [[part(entry, salt).key.grader.options for salt in "abcdefgh"] for entry in (before, after)]
    assert orders[0] == orders[1]
    assert len(set(map(tuple, orders[0]))) > 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(pool, encoding):
    assert part(pool(item("a", prompt='"Is Bayes naïve?"'), encoding=encoding)).prompt == "Is Bayes naïve?"


@pytest.mark.parametrize("command", ["frac", "beta", "theta", "nabla", "rho"])
def test_a_command_between_double_quotes_is_caught(pool, command):
    with pytest.raises(Refusal, match=rf"quiz.toml: item 'a': in 'prompt', \\{command} .* 'single quotes'"):
        part(pool(item("a", prompt=f'"Is $\\{command}$ fine?"')))
    assert part(pool(item("a", prompt=f"'Is $\\{command}$ fine?'"))).prompt == f"Is $\\{command}$ fine?"


def test_real_new_lines_and_tabs_pass(pool):
    assert part(pool(item("a", prompt='"One.\\n\\nTwo."'))).prompt == "One.\n\nTwo."
    assert part(pool(item("a", prompt="'''\n\tone $a +\n\tu$'''"))).prompt == "one $a +\nu$"


@pytest.mark.parametrize(
    ("pieces", "message"),
    [
        ([item("a", "anser = true")], "item 1: .* Did you mean 'answer'"),
        ([item("a", CHOICE.replace('= "median"', '= "medain"'))], "item 'a': .* Did you mean 'median'"),
        ([item("a", 'answer = "Paris"')], "item 'a': .* add 'options'"),
        ([item("a", 'answer = ["x"]')], "needs 'options'"),
        ([item("a", 'answer = "1,500"')], "reads two ways"),
        ([item("a", "answer = 1e-9")], "how precise"),
        ([item("a", "answer = nan")], "item 'a'"),
        ([item("a", "")], "'answer' is missing"),
        ([item("a", 'options = ["x", "y"]\nreason = "So."')], "'answer' is missing"),
        ([item("a", 'answer = true\nwrong_reasons = ["No."]')], "'reason' is missing"),
        ([item("a", 'reason = "So."\nwrong_reasons = ["So."]')], "the same"),
        ([item("a", 'answer = 3\nreason = "So."')], "use 'solution'"),
        ([item("a", "answer = true\nplaces = 1")], "only a number"),
        ([item("a", "answer = 3\nplaces = 1\ntolerance = 1")], "only one of them"),
        ([item("a", "answer = 3\npoints = 0")], "item 1, points"),
        ([item("a", 'options = ["$\\beta$", "y"]\nanswer = "y"')], "in 'options'"),
        (['intro = "$\\theta$"', item("a")], "in 'intro'"),
        ([item("a"), item("a")], "two items have this name"),
        (["count = 2", item("a")], "at most 1"),
        (["count = 1", item("a"), item("b", "answer = 1\npoints = 2")], "'a' and 'b' .* equal points"),
    ],
)
def test_a_fault_names_the_file_and_the_way_out(pool, pieces, message):
    with pytest.raises(Refusal, match=f"quiz.toml: .*{message}"):
        part(pool(*pieces))


def test_an_exams_count_needs_equal_points_too(pool):
    with pytest.raises(Refusal, match="equal points"):
        draws(pool(item("a"), item("b", "answer = 1\npoints = 2")), count=1)


def test_a_pinned_name_is_checked(course):
    course.write("quiz.toml", item("median", CHOICE))
    course.write("exam.toml", 'title = "T"\n[[question]]\nuse = "quiz"\ngivens = { items = ["medain"] }')
    assert "Did you mean 'median'?" in course.generate(fails=True)


def test_a_corrected_answer_reaches_a_regrade(course):

    course.write("quiz.toml", item("a", CHOICE))
    course.write("exam.toml", 'title = "T"\n[[question]]\nuse = "quiz"')
    course.generate()
    course.run(
        "grade", course.out, course.write("in/1.json", json.dumps({"student": "001", "answers": {"1a": "mode"}}))
    )
    assert course.marks("001")["1a"]["status"] == "wrong"
    course.edit("quiz.toml", 'answer = "median"', 'answer = "mode"')
    # A process reads a pool once, so the regrade needs one of its own.
    subprocess.run([sys.executable, "-m", "cli", "regrade", course.out, "--yes"], check=True, capture_output=True)
    assert course.marks("001")["1a"]["status"] == "correct"

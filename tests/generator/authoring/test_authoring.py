import json

import pytest


def check(course, fails=True):
    return course.run("check", course.folder / "doubling.py", "--no-pdf", "--draws", 40, fails=fails)


def test_a_sound_question_passes(course):
    assert "40 of 40 distinct, 100% accepted" in check(course, fails=False)


LONG = 'Choice("' + "right " * 9 + '", s.shuffled(["' + "right " * 9 + '", "no", "nor this"]))'


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (
            '"Divide that by 7.", Number(total / 7)',
            '"Divide <<t>> by 7.", Number(total / 7), t=total',
            "`ask` returned",
        ),
        ("2 * self.x", "2 * self.x + __import__('random').random()", "same seed"),
        ("1, 40", "1, 2", "draws differ"),
        ("Number(total / 7)", "Number(0)", "zero earns full marks"),
        ("2 * self.x", "self.x", "a copy of a given"),
        ("Number(total / 7)", '__import__("graders").Verdict(True)', "the answer is True in 100%"),
        ("Number(total / 7)", f'__import__("graders").{LONG}', "much the longest"),
        ("doubled.sum() / 2", "doubled.sum()", "the mistake 'half' gives a right answer"),
        ('"Double $x$."', 'f"Double {0.1 + 0.2}."', "print numbers with"),
        ("total / 7", "total / (self.x[0] % 5)", "doubling.py, line 20: FloatingPointError"),
    ],
)
def test_check_finds_a_planted_fault(course, old, new, fault):
    course.edit("doubling.py", old, new)
    assert fault in check(course)


def test_the_seed_of_a_failure_reproduces_it(course):
    course.edit("doubling.py", "total / 7", "total / (self.x[0] % 5)")
    seed = check(course).split("(--seed ")[1].split(")")[0]
    assert "line 20" in course.run(
        "preview", course.folder / "doubling.py", "--seed", seed, "--variants", 1, fails=True
    )


def test_check_names_text_that_does_not_typeset(course):
    course.edit("doubling.py", '"Double $x$."', r'r"Double $\nosuchmacro$."')
    assert "nosuchmacro" in course.run("check", course.folder / "exam.toml", "--draws", 2, fails=True)


def test_list_has_the_bank_and_the_folders_own(course, monkeypatch):
    monkeypatch.chdir(course.folder)
    listed = {question["name"]: question for question in json.loads(course.run("list", "--json"))}
    assert [listed["doubling"][name] for name in ("topic", "parts", "points")] == ["course", 3, 4]
    assert listed["gradient-step"]["topic"] == "regression"

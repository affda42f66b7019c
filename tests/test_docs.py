import json
import re
import shlex
import tomllib
import zipfile
from pathlib import Path

import click
import jsonschema
import pytest

import cli
from generator.library import Library
from scripts.refresh_docs import texts

ROOT = Path(cli.__file__).parent
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
CANVAS = 'Student,ID,SIS User ID,SIS Login ID,Section,Exam 1 (7)\n"Okafor, Amara",41,1001,ao,A,\n'


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[ROOT / page], re.DOTALL)


def validate(instance, schema):
    jsonschema.validate(instance, json.loads((ROOT / "docs/schemas" / schema).read_text(encoding="utf-8")))


def bring_what_a_lecturer_would(folder):
    key = json.loads((folder / "final/keys/1001.json").read_text(encoding="utf-8"))
    with zipfile.ZipFile(folder / "submissions.zip", "w") as archive:
        archive.writestr("1001.json", json.dumps(key | {"sample": False}))
    (folder / "canvas.csv").write_text(CANVAS, encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/exams.md"])
def test_the_commands_run_as_they_stand(page, course, tmp_path, monkeypatch):
    (start := tmp_path / "empty").mkdir()
    monkeypatch.chdir(start)
    for program, *arguments in map(shlex.split, "".join(blocks(page, "sh")).splitlines()):
        if program == "cd":
            monkeypatch.chdir(arguments[0])
            continue
        if "submissions.zip" in arguments:
            bring_what_a_lecturer_would(Path.cwd())
        course.run(*arguments)
    assert "1001,Amara Okafor,final" in Path("final/results/grades.csv").read_text(encoding="utf-8")
    validate(json.loads(Path("final/results/marks.json").read_text(encoding="utf-8")), "marks.json")
    for file in Path("final").glob("*/1001.json"):
        validate(json.loads(file.read_text(encoding="utf-8")), "answers.json")


def test_every_command_shown_anywhere_has_the_options_shown():
    helps = [command.epilog for command in cli.main.commands.values()]
    assert all("examsmith " in text for text in helps)
    shown = [line for text in [*PAGES.values(), *helps] for line in re.findall(r"examsmith ([a-z][^`\n]*)", text)]
    assert len(shown) > 40
    for name, *words in map(str.split, shown):
        command = cli.main.commands[name]
        options = {option for parameter in command.get_params(click.Context(command)) for option in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= options


def test_the_examples_of_each_format_fit_their_schemas(course):
    (exam,), (answers, marks) = blocks("docs/formats.md", "toml"), blocks("docs/formats.md", "json")
    course.write("exam.toml", exam)
    assert "New papers: 4" in course.generate()
    validate(json.loads(answers), "answers.json")
    validate(json.loads(marks), "marks.json")
    for path in ROOT.glob("examples/*/*.toml"):
        validate(tomllib.loads(path.read_text(encoding="utf-8")), "exam.json")
    for path in ROOT.glob("question_bank/*/*.toml"):
        validate(tomllib.loads(path.read_text(encoding="utf-8")), "pool.json")


def test_what_follows_from_the_code_is_up_to_date():
    stale = [path.name for path, text in texts().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "Run: python scripts/refresh_docs.py"
    assert f"**{len(Library().entries)} questions**" in PAGES[ROOT / "README.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page], flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / file).resolve() if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[target], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

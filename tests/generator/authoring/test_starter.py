import csv
import shlex

from click.testing import CliRunner

import cli
from generator.authoring.starter import STARTER, start_course


def test_the_printed_commands_run_and_grade_the_class(tmp_path, monkeypatch):
    folder = tmp_path / "my courses" / "ml"
    lines = start_course(folder)
    cd, *commands = map(shlex.split, lines[lines.index("Next:") + 1 :])
    monkeypatch.chdir(cd[1])
    for _, *words in commands:
        quicker = {"check": ["--no-pdf", "--draws", "40"], "generate": ["--no-pdf"]}.get(words[0], [])
        result = CliRunner().invoke(cli.main, words + quicker, catch_exceptions=False)
        assert result.exit_code == 0, result.output
    with (folder / "rehearsal/results/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 5
    assert any(row["grade"] for row in rows)


def test_every_starter_file_is_copied(tmp_path):
    def files(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*") if path.suffix != ".pyc"}

    start_course(tmp_path)
    assert files(tmp_path) == files(STARTER)


def test_a_file_that_is_there_is_kept(tmp_path):
    (tmp_path / "roster.csv").write_text("mine", encoding="utf-8")
    lines = start_course(tmp_path)
    assert (tmp_path / "roster.csv").read_text(encoding="utf-8") == "mine"
    assert [line.split()[0] for line in lines if "there already" in line] == ["roster.csv"]
    assert (tmp_path / "exam.toml").is_file()

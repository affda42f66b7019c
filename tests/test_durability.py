"""Real processes are killed, run out of room and run side by side. The exam must end as if nothing had happened."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, resource limits and file modes")

# A step is a statement that the record runs, or a file put in place. Python ignores the signal for a file that grows
# too large; with it restored, the process dies in the middle of that very write.
COMMAND = """
import os, signal, sqlite3, sys
import cli

trouble, amount = sys.argv[1], int(sys.argv[2])
steps, connect = 0, sqlite3.connect

def step(*_):
    global steps
    steps += 1
    if trouble == "kill" and steps == amount:
        os.kill(os.getpid(), signal.SIGKILL)

def watched(*args, **options):
    db = connect(*args, **options)
    db.set_trace_callback(lambda statement: statement.startswith(("INSERT", "DELETE", "COMMIT")) and step())
    return db

sqlite3.connect = watched
sys.addaudithook(lambda event, args: event == "os.rename" and not str(args[1]).endswith((".pyc", ".cache")) and step())
if trouble in ("full", "torn"):
    import resource
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (amount, amount))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if trouble == "torn" else signal.SIG_IGN)
try:
    cli.main(sys.argv[3:])
finally:
    print("steps", steps)
"""
KILLS = 8


def start(course, args, trouble="none", amount=0):
    command = [sys.executable, "-B", "-c", COMMAND, trouble, str(amount), *map(str, args)]
    environment = os.environ | {"TMPDIR": str(course.folder.parent)}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8", "errors": "replace"}
    return subprocess.Popen(command, cwd=Path(__file__).parents[1], env=environment, **options)


def finish(process):
    output, _ = process.communicate(timeout=300)
    assert "Traceback" not in output, output
    return process.returncode, output


def files(folder):
    """Every file that a user would open, but the record."""
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith((".", "exam.sqlite")))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def contents(folder):
    """What the record holds, less the times. It is checked on a copy, so that the next command does the recovering."""
    if not (folder / "exam.sqlite").exists():
        return None
    copy = shutil.copytree(folder, folder.with_name("inspected"))
    with closing(sqlite3.connect(copy / "exam.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        tables = ["* FROM papers", "* FROM contents", "* FROM students", "student, sha256, state FROM submissions"]
        rows = [sorted(db.execute(f"SELECT {table}"), key=repr) for table in tables]
    shutil.rmtree(copy)
    return rows


class Job:
    """A command, with the exam folder before it and after an undisturbed run."""

    def __init__(self, course, *args):
        self.course, self.args, self.out = course, args, course.out
        self.out.mkdir(exist_ok=True)
        self.saved = shutil.copytree(self.out, self.out.with_name("saved"))
        self.before = files(self.out), contents(self.out)
        status, output = finish(start(course, args))
        assert status == 0, output
        self.steps = int(output.split()[-1])
        self.after = files(self.out), contents(self.out)

    def reset(self):
        shutil.rmtree(self.out)
        shutil.copytree(self.saved, self.out)

    def survives(self, trouble, amount):
        self.reset()
        status, output = finish(start(self.course, self.args, trouble, amount))
        for name, content in files(self.out).items():
            assert content in (self.before[0].get(name), self.after[0][name]), f"{name} is half-written"
        assert contents(self.out) in (self.before[1], self.after[1], [[], [], [], []])
        self.course.run(*self.args)
        assert (files(self.out), contents(self.out)) == self.after
        assert not list(self.out.rglob(".unfinished*"))
        return status, output


def answer_file(course, student, name):
    file = {"student": student, "paper": course.key(student)["paper"], "answers": course.right(student)}
    return course.write(name, json.dumps(file))


def generating(course):
    exam, roster = course.folder / "exam.toml", course.folder / "roster.csv"
    return Job(course, "generate", exam, "--roster", roster, "--out", course.out, "--seed", 1, "--no-pdf")


def grading(course):
    """A run that ends a rehearsal, changes the rubric, and takes in good files and a damaged one."""
    course.generate("--seed", 1)
    course.run("grade", course.out, course.out / "keys")
    for student in ("001", "002"):
        answer_file(course, student, f"in/{student}.json")
    course.write("in/003.json", "{" + " " * 50_000)
    rubric = course.edit("rubric.csv", "1a,3", "1a,4")
    return Job(course, "grade", course.out, course.folder / "in", "--rubric", rubric)


@pytest.fixture(params=[generating, grading])
def job(request, course):
    return request.param(course)


@posix_only
def test_a_kill_at_any_step(job):
    for step in {round(1 + n * (job.steps - 1) / (KILLS - 1)) for n in range(KILLS)}:
        assert job.survives("kill", step)[0] == -signal.SIGKILL


@posix_only
def test_a_kill_in_the_middle_of_a_write(job):
    size = (job.out / "exam.sqlite").stat().st_size
    for limit in (5000, size - 5000):
        assert job.survives("torn", limit)[0] == -signal.SIGXFSZ


@posix_only
def test_a_full_disk(job):
    size = (job.out / "exam.sqlite").stat().st_size
    for limit in (0, 5000, size - 5000):
        status, output = job.survives("full", limit)
        assert status == 1 and "again" in output, output


def test_the_same_command_twice_at_once(job):
    job.reset()
    processes = [start(job.course, job.args) for _ in range(2)]
    assert [finish(process)[0] for process in processes] == [0, 0]
    assert (files(job.out), contents(job.out)) == job.after


def test_different_files_graded_at_once_all_count(sat):
    students = ["001", "002", "003"]
    processes = [start(sat, ["grade", sat.out, answer_file(sat, id, f"{id}.json")]) for id in students]
    assert [finish(process)[0] for process in processes] == [0, 0, 0]
    assert [id for id, row in sat.grades().items() if row["points"] == "7"] == students


def test_a_moved_exam_carries_slips_forward_without_its_course(sat, tmp_path):
    answers = {"1a": sat.right("001")["1a"], "1b": 700, "1c": 100}
    (file := tmp_path / "answers.json").write_text(json.dumps({"student": "001", "answers": answers}), "utf-8")
    moved = shutil.move(sat.out, tmp_path / "Prüfung #1")
    shutil.rmtree(sat.folder)
    assert finish(start(sat, ["grade", moved, file]))[0] == 0
    marks = json.loads((moved / "results/marks.json").read_bytes())["students"]["001"]
    assert [marks[part]["status"] for part in answers] == ["correct", "wrong", "carried"]


@posix_only
@pytest.mark.parametrize("folder_exists", [False, True])
def test_other_users_can_read_nothing(course, folder_exists):
    usual = os.umask(0)
    try:
        if folder_exists:
            course.out.mkdir()
        course.generate()
        course.hand_in("001", course.right("001"))
        course.run("simulate", course.out, "--out", course.out / "rehearsal")
    finally:
        os.umask(usual)
    made = [*course.out.rglob("*"), *[course.out] * (not folder_exists)]
    assert len(made) > 20
    assert [path for path in made if path.stat().st_mode & 0o077] == []

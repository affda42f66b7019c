"""Invented answers for a rehearsal: right ones, named mistakes, slips carried forward, and blanks."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from generator.composing import Draw
from generator.files import private_folder, write_file
from generator.parallel import Progress, in_batches, silent
from generator.record import Record
from graders.base import Json
from graders.errors import Refusal
from graders.key import Key

_MEAN_ABILITY, _ABILITY_SPREAD, _DIFFICULTY_SPREAD = 0.6, 1.1, 0.7
_BLANK_SHARE, _MISTAKE_SHARE = 0.25, 0.4


def simulate(folder: Path, out: Path, *, seed: str = "", progress: Progress = silent) -> int:
    """Writes an answer file for each student, and gives their number."""
    with Record(folder) as record:
        students = list(record.papers_sat())
    if out.resolve() in (folder.resolve() / "keys", folder.resolve() / "handout"):
        raise Refusal(f"{out} holds the exam's own files. Give another --out.")
    for path in (out / f"{student}.json" for student in students):
        if path.exists() and b'"sample": true' not in path.read_bytes():
            raise Refusal(f"{path} is not a simulated file, and may be a student's work. Give another --out.")
    work = partial(_write_files, folder, private_folder(out), seed)
    return sum(in_batches(work, students, "Simulating", progress, least=100, most=250))


def _write_files(folder: Path, out: Path, seed: str, students: Sequence[str]) -> int:
    with Record(folder) as record:
        for student, (paper, code) in record.papers_sat(students).items():
            answers = simulated_answers(record, paper, Random(f"{seed}/{student}/{code}"))
            file = {"student": student, "paper": code, "sample": True, "answers": answers}
            write_file(out / f"{student}.json", msgspec.json.format(msgspec.json.encode(file)))
    return len(students)


def simulated_answers(record: Record, paper: str, rng: Random) -> dict[str, Json]:
    """One student's answers. The chance of a right one grows with their ability, as in the Rasch model."""
    ability = rng.gauss(_MEAN_ABILITY, _ABILITY_SPREAD)
    answers: dict[str, Json] = {}
    for drawn in record.draws(paper):
        answers |= _work_through(record, drawn, ability, rng)
    return answers


def _work_through(record: Record, drawn: Draw, ability: float, rng: Random) -> dict[str, Json]:
    answers: dict[str, Json] = {}

    def respond(key: Key) -> Any:
        part = drawn.parts[len(answers)].name
        difficulty = Random(part).gauss(0, _DIFFICULTY_SPREAD)
        answers[part] = _attempt(key, 1 / (1 + math.exp(difficulty - ability)), rng)
        return key.grader.follow(answers[part], drawn.givens, unrounded=rng.random() < 0.5)

    # Where a slip leaves nothing to go on with, the student gives up on the question.
    with suppress(Exception):
        drawn.replay(record.library, record.exam.reasons, respond)
    return answers


def _attempt(key: Key, chance: float, rng: Random) -> Json:
    if rng.random() < chance:
        return key.grader.rounded()
    way = rng.random()
    if way < _BLANK_SHARE:
        return key.grader.field().blank()
    if way < _BLANK_SHARE + _MISTAKE_SHARE and key.mistakes:
        return rng.choice(key.wrong)[1].rounded()
    return key.grader.slip(rng)

"""Clocks, scales and baselines for the speed benchmark."""

import contextlib
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import psutil

from generator.document import Booklet
from generator.pdf import engine, typeset_each
from generator.record import Record

EXAMSMITH = shutil.which("examsmith", path=Path(sys.executable).parent)


class Run(NamedTuple):
    seconds: float
    megabytes: float


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(*command, repeats=7):
    return statistics.median(seconds(lambda: run(*command)) for _ in range(repeats))


def run(*command):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)


def examsmith(*arguments):
    return seconds(lambda: run(EXAMSMITH, *arguments))


def examsmith_weighed(*arguments):
    """With the peak of the resident memory of the command and all its children, sampled five times a second."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([EXAMSMITH, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            process.wait(0.2)
    return Run(time.perf_counter() - start, peak / 1e6)


def tex_alone(folder, students, *, batched, keys=True):
    """Seconds a student that pdflatex itself takes on one core: in one batch, or with a run for each PDF."""
    with Record(folder) as record:
        copies, cover = list(record.copies().values())[:students], record.cover
        booklets = [
            Booklet(copy, record.paper(copy.id), solution)
            for copy in copies
            for solution in [None] + [record.solution(copy.id)] * keys
        ]
    spent, run_tex = [], engine.run_tex

    def timed(place):
        start = time.perf_counter()
        result = run_tex(place)
        spent.append(time.perf_counter() - start)
        return result

    with mock.patch.object(engine, "run_tex", timed):
        for batch in [booklets] if batched else [[booklet] for booklet in booklets]:
            list(typeset_each(cover, batch))
    return sum(spent) / len(copies)

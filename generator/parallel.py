"""Spreads batches of students over the machine's cores."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

#: Called with the stage of the work, the students done and the students in all.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_batches(
    work: Callable[[Sequence[T]], R], items: Sequence[T], stage: str, progress: Progress, *, least: int, most: int
) -> Iterator[R]:
    """The result for each batch, in order. Up to `least` items are not worth a second process."""
    workers = min(cores(), math.ceil(len(items) / least), 32)
    if not items:
        return
    rounds = math.ceil(len(items) / (workers * most))
    size = math.ceil(len(items) / (workers * rounds))
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    progress(stage, 0, len(items))
    for done, result in enumerate(_spread(work, batches, workers) if workers > 1 else map(work, batches), 1):
        yield result
        progress(stage, min(done * size, len(items)), len(items))


def _spread(work: Callable[[T], R], batches: list[T], workers: int) -> Iterator[R]:
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_end_with_parent)
    try:
        yield from pool.map(work, batches)
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    """A worker that outlived a killed command would keep the exam's lock for ever."""
    import multiprocessing
    import signal
    import threading

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()

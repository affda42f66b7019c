"""Keeps the files in results/ up to date while people mark."""

import multiprocessing
import signal
import sys
import threading
from pathlib import Path
from typing import Self

_PAUSE_SECONDS = 3


class Refresher:
    """Writes the results soon after a change, and when its `with` block ends.

    Meanwhile another process does that, since a thread would hold up every keystroke.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stale, self._ended = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep_fresh, daemon=True)
        self.failing = False

    def changed(self) -> None:
        self._stale.set()

    def __enter__(self) -> Self:
        # The last review may have been killed before it wrote them.
        if (self._folder / "results").exists():
            self.changed()
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._ended.set()
        self._thread.join()
        if self._stale.is_set():
            _refresh(self._folder)

    def _keep_fresh(self) -> None:
        while not self._ended.wait(_PAUSE_SECONDS):
            if self._stale.is_set():
                self._stale.clear()
                writer = multiprocessing.get_context("spawn").Process(target=_refresh_apart, args=[self._folder])
                writer.start()
                writer.join()
                self.failing = writer.exitcode != 0
                if self.failing:
                    self.changed()


def _refresh(folder: Path) -> None:
    from generator.files import locked
    from generator.record import Record
    from gradebook.result_files import write_results
    from gradebook.results import read_gradebook

    with Record(folder) as record, locked(folder):
        write_results(folder, read_gradebook(record))


def _refresh_apart(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        _refresh(folder)
    except Exception:
        # The page says that it failed; the last try, when the server stops, says why.
        sys.exit(1)

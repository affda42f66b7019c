"""Writes files so that a kill or a full disk leaves the old one or the new one, readable by their owner alone."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graders.errors import Refusal

_UNFINISHED = ".unfinished-"
_LOCK_SECONDS = 600
_KINDS = (".csv", ".json", ".pdf", ".py", ".sqlite", ".toml", ".xls", ".xlsx", ".zip")


def private_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def prepare_output(path: Path, suffix: str) -> None:
    """Makes the folder for an --out file. A name for another kind of file is a slip, which might overwrite a source."""
    if path.suffix.lower() in _KINDS and path.suffix.lower() != suffix:
        raise Refusal(f"{path} is no name for a {suffix} file. Give another --out, such as {path.with_suffix(suffix)}.")
    private_folder(path.parent)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary file to write, which takes the place of `path` once it is whole."""
    handle, name = tempfile.mkstemp(prefix=_UNFINISHED, dir=path.parent)
    os.close(handle)
    try:
        yield Path(name)
        Path(name).replace(path)
    except BaseException:
        Path(name).unlink(missing_ok=True)
        raise


def write_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One command at a time writes an exam's files. The next waits, and clears what a killed one left."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / ".lock", timeout=_LOCK_SECONDS, mode=0o600):
            for place in ("", "handout", "keys", "results", "results/feedback"):
                for leftover in (folder / place).glob(f"{_UNFINISHED}*"):
                    leftover.unlink()
            yield
    except Timeout:
        raise Refusal(f"{folder}: another command is still at work here. Try again when it has ended.") from None

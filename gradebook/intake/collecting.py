"""Collects what was handed in from files, folders and zip archives. Nothing is ever unpacked to disk."""

import hashlib
import io
import os
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from graders.answer_file import MAX_BYTES, TOO_LARGE
from graders.errors import Refusal

MAX_FILES = 200_000
MAX_TOTAL_BYTES = 1_000_000_000
MAX_ARCHIVE_DEPTH = 4
MAX_INNER_ARCHIVE_BYTES = 50_000_000
MAX_INNER_TOTAL_BYTES = 4_000_000_000
_HEAD = 4096

_CLUTTER = re.compile(
    r"(^|/)(__MACOSX|\.git|\.ipynb_checkpoints|\.DS_Store|Thumbs\.db|desktop\.ini|(\._|~\$|\.~lock)[^/]*)(/|$)", re.I
)
_DOCUMENT = re.compile(r"\.(pdf|jpe?g|png|gif|hei[cf]|webp|tiff?|bmp|(doc|xls|ppt)x?|od[tsp]|pages|mp4|mov)$", re.I)
_OWN = ("handout", "keys", "results")
_BROKEN = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
    OverflowError,
)

_TOO_MUCH = "It is an archive that holds too much. Unpack it and grade its answer files."

Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True, slots=True)
class Found:
    """`source` is its path from what was given, through any archives. With a `fault`, `content` is at most its start.

    Of a document, such as a PDF or a photo, no content is kept.
    """

    source: str
    sha256: str
    content: bytes
    fault: str = ""
    document: bool = False


@dataclass
class Collected:
    """`skipped` is what systems leave in folders, and the exam's own files. `given` says which files each path had."""

    files: list[Found] = field(default_factory=list)
    given: dict[str, slice] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)


def collect(paths: Sequence[Path], exam_folder: Path) -> Collected:
    collector = _Collector(exam_folder.resolve())
    for path in paths:
        start = len(collector.collected.files)
        collector.add_given(path)
        collector.collected.given[str(path)] = slice(start, len(collector.collected.files))
    return collector.collected


class _TooMuch(Exception):
    """More than one run takes."""


class _Collector:
    def __init__(self, exam_folder: Path) -> None:
        self.exam_folder, self.collected = exam_folder, Collected()
        self.files_left, self.bytes_left, self.inner_left = MAX_FILES, MAX_TOTAL_BYTES, MAX_INNER_TOTAL_BYTES

    def add_given(self, given: Path) -> None:
        path = Path(os.path.normpath(given.absolute()))
        try:
            # The folder around a file may say whose it is.
            files = self._walk(path) if path.is_dir() else [(f"{path.parent.name}/{path.name}".lstrip("/"), path)]
            sizes = [(source, file.stat().st_size if file.is_file() else 0) for source, file in files]
            self._reserve(sizes)
            for (source, file), (_, size) in zip(files, sizes, strict=True):
                source = source.encode(errors="replace").decode()
                self._add(source, size, partial(_open_file, file), depth=0)
        except _TooMuch:
            raise Refusal(
                f"{given} takes this run past {MAX_FILES:,} files or {MAX_TOTAL_BYTES // 1_000_000:,} MB. "
                "Nothing was changed. Check that it is the right one, and grade it in portions."
            ) from None

    def _walk(self, top: Path) -> list[tuple[str, Path]]:
        files: list[tuple[str, Path]] = []
        visited, waiting = set(), [(top.name, top)]
        while waiting:
            name, folder = waiting.pop()
            if (real := folder.resolve()) in visited:
                continue
            visited.add(real)
            for path in sorted(folder.iterdir()):
                source = f"{name}/{path.name}"
                if _CLUTTER.search(path.name) or self._is_own(real, path.name):
                    self.collected.skipped.append(source.encode(errors="replace").decode())
                else:
                    (waiting if path.is_dir() else files).append((source, path))
            if len(files) + len(visited) > self.files_left:
                raise _TooMuch
        return files

    def _is_own(self, folder: Path, name: str) -> bool:
        """Blank files and keys count only where they are asked for, lest absent students get a grade."""
        if folder == self.exam_folder:
            return name in _OWN or name.startswith(("exam.sqlite", ".")) or name.endswith(".pdf")
        return folder.name in _OWN and folder.parent == self.exam_folder and not name.endswith(".json")

    def _reserve(self, files: list[tuple[str, int]], inner: bool = False) -> None:
        """Counts files against the limits before any is read."""
        needed = sum(_to_read(name, size) for name, size in files)
        # A student's archive gets a share of what is left, so that it cannot crowd out the class.
        if inner and (len(files) > self.files_left // 4 or needed > min(MAX_INNER_ARCHIVE_BYTES, self.bytes_left // 4)):
            raise _TooMuch
        if len(files) > self.files_left or needed > self.bytes_left:
            raise _TooMuch
        self.files_left -= len(files)
        self.bytes_left -= needed

    def _add(self, source: str, size: int, opener: Opener, depth: int) -> None:
        if _CLUTTER.search(source):
            self.collected.skipped.append(source)
            return
        content, fault, document = b"", "", bool(_DOCUMENT.search(source))
        try:
            with opener() as file:
                content = file.read(_to_read(source, size))
                if _is_archive(source) or (content.startswith(b"PK\3\4") and not document):
                    if not (fault := self._add_archive(source, size, file, depth)):
                        return
                elif size > MAX_BYTES and not document:
                    fault = TOO_LARGE
        except _BROKEN as error:
            fault = f"It cannot be read: {getattr(error, 'strerror', None) or str(error)[:100] or 'it is cut off'}."
        digest = hashlib.sha256(content if len(content) == size else b"%d %b" % (size, content)).hexdigest()
        kept = b"" if document or content.startswith(b"PK") else content
        self.collected.files.append(Found(source, digest, kept, "" if document else fault, document))

    def _add_archive(self, source: str, size: int, file: IO[bytes], depth: int) -> str:
        """Adds its files, or says why not."""
        if depth == MAX_ARCHIVE_DEPTH:
            return f"It is an archive inside {MAX_ARCHIVE_DEPTH} others. Unpack it and grade its files."
        if depth:
            if size > min(MAX_INNER_ARCHIVE_BYTES, self.inner_left):
                return _TOO_MUCH
            self.inner_left -= size
            file.seek(0)
            file = io.BytesIO(file.read(size))
        try:
            archive = zipfile.ZipFile(file)
        except _BROKEN:
            return "It is a damaged or incomplete zip archive. Get it again."
        members = [(f"{source}/{_member_name(m)}", m) for m in archive.infolist() if not m.filename.endswith("/")]
        if all(_CLUTTER.search(name) for name, _ in members):
            return "It is an archive with nothing in it."
        try:
            self._reserve([(name, member.file_size) for name, member in members], inner=depth > 0)
        except _TooMuch:
            if not depth:
                raise
            return _TOO_MUCH
        for name, member in members:
            self._add(name, member.file_size, partial(_open_member, archive, member), depth + 1)
        return ""


def _is_archive(name: str) -> bool:
    return name[-4:].lower() == ".zip"


def _to_read(name: str, size: int) -> int:
    return min(size, _HEAD) if size > MAX_BYTES or _DOCUMENT.search(name) or _is_archive(name) else size


def _open_file(path: Path) -> IO[bytes]:
    if not path.is_file():
        raise ValueError("it is not an ordinary file")
    return path.open("rb")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise ValueError("it is locked with a password")
    # Python unpacks the other methods without a bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is packed in an unusual way; unpack the archive and grade its files")
    return archive.open(member)


def _member_name(member: zipfile.ZipInfo) -> str:
    """Many tools write names in UTF-8 without saying so, or with the separator of Windows."""
    name = member.filename
    with suppress(UnicodeError):
        name = name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    return name.replace("\\", "/")[:1000]

"""Runs pdflatex once over many documents, and turns its complaints into plain ones."""

import errno
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from generator.pdf.characters import WORD
from graders.errors import Refusal

_STYLE = Path(__file__).with_name("examsmith.sty")
_COMMAND = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "batch.tex"]
_SECONDS = 600
_INSTALL = {
    "apt-get": "sudo apt-get install --no-install-recommends texlive-latex-base lmodern",
    "dnf": "sudo dnf install texlive-collection-latex texlive-amsfonts texlive-lm",
    "pacman": "sudo pacman -S texlive-latex texlive-fontsrecommended",
}
_OVERFLOW = re.compile(
    r"Overfull \\hbox \((?P<points>[\d.]+)pt too wide\).*? lines? (?P<line>\d+)|\[shrunk at line (?P<shrunk>\d+)"
)


class Place(NamedTuple):
    """`name` is a part ("2b"), the text before a part ("2b-"), a question ("2"), or empty for the cover."""

    paper: str
    name: str

    def __str__(self) -> str:
        if not self.name:
            return "the title, instructions or grade table"
        kind = "question" if self.name.isdigit() else "the text before part" if self.name[-1] == "-" else "part"
        return f"{kind} {self.name.rstrip('-')}"


class Fault(Refusal):
    """Text that cannot be typeset. The caller knows which template wrote it."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(place, cause)
        self.place, self.cause = place, cause

    def blaming(self, template: str) -> Refusal:
        return Refusal(f"{template}: {self.place} cannot be typeset: {self.cause}.")


class Typeset(NamedTuple):
    """`pages` has the length of each document."""

    path: Path
    pages: list[int]


def require_tex() -> None:
    if not shutil.which(_COMMAND[0]):
        raise _missing("pdflatex")


def _missing(what: str) -> Refusal:
    line = next((line for manager, line in _INSTALL.items() if shutil.which(manager)), "see https://tug.org/texlive")
    line = {"darwin": "brew install --cask basictex", "win32": "winget install MiKTeX.MiKTeX"}.get(sys.platform, line)
    return Refusal(f"PDFs need TeX, and {what} is missing. Install it:\n  {line}\nOr give --no-pdf to do without PDFs.")


@contextmanager
def typeset(pieces: Iterable[tuple[Place, str]], *, strict: bool = False) -> Iterator[Typeset]:
    """The PDF lasts as long as the block. With `strict`, what overflows the margin is a fault too."""
    places, sources = zip(*((place, f"{source}%\n") for place, source in pieces if source), strict=True)
    with tempfile.TemporaryDirectory(prefix="examsmith-") as name:
        folder, body = Path(name), "".join(sources)
        source = _document(body, folder)
        (folder / "batch.tex").write_text(source, "ascii")
        shutil.copyfile(_STYLE, folder / _STYLE.name)
        succeeded, output = run_tex(folder)

        def place_of(line: str) -> Place:
            first = source.count("\n", 0, source.index(sources[0]))
            ends = list(accumulate(piece.count("\n") for piece in sources))
            place: Place = places[min(bisect_left(ends, int(line) - first), len(places) - 1)]
            return place

        if not succeeded:
            line, cause = _failure(output, folder)
            raise Fault(place_of(line), cause)
        if strict and (found := _OVERFLOW.search(output)):
            if found["shrunk"]:
                raise Fault(place_of(found["shrunk"]), "something is so large that it would print too small to read")
            millimetres = float(found["points"]) * 25.4 / 72.27
            raise Fault(place_of(found["line"]), f"a line runs {millimetres:.0f} mm into the margin")
        yield Typeset(folder / "batch.pdf", [int(count) for count in re.findall(r"^\[pages (\d+)\]", output, re.M)])


def _document(body: str, folder: Path) -> str:
    from pylatex import Document, NoEscape, Package

    document = Document(
        documentclass="minimal", fontenc=None, inputenc=None, lmodern=False, textcomp=False, page_numbers=False
    )
    document.preamble.clear()
    document.packages.append(Package("examsmith"))
    if words := sorted(set(WORD.findall(body))):
        from generator.pdf.lettering import letter

        letter([(bytes.fromhex(word).decode(), style) for style, word in words], folder / "lettering.pdf")
        # While one page of the file is unused, pdfTeX keeps it open, and so copies its fonts only once.
        document.preamble.append(NoEscape(r"\pdfximage{lettering.pdf}"))
        for page, (style, word) in enumerate(words, 2):
            document.preamble.append(NoEscape(rf"\expandafter\def\csname word{style}:{word}\endcsname{{{page}}}"))
    document.append(NoEscape(body))
    return str(document.dumps())


def run_tex(folder: Path) -> tuple[bool, str]:
    require_tex()
    wide_lines = os.environ | {"max_print_line": "1000", "error_line": "160", "half_error_line": "80"}
    try:
        done = subprocess.run(
            _COMMAND,
            cwd=folder,
            env=wide_lines,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Refusal(f"TeX did not finish in {_SECONDS} seconds. `examsmith check` tries each question.") from None
    if done.returncode < 0:
        raise OSError(f"TeX was stopped: {signal.strsignal(-done.returncode)}")
    return done.returncode == 0, done.stdout.decode(errors="replace").replace("\r\n", "\n")


def _failure(output: str, folder: Path) -> tuple[str, str]:
    """The line at fault and the cause. A failure that is no fault of the text is raised."""
    if re.search(
        r"No space left|quota exceeded|f(write|flush|close)\(\) failed|putc\(\) failed|can't write on", output
    ):
        raise OSError(errno.ENOSPC, "TeX cannot write its files; the disk may be full", str(folder.parent))
    if missing := re.search(r"File `(\S+)' not found|=(\S+) .*not loadable", output):
        raise _missing(missing[1] or f"the font {missing[2]}")
    error = re.search(
        r"^! (?:LaTeX Error: |Package \w+ Error: )?(.*?)\.?\n(.*?)^l\.(\d+) ([^\n]*)", output, re.M | re.S
    )
    if not error:
        raise Refusal(f"TeX stopped unexpectedly: {' '.join(output.strip().splitlines()[-2:])}")
    cause, context, line, read = error.groups()
    if cause == "Undefined control sequence":
        culprit = (context or read).splitlines()[0].split("\\")[-1].strip()
        return line, f"TeX does not know the command \\{culprit}"
    return line, f"TeX says '{cause}' near: {read.strip()}"

"""Binds the papers' PDFs into one file for the printer."""

from collections.abc import Hashable, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
from pikepdf import Array, Dictionary, Name, Object, ObjectStreamMode, OutlineItem, Pdf, PdfError, Stream

from generator.files import replacing
from generator.pdf.splitting import save, set_pages
from graders.errors import Refusal

# The file lists what it holds, so that it is known to be up to date even after a kill.
_CONTENTS = "/ExamsmithContents"


class Entry(NamedTuple):
    """`version` changes whenever the paper's pages do."""

    version: str
    bookmark: str
    path: Path


def bind(entries: Sequence[Entry], title: str, path: Path) -> None:
    """Each paper starts on an odd page. Those that the file already has are kept, which makes a late one quick."""
    with ExitStack() as open_files:
        pdf, held = _earlier(path, open_files)
        if list(held) == [entry.version for entry in entries]:
            return
        binder = _Binder(pdf)
        papers = [held.get(entry.version) or binder.add(entry.path) for entry in entries]
        set_pages(pdf, [page for pages in papers for page in pages])
        pdf.Root.Outlines = pdf.make_indirect(Dictionary(Type=Name.Outlines))
        with pdf.open_outline() as outline:
            for entry, pages in zip(entries, papers, strict=True):
                outline.root.append(OutlineItem(entry.bookmark, Array([pages[0], Name.Fit])))
        contents = [(entry.version, len(pages)) for entry, pages in zip(entries, papers, strict=True)]
        pdf.docinfo.Title, pdf.Root[_CONTENTS] = title, pdf.make_stream(msgspec.json.encode(contents))
        with replacing(path) as temporary:
            with temporary.open("wb") as stream:
                save(pdf, stream, ObjectStreamMode.disable)
            # Windows cannot replace a file that is open.
            open_files.close()


def _earlier(path: Path, open_files: ExitStack) -> tuple[Pdf, dict[str, list[Object]]]:
    """The file so far, with the pages of each paper. One that another program has changed is not built on."""
    try:
        pdf = open_files.enter_context(Pdf.open(path, inherit_page_attributes=False))
        contents = msgspec.json.decode(pdf.Root[_CONTENTS].read_bytes())
        kids = pdf.Root.Pages.Kids
        if len(kids) == sum(count for _, count in contents):
            pages = iter(kids.as_list())
            return pdf, {version: list(islice(pages, count)) for version, count in contents}
    except (FileNotFoundError, KeyError, PdfError):
        pass
    return open_files.enter_context(Pdf.new()), {}


class _Binder:
    """Copies pages, and each distinct font once."""

    def __init__(self, pdf: Pdf) -> None:
        self._pdf = pdf
        self._fonts: dict[Hashable, Object] = {}
        self._programs: dict[bytes, Object] = {}

    def add(self, path: Path) -> list[Object]:
        try:
            with Pdf.open(path, inherit_page_attributes=False) as paper:
                originals = [page.obj for page in paper.pages]
                resources = self._pdf.make_indirect(self._resources(originals[0].Resources))
                size = Array(list(originals[0].MediaBox.as_list()))
                contents = [self._copy(page.Contents) for page in originals]
        except PdfError:
            raise Refusal(f"{path} is damaged. Delete it and run the command again to make it anew.") from None
        pages = [Dictionary(Type=Name.Page, MediaBox=size, Resources=resources, Contents=each) for each in contents]
        if len(pages) % 2:
            pages.append(Dictionary(Type=Name.Page, MediaBox=size, Resources=Dictionary()))
        return [self._pdf.make_indirect(page) for page in pages]

    def _resources(self, resources: Object) -> Dictionary:
        fonts = {name: self._font(font) for name, font in resources.get("/Font", Dictionary()).items()}
        words = {name: self._copy(word) for name, word in resources.get("/XObject", Dictionary()).items()}
        return Dictionary(Font=Dictionary(fonts), XObject=Dictionary(words))

    def _font(self, font: Object) -> Object:
        descriptor = (font.DescendantFonts[0] if "/DescendantFonts" in font else font).FontDescriptor
        program = next(descriptor[key] for key in ("/FontFile", "/FontFile2", "/FontFile3") if key in descriptor)
        parts = [program, *(font[key] for key in ("/Widths", "/Encoding", "/ToUnicode") if key in font)]
        key = tuple(part.read_raw_bytes() if isinstance(part, Stream) else part.unparse(True) for part in parts)
        if key not in self._fonts:
            self._fonts[key] = self._pdf.make_indirect(self._copy(font))
        return self._fonts[key]

    def _copy(self, value: Object) -> Object:
        """Unlike the library's own copy, this needs no open source afterwards, and there are thousands."""
        if isinstance(value, Array):
            return Array([self._copy(item) for item in value.as_list()])
        if not isinstance(value, Dictionary | Stream):
            return value
        items = {
            key: self._resources(item) if key == "/Resources" else self._copy(item)
            for key, item in value.items()
            if key != "/Length"
        }
        if not isinstance(value, Stream):
            return self._pdf.make_indirect(Dictionary(items))
        content = value.read_raw_bytes()
        # A font's program, known by its /Length1, serves several encodings.
        known = self._programs if "/Length1" in items else {}
        if content not in known:
            known[content] = self._pdf.make_stream(content, Dictionary(items))
        return known[content]

"""Cuts a batch's PDF into its documents."""

import io
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from pikepdf import Array, Dictionary, Name, Object, ObjectStreamMode, Pdf, StreamDecodeLevel

from generator.pdf.engine import Typeset


def split(batch: Typeset, titles: Sequence[str]) -> Iterator[bytes]:
    """Each document holds its own pages, and only the fonts and words that those use."""
    with Pdf.open(batch.path) as pdf:
        pages = iter([page.obj for page in pdf.pages])
        for count, title in zip(batch.pages, titles, strict=True):
            own = [next(pages) for _ in range(count)]
            resources = pdf.make_indirect(_joined_resources(own))
            for page in own:
                page.Resources = resources
            # Only what can be reached from the root is saved, so nothing needs copying.
            set_pages(pdf, own)
            pdf.trailer.Info = pdf.make_indirect(Dictionary(Title=title, Creator="Examsmith"))
            content = io.BytesIO()
            save(pdf, content, ObjectStreamMode.generate)
            yield content.getvalue()


def _joined_resources(pages: Sequence[Object]) -> Dictionary:
    joined: dict[str, dict[str, Object]] = {"/Font": {}, "/XObject": {}}
    for page in pages:
        resources = page.Resources
        for kind, found in joined.items():
            if kind in resources:
                found.update(resources[kind].items())
    return Dictionary({kind: Dictionary(found) for kind, found in joined.items()})


def set_pages(pdf: Pdf, pages: Sequence[Object]) -> None:
    tree = pdf.Root.Pages
    for page in pages:
        page[Name.Parent] = tree
    tree.Kids, tree.Count = Array(pages), len(pages)


def save(pdf: Pdf, stream: BinaryIO, mode: ObjectStreamMode) -> None:
    """Streams are written as they are, without being compressed again."""
    pdf.save(stream, stream_decode_level=StreamDecodeLevel.none, object_stream_mode=mode, fix_metadata_version=False)

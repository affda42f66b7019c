"""The list that students sign on the day. It shows no paper code, as that would let one hand in for another."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from pikepdf import Pdf, PdfError

from generator.document import Cover
from generator.files import write_file
from generator.pdf import cover as front
from generator.pdf.characters import plain
from generator.pdf.engine import Place, typeset
from generator.print_order import Room

_ROWS_ON_A_PAGE = {"A4": 24, "Letter": 22}
_PAGES_THAT_TEX_CAN_HOLD = 100
_HEADER = r"{\Bold\Row{}{Name}{Student id}{Signature}}"


def write_sign_in(cover: Cover, rooms: Sequence[Room], path: Path) -> None:
    """Leaves a list that is up to date alone."""
    version = hashlib.sha256(msgspec.json.encode(rooms)).hexdigest()
    if _version(path) == version:
        return
    place = Place("the sign-in list", "")
    with typeset((place, source) for source in _source(cover, rooms, version)) as result:
        write_file(path, result.path.read_bytes())


def _version(path: Path) -> str:
    try:
        with Pdf.open(path) as pdf:
            return str(pdf.docinfo.get("/ExamsmithContents"))
    except (FileNotFoundError, PdfError):
        return ""


def _source(cover: Cover, rooms: Sequence[Room], version: str) -> Iterator[str]:
    yield rf"\pdfinfo{{/Title (Sign-in list) /ExamsmithContents ({version})}}"
    size = _ROWS_ON_A_PAGE[cover.paper_size]
    begin = rf"{front.begin(cover)}\Running{{{plain(cover.title)}}}{{{plain(cover.date)}}}{{}}"
    for room, copies in rooms:
        yield begin
        heading = ": ".join(filter(None, ["Sign-in list", front.printed(room, "bold")]))
        for number, copy in enumerate(copies):
            if number and number % (size * _PAGES_THAT_TEX_CAN_HOLD) == 0:
                yield rf"\End{begin}"
            if number % size == 0:
                yield rf"\NewPage\Heading{{{heading}}}{{{len(copies)} paper{'s' * (len(copies) != 1)}}}{_HEADER}"
            name, id = (rf"\Small {copy.id}", "") if copy.name is None else map(front.printed, (copy.name, copy.id))
            yield rf"\Row{{{number + 1}}}{{{name}}}{{{id}}}{{}}"
        yield r"\End"

"""Typesets papers and keys."""

from collections.abc import Iterator, Sequence

from generator.document import Booklet, Cover
from generator.pdf.booklet import booklet
from generator.pdf.engine import Fault, typeset


def typeset_each(cover: Cover, booklets: Sequence[Booklet]) -> Iterator[bytes]:
    """A PDF for each booklet, from one run of TeX."""
    from generator.pdf.splitting import split

    titles = [f"{cover.title}: {'key' if each.solution else 'paper'} {each.copy.id}" for each in booklets]
    with typeset(piece for each in booklets for piece in booklet(cover, each)) as batch:
        yield from split(batch, titles)


def typeset_preview(cover: Cover, booklets: Sequence[Booklet], *, strict: bool = False) -> bytes:
    """One PDF of the questions alone. The cover's title is the template's name."""
    pieces = (piece for each in booklets for piece in booklet(cover, each, is_preview=True))
    try:
        with typeset(pieces, strict=strict) as batch:
            return batch.path.read_bytes()
    except Fault as fault:
        raise fault.blaming(cover.title) from None

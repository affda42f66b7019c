"""Turns the bytes of a user's file into text."""

from pathlib import Path

from charset_normalizer import from_bytes

from graders.errors import Refusal, Unreadable

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str:
    """The text, without its byte-order mark. Raises Unreadable for bytes that are not text."""
    # The library's own ranking favours prose: it takes UTF-8's "2√3" for Windows text, so our order decides.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    if not matches:
        raise Unreadable("It is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding)))


def read_text(path: Path) -> str:
    """The text of one of the lecturer's files, with its line ends made alike."""
    try:
        return decode(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    except Unreadable as error:
        raise Refusal(f"{path}: {error}") from None

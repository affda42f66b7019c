"""Turns the bytes of a user's file into text."""

from charset_normalizer import from_bytes

from graders.errors import Unreadable


def decode(data: bytes) -> str:
    """The text, without its byte-order mark. Raises Unreadable for bytes that are not text."""
    # Left to guess, the library reads a short Windows roster as Polish, and takes maths for noise.
    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    ).best()
    if match is None:
        raise Unreadable("It is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(match)

"""The names of parts, as people write them."""

import re
import unicodedata

_QUESTION = r"question|exercise|problem|task|part|teilaufgabe|aufgabe|frage|opgave|opdracht|vraag|aufg|ex|nr|no|q"
_PART = re.compile(
    rf"[(\[]?(?:(?:{_QUESTION})[ ._:#-]*)?0*(?P<question>[1-9][0-9]{{0,2}})"
    r"(?:[ .,_:/()\[-]*(?:(?:part|teil|onderdeel|deel)[ ._(-]+)?(?P<letter>[a-z]))?[ )\].:]*"
)


def part_name(text: str) -> str | None:
    """'1d' for 'Q1D', '1(d)' or 'Aufgabe 1 d'; '3' for a question with no letter; None for anything else."""
    if len(text) > 60:
        return None
    match = _PART.fullmatch(" ".join(unicodedata.normalize("NFKC", text).lower().split()))
    return match["question"] + (match["letter"] or "") if match else None


def question_of(part: str) -> str:
    """'12' for '12b'."""
    return part if part.isdigit() else part[:-1]


def exam_order(part: str) -> tuple[int, str]:
    """A sort key that puts 2a before 10a."""
    return int(question_of(part)), part

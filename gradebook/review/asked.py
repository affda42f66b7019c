"""One part of one paper, with all that a marker needs beside the answer."""

from dataclasses import dataclass
from fractions import Fraction

from generator.document import Block, Part, Worked
from generator.record import Record
from graders.base import Json
from graders.errors import Refusal
from graders.key import Key
from graders.mark import Status
from graders.written import WAITS_FOR_A_MARKER


@dataclass
class Asked:
    """`before` is what the question says ahead of this part."""

    title: str
    before: list[Block | Part]
    part: Part
    worked: Worked


def asked_on(record: Record, paper: str) -> dict[str, Asked]:
    solution = record.solution(paper)
    return {
        item.name: Asked(section.title, section.items[:index], item, solution[item.name])
        for section in record.paper(paper).sections
        for index, item in enumerate(section.items)
        if isinstance(item, Part)
    }


def how_it_reads(record: Record, paper: str, part: str, answer: Json) -> tuple[str, str]:
    """How the grader reads this answer, and why it cannot if it cannot. Neither says whether it is right."""
    stored = [each.key for drawn in record.draws(paper) for each in drawn.parts if each.name == part]
    if not stored:
        raise Refusal(f"The exam has no part '{part}'.")
    mark = Key.from_json(stored[0]).grader.grade(answer)
    if WAITS_FOR_A_MARKER in mark.feedback:
        return "", ""
    return mark.read, mark.feedback if mark.status is Status.REVIEW else ""


def offered_scores(maximum: Fraction) -> list[Fraction]:
    """The shares of a part that get a button: in half points, or in whole ones if those are too many."""
    step = Fraction(1, 2) if maximum <= 3 else Fraction(-(-maximum // 10))
    return (
        [*(i * step / maximum for i in range(-(-maximum // step))), Fraction(1)]
        if maximum
        else [Fraction(0), Fraction(1)]
    )

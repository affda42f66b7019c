"""Composes one student's paper, solution and keys from the exam's slots."""

import hmac
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

import msgspec
from msgspec import Struct

from generator.dice import Dice
from generator.document import Paper, Part, Section, Solution, Worked
from generator.exam import Candidate, Exam, Slot
from generator.library import Library
from generator.question import heading, with_givens
from generator.sheet import Asked, Reasons, Sheet
from generator.solving import draw, write
from graders.base import Json
from graders.errors import Refusal
from graders.key import Key

# No two of these look alike in print or handwriting. There are 23, a prime, so the check character catches every
# single wrong character and every swap.
CODE_ALPHABET = "3479ACDEFHJKLMNPQRTVWXY"
_CODE_LENGTH = 7


class StoredPart(Struct):
    name: str
    key: Json
    points: float
    variant: str


class Draw(Struct):
    """One template on one paper: all that marking and solving again need."""

    question: str
    number: int
    title: str
    givens: dict[str, Json]
    salt: str
    parts: list[StoredPart] = []

    @property
    def keys(self) -> list[Key]:
        return [Key.from_json(part.key) for part in self.parts]

    def replay(self, library: Library, reasons: Reasons, respond: Callable[[Key], Any]) -> None:
        question = with_givens(library.find(self.question).template, self.givens)
        Sheet(question, self.salt, reasons, respond=respond).run()


@dataclass
class Composed:
    draws: list[Draw]
    paper: Paper
    solution: Solution

    @property
    def points(self) -> dict[str, float]:
        """Each part's points as its template suggests them."""
        return {part.name: part.points for drawn in self.draws for part in drawn.parts}


def draw_paper(exam: Exam, slots: list[Slot], library: Library, seed: str, student: str) -> Composed:
    draws = []
    for slot in slots:
        slot_seed = _keyed(seed, exam.id, student, slot.name).hex()
        picked = sorted(Dice(slot_seed).sample(range(len(slot.candidates)), len(slot.numbers)))
        for number, index in zip(slot.numbers, picked, strict=True):
            draws.append(
                _draw(slot.candidates[index], number, slot.title, library, f"{slot_seed}/{index}", exam.reasons)
            )
    return compose(draws, library, exam.reasons)


def _draw(candidate: Candidate, number: int, title: str, library: Library, seed: str, reasons: Reasons) -> Draw:
    if candidate.givens is not None:
        return Draw(candidate.question, number, title, candidate.givens, _keyed(seed).hex()[:12])
    drawn = draw(library.find(candidate.question), seed, candidate.options, reasons)
    return Draw(candidate.question, number, title, dict(drawn.givens), drawn.salt)


def compose(draws: Iterable[Draw], library: Library, reasons: Reasons) -> Composed:
    """Solves the givens with the library's code, and names the parts."""
    composed = Composed([], Paper([]), {})
    sections = composed.paper.sections
    for drawn in draws:
        entry = library.find(drawn.question)
        if not sections or sections[-1].number != drawn.number:
            sections.append(Section(drawn.number, drawn.title or heading(entry.template), []))
            letters = iter(ascii_lowercase)
        sheet, parts = write(entry, drawn.givens, drawn.salt, reasons), []
        with entry.blamed():
            for item in sheet.items:
                if not isinstance(item, Asked):
                    sections[-1].items.append(item)
                    continue
                if not (letter := next(letters, "")):
                    raise Refusal(f"Question {drawn.number} has more than 26 parts. Split it.")
                name, grader = f"{drawn.number}{letter}", item.key.grader
                sections[-1].items.append(Part(name, item.prompt, grader.hint(), grader.field(), float(item.space)))
                answer = "\n\nor\n\n".join(dict.fromkeys(right.show() for right in item.key.right))
                composed.solution[name] = Worked(item.working, answer, grader.marking_points())
                variant = f"{entry.name}: {item.variant}" if item.variant else entry.name
                parts.append(StoredPart(name, item.key.to_json(), float(item.points), variant))
        composed.draws.append(msgspec.structs.replace(drawn, parts=parts))
    return composed


def check_pools(slots: list[Slot], library: Library, reasons: Reasons) -> None:
    """Every paper must have the same parts and points, whichever members of a pool it gets."""
    for slot in slots:
        if len(slot.candidates) > 1:
            draws = [_draw(candidate, 1, "", library, "pool", reasons) for candidate in slot.candidates]
            shapes = [list(compose([drawn], library, reasons).points.values()) for drawn in draws]
            if any(shape != shapes[0] for shape in shapes):
                members = "; ".join(
                    f"{drawn.question} has {' + '.join(f'{points:g}' for points in shape)}"
                    for drawn, shape in zip(draws, shapes, strict=True)
                )
                raise Refusal(
                    f"Question {slot.numbers[0]}: a pool's members need the same parts and points: {members}."
                )


def paper_code(seed: str, student: str, paper: Paper) -> str:
    number = int.from_bytes(_keyed(seed, student, msgspec.json.encode(paper).decode()))
    base = len(CODE_ALPHABET)
    digits = [number // base**place % base for place in range(_CODE_LENGTH - 1)]
    check = sum(weight * digit for weight, digit in enumerate(digits, 1)) * pow(-_CODE_LENGTH, -1, base) % base
    return "".join(CODE_ALPHABET[digit] for digit in [*digits, check])


def is_paper_code(code: str) -> bool:
    """Whether the check character fits. A code that fails this was mistyped."""
    if len(code) != _CODE_LENGTH or not set(code) <= set(CODE_ALPHABET):
        return False
    return sum(weight * CODE_ALPHABET.index(letter) for weight, letter in enumerate(code, 1)) % len(CODE_ALPHABET) == 0


def _keyed(seed: str, *words: str) -> bytes:
    return hmac.digest(seed.encode(), msgspec.json.encode(words), "sha256")

"""The exam file: its settings, and the slots that every paper fills."""

import datetime
import inspect
import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, get_type_hints

import msgspec
from msgspec import Meta, Struct

from generator.library import Entry, Library, question_name
from generator.question import givens_of, with_givens
from generator.settings import explained, read_settings
from generator.sheet import Reasons
from graders.errors import Refusal, did_you_mean


class Use(Struct, forbid_unknown_fields=True):
    """One template, or `pick` of several. `name` fixes the slot's draws, whatever else changes."""

    use: str = ""
    name: str = ""
    options: dict[str, Any] = {}
    givens: dict[str, Any] | None = None
    pick: int = 0
    pool: "list[str | Use]" = msgspec.field(default=[], name="from")


class QuestionSettings(Use):
    """A numbered question: a `Use`, or several whose parts run on."""

    title: str = ""
    parts: list[str | Use] = []


class Exam(Struct, forbid_unknown_fields=True):
    title: Annotated[str, Meta(min_length=1)]
    questions: list[QuestionSettings] = msgspec.field(name="question")
    id: str = ""
    date: Any = ""
    duration: str | int = ""
    instructions: str = ""
    paper: Literal["A4", "Letter"] = "A4"
    rubric: str = ""
    reasons: Reasons = "choose"

    def __post_init__(self) -> None:
        if isinstance(self.date, datetime.date):
            time = f", {self.date:%H:%M}" if isinstance(self.date, datetime.datetime) else ""
            self.date = f"{self.date.day} {self.date:%B %Y}{time}"
        self.date = str(self.date)
        if isinstance(self.duration, int):
            self.duration = f"{self.duration} minutes"
        self.id = self.id or f"{self.title} {self.date}"

    def question_names(self) -> set[str]:
        """Every question that a paper may have."""
        uses = [_as_use(use) for question in self.questions for use in question.parts or [question]]
        return {question_name(_as_use(member).use) for use in uses for member in use.pool or [use]}


class Candidate(Struct):
    """A template that can fill a slot, with checked options or pinned givens."""

    question: str
    options: dict[str, Any]
    givens: dict[str, Any] | None


class Slot(Struct):
    """A place on every paper for `pick` of the candidates, under the question numbers in `numbers`."""

    name: str
    numbers: list[int]
    title: str
    candidates: list[Candidate]


def read_exam(path: Path) -> Exam:
    exam = read_settings(path, Exam)
    if not exam.questions:
        raise Refusal(f'{path}: there is no question. Add [[question]] and a line such as use = "kmeans".')
    return exam


def slots_of(exam: Exam, library: Library, path: Path) -> list[Slot]:
    slots: list[Slot] = []
    seen = Counter[str]()
    number = 1
    for position, question in enumerate(exam.questions, 1):
        try:
            if question.parts and (
                question.use or question.pick or question.pool or question.options or question.givens
            ):
                raise Refusal("with 'parts', the other settings go inside each part.")
            for use in map(_as_use, question.parts or [question]):
                candidates = _candidates(use, library)
                count = use.pick or 1
                numbers = [number] * count if question.parts else list(range(number, number + count))
                name = use.name or json.dumps([[c.question, c.options] for c in candidates], sort_keys=True)
                seen[name] += 1
                if use.name and seen[name] > 1:
                    raise Refusal(f"the name '{name}' is taken by an earlier question.")
                slots.append(Slot(f"{name}#{seen[name]}", numbers, question.title, candidates))
        except Refusal as refusal:
            raise Refusal(f"{path}: question {position}: {refusal}") from refusal
        number = slots[-1].numbers[-1] + 1
    return slots


def _as_use(use: str | Use) -> Use:
    return Use(use) if isinstance(use, str) else use


def _candidates(use: Use, library: Library) -> list[Candidate]:
    if bool(use.use) == bool(use.pool):
        raise Refusal("give either 'use', or 'pick' with 'from'.")
    if use.use:
        if use.pick:
            raise Refusal("'pick' goes with 'from'.")
        return [_candidate(use, library.find(use.use))]
    if not 1 <= use.pick <= len(use.pool):
        raise Refusal(f"'pick' must be from 1 to {len(use.pool)}, the number of questions in 'from'.")
    members = [_as_use(member) for member in use.pool]
    if use.options or use.givens is not None or any(member.pool or member.pick for member in members):
        raise Refusal("each member of 'from' is a name, or a table such as { use = \"kmeans\", options = {} }.")
    return [_candidate(member, library.find(member.use)) for member in members]


def _candidate(use: Use, entry: Entry) -> Candidate:
    if use.givens is None:
        return Candidate(entry.name, _checked_options(use.options, entry), None)
    if use.options:
        raise Refusal("pinned givens are not drawn, so they take no options.")
    try:
        return Candidate(entry.name, {}, dict(givens_of(with_givens(entry.template, use.givens))))
    except msgspec.ValidationError as error:
        raise Refusal(f"givens of {entry.name}: {explained(error, entry.template)}") from None


def _checked_options(options: dict[str, Any], entry: Entry) -> dict[str, Any]:
    if not options:
        return {}
    known, kinds = list(inspect.signature(entry.template.draw).parameters)[1:], get_type_hints(entry.template.draw)
    checked = {}
    for name, value in options.items():
        if name not in known:
            raise Refusal(f"{entry.name} has no option '{name}'. {did_you_mean(name, known)}")
        try:
            checked[name] = msgspec.convert(value, kinds.get(name, Any))
        except msgspec.ValidationError as error:
            raise Refusal(f"option '{name}' of {entry.name}: {explained(error, kinds[name])}") from None
    return checked

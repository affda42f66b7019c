"""Tests a question over many draws, before a student meets a bad one."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Any

import msgspec

from generator.authoring.giveaways import Giveaways
from generator.composing import Composed, Draw, compose
from generator.exam import Candidate
from generator.library import Entry, Library
from generator.markup import MATHS
from generator.question import with_givens
from generator.record import contents_json, to_json
from generator.sheet import Asked, Reasons, Sheet
from generator.solving import draw
from graders.errors import Refusal
from graders.follow_through import mark_parts
from graders.key import Key

_UGLY = re.compile(
    r"\+ ?-\s?\d|(?<![\w})\]] )(?<![\w})\]])-0(?![.\d])|\d\.\d{10,}|\bnan\b|np\.\w+\(|array\(|\\u000[234]"
)
_CODE_OR_MATHS = re.compile(rf"`[^`]+`|{MATHS.pattern}", re.DOTALL)
_LONE_DOLLAR = re.compile(r"(?<!\\)\$(?!\d)")
_SAMPLES = 4


@dataclass
class Checked:
    """`faults` maps each fault to the first seed that shows it, or None where it shows over all draws."""

    question: str
    draws: int = 0
    distinct: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    faults: dict[str, int | None] = field(default_factory=dict)
    samples: dict[int, Composed] = field(default_factory=dict)

    def lines(self) -> Iterator[str]:
        accepted = self.draws / max(1, self.draws + self.rejected.total())
        why = f" (most redrawn as {self.rejected.most_common(1)[0][0]})" if accepted < 0.5 and self.rejected else ""
        counts = f"{self.distinct} of {self.draws} distinct, {accepted:.0%} accepted{why}"
        yield f"{'FAIL' if self.faults else 'ok  '} {self.question}: {counts}"
        for fault, seed in self.faults.items():
            yield f"       {fault}{'' if seed is None else f' (--seed {seed})'}"


def compose_alone(candidate: Candidate, library: Library, seed: int, reasons: Reasons) -> tuple[Composed, Counter[str]]:
    """The one-question paper that `check` and `preview` mean by a seed, and why draws before it were turned down."""
    givens, salt, rejected = candidate.givens, str(seed), Counter[str]()
    if givens is None:
        drawn = draw(library.find(candidate.question), str(seed), candidate.options, reasons)
        givens, salt, rejected = dict(drawn.givens), drawn.salt, drawn.rejected
    return compose([Draw(candidate.question, 1, "", givens, salt)], library, reasons), rejected


def check_question(candidate: Candidate, library: Library, seeds: range, reasons: Reasons = "choose") -> Checked:
    checked, giveaways = Checked(candidate.question), Giveaways()
    givens: set[str] = set()
    variants: set[str] = set()
    entry, first = library.find(candidate.question), None
    for seed in seeds:
        try:
            composed, rejected = compose_alone(candidate, library, seed, reasons)
            with entry.blamed():
                faults = [*_text_faults(composed), *_key_faults(composed, library, reasons)]
                faults += _leaks(entry, composed.draws[0], reasons, seed)
            if contents_json(compose_alone(candidate, library, seed, reasons)[0]) != contents_json(composed):
                faults.append("the same seed gives another paper or key; use only `dice` for randomness")
        except Refusal as refusal:
            checked.faults.setdefault(str(refusal), seed)
            if len(checked.faults) > 5 or not checked.draws:
                break
            continue
        first = first or composed
        if composed.points != first.points:
            faults.append("draws differ in their parts or points")
        for fault in faults:
            checked.faults.setdefault(fault, seed)
        checked.draws += 1
        checked.rejected += rejected
        (drawn,) = composed.draws
        givens.add(to_json(drawn.givens))
        giveaways.add(drawn)
        # Each variant has text of its own, so one of each is typeset.
        if len(checked.samples) < _SAMPLES or any(part.variant not in variants for part in drawn.parts):
            checked.samples[seed] = composed
        variants.update(part.variant for part in drawn.parts)
    checked.distinct = len(givens)
    if candidate.givens is None and checked.draws:
        # The claim is made for the default options.
        claimed = 1 if candidate.options else entry.template.variants
        if checked.distinct < int(0.75 * claimed * (1 - (1 - 1 / claimed) ** checked.draws)):
            advice = "draw more freely, or lower the class's `variants`"
            checked.faults[f"only {checked.distinct} of {checked.draws} draws differ; {advice}"] = None
        checked.faults |= dict.fromkeys(giveaways.faults(varied=checked.distinct > 1))
    return checked


def _text_faults(composed: Composed) -> Iterator[str]:
    if ugly := _UGLY.search(to_json(composed.paper) + to_json(composed.solution)):
        yield f"the text shows '{re.sub('[1-9]', '1', ugly[0])}' or the like; print numbers with <<...>>"
    texts = _texts(msgspec.to_builtins([composed.paper, composed.solution]))
    if any(_LONE_DOLLAR.search(_CODE_OR_MATHS.sub("", text)) for text in texts if "$" in text):
        yield r"a $ is left open, so maths prints as text; close it, or write \$ for a dollar"


def _texts(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict | list | tuple):
        for member in node.values() if isinstance(node, dict) else node:
            yield from _texts(member)


def _key_faults(composed: Composed, library: Library, reasons: Reasons) -> Iterator[str]:
    (drawn,) = composed.draws
    keys, names = drawn.keys, [part.name[-1] for part in drawn.parts]
    rounded: list[Any] = []

    def round_each_step(key: Key) -> Any:
        rounded.append(key.grader.rounded())
        return key.grader.follow(rounded[-1], drawn.givens, unrounded=False)

    drawn.replay(library, reasons, round_each_step)
    marks = mark_parts(keys, rounded, drawn.givens, lambda respond: drawn.replay(library, reasons, respond))
    for name, key, mark in zip(names, keys, marks, strict=True):
        if key.grader.marking_points():
            continue
        if not all(key.grade(right.answer()).full and key.grade(right.rounded()).full for right in key.right):
            yield f"part ({name}): the key does not earn full marks"
        if not mark.full:
            yield f"part ({name}): rounding at each step as the paper asks loses marks"
        if key.grade(key.grader.field().blank()).score:
            yield f"part ({name}): a blank answer earns marks"


def _leaks(entry: Entry, drawn: Draw, reasons: Reasons, seed: int) -> Iterator[str]:
    """Whether the paper changes with what `ask` returns, which would print a key on it."""
    rng, question = Random(seed), with_givens(entry.template, drawn.givens)

    def slip(key: Key) -> Any:
        return key.grader.follow(key.grader.slip(rng), drawn.givens, unrounded=False)

    def printed(sheet: Sheet) -> list[Any]:
        return [
            (i.prompt, i.key.grader.field(), i.key.grader.hint()) if isinstance(i, Asked) else i for i in sheet.items
        ]

    true = Sheet(question, drawn.salt, reasons, writing=True).run()
    slipped = Sheet(question, drawn.salt, reasons, writing=True, respond=slip)
    try:
        slipped.run()
    except Exception:
        # A student's values may break a solver. What it wrote before that still counts.
        del true.items[len(slipped.items) :]
    if printed(slipped) != printed(true):
        yield "the paper shows a value that `ask` returned; use such values only in `work` and in later keys"

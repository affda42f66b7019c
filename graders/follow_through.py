"""Marks a question's parts, so that one slip costs its points once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from graders.base import Givens, Grader, Json, is_blank
from graders.key import Key
from graders.mark import Mark, Status

#: Runs the question's solver. At each part it passes the key to the function and goes on with what that returns.
Replay = Callable[[Callable[[Key], Any]], object]

MOST_REPLAYS = 32
_FEW_BOXES = 3
_LOST = (Status.PARTIAL, Status.WRONG)
_SLIPS = (*_LOST, Status.CARRIED, Status.REVIEW)
_CARRIED = "Follows from your earlier answer."
_CHANGED = "The question's code no longer gives the stored key, so follow-through cannot be checked."
_BROKEN = "The solver cannot go on from this student's earlier answers, so follow-through cannot be checked."
_FAULT = "A fault in the program kept this answer from being marked ({})."
_MAY_CARRY = "Later parts may follow from it: give its reading, not only its points."


def mark_parts(keys: Sequence[Key], answers: Sequence[Json], givens: Givens, replay: Replay) -> list[Mark]:
    """Marks against the stored keys, then lets replays with the student's own values raise those marks.

    One student's answer never stops the class: whatever fails on it leaves it to a person.
    """
    marks = [_graded(key, answer) for key, answer in zip(keys, answers, strict=True)]
    try:
        marks = _followed(marks, keys, answers, givens, replay)
    except Exception:
        marks = [_to_review(mark, _BROKEN) if i and mark.status in _LOST else mark for i, mark in enumerate(marks)]
    for i, mark in enumerate(marks):
        if mark.status is Status.REVIEW and keys[i].grader.carries and any(m.status in _LOST for m in marks[i + 1 :]):
            marks[i] = replace(mark, feedback=f"{mark.feedback} {_MAY_CARRY}")
    return marks


def _graded(key: Key, answer: Json) -> Mark:
    try:
        return key.grade(answer)
    except Exception as error:
        return Mark(Status.REVIEW, feedback=_FAULT.format(type(error).__name__))


def _followed(
    marks: list[Mark], keys: Sequence[Key], answers: Sequence[Json], givens: Givens, replay: Replay
) -> list[Mark]:
    lost = [i for i, mark in enumerate(marks) if mark.status in _LOST]
    departs = (i for i in range(max(lost, default=0)) if _departs(keys[i], answers[i], marks[i], givens))
    first_departure = next(departs, None)
    if first_departure is None or _is_one_number_throughout(answers):
        return marks
    lost = [i for i in lost if i > first_departure]
    if not _reproduces(keys, replay):
        return [_to_review(mark, _CHANGED) if i in lost else mark for i, mark in enumerate(marks)]

    reached: set[int] = set()
    # A plan says which value to go on with at each part. First come "all as written" and "all unrounded".
    plans: list[tuple[int, ...]] = [()]
    for plan in plans:
        replayed, choices = _replay(plan, keys[: lost[-1] + 1], answers, givens, replay)
        for i in lost:
            if i < len(replayed) and (mark := _graded(replayed[i], answers[i])).status is not Status.REVIEW:
                reached.add(i)
                marks[i] = _raised(marks[i], mark, after_a_slip=any(m.status in _SLIPS for m in marks[:i]))
        if all(marks[i].full for i in lost):
            break
        plans += [new for new in _other_plans(plan, choices) if new not in plans][: MOST_REPLAYS - len(plans)]
    return [_to_review(mark, _BROKEN) if i in lost and i not in reached else mark for i, mark in enumerate(marks)]


def _raised(mark: Mark, replayed: Mark, *, after_a_slip: bool) -> Mark:
    if (replayed.score, bool(replayed.mistake)) <= (mark.score, bool(mark.mistake)):
        return mark
    if not after_a_slip:
        return replayed
    if replayed.full:
        return replace(replayed, status=Status.CARRIED, feedback=_CARRIED)
    return replace(replayed, feedback=f"Marked with your earlier answer. {replayed.feedback}".strip())


def _to_review(mark: Mark, why: str) -> Mark:
    return Mark(Status.REVIEW, feedback=why, read=mark.read)


def _departs(key: Key, answer: Json, mark: Mark, givens: Givens) -> bool:
    """Whether the student may have gone on with something other than the key."""
    if not key.grader.carries:
        return False
    if is_blank(answer):
        return bool(key.also)
    return bool(mark.mistake) or not _same(key.grader.follow(answer, givens, unrounded=False), key.grader.value())


def _is_one_number_throughout(answers: Sequence[Json]) -> bool:
    """A 1 in every box follows from itself in many a formula, but is no work. Zeros have their own rules."""
    boxes = list(_boxes(list(answers)))
    return len(boxes) > _FEW_BOXES and len(set(boxes)) == 1 and bool(boxes[0].strip("0.,"))


def _boxes(answer: Json) -> Iterator[str]:
    """What stands in each box that has a digit in it."""
    if isinstance(answer, list | dict):
        for entry in answer.values() if isinstance(answer, dict) else answer:
            yield from _boxes(entry)
    elif any(map(str.isdigit, text := str(answer).strip())):
        yield text


def _reproduces(keys: Sequence[Key], replay: Replay) -> bool:
    found: list[Json] = []

    def respond(key: Key) -> Any:
        found.append(key.grader.answer())
        return key.grader.value()

    try:
        replay(respond)
    except Exception:
        return False
    return found == [key.grader.answer() for key in keys]


class _FarEnough(Exception):
    pass


def _replay(
    plan: tuple[int, ...], stored: Sequence[Key], answers: Sequence[Json], givens: Givens, replay: Replay
) -> tuple[list[Key], list[int]]:
    """The keys that follow from one plan, as far as the solver gets, and how many values each part offered."""
    keys: list[Key] = []
    choices: list[int] = []

    def respond(key: Key) -> Any:
        i = len(keys)
        # Building the other answers here makes one that breaks count as a broken replay.
        _ = key.right, key.wrong
        if key.grader.field().blank() != stored[i].grader.field().blank():
            raise ValueError("The part has changed shape.")
        keys.append(key)
        if len(keys) == len(stored):
            raise _FarEnough
        values = _values(key, stored[i], answers[i], givens)
        choices.append(len(values))
        return values[min(plan[i], len(values) - 1) if i < len(plan) else 0]

    with suppress(Exception):
        replay(respond)
    return keys, choices


def _values(key: Key, stored: Key, answer: Json, givens: Givens) -> list[Any]:
    """What the student may have gone on with: the answer as written, then the unrounded values that it stands for."""
    if not key.grader.carries:
        return [key.grader.value()]
    if is_blank(answer):
        return [grader.value() for grader in key.right]
    right = (grader for grader in (*key.right, *stored.right) if grader.grade(answer).full)
    mistaken = (grader for _, grader in key.wrong if grader.grade(answer).full and _earned(grader, key, givens))
    carrier = next(right, None) or next(mistaken, key.grader)
    written, unrounded = (carrier.follow(answer, givens, unrounded=way) for way in (False, True))
    return [written] if _same(written, unrounded) else [written, unrounded]


def _earned(mistake: Grader, key: Key, givens: Givens) -> bool:
    """Whether a named mistake's answer is no stock answer. A lone zero is none, if a known slip leads to it."""
    carried = key.grader.follow(mistake.answer(), givens, unrounded=False)
    return isinstance(carried, float) or not _same(carried, key.grader.value())


def _other_plans(plan: tuple[int, ...], choices: list[int]) -> list[tuple[int, ...]]:
    padded = (plan + (0,) * len(choices))[: len(choices)]
    plans = [tuple(count - 1 for count in choices)] if not plan and max(choices, default=1) > 1 else []
    plans += [
        (*padded[:i], choice, *padded[i + 1 :])
        for i, count in enumerate(choices)
        for choice in range(padded[i] + 1, count)
    ]
    return list(dict.fromkeys(plans))


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, dict):
        return all(_same(a[name], b[name]) for name in a)
    return bool(np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b)

"""Suspect keys: parts where the stronger half of the class does not arrive at the key."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from gradebook.analysis.chance import LEVEL, binomial_at_most
from gradebook.analysis.responses import LOST, Departure, Response
from gradebook.analysis.sitting import Sitting
from graders import Status

_FAR_BELOW = 1 / 3
_BANDS = 4


class SuspectKey(NamedTuple):
    """Of `strong` students who answered, `right` gave the key and `agreeing` share `departure`, if there is one.

    `variant` is empty where all of the part's variants are meant. `usual` is how often those students are right
    elsewhere. `bands` has the shares right and agreeing in each quarter by ability; `example` is a row and a column.
    """

    parts: list[str]
    variant: str
    strong: int
    right: int
    usual: float
    departure: Departure | None
    agreeing: int
    bands: list[tuple[float, float]]
    example: tuple[int, int]


class _Attempt(NamedTuple):
    ability: float
    strong: bool
    usual: float
    place: tuple[int, int]
    response: Response


def suspect_keys(sitting: Sitting) -> list[SuspectKey]:
    by_part = _attempts(sitting)
    # A pool's item is the same question under whichever letter a paper has it.
    by_item: defaultdict[tuple[int, str, int], list[_Attempt]] = defaultdict(list)
    for index, attempts in by_part.items():
        for attempt in attempts:
            by_item[sitting.columns[index].slot, attempt.response.variant, attempt.response.step].append(attempt)
    found = [suspect for attempts in by_item.values() if (suspect := _judged(sitting, attempts))]
    named = {part for suspect in found for part in suspect.parts}
    # Variants that are too rare to judge alone may share one fault.
    rest = (attempts for index, attempts in by_part.items() if sitting.columns[index].name not in named)
    found += [suspect for attempts in rest if (suspect := _judged(sitting, attempts))]
    return sorted(found, key=lambda suspect: suspect.example[1])


def _attempts(sitting: Sitting) -> dict[int, list[_Attempt]]:
    """The answers that agree or disagree with a key: not those that are blank, unreadable or carried."""
    if not sitting.rows:
        return {}
    right = np.array([[response.status is Status.CORRECT for response in row] for row in sitting.rows])
    tried = right | np.array([[response.status in LOST for response in row] for row in sitting.rows])
    attempts = {}
    for index, column in enumerate(sitting.columns):
        if not column.ruled:
            ability = sitting.ability([index])
            usual = (right.sum(axis=1) - right[:, index]) / np.maximum(1, tried.sum(axis=1) - tried[:, index])
            students = zip(ability.tolist(), (ability >= np.median(ability)).tolist(), usual.tolist(), strict=True)
            attempts[index] = [
                _Attempt(*student, (row, index), sitting.rows[row][index])
                for row, student in enumerate(students)
                if tried[row, index]
            ]
    return attempts


def _judged(sitting: Sitting, attempts: list[_Attempt]) -> SuspectKey | None:
    strong = [attempt for attempt in attempts if attempt.strong]
    right = sum(attempt.response.status is Status.CORRECT for attempt in strong)
    if 2 * right >= len(strong):
        return None
    usual = sum(attempt.usual for attempt in strong) / len(strong)
    shared = Counter(departure for attempt in strong for departure in dict.fromkeys(attempt.response.departures))
    departure, agreeing = shared.most_common(1)[0] if shared else (None, 0)
    # A look at a key costs a minute and a wrong one costs grades, so there is no correction for the number of parts.
    outvoted = binomial_at_most(right, right + agreeing, 0.5) <= LEVEL
    failed = usual > 0 and binomial_at_most(right, len(strong), usual * _FAR_BELOW) <= LEVEL
    # Where nobody is right, a handful of like answers outvotes the key without being the class's view.
    if not outvoted or agreeing < _FAR_BELOW * len(strong):
        if not failed:
            return None
        departure, agreeing = None, 0

    ranked = sorted(attempts, key=lambda attempt: attempt.ability)
    marks = np.array([[a.response.status is Status.CORRECT, departure in a.response.departures] for a in ranked])
    shares = [band.mean(axis=0) for band in np.array_split(marks, _BANDS)]
    telling = (a for a in reversed(ranked) if departure in a.response.departures or not departure)
    variants = {attempt.response.variant for attempt in attempts}
    return SuspectKey(
        [sitting.columns[index].name for index in sorted({attempt.place[1] for attempt in attempts})],
        variants.pop() if len(variants) == 1 else "",
        len(strong),
        right,
        usual,
        departure,
        agreeing,
        [(float(keyed), float(other)) for keyed, other in shares],
        next(attempt.place for attempt in telling if attempt.response.status in LOST),
    )

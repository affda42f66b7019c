"""Pairs of students where one's wrong answers are the other's keys or answers, more than chance explains."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gradebook.analysis.chance import LEVEL, total_at_least
from gradebook.analysis.responses import LOST, Response
from gradebook.analysis.sitting import Sitting
from graders import Status

# An answer that more students hold names no suspects, which keeps the search linear. It still counts as evidence.
_MOST_HOLDERS = 50
_WEIGHT_PER_NAT = 2
_FEWEST_QUESTIONS = 2


class Match(NamedTuple):
    """A wrong answer that is the other student's key, or else their answer. `holders` others have it too."""

    column: int
    is_key: bool
    holders: int
    chance: float

    @property
    def weight(self) -> int:
        return math.ceil(-_WEIGHT_PER_NAT * math.log(self.chance))


class Pair(NamedTuple):
    """Rows of the sitting. `chance` is that of any pair in an honest class of this size matching so well."""

    student: int
    other: int
    matches: list[Match]
    chance: float


class _Index:
    """Who holds each value of one part, as their key or else as an answer that is not their key."""

    def __init__(self, column: int, responses: list[Response], *, is_key: bool) -> None:
        self.column, self.is_key = column, is_key
        self.holders: defaultdict[str, set[int]] = defaultdict(set)
        for row, response in enumerate(responses):
            right = response.status is Status.CORRECT
            for value in filter(None, (response.key * is_key, response.wrote * (right == is_key))):
                self.holders[value].add(row)
        # Weak students share more wrong answers, so those are counted only among students who have one.
        self._others = max(1, (len(responses) if is_key else sum(map(len, self.holders.values()))) - 1)
        counts = Counter(self.held(r.wrote, row) for row, r in enumerate(responses) if _is_unexplained(r))
        # Good and Turing's estimate: how often an answer that no third student holds is held by the second.
        self._unseen = (counts[1] + 1) / (counts[0] * self._others + counts[1] + 1)

    def held(self, value: str, row: int) -> int:
        return len(self.holders[value]) - (row in self.holders[value])

    def match(self, value: str, row: int, *, happened: bool) -> Match:
        """What it weighs if the other student holds the value too. Only third students' values decide that."""
        third = self.held(value, row) - happened
        return Match(self.column, self.is_key, third, min(1, (third + 1) / self._others) if third else self._unseen)


def _is_unexplained(response: Response) -> bool:
    """A named mistake follows from the student's own paper, and those who share a misconception share several."""
    return bool(response.wrote) and response.status in LOST and not response.mistake and response.score != 1


def similar_pairs(sitting: Sitting) -> list[Pair]:
    """The least likely first. A pair is left out if a stronger one already accounts for the same answers."""
    indexes = [
        _Index(column, [row[column] for row in sitting.rows], is_key=is_key)
        for column in range(len(sitting.columns))
        for is_key in (True, False)
    ]
    found = [pair for student in range(len(sitting.rows)) for pair in _pairs_of(sitting, student, indexes)]
    kept: dict[frozenset[int], Pair] = {}
    shown: set[tuple[int, int]] = set()
    for pair in sorted(found, key=lambda pair: pair.chance):
        answers = {(pair.student, match.column) for match in pair.matches}
        if not answers <= shown and kept.setdefault(frozenset((pair.student, pair.other)), pair) is pair:
            shown |= answers
    return list(kept.values())


def _pairs_of(sitting: Sitting, student: int, indexes: list[_Index]) -> Iterator[Pair]:
    pairs, row = len(sitting.rows) * (len(sitting.rows) - 1), sitting.rows[student]
    answers = [(index, row[index.column].wrote) for index in indexes if _is_unexplained(row[index.column])]
    for other in _candidates(student, answers, -_WEIGHT_PER_NAT * math.log(LEVEL / max(1, pairs))):
        possible, best, matches = defaultdict(list), Counter[int](), dict[int, Match]()
        for index, value in answers:
            happened, draw = other in index.holders[value], sitting.columns[index.column].draw
            match = index.match(value, student, happened=happened)
            possible[draw].append((match.weight, match.chance))
            if happened:
                # The parts of a question share their givens, so only its rarest match counts.
                best[draw] = max(best[draw], match.weight)
                matches.setdefault(index.column, match)
        if len(best) >= _FEWEST_QUESTIONS:
            chance = pairs * total_at_least(best.total(), possible.values())
            if chance <= LEVEL:
                yield Pair(student, other, list(matches.values()), chance)


def _candidates(student: int, answers: list[tuple[_Index, str]], needed: float) -> list[int]:
    """Those who hold a rare answer of this student's, and could reach the weight needed if all common ones matched."""
    weights, common = Counter[int](), 0
    for index, value in answers:
        if others := index.held(value, student):
            weight = index.match(value, student, happened=True).weight
            if others > _MOST_HOLDERS:
                common += weight
            else:
                weights.update(dict.fromkeys(index.holders[value], weight))
    return [other for other, weight in weights.items() if weight + common >= needed and other != student]

"""Looks, over many draws, for answers that a student could find without doing the question."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from generator.composing import Draw
from graders import Grader, Group
from graders.base import Json, copies_a_given, flattened
from graders.fields import Box, Grid, Options, Picks

_ENOUGH_DRAWS = 30
_NEARLY_ALWAYS = 0.85
_TOO_OFTEN = 0.6
_STOCK_SHARE = 0.15


class Giveaways:
    def __init__(self) -> None:
        self._draws = 0
        self._answers: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._stock = Counter[str]()
        self._lengths = Counter[str]()
        self._option_sets: defaultdict[str, set[frozenset[str]]] = defaultdict(set)

    def add(self, drawn: Draw) -> None:
        self._draws += 1
        for part, key in zip(drawn.parts, drawn.keys, strict=True):
            place = f"part ({part.name[-1]})"
            if isinstance(key.grader, Group):
                for name, member in key.grader.key.items():
                    self._add(f"{place}, {name}", member, drawn)
            else:
                self._add(place, key.grader, drawn)

    def _add(self, place: str, grader: Grader, drawn: Draw) -> None:
        field, answer = grader.field(), grader.answer()
        if isinstance(field, Picks | Grid | Options) or (isinstance(field, Box) and field.holds == "number"):
            self._answers[place][str(answer)] += 1
        if isinstance(field, Grid) and len(flattened(answer)) > 1 and copies_a_given(flattened(answer), drawn.givens):
            self._stock[f"{place}: a copy of a given"] += 1
        for name, stock in _stock_answers(grader):
            if grader.grade(stock).full:
                self._stock[f"{place}: {name}"] += 1
        if isinstance(field, Options) and field.lettered and not field.multiple and len(field.options) > 2:
            others = [len(option) for option in field.options]
            right = others.pop(field.values.index(answer))
            self._option_sets[place].add(frozenset(field.options))
            self._lengths[f"{place}/the longest"] += right > max(others)
            self._lengths[f"{place}/the shortest"] += right < min(others)
            self._lengths[f"{place}/much the longest"] += right > max(1.4 * max(others), 30)

    def faults(self, *, varied: bool) -> Iterator[str]:
        if self._draws < _ENOUGH_DRAWS:
            return
        for name, count in self._lengths.items():
            place, length = name.split("/")
            # With one set of options, one of them is the longest whatever the author does.
            if count > _TOO_OFTEN * self._draws and (len(self._option_sets[place]) > 3 or length.startswith("much")):
                yield f"{place}: the right option is {length} in {count / self._draws:.0%} of draws"
        if not varied:
            return
        for stock, count in self._stock.items():
            if count > _STOCK_SHARE * self._draws:
                yield f"{stock} earns full marks in {count / self._draws:.0%} of draws"
        for place, answers in self._answers.items():
            ((answer, count),) = answers.most_common(1)
            if count > _NEARLY_ALWAYS * self._draws:
                yield f"{place}: the answer is {answer} in {count / self._draws:.0%} of draws"


def _stock_answers(grader: Grader) -> Iterator[tuple[str, Json]]:
    match grader.field():
        case Box(holds="number" | "formula"):
            yield "zero", "0"
        case Grid(columns=columns, rows=rows):
            yield "all zeros", [0] * len(columns) if rows is None else [[0] * len(columns)] * len(rows)
        case Picks(items=items, values=values) if len(items) > 2:
            for value in values:
                yield "the same label throughout", [value] * len(items)
        case Options(values=values):
            yield "ticking everything", values

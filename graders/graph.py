"""A directed graph on given nodes, answered by its edges."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import product
from random import Random
from typing import NamedTuple

from graders.base import Grader, Json, is_blank
from graders.entries import MAX_LENGTH
from graders.errors import Unreadable
from graders.fields import Arrows, Field
from graders.mark import Mark
from graders.nodes import NAME, node_named, undressed
from graders.notation import listed

Edge = tuple[str, str]

MAX_EDGES = 2000
_ARROW = re.compile(
    r"(?P<both><[-–—=]{1,3}>|↔|\\leftrightarrow)"
    r"|(?P<back><[-–—−=]{0,3}|[←⟵⇐⬅]|\\(?:(?:long)?[lL]eftarrow|gets))"
    r"|(?P<forth>(?:[-–—−=]{1,3} ?)?>|[→⟶⇒➔➜➝➞➡↦]|\\(?:(?:long)?[rR]ightarrow|to)|\bto\b)"
)
_BRACKETED = re.compile(r"([(\[{])([\w\s,]*)[)\]}]")
_LIST_OF_NAMES = re.compile(r"[\w\s,()\[\]{}]*")
_BETWEEN_STATEMENTS = re.compile(r"[;\n]|\\\\")
_ENDS = [("from", "to"), ("source", "target"), ("parent", "child")]
_NOT_EDGES = "The answer cannot be read as a list of arrows such as A->B, A->C."


class Reading(NamedTuple):
    """`from_lists` says that each node came with a list, which is taken to hold its children."""

    edges: frozenset[Edge]
    from_lists: bool


@dataclasses.dataclass
class Graph(Grader):
    """`Graph(["A->B", "A->C"], nodes=["A", "B", "C"])`. A missing, extra or reversed edge costs one edge's share."""

    nodes: list[str] = dataclasses.field(default_factory=list)

    def __post_init__(self) -> None:
        self.key = [edge if isinstance(edge, str) else "->".join(edge) for edge in self.key]
        if not self.key or any(edge.count("->") != 1 for edge in self.key):
            raise ValueError(f'The key of a Graph is a list of edges such as "A->B", not {self.key}.')
        ends = {end for edge in self._edges for end in edge}
        self.nodes = list(self.nodes) or sorted(ends)
        if strangers := ends - set(self.nodes):
            raise ValueError(f"The key's node {min(strangers)} is not one of {self.nodes}.")

    @cached_property
    def _edges(self) -> frozenset[Edge]:
        return frozenset((start.strip(), end.strip()) for start, end in (edge.split("->") for edge in self.key))

    def read(self, answer: Json) -> Reading:
        if isinstance(answer, dict) and "edges" in answer:
            answer = answer["edges"]
        entries = answer if isinstance(answer, list) else [answer]
        if len(entries) > MAX_EDGES or sum(len(entry) for entry in entries if isinstance(entry, str)) > MAX_LENGTH:
            raise Unreadable("The answer is too long.")
        edges: set[Edge] = set()
        typed = (edge for entry in entries if not is_blank(entry) for edge in _edges_in(entry))
        for count, (start, end) in enumerate(typed):
            if count >= MAX_EDGES:
                raise Unreadable(f"The answer has more than {MAX_EDGES:,} arrows.")
            edges.add((node_named(start, self.nodes), node_named(end, self.nodes)))
        if not edges:
            raise Unreadable(_NOT_EDGES)
        return Reading(frozenset(edges), isinstance(answer, dict))

    def judge(self, reading: Reading) -> Mark:
        edges, key = reading.edges, self._edges
        if reading.from_lists and len(_turned(edges) & key) > len(edges & key):
            raise Unreadable("The lists may hold each node's children or its parents, and the marks differ.")
        read = ", ".join(_written(edges))
        if edges == key:
            return Mark.of(1, read=read)
        pairs = len(self.nodes) * (len(self.nodes) - 1) // 2
        if len(set(map(frozenset, edges))) >= pairs > len(key):
            return Mark.of(0, "Every pair of nodes is joined.", read)
        backwards = (edges - key) & _turned(key - edges)
        faults = {
            "Pointing the wrong way": backwards,
            "Missing": key - edges - _turned(backwards),
            "Not in the graph": edges - key - backwards,
        }
        feedback = " ".join(f"{fault}: {listed(_written(found))}." for fault, found in faults.items() if found)
        return Mark.of(max(Fraction(0), 1 - Fraction(sum(map(len, faults.values())), len(key))), feedback, read)

    def field(self) -> Field:
        return Arrows(self.nodes)

    def hint(self) -> str:
        return "Give every arrow; a typed one looks like `X->Y`."

    def show(self) -> str:
        return ", ".join(rf"${start} \to {end}$" for start, end in sorted(self._edges))

    def slip(self, rng: Random) -> Json:
        edge = rng.choice(sorted(self._edges))
        left_out = len(self._edges) > 1 and rng.random() < 0.5
        return _written(self._edges - {edge} | (set() if left_out else _turned([edge])))


def _turned(edges: Iterable[Edge]) -> set[Edge]:
    return {(end, start) for start, end in edges}


def _written(edges: Iterable[Edge]) -> list[str]:
    return [f"{start}->{end}" for start, end in sorted(edges)]


def _edges_in(entry: Json) -> Iterator[Edge]:
    if isinstance(entry, str):
        for statement in _BETWEEN_STATEMENTS.split(re.sub(r"[\"'`\ufe0f]|\band\b", " ", undressed(entry))):
            yield from _statement(statement.strip().removeprefix("- ").rstrip("."))
    elif isinstance(entry, list) and len(entry) == 2:
        yield from product(*map(_names, entry))
    elif isinstance(entry, dict):
        ends = next((ends for ends in _ENDS if set(ends) == set(entry)), None)
        for starts, children in [[entry[end] for end in ends]] if ends else entry.items():
            yield from product(_names(starts), _names(children))
    else:
        raise Unreadable(_NOT_EDGES)


def _names(typed: Json) -> list[str]:
    if isinstance(typed, list) and all(isinstance(name, str) for name in typed):
        typed = ",".join(typed)
    if not isinstance(typed, str) or not _LIST_OF_NAMES.fullmatch(text := undressed(typed)):
        raise Unreadable(_NOT_EDGES)
    return re.findall(NAME, text)


def _statement(text: str) -> Iterator[Edge]:
    """Arrows, chains and fans such as `A -> B, C`, or else pairs in brackets, or a node on its own."""
    arrows = list(_ARROW.finditer(text))
    if not arrows:
        pairs, rest = _BRACKETED.findall(text), _names(_BRACKETED.sub("", text))
        if len(rest) > (not pairs) or any(opener == "{" or len(_names(pair)) != 2 for opener, pair in pairs):
            raise Unreadable(_NOT_EDGES)
        yield from ((start, end) for start, end in (_names(pair) for _, pair in pairs))
        return
    before = _names(text[: arrows[0].start()])
    for arrow, following in zip(arrows, [*arrows[1:], None], strict=True):
        stretch = text[arrow.end() : following and following.start()]
        after, next_before = _divided(stretch) if following else (_names(stretch), [])
        if not before or not after:
            raise Unreadable("An arrow has no node at one of its ends.")
        if not arrow["back"]:
            yield from product(before, after)
        if not arrow["forth"]:
            yield from product(after, before)
        before = next_before


def _divided(stretch: str) -> tuple[list[str], list[str]]:
    """What stands between two arrows: the end of the first and the start of the second, which in a chain are one."""
    groups = [_names(match[0]) for match in re.finditer(f"{_BRACKETED.pattern}|{NAME}", stretch)]
    if len(groups) > 2:
        groups = [names for piece in stretch.split() if (names := _names(piece))]
        groups = groups if len(groups) == 2 else []
    if not _names(stretch) or not groups:
        raise Unreadable("It is not clear which nodes belong to which arrow.")
    return groups[0], groups[-1]

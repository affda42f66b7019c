"""Directed acyclic graphs on one-letter nodes: drawing them at random, laying them out, and following their paths."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations, pairwise
from string import ascii_uppercase

from generator import Dice, Figure

#: Each node's parents, as a string of letters.
Parents = Mapping[str, str]
#: A column and a row, counted from the top left.
Place = tuple[float, float]
Link = tuple[Place, Place]

MOST_PARENTS = 3
_COLUMN, _ROW, _MARGIN = 1.9, 1.35, 0.45


def random_dag(dice: Dice, rows: tuple[int, ...], edges: int) -> tuple[dict[str, str], dict[str, Place]]:
    """A connected graph with `rows` nodes a row. Edges join neighbours only, so none crosses an edge or a node."""
    places, crossings = _grid(rows)
    names = dict(zip(places, dice.sample(ascii_uppercase[: len(places)], len(places)), strict=True))
    parents = dict.fromkeys(sorted(names.values()), "")
    component = {place: place for place in places}
    chosen: set[Link] = set()
    links = dice.shuffled(crossings)
    # The first pass builds a spanning tree, and the second closes loops.
    for joins_only in (True, False):
        for link in links:
            start, end = link
            if len(chosen) == edges or link in chosen or (joins_only and component[start] == component[end]):
                continue
            if start[1] == end[1] and dice.chance():
                start, end = end, start
            if len(parents[names[end]]) < MOST_PARENTS and chosen.isdisjoint(crossings[link]):
                chosen.add(link)
                parents[names[end]] = "".join(sorted(parents[names[end]] + names[start]))
                old, new = component[start], component[end]
                component = {place: new if root == old else root for place, root in component.items()}
    dice.prefer(len(chosen) == edges and len(set(component.values())) == 1, "the graph has too few edges")
    return parents, {name: place for place, name in names.items()}


@cache
def _grid(rows: tuple[int, ...]) -> tuple[list[Place], dict[Link, set[Link]]]:
    """The places, and for each possible link those that cross it."""
    places = [((max(rows) - count) / 2 + i, float(row)) for row, count in enumerate(rows) for i in range(count)]
    links = [
        (a, b) for a, b in combinations(places, 2) if b[1] - a[1] <= 1 and abs(a[0] - b[0]) <= 1 + (a[1] < b[1]) / 2
    ]

    def cross(one: Link, other: Link) -> bool:
        same_rows = one[0][1] == other[0][1] < one[1][1] == other[1][1]
        return same_rows and (one[0][0] - other[0][0]) * (one[1][0] - other[1][0]) < 0

    return places, {link: {other for other in links if cross(link, other)} for link in links}


def dag_figure(parents: Parents, places: Mapping[str, Place]) -> Figure:
    width, height = (max(place[axis] for place in places.values()) for axis in (0, 1))
    figure = Figure(width * _COLUMN + 2 * _MARGIN, height * _ROW + 2 * _MARGIN)
    at = {name: (_MARGIN + x * _COLUMN, _MARGIN + (height - y) * _ROW) for name, (x, y) in places.items()}
    for name, given in parents.items():
        figure.node(at[name], f"${name}$")
        for parent in given:
            figure.arrow(at[parent], at[name])
    return figure


class Paths:
    """The paths of a graph, each a string of nodes, and what blocks them."""

    def __init__(self, parents: Parents) -> None:
        self._parents = parents
        self._children = {name: "".join(child for child in parents if name in parents[child]) for name in parents}

    def between(self, path: str, end: str) -> Iterator[str]:
        """Every way to go on from `path` to `end`, whichever way the arrows point."""
        for step in self._parents[path[-1]] + self._children[path[-1]]:
            if step == end:
                yield path + step
            elif step not in path:
                yield from self.between(path + step, end)

    def colliders(self, path: str) -> str:
        triples = zip(path, path[1:], path[2:], strict=False)
        return "".join(
            node for left, node, right in triples if left in self._parents[node] and right in self._parents[node]
        )

    def opener(self, collider: str, given: str) -> str:
        """The collider if it is given, or else a given descendant, or else nothing."""
        if collider in given:
            return collider
        return next(filter(None, (self.opener(child, given) for child in self._children[collider])), "")

    def blocker(self, path: str, given: str) -> str:
        """The first node that blocks the path, or nothing where it is open."""
        colliders = self.colliders(path)
        return next((n for n in path[1:-1] if (not self.opener(n, given) if n in colliders else n in given)), "")

    def tex(self, path: str) -> str:
        steps = pairwise(path)
        return path[0] + "".join(rf" \to {b}" if a in self._parents[b] else rf" \leftarrow {b}" for a, b in steps)

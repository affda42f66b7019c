"""Agglomerative clustering."""

from itertools import combinations
from string import ascii_uppercase
from typing import Literal, NamedTuple, Self

import numpy as np

from generator import Array, Dice, Figure, Question, Sheet, table
from graders import Mistake, Number, Partition, Vector

Linkage = Literal["single", "complete"]
EXTREME: dict[Linkage, str] = {"single": "smallest", "complete": "largest"}

OTHER_LINKAGE = Mistake(
    "other-linkage",
    "This comes from the other linkage: single takes the smallest distance, complete the largest.",
    credit=0.25,
)
SMALLEST = Mistake("smallest-entries", "A distance between items that are in one cluster already merges nothing.")
MERGES = Mistake("merges-for-clusters", "This counts the merges. Each merge leaves one cluster fewer.", credit=0.25)
SUMMED = Mistake("sum-for-mean", "Divide the sum by the number of pairs.", credit=0.5)


class Merge(NamedTuple):
    height: float
    left: tuple[int, ...]
    right: tuple[int, ...]


def merges(distances: Array, linkage: Linkage) -> list[Merge]:
    clusters: list[tuple[int, ...]] = [(item,) for item in range(len(distances))]
    rows, between, done = distances.tolist(), min if linkage == "single" else max, []
    while len(clusters) > 1:
        merge = min(Merge(between(rows[i][j] for i in a for j in b), a, b) for a, b in combinations(clusters, 2))
        clusters = sorted([c for c in clusters if c not in (merge.left, merge.right)] + [merge.left + merge.right])
        done.append(merge)
    return done


def cut(tree: list[Merge], clusters: int) -> list[int]:
    """A label for each item, when the merging stops at this many clusters."""
    labels = np.arange(len(tree) + 1)
    for merge in tree[: len(labels) - clusters]:
        labels[list(merge.right)] = labels[merge.left[0]]
    return [int(label) for label in labels]


def cut_after(distances: Array, heights: Array) -> list[int] | None:
    """A label for each item after merges at these heights, if each is a distance between two of the clusters."""
    labels = np.arange(len(distances))
    for height in heights:
        pairs = np.argwhere((distances == height) & (labels[:, None] != labels))
        if not len(pairs):
            return None
        kept, merged = labels[pairs[0]]
        labels[labels == merged] = kept
    return [int(label) for label in labels]


class HierarchicalClustering(Question):
    """Single and complete linkage on a table of distances: merge heights, cuts and an average linkage."""

    title = "Hierarchical clustering"

    distances: Array
    linkage: Linkage
    height: float

    @classmethod
    def draw(cls, dice: Dice, linkage: Linkage | None = None) -> Self:
        linkage = linkage or dice.choice(EXTREME)
        # No distance is above twice another, so the triangle inequality holds.
        distances = np.zeros((6, 6))
        distances[np.triu_indices(6, 1)] = dice.sample(range(20, 41), 15)
        distances += distances.T
        tree = merges(distances, linkage)
        return cls(distances, linkage, dice.number(tree[0].height + 0.5, tree[-1].height - 0.5))

    def solve(self, s: Sheet) -> None:
        D, n = self.distances, len(self.distances)
        items, entries = list(ascii_uppercase[:n]), np.sort(D[np.triu_indices(n, 1)])
        other: Linkage = "complete" if self.linkage == "single" else "single"
        tree, other_tree = merges(D, self.linkage), merges(D, other)
        s.require(np.diff(entries).all(), "two distances tie")
        s.variant(f"{self.linkage} linkage")
        s.say(
            """Agglomerative clustering starts with every item alone, and keeps merging the two nearest clusters. With
            **<<linkage>> linkage**, the distance between two clusters is the <<extreme>> distance between an item of
            one and an item of the other. The distances between the items are:""",
            extreme=EXTREME[self.linkage],
        )
        s.say(lambda: table([[f"**{item}**", *row] for item, row in zip(items, D, strict=True)], ["", *items]))

        def show(steps: list[Merge]) -> None:
            for height, left, right in steps:
                names = ["{" + ", ".join(items[i] for i in sorted(side)) + "}" for side in (left, right)]
                s.work(
                    """<<names|listed>> merge at <<height>><% if len(pairs) > 1 %>, the <<extreme>> of
                    <<pairs|listed>><% endif %>.""",
                    names=names, height=height, pairs=[f"{D[i, j]:g}" for i in left for j in right],
                    extreme=EXTREME[self.linkage if steps is tree else other],
                )  # fmt: skip

        true = [merge.height for merge in tree]
        slips = {OTHER_LINKAGE: [merge.height for merge in other_tree], SMALLEST: entries[: n - 1].tolist()}
        heights = s.ask(
            "At what distance does each merge happen, from first to last?",
            Vector(true, entries=[f"Merge {i}" for i in range(1, n)]),
            mistakes={mistake: wrong for mistake, wrong in slips.items() if wrong != true},
            points=2,
            space=4.5,
        )
        show(tree)
        s.work(lambda: _dendrogram(tree, items))

        # No two distances are equal, so a student's heights tell which clusters they merged.
        s.ask(
            "Which items are together when three clusters are left?",
            Partition(cut_after(D, heights[: n - 3]) or cut(tree, 3), items, clusters=3),
            mistakes={OTHER_LINKAGE: cut(other_tree, 3)},
            space=0,
        )
        s.work("Stop after the first <<count>> merges.", count=n - 3)

        below = int((heights < self.height).sum())
        left = s.ask(
            "How many clusters are there if the dendrogram is cut at the distance <<height>>?",
            Number(n - below, places=0),
            mistakes={MERGES: below},
            points=0.5,
            space=0,
        )
        s.work(
            "Each merge below the cut leaves one cluster fewer: $<<n>> - <<below>> = <<left>>$.",
            n=n,
            below=below,
            left=left,
        )

        labels = s.ask(
            """Start again with **<<other>> linkage**, which takes the <<extreme>> distance instead. Which items are
            together when two clusters are left?""",
            Partition(cut(other_tree, 2), items, clusters=2),
            mistakes={OTHER_LINKAGE: cut(tree, 2)},
            points=1.5,
            space=3.5,
            other=other,
            extreme=EXTREME[other],
        )
        show(other_tree[:-1])

        with_first = np.array(labels) == labels[0]
        across = D[with_first][:, ~with_first].ravel()
        average = s.ask(
            """Average linkage takes the mean distance over all pairs with one item from each cluster. Compute it for
            the two clusters that you found in the previous part.""",
            Number(across.mean()),
            mistakes={SUMMED: across.sum()},
            space=1.5,
        )
        s.work(r"$$\frac{<<across|terms>>}{<<len(across)>>} = <<average>>$$", across=across, average=average)


def _dendrogram(tree: list[Merge], items: list[str]) -> Figure:
    figure = Figure(1.2 * len(items), 1.2 + 0.55 * len(tree), "The dendrogram, with its heights not to scale.")
    tops: dict[tuple[int, ...], tuple[float, float]] = {}
    for place, item in enumerate(tree[-1].left + tree[-1].right):
        tops[item,] = (0.6 + 1.2 * place, 0.6)
        figure.label(tops[item,], items[item], "below")
    for step, (height, left, right) in enumerate(tree, 1):
        level, start, end = 0.6 + 0.55 * step, tops[left], tops[right]
        figure.line([start, (start[0], level), (end[0], level), end])
        tops[left + right] = ((start[0] + end[0]) / 2, level)
        figure.label(tops[left + right], height, "below", small=True)
    return figure

"""k-means in the plane."""

from itertools import product
from typing import Self

import numpy as np

from generator import Array, Dice, Plot, Question, Sheet, table
from graders import Labels, Matrix, Mistake

SWAPPED = Mistake("swapped-clusters", "Each point went to the farther centroid, or A and B are swapped.", credit=0.25)
NOT_REASSIGNED = Mistake("not-reassigned", "These are the old clusters. Measure again from the new centroids.")
NO_MEAN = Mistake("sum-for-mean", "These are sums. Divide each by the size of its cluster.", credit=0.25)

CLUSTERS = ["A", "B"]
GRID = np.array(list(product(range(1, 10), range(1, 7))))
STEPS = [(1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]


def squared_distances(points: Array, centroids: Array) -> Array:
    return np.asarray(((points[:, None] - centroids) ** 2).sum(axis=2)).round(9)


class KMeans(Question):
    """Two iterations of k-means with two clusters: assignments and centroids."""

    title = "Clustering with k-means"

    points: Array
    start: Array

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        # Centroids that start close together, and off centre, still have some way to go in the second iteration.
        first = np.array([dice.choice([2, 3, 7, 8]), dice.integer(2, 5)])
        start = np.array(dice.shuffled([first, first + dice.choice(STEPS)]))
        to_a, to_b = squared_distances(GRID, start).T
        sides = [GRID[(near > 0) & (near < far)] for near, far in ((to_a, to_b), (to_b, to_a))]
        dice.prefer(min(map(len, sides)) >= 4, "a centroid starts in a corner")
        # Clusters of four and five points have means with two decimals at most.
        others = [
            point for side, size in zip(sides, dice.shuffled([3, 4]), strict=True) for point in dice.sample(side, size)
        ]
        return cls(np.array(dice.shuffled([*start, *others])), start)

    def solve(self, s: Sheet) -> None:
        s.say(
            r"""A model maps each of <<len(points)>> recordings of two speakers to a point in the plane. Group the
            points by k-means with $k = 2$ and Euclidean distance. The centroids start at
            $c_A = <<start[0]|row>>$ and $c_B = <<start[1]|row>>$. An iteration first assigns each point to the
            nearer centroid (to A in a tie), and then moves both centroids."""
        )
        s.say(lambda: table([["$x$", *self.points[:, 0]], ["$y$", *self.points[:, 1]]], ["", *self._names()]))
        s.say(self._plot)
        first = self._assign(s, 1, self.start, {})
        centroids = self._move(s, 1, first)
        second = self._assign(s, 2, centroids, {NOT_REASSIGNED: first})
        centroids = self._move(s, 2, second)
        s.work(lambda: self._plot(second, centroids))

    def _assign(self, s: Sheet, iteration: int, centroids: Array, mistakes: dict[Mistake, list[str]]) -> list[str]:
        squares = squared_distances(self.points, centroids)
        s.prefer((abs(squares[:, 0] - squares[:, 1]) >= 0.5).all(), "a point is about as near to both centroids")
        nearer = [CLUSTERS[i] for i in squares.argmin(axis=1)]
        s.require(len(set(nearer)) > 1, "all points are nearer to one centroid")
        labels: list[str] = s.ask(
            "Iteration <<iteration>>: assign each point to a cluster.",
            Labels(nearer, CLUSTERS, self._names()),
            mistakes=mistakes | {SWAPPED: [CLUSTERS[1 - i] for i in squares.argmin(axis=1)]},
            points=2,
            space=4,
            iteration=iteration,
        )
        s.work(
            r"""The centroids are $c_A = <<c[0]|row>>$ and $c_B = <<c[1]|row>>$. The nearer one also has the smaller
            squared distance, so no roots are needed.""",
            c=centroids,
        )

        def row(i: int) -> list[str]:
            square = "$(<<v[0]>> - <<c[0]>>)^2 + (<<v[1]>> - <<c[1]>>)^2 = <<d>>$"
            sums = [s.text(square, v=self.points[i], c=c, d=d) for c, d in zip(centroids, squares[i], strict=True)]
            return [f"$v_{{{i}}}$", *sums, labels[i]]

        header = ["", r"$\|v - c_A\|^2$", r"$\|v - c_B\|^2$", "Cluster"]
        s.work(lambda: table(map(row, range(len(labels))), header))
        return labels

    def _move(self, s: Sheet, iteration: int, labels: list[str]) -> Array:
        members = [self.points[np.array(labels) == cluster] for cluster in CLUSTERS]
        s.require(all(map(len, members)), "a cluster is empty")
        s.prefer(min(map(len, members)) > 1, "a cluster has one point")
        sums = np.array([points.sum(axis=0) for points in members])
        centroids: Array = s.ask(
            "Iteration <<iteration>>: compute the new centroids.",
            Matrix([points.mean(axis=0) for points in members], rows=["$c_A$", "$c_B$"], columns=["$x$", "$y$"]),
            mistakes={NO_MEAN: sums},
            space=2,
            iteration=iteration,
        )
        for cluster, own, total, centroid in zip(CLUSTERS, members, sums, centroids, strict=True):
            s.work(
                r"""The points of <<cluster>> add up to $<<own|map("row")|join(" + ")>>$, so
                $$c_<<cluster>> = \frac{<<total|row>>}{<<len(own)>>} = <<centroid|row>>$$""",
                cluster=cluster,
                own=own.tolist(),
                total=total,
                centroid=centroid,
            )
        return centroids

    def _names(self) -> list[str]:
        return [f"$v_{{{i}}}$" for i in range(len(self.points))]

    def _plot(self, labels: list[str] | None = None, centroids: Array | None = None) -> Plot:
        low, high = np.ceil(self.points.min(axis=0)) - 1, np.floor(self.points.max(axis=0)) + 1
        x_ticks, y_ticks = map(np.arange, low, high + 1)
        plot = Plot(
            (low[0], high[0]),
            (low[1], high[1]),
            x_label="$x$",
            y_label="$y$",
            x_ticks=x_ticks,
            y_ticks=y_ticks,
            grid=True,
            size=tuple((high - low) * 5 / (high - low)[1]),
            caption="After two iterations: cluster A (dots), cluster B (rings) and the centroids (crosses)."
            * bool(labels),
        )
        for i, (point, name) in enumerate(zip(self.points, self._names(), strict=True)):
            plot.mark(point, "ring" if labels and labels[i] == "B" else "dot", name)
        for centroid in () if centroids is None else centroids:
            plot.mark(centroid, "cross")
        return plot

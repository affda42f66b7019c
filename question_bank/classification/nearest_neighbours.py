"""k nearest neighbours."""

from collections import Counter
from itertools import product
from typing import Literal, Self

import numpy as np

from generator import Array, Dice, Question, Sheet
from graders import Choice, Labels, Mistake, MultipleChoice, Vector
from question_bank.classification._plane import Plane, point_names, say_points

Metric = Literal["euclidean", "manhattan"]
POWERS: dict[Metric, int] = {"euclidean": 2, "manhattan": 1}
CLASSES = ["cat", "dog"]
KS = (1, 3, 5)
#: Balanced classes, from the nearest point to the farthest, whose vote depends on k.
RANKINGS = [
    ranking
    for ranking in product(CLASSES, repeat=7)
    if ranking.count(CLASSES[0]) in (3, 4) and len({2 * ranking[:k].count(CLASSES[0]) > k for k in KS}) > 1
]

OTHER_METRIC = Mistake("other-metric", "This is not the distance that the question defines.", credit=0.25)
FARTHEST = Mistake("farthest", "These are the points farthest away. Neighbours have the smallest distances.")
KTH_ONLY = Mistake("kth-only", "All k neighbours vote, not only the k-th one.")
UNSCALED = Mistake("scale-ignored", "The new scale changes the distances, and so the order of the neighbours.")


class NearestNeighbours(Question):
    """Distances, neighbours and votes for several k, and what the scale of a feature does to them."""

    title = "Nearest neighbours"

    X: Array
    labels: list[str]
    query: Array
    metric: Metric
    stretched: int

    @classmethod
    def draw(cls, dice: Dice, metric: Metric | None = None) -> Self:
        metric = metric or dice.choice(POWERS)
        query, power = dice.array(2, 3, 5), POWERS[metric]
        # One point for each distance, so that nothing ties.
        at_distance = {
            abs(x1 - query[0]) ** power + abs(x2 - query[1]) ** power: (x1, x2)
            for x1, x2 in dice.shuffled(product(range(9), repeat=2))
        }
        distances = dice.sample(sorted(at_distance)[2 : 9 if power == 1 else 14], 7)
        ranking = dice.choice(RANKINGS)
        labels = [ranking[sorted(distances).index(d)] for d in distances]
        X = np.array([at_distance[d] for d in distances])
        # Stretching the feature in which the nearest point is further off is likelier to put another one first.
        stretched = int(np.abs(X[np.argmin(distances)] - query).argmax()) + 1
        return cls(X, labels, query, metric, stretched)

    def solve(self, s: Sheet) -> None:
        names, gaps, squared = point_names(len(self.X)), np.abs(self.X - self.query), self.metric == "euclidean"
        power = POWERS[self.metric]
        s.variant(self.metric)
        s.say(
            r"""A $k$-nearest-neighbour classifier labels the point $q = <<query|row>>$ by a majority vote. It uses the
            <% if squared %>squared Euclidean distance $d(x, q) = (x_1 - q_1)^2 + (x_2 - q_2)^2$<% else %>Manhattan
            distance $d(x, q) = |x_1 - q_1| + |x_2 - q_2|$<% endif %>. Its training points are:""",
            squared=squared,
        )
        say_points(s, self.X, self.labels, "Class")
        s.say(self._plane)

        distances = s.ask(
            "Find the distance $d$ from each training point to $q$.",
            Vector((gaps**power).sum(axis=1), entries=names, places=0),
            mistakes={OTHER_METRIC: (gaps ** (3 - power)).sum(axis=1)},
            space=2,
        )
        listing = """<% for name, (a, b), d in zip(names, gaps, distances) %><<name>>: $<<a>><<up>> + <<b>><<up>>
            = <<d>>$<<"." if loop.last else ";">> <% endfor %>"""
        s.work("Take the size of the difference in each coordinate.")
        s.work(listing, names=names, gaps=gaps, distances=distances, up="^2" * squared)

        order = distances.argsort(kind="stable")
        # Where a student's own distances tie, either order of the tied points follows from them.
        other_order = np.lexsort((-np.arange(len(names)), distances))
        tied = (order != other_order).any()
        s.ask(
            "Which are the three nearest neighbours of $q$?",
            MultipleChoice([names[i] for i in order[:3]], names),
            also=[[names[i] for i in other_order[:3]]] if tied else [],
            mistakes={FARTHEST: [names[i] for i in order[-3:]]},
            space=0,
        )
        s.work("From near to far, the points are <<ranked|listed>>.", ranked=[names[i] for i in order])

        def votes(ranked: Array) -> list[str]:
            return [Counter(self.labels[i] for i in ranked[:k]).most_common(1)[0][0] for k in KS]

        kth = [self.labels[order[k - 1]] for k in KS]
        predicted = s.ask(
            "Which class does the classifier give $q$, for each $k$?",
            Labels(votes(order), CLASSES, [f"$k = {k}$" for k in KS]),
            also=[votes(other_order)] if tied else [],
            mistakes={KTH_ONLY: kth} if kth != votes(order) else {},
            space=1,
        )
        for k, winner in zip(KS, predicted, strict=True):
            voters = [self.labels[i] for i in order[:k]]
            s.work(
                "$k = <<k>>$: <<winner>> gets <<voters.count(winner)>> of <<k>> (<<voters|join(', ')>>).",
                k=k,
                winner=winner,
                voters=voters,
            )

        scaled = gaps * [10 if self.stretched == feature else 1 for feature in (1, 2)]
        rescaled = (scaled**power).sum(axis=1)
        nearest, *as_near = [name for name, d in zip(names, rescaled, strict=True) if d == rescaled.min()]
        s.prefer(not as_near, "two points are nearest after rescaling")
        s.prefer(nearest != names[order[0]], "rescaling leaves the same point nearest")
        s.ask(
            """The feature $x_{<<stretched>>}$ is now measured in a smaller unit, which multiplies it by 10 for every
            point, including $q$. Which training point is now nearest to $q$?""",
            Choice(nearest, names),
            also=as_near,
            mistakes={UNSCALED: names[order[0]]} if names[order[0]] != nearest else {},
            space=2,
        )
        s.work("Every difference in $x_{<<stretched>>}$ is ten times as large, so this feature now dominates.")
        s.work(listing, names=names, gaps=scaled, distances=rescaled, up="^2" * squared)

    def _plane(self) -> Plane:
        plane = Plane(self.X, np.array(self.labels) == CLASSES[0], 0, 8, CLASSES)
        plane.mark(self.query, "cross", "$q$")
        return plane

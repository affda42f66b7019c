"""A Bayesian network: its factorisation, its independences, and a graph from a factorisation."""

from itertools import combinations
from typing import Self

from generator import Dice, Question, Sheet
from graders import Factorisation, Graph, Mistake, Verdicts
from question_bank.probabilistic._dags import Parents, Paths, Place, dag_figure, random_dag

REVERSED = Mistake("reversed-arrows", "Every arrow is reversed: it runs from a condition to its variable.", credit=0.25)

#: Two variables, and the letters of those that are given.
Statement = tuple[str, str, str]

_NINE = [(3, 3, 3), (2, 4, 3), (3, 4, 2), (4, 3, 2), (2, 3, 4), (4, 2, 3), (3, 2, 4)]
_EIGHT = [(2, 3, 3), (3, 3, 2), (3, 2, 3), (2, 4, 2)]
_GIVEN = (0, 1, 1, 2, 2, 3)


class GraphicalModel(Question):
    """Factorise a Bayesian network, decide independences by d-separation, and draw a graph from its factors."""

    title = "Graphical models"

    parents: dict[str, str]
    places: dict[str, Place]
    statements: list[Statement]
    second_parents: dict[str, str]
    second_places: dict[str, Place]

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        parents, places = random_dag(dice, dice.choice(_NINE), edges=10)
        paths, true = Paths(parents), dice.integer(2, 4)
        verdicts = dice.shuffled([True] * true + [False] * (len(_GIVEN) - true))
        pairs = dice.shuffled(
            (a, b) for a, b in combinations(parents, 2) if a not in parents[b] and b not in parents[a]
        )
        # Every paper has a path that conditioning opens, as that is the hard case.
        opened = dice.choice(i for i, size in enumerate(_GIVEN) if size and not verdicts[i])
        statements = [
            _statement(dice, paths, pairs, size, verdict, through_collider=i == opened)
            for i, (size, verdict) in enumerate(zip(_GIVEN, verdicts, strict=True))
        ]
        dice.prefer(all(statements), "the graph has no statement of a kind that is needed")
        second = random_dag(dice, dice.choice(_EIGHT), edges=11)
        return cls(parents, places, list(filter(None, statements)), *second)

    def solve(self, s: Sheet) -> None:
        s.say("This directed graphical model has <<len(parents)>> binary variables. Its probabilities are unknown.")
        s.say(lambda: dag_figure(self.parents, self.places))
        s.ask(
            "Write $<<joint>>$ in the reduced factored form that the graph gives: each variable given its parents.",
            Factorisation(self.parents),
            space=0,
            joint=_joint(self.parents),
        )
        s.work("Each variable is conditioned on its parents, the nodes with an arrow into it, and on nothing else.")

        paths = Paths(self.parents)
        routes = [sorted(paths.between(a, b), key=len) for a, b, _ in self.statements]
        cases = list(zip(self.statements, routes, strict=True))
        verdicts = [all(paths.blocker(path, given) for path in found) for (_, _, given), found in cases]
        s.ask(
            r"""$X \perp Y \mid Z$ says that $X$ and $Y$ are independent given $Z$. Call a statement true if the graph
            guarantees it, whatever the probabilities are. Which are true?""",
            Verdicts(verdicts, items=[_written(statement) for statement in self.statements]),
            points=4,
            space=2,
        )
        s.work(
            """A statement is true when every path between the two variables is blocked. A collider, where two arrows
            of the path meet head to head, blocks unless it or a descendant is given. Any other node blocks when it is
            given."""
        )
        s.work(lambda: "\n".join(f"- {_written(each)} {_why(paths, found, each[2])}" for each, found in cases))

        second = self.second_parents
        edges = [(parent, name) for name, given in second.items() for parent in given]
        s.ask(
            r"""Draw the graph of another model, whose joint distribution has this reduced form:
            $$\begin{aligned} <<joint>> = {} & <<lines[0]>> \\ & <<lines[1]>> \end{aligned}$$""",
            Graph(edges, list(second)),
            mistakes={REVERSED: [edge[::-1] for edge in edges]},
            space=0,
            joint=_joint(second),
            lines=_two_lines(second),
        )
        s.work("Each factor gives an arrow from each of its conditions to its variable.")
        s.work(lambda: dag_figure(second, self.second_places))


def _statement(
    dice: Dice, paths: Paths, pairs: list[tuple[str, str]], size: int, verdict: bool, *, through_collider: bool
) -> Statement | None:
    """A statement with this verdict, about a pair that it takes out of `pairs`."""
    nodes = sorted({node for pair in pairs for node in pair})
    for a, b in pairs:
        routes = list(paths.between(a, b))
        others = [node for node in nodes if node not in (a, b)]
        for _ in range(3 if size else 1):
            given = "".join(sorted(dice.sample(others, size)))
            clear = [path for path in routes if not paths.blocker(path, given)]
            if verdict != bool(clear) and (not through_collider or all(map(paths.colliders, clear))):
                pairs.remove((a, b))
                return a, b, given
    return None


def _joint(parents: Parents) -> str:
    return f"P({', '.join(parents)})"


def _two_lines(parents: Parents) -> list[str]:
    """The factors in two halves, as TeX would break a single line inside a factor."""
    factors = [rf"P({name} \mid {', '.join(given)})" if given else f"P({name})" for name, given in parents.items()]
    half = (len(factors) + 1) // 2
    return [r" \, ".join(line) for line in (factors[:half], factors[half:])]


def _written(statement: Statement) -> str:
    a, b, given = statement
    condition = rf"\{{{', '.join(given)}\}}" if len(given) > 1 else given
    return rf"${a} \perp {b} \mid {condition}$" if given else rf"${a} \perp {b}$"


def _why(paths: Paths, routes: list[str], given: str) -> str:
    blocked = []
    for path in routes:
        colliders, blocker = paths.colliders(path), paths.blocker(path, given)
        if not blocker:
            openers = {collider: paths.opener(collider, given) for collider in colliders}
            reasons = [
                f"the collider ${collider}$ " + ("is given" if by == collider else f"has the given descendant ${by}$")
                for collider, by in openers.items()
            ]
            reasons.append("no other node on it is given" if colliders else "it has no collider and no given node")
            return f"is false. The path ${paths.tex(path)}$ is open: {', and '.join(reasons)}."
        blocked.append(f"${paths.tex(path)}$ by the {'collider' if blocker in colliders else 'given node'} ${blocker}$")
    return f"is true. Every path is blocked: {'; '.join(blocked)}." if blocked else "is true. No path joins them."

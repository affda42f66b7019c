"""Questions written in TOML: a pool of items, of which each paper gets some or all."""

import inspect
import math
from pathlib import Path
from typing import Any, Self

from generator.dice import Dice
from generator.pool_file import Count, Item, Pool, read_pool
from generator.question import Question
from generator.sheet import Sheet
from graders import Number, Verdict
from graders.errors import Refusal, did_you_mean

# With two verdicts, a mix would make each give away the other.
_MIXED_FROM = 3


def pool_question(path: Path) -> type[Question]:
    """The template for a pool's file. Its givens are the items' names, so a corrected answer reaches a regrade."""
    pool = read_pool(path)
    groups, named = pool.groups(), {item.name: item for item in pool.items}
    verdicts = {item.name: grader.key for item in pool.items if isinstance(grader := item.grader(), Verdict)}
    usual_count = pool.count or len(groups)
    _check_count(path, pool, usual_count)

    class Pooled(Question):
        __doc__ = pool.summary or pool.title
        title = pool.title or path.stem.replace("_", " ").replace("-", " ").capitalize()
        variants = min(Question.variants, _fewest_draws(groups, usual_count))

        items: list[str]

        def __post_init__(self) -> None:
            for name in self.items:
                if name not in named:
                    raise ValueError(f"{path.name} has no item '{name}'. {did_you_mean(name, named)}")
            if not 0 < len(self.items) == len(set(self.items)):
                raise ValueError("'items' must name at least one item, and none twice.")

        @classmethod
        def draw(cls, dice: Dice, count: Count = usual_count) -> Self:
            _check_count(path, pool, count)
            if count == len(groups):
                return cls([dice.choice(group).name for group in groups])
            names = [dice.choice(group).name for group in dice.sample(groups, count)]
            drawn = [verdicts[name] for name in names if name in verdicts]
            dice.prefer(len(drawn) < _MIXED_FROM or set(drawn) == set(verdicts.values()), "the verdicts are all alike")
            return cls(names)

        def solve(self, s: Sheet) -> None:
            if pool.intro:
                s.say("<<intro>>", intro=inspect.cleandoc(pool.intro))
            for name in self.items:
                _ask(s, named[name])

    return Pooled


def _check_count(path: Path, pool: Pool, count: int) -> None:
    groups = pool.groups()
    if count > len(groups):
        why = ", as it gets only one of each group" * (len(groups) < len(pool.items))
        raise Refusal(f"{path}: count is {count}, but a paper can have at most {len(groups)} of these items{why}.")
    for first, *others in groups if count == len(groups) else [pool.items]:
        for other in others:
            if other.points != first.points:
                raise Refusal(
                    f"{path}: items '{first.name}' and '{other.name}' are drawn in each other's place, so they need "
                    f"equal points, not {first.points:g} and {other.points:g}."
                )


def _fewest_draws(groups: list[list[Item]], count: int) -> int:
    if count == len(groups):
        return math.prod(map(len, groups))
    # Where verdicts must be mixed, one item may be on every paper.
    return math.perm(len(groups), count) if count < _MIXED_FROM else math.perm(len(groups) - 1, count - 1)


def _ask(s: Sheet, item: Item) -> None:
    """The file's text goes in as values and never as a template, so `n << d` prints as it stands."""
    s.variant(item.name)
    grader = item.grader(s.shuffled)
    settings: dict[str, Any] = {"item": item, "points": item.points, "space": 2.5 * isinstance(grader, Number)}
    wrong = [f"<<item.wrong_reasons[{i}]>>" for i in range(len(item.wrong_reasons))]
    look_for = [f"<<item.look_for[{i}]>>" for i in range(len(item.look_for))]
    if grader is None:
        s.explain("<<item.prompt>>", "<<item.reason>>", wrong, look_for=look_for, **settings)
    elif item.reason:
        s.reasoned("<<item.prompt>>", grader, "<<item.reason>>", wrong, look_for=look_for, **settings)
    else:
        s.ask("<<item.prompt>>", grader, **settings)
    if item.solution:
        s.work("<<item.solution>>", item=item)

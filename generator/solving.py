"""Draws a question until its givens are good, and solves it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from generator.dice import Dice, Redraw
from generator.library import Entry
from generator.question import givens_of, with_givens
from generator.sheet import Reasons, Sheet
from graders.base import Givens
from graders.errors import Refusal

MOST_DRAWS = 2000


@dataclass
class Drawn:
    """Good givens, the salt that orders their options, and why earlier draws were turned down."""

    givens: Givens
    salt: str
    rejected: Counter[str] = field(default_factory=Counter)


def draw(entry: Entry, seed: str, options: Mapping[str, Any], reasons: Reasons = "choose") -> Drawn:
    template, dice, rejected = entry.template, Dice(seed), Counter[str]()
    with entry.blamed():
        for _ in range(MOST_DRAWS):
            try:
                if not isinstance(question := template.draw(dice, **options), template):
                    raise TypeError("draw must end with `return cls(...)`, holding the givens.")
                # The solver sees the givens as the record will give them back.
                givens = givens_of(question)
                salt = f"{dice.integer(0, 1 << 48):x}"
                Sheet(with_givens(template, givens), salt, reasons, picky=True).run()
                return Drawn(givens, salt, rejected)
            except Redraw as why:
                rejected[str(why)] += 1
    raise Refusal(f"{entry.path}: none of {MOST_DRAWS} draws would do, mostly as {rejected.most_common(1)[0][0]}.")


def write(entry: Entry, givens: Givens, salt: str, reasons: Reasons = "choose") -> Sheet:
    """The sheet with all its text, keys and working."""
    with entry.blamed():
        sheet = Sheet(with_givens(entry.template, givens), salt, reasons, writing=True).run()
    if not sheet.parts:
        raise Refusal(f"{entry.path}: the solver asks nothing.")
    return sheet

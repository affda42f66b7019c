"""Whether those who drew one variant scored worse on it than their ability and chance explain."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from gradebook.analysis.chance import LEVEL, skewed_at_most
from gradebook.analysis.sitting import FEWEST_STUDENTS, Floats, Sitting

_FEWEST_HOLDERS = 5

#: For each set of columns that a variant takes up, the rows that have it there.
_Holders = dict[tuple[int, ...], list[int]]


class Comparison(NamedTuple):
    """`gap` is the points earned on the variant, less those of equally able students on other variants.

    `error` is its standard error, and `chance` that of so low a gap, corrected for the number of comparisons.
    """

    variant: str
    parts: list[str]
    students: int
    gap: float
    error: float
    chance: float

    @property
    def harder(self) -> bool:
        return self.chance <= LEVEL


def compare_variants(sitting: Sitting) -> list[Comparison]:
    """Every variant that enough students had and enough did not, the least likely first."""
    found = []
    for slot in dict.fromkeys(column.slot for column in sitting.columns):
        indices = [index for index, column in enumerate(sitting.columns) if column.slot == slot]
        # Ability comes from other questions, which the draw of this one cannot have touched.
        ability = sitting.ability(indices)
        for variant, holders in _holders(sitting, indices).items():
            if comparison := _compared(sitting, variant, holders, ability):
                found.append(comparison)
    found.sort(key=lambda comparison: comparison.chance)
    return [comparison._replace(chance=min(1, comparison.chance * len(found))) for comparison in found]


def _holders(sitting: Sitting, indices: list[int]) -> dict[str, _Holders]:
    counted = [index for index in indices if not np.isnan(sitting.scores[:, index]).all()]
    holders: defaultdict[str, _Holders] = defaultdict(dict)
    for number, row in enumerate(sitting.rows):
        places = defaultdict(list)
        for index in counted:
            places[row[index].variant].append(index)
        for variant, columns in places.items():
            holders[variant].setdefault(tuple(columns), []).append(number)
    return holders


def _compared(sitting: Sitting, variant: str, holders: _Holders, ability: Floats) -> Comparison | None:
    """Variants are dealt at random, so the holders' residuals are a sample drawn without replacement."""
    total = weight = variance = third_moment = 0.0
    students = 0
    for columns, rows in holders.items():
        earned = sitting.scores[:, columns] @ sitting.points[list(columns)]
        marked = ~np.isnan(earned)
        has = np.isin(np.flatnonzero(marked), rows)
        size, drawn = len(has), int(has.sum())
        if size < FEWEST_STUDENTS or size - drawn < _FEWEST_HOLDERS:
            continue
        residuals = _residuals(earned[marked], ability[marked])
        spread = drawn * (size - drawn) / size
        students, total, weight = students + drawn, total + residuals[has].sum(), weight + spread
        variance += spread / (size - 1) * (residuals**2).sum()
        third_moment += spread * (size - 2 * drawn) / ((size - 1) * (size - 2)) * (residuals**3).sum()
    if students < _FEWEST_HOLDERS or variance < 1e-12:
        return None
    deviation = math.sqrt(variance)
    parts = [sitting.columns[index].name for index in sorted({index for columns in holders for index in columns})]
    chance = skewed_at_most(total / deviation, third_moment / deviation**3)
    return Comparison(variant, parts, students, total / weight, deviation / weight, chance)


def _residuals(earned: Floats, ability: Floats) -> Floats:
    line = np.column_stack([np.ones_like(ability), ability])
    residuals: Floats = earned - line @ np.linalg.lstsq(line, earned)[0]
    return residuals

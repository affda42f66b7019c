"""For turning down draws in which a student who rounds along the way would miss the key."""

import numpy as np

from generator import Array, Sheet


def rounded(value: Array | float, places: int) -> Array:
    """As people round: halves go away from zero."""
    result: Array = np.sign(value) * np.floor(np.abs(value) * 10**places + 0.5 + 1e-9) / 10**places
    return result


def prefer_steady(s: Sheet, key: Array | float, places: int, *rough: Array | float) -> None:
    """Each of `rough` is the key as worked out from rounded values. It must still earn full marks."""
    miss = np.abs(rounded(np.array(rough), places) - key).max()
    s.prefer(miss < 0.99 * 10**-places, "rounding along the way misses the key")

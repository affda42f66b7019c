"""How numbers relate to their key. Where every paper has other numbers, this is what students can agree on."""

import math
from collections.abc import Iterator
from fractions import Fraction

from graders.notation import listed

_DENOMINATORS = range(1, 13)


def relations(answer: list[float], key: list[float], tolerance: float) -> Iterator[str]:
    """Each relation that holds, in words that follow "They"."""

    def fits(expected: list[float], slack: float = 0) -> bool:
        return all(abs(a - e) <= tolerance + slack * abs(e) for a, e in zip(answer, expected, strict=True))

    largest = max(range(len(key)), key=lambda index: abs(key[index]))
    ratio = answer[largest] / key[largest] if key[largest] else 0
    if ratio and math.isfinite(ratio * _DENOMINATORS[-1]):
        simple = (Fraction(round(ratio * below), below) for below in _DENOMINATORS)
        if factor := next((f for f in simple if f and f != 1 and fits([float(f) * k for k in key])), None):
            yield "give the key with the opposite sign" if factor == -1 else f"give {factor} times the key"
        elif fits([ratio * k for k in key], slack=0.02):
            yield f"give about {float(f'{ratio:.2g}'):g} times the key"
    offset = round(answer[0] - key[0], 2)
    if offset and fits([k + offset for k in key]):
        yield f"give the key {'plus' if offset > 0 else 'minus'} {abs(offset):g}"
    if fits([1 - k for k in key]):
        yield "give 1 minus the key"
    if len(key) > 1 and all(abs(a - k) <= tolerance for a, k in zip(sorted(answer), sorted(key), strict=True)):
        yield "give the key's entries in another order"
    wrong = [str(place) for place, (a, k) in enumerate(zip(answer, key, strict=True), 1) if abs(a - k) >= tolerance]
    if 0 < len(wrong) < len(key):
        yield f"differ from the key only in {'entry' if len(wrong) == 1 else 'entries'} {listed(wrong)}"

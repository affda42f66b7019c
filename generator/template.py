"""Puts values into a question's text. `<<x>>` prints any number or array, with the signs and brackets it needs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from generator.markup import MATHS
from graders.notation import PLACES, as_fraction, digits, is_rounded, listed, tex

if TYPE_CHECKING:
    from jinja2 import Environment, Template

# A value stays fenced until its neighbours are known. The fence also says whether it was rounded.
_EXACT, _ROUNDED, _END = "\x02", "\x03", "\x04"
_FENCED = re.compile(f"([{_EXACT}{_ROUNDED}])([^{_END}]*){_END}")
_NEEDS_BRACKETS = re.compile(r"(?:-|\\cdot|\\times|[*/\d)])$")


def _native(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_native, value))
    return value


def _shown(value: Any, places: int = PLACES) -> str:
    if isinstance(value, str):
        return value
    value = _native(value)
    if isinstance(value, bool) or not isinstance(value, int | float | Fraction | list | tuple):
        return f"{_EXACT}{value.tex()}{_END}" if hasattr(value, "tex") else str(value)
    return f"{_ROUNDED if is_rounded(value, places) else _EXACT}{tex(value, places)}{_END}"


def row(values: Iterable[Any], places: int = PLACES) -> str:
    """(1, 2, 3)"""
    return _shown(tuple(values), places)


def fixed(value: float, places: int = 2) -> str:
    """0.50"""
    return f"{_ROUNDED if is_rounded(float(value), places) else _EXACT}{digits(float(value), places, True)}{_END}"


def frac(value: Any) -> Any:
    """7/6 in place of 1.1667, also for each entry of an array."""
    value = _native(value)
    return type(value)(map(frac, value)) if isinstance(value, list | tuple) else as_fraction(value)


def terms(values: Iterable[Any]) -> str:
    """1 - 2 + 3"""
    return " + ".join(map(_shown, values))


def factors(values: Iterable[Any]) -> str:
    """1 · (-2) · 3"""
    return r" \cdot ".join(map(_shown, values))


def dot(left: Iterable[Any], right: Iterable[Any]) -> str:
    """1 · 4 - 2 · (-5)"""
    return " + ".join(map(factors, zip(left, right, strict=True)))


def linear(coefficients: Iterable[float], names: Sequence[str]) -> str:
    """x_1 - 2 x_2 + 3, where the constant's name is empty."""
    pieces = [
        f"{'-' if c < 0 else '+'} {'' if abs(c) == 1 and name else tex(abs(_native(c)))} {name}"
        for c, name in zip(coefficients, names, strict=True)
        if c
    ]
    return f"{_EXACT}{' '.join(' '.join(pieces).split()).removeprefix('+ ') or '0'}{_END}"


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, StrictUndefined

    environment = Environment("<%", "%>", "<<", ">>", "<#", "#>", undefined=StrictUndefined, finalize=_shown)
    environment.globals.update(dot=dot, linear=linear, zip=zip, len=len, enumerate=enumerate)
    environment.filters.update(
        row=row, fixed=fixed, frac=frac, terms=terms, factors=factors, listed=listed, places=_shown
    )
    return environment


@lru_cache(maxsize=4096)
def _compiled(source: str) -> "Template":
    # Jinja would take the minus of <<-x>> for white-space control, and print x.
    return _environment().from_string(source.replace("<<-", "<< -"))


def render(source: str, values: Mapping[str, Any]) -> str:
    """The markup for a template."""
    return _settled(_compiled(source).render(values)) if "<<" in source or "<%" in source else source


def cell(value: Any) -> str:
    """The markup for one value on its own, as in a table or a figure."""
    return _settled(_shown(value))


def _settled(text: str) -> str:
    if _END not in text:
        return text
    maths = [match.span() for match in MATHS.finditer(text)]
    pieces, position = [], 0
    for value in _FENCED.finditer(text):
        before, shown = text[position : value.start()], value[2]
        position = value.end()
        while maths and maths[0][1] <= value.start():
            maths.pop(0)
        if not maths or value.start() < maths[0][0]:
            pieces += [before, shown if shown.replace(".", "").isdigit() else f"${shown}$"]
            continue
        lead = before.rstrip()
        raised = text[position : position + 2].lstrip().startswith("^")
        if value[1] == _ROUNDED and lead.endswith("=") and not lead.endswith(("<=", ">=", ":=")):
            before = lead[:-1] + r"\approx "
        if raised and shown.startswith(("-", r"\frac")):
            shown = rf"\left({shown}\right)" if r"\frac" in shown else f"({shown})"
        elif shown.startswith("-"):
            if lead.endswith("+"):
                before, shown = lead[:-1] + "- ", shown[1:]
            elif _NEEDS_BRACKETS.search(lead) or (pieces and not lead):
                shown = f"({shown})"
        elif shown == "0" and re.search(r"(?:^|[={($])\s*-$", lead) and (not pieces or lead.strip() != "-"):
            before = lead[:-1]
        pieces += [before, shown]
    return "".join([*pieces, text[position:]])

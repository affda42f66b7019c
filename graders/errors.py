"""The two ways in which input can be bad: the lecturer's, and a student's."""

import difflib
from collections.abc import Iterable


class Refusal(Exception):
    """Input that a command cannot work with. The message names the file, the place and the way out."""


class Unreadable(Exception):
    """An answer that cannot be read, or reads two ways. The message tells the marker why."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known word, or lists them all."""
    names = list(known)
    if near := difflib.get_close_matches(word.lower(), names, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Choose from: {', '.join(names)}." if names else "There are none to choose from."

"""Bad input, the lecturer's or a student's, and the words for it."""

from collections.abc import Iterable


class Refusal(Exception):
    """Input that a command cannot work with. The message names the file, the place and the way out."""


class Unreadable(Exception):
    """An answer that cannot be read, or reads two ways. The message tells the marker why."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known word, or lists them all."""
    import difflib

    names = {name.lower(): name for name in known}
    if near := difflib.get_close_matches(word.lower(), names, n=1):
        return f"Did you mean '{names[near[0]]}'?"
    return f"Choose from: {', '.join(names.values())}." if names else "There are none to choose from."


def in_plain_words(error: Exception) -> str:
    """What to tell the user of an error that is no fault in the program. Empty for any other."""
    import sqlite3
    from concurrent.futures import BrokenExecutor

    again = "Nothing is lost; run the command again once that is mended."
    if isinstance(error, OSError) and not isinstance(error, BrokenPipeError):
        place = error.filename2 or error.filename
        return f"{f'{place}: ' if place else ''}{error.strerror or error}. {again}"
    if isinstance(error, sqlite3.OperationalError):
        return f"The exam's record cannot be used: {error}. {again}"
    if type(error) is sqlite3.DatabaseError:
        return f"The exam's record is damaged: {error}. Restore exam.sqlite from a backup."
    if isinstance(error, BrokenExecutor):
        return f"A worker process was stopped, perhaps for lack of memory. {again}"
    return str(error) if isinstance(error, Refusal) else ""

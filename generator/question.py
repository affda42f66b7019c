"""A question template: its givens, how to draw them, and one solver."""

import re
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Self, get_origin

import msgspec
import numpy as np

from generator.dice import Dice
from graders.base import Givens

if TYPE_CHECKING:
    from generator.sheet import Sheet


class Question(msgspec.Struct, forbid_unknown_fields=True):
    """Annotated attributes are the givens. The docstring's first line is the summary that `list` shows."""

    #: The heading on the paper. By default, the class name in words.
    title: ClassVar[str] = ""
    #: How many different givens `draw` has at least. `check` holds it to that.
    variants: ClassVar[int] = 200

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        """Random givens. Further keyword arguments, with defaults, are options that an exam file can set."""
        return cls()

    def solve(self, s: "Sheet") -> None:
        """Writes the question, asks its parts and shows the working. It must not use randomness."""
        raise NotImplementedError(f"{type(self).__name__} needs a solve method.")


def heading(template: type[Question]) -> str:
    return template.title or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", template.__name__).capitalize()


def givens_of(question: Question) -> Givens:
    """The givens as the record stores them."""
    givens: Givens = msgspec.json.decode(msgspec.json.encode(question, enc_hook=_to_json))
    return givens


def with_givens(template: type[Question], givens: Givens) -> Question:
    """Arrays come back as read-only floats, so that a solver cannot change what the paper says."""
    return msgspec.convert(givens, template, dec_hook=_from_json, str_keys=True)


def _to_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Fraction):
        return str(value)
    raise TypeError(f"A given cannot be a {type(value).__name__}. Use numbers, text, arrays, lists and dicts.")


def _from_json(kind: Any, value: Any) -> Any:
    if kind is Fraction:
        return Fraction(str(value))
    if (get_origin(kind) or kind) is not np.ndarray:
        raise TypeError(f"A given cannot be a {kind}.")
    array = np.array(value, dtype=float)
    array.flags.writeable = False
    return array

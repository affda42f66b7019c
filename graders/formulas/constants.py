"""The value of a formula without variables."""

from fractions import Fraction

from graders.errors import Unreadable
from graders.formulas.forks import Doubt
from graders.formulas.reading import readings
from graders.formulas.symbols import Symbols
from graders.formulas.tokens import MAX_EXPONENT
from graders.formulas.tree import Tree, rational, walk

DIGITS = 40

_NO_SYMBOLS = Symbols()


def constant(text: str) -> Fraction:
    """The value of plain notation: exact where it is rational, and otherwise to 40 digits."""
    usual, *others = readings(text, _NO_SYMBOLS)
    value = _value(usual.tree)
    if any(other.doubt is not Doubt.REMOTE and _value(other.tree) != value for other in others):
        raise Unreadable("The answer can be read in two ways: it needs brackets.")
    return value


def _value(tree: Tree) -> Fraction:
    if any(part.kind == "test" for part in walk(tree)):
        raise Unreadable("The answer is a comparison, not a number.")
    value = rational(tree)
    if value is None:
        value = _approximate(tree)
    if abs(value) > 10**MAX_EXPONENT:
        raise Unreadable("The answer is too large.")
    return value


def _approximate(tree: Tree) -> Fraction:
    import numpy as np

    from graders.formulas.evaluation import Evaluation
    from graders.formulas.precise import precise

    arithmetic = precise(3 * DIGITS)
    with np.errstate(all="ignore"):
        evaluation = Evaluation(tree, {}, {}, arithmetic)
    value, size, error = (np.ravel(part)[0] for part in evaluation.result)
    if evaluation.undefined.any():
        raise Unreadable("The answer has no finite real value.")
    if size <= error < 10.0**-DIGITS:
        return Fraction(0)
    if not error < size * 10.0**-DIGITS or arithmetic.digits_from_one(size) > MAX_EXPONENT:
        raise Unreadable("The answer has no finite value, or is too large or too small to work out.")
    # sqrt(1/9) must meet a key of 1/3 exactly.
    close = Fraction(arithmetic.context.nstr(value, 2 * DIGITS))
    simple = close.limit_denominator(10**15)
    if abs(simple - close) * 10**DIGITS < abs(close):
        return simple
    return Fraction(arithmetic.context.nstr(value, DIGITS))

"""Random formulas against SymPy, and random or hostile text against both readers."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import mpmath
import pytest
import sympy

from graders.errors import Unreadable
from graders.formula import Expression, Formula
from graders.formulas.functions import TRIGONOMETRIC
from graders.numerals import read_number

X, Y = sympy.symbols("x y", real=True)
PIECES = r"""
x y t w v g g' e pi T _ _i _1 ^ ^T ' ** * / · @ + - - ( ( ) ) [ ] { } | | || , ; = <- < > >= if else and or otherwise
0 1 2 3 0.5 1,5 1e300 1e-300 999 sin ln log log_2 exp sqrt root tanh^-1 max min sign dot norm pow abs \frac \left \sqrt
\begin{cases} \end{cases} & \\ ² ₁ ½ √ σ % . $ (x) (w) (x,y) (w,v) ^2 ^-1 x^ e^ d/dx \hat \text{
"""


def random_formula(rng, depth):
    """A SymPy expression that is real for all real x and y."""
    if depth == 0:
        return rng.choice([X, X, Y, sympy.Integer(rng.randint(1, 4)), sympy.Rational(rng.randint(-5, 5), 3)])
    a, b = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    return rng.choice(
        [
            *(lambda: a + b, lambda: a - b, lambda: a * b, lambda: a / (1 + b**2), lambda: a**2),
            *(lambda: sympy.exp(-b), lambda: sympy.tanh(a), lambda: sympy.sin(a), lambda: sympy.atan(a)),
            *(lambda: sympy.log(1 + a**2), lambda: sympy.sqrt(2 + a**2), lambda: a * abs(rng.choice([X, Y]) - 1)),
        ]
    )()


def oracle_differs(a, b):
    difference = sympy.lambdify([X, Y], a - b, "mpmath")
    with mpmath.workdps(60):
        grid = [mpmath.mpf(value) for value in (-2.3, -0.7, 0.4, 1.9)]
        return any(abs(difference(x, y + mpmath.mpf(1) / 7)) > 1e-40 for x in grid for y in grid)


def disagreements(seeds):
    for seed in seeds:
        rng = Random(seed)
        key = random_formula(rng, 3)
        formula = Formula(str(key).replace("E", "e"), variables=["x", "y"])
        small = sympy.Rational(1, 10 ** rng.choice([3, 8, 14, 25]))
        answers = [sympy.expand(key), sympy.together(key), key.rewrite(sympy.tanh, sympy.exp)]
        answers += [key * (1 + small), key + small, key.subs(X, -X), key.subs(Y, abs(Y)), random_formula(rng, 2)]
        for answer in answers:
            expected = "wrong" if oracle_differs(key, answer) else "correct"
            for text in (str(answer), sympy.latex(answer)):
                if (mark := formula.grade(text.replace("E", "e"))).status != expected:
                    yield str(key), text, expected, mark
        for text in (formula.show(), str(formula.value()), Expression(formula.value()).tex()):
            if not (mark := formula.grade(text)).full:
                yield str(key), text, "correct", mark


def test_marks_agree_with_sympy():
    assert list(disagreements(range(25))) == []


@pytest.mark.parametrize("name", [*TRIGONOMETRIC, *(f"a{name}" for name in TRIGONOMETRIC)])
def test_function_values_agree_with_sympy(name):
    for argument in ("-7/3", "-2/5", "2/5", "7/3"):
        expected = getattr(sympy, name)(sympy.Rational(argument)).evalf(50)
        if expected.is_real:
            assert abs(read_number(f"{name}({argument})")[0] - Fraction(str(expected))) < 1e-37
        else:
            with pytest.raises(Unreadable):
                read_number(f"{name}({argument})")


def fuzzed_formula(key):
    return Formula(key, variables=["x", "y", "t"], vectors=["w", "v"], functions={"g(z)": "1/(1+exp(-z))"})


def exercise(formula, text):
    """Everything that marking does with an answer. Only `Unreadable` may stop it."""
    with suppress(Unreadable):
        assert all(isinstance(value, Fraction) for value in read_number(text))
    mark = formula.grade(text)
    if mark.status in ("correct", "wrong"):
        carried = formula.carry(formula.read(text), {}, unrounded=False)
        assert formula.with_key(f"2*{carried.at(x='y')}").show().startswith("$")
        assert carried.tex()
    return mark


def soup(rng):
    return rng.choice(["", " "]).join(rng.choices(PIECES.split(), k=rng.randint(1, 7)))


def test_no_text_raises():
    rng = Random(0)
    formulas = [fuzzed_formula(key) for key in ("max(x,1)*y", "w^T v*w", "2")]
    statuses = {exercise(rng.choice(formulas), soup(rng)).status for _ in range(6000)}
    assert statuses >= {"wrong", "review"}


HOSTILE = [
    *("x" * 5000, "x" * 590, "x+" * 290 + "x", "x/" * 290 + "x", "x^" * 290 + "x", "sin " * 400 + "x", "-" * 1900),
    *("(" * 290 + "y" + ")" * 290, "(-" * 190 + "x" + ")" * 190, "|x" * 200, "|x" * 24, "g(" * 30 + "x" + ")" * 30),
    *("1/2x+" * 50 + "x", "w" + "^T" * 500, "w " * 200, "x<" * 250 + "x", "x if x>0 else " * 90 + "x", "ﷺ" * 1900),
    *("exp(exp(exp(exp(exp(x)))))", "x^1e1000", "x^(10^10^10)", "sin(1e1000 x)", "(((x^999999)^999999)^999999)^99999"),
    *("tanh(" * 30 + "1e-900" + ")" * 30, "x+1e-999" + "*sin(x)" * 100, "d" * 1900 + "/", "d " * 900, "<" * 1900),
    *(
        "\\frac" * 300,
        "x_" * 900,
        "x_{" * 600,
        "\\hat" * 400,
        "\x00",
        "\ud800",
        "a" * 1990 + "=1",
        "∇" + "a" * 1900 + "+",
    ),
    *(
        "__import__('os').getcwd()",
        "x.__class__",
        "lambda: 1",
        "{{7*7}}",
        "\\input{a}",
        "atan(e^-1e15)",
        "e^e^40",
        "-.0w",
    ),
]


@pytest.mark.parametrize("text", HOSTILE, ids=lambda text: ascii(text[:12]))
def test_hostile_text_is_wrong_or_left_to_a_person(text):
    assert exercise(fuzzed_formula("x + max(y, 3)"), text).status in ("wrong", "review")

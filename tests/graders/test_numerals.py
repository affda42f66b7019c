"""Numbers as people type them."""

import math
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from graders.errors import Unreadable
from graders.numerals import read_number

EXACT = {
    "17": [17, 17.0, "17", " +17 ", "17.", "17 parameters", "n = 16 + 1 = 17", "１７", "4x4+1", "Answer: 17"],
    "-6/25": [-0.24, "−0.24", "– 0,24", "-.24", "a_3 ≈ −0.24", "a3 = g(-1.16) ≈ -0.24", "$a_{3} \\approx -0{,}24$"],
    "3/4": ["3/4", "3 / 4", "¾", "3⁄4", "75%", "75 \\%", "75 percent", "\\frac34", "\\dfrac{3}{4}", "3/4 = 0.75 = 75%"],
    "7/6": ["7/6 ≈ 1.17", "1.167 = 7/6", "1 1/6", "1⅙", "1\\frac{1}{6}", "7÷6", "P(y=1|x) = 7/6."],
    "-3/2": ["-1 1/2", "−1½", "-(1,5)", "3/-2", "\\sqrt[3]{-27/8}"],
    "269/1000": ["0,269", "≈ 0.269", "~0.269", "approx. 0.269", "ca. 0,269", "e = 0.269", "0.269...", "p ≈ about .269"],
    "2469/2": ["1,234.5", "1.234,5", "1 234,5", "1'234.5", "1\\,234.5", "1\u202f234.5", "1234,500"],
    "1000000": ["1,000,000", "1.000.000", "1 000 000", "1e6", "10^6", "10**6", "10⁶"],
    "3/2000": [0.0015, "1.5e-3", "1,5E−3", "1.5 e-3", "1.5*10^-3", "1.5×10⁻³", "1.5 x 10^(-3)", "1.5\\cdot10^{-3}"],
    "3/10": [0.3, "0.1 + 0.2"],
    "1/3": ["sqrt(1/9)", "1/log_2 8", "1/ln(e^3)", "1/√3²"],
    "0": [0, -0.0, "-0", "sin(pi)", "ln 1"],
}
IRRATIONAL = {
    "√2/2": math.sqrt(0.5),
    "1/2 sqrt(2)": math.sqrt(0.5),
    "2√3": 2 * math.sqrt(3),
    "ln 2": math.log(2),
    "log2": math.log(2),
    "e^-1": 1 / math.e,
    "1/(1+e^2)": 1 / (1 + math.e**2),
    "σ(−1) ≈ 0.27": 1 / (1 + math.e),
    "pi": math.pi,
    "2π": math.tau,
}
UNREADABLE = [
    *(True, None, [1], {"x": 1}, math.nan, math.inf, "", ".", "-", "%", "no idea", "Infinity", "nan", "1/0", "0/0"),
    *(
        "log(1,5)",
        "ln 0",
        "sqrt(-1)",
        "1.2.3",
        "1,2,3",
        "1 2",
        "2 3/2",
        "1 500/3",
        "3/4 = 0.5",
        "1/2 = 1",
        "1/0 = 5",
        "x =",
        "±2",
    ),
    *("+-2", "x = 3 or x = 4", "a = 1, b = 2", "0.5 or 0.6", "1 < 2", "x >= 3", "x != 3", "x ≠ 3", "1/2pi", "ln 3/2"),
    *("17 (16+1)", "1 - 5%", "0x10", "3:4", "17 thousand", "9^9^9^9", "9^9^9", "1e999999999", "10^10^10", "e^-1e9"),
    *("__import__('os').getcwd()", "exec(1)", "9" * 5000, "(" * 900 + "1" + ")" * 900, "1=" * 50 + "1"),
]


@pytest.mark.parametrize("value", EXACT)
def test_rational_numbers_are_read_exactly(value):
    for answer in EXACT[value]:
        assert read_number(answer) == (Fraction(value),), answer


@pytest.mark.parametrize("answer", IRRATIONAL)
def test_constant_expressions(answer):
    (value,) = read_number(answer)
    assert float(value) == pytest.approx(IRRATIONAL[answer], rel=1e-15)


def test_a_comma_before_three_digits_reads_two_ways():
    assert read_number("-5,625") == (Fraction("-5.625"), -5625)
    assert read_number("45/8 = 5,625") == read_number("5.625") == (Fraction("5.625"),)


@pytest.mark.parametrize("answer", UNREADABLE, ids=lambda answer: repr(answer)[:20])
def test_the_rest_is_left_to_a_person(answer):
    with pytest.raises(Unreadable):
        read_number(answer)


def test_any_float_reads_as_python_prints_it():
    rng = Random(0)
    for _ in range(300):
        number = rng.uniform(-1, 1) * 10.0 ** rng.randint(-30, 30)
        assert read_number(number) == read_number(repr(number)) == (Fraction(repr(number)),)


def test_plain_numbers_need_no_parser():
    code = (
        "import sys; from graders.numerals import read_number;"
        "[read_number(a) for a in ('0,5', 'x = 3/4', '75%', '1.5*10^-3')];"
        "print({'lark', 'mpmath'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=Path(__file__).parents[2], check=True)
    assert run.stdout.strip() == b"set()"

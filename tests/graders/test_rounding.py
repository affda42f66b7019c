from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest

from graders.rounding import decimal_text, fixed_text


@pytest.mark.parametrize(
    ("value", "text"),
    [("10", "10"), ("5/2", "2.5"), ("2/3", "0.67"), ("2.675", "2.68"), ("-1/1000", "0"), ("-1.005", "-1.01")],
)
def test_decimal_text(value, text):
    assert decimal_text(Fraction(value)) == text


def test_no_places_keeps_the_zeros_of_a_whole_number():
    assert decimal_text(Fraction(100), 0) == "100"


def test_agrees_with_the_decimal_module():
    for thousandths in range(2000):
        expected = (Decimal(thousandths) / 1000).quantize(Decimal("0.01"), ROUND_HALF_UP)
        assert fixed_text(Fraction(thousandths, 1000), 2) == str(expected)

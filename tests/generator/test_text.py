import numpy as np
import pytest

from generator.markup import Span, paragraphs, spans
from generator.template import render


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("$1 + <<-2>>$", "$1 - 2$"),
        ("$1 - <<-2>>$", "$1 - (-2)$"),
        (r"$3 \cdot <<-2>>$", r"$3 \cdot (-2)$"),
        ("$1 + <<-2>>^2$", "$1 + (-2)^2$"),
        ("$<<3>> <<-2>>$", "$3 (-2)$"),
        ("$<<-0.0>>, <<-1e-17>>, <<0.1 + 0.2>>$", "$0, 0, 0.3$"),
        ("$e^{-<<0>>}$", "$e^{0}$"),
        ("$<<1>> - <<0>>$", "$1 - 0$"),
        ("$x = <<2 / 3>>$", r"$x \approx 0.6667$"),
        ("$x = <<(7 / 6)|frac>>$", r"$x = \frac{7}{6}$"),
        ("$<<0.125|fixed(2)>>$", "$0.13$"),
        ("From <<-2>> to <<3>>.", "From $-2$ to 3."),
        ("$<<dot(v, v)>>$", r"$1 \cdot 1 - 2 \cdot (-2)$"),
        ("$<<linear([-1, 0, 2, -3], ['x', 'y', 'z', ''])>>$", "$- x + 2 z - 3$"),
        ("$<<v|row>>$", r"$(1,\ -2)$"),
        ("$<<v>>$", r"$\begin{bmatrix} 1 \\ -2 \end{bmatrix}$"),
    ],
)
def test_values_print_with_the_signs_and_brackets_they_need(template, expected):
    assert render(template, {"v": np.array([1.0, -2.0])}) == expected


def test_a_value_is_never_run_as_a_template():
    assert render("<<text>>", {"text": "<<1 + 1>>"}) == "<<1 + 1>>"


def test_markup_leaves_prices_and_products_alone():
    assert spans("$5 or $6, 2 * 3 * 4, a_b") == (Span("text", "$5 or $6, 2 * 3 * 4, a_b"),)
    assert spans("**is $x$**") == (Span("text", "is ", "bold"), Span("maths", "x", "bold"))


def test_a_minus_in_displayed_maths_starts_no_list():
    assert [p.is_item for p in paragraphs("So $$a\n- b$$\n\n- one\n- two")] == [False, True, True]


def test_one_bold_letter_ends_where_it_should():
    assert [span.text for span in spans("**A** x; **C** y")] == ["A", " x; ", "C", " y"]

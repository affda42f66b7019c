from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import Markup

from generator.document import Prose
from generator.figures import Plot, table
from generator.html import answer_html, blocks_html, markup_html, page
from graders.fields import Arrows, Box, Canvas, Fields, Grid, Member, Options, Picks, States

TAG = "<img src=x>"
SINGLE = [
    Box("text"),
    Grid(["", ""]),
    Grid([""], ["", ""]),
    Options(["One $x$", "Two"], ["A", "B"], multiple=True),
    Picks(["first", "second"], ["True", "False"], [True, False]),
    Arrows(["A", "B"]),
    Canvas(["A", "pi"], "size", "error"),
    States(["heads"]),
]
FIELDS = [*SINGLE, Fields([Member(name, name, field) for name, field in zip(["A", "pi"], SINGLE[5:], strict=False)])]
WORDS = st.sampled_from(["A", "B", "A->B", "A->A", "pi", "phi", "", "0.5", "\ud800", TAG])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


def shown(html):
    """The text of HTML that is also well-formed XML."""
    return "".join(ElementTree.fromstring(f"<div>{html}</div>").itertext())


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\mathbf{x1} \boldsymbol{\mu}", "𝐱𝟏𝝁"),
        (r"\mathcal{NL} \mathbb{RE}", "𝒩ℒℝ𝔼"),
        (r"\operatorname{softmax}(z) \arg\max_k", "softmax(z)argmaxk"),
        (r"A \perp\!\!\!\perp B \sim C", "A⟂⟂B∼C"),
        (r"a < b \text{<i>\&amp;5\%}", "a<b<i>&amp;5%"),
        (r"\begin{aligned} a &= b \\ &< c \end{aligned}", "a=b<c"),
        (r"\begin{cases} 1 & x \\ 0 & y \end{cases}", "{1x0y"),
        ("-2.5", "−2.5"),
        (r"\left( <b>", r"\left( <b>"),
    ],
)
def test_maths_shows_the_right_characters(tex, text):
    assert shown(markup_html(f"${tex}$")) == text


def test_a_transposed_matrix_keeps_its_brackets_inside_the_power():
    html = markup_html(r"$\begin{pmatrix}1\\2\end{pmatrix}^T$")
    power = ElementTree.fromstring(f"<div>{html}</div>").find(".//math")[0]
    assert (power.tag, ["".join(child.itertext()) for child in power]) == ("msup", ["(12)", "T"])


def test_brackets_stretch_only_where_tex_stretches_them():
    assert markup_html(r"$\lVert w \rVert$").count('stretchy="false"') == 2
    assert markup_html(r"$\left\lVert w \right\rVert$").count('stretchy="true"') == 2


def test_maths_carries_no_links_or_styles():
    html = markup_html(r"$\href{javascript:x}{a} \style{color:red}{b}$")
    assert "javascript" not in html and "color" not in html


def test_prose_has_paragraphs_lists_and_styles():
    assert markup_html("**a** & `<b>`") == "<strong>a</strong> &amp; <code>&lt;b&gt;</code>"
    assert blocks_html([Prose("One\n\n- *two*\n- three")]) == "<p>One</p><ul><li><em>two</em></li><li>three</li></ul>"


def test_tables_and_figures_keep_text_as_text():
    plot = Plot((0, 1), (0, 1), x_label=TAG, y_label="$w_1$", caption=TAG)
    assert shown(blocks_html([table([[TAG]], [TAG]), plot.drawing])) == f"{TAG * 3}w1{TAG}"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(JSON)
def test_any_answer_is_shown_as_text_in_any_field(answer):
    for field in FIELDS:
        html = answer_html(field, answer)
        assert b"<img" not in html.encode()
        assert (TAG in shown(html)) == (TAG in str(answer)) or "No answer" in html


def test_answers_are_drawn_as_their_fields_are():
    assert shown(answer_html(SINGLE[3], ["A"])).split() == ["A", "One", "x"]
    assert shown(answer_html(SINGLE[4], [False, ""])).split() == ["firstFalse", "secondNo", "answer"]
    assert answer_html(SINGLE[5], ["A->B"]).count("<circle") == 2
    assert 'd="M1.4,1.05 8.4,5.55"' in answer_html(SINGLE[6], {"A": [[0, 0], [1, 1]]})
    assert answer_html(SINGLE[7], {"pi": [1], "A": [[1]], "phi": [[1]]}).count("<table") == 3


def test_a_page_loads_nothing_and_runs_no_script():
    html = page(TAG, Markup("<p>Hello</p>"))
    assert "default-src 'none'" in html and "script-src 'none'" in html
    assert "<p>Hello</p>" in html and TAG not in html

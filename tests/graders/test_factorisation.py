from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders import Factorisation, Grader

KEY = Factorisation({"A": "", "B": "A", "C": "", "D": "BC", "E": "D"})


@pytest.mark.parametrize(
    "answer",
    [
        "P(A)P(B|A)P(C)P(D|B,C)P(E|D)",
        "p(e|d) * p(d|c,b) * p(c) * p(b|a) * p(a)",
        "P(A,B,C,D,E) = Pr(A)·Pr(B | A)·Pr(C)·Pr(D | B, C)·Pr(E | D).",
        r"$\mathbb{P}(A)\,\mathbb{P}(B \mid A) \cdot\Pr(C)\times P\left(D \mid \{B, C\}\right) \mathrm{P}(E \vert D)$",
        "ℙ(A)ℙ(B∣A)ℙ(C) x ℙ[D|BC]\nℙ(E given D)",
        r"\mathbb P(A) \mathbb P(B|A) \mathbb P(C) \mathbb P(D|B \cap C) \mathbb P(E|D)",
        "P(A,…,E) = P(A)P(B|A)P(C|A,B)P(D|A,B,C)P(E|A,B,C,D) = P(A)P(B|A)P(C)P(D|B,C)P(E|D)",
        "P(A)P(B|A)P(C)P(D|B,C)P(E|D) = P(A,B,C,D,E)",
        ["P(A)", "P(B|A)", "P(C)", "P(D|B,C)", "P(E|D)"],
    ],
)
def test_usual_spellings_are_right(answer):
    assert KEY.grade(answer).status == "correct"


@pytest.mark.parametrize(
    ("answer", "score", "feedback"),
    [
        ("P(A)P(B|A)P(C)P(D|B)P(E|D)", Fraction(2, 3), "The factor of D lacks C"),
        ("P(A)P(B|A)P(C)P(D|B,C)P(E|D,A)", Fraction(2, 3), "should not have A"),
        ("P(A)P(B|A)P(D|B,C)P(E|D)", Fraction(2, 3), "C has no factor"),
        ("P(A)P(A)P(B|A)P(C)P(D|B,C)P(E|D)", Fraction(2, 3), "more than one"),
        ("P(A)P(B|A)P(C)P(D|B,C)P(E|D)P(Z)", Fraction(2, 3), "no variable Z"),
        ("P(A)P(B)P(C)P(D)P(E)", 0, "No factor has a condition"),
        ("P(A,B,C,D,E)", 0, "No factor has a condition"),
        ("P(A)P(B|A)P(C|A,B)P(D|A,B,C)P(E|A,B,C,D)", 0, "any distribution"),
    ],
)
def test_wrong_factors_cost_their_share(answer, score, feedback):
    mark = KEY.grade(answer)
    assert mark.score == score
    assert feedback in mark.feedback


@pytest.mark.parametrize("answer", ["P(A) + P(B|A)", "P(A)P(BIA)", "P(A)P(B|A", "see my paper", 3, "P(A)" * 9000])
def test_what_cannot_be_read_goes_to_review(answer):
    assert KEY.grade(answer).status == "review"


def test_longer_names():
    key = Factorisation({"Rain": [], "X1": ["Rain"]})
    assert key.grade(r"P(x_{1} | \text{rain}) P(Rain)").full


def test_any_order_is_right_and_no_slip_is():
    rng = Random(0)
    for _ in range(200):
        names = rng.sample("ABCDEFGHIP", rng.randint(2, 9))
        parents = {name: rng.sample(names[:i], rng.randint(0, min(i, 3))) for i, name in enumerate(names)}
        key = Grader.from_json(Factorisation(parents).to_json())
        factors = [f"P({n}{'|' * bool(p)}{','.join(rng.sample(p, len(p)))})" for n, p in parents.items()]
        assert key.with_key(key.answer()).grade(" ".join(rng.sample(factors, len(factors)))).full
        assert key.grade(key.slip(rng)).status in ("partial", "wrong")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("P()|,AB=\\{} *[]", max_size=30))
def test_no_text_raises(text):
    assert not KEY.grade(text).full


@pytest.mark.parametrize("key", ["", "A B", "P(A|B)", "P(A)P(A)"])
def test_a_faulty_key_is_refused(key):
    with pytest.raises(ValueError, match=r"product|one factor"):
        Factorisation(key)

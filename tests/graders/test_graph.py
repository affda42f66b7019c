from fractions import Fraction
from itertools import combinations, permutations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders import Grader, Graph

KEY = Graph(["A->B", "A->C", "B->D", "C->D"], list("ABCDE"))


@pytest.mark.parametrize(
    "answer",
    [
        ["C->D", "A → B", "a-->c", "D<-B", "A->B", ""],
        "A->B, A->C, B->D, C->D",
        "A->B,A->C,B->D,C->D",
        "A->B A->C B->D C->D",
        "A->B->D<-C<-A",
        "A -> B, C; B, C -> D",
        "A->B,C, B->D, C->D",
        "A -> {B, C} -> D",
        "- A to B\n- A to C\n- B to D and C to D.\nE",
        r"$A \to B$, $A \rightarrow C$, $D \leftarrow B$, $C \to D$",
        '["A->B", "A->C", "B->D", "C->D"]',
        "{(A,B), (A,C), (B, D), (C,D)}",
        "(A->B), (A->C), (B->D), (C->D)",
        [["A", "B"], ["A", "C"], ["B", "D"], ["C", "D"]],
        [{"from": "A", "to": ["B", "C"]}, {"source": "B", "target": "D"}, "C>D"],
        {"A": ["B", "C"], "B": "D", "C": ["D"], "D": []},
        {"nodes": list("ABCDE"), "edges": ["A->B->D", "A->C->D"]},
    ],
)
def test_usual_spellings_are_right(answer):
    assert KEY.grade(answer).status == "correct"


@pytest.mark.parametrize(
    ("answer", "score", "feedback"),
    [
        ("B->A, A->C, B->D, C->D", Fraction(3, 4), "wrong way: B->A"),
        ("A->C, B->D, C->D", Fraction(3, 4), "Missing: A->B"),
        ("A<->B, A->C, B->D, C->D", Fraction(3, 4), "Not in the graph: B->A"),
        ("A->B, A->C, B->D, C->D, D->Z, E->E", Fraction(1, 2), "D->Z and E->E"),
        ([f"{a}->{b}" for a, b in permutations("ABCDE", 2)], 0, "Every pair"),
        ([f"{a}->{b}" for a, b in combinations("ABCDE", 2)], 0, "Every pair"),
    ],
)
def test_each_faulty_edge_costs_its_share(answer, score, feedback):
    mark = KEY.grade(answer)
    assert mark.score == score
    assert feedback in mark.feedback


@pytest.mark.parametrize(
    "answer",
    [
        "A-B, A-C",
        "A->",
        "A->B,C,D->E",
        "A->Bee",
        ["A", "B"],
        {"B": ["A"], "C": ["A"], "D": ["B", "C"]},
        7,
        ["A->B"] * 5000,
        "A," * 4000 + "A->" + "B," * 4000,
    ],
    ids=lambda answer: str(answer)[:20],
)
def test_what_is_unclear_goes_to_review(answer):
    assert KEY.grade(answer).status == "review"


def test_any_order_and_direction_of_writing_is_right_and_no_slip_is():
    rng = Random(0)
    for _ in range(200):
        edges = rng.sample(list(combinations("ABCDEFGH", 2)), rng.randint(1, 14))
        key = Grader.from_json(Graph(edges, list("ABCDEFGH")).to_json())
        typed = [rng.choice([f"{a}->{b}", f"{b} ← {a}"]) for a, b in rng.sample(edges, len(edges))]
        assert key.with_key(key.answer()).grade(rng.choice([", ", ";", "\n", " ", ","]).join(typed)).full
        assert key.grade(key.slip(rng)).status in ("partial", "wrong")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.recursive(
        st.text("AB-><,({}) ;", max_size=12) | st.none() | st.integers(),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["A", "edges", "to"]), inner),
        max_leaves=6,
    )
)
def test_no_answer_raises(answer):
    assert not KEY.grade(answer).full

from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders import Grader, Matrix, Number, Vector

quick = settings(derandomize=True, max_examples=150, deadline=None)
numbers = st.integers(-(10**6), 10**6).map(lambda n: n / 997)


@pytest.mark.parametrize(
    ("grader", "answer", "status"),
    [
        (Number(2.4, atol=0.01), "2.41", "correct"),
        (Number(2.4, atol=0.01), 2.39, "correct"),
        (Number(2.4, atol=0.01), "2.411", "wrong"),
        (Number(0.1 + 0.2, atol=0), "0.3", "correct"),
        (Number(200, rtol=0.01), 202, "correct"),
        (Number(0.001, rtol=0.01), 0.002, "wrong"),
        (Number("1/3", atol=0), "2/6", "correct"),
        (Number(0.2689), "0.27", "correct"),
        (Number(0.2689), "0.26", "correct"),
        (Number(0.2689), "0.3", "wrong"),
        (Number(2.4000000000000012), "2.41", "wrong"),
        (Number(17, places=0), "17.0", "correct"),
        (Number(17, places=0), "16.9", "wrong"),
        (Number(5.625), "5,625", "correct"),
        (Number(5625), "5,625", "correct"),
        (Number(56.25), "5,625", "wrong"),
        (Number(0), 0, "correct"),
        (Number(0), " ", "blank"),
        (Number(1), True, "review"),
        (Number(1), "one-ish", "review"),
    ],
)
def test_numbers_are_compared_exactly(grader, answer, status):
    assert grader.grade(answer).status == status


@pytest.mark.parametrize(
    "answer",
    [
        [1.5, -2, 3],
        [[1.5], [-2], [3]],
        [["3/2", "−2", "3"]],
        "1.5, -2, 3",
        "1.5,-2,3",
        "(1,5; -2; 3)",
        "1,5 -2 3",
        "[1,5, -2, 3]",
        "w = [1.5, -2, 3]^T",
        "np.array([1.5, -2, 3])",
        r"$\begin{bmatrix} \frac{3}{2} \\ -2 \\ 3 \end{bmatrix}$",
        "a3 = 3, a1 = 1.5, a2 = -2",
        {"a2": -2, "A_1": 1.5, "a3": 3},
    ],
)
def test_a_vector_is_read_as_people_type_it(answer):
    assert Vector([1.5, -2, 3], entries=["$a_1$", "$a_2$", "$a_3$"]).grade(answer).status == "correct"


@pytest.mark.parametrize("answer", [1.5, [1.5, -2], "1, 2, 3, 4", [1.5, "?", 3], "z = 3, y = -2, x = 1.5", {"a": 1}])
def test_a_vector_of_another_shape_goes_to_review(answer):
    assert Vector([1.5, -2, 3]).grade(answer).status == "review"


@pytest.mark.parametrize(
    "answer", ["(1, 2), (3, 4)", "[[1, 2], [3, 4]]", "[1 2; 3 4]", "1 2\n3 4", "(1,2)(3,4)", ["1, 2", [3, 4]]]
)
def test_a_matrix_is_read_as_people_type_it(answer):
    assert Matrix([[1, 2], [3, 4]]).grade(answer).status == "correct"


def test_each_entry_earns_its_share():
    mark = Matrix([[1, 2], [3, 4]]).grade([[1, 9], ["", 4]])
    assert (mark.status, mark.score) == ("partial", Fraction(1, 2))
    assert "row 1 column 2 and row 2 column 1" in mark.feedback


def test_a_large_entry_hides_no_wrong_small_one():
    assert Vector([1000, 0.01], rtol=0.01).grade([1000, 0.02]).score == Fraction(1, 2)


def test_the_paper_states_the_precision():
    assert "3 decimals" in Number(1, places=3).hint()
    assert "0.05" in Number(1, atol=0.05).hint()


@pytest.mark.parametrize("key", [float("nan"), float("inf"), [1, 2], None])
def test_a_key_that_is_no_number_is_the_authors_error(key):
    with pytest.raises(ValueError, match="key"):
        Number(key)


@quick
@given(st.lists(numbers, min_size=1, max_size=5), st.integers(0, 4), st.integers())
def test_a_stored_key_takes_its_rounding_and_no_slip(key, places, seed):
    grader = Grader.from_json(Vector(np.array(key), places=places).to_json())
    assert grader.grade(grader.answer()).full
    assert grader.grade(grader.rounded()).full
    assert grader.grade(grader.slip(Random(seed))).status in ("partial", "wrong")


@quick
@given(st.integers(-9999, 9999), st.integers(0, 50), st.integers(-60, 60))
def test_the_boundary_is_where_whole_number_arithmetic_puts_it(key, tolerance, offset):
    mark = Number(key / 100, atol=tolerance / 100).grade((key + offset) / 100)
    assert mark.full == (abs(offset) <= tolerance)

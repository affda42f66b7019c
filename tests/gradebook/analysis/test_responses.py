from fractions import Fraction

import pytest

from generator.composing import Draw, StoredPart
from gradebook.analysis.relations import relations
from gradebook.analysis.responses import Departure, responses_to
from gradebook.results import PartResult
from graders import Choice, Formula, Graph, Number, Reasoned, Status, Vector, Verdict, Written
from graders.key import Key


def respond(grader, answer):
    drawn, mark = Draw("q", 1, "", {}, "", [StoredPart("1a", Key(grader).to_json(), 1, "q")]), grader.grade(answer)
    return next(responses_to(drawn, {"1a": PartResult(answer, mark, mark, None, Fraction(1))}))


@pytest.mark.parametrize(
    ("answer", "key", "words"),
    [
        ([-2.5, 1], [2.5, -1], "give the key with the opposite sign"),
        ([0.07], [0.134], "give 1/2 times the key"),
        ([6.93], [10], "give about 0.69 times the key"),
        ([4.33, 1], [3.333, 0], "give the key plus 1"),
        ([0.27], [0.731], "give 1 minus the key"),
        ([2, 1], [1, 2], "give the key's entries in another order"),
        ([1, 2, 9], [1, 2, 3], "differ from the key only in entry 3"),
    ],
)
def test_relations_survive_rounding(answer, key, words):
    assert words in relations(answer, key, 0.01)


def test_options_are_compared_by_their_text():
    first, second = respond(Choice("yes", ["yes", "no"]), "B"), respond(Choice("yes", ["no", "yes"]), "A")
    assert first.departures == second.departures == (Departure("choose", option="no"),)


def test_a_verdict_counts_while_its_reason_waits():
    grader = Reasoned({"verdict": Verdict(True), "reason": Written("Because.")})
    wrong, right = (respond(grader, {"verdict": verdict, "reason": "So."}) for verdict in (False, True))
    assert (wrong.status, wrong.departures) == (Status.WRONG, (Departure("choose", "verdict", option="False"),))
    assert right.status is Status.CORRECT


@pytest.mark.parametrize(
    ("own", "other", "answer"),
    [
        (Vector([1, 2]), Vector([1 / 3, -0.001]), "(0,33; 0)"),
        (Formula("x", ["x"]), Formula("2*x + 1", ["x"]), "2x+1"),
        (Graph(["A->B"], ["A", "B", "C"]), Graph(["B->C", "A->C"]), "A->C, B->C"),
    ],
)
def test_an_answer_is_another_papers_key_however_it_is_typed(own, other, answer):
    assert respond(own, answer).wrote == respond(other, None).key != ""


@pytest.mark.parametrize("answer", [0, 1, "no idea", "1e400", {"a": 1}, None])
def test_stock_and_unreadable_answers_match_nobody(answer):
    assert respond(Number(7), answer).wrote == ""


@pytest.mark.parametrize("answer", [1e308, -1e308, 1e-320])
def test_extreme_numbers_are_just_wrong(answer):
    assert respond(Number(0.02), answer).status is Status.WRONG

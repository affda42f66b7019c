"""Slips that students really make, each of which must cost its points once."""

from pathlib import Path

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from generator.question import givens_of
from generator.sheet import Sheet
from graders.follow_through import mark_parts
from question_bank._rounding import rounded


def marked(question, answers):
    """The marks of the first parts, with the others left blank."""
    keys = [part.key for part in Sheet(question).run().parts]
    padded = [*answers, *[""] * (len(keys) - len(answers))]
    marks = mark_parts(keys, padded, givens_of(question), lambda respond: Sheet(question, respond=respond).run())
    return marks[: len(answers)]


def test_weights_that_are_not_rescaled_cost_their_points_once(drawn):
    for q, (margins, support, *_) in drawn("svm-margin"):
        w, b = q.line[:2], q.line[2]
        if (w == q.new).all():
            continue
        unchanged = {"verdict": "No", "reason": "The old solution already meets the constraint of the new point."}
        answers = [margins.tolist(), support, {"w": w.tolist(), "b": b}, round(1 / np.linalg.norm(w), 2), unchanged]
        assert [mark.full for mark in marked(q, answers)] == [True, True, False, True, True]


def test_a_miscount_of_the_heads_is_carried_into_the_posterior(drawn):
    for q, _ in drawn("map-estimate"):
        heads, tails = q.tosses.count("H") - 1, q.tosses.count("T") + 1
        answers = [round(heads / len(q.tosses), 3), [q.a + heads, q.b + tails]]
        assert [mark.full for mark in marked(q, answers)] == [False, True]


def test_after_a_slip_the_intercept_may_come_from_the_rounded_slope(drawn):
    for q, ((mx, my), (sxx, sxy), *_) in drawn("least-squares"):
        slopes = [float(rounded(sxy / (sxx + 3 + penalty), 2)) for penalty in (0, q.penalty)]
        answers = [[mx, my], [sxx + 3, sxy], *([w, round(my - w * mx, 2)] for w in slopes)]
        assert [mark.full for mark in marked(q, answers)] == [True, False, True, True]


def test_a_slip_that_is_kept_to_four_decimals_is_carried_to_the_means(drawn):
    for q, (first, *_) in drawn("em-step"):
        first[0] = 0.4549
        r = np.array([first, 1 - first])
        totals = r.sum(axis=1)
        answers = [first.round(3), totals.round(2), (totals / 4).round(2), (r @ q.x / totals).round(2)]
        assert all(mark.full for mark in marked(q, [answer.tolist() for answer in answers])[1:])


def test_the_clusters_follow_from_the_students_own_merges(drawn):
    for q, _ in drawn("hierarchical-clustering"):
        tree = linkage(squareform(q.distances), "complete" if q.linkage == "single" else "single")
        heights, three = marked(q, [tree[:, 2].tolist(), fcluster(tree, 3, "maxclust").tolist()])
        assert (heights.mistake, three.status) == ("other-linkage", "carried")


@pytest.mark.parametrize(
    "answers",
    [
        {"2c": "(y-t) g'(z3) a1", "2d": "(y-t) g'(z3) w13 g'(z1) x1"},
        {"2b": "g(z)(1-g(z))", "2c": "4(y-t) g'(z3) a1", "2d": "4(y-t) g'(z3) w13 a1(1-a1) x1"},
        {"2b": "g(z)(1-g(z))", "2c": "4(y-t) y(1-y) a1", "2d": "4(y-t) y(1-y) w13 g'(z1) x1"},
    ],
)
def test_the_second_chain_rule_goes_on_from_the_students_first(course, answers):
    exam = Path(__file__).parents[2] / "examples/advanced-ml/pinned.toml"
    course.run("generate", exam, "--roster", course.roster(1), "--out", course.out, "--no-pdf")
    course.hand_in("001", answers)
    assert course.marks("001")["2d"]["status"] == "carried"

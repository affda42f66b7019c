"""The statistics, against SciPy and brute force."""

import itertools
import math
from random import Random

import numpy as np
import pytest
from scipy import stats

from gradebook.analysis.chance import binomial_at_most, skewed_at_most, total_at_least
from gradebook.analysis.copying import similar_pairs
from gradebook.analysis.fairness import compare_variants
from gradebook.analysis.keys import suspect_keys
from gradebook.analysis.parts import part_figures, reliability
from gradebook.analysis.responses import Response
from gradebook.analysis.sitting import Column, Sitting
from graders import Status


def response(score, variant="q", wrote="", key="", mistake=""):
    status = Status.REVIEW if math.isnan(score) else Status.CORRECT if score == 1 else Status.WRONG
    return Response(variant, 0, float(score), status, mistake, (), wrote, key)


def sitting_of(rows, points=None, draws=None):
    count = len(rows[0])
    places = zip(draws or range(count), points or [1] * count, strict=True)
    return Sitting([Column(f"{n + 1}a", draw, draw, each) for n, (draw, each) in enumerate(places)], rows)


def scored(scores, points=None):
    return sitting_of([[response(score) for score in row] for row in scores], points)


def rasch(students, parts, seed=0, ease=0.5):
    rng = np.random.default_rng(seed)
    chance = 1 / (1 + np.exp(-rng.normal(ease, 1.2, (students, 1))))
    return rng.binomial(2, chance, (students, parts)) / 2


@pytest.mark.parametrize(("count", "trials", "chance"), [(0, 7, 0.5), (3, 20, 0.3), (700, 2500, 0.3), (5, 5, 0.1)])
def test_binomial_tail(count, trials, chance):
    assert binomial_at_most(count, trials, chance) == pytest.approx(stats.binom.cdf(count, trials, chance))


@pytest.mark.parametrize(("z", "skew"), [(-3, 0), (-3, -0.4), (-2, 0.3), (1, -0.5)])
def test_skewed_tail(z, skew):
    assert skewed_at_most(z, skew) == pytest.approx(stats.pearson3.cdf(z, skew), rel=0.02)


def test_the_tail_of_a_total_is_that_of_all_outcomes():
    groups = [[(5, 0.01), (2, 0.3)], [(4, 0.1)], [(1, 0.7), (3, 0.6)]]
    outcomes = [{5: 0.01, 2: 0.3, 0: 0.69}, {4: 0.1, 0: 0.9}, {3: 0.6, 1: 0.4}]
    for total in range(14):
        ways = itertools.product(*(each.items() for each in outcomes))
        expected = sum(math.prod(p for _, p in way) for way in ways if sum(w for w, _ in way) >= total)
        assert total_at_least(total, groups) == pytest.approx(expected)


def test_difficulty_and_discrimination():
    scores, points = rasch(80, 5), [1, 2, 3, 1, 4]
    earned = scores * points
    for index, part in enumerate(part_figures(scored(scores, points))):
        assert part.difficulty == pytest.approx(stats.tmean(scores[:, index]))
        rest = earned.sum(axis=1) - earned[:, index]
        assert part.discrimination == pytest.approx(stats.pearsonr(earned[:, index], rest).statistic)


def test_alpha_is_hoyts_ratio_of_mean_squares():
    scores, points = rasch(80, 5), [1, 2, 3, 1, 4]
    earned = scores * points
    # With each part's mean taken out, the F ratio between students differs from Hoyt's only in its degrees of freedom.
    ratio = stats.f_oneway(*(earned - earned.mean(axis=0))).statistic * 79 / 80
    found = reliability(scored(scores, points))
    assert found.alpha == pytest.approx(1 - 1 / ratio)
    assert found.error == pytest.approx(stats.tstd(earned.sum(axis=1)) / math.sqrt(ratio))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scores", [rasch(3, 4), np.ones((30, 4)), np.zeros((30, 4)), rasch(30, 1)])
def test_what_means_nothing_is_left_out(scores):
    sitting = scored(scores)
    assert reliability(sitting) is None
    assert {part.discrimination for part in part_figures(sitting)} == {None}
    assert suspect_keys(sitting) == compare_variants(sitting) == similar_pairs(sitting) == []


def test_a_half_marked_part_is_not_called_hard():
    scores = rasch(40, 4)
    scores[:, 0], scores[:5, 0], scores[7, 1] = np.nan, 0, np.nan
    first, second, *_ = part_figures(scored(scores))
    assert (first.difficulty, first.waiting) == (None, 35)
    assert second.difficulty == pytest.approx(np.nanmean(scores[:, 1]))
    assert reliability(scored(scores))[2:] == (39, 3)


def with_variant(scores, has):
    rows = zip(scores, has, strict=True)
    return sitting_of([[response(row[0], "rare" if rare else "usual"), *map(response, row[1:])] for row, rare in rows])


def test_a_variants_chance_is_that_of_a_permutation_test():
    scores, has = rasch(120, 6, seed=3, ease=1.5), np.arange(120) < 20
    scores[:4, 0] = 0
    rare, usual = compare_variants(with_variant(scores, has))
    line = stats.linregress(scores[:, 1:].mean(axis=1), scores[:, 0])
    residuals = scores[:, 0] - line.intercept - line.slope * scores[:, 1:].mean(axis=1)
    settings = {"alternative": "less", "n_resamples": 40_000, "rng": 1}
    test = stats.permutation_test(
        (residuals[has], residuals[~has]), lambda a, b, axis: a.mean(axis) - b.mean(axis), **settings
    )
    assert (rare.variant, rare.students, usual.chance) == ("rare", 20, 1)
    assert rare.gap == pytest.approx(test.statistic)
    assert rare.error == pytest.approx(test.null_distribution.std(), rel=0.02)
    assert 0.001 < test.pvalue < 0.2
    assert rare.chance == pytest.approx(2 * test.pvalue, rel=0.15)


def test_a_variant_that_fell_to_weak_students_is_not_called_hard():
    scores = rasch(300, 30)
    has = scores[:, 1:].mean(axis=1) < 0.5
    assert stats.ttest_ind(scores[has, 0], scores[~has, 0]).pvalue < 1e-6
    assert not any(found.harder for found in compare_variants(with_variant(scores, has)))


def personal(students, parts=4, values=10**9):
    """Everyone has keys of their own, and slips half the time."""
    rng = Random(1)

    def attempt(key):
        return response(1, wrote=key, key=key) if rng.random() < 0.5 else response(0, wrote=value(), key=key)

    def value():
        return str(rng.randrange(values))

    return [[attempt(value()) for _ in range(parts)] for _ in range(students)]


def copy(rows, student, other, parts, **settings):
    for part in range(parts):
        rows[student][part] = response(0, wrote=rows[other][part].wrote, key=rows[student][part].key, **settings)
    return rows


def flagged(sitting):
    return [{pair.student, pair.other} for pair in similar_pairs(sitting)]


def test_two_copied_questions_show_and_one_does_not():
    rows = copy(personal(200), 3, 8, parts=2)
    assert flagged(sitting_of(rows)) == [{3, 8}]
    assert flagged(sitting_of(rows, draws=[0, 0, 1, 2])) == []


def test_common_answers_and_named_mistakes_are_no_evidence():
    assert flagged(sitting_of(copy(personal(200, values=8), 3, 8, parts=4))) == []
    rows = copy(personal(200), 3, 8, parts=4, mistake="halved")
    assert flagged(sitting_of(copy(rows, 8, 3, parts=4, mistake="halved"))) == []


def test_everyone_in_a_group_is_found():
    rows = personal(200, parts=6)
    for student in (1, 2, 3, 4):
        copy(rows, student, 8, parts=6)
    assert set().union(*flagged(sitting_of(rows))) == {1, 2, 3, 4, 8}


def test_a_large_class_has_one_pair_among_millions():
    assert flagged(sitting_of(copy(personal(5000), 3, 4998, parts=3))) == [{3, 4998}]

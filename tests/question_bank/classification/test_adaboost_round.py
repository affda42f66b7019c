import numpy as np
from pytest import approx
from scipy.optimize import minimize_scalar
from sklearn.metrics import zero_one_loss


def stump(x, cut, above):
    return np.array([above if value > cut else -above for value in x])


def test_the_vote_minimises_the_exponential_loss_and_leaves_the_stump_at_chance(drawn):
    for q, (missed, error, alpha, weights, next_error) in drawn("adaboost-round"):
        h = stump(q.x, *q.stump)
        assert missed == [f"$P_{{{i + 1}}}$" for i in np.flatnonzero(h != q.y)]
        assert q.weights.sum() == approx(1)
        assert error == approx(zero_one_loss(q.y, h, sample_weight=q.weights))
        assert alpha == approx(
            minimize_scalar(lambda a, D, m: D @ np.exp(-a * m), args=(q.weights, q.y * h)).x, abs=1e-6
        )
        assert weights == approx(q.weights / np.where(h == q.y, 2 * (1 - error), 2 * error))
        assert next_error == approx(zero_one_loss(q.y, stump(q.x, *q.next_stump), sample_weight=weights))


def test_working_to_four_decimals_is_close_enough(drawn):
    for q, (_, _, alpha, weights, _) in drawn("adaboost-round"):
        products = (q.weights * np.exp(-round(alpha, 4) * q.y * stump(q.x, *q.stump)).round(4)).round(4)
        assert (products / products.sum()).round(3) == approx(weights, abs=0.00099)

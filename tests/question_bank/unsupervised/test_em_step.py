import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm
from sklearn.mixture import GaussianMixture


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_keys_match_one_iteration_of_scikit_learn(drawn):
    for q, (responsibilities, totals, weights, means) in drawn("em-step"):
        start = {
            "weights_init": q.weights,
            "means_init": q.means[:, None],
            "precisions_init": np.full((2, 1, 1), 1 / 4),
        }
        model = GaussianMixture(2, max_iter=1, init_params="random", random_state=0, **start).fit(q.x[:, None])
        joint = q.weights * norm.pdf(q.x[:, None], q.means, 2)
        assert responsibilities == approx(joint[:, 0] / joint.sum(axis=1))
        assert totals == approx(4 * model.weights_)
        assert weights == approx(model.weights_)
        assert means == approx(model.means_[:, 0])


def test_working_from_the_printed_table_is_close_enough(drawn):
    for q, (responsibilities, totals, _, means) in drawn("em-step"):
        joint = (q.weights * (norm.pdf(q.x[:, None], q.means, 2) / norm.pdf(0, 0, 2)).round(4)).round(4)
        r = (joint.T / joint.sum(axis=1)).round(4)
        assert r[0].round(3) == approx(responsibilities, abs=0.00099)
        assert r.sum(axis=1).round(2) == approx(totals, abs=0.0099)
        assert (r @ q.x / r.sum(axis=1)).round(2) == approx(means, abs=0.0099)

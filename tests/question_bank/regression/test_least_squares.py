import numpy as np
from pytest import approx
from sklearn.linear_model import LinearRegression, Ridge


def test_keys_match_scikit_learn(drawn):
    for q, (means, sums, plain, ridge, predicted) in drawn("least-squares"):
        assert means == approx([np.average(q.x), np.average(q.y)])
        assert sums == approx(np.cov(q.x, q.y)[0] * (len(q.x) - 1))
        for key, model in ((plain, LinearRegression()), (ridge, Ridge(alpha=q.penalty))):
            model.fit(q.x[:, None], q.y)
            assert key == approx([*model.coef_, model.intercept_], abs=1e-9)
            assert key == approx(key.round(2), abs=1e-9)
        assert predicted == approx(model.predict([[q.new]])[0])

import numpy as np
from pytest import approx
from sklearn.decomposition import PCA


def test_keys_match_scikit_learn(drawn):
    for q, (mean, covariance, eigenvalues, direction, share, rebuilt) in drawn("pca"):
        model, first = PCA().fit(q.X), PCA(1).fit(q.X)
        assert mean == approx(model.mean_)
        assert covariance == approx(np.cov(q.X.T, bias=True))
        assert eigenvalues == approx(model.explained_variance_ * 3 / 4)
        assert abs(direction @ model.components_[0]) == approx(np.linalg.norm(direction))
        assert share == approx(model.explained_variance_ratio_[0])
        assert rebuilt == approx(first.inverse_transform(first.transform(q.X))[0], abs=1e-9)

import numpy as np
from pytest import approx
from sklearn.decomposition import PCA

from generator.sheet import Sheet
from graders.follow_through import mark_parts


def test_keys_match_scikit_learn(drawn):
    for q, (mean, covariance, eigenvalues, direction, share, rebuilt) in drawn("pca"):
        model, first = PCA().fit(q.X), PCA(1).fit(q.X)
        assert mean == approx(model.mean_)
        assert covariance == approx(np.cov(q.X.T, bias=True))
        assert eigenvalues == approx(model.explained_variance_ * 3 / 4)
        assert abs(direction @ model.components_[0]) == approx(np.linalg.norm(direction))
        assert share == approx(model.explained_variance_ratio_[0])
        assert rebuilt == approx(first.inverse_transform(first.transform(q.X))[0], abs=1e-9)


def test_a_rounded_unit_vector_of_either_sign_can_be_used_as_it_stands(drawn):
    for q, (mean, _, _, direction, _, _) in drawn("pca"):
        keys = [part.key for part in Sheet(q).run().parts]
        for sign in (1, -1):
            unit = (sign * direction / np.linalg.norm(direction)).round(2)
            answers = [key.grader.rounded() for key in keys]
            answers[3], answers[5] = unit.tolist(), (mean + (q.X[0] - mean) @ unit * unit).round(2).tolist()
            marks = mark_parts(keys, answers, {}, lambda respond, q=q: Sheet(q, respond=respond).run())
            assert [mark.status for mark in marks] == ["correct"] * 6

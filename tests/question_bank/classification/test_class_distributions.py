"""Every technique is fitted to the densities on a fine grid, and its gain in accuracy measured."""

from functools import cache

import msgspec
import numpy as np
from scipy import stats
from sklearn.linear_model import LogisticRegression

from question_bank.classification.class_distributions import Classes, Normal


def density(distribution, x):
    if isinstance(distribution, Normal):
        return stats.norm.pdf(x, distribution.mean, distribution.variance**0.5)
    return sum((low < x) & (x < high) for low, high in distribution.intervals).astype(float)


@cache
def accuracies(encoded):
    """In per cent: logistic regression's, and the best that each technique reaches."""
    classes = msgspec.json.decode(encoded, type=Classes)
    x = np.arange(-70, 70, 0.04) + 0.02
    mass = np.array([density(each, x) for each in classes])
    mass /= 2 * mass.sum(axis=1, keepdims=True)
    x, mass = x[mass.sum(axis=0) > 1e-8], mass[:, mass.sum(axis=0) > 1e-8]

    def accuracy(predicts_one):
        return 100 * np.where(predicts_one, mass[1], mass[0]).sum()

    def fitted(*features, C=1e8):
        X = np.column_stack(features)
        model = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10)
        model.fit(np.vstack([X, X]), np.repeat([0, 1], len(x)), sample_weight=mass.ravel())
        return accuracy(model.predict(X) == 1)

    means = 2 * mass @ x
    deviations = np.sqrt(2 * mass @ x**2 - means**2)
    normals = stats.norm.logpdf(x[:, None], means, deviations)
    plain, standard = fitted(x), (x - means.mean()) / deviations.mean()
    return plain, {
        "penalty": max(fitted(x, C=C) for C in (0.01, 0.3, 3, 30)),
        "standardise": fitted(standard),
        "linear-network": fitted(2 * (0.5 * x - 1) + 3),
        "affine-feature": fitted(x, 3 * x - 1, C=1e5),
        "duplicate": fitted(x, C=2e8),
        "relu-network": accuracy(mass[1] > mass[0]),
        "square-feature": fitted(standard, standard**2, C=1e6),
        "gaussian-classes": accuracy(normals[:, 1] > normals[:, 0]),
        "nearest-neighbour": 100,
        "full-tree": 100,
        "new-feature": 100 * stats.norm.cdf(0.5, scale=0.1),
    }


def test_the_verdicts_hold_with_clear_margins(drawn):
    for q, (perfect, verdicts) in drawn("class-distributions"):
        plain, best = accuracies(msgspec.json.encode(q.classes))
        assert plain > 99.999 if perfect["verdict"] else plain < 95
        assert ("do not overlap" in perfect["reason"]) == (best["relu-network"] > 99.999)
        plain, best = accuracies(msgspec.json.encode(q.later))
        for technique, verdict in zip(q.techniques, verdicts, strict=True):
            gain = best[technique] - plain
            assert gain > 6 if verdict else gain < 1, (q, technique, gain)
        assert len(set(verdicts)) == 2

import numpy as np
from pytest import approx
from sklearn.metrics import roc_auc_score, roc_curve


def test_keys_match_scikit_learn(drawn):
    for q, (rates, costs, auc, transformed) in drawn("roc-auc"):
        fpr, tpr, thresholds = roc_curve(q.y, q.scores, drop_intermediate=False)
        assert rates == approx(np.c_[tpr, fpr][np.isin(thresholds, q.thresholds)])
        prices = np.where(q.y, q.miss_cost, 1)
        assert costs == approx([prices[(q.scores >= t) != q.y].sum() for t in q.thresholds])
        assert auc == approx(roc_auc_score(q.y, q.scores))
        assert transformed == approx([roc_auc_score(q.y, q.scores**2), roc_auc_score(q.y, 1 - q.scores)])

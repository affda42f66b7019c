import numpy as np
from pytest import approx
from sklearn import metrics


def test_keys_match_scikit_learn(drawn):
    for q, (counts, scores, f1, later) in drawn("confusion-matrix"):
        data = q.actual, q.predicted
        *rates, harmonic, _ = metrics.precision_recall_fscore_support(*data, average="binary")
        assert counts == approx(metrics.confusion_matrix(*data, labels=[1, 0]))
        assert scores == approx([metrics.accuracy_score(*data), *rates])
        assert f1 == approx(harmonic)
        weights = np.where(q.actual, 1, q.factor)
        assert later == approx(
            metrics.precision_recall_fscore_support(*data, average="binary", sample_weight=weights)[:2]
        )

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression


def test_predictions_and_verdict_agree_with_scikit_learn(drawn):
    verdicts = set()
    for question, (p, labels, accuracy, judgement) in drawn("logistic-predictions"):
        X, y, model = question.X, question.y, LogisticRegression()
        model.coef_, model.intercept_, model.classes_ = question.w[None], np.array([question.b]), np.array([0, 1])
        assert np.allclose(p, model.predict_proba(X)[:, 1])
        assert set(abs(model.decision_function(X))) <= {0.5, 1, 1.5, 2, 2.5, 3, 3.5}
        assert labels == list(model.predict(X))
        assert accuracy == model.score(X, y)
        better = accuracy > DummyClassifier().fit(X, y).score(X, y)
        assert judgement["verdict"] == better
        assert "commoner" in judgement["reason"]
        assert ("beats" in judgement["reason"]) == better
        verdicts.add(better)
    assert verdicts == {True, False}

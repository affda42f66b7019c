import numpy as np
from pytest import approx
from sklearn.linear_model import Perceptron


def test_keys_match_scikit_learn(drawn):
    for q, (halfway, final, scores, correct) in drawn("perceptron"):
        model = Perceptron(shuffle=False).partial_fit(q.X, q.y, classes=[-1, 1])
        model.coef_, model.intercept_ = np.array([q.w]), np.array([q.b])
        for visited, key in ((slice(2), halfway), (slice(2, 4), final)):
            model.partial_fit(q.X[visited], q.y[visited])
            assert key == approx([*model.coef_[0], *model.intercept_])
        assert scores == approx(model.decision_function(q.X))
        assert correct == list(model.predict(q.X) == q.y)

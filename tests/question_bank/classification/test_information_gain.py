import numpy as np
from pytest import approx
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier


def test_keys_match_scikit_learn(drawn):
    for q, (before, after, gains, root, accuracy) in drawn("information-gain"):
        stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(q.X, q.y)
        information = np.array([mutual_info_score(column, q.y) for column in q.X.T]) / np.log(2)
        assert before == approx(stump.tree_.impurity[0])
        assert gains == approx(information, abs=1e-9)
        assert after == approx(before - information, abs=1e-9)
        assert root == q.attributes[stump.tree_.feature[0]]
        assert accuracy == approx(stump.score(q.X, q.y))


def test_working_from_the_printed_table_is_close_enough(drawn):
    def h(labels):
        return round(entropy([labels.mean(), 1 - labels.mean()], base=2), 3)

    for q, (_, after, gains, _, _) in drawn("information-gain"):
        left = np.array([sum(round((a == v).mean() * h(q.y[a == v]), 3) for v in (0, 1)) for a in q.X.T])
        assert left.round(2) == approx(after, abs=0.0099)
        assert (h(q.y) - left).round(2) == approx(gains, abs=0.0099)

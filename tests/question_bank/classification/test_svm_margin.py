import numpy as np
from msgspec.structs import replace
from pytest import approx, raises
from sklearn.svm import SVC

from generator.sheet import NoAnswer, Sheet


def fitted(X, y):
    model = SVC(kernel="linear", C=1e6, tol=1e-8).fit(X, y)
    return model, np.r_[model.coef_[0], model.intercept_]


def test_the_given_line_is_the_one_that_scikit_learn_finds(drawn):
    for q, (margins, support, solution, distance, changes) in drawn("svm-margin"):
        model, weights = fitted(q.X, q.y)
        assert [*solution["w"], solution["b"]] == approx(weights, abs=1e-3)
        assert solution["w"] == approx(solution["w"].round(2))
        assert margins / margins.min() == approx(q.y * model.decision_function(q.X), abs=1e-3)
        assert support == [f"$P_{{{i + 1}}}$" for i in sorted(model.support_)]
        assert distance == approx(1 / np.linalg.norm(model.coef_), abs=1e-3)
        _, retrained = fitted([*q.X, q.new], [*q.y, *model.predict([q.new])])
        assert changes["verdict"] == (retrained != approx(weights, abs=1e-3))


def test_a_pinned_line_must_have_the_widest_margin(drawn):
    for q, _ in drawn("svm-margin"):
        with raises(NoAnswer, match="wider margin"):
            Sheet(replace(q, line=q.line + np.array([0, 0, 1]))).run()

import numpy as np
from pytest import approx
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import ParameterGrid, PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor


def test_keys_match_scikit_learn(drawn):
    for q, (constant, neighbour, means, chosen, fits) in drawn("cross-validation"):
        errors = [
            -cross_val_score(model, q.x[:, None], q.y, cv=PredefinedSplit(q.folds), scoring="neg_mean_squared_error")
            for model in (DummyRegressor(), KNeighborsRegressor(1))
        ]
        assert constant == approx(errors[0])
        assert neighbour == approx(errors[1])
        assert means == approx(np.mean(errors, axis=1))
        assert chosen == ("Constant model" if sum(errors[0]) < sum(errors[1]) else "Neighbour model")
        assert fits - 1 == len(
            ParameterGrid({"a": range(q.grid[0]), "b": range(q.grid[1]), "k": range(q.search_folds)})
        )

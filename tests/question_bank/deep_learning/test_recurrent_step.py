import numpy as np
from pytest import approx
from sklearn.neural_network import MLPRegressor


def test_each_step_is_a_tanh_layer_on_the_state_and_the_input(drawn):
    cell = MLPRegressor(hidden_layer_sizes=[2], activation="tanh").partial_fit([[0, 0, 0]], [[0, 0, 0]])
    for q, (a1, h1, a2, h2, y, _) in drawn("recurrent-step"):
        cell.coefs_ = [np.vstack([q.W.T, q.u]), np.column_stack([np.eye(2), q.v])]
        cell.intercepts_ = [q.b, np.zeros(3)]
        first = cell.predict([[*q.h0, q.x[0]]])[0]
        second = cell.predict([[*first[:2], q.x[1]]])[0]
        assert np.r_[h1, h2, y] == approx(np.r_[first[:2], second])
        assert np.r_[a1, a2] == approx(np.arctanh(np.r_[first[:2], second[:2]]))


def test_the_count_is_that_of_one_such_cell(drawn):
    for q, keys in drawn("recurrent-step"):
        inputs, hidden, outputs = q.sizes
        cell = MLPRegressor(hidden_layer_sizes=[hidden]).partial_fit([[0] * (hidden + inputs)], [[0] * outputs])
        assert keys[-1] == sum(array.size for array in cell.coefs_ + cell.intercepts_)

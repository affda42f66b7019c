import numpy as np
from pytest import approx
from scipy.optimize import approx_fprime
from sklearn.neural_network import MLPRegressor

from generator.sheet import Sheet
from graders.follow_through import mark_parts
from question_bank.deep_learning.backpropagation import Backpropagation


def loss(parameters, q):
    W, b, v, c = np.split(parameters, [6, 9, 12])
    return (v @ np.clip(W.reshape(3, 2) @ q.x + b, 0, None) + c[0] - q.t) ** 2 / 2


def test_gradients_match_finite_differences(drawn):
    for q, (_, _, top, dz, dW) in drawn("backpropagation"):
        slopes = approx_fprime(np.r_[q.W.ravel(), q.b, q.v, q.c], loss, 1e-7, q)
        # The gradient for z is the one for b.
        assert np.r_[dW.ravel(), dz, top["v"], top["c"]] == approx(slopes, abs=1e-4)


def test_the_forward_pass_matches_scikit_learn(drawn):
    network = MLPRegressor(hidden_layer_sizes=[3]).partial_fit([[0, 0]], [0])
    for q, (z, y, *_) in drawn("backpropagation"):
        network.coefs_, network.intercepts_ = [q.W.T, q.v[:, None]], [q.b, np.array([q.c])]
        assert y == approx(network.predict([q.x])[0])
        assert z == approx(q.x @ q.W.T + q.b)
        assert sorted(np.sign(z)) == [-1, 1, 1]


def test_a_forgotten_relu_is_carried_into_the_gradient_for_v():
    question = Backpropagation(np.array([1, 2]), np.eye(2), np.array([-3, 1]), np.array([2, 3]), 1, 4)
    keys = [part.key for part in Sheet(question).run().parts]
    answers = [[-2, 3], 6, {"v": [-4, 6], "c": 2}, "", ""]
    marks = mark_parts(keys, answers, {}, lambda respond: Sheet(question, respond=respond).run())
    assert marks[1].mistake == "no-relu"
    assert marks[2].status == "carried"

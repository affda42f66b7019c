from pytest import approx
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer


def test_momentum_matches_scikit_learn(drawn):
    for q, (v2, w2, *_) in drawn("momentum-adam"):
        weights = [q.w0.copy()]
        optimiser = SGDOptimizer(weights, q.eta, momentum=q.mu, nesterov=False)
        for gradient in (q.g1, q.g2):
            optimiser.update_params(weights, [gradient])
        assert w2 == approx(weights[0])
        # Its velocity includes the learning rate and the minus sign.
        assert -q.eta * v2 == approx(optimiser.velocities[0])


def test_adam_matches_scikit_learn(drawn):
    for q, (_, _, w1, moments, w2) in drawn("momentum-adam"):
        weights = [q.w0.copy()]
        optimiser = AdamOptimizer(weights, q.eta, q.beta1, q.beta2, epsilon=0)
        for gradient, key in ((q.g1, w1), (q.g2, w2)):
            optimiser.update_params(weights, [gradient])
            assert key == approx(weights[0])
        assert moments["m"] == approx(optimiser.ms[0])
        assert moments["s"] == approx(optimiser.vs[0])

import numpy as np
from pytest import approx
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax
from sklearn.metrics import log_loss


def test_keys_match_scipy_and_finite_differences(drawn):
    for q, (z, p, loss, dz, dW) in drawn("softmax-cross-entropy"):
        assert z == approx(np.einsum("ij,j", q.W, q.x) + q.b)
        assert p == approx(softmax(z))
        assert loss == approx(log_loss([q.true_class], [p], labels=[1, 2, 3]))

        def of_logits(logits, q=q):
            return -log_softmax(logits)[q.true_class - 1]

        def of_weights(weights, q=q):
            return of_logits(weights.reshape(3, 2) @ q.x + q.b, q)

        assert dz == approx(approx_fprime(z, of_logits), abs=1e-5)
        assert dW.ravel() == approx(approx_fprime(q.W.ravel(), of_weights), abs=1e-5)

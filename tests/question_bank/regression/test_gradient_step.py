import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.metrics import mean_squared_error


def loss(parameters, question):
    return mean_squared_error(question.y, question.X @ parameters[:-1] + parameters[-1])


@pytest.mark.parametrize("features", [2, 3, 6])
def test_the_step_agrees_with_finite_differences(drawn, features):
    for question, (predicted, error, gradient, new) in drawn("gradient-step", features=features):
        start = np.append(question.w, question.b)
        assert np.allclose([error, mean_squared_error(question.y, predicted)], loss(start, question))
        slope = approx_fprime(start, loss, 1e-7, question)
        assert np.allclose([*gradient["w"], gradient["b"]], slope, atol=1e-4)
        assert np.allclose([*new["w"], new["b"]], start - question.eta * slope, atol=1e-4)
        assert np.allclose(new["w"], new["w"].round(2))

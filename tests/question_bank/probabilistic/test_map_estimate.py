from itertools import count

import numpy as np
from pytest import approx
from scipy.stats import beta, binom

THETA = np.linspace(0, 1, 10_001)


def test_keys_match_bayes_rule_on_a_grid(drawn):
    for q, (estimate, (a, b), peak, chance, needed) in drawn("map-estimate"):
        likelihood = binom.pmf(q.tosses.count("H"), len(q.tosses), THETA)
        posterior = likelihood * beta.pdf(THETA, q.a, q.b)
        posterior /= np.trapezoid(posterior, THETA)
        assert estimate == approx(THETA[likelihood.argmax()], abs=1e-4)
        assert np.allclose(posterior, beta.pdf(THETA, a, b))
        assert peak == approx(THETA[posterior.argmax()], abs=1e-4)
        assert chance == approx(np.trapezoid(THETA * posterior, THETA))
        assert needed == next(k for k in count() if THETA[(posterior * THETA**k).argmax()] > 0.7499)

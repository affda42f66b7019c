from itertools import product

import numpy as np
from pytest import approx


def best_return(q, state, action):
    """The expected return of two steps that start with this action, under the best of all plans for the second."""
    return max(
        sum(
            chance * (q.rewards[state, action] + q.gamma * q.rewards[landed, plan[landed]])
            for landed, chance in enumerate(q.transitions[state, action])
        )
        for plan in product(range(2), repeat=3)
    )


def test_keys_match_the_best_of_all_two_step_plans(drawn):
    for q, (V1, Q2, V2, policy) in drawn("value-iteration"):
        returns = np.array([[best_return(q, state, action) for action in range(2)] for state in range(3)])
        assert q.transitions.sum(axis=2) == approx(np.ones((3, 2)))
        assert list(V1) == [max(row) for row in q.rewards]
        assert approx(returns) == Q2
        assert approx(returns.max(axis=1)) == V2
        assert policy == ["walk" if walk > jump else "jump" for walk, jump in returns]
        assert approx(Q2.round(2)) == Q2

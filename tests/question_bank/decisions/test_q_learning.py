from fractions import Fraction

from pytest import approx


def test_keys_match_running_averages_in_exact_arithmetic(drawn):
    for q, (*updates, sarsa, chance) in drawn("q-learning"):
        alpha, gamma = Fraction(str(q.alpha)), Fraction(str(q.gamma))
        table = {state: [Fraction(value) for value in row] for state, row in enumerate(q.Q)} | {"end": [0]}
        landed = [state for state, _ in q.steps[1:]] + ["end"]
        for (state, action), reward, after, key in zip(q.steps, q.rewards, landed, updates, strict=True):
            table[state][action] = (1 - alpha) * table[state][action] + alpha * (reward + gamma * max(table[after]))
            assert key == approx(float(table[state][action]))
            assert (100 * table[state][action]).denominator == 1
        assert sarsa == approx((1 - q.alpha) * q.Q[q.steps[0]] + q.alpha * (q.rewards[0] + q.gamma * q.Q[q.steps[1]]))

        # Sixty equally likely outcomes: a share epsilon of them explore, spread evenly over the actions.
        values, exploring = table[q.steps[0][0]], round(60 * q.epsilon)
        outcomes = [i % 3 if i < exploring else values.index(max(values)) for i in range(60)]
        assert chance == approx(outcomes.count(q.asked) / 60)

"""Two sweeps of value iteration on a small Markov decision process."""

from itertools import product
from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Labels, Matrix, Mistake, Vector

AVERAGED = Mistake("mean-for-max", "This averages over the actions. Value iteration takes the best one.", credit=0.25)
NO_DISCOUNT = Mistake("no-discount", "The discount factor is missing.", credit=0.5)
DISCOUNTED_REWARD = Mistake("discounted-reward", "Only the next state's value is discounted, not the reward.", 0.5)
OWN_VALUE = Mistake("own-value", "This uses the value of the state itself, not of the next states.", credit=0.25)
SHORT_SIGHTED = Mistake("best-reward", "This takes the best reward now, and ignores where the actions lead.")

_STATES, _ACTIONS = ["A", "B", "C"], ["walk", "jump"]


class ValueIteration(Question):
    """Two sweeps of value iteration over three states, and the greedy policy."""

    #: By state and action; the transitions also by next state.
    rewards: Array
    transitions: Array
    gamma: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        # The states differ more than the actions do, so that it pays to look ahead.
        levels = dice.shuffled([dice.integer(-2, -1), dice.integer(2, 4), dice.integer(6, 9)])
        rewards = np.array([dice.shuffled([level, level - dice.integer(1, 2)]) for level in levels])
        transitions = np.zeros((3, 2, 3))
        for state in range(3):
            transitions[state, 0, dice.choice({0, 1, 2} - {state})] = 1
            tenths = dice.choice([6, 7, 8, 9])
            transitions[state, 1, dice.sample(range(3), 2)] = tenths / 10, (10 - tenths) / 10
        return cls(rewards, transitions, dice.choice([0.5, 0.8, 0.9]))

    def solve(self, s: Sheet) -> None:
        R, P, gamma = self.rewards, self.transitions, self.gamma
        s.say(
            r"""A robot moves between the platforms A, B and C, and never stops. It gets the reward $R(s, a)$ as soon as
            it acts, and discounts by $\gamma = <<gamma>>$. Value iteration starts from $V_0 = 0$ in every state, and
            computes all of $V_{k+1}$ from $V_k$. The table gives the rewards and the probability of each next state."""
        )
        pairs = list(product(range(len(_STATES)), range(len(_ACTIONS))))
        header = ["State $s$", "Action $a$", "$R(s, a)$", *(f"To {state}" for state in _STATES)]
        s.say(lambda: table([(_STATES[i], _ACTIONS[a], R[i, a], *P[i, a]) for i, a in pairs], header))

        s.work("As $V_0 = 0$, only the reward counts.")
        V1 = _ask_values(s, 1, R)

        ahead = P @ V1
        Q = s.ask(
            """Compute $Q_2(s, a)$, the value of taking action $a$ in state $s$ when the next state is worth $V_1$.""",
            Matrix(R + gamma * ahead, rows=_STATES, columns=_ACTIONS),
            mistakes={
                NO_DISCOUNT: R + ahead,
                DISCOUNTED_REWARD: gamma * (R + ahead),
                OWN_VALUE: R + gamma * V1[:, None],
            },
            points=3,
            space=4,
        )
        s.work(r"$$Q_2(s, a) = R(s, a) + \gamma \sum_{s'} P(s' \mid s, a)\, V_1(s')$$")
        for i, a in pairs:
            reached = P[i, a] > 0
            s.work(
                r"$Q_2(\text{<<state>>}, \text{<<action>>}) = <<r>> + <<gamma>> \cdot (<<dot(p, v)>>) = <<q>>$",
                state=_STATES[i],
                action=_ACTIONS[a],
                r=R[i, a],
                p=P[i, a, reached],
                v=V1[reached],
                q=Q[i, a],
            )

        _ask_values(s, 2, Q)

        greedy = [[_ACTIONS[a] for a in np.flatnonzero(row > row.max() - 1e-9)] for row in Q]
        policy, *ties = map(list, product(*greedy))
        s.prefer(np.ptp(Q, axis=1).min() > 0.05 and len(set(policy)) > 1, "two actions tie, or one is always best")
        s.ask(
            "Give the policy that is greedy with respect to $Q_2$.",
            Labels(policy, _ACTIONS, _STATES),
            also=ties,
            mistakes={SHORT_SIGHTED: [_ACTIONS[a] for a in R.argmax(axis=1)]},
            space=0,
        )
        s.work("In each state, take the action with the larger $Q_2$.")


def _ask_values(s: Sheet, sweep: int, Q: Array) -> Array:
    values: Array = s.ask(
        "Compute $V_<<k>>$.",
        Vector(Q.max(axis=1), entries=_STATES),
        mistakes={AVERAGED: Q.mean(axis=1)},
        space=1,
        k=sweep,
    )
    for state, row, value in zip(_STATES, Q, values, strict=True):
        s.work(r"$V_<<k>>(\text{<<state>>}) = \max <<q|row>> = <<v>>$", k=sweep, state=state, q=row, v=value)
    return values

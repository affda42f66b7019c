"""Q-learning over one short episode, compared with SARSA."""

from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Mistake, Number

NO_DISCOUNT = Mistake("no-discount", "The discount factor is missing from the target.", credit=0.5)
TARGET_ONLY = Mistake("target-only", "This is the target. The value moves only a share alpha of the way to it.", 0.25)
NO_DIFFERENCE = Mistake("old-value-not-subtracted", "The step is alpha times the target minus the old value.", 0.25)
ON_POLICY = Mistake("next-action-taken", "This uses the action taken next, as SARSA does, not the best one.", 0.5)
OFF_POLICY = Mistake("best-next-action", "This uses the best next action, as Q-learning does, not the one taken.", 0.25)
STALE = Mistake("stale-table", "This uses the table from before the episode; an entry has changed since.", credit=0.5)
OTHERS_ONLY = Mistake("explores-others-only", "The random choice is among all actions, the greedy one too.", 0.5)

_STATES, _ACTIONS = ["A", "B"], ["left", "right", "wait"]


class QLearning(Question):
    """Three Q-learning updates along an episode, one SARSA update, and an epsilon-greedy choice."""

    title = "Q-learning"

    Q: Array
    #: The state and the action of each step, as indices. The last step ends the episode.
    steps: list[tuple[int, int]]
    rewards: list[int]
    alpha: float
    gamma: float
    epsilon: float
    asked: int

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        # Alpha times gamma has one decimal, so that no value has more than two.
        alpha, gamma = dice.choice([(0.5, 0.8), (0.5, 0.6), (0.2, 0.5), (0.4, 0.5), (0.6, 0.5)])
        Q = np.array([dice.sample(range(1, 10), 3) for _ in _STATES])
        here, there = dice.shuffled([0, 1])
        # The first update feeds the second, and the agent explores after it, so SARSA would differ.
        actions = [Q[here].argmax(), dice.choice(Q[there].argsort()[:2]), dice.choice(Q[here].argsort()[:2])]
        steps = [(state, int(action)) for state, action in zip((here, there, here), actions, strict=True)]
        rewards = [dice.integer(2, 8), dice.integer(-4, 4, nonzero=True), dice.choice([-10, -5, 10, 15, 20])]
        return cls(Q, steps, rewards, alpha, gamma, dice.choice([0.15, 0.3, 0.45, 0.6]), dice.choice(actions[::2]))

    def solve(self, s: Sheet) -> None:
        s.say(
            r"""An agent learns by Q-learning, with the learning rate $\alpha = <<alpha>>$ and the discount factor
            $\gamma = <<gamma>>$. Its table of $Q(s, a)$ starts as:"""
        )
        s.say(lambda: table([(state, *row) for state, row in zip(_STATES, self.Q, strict=True)], ["State", *_ACTIONS]))
        s.say("It plays this episode, and updates the table after each step. The terminal state has the value 0.")
        states, actions = [_STATES[i] for i, _ in self.steps], [_ACTIONS[a] for _, a in self.steps]
        episode = zip(range(1, len(states) + 1), states, actions, self.rewards, [*states[1:], "terminal"], strict=True)
        s.say(lambda: table(episode, ["Step", "State", "Action", "Reward", "Next state"]))

        Q = self.Q.copy()
        s.work(r"$$Q(s, a) \leftarrow Q(s, a) + \alpha \left(r + \gamma \max_{a'} Q(s', a') - Q(s, a)\right)$$")
        for t, step in enumerate(self.steps):
            best, others, why = 0.0, {}, "The episode ends here, so the target is the reward alone."
            if t + 1 < len(self.steps):
                following = self.steps[t + 1]
                best, why = Q[following[0]].max(), f"The best value in state {states[t + 1]} is now $<<ahead>>$."
                others = {ON_POLICY: Q[following]} | ({STALE: self.Q[following[0]].max()} if t else {})
            prompt = f"Give {self._entry(t)} after the update of step {t + 1}."
            Q[step] = self._ask_update(s, prompt, why, t, Q[step], best, others)

        first, second = self.steps[:2]
        prompt = f"Apply SARSA instead, to the initial table and the same episode. Give {self._entry(0)} after step 1."
        why = f"SARSA looks ahead to the action that is taken next, {self._entry(1)}, not to the best one."
        self._ask_update(s, prompt, why, 0, self.Q[first], self.Q[second], {OFF_POLICY: self.Q[second[0]].max()})

        self._ask_exploration(s, Q[first[0]], states[0])

    def _entry(self, t: int) -> str:
        state, action = self.steps[t]
        return rf"$Q(\text{{{_STATES[state]}}}, \text{{{_ACTIONS[action]}}})$"

    def _ask_update(
        self, s: Sheet, prompt: str, why: str, t: int, old: float, ahead: float, others: dict[Mistake, float]
    ) -> float:
        """`ahead` is the value that the update looks ahead to, and `others` has what each mistake takes for it."""
        alpha, gamma, reward = self.alpha, self.gamma, self.rewards[t]

        def updated(future: float) -> float:
            return old + alpha * (reward + future - old)

        target = reward + gamma * ahead
        mistakes = {mistake: updated(gamma * value) for mistake, value in others.items()}
        mistakes |= {TARGET_ONLY: target, NO_DIFFERENCE: old + alpha * target}
        if ahead:
            mistakes[NO_DISCOUNT] = updated(ahead)
        new: float = s.ask(prompt, Number(updated(gamma * ahead)), mistakes=mistakes, space=1.5)
        s.work(why, ahead=ahead)
        s.work(
            r"$$<<old>> + <<alpha>> \cdot (<<r>> + <<gamma>> \cdot <<ahead>> - <<old>>) = <<new>>$$",
            old=old,
            r=reward,
            ahead=ahead,
            new=new,
        )
        return new

    def _ask_exploration(self, s: Sheet, values: Array, state: str) -> None:
        greedy, n = values > values.max() - 1e-9, len(values)
        s.prefer(greedy.sum() == 1, "two actions tie")
        share = greedy[self.asked] / greedy.sum()
        chance = s.ask(
            r"""Take the table after the three Q-learning updates. In state <<state>>, with probability
            $\epsilon = <<epsilon>>$ the agent picks uniformly among all <<n>> actions; otherwise it acts greedily.
            What is the probability that it chooses *<<action>>*?""",
            Number(self.epsilon / n + (1 - self.epsilon) * share),
            mistakes={OTHERS_ONLY: (1 - self.epsilon) * share if share else self.epsilon / (n - 1)},
            space=1,
            state=state,
            action=_ACTIONS[self.asked],
            n=n,
        )
        s.work(
            r"""The values in state <<state>> are now $<<values|row>>$, so *<<action>>* is
            <<"" if share else "not ">>greedy. Its probability is
            $$<<epsilon>> / <<n>><% if share %> + <<(1 - epsilon) * share>><% endif %> = <<chance>>$$""",
            state=state,
            values=values,
            action=_ACTIONS[self.asked],
            share=share,
            n=n,
            chance=chance,
        )

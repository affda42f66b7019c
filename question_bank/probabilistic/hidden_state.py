"""A story with a hidden state that never changes, as a hidden Markov model."""

from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from typing import Literal, NamedTuple, Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import HMM, Choice, Mistake, Vector

StoryName = Literal["coins", "bags", "machines", "spinners"]
Three = tuple[float, float, float]
Weights = tuple[int, int, int]

NO_NOISE = Mistake("no-noise", "The emissions leave out that an outcome is sometimes recorded wrongly.", credit=0.5)
TRUE_OUTCOME = Mistake(
    "true-outcome", "These are the chances of the true outcome, not of what is recorded.", credit=0.5
)
PRIOR = Mistake("prior-prediction", "This is the prediction before any observation. The run changes the belief.")


class Story(NamedTuple):
    owner: str
    thing: str
    use: str
    outcomes: tuple[str, str]
    gives: str


STORIES: dict[StoryName, Story] = {
    "coins": Story("A street performer", "coin", "tosses it", ("heads", "tails"), "lands heads"),
    "bags": Story("A quiz host", "bag", "draws a ball from it and puts the ball back", ("red", "blue"), "gives red"),
    "machines": Story("A workshop", "machine", "makes one part on it", ("good", "faulty"), "makes a good part"),
    "spinners": Story("A fairground stall", "spinner", "spins it", ("win", "loss"), "shows a win"),
}
#: The chance of the first outcome for each type, with the error rates that keep every emission to two decimals.
_CHANCES: dict[Three, list[tuple[float, float]]] = {
    (0, 0.5, 1): [(0.1, 0.1), (0.2, 0.2), (0.2, 0), (0, 0.2)],
    (0.2, 0.6, 1): [(0.1, 0.1), (0.05, 0.05), (0.1, 0), (0.25, 0)],
    (0, 0.4, 0.8): [(0.1, 0.1), (0.05, 0.05), (0, 0.1), (0, 0.25)],
    (0.1, 0.5, 0.9): [(0.1, 0.1), (0.2, 0.2), (0.1, 0), (0, 0.1)],
}
_SHARES: list[Weights] = [(1, 1, 1), (1, 2, 1), (2, 1, 1), (1, 1, 2), (2, 1, 2)]
_SHARES += [(1, 1, 4), (4, 1, 1), (1, 3, 6), (6, 3, 1)]
_STOCKS: list[Weights] = [(2, 1, 2), (2, 2, 2), (3, 1, 2), (2, 1, 3), (2, 2, 6), (6, 2, 2), (2, 1, 7), (7, 1, 2)]
_LENGTH = 4
#: A difference in a probability that an answer to two decimals shows.
_NOTICEABLE = 0.015


class State(NamedTuple):
    """The pairs of types that behave alike, their prior, and the chance of the first outcome: true, and as recorded."""

    pairs: list[str]
    prior: Fraction
    true: float
    seen: float


class HiddenState(Question):
    """Model a story as a hidden Markov model, compare two sequences, and predict after a long run."""

    title = "Hidden Markov models"

    story: StoryName
    #: For each type, the chance of the first outcome, and its share or, with `from_stock`, its number.
    chances: Three
    weights: Weights
    from_stock: bool
    #: How often the first and the second outcome are recorded as the other.
    errors: tuple[float, float]
    #: Outcomes are numbered 0 and 1.
    sequences: tuple[list[int], list[int]]
    run_outcome: Literal[0, 1]
    run_length: int

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        chances, from_stock = dice.choice(_CHANCES), dice.chance(0.4)
        weights, errors = dice.choice(_STOCKS if from_stock else _SHARES), dice.choice(_CHANCES[chances])
        setting = chances, weights, from_stock, errors
        states, pairs = _states(*setting), _telling_pairs(*setting)
        dice.prefer(pairs, "no two sequences differ clearly")
        counts = dice.shuffled(dice.choice(pairs))
        first, second = (dice.shuffled([0] * k + [1] * (_LENGTH - k)) for k in counts)
        # The run points to a state in which the recording errors show, and is so long that no other is left.
        ends: dict[Literal[0, 1], tuple[State, State]] = {0: (states[-1], states[-2]), 1: (states[0], states[1])}
        outcome = dice.choice(each for each, (best, _) in ends.items() if abs(best.true - best.seen) > _NOTICEABLE)
        best, rival = ends[outcome]
        odds, ratio = float(rival.prior / best.prior), (rival.seen - outcome) / (best.seen - outcome)
        length = next(n for n in range(20, 500, 10) if odds * ratio**n < 0.01)
        return cls(dice.choice(STORIES), chances, weights, from_stock, errors, (first, second), outcome, length)

    def solve(self, s: Sheet) -> None:
        story, states = STORIES[self.story], _states(self.chances, self.weights, self.from_stock, self.errors)
        pairing = "from a stock" if self.from_stock else "independent"
        s.variant(f"{pairing}, {'two' if all(self.errors) else 'one'}-way errors")
        self._tell(s, story)
        true = HMM(_parameters(states, [state.seen for state in states]), list(story.outcomes))
        model = s.ask(
            r"""Describe what you record as a hidden Markov model: give the prior $\pi$, the transition matrix $A$ and
            the emission matrix $\varphi$. Choose the states with care.""",
            true,
            mistakes={NO_NOISE: _parameters(states, [state.true for state in states])} if any(self.errors) else {},
            points=4,
            space=7,
        )
        s.work(
            r"""What stays hidden is the pair of types. It never changes, so $A = I$. A pair of different types can
            arise in two orders, so (1, 2) has the prior $2 \cdot \frac{<<weights[0]>>}{<<total>>} \cdot
            \frac{<<weights[1]>>}{<<total - from_stock>>}$. Each <<thing>> is used half the time, so the true chance $p$
            of "<<first>>" is the mean of the two types' chances. You record "<<first>>" with probability
            $q = <<linear([1 - errors[0], errors[1]], ['p', '(1 - p)'])>>$. Pairs with the same $q$ can share
            a state.""",
            total=sum(self.weights),
            thing=story.thing,
            first=story.outcomes[0],
        )
        rows = [(" or ".join(state.pairs), state.prior, state.true, state.seen, 1 - state.seen) for state in states]
        s.work(lambda: table(rows, ["Types", r"$\pi$", "$p$", "$q$", "$1 - q$"]))
        # The reasons offered, and going by the likeliest state alone, fit only a state that stays as it is.
        stays = np.array_equal(model["A"], np.eye(len(model["pi"])))
        self._compare(s, story, model if stays else true.value())
        self._predict(s, story, states, model, stays)

    def _tell(self, s: Sheet, story: Story) -> None:
        s.say(
            """<<story.owner>> has two <<story.thing>>s. You know neither one's type, only that
            <% if from_stock %>the two were taken at random, without replacement, from the stock in the table.
            <% else %>each got its type independently, with the probabilities in the table.<% endif %>""",
            story=story,
        )
        shares = self.weights if self.from_stock else [Fraction(weight, sum(self.weights)) for weight in self.weights]
        rows = [["Number in stock" if self.from_stock else "Probability of the type", *shares]]
        s.say(lambda: table([*rows, [f"Probability that it {story.gives}", *self.chances]], ["Type", "1", "2", "3"]))
        s.say(
            """At every step someone picks one of the same two <<story.thing>>s, each with probability $1/2$ and out of
            your sight, and <<story.use>>. You record the outcome, "<<names[0]>>" or "<<names[1]>>".
            <% if errors[0] == errors[1] %>At each step, with probability $<<errors[0]>>$, you record the opposite of
            what happened.<% else %><% for i in (0, 1) %>A true "<<names[i]>>" is <% if errors[i] %>recorded as
            "<<names[1 - i]>>" with probability $<<errors[i]>>$<% else %>always recorded correctly<% endif %>.
            <% endfor %><% endif %>""",
            story=story,
            names=story.outcomes,
        )

    def _compare(self, s: Sheet, story: Story, model: dict[str, Array]) -> None:
        terms = [(model["pi"] * model["phi"][:, sequence].prod(axis=1)).tolist() for sequence in self.sequences]
        a, b = map(sum, terms)
        verdict = 2 if abs(a - b) < 1e-12 else int(b > a)
        verdicts = ["Sequence A", "Sequence B", "They are equally likely"]
        results = ["gives more for A", "gives more for B", "gives the same for both"]
        ways = [
            "The steps are independent given the state. Multiplying over steps, then averaging over states,",
            "The steps are independent of each other. Averaging over states, then multiplying over steps,",
        ]
        reasons = [f"{way} {result}." for way in ways for result in results]
        s.reasoned(
            """Which are you more likely to record in the first <<len(sequences[0])>> steps: sequence A, (<<a>>), or
            sequence B, (<<b>>)? Why? A rough estimate is enough.""",
            Choice(verdicts[verdict], verdicts),
            reasons.pop(verdict),
            reasons,
            look_for=["Sums over the hidden states, in place of treating the steps as independent."],
            points=2,
            space=6,
            a=", ".join(story.outcomes[outcome] for outcome in self.sequences[0]),
            b=", ".join(story.outcomes[outcome] for outcome in self.sequences[1]),
        )
        s.work("The steps share one state, so multiply within each state first. Rough values are enough.")
        for name, sequence, each in zip("AB", self.sequences, terms, strict=True):
            powers = zip(("q_s", "(1 - q_s)"), (sequence.count(0), sequence.count(1)), strict=True)
            s.work(
                r"$P(\text{<<name>>}) = \sum_s \pi_s <<product>> \approx <<each|terms>> \approx <<total>>$",
                name=name,
                product=" ".join(f"{base}^{{{power}}}" if power > 1 else base for base, power in powers if power),
                each=[round(term, 3) for term in each],
                total=round(sum(each), 3),
            )

    def _predict(self, s: Sheet, story: Story, states: tuple[State, ...], model: dict[str, Array], stays: bool) -> None:
        outcome = self.run_outcome
        belief = model["pi"] @ np.linalg.matrix_power(model["phi"][:, [outcome]] * model["A"], self.run_length)
        s.require(belief.sum() > 0, "the model cannot produce the run")
        prediction = belief @ model["phi"] / belief.sum()
        likeliest = model["phi"][model["phi"][:, outcome].argmax()]
        best = max(states, key=lambda state: state.seen * (-1 if outcome else 1))
        s.ask(
            """Your first <<run_length>> records are all "<<name>>". With what probability do you record each outcome
            from now on? You may neglect whatever these records make very unlikely.""",
            Vector(prediction, entries=list(story.outcomes)),
            also=[likeliest] if stays else [],
            mistakes={
                PRIOR: model["pi"] @ model["phi"],
                **({TRUE_OUTCOME: [best.true, 1 - best.true]} if abs(best.true - best.seen) > _NOTICEABLE else {}),
            },
            space=1.5,
            name=story.outcomes[outcome],
        )
        s.work(
            r"""The belief in a state is now proportional to
            $\pi_s <<'(1 - q_s)' if run_outcome else 'q_s'>>^{<<run_length>>}$.
            The pair of types <<pairs>> takes <<share>>% of it. The state does not change, so its emissions
            $<<row|row>>$ are the prediction. Weighting all states by their belief gives $<<prediction|row>>$.""",
            pairs=best.pairs[0],
            share=round(100 * belief.max() / belief.sum(), 1),
            row=likeliest,
            prediction=prediction,
        )


@lru_cache(maxsize=1024)
def _states(chances: Three, weights: Weights, from_stock: bool, errors: tuple[float, float]) -> tuple[State, ...]:
    total, states = sum(weights), dict[float, State]()
    for i, j in combinations_with_replacement(range(3), 2):
        ways = 2 * weights[i] * weights[j] if i != j else weights[i] * (weights[i] - from_stock)
        if prior := Fraction(ways, total * (total - from_stock)):
            true = round((chances[i] + chances[j]) / 2, 10)
            old = states.get(
                true, State([], Fraction(0), true, round(true * (1 - errors[0]) + (1 - true) * errors[1], 10))
            )
            states[true] = old._replace(pairs=[*old.pairs, f"({i + 1}, {j + 1})"], prior=old.prior + prior)
    return tuple(states[true] for true in sorted(states))


@cache
def _telling_pairs(
    chances: Three, weights: Weights, from_stock: bool, errors: tuple[float, float]
) -> list[tuple[int, int]]:
    """A constant and a mixed sequence, as counts of the first outcome, of which one is over twice as likely.

    The constant one may win only where independent steps would not make it win, so no rule of thumb always works.
    """
    states = [(float(state.prior), state.seen) for state in _states(chances, weights, from_stock, errors)]
    mean, counts = sum(prior * q for prior, q in states), range(_LENGTH + 1)
    exact, independent = (
        [sum(prior * q**k * (1 - q) ** (_LENGTH - k) for prior, q in mixture) for k in counts]
        for mixture in (states, [(1.0, mean)])
    )
    return [
        (constant, mixed)
        for constant, mixed in product((0, _LENGTH), counts[1:-1])
        if exact[mixed] > 2 * exact[constant]
        or (exact[constant] > 2 * exact[mixed] and independent[constant] < independent[mixed] + 1e-12)
    ]


@cache
def _identity(size: int) -> list[list[int]]:
    return [[int(i == j) for j in range(size)] for i in range(size)]


def _parameters(states: tuple[State, ...], chances: list[float]) -> dict[str, object]:
    return {"pi": [state.prior for state in states], "A": _identity(len(states)), "phi": [[q, 1 - q] for q in chances]}

"""Multinomial naive Bayes."""

from typing import Self

import numpy as np

from generator import Dice, Question, Sheet, table
from graders import Choice, Matrix, Mistake, Number, Vector

TOPICS = [
    (["spam", "genuine"], ["offer", "free", "meeting", "today", "link", "invoice"]),
    (["sport", "politics"], ["match", "vote", "win", "leader", "race", "crowd"]),
    (["praise", "complaint"], ["fast", "late", "price", "staff", "parcel", "again"]),
]

EQUAL_PRIORS = Mistake("equal-priors", "The priors are the shares of the training messages, which are not equal.")
BY_WORDS = Mistake("priors-by-words", "The priors count messages, not words.", credit=0.25)
UNSMOOTHED = Mistake("no-smoothing", "These are the plain relative frequencies, with no smoothing.", credit=0.25)
HALF_SMOOTHED = Mistake("denominator", "Adding 1 to each count adds the vocabulary's size to the total.", credit=0.5)
NO_PRIOR = Mistake("no-prior", "The prior of the class is missing from the product.", credit=0.5)
ONCE = Mistake("repeat-dropped", "A word that occurs twice gives its factor twice.", credit=0.5)
JOINT = Mistake("not-normalised", "This is the joint probability. Divide it by the sum over both classes.")


class NaiveBayes(Question):
    """Multinomial naive Bayes with add-one smoothing, from five short messages to a posterior."""

    title = "Naive Bayes"

    classes: list[str]
    vocabulary: list[str]
    messages: list[list[str]]
    labels: list[str]
    new: list[str]

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        classes, words = dice.choice(TOPICS)
        vocabulary, (common, rare) = sorted(dice.sample(words, 4)), dice.shuffled(classes)
        # With 12 and 6 words the smoothed totals are 16 and 10, so every probability is a short decimal.
        training = []
        for label, count, length in ((common, 3, 4), (rare, 2, 3)):
            used = dice.sample(vocabulary, dice.choice([3, 3, 4]))
            text = dice.shuffled(used + [dice.choice(used) for _ in range(count * length - len(used))])
            training += [(text[start::count], label) for start in range(count)]
        messages, labels = zip(*dice.shuffled(training), strict=True)
        dice.prefer(len({word for message in messages for word in message}) == 4, "a word is never used")
        twice, once = dice.sample(vocabulary, 2)
        return cls(classes, vocabulary, list(messages), list(labels), dice.shuffled([twice, twice, once]))

    def solve(self, s: Sheet) -> None:
        classes, vocabulary = self.classes, self.vocabulary
        training = list(zip(self.messages, self.labels, strict=True))
        s.say(
            """A multinomial naive Bayes classifier sorts messages into the classes *<<classes[0]>>* and
            *<<classes[1]>>*. Its vocabulary has the <<len(vocabulary)>> words in these training messages:"""
        )
        s.say(lambda: table([(" ".join(message), label) for message, label in training], ["Message", "Class"]))

        sizes = np.array([self.labels.count(c) for c in classes])
        counts = np.array([[sum(m.count(w) for m, k in training if k == c) for w in vocabulary] for c in classes])
        totals = counts.sum(axis=1, keepdims=True)
        priors = s.ask(
            "Estimate the prior $P(c)$ of each class by maximum likelihood, with no smoothing.",
            Vector(sizes / sizes.sum(), entries=classes),
            mistakes={EQUAL_PRIORS: [0.5, 0.5], BY_WORDS: totals[:, 0] / totals.sum()},
            space=1,
        )
        for c, size, prior in zip(classes, sizes, priors, strict=True):
            s.work(r"$P(\text{<<c>>}) = <<size>>/<<len(labels)>> = <<prior>>$", c=c, size=size, prior=prior)

        smoothed_totals = totals + len(vocabulary)
        likelihoods = s.ask(
            r"Estimate $P(w \mid c)$ for every word $w$ and class $c$, with add-one (Laplace) smoothing.",
            Matrix((counts + 1) / smoothed_totals, rows=classes, columns=vocabulary, places=4),
            mistakes={UNSMOOTHED: counts / totals, HALF_SMOOTHED: (counts + 1) / totals},
            points=2,
        )
        s.work(
            """Add 1 to the count of the word in the class. Divide by the number of words in the class plus
            <<len(vocabulary)>>, the size of the vocabulary."""
        )
        s.work(
            lambda: table(
                [
                    [c, *(f"$({n} + 1)/({total} + {len(vocabulary)})$" for n in row)]
                    for c, row, total in zip(classes, counts, totals[:, 0], strict=True)
                ],
                ["", *vocabulary],
            )
        )

        words = [vocabulary.index(word) for word in self.new]
        products = likelihoods[:, words].prod(axis=1)
        scores = s.ask(
            r"""A new message reads “<<new|join(" ")>>”. For each class, compute the score $P(c) \prod_i P(w_i \mid c)$
            over its words $w_i$. Do not round the factors.""",
            Vector(priors * products, entries=classes, places=5),
            mistakes={NO_PRIOR: products, ONCE: priors * likelihoods[:, sorted(set(words))].prod(axis=1)},
        )
        for c, prior, row, score in zip(classes, priors, likelihoods, scores, strict=True):
            s.work("<<c>>: $<<f|factors>> = <<score|places(6)>>$", c=c, f=[prior, *row[words]], score=score)

        s.require(scores.sum(), "both scores are zero")
        posterior = s.ask(
            "What is the posterior probability that the new message is in the class *<<classes[0]>>*?",
            Number(scores[0] / scores.sum()),
            mistakes={JOINT: scores[0]},
            space=1.5,
        )
        s.prefer(0.04 < posterior < 0.96, "the posterior is nearly 0 or 1")
        s.work(
            r"$$\frac{<<a|places(6)>>}{<<a|places(6)>> + <<b|places(6)>>} = <<p>>$$",
            a=scores[0],
            b=scores[1],
            p=posterior,
        )

        unseen = [sorted({vocabulary[word] for word in words if not row[word]}) for row in counts]
        options = ["Neither class", *(f"Only {c}" for c in classes), "Both classes"]
        s.ask(
            "Without smoothing, which classes would give the new message the score 0?",
            Choice(options[bool(unseen[0]) + 2 * bool(unseen[1])], options),
            space=0,
        )
        s.work(
            """Without smoothing, one word that a class never had in training makes its whole product 0.
            <% for c, missing in zip(classes, unseen) %>The class *<<c>>* <% if missing %>never had
            “<<missing|join("” or “")>>”<% else %>had every word of the new message<% endif %>. <% endfor %>""",
            unseen=unseen,
        )

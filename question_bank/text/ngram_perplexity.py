"""A bigram language model: counts, add-one smoothing and perplexity."""

from collections import Counter
from itertools import pairwise
from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Mistake, Number, Vector

JOINT = Mistake("joint-for-conditional", "Divide by the count of the first word, not by the number of all bigrams.")
NO_V = Mistake("vocabulary-not-added", "Adding 1 to every count adds |V| to the denominator.", credit=0.25)
START_COUNTED = Mistake("start-in-vocabulary", "|V| is 1 too large. It counts the words and the end marker only.", 0.5)
END_NOT_COUNTED = Mistake("end-not-in-vocabulary", "|V| is 1 too small. It counts the words and the end marker.", 0.5)
NATS = Mistake("natural-log", "This uses the natural logarithm; bits need base 2.", credit=0.5)
WORDS_ONLY = Mistake("end-not-averaged", "The end marker is predicted too, so it counts in N.", credit=0.5)
SUMMED = Mistake("sum-for-mean", "This is the total; divide it by the number of predictions.", credit=0.5)
BASE_E = Mistake("base-e", "The cross-entropy is in bits, so the perplexity is 2, not e, to that power.", credit=0.25)

START, END = "<s>", "</s>"

_WORLDS = [
    (["cats", "dogs", "birds", "mice"], ["chase", "watch", "hear"]),
    (["robots", "people", "drones", "children"], ["help", "follow", "teach"]),
    (["pupils", "tutors", "parents", "friends"], ["ask", "call", "answer"]),
]


def _bigrams(sentence: str) -> list[tuple[str, str]]:
    return list(pairwise([START, *sentence.split(), END]))


def _whole_or(implied: Array, otherwise: Array) -> Array:
    return np.where(np.abs(implied - implied.round()) < 0.02, implied.round(), otherwise)


class NgramPerplexity(Question):
    """Bigram probabilities from a small corpus, add-one smoothing, and a sentence's cross-entropy and perplexity."""

    title = "A bigram model and its perplexity"

    corpus: list[str]
    sentence: str

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        nouns, verbs = dice.choice(_WORLDS)
        nouns, verbs = dice.sample(nouns, dice.integer(3, 4)), dice.sample(verbs, dice.integer(2, 3))
        sentences = dice.shuffled(f"{a} {verb} {b}" for a in nouns for verb in verbs for b in nouns if a != b)
        # The object is left out of one sentence, so that the end marker follows more than nouns.
        corpus = dice.shuffled([*sentences[:4], sentences[4].rsplit(maxsplit=1)[0]])
        seen, words = {pair for line in corpus for pair in _bigrams(line)}, set(" ".join(corpus).split())
        tests = [test for test in sentences if len(set(_bigrams(test)) - seen) == 1 and set(test.split()) <= words]
        dice.prefer(tests, "no sentence has exactly one unseen bigram")
        return cls(corpus, tests[0])

    def solve(self, s: Sheet) -> None:
        s.say("A bigram language model is trained on these sentences, with markers for their start and end.")
        s.say(lambda: table([[f"`{START} {line} {END}`"] for line in self.corpus]))
        s.say("It is tested on `<<line>>`. You need a calculator.", line=f"{START} {self.sentence} {END}")

        training, test = [pair for line in self.corpus for pair in _bigrams(line)], _bigrams(self.sentence)
        pairs, firsts = Counter(training), Counter(first for first, _ in training)
        counts, totals = np.array([pairs[pair] for pair in test]), np.array([firsts[first] for first, _ in test])
        names = [f"`{first} {second}`" for first, second in test]

        boxes = [f"$P_{i + 1}$" for i in range(len(test))]
        estimates = s.ask(
            r"""Give the maximum-likelihood estimate of $P_i = P(w_i \mid w_{i-1})$ for each bigram of the test
            sentence, in order from <<names[0]>> to <<names[-1]>>.""",
            Vector(counts / totals, entries=boxes, places=3),
            names=names,
            mistakes={JOINT: counts / len(training)},
            points=2,
            space=1.5,
        )
        s.work("Divide the count of each bigram by the count of its first token.")
        s.work(
            lambda: table(
                zip(names, counts, totals, counts / totals, strict=True),
                ["Bigram", "Count", "Count of its first token", "$P_i$"],
            )
        )

        # An estimate that implies another whole count or total shows a miscount, which the student will use again.
        recounted = _whole_or(estimates * totals, counts)
        retotalled = _whole_or(np.divide(counts, estimates, out=totals * 1.0, where=counts * estimates > 0), totals)
        size = len({second for _, second in training})
        p = s.ask(
            """Give the same probabilities with add-one (Laplace) smoothing. The vocabulary $V$ holds the words of the
            training sentences and `</s>`, but not `<s>`.""",
            Vector((counts + 1) / (totals + size), entries=boxes, places=3),
            also=[(recounted + 1) / (totals + size), (counts + 1) / (retotalled + size)],
            mistakes={
                NO_V: (recounted + 1) / totals,
                START_COUNTED: (recounted + 1) / (totals + size + 1),
                END_NOT_COUNTED: (recounted + 1) / (totals + size - 1),
            },
            points=2,
            space=2,
        )
        s.work(
            "There are <<size - 1>> words, so $|V| = <<size>>$. Add 1 to each count and $|V|$ to each total.", size=size
        )
        for name, count, total, share in zip(names, counts, totals, p, strict=True):
            s.work(
                "<<name>>: $(<<c>> + 1) / (<<t>> + <<size>>) = <<p>>$", name=name, c=count, t=total, size=size, p=share
            )

        s.require((p > 0).all(), "a smoothed probability is not positive")
        bits, n = -np.log2(p), len(test)
        entropy = s.ask(
            """Compute the smoothed model's cross-entropy $H$ on the test sentence, in bits per predicted token. The
            model predicts each word and `</s>`. Keep at least 3 decimals in each logarithm.""",
            Number(bits.mean(), label="$H$"),
            mistakes={NATS: -np.log(p).mean(), WORDS_ONLY: bits.sum() / (n - 1), SUMMED: bits.sum()},
            space=2,
        )
        s.work(
            r"$$H = -\frac{1}{N} \sum_i \log_2 P_i \approx \frac{<<bits|terms>>}{<<n>>} = <<H>>$$",
            bits=bits,
            n=n,
            H=entropy,
        )

        perplexity = s.ask(
            "Compute its perplexity on the test sentence, over the same tokens.",
            Number(2**entropy, places=1),
            also=[2 ** bits.mean()],
            mistakes={BASE_E: np.exp(entropy)},
            space=1,
        )
        s.work(r"The perplexity is $2^H \approx 2^{<<H>>} = <<perplexity>>$.", H=entropy, perplexity=perplexity)

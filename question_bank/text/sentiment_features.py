"""Hand-made features for sentiment classification."""

from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Matrix, Mistake, MultipleChoice

NO_MEAN = Mistake("sum-for-mean", "The embeddings are summed. Divide by the number of words.", credit=0.5)
MEAN_SCORE = Mistake("mean-for-sum", "The sentiment scores are averaged. The feature is their sum.", credit=0.5)
COUNTED_ONCE = Mistake("repeat-counted-once", "A word that occurs twice counts twice.", credit=0.5)

FEATURES = {
    "The mean embedding": slice(0, -2),
    "The summed sentiment": slice(-2, -1),
    "The last word's sentiment": slice(-1, None),
}
MEAN, TOTAL, LAST = FEATURES

# Five words each, so that every mean has two decimals at most.
REPEATING = "a very very {adjective} {noun}"
NOUN_LAST = ["it is a {adjective} {noun}", "this is a {adjective} {noun}", "not a very {adjective} {noun}"]
ADJECTIVE_LAST = ["this {noun} is not {adjective}", "this {noun} is very {adjective}"]
NOUNS = ["film", "book", "song", "play", "show", "game"]
ADJECTIVES = {1: ["good", "great", "fine", "funny", "clever"], -1: ["bad", "dull", "poor", "weak", "silly"]}


def without_variance(rows: Array) -> list[str]:
    return [name for name, columns in FEATURES.items() if np.ptp(rows[:, columns], axis=0).max() < 1e-9]


class SentimentFeatures(Question):
    """Feature vectors of three sentences from embeddings and a sentiment lexicon, and which features do not vary."""

    title = "Features for sentiment analysis"

    sentences: list[str]
    embeddings: dict[str, Array]
    scores: dict[str, float]

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        constant = dice.sample(FEATURES, dice.choice([1, 1, 2]))
        noun, sign = dice.choice(NOUNS), dice.choice([1, -1])
        signs = [sign] * 3 if TOTAL in constant else dice.shuffled([sign, sign, -sign])
        unused = {polarity: dice.shuffled(words) for polarity, words in ADJECTIVES.items()}
        adjectives = [unused[polarity].pop() for polarity in signs]
        second, third = dice.sample(NOUN_LAST, 2)
        frames = dice.shuffled([REPEATING, second, third if LAST in constant else dice.choice(ADJECTIVE_LAST)])
        sentences = [frame.format(adjective=word, noun=noun) for frame, word in zip(frames, adjectives, strict=True)]

        words = sorted({word for sentence in sentences for word in sentence.split()})
        embeddings = {word: dice.array(3, -0.4, 0.4, 0.1) for word in words}
        loaded = {"not": dice.number(-0.3, -0.1, 0.1), "very": 0.1, noun: dice.number(0.1, 0.3, 0.1)}
        scores = {word: loaded.get(word, 0.0) for word in words}
        # Each sentence has an adjective of its own, whose values can bring its sums to the common ones.
        common_sum, common_total = dice.array(3, -0.5, 0.5, 0.1, nonzero=True), sign * dice.number(0.4, 0.6, 0.1) + 0.2
        for sentence, adjective, polarity in zip(sentences, adjectives, signs, strict=True):
            others = [word for word in sentence.split() if word != adjective]
            vector = common_sum - sum(embeddings[word] for word in others)
            score = round(common_total - sum(scores[word] for word in others), 1)
            embeddings[adjective] = vector.round(1) + 0 if MEAN in constant else dice.array(3, -0.9, 0.9, 0.1)
            scores[adjective] = score if TOTAL in constant else polarity * dice.number(0.4, 0.9, 0.1)
            dice.prefer(0 < polarity * scores[adjective] <= 1, "an adjective's score does not fit its meaning")
        return cls(sentences, embeddings, scores)

    def _features(self, words: list[str]) -> Array:
        mean = np.mean([self.embeddings[word] for word in words], axis=0)
        return np.array([*mean, sum(self.scores[word] for word in words), self.scores[words[-1]]])

    def solve(self, s: Sheet) -> None:
        s.say(
            r"""A sentiment classifier describes a sentence by three features. A word counts as often as it occurs.

            - The mean embedding $\bar v$: the average of the embeddings $v$ of its words.
            - The summed sentiment $S$: the sum of the scores $s$ of its words.
            - The last word's sentiment $\ell$: the score $s$ of its last word."""
        )
        texts = [sentence.split() for sentence in self.sentences]
        true = np.array([self._features(words) for words in texts])
        size = true.shape[1] - 2

        def lexicon() -> list[list[str | float]]:
            vectors = [[f"$v_{k + 1}$", *(vector[k] for vector in self.embeddings.values())] for k in range(size)]
            return [*vectors, ["$s$", *(self.scores[word] for word in self.embeddings)]]

        s.say(lambda: table(lexicon(), ["", *self.embeddings]))
        s.say("The sentences are:<% for text in sentences %>\n- Sentence <<loop.index>>: *<<text>>*<% endfor %>")

        lengths = np.array([[len(words)] for words in texts])
        position = np.arange(size + 2)
        mistakes = {
            NO_MEAN: np.where(position < size, true * lengths, true),
            MEAN_SCORE: np.where(position == size, true / lengths, true),
            COUNTED_ONCE: [self._features(list(dict.fromkeys(words))) for words in texts],
        }
        columns = [*(rf"$\bar v_{k + 1}$" for k in range(size)), "$S$", r"$\ell$"]
        rows = s.ask(
            "Compute the features of each sentence.",
            Matrix(true, rows=[f"Sentence {i + 1}" for i in range(len(texts))], columns=columns),
            mistakes=mistakes,
            points=3,
            space=4,
        )
        for words, row in zip(texts, rows, strict=True):
            vectors = np.array([self.embeddings[word] for word in words])
            s.work(
                r"""*<<words|join(" ")>>* has <<n>> words.
                $$\sum v = <<vectors|terms>> = <<total>>$$
                So $\bar v = \frac{1}{<<n>>} <<total|row>> = <<row[:-2]|row>>$, $S = <<own|terms>> = <<row[-2]>>$ and
                $\ell = s(\text{<<words[-1]>>}) = <<row[-1]>>$.""",
                words=words,
                n=len(words),
                vectors=vectors,
                total=vectors.sum(axis=0),
                own=[self.scores[word] for word in words],
                row=row,
            )

        constant = without_variance(true)
        s.require(0 < len(constant) < len(FEATURES), "either all features vary or none does")
        s.prefer(MEAN in constant or np.ptp(true[:, :size], axis=0).all(), "only a part of the mean embedding varies")
        s.variant(" and ".join(constant).lower())
        # A slip that leaves nothing to tick, or everything, cannot be followed.
        if 0 < len(own := without_variance(rows)) < len(FEATURES):
            constant = own
        s.ask(
            "Which features have no variance over these sentences, and so cannot tell them apart? "
            "There is at least one.",
            MultipleChoice(constant, list(FEATURES)),
            space=0,
        )
        for name, entries in FEATURES.items():
            s.work(
                """<<name>> is <% for value in values %>$<<value|row if len(value) > 1 else value[0]>>$, <% endfor %>
                so it <<"has no variance" if flat else "varies">>.""",
                name=name,
                values=rows[:, entries],
                flat=name in constant,
            )

"""Ranking two documents for a query by TF-IDF and cosine similarity."""

from typing import Self

import numpy as np

from generator import Array, Dice, Question, Sheet, table
from graders import Choice, Matrix, Mistake, Vector
from question_bank._rounding import prefer_steady, rounded

NATURAL_LOG = Mistake("natural-log", "This uses the natural logarithm; the paper asks for base 2.", credit=0.5)
BASE_TEN = Mistake("log-base-10", "This uses the logarithm to base 10; the paper asks for base 2.", credit=0.5)
NO_LOG = Mistake("no-log", "The logarithm is missing.", credit=0.25)
BINARY = Mistake("presence-for-count", "A term that occurs more than once must count more than once.", credit=0.5)
DOT_ONLY = Mistake("dot-product", "These are the dot products; divide each by both lengths.", credit=0.25)
NO_ROOT = Mistake("squared-lengths", "This divides by the squared lengths; take their roots.", credit=0.25)
RAW_COUNTS = Mistake("raw-counts", "These are the cosines of the raw counts, not of the TF-IDF vectors.", credit=0.5)

_TOPICS = [
    ["graph", "kernel", "loss", "model", "prior", "tree"],
    ["bread", "flour", "oven", "salt", "sugar", "yeast"],
    ["beach", "ferry", "hotel", "island", "map", "ticket"],
]
_TEXTS = ["Query", "Document 1", "Document 2"]


def _cosines(vectors: Array, lengths: Array) -> Array:
    cosines: Array = vectors[1:] @ vectors[0] / (lengths[1:] * lengths[0])
    return cosines


class TfidfCosine(Question):
    """Inverse document frequencies, TF-IDF vectors, and two documents ranked by their cosine with a query."""

    title = "TF-IDF and cosine similarity"

    terms: list[str]
    collection: int
    frequencies: Array
    #: The query's counts, then each document's.
    counts: Array

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        terms, collection = sorted(dice.sample(dice.choice(_TOPICS), 4)), dice.choice([64, 96, 160, 320, 800])
        documents = [dice.shuffled([0, 1, dice.integer(1, 2), dice.integer(2, 3)]) for _ in range(2)]
        counts = np.array([dice.shuffled([0, 1, 1, 1]), *documents])
        return cls(terms, collection, collection / 2 ** np.array(dice.sample(range(1, 6), 4)), counts)

    def solve(self, s: Sheet) -> None:
        counts, ratios = self.counts, self.collection / self.frequencies
        s.say(
            r"""A search engine indexes $N = <<collection>>$ documents. It weights a term by
            $\text{tf} \cdot \text{idf}$, in queries as in documents. Here tf is the raw count of the term in the text,
            $\text{idf} = \log_2(N / \text{df})$, and df is the number of documents that contain the term. The table
            gives df, and the counts in a query and two documents, which have no other terms. You need a calculator."""
        )
        rows = zip(["df", *_TEXTS], [self.frequencies, *counts], strict=True)
        s.say(lambda: table([(name, *row) for name, row in rows], ["", *self.terms]))

        idf = s.ask(
            "Compute the idf of each term.",
            Vector(np.log2(ratios), entries=self.terms),
            mistakes={NATURAL_LOG: np.log(ratios), BASE_TEN: np.log10(ratios), NO_LOG: ratios},
            space=1.5,
        )
        for term, df, value in zip(self.terms, self.frequencies, idf, strict=True):
            s.work(r"<<term>>: $\log_2(<<collection>> / <<df>>) = <<idf>>$", term=term, df=df, idf=value)

        vectors = s.ask(
            "Give the TF-IDF vectors, without normalising them.",
            Matrix(counts * idf, rows=_TEXTS, columns=self.terms),
            mistakes={BINARY: (counts > 0) * idf},
            points=1.5,
            space=0.5,
        )
        for name, row, vector in zip(_TEXTS, counts, vectors, strict=True):
            s.work(
                r"""<<name>>: $(<% for pair in zip(tf, idf) %><<pair|factors>><% if not loop.last %>,\ <% endif %>
                <% endfor %>) = <<vector|row>>$""",
                name=name,
                tf=row,
                idf=idf,
                vector=vector,
            )

        lengths = np.linalg.norm(vectors, axis=1)
        key, dots = _cosines(vectors, lengths), vectors[1:] @ vectors[0]
        units = rounded(vectors / lengths[:, None], 2)
        prefer_steady(s, key, 2, _cosines(vectors, rounded(lengths, 2)), units[1:] @ units[0])
        s.prefer(abs(key[0] - key[1]) > 0.04 and key.max() < 0.99, "the ranking is close, or a cosine is 1")
        cosines = s.ask(
            "Compute the cosine similarity of the query with each document.",
            Vector(key, entries=["Doc. 1", "Doc. 2"]),
            mistakes={
                DOT_ONLY: dots,
                NO_ROOT: _cosines(vectors, lengths**2),
                RAW_COUNTS: _cosines(counts, np.linalg.norm(counts, axis=1)),
            },
            points=2,
            space=3,
        )
        for name, vector, length in zip(("q", "d_1", "d_2"), vectors, lengths, strict=True):
            s.work(r"$\| <<name>> \| = \sqrt{<<(v * v)|terms>>} = <<length>>$", name=name, v=vector, length=length)
        for i in (1, 2):
            s.work(
                r"""$$\cos(q, d_<<i>>) = \frac{q^\top d_<<i>>}{\| q \| \| d_<<i>> \|}
                \approx \frac{<<dot(v[0], v[i])>>}{<<lengths[0]>> \cdot <<lengths[i]>>} = <<cosine>>$$""",
                i=i,
                v=vectors,
                lengths=lengths,
                cosine=cosines[i - 1],
            )

        first, *ties = [name for name, cosine in zip(_TEXTS[1:], cosines, strict=True) if cosine == cosines.max()]
        s.ask(
            "Which document does this similarity rank first?", Choice(first, _TEXTS[1:]), also=ties, points=0.5, space=0
        )
        s.work("The larger cosine, $<<cosine>>$, means the smaller angle with the query.", cosine=cosines.max())

import numpy as np
import pytest
from pytest import approx
from scipy.stats import gmean
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import LabelEncoder

from generator.sheet import Sheet
from graders.follow_through import mark_parts
from question_bank.text.ngram_perplexity import NgramPerplexity


def test_keys_match_a_categorical_model_of_the_next_token(drawn):
    for q, (unsmoothed, smoothed, entropy, perplexity) in drawn("ngram-perplexity"):
        before = [token for line in q.corpus for token in f"^ {line}".split()]
        after = [token for line in q.corpus for token in f"{line} $".split()]
        tokens = LabelEncoder().fit(after)
        # With the previous token as the class, naive Bayes estimates P(next | previous).
        model = CategoricalNB(alpha=1).fit(np.c_[tokens.transform(after)], before)
        rows = model.classes_.searchsorted(f"^ {q.sentence}".split())
        columns = tokens.transform(f"{q.sentence} $".split())
        p = np.exp(model.feature_log_prob_[0][rows, columns])
        assert unsmoothed == approx(model.category_count_[0][rows, columns] / model.class_count_[rows])
        assert list(unsmoothed).count(0) == 1
        assert smoothed == approx(p)
        assert [perplexity, 2**entropy] == approx([1 / gmean(p)] * 2)


@pytest.mark.parametrize(
    "answers",
    [
        # Two of the three sentences start with "cats". One student counts one such start, another four sentences.
        [["1/3", 0, 0, "1/2"], ["2/9", "1/9", "1/7", "2/8"], "2.54", "5.8"],
        [["2/4", 0, 0, "1/2"], ["3/10", "1/9", "1/7", "2/8"], "2.43", "5.4"],
    ],
)
def test_a_miscount_costs_its_marks_once(answers):
    question = NgramPerplexity(["cats chase mice", "cats chase birds", "mice hear cats"], "cats hear mice")
    keys = [part.key for part in Sheet(question).run().parts]
    marks = mark_parts(keys, answers, {}, lambda respond: Sheet(question, respond=respond).run())
    assert [mark.status for mark in marks[:3]] == ["partial", "carried", "carried"]
    assert marks[3].full

import numpy as np
from pytest import approx
from scipy.stats import gmean
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import LabelEncoder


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

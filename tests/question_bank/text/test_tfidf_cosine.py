import numpy as np
from pytest import approx
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity


def test_keys_match_scikit_learn_on_a_collection_with_those_frequencies(drawn):
    for q, (idf, vectors, cosines, first) in drawn("tfidf-cosine"):
        collection = np.arange(q.collection)[:, None] < q.frequencies
        weighting = TfidfTransformer(norm=None, smooth_idf=False).fit(collection)
        # Its idf is ln(N / df) + 1.
        weighting.idf_ = (weighting.idf_ - 1) / np.log(2)
        expected = weighting.transform(q.counts).toarray()
        similarities = cosine_similarity(expected)[0, 1:]
        assert idf == approx(weighting.idf_)
        assert vectors == approx(expected)
        assert cosines == approx(similarities)
        assert first == f"Document {similarities.argmax() + 1}"

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer


def test_the_features_follow_from_word_counts(drawn):
    answers = set()
    for question, (rows, constant) in drawn("sentiment-features"):
        words = list(question.embeddings)
        counts = CountVectorizer(vocabulary=words, token_pattern=r"\w+").transform(question.sentences).toarray()
        means = counts @ [question.embeddings[word] for word in words] / counts.sum(axis=1, keepdims=True)
        totals = counts @ [question.scores[word] for word in words]
        last = [question.scores[sentence.rpartition(" ")[2]] for sentence in question.sentences]
        assert np.allclose(rows, np.column_stack([means, totals, last]))
        features = {"mean": means, "summed": totals, "last": last}
        flat = [name for name, values in features.items() if np.var(values, axis=0).sum() < 1e-12]
        assert [option.split()[1] for option in constant] == flat
        answers.add(tuple(flat))
    assert len(answers) >= 4

import numpy as np
from pytest import approx
from sklearn.naive_bayes import MultinomialNB


def test_keys_match_scikit_learn(drawn):
    for q, (priors, likelihoods, scores, posterior, zero) in drawn("naive-bayes"):
        *X, new = ([message.count(word) for word in q.vocabulary] for message in [*q.messages, q.new])
        model = MultinomialNB(alpha=1).fit(X, [q.classes.index(label) for label in q.labels])
        assert priors == approx(np.exp(model.class_log_prior_))
        assert likelihoods == approx(np.exp(model.feature_log_prob_))
        assert likelihoods == approx(likelihoods.round(4))
        assert scores == approx(np.exp(model.predict_joint_log_proba([new])[0]))
        assert posterior == approx(model.predict_proba([new])[0, 0])
        ruled_out = [c for c, counts in zip(q.classes, model.feature_count_, strict=True) if not np.prod(counts**new)]
        assert zero == ["Neither class", f"Only {''.join(ruled_out)}", "Both classes"][len(ruled_out)]

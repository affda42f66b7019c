import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin


def test_both_iterations_agree_with_scikit_learn(drawn):
    for question, (first, moved, second, final) in drawn("kmeans"):
        centroids = question.start
        for labels, key in [(first, moved), (second, final)]:
            assert labels == ["AB"[i] for i in pairwise_distances_argmin(question.points, centroids)]
            centroids = KMeans(2, init=centroids, n_init=1, max_iter=1).fit(question.points.copy()).cluster_centers_
            assert np.allclose(key, centroids)
        assert first != second
        assert np.allclose(moved, moved.round(2))

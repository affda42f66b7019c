from pytest import approx
from sklearn.neighbors import KNeighborsClassifier


def test_keys_match_scikit_learn(drawn):
    for q, (distances, three, classes, rescaled) in drawn("nearest-neighbours"):
        models = [KNeighborsClassifier(k, metric=q.metric).fit(q.X, q.labels) for k in (1, 3, 5)]
        (found,), (order,) = models[0].kneighbors([q.query], len(q.X))
        assert distances[order] == approx(found ** (2 if q.metric == "euclidean" else 1))
        assert len(set(distances)) == len(distances)
        assert three == [f"$P_{{{i + 1}}}$" for i in sorted(order[:3])]
        assert classes == [model.predict([q.query])[0] for model in models]
        scale = [10, 1] if q.stretched == 1 else [1, 10]
        ((nearest,),) = models[0].fit(q.X * scale, q.labels).kneighbors([q.query * scale], return_distance=False)
        assert rescaled == f"$P_{{{nearest + 1}}}$"

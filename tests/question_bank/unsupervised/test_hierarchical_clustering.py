from pytest import approx
from scipy.cluster.hierarchy import fcluster, is_isomorphic, linkage
from scipy.spatial.distance import squareform


def test_keys_match_scipy(drawn):
    for q, (heights, three, count, two, average) in drawn("hierarchical-clustering"):
        trees = {method: linkage(squareform(q.distances), method) for method in ("single", "complete")}
        tree = trees.pop(q.linkage)
        assert heights == approx(tree[:, 2])
        assert is_isomorphic(three, fcluster(tree, 3, "maxclust"))
        assert count == fcluster(tree, q.height, "distance").max()
        other = fcluster(*trees.values(), 2, "maxclust")
        assert is_isomorphic(two, other)
        assert average == approx(q.distances[other[:, None] != other].mean())

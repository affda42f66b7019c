from pytest import approx
from scipy.ndimage import maximum_filter, uniform_filter
from scipy.signal import correlate2d


def test_keys_match_scipy(drawn):
    for q, (feature_map, pooled, strided_row) in drawn("convolution-pooling"):
        assert feature_map == approx(correlate2d(q.image, q.kernel, "valid") + q.bias)
        pool = {"max": maximum_filter, "average": uniform_filter}[q.pooling]
        assert pooled == approx(pool(feature_map.clip(0), size=2)[1:, 1:])
        # With a kernel of size 2, "full" pads by one.
        assert strided_row == approx(correlate2d(q.image, q.kernel, "full")[::2, ::2][1] + q.bias)

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def convolved(image, layer):
    """Runs the layer on an array, and counts the parameters that it took."""
    padded = np.pad(image, [(layer.padding, layer.padding)] * 2 + [(0, 0)])
    windows = sliding_window_view(padded, (layer.kernel, layer.kernel), axis=(0, 1))[:: layer.stride, :: layer.stride]
    weights, biases = np.ones((*windows.shape[2:], layer.filters)), np.ones(layer.filters)
    return np.tensordot(windows, weights, 3) + biases, weights.size + biases.size


def test_keys_match_a_network_that_is_really_run(drawn):
    for q, (one, two, three, counts, dense) in drawn("cnn-shapes"):
        first, first_count = convolved(np.ones((q.height, q.width, q.channels)), q.first)
        pooled = sliding_window_view(first, (2, 2), axis=(0, 1))[::2, ::2].max(axis=(3, 4))
        second, second_count = convolved(pooled, q.second)
        assert [tuple(one), tuple(two), tuple(three)] == [first.shape, pooled.shape, second.shape]
        assert list(counts) == [first_count, second_count]
        assert dense == np.ones((second.size, q.classes)).size + q.classes

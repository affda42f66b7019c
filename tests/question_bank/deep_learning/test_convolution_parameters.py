import numpy as np


def layer(inputs, outputs, kernel, groups=1, bias=True):
    """The arrays of a convolutional layer, in the shapes that deep-learning libraries give them."""
    return [np.empty((outputs, inputs // groups, kernel, kernel)), np.empty(outputs if bias else 0)]


def test_the_count_is_the_size_of_the_layers_arrays(drawn):
    for q, (count,) in drawn("convolution-parameters"):
        arrays = {
            "filter": layer(q.channels, 1, q.kernel),
            "layer": layer(q.channels, q.filters, q.kernel),
            "depthwise": layer(q.channels, q.channels, q.kernel, groups=q.channels),
            "second": layer(q.filters, 1, q.kernel),
            "normalised": [*layer(q.channels, q.filters, q.kernel, bias=False), np.empty((2, q.filters))],
        }
        assert count == sum(array.size for array in arrays[q.kind])

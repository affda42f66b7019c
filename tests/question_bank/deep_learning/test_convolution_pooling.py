import numpy as np
from pytest import approx
from scipy.ndimage import maximum_filter, uniform_filter
from scipy.signal import correlate2d

from generator.sheet import Sheet
from graders.follow_through import mark_parts
from question_bank.deep_learning.convolution_pooling import ConvolutionPooling


def test_keys_match_scipy(drawn):
    for q, (feature_map, pooled, strided_row) in drawn("convolution-pooling"):
        assert feature_map == approx(correlate2d(q.image, q.kernel, "valid") + q.bias)
        pool = {"max": maximum_filter, "average": uniform_filter}[q.pooling]
        assert pooled == approx(pool(feature_map.clip(0), size=2)[1:, 1:])
        # With a kernel of size 2, "full" pads by one.
        assert strided_row == approx(correlate2d(q.image, q.kernel, "full")[::2, ::2][1] + q.bias)


def test_a_slip_in_the_window_that_comes_twice_costs_its_marks_once():
    question = ConvolutionPooling(np.ones((4, 4)), np.array([[1, 2], [-1, -1]]), 2, "max")
    keys = [part.key for part in Sheet(question).run().parts]
    answers = [[[3, 3, 3], [3, 5, 3], [3, 3, 3]], [[5, 5], [5, 5]], [3, 5, 2]]
    marks = mark_parts(keys, answers, {}, lambda respond: Sheet(question, respond=respond).run())
    assert [mark.status for mark in marks] == ["partial", "carried", "carried"]

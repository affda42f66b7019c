import numpy as np
from pytest import approx
from scipy.special import softmax


def test_keys_are_the_second_row_of_attention_in_matrix_form(drawn):
    for q, (scores, weights, output, masked, masked_output) in drawn("attention"):
        every_score = np.tile(q.q, (3, 1)) @ q.K.T / 2
        free = softmax(every_score, axis=1)
        causal = softmax(every_score + np.triu(np.full((3, 3), -np.inf), 1), axis=1)
        assert scores == approx(every_score[1])
        assert weights == approx(free[1])
        assert output == approx((free @ q.V)[1])
        assert [*masked, 0] == approx(causal[1])
        assert masked_output == approx((causal @ q.V)[1])

import numpy as np


def test_the_curves_plainly_show_the_diagnosis_and_no_other(drawn):
    seen = set()
    for question, (key,) in drawn("training-curves"):
        training, development, good = question.training, question.development, question.good
        settled = max(np.ptp(training[-5:]), np.ptp(development[-5:])) < 0.05
        close = 0 < development[-1] - training[-1] < 0.2
        falling = (np.diff(training) <= 0).all()
        signs = {
            "Overfitting": falling and training[-1] < good and development[-1] > development.min() + 0.3,
            "Underfitting": settled and close and training[-1] > good + 0.5,
            "Learning rate too high": np.diff(training[-10:]).max() > 0.2 and np.diff(training[-10:]).min() < -0.2,
            "A healthy fit": settled and close and development[-1] <= good,
        }
        assert [name for name, shown in signs.items() if shown] == [key["verdict"]]
        assert training.min() > 0
        seen.add(key["verdict"])
    assert len(seen) == 4

"""The declared properties are held against simulated learning, which knows nothing of the model drawings."""

from functools import cache

import numpy as np

from generator import Sheet

FEATURES = 30
TRUTH = 0.75 ** np.arange(FEATURES)


def errors(size, features=FEATURES, noise=1.0, penalty=0.0, epochs=None):
    """The mean training and test error of a linear fit to the first features."""
    rng, found = np.random.default_rng(0), []
    for _ in range(60):
        X = rng.normal(size=(size, FEATURES))
        y = X @ TRUTH + noise * rng.normal(size=size)
        curvature, axes = np.linalg.eigh(X[:, :features].T @ X[:, :features] / size + penalty * np.eye(features))
        reached = 1 if epochs is None else 1 - np.exp(-epochs * curvature)
        w = np.zeros(FEATURES)
        w[:features] = axes @ (reached / curvature * (axes.T @ X[:, :features].T @ y / size))
        found.append((np.mean((X @ w - y) ** 2), np.sum((w - TRUTH) ** 2) + noise**2))
    return np.mean(found, axis=0)


@cache
def simulated(kind):
    """The curves of the case that overfits more, then of the other."""
    complexity, penalties = [1, 2, 4, 8, 16, 28], [0, 0.03, 0.1, 0.5, 2, 8]
    sizes, times = [12, 16, 25, 50, 150, 600], [0.05, 0.3, 1, 3, 10, 100]
    cases = {
        "data": lambda: [[errors(size, d) for d in complexity] for size in (45, 90)],
        "noise": lambda: [[errors(50, d, noise) for d in complexity] for noise in (1.2, 0.7)],
        "penalty": lambda: [[errors(size, penalty=p) for p in penalties] for size in (45, 90)],
        "samples": lambda: [[errors(size, d) for size in sizes] for d in (6, 2)],
        "epochs": lambda: [[errors(42, penalty=p, epochs=t) for t in times] for p in (0, 0.6)],
    }
    heights = np.array(cases[kind]())
    return (heights - heights.min()) / np.ptp(heights)


def test_simulated_errors_earn_full_marks_and_swapped_ones_do_not(drawn):
    kinds = set()
    for question, _ in drawn("learning-curve-sketch"):
        key = Sheet(question).run().parts[0].key
        for order in ("AB", "BA"):
            answer = {
                f"{case} {error}": np.column_stack([np.linspace(0, 1, 6), curves[:, i]]).tolist()
                for case, curves in zip(order, simulated(question.kind), strict=True)
                for i, error in enumerate(["train", "test"])
            }
            mark = key.grade(answer)
            assert mark.full == (question.a_overfits == (order == "AB")), (question.kind, mark.feedback)
        kinds.add(question.kind)
    assert len(kinds) >= 4

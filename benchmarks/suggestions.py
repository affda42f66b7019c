"""Measures mark suggestions on graded answers: python benchmarks/suggestions.py answers.json

The file is a list of questions, each `{"answers": [{"text": ..., "grade": 0, 1 or 2}, ...]}`.
"""

import json
from fractions import Fraction
from pathlib import Path
from statistics import mode

import click
import numpy as np
from sklearn.metrics import cohen_kappa_score

from gradebook.review.suggestions import Answers

FULL_MARKS = 2


def predictions(question, seeds):
    """For each answer left unmarked: its grade, the commonest grade so far, the suggestion and its estimate."""
    graded = [answer for answer in question["answers"] if answer["text"].strip()]
    answers, grades = Answers([answer["text"] for answer in graded]), [answer["grade"] for answer in graded]
    for seed in seeds:
        marked = np.random.default_rng(seed).permutation(len(graded))[: round(len(graded) / 3)].tolist()
        commonest = mode(grades[i] for i in marked)
        for i, suggested in answers.suggest({i: Fraction(grades[i], FULL_MARKS) for i in marked}).items():
            yield grades[i], commonest, int(suggested.score * FULL_MARKS), suggested.estimate


def figures(grades, predicted, ranking):
    exact = grades == predicted
    top = np.argsort(-ranking, kind="stable")[: len(grades) // 5]
    kappa = cohen_kappa_score(grades, predicted, weights="quadratic")
    return f"exact {exact.mean():.1%}   kappa {kappa:.3f}   top fifth {exact[top].mean():.1%}"


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--repeats", type=click.IntRange(1), default=10, show_default=True)
def main(data, repeats):
    rows = [list(predictions(question, range(repeats))) for question in json.loads(data.read_text("utf-8"))]
    subsets = {"All questions": rows, "Odd questions (tuned on)": rows[::2], "Even questions (held out)": rows[1::2]}
    for name, questions in subsets.items():
        pooled = np.random.default_rng(0).permutation([row for question in questions for row in question])
        grades, commonest, suggested, estimates = pooled.T
        click.echo(f"{name}: {len(grades)} predictions")
        click.echo(f"  commonest mark  {figures(grades, commonest, commonest)}")
        click.echo(f"  suggestions     {figures(grades, suggested, estimates)}")


if __name__ == "__main__":
    main()

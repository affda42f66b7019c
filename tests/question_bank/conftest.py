import os

import pytest

from generator.library import Library
from generator.question import with_givens
from generator.sheet import Sheet
from generator.solving import draw

DRAWS = int(os.environ.get("EXAMSMITH_DRAWS", "25"))


@pytest.fixture
def drawn():
    """`for question, keys in drawn("kmeans")` gives each draw's givens, and its parts' keys as `ask` returns them."""

    def draws(name, **options):
        entry = Library().find(name)
        for seed in range(DRAWS):
            result = draw(entry, str(seed), options)
            question = with_givens(entry.template, result.givens)
            yield question, [part.key.grader.value() for part in Sheet(question, result.salt).run().parts]

    return draws

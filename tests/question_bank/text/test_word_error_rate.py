from itertools import combinations

from pytest import approx

from generator.sheet import Sheet
from graders.follow_through import mark_parts
from question_bank.text.word_error_rate import WordErrorRate


def cheapest_counts(said, heard):
    """Substitutions, deletions and insertions of each cheapest way to pair words up in order, by trying all ways."""
    counts = {
        (sum(a != b for a, b in zip(left, right, strict=True)), len(said) - paired, len(heard) - paired)
        for paired in range(min(len(said), len(heard)) + 1)
        for left in combinations(said, paired)
        for right in combinations(heard, paired)
    }
    least = min(map(sum, counts))
    return {edits for edits in counts if sum(edits) == least}


def test_keys_match_brute_force(drawn):
    for q, (*rows, counts, rate) in drawn("word-error-rate"):
        for i, row in enumerate(rows, 4):
            prefixes = [q.hypothesis[: j + 1] for j in range(len(q.hypothesis))]
            assert list(row) == [sum(cheapest_counts(q.reference[:i], heard).pop()) for heard in prefixes]
        accepted = {tuple(grader.value()) for grader in Sheet(q).run().parts[3].key.right}
        assert accepted == cheapest_counts(q.reference, q.hypothesis)
        assert rate == approx(sum(counts) / len(q.reference))


def test_every_cheapest_alignment_earns_full_marks():
    question = WordErrorRate(["we", "need", "two", "pens"], ["we", "two", "uh", "pens"])
    key = Sheet(question).run().parts[3].key
    assert key.grade([2, 0, 0]).full
    assert key.grade([0, 1, 1]).full
    assert not key.grade([1, 1, 1]).full


def test_an_overlooked_match_costs_its_marks_once():
    question = WordErrorRate(["we", "need", "two", "pens"], ["he", "need", "two", "pens"])
    keys = [part.key for part in Sheet(question).run().parts]
    answers = [[2, 2, 3, 4], [3, 3, 2, 3], [4, 4, 3, 2], [2, 0, 0], "0.5"]
    marks = mark_parts(keys, answers, {}, lambda respond: Sheet(question, respond=respond).run())
    assert [mark.status for mark in marks] == ["partial", *["carried"] * 4]

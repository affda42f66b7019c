from fractions import Fraction

from gradebook.review.suggestions import FEWEST_MARKED, Answers

GOOD = [f"The test set estimates the error on unseen data, reason {n}" for n in range(5)]
POOR = [f"It makes training faster {n}" for n in range(5)]
MARKED = dict.fromkeys([0, 1, 2], Fraction(1)) | dict.fromkeys([5, 6, 7], Fraction(1, 4))


def test_suggestions_are_scores_that_similar_answers_got():
    suggested = Answers(GOOD + POOR).suggest(MARKED)
    assert {i: each.score for i, each in suggested.items()} == {3: 1, 4: 1, 8: 0.25, 9: 0.25}


def test_marks_outweigh_the_expectation_that_longer_is_better():
    suggested = Answers(POOR + GOOD).suggest(MARKED)
    assert suggested[3].score == 1 and suggested[8].score == 0.25


def test_a_few_marks_suggest_nothing():
    assert Answers(GOOD + POOR).suggest(dict.fromkeys(range(FEWEST_MARKED - 1), Fraction(1))) == {}


def test_similar_answers_follow_each_other():
    mixed = [text for pair in zip(GOOD, POOR, strict=True) for text in pair]
    chain = Answers(mixed).chained(range(10))
    assert sorted(chain[:5]) == [0, 2, 4, 6, 8] and sorted(chain[5:]) == [1, 3, 5, 7, 9]


def test_answers_without_words_do_no_harm():
    answers = Answers(["", "?", "…", "a", "\ud800", "過学習", "x" * 100_000])
    assert [each.score for each in answers.suggest(dict.fromkeys(range(5), Fraction(0))).values()] == [0, 0]
    assert sorted(answers.chained(range(7))) == list(range(7))

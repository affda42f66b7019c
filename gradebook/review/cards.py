"""A part's answers in the order of marking. A card is one answer, and stands for everyone who gave it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from gradebook.decisions import fingerprint
from gradebook.results import PartResult, Result
from gradebook.review.desk import Task
from gradebook.review.suggestions import Answers, Suggestion
from graders.base import Json, is_blank
from graders.mark import Status
from graders.parts import question_of
from graders.written import WAITS_FOR_A_MARKER


@dataclass
class Card:
    part: str
    results: list[Result]
    suggestion: Suggestion | None = None

    @property
    def students(self) -> list[str]:
        return [result.student.id for result in self.results]

    @property
    def result(self) -> PartResult:
        return self.results[0].parts[self.part]

    @property
    def waits(self) -> bool:
        return self.result.mark.status is Status.REVIEW

    @property
    def is_written(self) -> bool:
        return WAITS_FOR_A_MARKER in self.result.automatic.feedback

    @property
    def earlier_answers(self) -> dict[str, Json]:
        """The answers to this question's earlier parts, if all of the card's students gave the same."""
        first, *others = (_earlier_answers(result, self.part) for result in self.results)
        return first if all(other == first for other in others) else {}

    @property
    def reason(self) -> str:
        """Why the answer has its automatic mark, or why it waits. That a written one does goes without saying."""
        feedback = self.result.automatic.feedback if self.result.decision else self.result.mark.feedback
        return re.sub(rf"(\w+: )?{re.escape(WAITS_FOR_A_MARKER)}", "", feedback).strip()


def cards_of(results: Iterable[Result], part: str, task_of: Callable[[str], Task]) -> list[Card]:
    """Written answers with similar ones together and the best suggestions first, then the rest, commonest first."""
    cards: dict[object, Card] = {}
    for result in results:
        if result.points is not None:
            cards.setdefault(_identity(result, part, task_of(result.paper)), Card(part, [])).results.append(result)
    commonest_first = sorted(cards.values(), key=lambda card: -len(card.results))
    families = defaultdict(list)
    for card in commonest_first:
        if card.is_written:
            # The feedback tells a right verdict from a wrong one, whose reasons must not be learnt from each other.
            families[task_of(card.results[0].paper).family, card.result.automatic.feedback].append(card)
    written = [card for family in families.values() for card in _suggested(family)]
    return written + [card for card in commonest_first if not card.is_written]


def _identity(result: Result, part: str, task: Task) -> object:
    given = result.parts[part]
    if is_blank(given.answer) and (given.decision or given.mark.status is Status.REVIEW):
        # The work is on paper, so an empty answer says nothing about it.
        return result.student.id
    decided = given.decision and (given.decision.score, fingerprint(given.decision.reading), given.decision.comment)
    # Where the grader gave up, the mark may turn on what the student carried from earlier parts.
    in_doubt = given.automatic.status is Status.REVIEW and WAITS_FOR_A_MARKER not in given.automatic.feedback
    earlier = in_doubt and fingerprint(_earlier_answers(result, part))
    return task.exact, fingerprint(given.answer), given.automatic, decided, earlier


def _earlier_answers(result: Result, part: str) -> dict[str, Json]:
    earlier = (name for name in result.parts if question_of(name) == question_of(part) and name < part)
    return {name: result.parts[name].answer for name in earlier}


def _suggested(cards: list[Card]) -> list[Card]:
    answers = Answers([_words(card.result.answer) for card in cards])
    decisions = enumerate(card.result.decision for card in cards)
    suggestions = answers.suggest({i: made.score for i, made in decisions if made and made.score is not None})
    by_score: defaultdict[Fraction | None, list[int]] = defaultdict(list)
    for index, suggestion in sorted(suggestions.items(), key=lambda pair: -pair[1].estimate):
        cards[index].suggestion = suggestion
        by_score[suggestion.score].append(index)
    by_score[None] = [index for index in range(len(cards)) if index not in suggestions]
    return [cards[index] for indices in by_score.values() for index in answers.chained(indices)]


def _words(answer: Json) -> str:
    return " ".join(map(str, answer.values())) if isinstance(answer, dict) else str(answer)

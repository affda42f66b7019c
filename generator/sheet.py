"""What a solver writes on. One run gives the paper, the keys and the working; a replay gives follow-through."""

import hashlib
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import msgspec
import numpy as np

from generator.dice import Redraw
from generator.document import Block, Drawing, Prose, Tabular
from generator.figures import Figure
from generator.question import Question
from generator.template import render
from graders import Choice, Grader, Mistake, Reasoned, Written
from graders.key import Key

T = TypeVar("T")
Reasons = Literal["choose", "write"]
Content = str | Tabular | Figure


class NoAnswer(Redraw):
    """A `require` failed: with these values the question has no one answer."""


@dataclass
class Asked:
    """One part, as its solver asked it."""

    key: Key
    points: float
    space: float
    variant: str
    prompt: str = ""
    working: list[Block] = field(default_factory=list)


class Sheet:
    """Text is a template over the givens and the keyword arguments of the call."""

    def __init__(
        self,
        question: Question,
        salt: str = "",
        reasons: Reasons = "choose",
        *,
        writing: bool = False,
        picky: bool = False,
        respond: Callable[[Key], Any] | None = None,
    ) -> None:
        """Only a `writing` sheet renders text, only a `picky` one heeds `prefer`, and `respond` answers `ask`."""
        self._question, self._salt, self._reasons = question, salt, reasons
        self._writing, self._picky, self._respond = writing, picky, respond
        self._givens = msgspec.structs.asdict(question)
        self._variant, self._shuffles = "", 0
        self._early_working: list[Block] = []
        self.items: list[Block | Asked] = []
        self.parts: list[Asked] = []

    def run(self) -> "Sheet":
        # A division by zero must stop the solver, not flow into a key as NaN.
        with np.errstate(divide="raise", invalid="raise", over="raise"):
            self._question.solve(self)
        return self

    def text(self, template: str, /, **values: Any) -> str:
        """The markup for a template, for use in an option or a label."""
        return render(template, self._givens | values)

    def say(self, content: Content | Callable[[], Content], /, **values: Any) -> None:
        """Puts text, a table or a figure on the paper. A function that makes one is called only when it is needed."""
        if self._writing:
            self.items.append(self._block(content, values))

    def work(self, content: Content | Callable[[], Content], /, **values: Any) -> None:
        """Like `say`, but for the worked solution of the part last asked."""
        if self._writing:
            (self.parts[-1].working if self.parts else self._early_working).append(self._block(content, values))

    def ask(
        self,
        prompt: str,
        grader: Grader,
        /,
        *,
        points: float = 1,
        space: float = 2.5,
        mistakes: Mapping[Mistake, Any] | None = None,
        also: Sequence[Any] = (),
        **values: Any,
    ) -> Any:
        """Asks a part. Returns the true value or, when marking, the student's: it must not reach a later prompt.

        `space` is centimetres of room to work in. `mistakes` maps each to the answer that it leads to, and `also`
        lists other right answers.
        """
        if not isinstance(grader, Grader):
            raise TypeError(f"ask needs a grader, such as Number({grader!r}).")
        key = Key(grader, also, list((mistakes or {}).items()))
        if self._picky:
            for mistake, wrong in key.wrong:
                hidden = any(right.grade(wrong.rounded()).full for right in key.right)
                self.prefer(not hidden, f"the mistake '{mistake.name}' gives a right answer")
        part = Asked(key, points, space, self._variant)
        if self._writing:
            part.prompt = self.text(inspect.cleandoc(prompt), **values)
            part.working, self._early_working = self._early_working, []
        self.items.append(part)
        self.parts.append(part)
        return self._respond(key) if self._respond else grader.value()

    def explain(self, prompt: str, reason: str, wrong_reasons: Sequence[str], /, **settings: Any) -> None:
        """Asks for an explanation, which is chosen or written as the exam says. Settings are those of `ask`."""
        self._ask_why(prompt, None, reason, wrong_reasons, **settings)

    def reasoned(
        self, prompt: str, verdict: Grader, reason: str, wrong_reasons: Sequence[str], /, **settings: Any
    ) -> None:
        """Asks for a verdict, which is a `Verdict` or a `Choice`, and its reason."""
        self._ask_why(prompt, verdict, reason, wrong_reasons, **settings)

    def _ask_why(
        self,
        prompt: str,
        verdict: Grader | None,
        reason: str,
        wrong_reasons: Sequence[str],
        /,
        look_for: Sequence[str] = (),
        **settings: Any,
    ) -> None:
        options = [self.text(option, **settings) for option in (reason, *wrong_reasons)]
        why: Grader
        if self._reasons == "choose" and wrong_reasons:
            why = Choice(options[0], self.shuffled(options))
        else:
            why = Written(options[0], [self.text(point, **settings) for point in look_for])
        grader = Reasoned({"verdict": verdict, "reason": why}) if verdict else why
        settings.setdefault("space", 0)
        self.ask(prompt, grader, **settings)

    def shuffled(self, options: Iterable[T]) -> list[T]:
        """The options in an order that is this paper's own, and the same at every replay."""
        self._shuffles += 1

        # The order follows from the options themselves, so correcting which one is right moves none of them.
        salt = f"{self._salt}/{self._shuffles}"
        return sorted(options, key=lambda option: hashlib.sha256(f"{salt}/{option}".encode()).digest())

    def variant(self, name: str) -> None:
        """Names the structure that the next parts have, so that the class report can compare variants."""
        self._variant = name

    def require(self, condition: object, otherwise: str) -> None:
        """Without this no one answer exists, as with a tie. A draw is redone; a student's work goes to review."""
        if not condition:
            raise NoAnswer(otherwise)

    def prefer(self, condition: object, otherwise: str) -> None:
        """Without this the draw is poor, and is redone. Pinned givens and students' values may break it."""
        if self._picky and not condition:
            raise Redraw(otherwise)

    def _block(self, content: Content | Callable[[], Content], values: dict[str, Any]) -> Block:
        made = content() if callable(content) else content
        if isinstance(made, str):
            return Prose(self.text(inspect.cleandoc(made) if "\n" in made else made, **values))
        if not isinstance(made, Figure | Tabular | Drawing):
            raise TypeError(f"say and work take text, a table or a figure, not {type(made).__name__}.")
        return made.drawing if isinstance(made, Figure) else made

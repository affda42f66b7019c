"""Who gains and who loses between two states of a gradebook."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from gradebook.result_files import SAMPLE_NOTICE
from gradebook.results import Gradebook, Result
from graders.base import Json
from graders.rounding import decimal_text


@dataclass
class Change:
    """`gain` is in shares of full marks, which a voided part changes."""

    before: Result
    after: Result
    gain: Fraction
    parts: list[str]

    @property
    def crossing(self) -> str:
        passed = [result.grade and result.grade.passed for result in (self.before, self.after)]
        return "now passes" if passed == [False, True] else "NOW FAILS" if passed == [True, False] else ""

    def line(self) -> str:
        points = " -> ".join(decimal_text(r.points or Fraction(0)) for r in (self.before, self.after))
        grades = " -> ".join(r.grade.text if r.grade else r.status for r in (self.before, self.after))
        student, parts = self.after.student, f" ({', '.join(self.parts)})" * bool(self.parts)
        return f"  {student.id} {student.name}: points {points}{parts}, grade {grades}  {self.crossing}".rstrip()

    def to_json(self) -> Json:
        def state(result: Result) -> Json:
            parts = {name: [result.parts[name].mark.status, str(result.parts[name].points)] for name in self.parts}
            return {"points": str(result.points), "grade": result.grade and result.grade.text, "parts": parts}

        return {"student": self.after.student.id, "before": state(self.before), "after": state(self.after)}


def changes_between(before: Gradebook, after: Gradebook) -> list[Change]:
    changes = []
    for old, new in zip(before.results, after.results, strict=True):
        if old.points is None or new.points is None:
            continue
        parts = [
            name
            for name, part in new.parts.items()
            if (part.points, part.mark.status) != (old.parts[name].points, old.parts[name].mark.status)
        ]
        gain = new.points / after.rubric.total - old.points / before.rubric.total
        if parts or gain:
            changes.append(Change(old, new, gain, parts))
    return changes


def described(changes: list[Change], after: Gradebook, overridden: set[str]) -> Iterator[str]:
    """`overridden` are the parts for which to point out the markers' own marks, which stay."""
    if after.sample:
        yield SAMPLE_NOTICE
    groups = {
        "Gain": [change for change in changes if change.gain > 0],
        "Lose": [change for change in changes if change.gain < 0],
        "Same total": [change for change in changes if not change.gain],
    }
    for title, group in groups.items():
        if group:
            yield f"{title} ({len(group)}):"
            yield from (change.line() for change in sorted(group, key=lambda change: -abs(change.gain)))
    crossings = Counter(change.crossing for change in changes)
    passing = f" {crossings['now passes']} now pass, {crossings['NOW FAILS']} now fail."
    yield f"{len(groups['Gain'])} gain, {len(groups['Lose'])} lose." + passing * (
        after.rubric.pass_points() is not None
    )
    for name in sorted(overridden):
        if marked := [r.student.id for r in after.results if (d := r.parts[name].decision) and d.score is not None]:
            yield f"Part {name}: markers' own marks stay for {', '.join(marked)}. Look at them again in `review`."

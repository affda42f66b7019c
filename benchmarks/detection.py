"""How often the class report finds a planted fault in simulated classes, and how often it sees one that is not there.

python benchmarks/detection.py [--classes 60] [--students 500] [--exam advanced-ml]
"""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from random import Random

import click
import msgspec

from generator.composing import Draw
from generator.generate import generate
from generator.parallel import in_batches, silent
from generator.record import Record
from generator.roster import sample_roster
from gradebook.analysis.copying import similar_pairs
from gradebook.analysis.fairness import compare_variants
from gradebook.analysis.keys import suspect_keys
from gradebook.analysis.responses import Response, responses_to
from gradebook.analysis.sitting import Sitting, columns_of
from gradebook.marking import mark_paper
from gradebook.reports.class_report import findings_in
from gradebook.results import PartResult, read_gradebook
from gradebook.simulation import simulated_answers
from graders import Grader, Mark
from graders.base import Json
from graders.key import Key

EXAMS = {name: Path(__file__).parents[1] / "examples" / name / "exam.toml" for name in ("ml-basics", "advanced-ml")}


class SimulatedClass:
    """One honest sitting of an exam. Each method plants a fault in a copy of it, and says whether that was found."""

    def __init__(self, record: Record, seed: int) -> None:
        self.record, self.rng = record, Random(seed)
        papers = [paper for paper, _ in record.papers_sat().values()]
        self.draws = [record.draws(paper) for paper in papers]
        self.answers = [simulated_answers(record, paper, self.rng) for paper in papers]
        self.marks = [self._marks(*work) for work in zip(self.draws, self.answers, strict=True)]
        columns = columns_of(record.exam, self.draws[0], read_gradebook(record, []))
        self.honest = Sitting(columns, list(map(_row, self.draws, self.answers, self.marks)))

    def _marks(self, draws: Sequence[Draw], answers: dict[str, Json]) -> dict[str, Mark]:
        return mark_paper(draws, answers, self.record.library, self.record.exam.reasons)

    def _sitting(self, changed: dict[int, list[Response]]) -> Sitting:
        return replace(self.honest, rows=[changed.get(number, row) for number, row in enumerate(self.honest.rows)])

    def _variant(self) -> str:
        """A variant that some papers have and others lack."""
        papers = Counter(variant for row in self.honest.rows for variant in {r.variant: 0 for r in row})
        return self.rng.choice([variant for variant, count in papers.items() if count < 0.9 * len(self.draws)])

    def _with_keys(self, places: dict[int, int], spoil: Callable[[Grader], Json]) -> Sitting:
        """Students answer as before, and are marked against a spoilt key in the column given for their row."""
        changed = {}
        for row, index in places.items():
            column = self.honest.columns[index]
            drawn = self.draws[row][column.draw]
            place = [part.name for part in drawn.parts].index(column.name)
            grader = drawn.keys[place].grader
            key = Key(grader.with_key(spoil(grader)))
            part = msgspec.structs.replace(drawn.parts[place], key=key.to_json())
            marks = {part.name: key.grade(self.answers[row].get(part.name))}
            (response,) = _row([msgspec.structs.replace(drawn, parts=[part])], self.answers[row], marks)
            changed[row] = list(self.honest.rows[row])
            changed[row][index] = response._replace(step=changed[row][index].step)
        return self._sitting(changed)

    def _columns_of_kind(self, *kinds: str) -> list[int]:
        papers = [[part.key["grader"]["kind"] for drawn in draws for part in drawn.parts] for draws in self.draws]
        return [index for index, found in enumerate(zip(*papers, strict=True)) if set(found) <= set(kinds)]

    def _wrong_key(self, index: int, spoil: Callable[[Grader], Json]) -> bool:
        sitting = self._with_keys(dict.fromkeys(range(len(self.draws)), index), spoil)
        return any(sitting.columns[index].name in suspect.parts for suspect in suspect_keys(sitting))

    def doubled_key(self) -> bool:
        index = self.rng.choice(self._columns_of_kind("Number", "Vector", "Matrix"))
        return self._wrong_key(index, lambda grader: 2 * grader.value())

    def unrelated_key(self) -> bool:
        index = self.rng.choice(self._columns_of_kind("Number", "Vector", "Matrix", "Labels", "Group", "Formula"))
        return self._wrong_key(index, lambda grader: grader.slip(self.rng))

    def wrong_verdict_in_one_variant(self) -> bool:
        places: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for index in self._columns_of_kind("Reasoned"):
            for number, row in enumerate(self.honest.rows):
                places[row[index].variant].setdefault(number, index)
        variant = self.rng.choice(list(places))
        sitting = self._with_keys(places[variant], lambda grader: {"verdict": grader.key["verdict"].slip(Random(0))})
        return any(suspect.variant == variant for suspect in suspect_keys(sitting))

    def hard_variant(self, share: float) -> bool:
        """That share of the students who drew one variant earn nothing on it."""
        variant = self._variant()
        changed = {
            number: [r._replace(score=0) if r.variant == variant else r for r in row]
            for number, row in enumerate(self.honest.rows)
            if self.rng.random() < share
        }
        return any(found.harder and found.variant == variant for found in compare_variants(self._sitting(changed)))

    def copying(self, questions: int | None = None) -> bool:
        """One student hands in another's answers, right or wrong, to so many worked questions or to the whole paper."""
        student, other = self.rng.sample(range(len(self.draws)), 2)
        columns = self.honest.columns
        worked = sorted({c.draw for c, r in zip(columns, self.honest.rows[other], strict=True) if r.key})
        chosen = self.rng.sample(worked, questions) if questions else [column.draw for column in columns]
        answers = self.answers[student] | {c.name: self.answers[other].get(c.name) for c in columns if c.draw in chosen}
        row = _row(self.draws[student], answers, self._marks(self.draws[student], answers))
        return any({p.student, p.other} == {student, other} for p in similar_pairs(self._sitting({student: row})))

    def outcomes(self) -> Iterator[tuple[str, bool]]:
        found = findings_in(self.honest)
        yield "False alarm: any key", bool(found.keys)
        yield "False alarm: any variant", bool(found.harder)
        yield "False alarm: anyone for copying", bool(found.pairs)
        yield "Found: a key that is twice the answer", self.doubled_key()
        yield "Found: a key that is off in another way on each paper", self.unrelated_key()
        yield "Found: a wrong verdict in one variant or pool item", self.wrong_verdict_in_one_variant()
        for share in (0.5, 0.25):
            yield f"Found: a variant that costs {share:.0%} of its students its points", self.hard_variant(share)
        yield "Found: a whole paper copied", self.copying()
        for questions in (3, 2):
            yield f"Found: {questions} questions copied", self.copying(questions)


def _row(draws: Sequence[Draw], answers: dict[str, Json], marks: dict[str, Mark]) -> list[Response]:
    parts = {name: PartResult(answers.get(name), mark, mark, None, Fraction(1)) for name, mark in marks.items()}
    return [response for drawn in draws for response in responses_to(drawn, parts)]


def _outcomes(folder: Path, seeds: Sequence[int]) -> list[tuple[str, bool]]:
    with Record(folder) as record:
        return [outcome for seed in seeds for outcome in SimulatedClass(record, seed).outcomes()]


@click.command(help=__doc__)
@click.option("--classes", type=click.IntRange(1), default=60)
@click.option("--students", type=click.IntRange(30), default=500)
@click.option("--exam", type=click.Choice(list(EXAMS)), default="ml-basics")
def main(classes: int, students: int, exam: str) -> None:
    counts = Counter[str]()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "exam"
        generate(EXAMS[exam], sample_roster(students, "detection"), folder, seed="detection", pdf=False)
        for outcomes in in_batches(partial(_outcomes, folder), range(classes), "", silent, least=2, most=5):
            for name, happened in outcomes:
                counts[name] += happened
    click.echo(f"{exam}: {classes} classes of {students} students")
    for name, count in counts.items():
        click.echo(f"{count:5} {count / classes:5.0%}  {name}")


if __name__ == "__main__":
    main()

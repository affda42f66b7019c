"""An exam file that has been read and checked, with its questions and rubric."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from generator.composing import Composed, check_pools, draw_paper
from generator.exam import Exam, Slot, read_exam, slots_of
from generator.library import Library
from graders.errors import Refusal
from graders.rubrics.rubric import Rubric, read_rubric


@dataclass
class Plan:
    """`trial` is a paper drawn for nobody, whose parts and points every real paper must have."""

    path: Path
    exam: Exam
    slots: list[Slot]
    library: Library
    trial: Composed
    rubric: Rubric


def read_plan(path: Path) -> Plan:
    exam, library = read_exam(path), Library(path.parent)
    slots = slots_of(exam, library, path)
    check_pools(slots, library, exam.reasons)
    trial = draw_paper(exam, slots, library, "trial", "trial")
    if not exam.rubric:
        return Plan(path, exam, slots, library, trial, suggested_rubric(trial))
    if not (rubric_path := path.parent / exam.rubric).is_file():
        raise Refusal(f"{path}: the rubric {rubric_path} does not exist. Its path counts from the exam file's folder.")
    rubric = read_rubric(rubric_path, list(trial.points))
    try:
        rubric.check_parts(list(trial.points))
    except Refusal as refusal:
        parts = "".join(f"\n  {d.question}: {', '.join(part.name for part in d.parts)}" for d in trial.draws)
        raise Refusal(f"{refusal} They are:{parts}") from None
    return Plan(path, exam, slots, library, trial, rubric)


def suggested_rubric(paper: Composed) -> Rubric:
    """The points that the templates suggest, graded as a percentage."""
    return Rubric.percentage({part: Fraction(points).limit_denominator(1000) for part, points in paper.points.items()})

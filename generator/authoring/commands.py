"""`list`, `preview` and `check`: an author's view of questions."""

import inspect
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from generator.authoring.checking import Checked, check_question, compose_alone
from generator.composing import Composed
from generator.document import Booklet, Copy
from generator.exam import Candidate, Exam
from generator.files import prepare_output, write_file
from generator.library import Library, holds_a_question
from generator.parallel import in_batches, silent
from generator.plan import read_plan, suggested_rubric
from generator.question import heading
from generator.record import cover_of, to_json
from generator.sheet import Reasons
from graders.errors import Refusal

Job = tuple[Candidate, Library, Reasons]


def describe_questions(course: Path) -> list[dict[str, Any]]:
    """What `list` shows. A question that does not run is listed with its error as the summary."""
    library, rows = Library(course), []
    for name, entry in library.entries.items():
        try:
            points = list(compose_alone(Candidate(name, {}, None), library, 1, "choose")[0].points.values())
            summary = (entry.template.__doc__ or heading(entry.template)).strip().splitlines()[0]
            options = {p.name: p.default for p in list(inspect.signature(entry.template.draw).parameters.values())[1:]}
        except Refusal as refusal:
            points, summary, options = [], str(refusal), {}
        shape = {"parts": len(points), "points": sum(points)}
        rows.append({"name": name, "topic": entry.topic, **shape, "summary": summary, "options": options})
    return rows


def question_lines(questions: list[dict[str, Any]]) -> Iterator[str]:
    width = max(len(question["name"]) for question in questions)
    for topic, members in groupby(sorted(questions, key=itemgetter("topic")), itemgetter("topic")):
        yield f"\n{topic:{width + 2}}  parts  points"
        for q in members:
            options = "".join(f" [{name} = {default!r}]" for name, default in q["options"].items())
            yield f"  {q['name']:{width}}  {q['parts']:5}  {q['points']:6g}  {q['summary']}{options}"


def preview(target: str, out: Path, seeds: range, reasons: Reasons = "choose") -> Path:
    """Writes one PDF with a variant and its key for each seed, and returns the question's file."""
    candidate, library, _ = _question_job(target)
    samples = {seed: compose_alone(candidate, library, seed, reasons)[0] for seed in seeds}
    prepare_output(out, ".pdf")
    write_file(out, _typeset(candidate.question, samples))
    return library.find(candidate.question).path


def check(targets: Sequence[str], seeds: range, *, pdf: bool = True) -> Iterator[Checked]:
    """Each target is a question's name or file, or an exam file. Without any, every question is checked."""
    library = Library(Path.cwd())
    jobs: list[Job] = [job for target in targets for job in _jobs(target)]
    jobs = jobs or [(Candidate(name, {}, None), library, "choose") for name in library.entries]
    if pdf:
        from generator.pdf import require_tex

        require_tex()
    for results in in_batches(partial(_check_jobs, seeds, pdf), jobs, "Checking", silent, least=1, most=1):
        yield from results


def _question_job(target: str) -> Job:
    path = Path(target)
    is_file = path.suffix in (".py", ".toml") and path.is_file()
    course = Path.cwd()
    if is_file:
        folders = path.resolve().parents
        course = next((folder.parent for folder in folders if folder.name == "questions"), folders[0])
    library = Library(course)
    return Candidate(library.find(path.stem if is_file else target).name, {}, None), library, "choose"


def _jobs(target: str) -> list[Job]:
    path = Path(target)
    if path.suffix != ".toml" or holds_a_question(path):
        return [_question_job(target)]
    plan = read_plan(path)
    candidates = {to_json(candidate): candidate for slot in plan.slots for candidate in slot.candidates}
    return [(candidate, plan.library, plan.exam.reasons) for candidate in candidates.values()]


def _check_jobs(seeds: range, pdf: bool, jobs: Sequence[Job]) -> list[Checked]:
    results = [check_question(candidate, library, seeds, reasons) for candidate, library, reasons in jobs]
    for checked in results:
        samples, checked.samples = checked.samples, {}
        if pdf and samples and _typesetting_fault(checked.question, samples):
            faults = ((_typesetting_fault(checked.question, {seed: samples[seed]}), seed) for seed in samples)
            fault, seed = next(((f, s) for f, s in faults if f), ("the variants do not typeset together", None))
            checked.faults[fault] = seed
    return results


def _typesetting_fault(question: str, samples: dict[int, Composed]) -> str:
    try:
        _typeset(question, samples, strict=True)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _typeset(question: str, samples: dict[int, Composed], *, strict: bool = False) -> bytes:
    from generator.pdf import typeset_preview

    cover = cover_of(Exam(question, []), suggested_rubric(next(iter(samples.values()))))
    booklets = [
        Booklet(Copy(f"seed {seed}", "", None), composed.paper, solution)
        for seed, composed in samples.items()
        for solution in (None, composed.solution)
    ]
    return typeset_preview(cover, booklets, strict=strict)

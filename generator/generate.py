"""From an exam file and a roster to the record, and from there to the papers."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from generator.composing import draw_paper, paper_code
from generator.edits import edited_sources
from generator.exam import Exam, Slot
from generator.files import locked, private_folder
from generator.ids import SPARE, id_key
from generator.library import Library
from generator.parallel import Progress, in_batches, silent
from generator.plan import Plan, read_plan
from generator.print_order import ORDERS
from generator.publish import OUTPUTS, publish, withdraw
from generator.record import FILE_NAME, Record, contents_json, to_json
from generator.roster import Roster, Student
from graders.decoding import read_text
from graders.errors import Refusal, did_you_mean

MAX_PAPERS = 50_000


@dataclass
class ExamDay:
    """`spares` counts all spare papers. `order` is one of `ORDERS` or a roster column; empty keeps the last one."""

    spares: int = 0
    order: str = ""
    large_print: Sequence[str] = ()


@dataclass
class Generated:
    folder: Path
    added: int
    kept: int
    notes: list[str]

    def lines(self) -> Iterator[str]:
        yield from self.notes
        yield f"New papers: {self.added}." + f" Unchanged: {self.kept}." * bool(self.kept)
        for name, purpose in (OUTPUTS | {FILE_NAME: "the record: secret, and the one file to back up"}).items():
            if (self.folder / name).exists():
                yield f"  {self.folder / name!s:{len(str(self.folder)) + 14}} {purpose}"


def generate(
    exam_file: Path,
    roster: Roster,
    out: Path,
    *,
    seed: str | None = None,
    pdf: bool = True,
    day: ExamDay | None = None,
    progress: Progress = silent,
) -> Generated:
    """Makes the papers that `out` lacks. Those that it has never change."""
    plan, day = read_plan(exam_file), day or ExamDay()
    if len(roster.students) + day.spares > MAX_PAPERS:
        raise Refusal(f"An exam can have {MAX_PAPERS:,} papers at most.")
    if out.resolve().is_relative_to(exam_file.resolve().parent / "questions"):
        raise Refusal(f"{out} is where your questions are kept. Give another --out.")
    if pdf:
        from generator.pdf import require_tex

        require_tex()
    with locked(private_folder(out)):
        if is_new := not (out / FILE_NAME).exists():
            _create(out, plan, seed)
        try:
            with Record(out) as record:
                return _extend(record, plan, roster, seed, pdf, day, progress)
        except Refusal:
            # Nobody has sat what this run made, so a mended exam can use the same folder.
            if is_new:
                for path in (out / name for name in (*OUTPUTS, FILE_NAME)):
                    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
            raise


def _create(out: Path, plan: Plan, seed: str | None) -> None:
    if found := [name for name in (*OUTPUTS, "results") if (out / name).exists()]:
        raise Refusal(f"{out} has {found[0]} but no {FILE_NAME}. It may be an exam that was sat: give another --out.")
    settings = {
        "exam": plan.exam,
        "exam file": read_text(plan.path),
        "course folder": str(plan.path.resolve().parent),
        "sources": plan.library.sources(),
        "seed": secrets.token_hex(16) if seed is None else seed,
        "parts": list(plan.trial.points),
        "printed rubric": plan.rubric.to_json(),
        "rubric": plan.rubric.to_json(),
        "rubric file": str((plan.path.parent / plan.exam.rubric).resolve()) if plan.exam.rubric else "",
        "order": ORDERS[0],
    }
    Record.create(out, settings)


def _extend(
    record: Record, plan: Plan, roster: Roster, seed: str | None, pdf: bool, day: ExamDay, progress: Progress
) -> Generated:
    notes = [*roster.notes, *_check_same_exam(record, plan, seed)]
    copies = record.copies()
    spares = [f"{SPARE}-{number:02}" for number in range(1, day.spares + 1)]
    with record.transaction():
        newcomers = _enrol(record, roster, notes)
        added = [student.id for student in newcomers] + [spare for spare in spares if spare not in copies]
        work = partial(
            _draw_papers, plan.exam, plan.slots, plan.library, record.setting("seed", str, ""), plan.trial.points
        )
        for rows in in_batches(work, added, "Drawing", progress, least=20, most=100):
            record.db.executemany("INSERT INTO papers (id, code) VALUES (?, ?)", [row[:2] for row in rows])
            record.db.executemany("INSERT INTO contents VALUES (?, ?, ?, ?)", [(row[0], *row[2:]) for row in rows])
        for student in newcomers:
            record.add_student(student, student.id)
        _arrange(record, day)
        if added:
            record.log("papers added", papers=added)
    return Generated(record.folder, len(added), len(copies), notes + publish(record, pdf=pdf, progress=progress))


def _draw_papers(
    exam: Exam, slots: list[Slot], library: Library, seed: str, points: dict[str, float], ids: Sequence[str]
) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for student in ids:
        composed = draw_paper(exam, slots, library, seed, student)
        if differing := composed.points.items() ^ points.items():
            raise Refusal(
                f"Part {min(differing)[0]} differs between papers. Each draw must have the same parts and points."
            )
        rows.append((student, paper_code(seed, student, composed.paper), *contents_json(composed)))
    return rows


def _check_same_exam(record: Record, plan: Plan, seed: str | None) -> list[str]:
    def refuse(cause: str, way_out: str = "") -> Refusal:
        return Refusal(
            f"{record.folder} holds an exam that may have been sat, and {cause}. Nothing was changed. "
            f"For a new exam, give another --out.{way_out}"
        )

    stored, given = msgspec.to_builtins(record.exam), msgspec.json.decode(to_json(plan.exam))
    if changed := [name for name in given if name != "rubric" and given[name] != stored[name]]:
        raise refuse(f"{plan.path} differs from it in: {', '.join(changed)}")
    if seed is not None and seed != record.setting("seed", str, ""):
        raise refuse("it was made with another seed", " To add students, leave --seed out.")
    if list(plan.trial.points) != record.parts:
        raise refuse("its questions now have other parts")
    if edited := edited_sources(record, plan.library):
        raise refuse(
            f"{edited[0]} has changed since", " To take the change into this one, run `examsmith regrade` first."
        )
    if plan.rubric != record.printed_rubric:
        return ["The rubric has changed. All papers print the first one; `grade --rubric` grades with the new one."]
    return []


def _enrol(record: Record, roster: Roster, notes: list[str]) -> list[Student]:
    """The students who are new. The others keep their names, and gain what the roster now says of them."""
    known, newcomers = {id_key(student.id): student for student in record.students()}, []
    for student in roster.students:
        if not (earlier := known.pop(id_key(student.id), None)):
            newcomers.append(student)
        elif earlier.id != student.id:
            raise Refusal(
                f"The roster has the id {student.id}, and the exam already has {earlier.id}. Write it as before."
            )
        elif earlier.name != student.name:
            notes.append(f"{student.id} is now called {student.name}, and stays {earlier.name} as on the paper.")
        elif (row := earlier.row | student.row) != earlier.row:
            record.db.execute("UPDATE students SET row = ? WHERE id = ?", [to_json(row), student.id])
    if known:
        notes.append(f"{len(known)} of the exam's students are not on this roster. They keep their papers.")
    return newcomers


def _arrange(record: Record, day: ExamDay) -> None:
    if day.order:
        columns = [*ORDERS, *dict.fromkeys(column for student in record.students() for column in student.row)]
        if not (order := next((column for column in columns if column.casefold() == day.order.casefold()), None)):
            raise Refusal(f"--order: the roster has no column '{day.order}'. {did_you_mean(day.order, columns)}")
        record.set("order", order)
    copies = {id_key(id): copy for id, copy in record.copies().items()} if day.large_print else {}
    if unknown := [student for student in day.large_print if id_key(student) not in copies]:
        raise Refusal(f"--large-print: no student has the id {', '.join(unknown)}.")
    for copy in (copies[id_key(student)] for student in day.large_print):
        if not copy.large_print:
            record.db.execute("UPDATE papers SET large_print = 1 WHERE id = ?", [copy.id])
            withdraw(record.folder, [copy.id], "handout")

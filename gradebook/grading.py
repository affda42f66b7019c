"""`grade`: takes in answers, a rubric and points marked on paper, and writes the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generator.edits import unapplied_edits
from generator.files import locked
from generator.ids import id_key
from generator.parallel import Progress, silent
from generator.record import Record
from gradebook.decisions import Decision, decide, scores_on_paper
from gradebook.intake.receiving import receive
from gradebook.intake.submissions import Held, drop_samples, held_files
from gradebook.result_files import write_results
from gradebook.results import Gradebook, Ruling, read_gradebook
from graders.errors import Refusal
from graders.rounding import decimal_text
from graders.rubrics.rubric import Rubric, read_rubric


@dataclass
class Graded:
    """`notes` account for every file given and every change made. `reminders` name edits that do not count yet."""

    book: Gradebook
    held: list[Held]
    notes: list[str]
    reminders: list[str]


def grade(
    folder: Path,
    answers: Sequence[Path] = (),
    *,
    rubric: Path | None = None,
    points: Path | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> Graded:
    with Record(folder) as record, locked(folder):
        with record.transaction():
            notes = _use_rubric(record, rubric) if rubric else []
            notes += receive(record, answers, replace=replace)
            notes += _enter_points(record, points) if points else []
        book = read_gradebook(record, progress=progress)
        if write_results(folder, book):
            notes.append("The report and feedback pages showed earlier marks and were removed. Run `report` again.")
        return Graded(book, held_files(record), notes, unapplied_edits(record))


def _use_rubric(record: Record, path: Path) -> list[str]:
    rubric, earlier = read_rubric(path, record.parts), record.rubric
    rubric.check_parts(record.parts)
    rubric.without(
        part for part, ruling in record.setting("rulings", dict[str, Ruling], {}).items() if ruling == "void"
    )
    known = {id_key(student.id) for student in record.students()}
    if strangers := [id for id in rubric.adjustments if id_key(id) not in known]:
        raise Refusal(f"{path} adjusts the points of {', '.join(strangers)}, but no student of this exam has that id.")
    record.set("rubric file", str(path.resolve()))
    if rubric == earlier:
        return []
    record.set("rubric", rubric.to_json())
    record.log("rubric changed", file=path.name, before=earlier.to_json(), after=rubric.to_json())
    return [f"The rubric has changed: {path.name} applies from now on. {' '.join(_differences(earlier, rubric))}"]


def _differences(earlier: Rubric, rubric: Rubric) -> list[str]:
    moved = [
        f"{part} from {decimal_text(earlier.points[part])} to {decimal_text(points)}"
        for part, points in rubric.points.items()
        if points != earlier.points[part]
    ]
    sentences = [f"Points: {', '.join(moved)}."] * bool(moved)
    sentences += [sentence for sentence in rubric.describe() if sentence not in earlier.describe()]
    return sentences + ["The adjustments differ."] * (rubric.adjustments != earlier.adjustments)


def _enter_points(record: Record, path: Path) -> list[str]:
    from gradebook.intake.points_table import read_points_table

    entries = read_points_table(path, record.rubric)
    ids = {id_key(student.id): student.id for student in record.students()}
    if strangers := {f"{e.student} (line {e.line})": None for e in entries if id_key(e.student) not in ids}:
        raise Refusal(f"{path}: no student of this exam has the id {', '.join(strangers)}. Nothing was changed.")
    notes = drop_samples(record) if entries else []
    scores = {(ids[id_key(entry.student)], entry.part): entry.score for entry in entries}
    entered = scores_on_paper(record)
    # An entry seen before changes nothing, so that it cannot undo what a marker decided since.
    new = {place: score for place, score in scores.items() if entered.get(place) != score}
    decide(record, [Decision(*place, score=score, on_paper=True) for place, score in new.items()], marker=path.name)
    return [*notes, f"{path.name}: {len(new)} new marks entered, {len(scores) - len(new)} as before."]

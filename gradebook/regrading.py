"""`regrade`: solves the stored givens with today's code, and applies what changes once a person confirms it."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from generator.composing import compose
from generator.files import locked
from generator.library import Library
from generator.parallel import Progress, in_batches, silent
from generator.publish import publish, withdraw
from generator.record import Record, to_json
from gradebook.comparison import changes_between, described
from gradebook.result_files import write_results
from gradebook.results import Ruling, read_gradebook
from graders.errors import Refusal, did_you_mean
from graders.fields import Field, Fields, Options, Picks
from graders.parts import part_name, question_of
from graders.rounding import decimal_text


@dataclass
class _Solved:
    """The papers whose keys or working differ today, and on how many papers each part does."""

    papers: dict[str, tuple[str, str]] = field(default_factory=dict)
    new_keys: Counter[str] = field(default_factory=Counter)
    reworded: Counter[str] = field(default_factory=Counter)
    other_options: Counter[str] = field(default_factory=Counter)

    def add(self, other: "_Solved") -> None:
        self.papers |= other.papers
        self.new_keys += other.new_keys
        self.reworded += other.reworded
        self.other_options += other.other_options


def regrade(
    folder: Path,
    confirm: Callable[[list[str]], bool],
    *,
    void: Sequence[str] = (),
    everyone: Sequence[str] = (),
    restore: Sequence[str] = (),
    course: Path | None = None,
    progress: Progress = silent,
) -> list[str]:
    """`confirm` is shown what would change. The lines returned say what was done."""
    with Record(folder) as record, locked(folder):
        before = read_gradebook(record, progress=progress)
        rulings = _rulings(record, before.rulings, void, everyone, restore)
        course, notes = _todays_course(record, course)
        if course:
            record.library = Library(course)
        solved, solve = _Solved(), partial(_solve_batch, folder, record.library)
        for batch in in_batches(solve, list(record.copies()), "Solving", progress, least=20, most=100):
            solved.add(batch)

        with record.trial():
            _apply(record, solved, rulings, course)
            after = read_gradebook(record, progress=progress)
            marks = record.db.execute("SELECT * FROM marks").fetchall()
        changes = changes_between(before, after)
        notes += _key_notes(solved, rulings, before.rulings)
        if before.rubric.total != after.rubric.total:
            notes.append(
                f"Full marks go from {decimal_text(before.rubric.total)} to {decimal_text(after.rubric.total)}."
            )
        if not (changes or solved.papers or rulings != before.rulings):
            with record.transaction():
                _keep_sources(record, course)
            return [*notes, "No key and no mark changes."]
        if not confirm([*notes, *described(changes, after, overridden=set(solved.new_keys))]):
            return ["Nothing was changed."]

        # The old keys go first: a kill must not leave one that the record no longer agrees with.
        withdraw(folder, list(solved.papers), "keys")
        for paper in solved.papers:
            (folder / "keys" / f"{paper}.json").unlink(missing_ok=True)
        with record.transaction():
            _apply(record, solved, rulings, course)
            record.db.executemany("INSERT INTO marks VALUES (?, ?, ?)", marks)
            record.log("regraded", keys=solved.new_keys, rulings=rulings, changes=[c.to_json() for c in changes])
        removed = write_results(folder, read_gradebook(record))
        done = ["Applied. The record keeps the earlier keys and marks."]
        done += ["Run `report` again: the earlier pages were removed."] * removed
        try:
            return done + publish(record, pdf=(folder / "print.pdf").exists(), progress=progress)
        except Refusal as refusal:
            return [*done, f"The corrected keys are not typeset yet; `generate` will do that. {refusal}"]


def _rulings(
    record: Record, earlier: dict[str, Ruling], void: Sequence[str], everyone: Sequence[str], restore: Sequence[str]
) -> dict[str, Ruling]:
    asked: dict[str, Ruling | None] = {}
    wishes: list[tuple[Sequence[str], Ruling | None]] = [(void, "void"), (everyone, "everyone"), (restore, None)]
    for names, ruling in wishes:
        for typed in (name for listed in names for name in listed.split(",")):
            if (part := part_name(typed)) not in record.parts:
                whole = ",".join(name for name in record.parts if question_of(name) == part)
                advice = f"For the whole question, give {whole}." if whole else did_you_mean(typed, record.parts)
                raise Refusal(f"The exam has no part '{typed}'. {advice}")
            if asked.setdefault(str(part), ruling) != ruling:
                raise Refusal(f"Part {part} is named under two options. Choose one.")
    return {part: ruling for part, ruling in {**earlier, **asked}.items() if ruling}


def _todays_course(record: Record, given: Path | None) -> tuple[Path | None, list[str]]:
    course, own = given or Path(record.setting("course folder", str, "")), record.setting("sources", dict, {})
    if given or (course.is_dir() and (not own or any((course / name).exists() for name in own))):
        return course.resolve(), []
    return None, [f"Your own questions are not in {course}, so the stored ones are used. See --course."] * bool(own)


def _solve_batch(folder: Path, library: Library, papers: Sequence[str]) -> _Solved:
    with Record(folder) as record:
        return _solve_again(record, library, papers)


def _solve_again(record: Record, library: Library, papers: Sequence[str]) -> _Solved:
    solved = _Solved()
    for paper in papers:
        draws, solution = record.draws(paper), record.solution(paper)
        today = compose(draws, library, record.exam.reasons)
        if list(today.points) != record.parts:
            raise Refusal(
                f"Today's questions have the parts {', '.join(today.points)}, and the printed papers have "
                f"{', '.join(record.parts)}. A correction must keep the parts."
            )
        parts = zip(
            record.paper(paper).parts,
            today.paper.parts,
            (part for drawn in draws for part in drawn.parts),
            (part for drawn in today.draws for part in drawn.parts),
            strict=True,
        )
        for printed, asked, stored, new in parts:
            if not _means_the_same(printed.field, asked.field):
                solved.other_options[stored.name] += 1
                new.key, today.solution[stored.name] = stored.key, solution[stored.name]
            elif to_json(new.key) != to_json(stored.key):
                solved.new_keys[stored.name] += 1
                solved.reworded[stored.name] += printed.prompt != asked.prompt
        contents = to_json(today.draws), to_json(today.solution)
        # The record gives a figure's 0 back as 0.0, so the working is compared by value.
        if contents[0] != to_json(draws) or json.loads(contents[1]) != json.loads(to_json(solution)):
            solved.papers[paper] = contents
    return solved


def _means_the_same(printed: Field, today: Field) -> bool:
    """Whether an answer to the printed field is an answer to today's: the letter B must be the same option."""
    if isinstance(printed, Fields) and isinstance(today, Fields) and printed.blank() == today.blank():
        return all(_means_the_same(a.field, b.field) for a, b in zip(printed.members, today.members, strict=True))
    if isinstance(printed, Options | Picks):
        return printed == today
    return type(printed) is type(today) and bool(printed.blank() == today.blank())


def _apply(record: Record, solved: _Solved, rulings: dict[str, Ruling], course: Path | None) -> None:
    for paper, contents in solved.papers.items():
        keep = "INSERT INTO former_contents (paper, draws, solution) SELECT paper, draws, solution FROM contents"
        record.db.execute(f"{keep} WHERE paper = ?", [paper])
        record.db.execute("UPDATE contents SET draws = ?, solution = ? WHERE paper = ?", [*contents, paper])
    record.db.execute("DELETE FROM marks")
    record.set("rulings", rulings)
    _keep_sources(record, course)


def _keep_sources(record: Record, course: Path | None) -> None:
    earlier = record.setting("sources", dict[str, str], {})
    if course and (sources := record.library.sources()) != earlier:
        record.log(
            "sources replaced", before={name: text for name, text in earlier.items() if sources.get(name) != text}
        )
        record.set("sources", sources)
        record.set("course folder", str(course))


def _key_notes(solved: _Solved, rulings: dict[str, Ruling], earlier: dict[str, Ruling]) -> list[str]:
    effects = {"void": "is voided", "everyone": "is given to everyone", None: "counts as usual again"}
    notes = [f"Part {part}: a new key on {count} papers." for part, count in solved.new_keys.items()]
    notes += [
        f"Part {part} is now worded differently. Make sure that the new key answers what was printed."
        for part in +solved.reworded
    ]
    notes += [
        f"Part {part} keeps its key on {count} papers, as its options or boxes are no longer those printed. "
        "Put them back, or use --void or --everyone."
        for part, count in solved.other_options.items()
    ]
    notes += [
        f"Part {p} {effects[rulings.get(p)]}." for p in {**earlier, **rulings} if rulings.get(p) != earlier.get(p)
    ]
    return notes + [f"Only the working changes, on {len(solved.papers)} papers."] * bool(solved.papers and not notes)

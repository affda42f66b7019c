"""Takes work into the record: the files given to `grade`, held files that a person settles, and typed-in papers."""

import dataclasses
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from generator.composing import is_paper_code
from generator.record import Record
from gradebook.intake import placing
from gradebook.intake.collecting import Found, collect
from gradebook.intake.matching import Arrival, examine, wrong_code
from gradebook.intake.placing import Account
from gradebook.intake.senders import Directory
from gradebook.intake.submissions import (
    Hold,
    Submission,
    drop_samples,
    has_real_work,
    held_file,
    held_text,
    store,
    stored,
)
from graders.answer_file import AnswerFile, read_answer_file
from graders.base import Json
from graders.errors import Refusal

_SAYS_SAMPLE = 'It was handed in, but says "sample": true, as keys and simulated files do.'
_SKIPPED_NAMES = 6
# Fewer files than this are quickly set aside by hand.
_A_CLASS = 10


def receive(record: Record, paths: Sequence[Path], *, replace: bool) -> list[str]:
    """Call it inside a transaction. The notes account for every file given."""
    collected, directory, account = collect(paths, record.folder), Directory(record), Account()
    parts = set(record.parts)
    given = [examine(found, directory, parts) for found in collected.files]
    for name, files in (collected.given | {"What was given": slice(None)}).items():
        _refuse_another_exams(name, given[files], directory)
    unseen, given_again = _unseen(record, _without_enclosures(record, given, account), account)
    for arrival in unseen:
        arrival.vouched |= replace
    samples = [arrival for arrival in unseen if arrival.file.sample]
    new = [arrival for arrival in unseen if not arrival.file.sample]
    new += _released(record, directory, (given_again if paths else None) if replace else set())
    if has_real_work(record) or any(_is_real_work(arrival.file) for arrival in new):
        account.changes += drop_samples(record)
        new = [arrival for arrival in new if not arrival.file.sample]
        new += _samples_handed_in(record, samples, {arrival.file.student for arrival in new}, account)
    else:
        new = [arrival for arrival in new if not (samples and arrival.file.sample)]
        new += _rehearsed(record, samples, account)
    _place_all(record, new, directory, account)
    return list(_notes(account, collected.skipped)) if paths else account.changes


def settle(record: Record, id: int, marker: str, *, student: str | None = None, text: str | None = None) -> list[str]:
    """Uses a held file, or `text` in its place, as a student's work. Gives notes on what that replaced."""
    with record.transaction():
        directory, held = Directory(record), held_file(record, id)
        text = None if text == held_text(record, id) else text
        content = held.content if text is None else text.encode(errors="replace")
        says = read_answer_file(content, record.parts)
        if says.answers is None:
            raise Refusal(f"{held.source} cannot be used as it is. {held.reason if text is None else says.fault}")
        student = _known(directory, student or held.student or says.student)
        _check_paper(held.source, says, student, directory)
        # The same file may be held twice: for who sent it, and for whose id it has.
        for twin in stored(record, "state = 'held' AND sha256 = ? AND source = ?", held.sha256, held.source):
            store(record, twin, "replaced")
        if content == held.content:
            file = dataclasses.replace(held, student=student, answers=says.answers)
        else:
            file = _typed(f"{held.source}, as corrected", content, student, says, held.sample)
        notes = _use(record, file, directory)
        record.log("file settled", submission=id, used=file.id, source=held.source, student=student, marker=marker)
    return notes


def enter(record: Record, student: str, answers: Mapping[str, Json], marker: str) -> list[str]:
    """Stores a handwritten paper as it was typed in. Gives notes on what that replaced."""
    with record.transaction():
        directory = Directory(record)
        student = _known(directory, student)
        content = json.dumps({"student": student, "paper": directory.codes[student], "answers": answers}).encode()
        if (says := read_answer_file(content, record.parts)).fault:
            raise Refusal(f"The paper of {student} cannot be stored. {says.fault}")
        file = _typed(f"the paper entered by {marker}", content, student, says, sample=False)
        notes = _use(record, file, directory)
        record.log("paper entered", submission=file.id, student=student, marker=marker)
    return notes


def _refuse_another_exams(name: str, arrivals: list[Arrival], directory: Directory) -> None:
    """Last year's archive would hold up the grade of everyone in it."""
    codes = {arrival.says.paper for arrival in arrivals if is_paper_code(arrival.says.paper)}
    if len(codes) >= _A_CLASS and codes.isdisjoint(directory.papers):
        raise Refusal(
            f"{name} answers another exam: none of its {len(codes)} paper codes is one of this exam's. "
            "Nothing was changed. Check the download, and the exam's folder."
        )


def _without_enclosures(record: Record, given: list[Arrival], account: Account) -> Iterator[Arrival]:
    """Leaves out documents that are nobody's, or that came with an answer file which has answers in it."""
    answered = [a for a in given if a.file.hold is not Hold.DOCUMENT and (a.file.answers is None or a.file.work)]
    covered = {arrival.file.student for arrival in answered} | {arrival.hand_in for arrival in answered}
    for arrival in given:
        file, owner = arrival.file, arrival.file.student or arrival.hand_in
        if file.hold is Hold.DOCUMENT and (not owner or owner in covered):
            placing.pass_over(record, file, account)
        else:
            yield arrival


def _unseen(record: Record, arrivals: Iterable[Arrival], account: Account) -> tuple[list[Arrival], set[int]]:
    """The files that are new, each once, and the rows of those that are not."""
    unseen: dict[tuple[str, str, Hold], Arrival] = {}
    given_again = set()
    for arrival in arrivals:
        file, rows = arrival.file, _seen_before(record, arrival)
        given_again.update(rows)
        if rows or unseen.setdefault((file.sha256, file.student or file.source, file.hold), arrival) is not arrival:
            account.counts[placing.SEEN] += 1
    return list(unseen.values()), given_again


def _seen_before(record: Record, arrival: Arrival) -> list[int]:
    """The rows of this very file. The same bytes from another student are another hand-in."""
    file, identified = arrival.file, bool(arrival.says.student or arrival.says.paper)
    query = "SELECT id, source, student, sender, hold, state FROM submissions WHERE sha256 = ? AND NOT sample"
    return [
        id
        for id, source, student, sender, hold, state in record.db.execute(query, [file.sha256])
        if source == file.source
        or (file.student and file.student in (student, sender) and hold != Hold.NAMED)
        or (identified and (not file.sender or (not student and state == "dismissed")))
    ]


def _released(record: Record, directory: Directory, replacing: set[int] | None) -> Iterator[Arrival]:
    """Held files that stand otherwise now: through a new student, an assigned spare, or `replacing` (None for all)."""
    for held in stored(record, "state = 'held' AND hold NOT IN (?, ?)", Hold.NAMED, Hold.SAMPLE):
        fault = held.reason if held.hold is Hold.DAMAGED else ""
        found = Found(held.source, held.sha256, held.content, fault, held.hold is Hold.DOCUMENT)
        arrival = examine(found, directory, record.parts)
        arrival.file.id, arrival.vouched = held.id, replacing is None or held.id in replacing
        changed = (arrival.file.student, arrival.file.hold or Hold.RIVAL) != (held.student, held.hold)
        if changed or (arrival.vouched and held.hold is Hold.RIVAL):
            yield arrival


def _is_real_work(file: Submission) -> bool:
    return not file.sample and not _is_unused_spare(file) and bool(file.student or file.answers is not None)


def _is_unused_spare(file: Submission) -> bool:
    return file.hold is Hold.SPARE and not file.student and (file.sample or not file.work)


def _samples_handed_in(
    record: Record, samples: list[Arrival], present: set[str | None], account: Account
) -> Iterator[Arrival]:
    """Beside real work a sample is ignored, unless it came through a platform and may be all that a student has."""
    for arrival in samples:
        file = arrival.file
        if arrival.hand_in and not (
            file.student and (file.student in present or placing.open_files(record, file.student))
        ):
            file.sample, file.hold, file.reason = False, Hold.SAMPLE, _SAYS_SAMPLE
            yield arrival
        else:
            account.name('marked "sample", and ignored since real work is in', file)


def _rehearsed(record: Record, samples: list[Arrival], account: Account) -> Iterator[Arrival]:
    """A student's new samples take the place of the earlier ones, of which nothing is kept."""
    for student, arrivals in _by_student(samples).items():
        kept = record.db.execute("SELECT sha256 FROM submissions WHERE student IS ? AND sample", [student])
        if {sha256 for (sha256,) in kept} == {arrival.file.sha256 for arrival in arrivals}:
            account.counts[placing.SEEN] += len(arrivals)
        else:
            record.db.execute("DELETE FROM submissions WHERE student IS ? AND sample", [student])
            yield from arrivals


def _by_student(arrivals: list[Arrival]) -> dict[str | None, list[Arrival]]:
    groups = defaultdict(list)
    for arrival in arrivals:
        groups[arrival.file.student].append(arrival)
    return groups


def _place_all(record: Record, arrivals: list[Arrival], directory: Directory, account: Account) -> None:
    groups = _by_student(arrivals)
    for arrival in groups.pop(None, []):
        file = arrival.file
        if _is_unused_spare(file):
            account.name("for a spare paper that nobody sat", file)
        else:
            account.names["of no known student"].append(file.source)
            placing.hold(record, file, account)
    for student, group in groups.items():
        placing.place(record, str(student), group, directory, account)
    for arrival in arrivals:
        if arrival.file.id and arrival.file.hold in (Hold.CLASSMATE, Hold.DAMAGED):
            placing.hold_for_classmate(record, arrival)


def _notes(account: Account, skipped: list[str]) -> Iterator[str]:
    counts = [f"{outcome}: {count}" for outcome, count in account.counts.items()]
    counts += [f"skipped: {len(skipped)}"] * bool(skipped)
    total = account.counts.total() + len(skipped)
    yield f"Files given: {total} ({'; '.join(counts)})." if total else "There are no files in what was given."
    for outcome, sources in account.names.items():
        yield f"{outcome[0].upper()}{outcome[1:]}:"
        yield from (f"  {source}" for source in sources)
    if names := list(dict.fromkeys(source.rpartition("/")[2] for source in skipped)):
        more = ", and more" * (len(names) > _SKIPPED_NAMES)
        yield f"Skipped, as the system's or the exam's own files: {', '.join(names[:_SKIPPED_NAMES])}{more}."
    yield from account.changes


def _known(directory: Directory, id: str) -> str:
    if student := directory.student(id):
        return student
    raise Refusal(f"No student of this exam has the id {id[:70]!r}." if id else "Say whose work this is.")


def _check_paper(source: str, says: AnswerFile, student: str, directory: Directory) -> None:
    """A person may overrule a mistyped code. A real one of another paper goes only by correcting the text."""
    if (spare := directory.spare(says.student, says.paper)) and directory.holders.get(spare) != student:
        raise Refusal(f"{source} answers {spare}. If {student} sat that, say so first with `examsmith assign`.")
    if says.paper != directory.codes[student] and is_paper_code(says.paper):
        raise Refusal(
            f"{source} cannot be marked against the paper of {student}. {wrong_code(says.paper, student, directory)} "
            "If the answers are to this student's paper after all, correct the code in the text."
        )


def _typed(source: str, content: bytes, student: str, says: AnswerFile, sample: bool) -> Submission:
    return Submission(source, hashlib.sha256(content).hexdigest(), content, student, None, says.answers, sample)


def _use(record: Record, file: Submission, directory: Directory) -> list[str]:
    notes = [] if file.sample else drop_samples(record)
    earlier = placing.open_files(record, str(file.student))
    if not file.work and (work := next((old for old in earlier if old.state == "current" and old.work), None)):
        raise Refusal(f"Every answer is blank, so this does not replace {work.source}, the work of {file.student}.")
    return notes + placing.supersede(record, file, earlier, directory)

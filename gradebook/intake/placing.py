"""Decides which of a student's files counts, so that no work is lost or overwritten unnoticed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from generator.record import Record
from gradebook.intake.matching import Arrival
from gradebook.intake.senders import Directory, is_receipt
from gradebook.intake.submissions import Hold, Submission, store, stored
from graders.answer_file import read_answer_file

NEW, SEEN, SAME, HELD, RECEIPTS = "taken in", "seen before", "same answers as another", "held", "receipts"

#: A file held for one of these holds no work that the next file could overwrite.
_MAKES_WAY = {Hold.DAMAGED, Hold.DOCUMENT, Hold.NAMED, Hold.SAMPLE}
_CHOOSE = "Choose one in the review, or grade that one alone with --replace."
_NO_CODE = "It has no paper code, so it does not replace {}. If it should, grade it again with --replace."


@dataclass
class Account:
    """What became of each file given: the ordinary ones are counted, and the others named."""

    counts: Counter[str] = field(default_factory=Counter)
    names: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    changes: list[str] = field(default_factory=list)

    def count(self, outcome: str, file: Submission) -> None:
        """Call it before storing the file. One that has a row already was not given as new in this run."""
        if file.id is None:
            self.counts[outcome] += 1
        elif outcome != HELD:
            self.changes.append(f"{file.student}: {file.source} is no longer held.")

    def name(self, outcome: str, file: Submission) -> None:
        self.count(outcome, file)
        self.names[outcome].append(file.source)


def place(record: Record, student: str, arrivals: Sequence[Arrival], directory: Directory, account: Account) -> None:
    """Stores what one run brought for one student."""
    fresh = {arrival.file.id for arrival in arrivals}
    earlier = [file for file in open_files(record, student) if file.id not in fresh]
    usable = [arrival for arrival in arrivals if not arrival.file.hold]
    blanks = [arrival for arrival in usable if not arrival.file.work]
    if blanks and (len(blanks) < len(usable) or any(file.work for file in earlier)):
        for blank in blanks:
            account.name("blank and ignored, since the student has other work", blank.file)
            store(record, blank.file, "dismissed", "It is blank, and the student has other work.")
        usable = [arrival for arrival in usable if arrival.file.work]
    if usable:
        _choose(record, usable, earlier, directory, account)
    files = [arrival.file for arrival in arrivals]
    answered = any(file.work or file.hold not in (Hold.NONE, Hold.DOCUMENT) for file in files) or any(
        file.hold is not Hold.NAMED and (file.work or file.hold is Hold.DAMAGED) for file in earlier
    )
    for file in files:
        if file.hold is Hold.DOCUMENT and answered:
            pass_over(record, file, account)
        elif file.hold not in (Hold.NONE, Hold.RIVAL):
            hold(record, file, account)


def hold(record: Record, file: Submission, account: Account) -> None:
    account.count(HELD, file)
    store(record, file, "held")


def pass_over(record: Record, file: Submission, account: Account) -> None:
    """For a file that is no answer file, and leaves nobody without work."""
    if is_receipt(file.source):
        account.count(RECEIPTS, file)
    else:
        account.name("not an answer file", file)
    if file.id:
        store(record, file, "dismissed")


def hold_for_classmate(record: Record, arrival: Arrival) -> None:
    """The student whose id is in somebody else's file is not absent, if it is all that they have."""
    if arrival.named and arrival.named != arrival.file.student and not open_files(record, arrival.named):
        reason = f"It has this student's id, but came from {arrival.file.student or 'another student'}."
        store(record, replace(arrival.file, id=None, student=arrival.named, hold=Hold.NAMED), "held", reason)


def open_files(record: Record, student: str) -> list[Submission]:
    return stored(record, "student = ? AND state IN ('current', 'held')", student)


def supersede(record: Record, file: Submission, earlier: Sequence[Submission], directory: Directory) -> list[str]:
    """Makes this the student's work. The earlier files stay in the record, and each gets a note."""
    notes = list(_retire(record, file, earlier, directory))
    file.hold, file.reason = Hold.NONE, ""
    store(record, file, "current")
    return notes


def _choose(
    record: Record, usable: list[Arrival], earlier: list[Submission], directory: Directory, account: Account
) -> None:
    first, *others = sorted(usable, key=lambda arrival: not arrival.vouched)
    file = first.file
    current = next((file for file in earlier if file.state == "current"), None)
    in_the_way = [old for old in earlier if old.state == "current" or old.hold not in _MAKES_WAY]
    reason = ""
    if any(other.file.work != file.work for other in others):
        sources = ", ".join(arrival.file.source for arrival in usable[:5])
        reason = f"This student has files that differ: {sources}. {_CHOOSE}"
    elif not first.vouched and in_the_way and not (current and current.work == file.work):
        reason = _NO_CODE.format(in_the_way[0].source)
        if file.id:
            reason = f"This student also has {in_the_way[0].source}. {_CHOOSE}"
    if reason:
        for arrival in usable:
            arrival.file.hold, arrival.file.reason = Hold.RIVAL, reason
            hold(record, arrival.file, account)
        return
    if current and current.work == file.work:
        others.append(first)
        settled = [old for old in earlier if old is not current and first.vouched and file.work]
        account.changes += _retire(record, file, settled, directory)
    else:
        account.count(NEW, file)
        account.changes += supersede(record, file, earlier if file.work else [], directory)
    for other in others:
        account.count(SAME, other.file)
        store(record, other.file, "replaced", "Another file has the same answers.")


def _retire(record: Record, file: Submission, earlier: Sequence[Submission], directory: Directory) -> Iterator[str]:
    for old in earlier:
        code = read_answer_file(old.content, record.parts).paper if old.hold is Hold.CODE else ""
        owner = directory.holders.get(directory.papers.get(code, ""))
        # A slip in the id can put a classmate's only work under this student's name.
        if owner and owner != old.student and old.work != file.work and not open_files(record, owner):
            old.student, old.hold = owner, Hold.NAMED
            store(record, old, "held", f"It has this student's paper code, but the id of {file.student}.")
        else:
            what = "the held file " if old.state == "held" else ""
            store(record, old, "replaced")
            record.log("file replaced", student=file.student, submission=old.id, by=file.source)
            yield f"{file.student}: {file.source} replaces {what}{old.source}, which stays in the record."

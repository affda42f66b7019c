"""Looks at one file alone: whose it is, and whether anything in it keeps it from being marked."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from generator.composing import is_paper_code
from gradebook.intake.collecting import Found
from gradebook.intake.senders import Directory, is_receipt
from gradebook.intake.submissions import Hold, Submission
from graders.answer_file import AnswerFile, read_answer_file

_NO_ANSWER_FILE = "It is not an answer file, and none came with it. Ask for one, or enter the answers."


@dataclass(slots=True)
class Arrival:
    """`named` is the student whose id is inside. `vouched` says that it may replace their earlier work."""

    file: Submission
    says: AnswerFile
    named: str | None
    hand_in: str
    vouched: bool


def examine(found: Found, directory: Directory, parts: Collection[str]) -> Arrival:
    says = read_answer_file(found.content, parts)
    if found.fault:
        says = replace(says, answers=None, fault=found.fault)
    senders, hand_in = directory.sender(found.source)
    named = directory.student(says.student)
    sender = named if named in senders else min(senders) if len(senders) == 1 else None
    coded = directory.holders.get(directory.papers.get(says.paper, ""))
    student = sender or named or coded
    sure = bool(student)
    student = student or directory.hinted(found.source) or directory.hinted(says.student)

    hold, reason = Hold.NONE, ""
    if found.document or (says.fault and not (says.recognised or found.fault or ".json" in found.source.lower())):
        hold, reason = Hold.DOCUMENT, _NO_ANSWER_FILE
    elif says.fault:
        hold, reason = Hold.DOCUMENT if is_receipt(found.source) else Hold.DAMAGED, says.fault
    elif (spare := directory.spare(says.student, says.paper)) and spare not in directory.holders:
        hold, reason = Hold.SPARE, f"It answers {spare}. Say who sat that with `examsmith assign`, and grade again."
    elif says.student and not named:
        hold, reason = Hold.STRANGER, f"No student of this exam has the id {says.student[:70]!r}."
    elif named and senders and named not in senders:
        how = "It was handed in by" if hand_in else "It is named after"
        hold, reason = Hold.CLASSMATE, f"{how} {' or '.join(sorted(senders))}, but the id inside is that of {named}."
        student = sender
    elif not sure or not student:
        hold, reason = Hold.STRANGER, "It does not say whose it is."
    elif says.paper and says.paper != directory.codes[student]:
        hold, reason = Hold.CODE, wrong_code(says.paper, student, directory)
    file = Submission(found.source, found.sha256, found.content, student, sender, says.answers, says.sample)
    file.hold, file.reason = hold, reason
    return Arrival(file, says, named, hand_in, vouched=bool(says.paper))


def wrong_code(code: str, student: str, directory: Directory) -> str:
    start = f"Its paper code is {code[:20]!r}, not {directory.codes[student]}"
    if paper := directory.papers.get(code):
        return f"{start}: that is the paper of {directory.holders.get(paper, paper)}."
    return f"{start}: it may answer another exam." if is_paper_code(code) else f"{start}. It may be mistyped."

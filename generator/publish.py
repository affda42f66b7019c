"""Makes the files of an exam from its record: those that are missing, and no others."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from generator.document import Booklet, Copy, Cover, Paper
from generator.files import private_folder, write_file
from generator.parallel import Progress, in_batches, silent
from generator.pdf import typeset_each
from generator.pdf.cover import printed
from generator.pdf.engine import Fault, Place
from generator.record import Record
from generator.roster import Student

PRINT_FILE, SIGN_IN = "print.pdf", "sign-in.pdf"
OUTPUTS = {
    "handout": "each student's paper, answer sheet and blank answer file: secret until the exam",
    PRINT_FILE: "all papers, to print on both sides: secret until the exam",
    SIGN_IN: "the list that students sign",
    "keys": "the worked solutions: secret",
}
_FILES = [("handout", ".json"), ("handout", ".html"), ("keys", ".json"), ("handout", ".pdf"), ("keys", ".pdf")]
# A roster column that so few students share, such as a seat number, is an order and not a room.
_STUDENTS_IN_A_ROOM = 2

#: A paper, and the subfolder and suffix of each file that it lacks.
Job = tuple[Copy, list[tuple[str, str]]]


def publish(record: Record, *, pdf: bool = True, progress: Progress = silent) -> list[str]:
    """Returns notes for the lecturer."""
    folder, copies = record.folder, record.copies()
    present = {name: {file.name for file in private_folder(folder / name).iterdir()} for name in ("handout", "keys")}
    wanted = [(name, suffix) for name, suffix in _FILES if pdf or suffix != ".pdf"]
    lacking = ((copy, [(n, s) for n, s in wanted if id + s not in present[n]]) for id, copy in copies.items())
    jobs = [job for job in lacking if job[1]]
    stage, least = ("Typesetting", 4) if pdf else ("Writing", 40)
    batches = in_batches(partial(_publish_batch, folder), jobs, stage, progress, least=least, most=64)
    notes = [note for batch in batches for note in batch]
    if pdf:
        _publish_for_the_day(record, copies)
    elif (folder / PRINT_FILE).exists() and any(f"{id}.pdf" not in present["handout"] for id in copies):
        notes.append(f"{PRINT_FILE} and {SIGN_IN} lack the new papers. Run again without --no-pdf before you print.")
    return notes


def withdraw(folder: Path, ids: Collection[str], subfolder: str) -> None:
    """Removes these papers' PDFs from "handout" or "keys", so that `publish` makes them again."""
    if ids and subfolder == "handout":
        (folder / PRINT_FILE).unlink(missing_ok=True)
    for id in ids:
        (folder / subfolder / f"{id}.pdf").unlink(missing_ok=True)


def _publish_batch(folder: Path, jobs: Sequence[Job]) -> list[str]:
    with Record(folder) as record, ThreadPoolExecutor(1) as beside:
        papers = {copy.id: record.paper(copy.id) for copy, _ in jobs}
        files = [
            (copy, folder / subfolder / f"{copy.id}{suffix}") for copy, lacks in jobs for subfolder, suffix in lacks
        ]
        booklets = {
            path: Booklet(copy, papers[copy.id], record.solution(copy.id) if path.parent.name == "keys" else None)
            for copy, path in files
            if path.suffix == ".pdf"
        }
        # The other files are written while TeX runs.
        notes = beside.submit(_publish_pdfs, record.cover, booklets)
        for copy, path in files:
            if path not in booklets:
                write_file(path, _text_file(record, copy, papers[copy.id], path))
        try:
            return notes.result()
        except Fault as fault:
            raise fault.blaming(_template_at(record, fault.place)) from None


def _text_file(record: Record, copy: Copy, paper: Paper, path: Path) -> str:
    if path.suffix == ".html":
        from generator.html import answer_sheet

        return answer_sheet(record.cover, copy, paper)
    if path.parent.name == "keys":
        return _answer_file(copy, _keys(record, copy.id), sample=True)
    return _answer_file(copy, ((part.name, part.field.blank()) for part in paper.parts))


def _keys(record: Record, paper: str) -> Iterable[tuple[str, Any]]:
    for drawn in record.draws(paper):
        yield from ((part.name, key.grader.answer()) for part, key in zip(drawn.parts, drawn.keys, strict=True))


def _answer_file(copy: Copy, answers: Iterable[tuple[str, Any]], *, sample: bool = False) -> str:
    """One part a line, which is easier to fill in than one value a line."""

    def lines(pairs: Iterable[tuple[str, Any]], indent: str) -> str:
        return ",\n".join(f'{indent}"{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in pairs)

    heading = {"student": copy.id, "paper": copy.code} | ({"sample": True} if sample else {})
    return f'{{\n{lines(heading.items(), "  ")},\n  "answers": {{\n{lines(answers, "    ")}\n  }}\n}}\n'


def _template_at(record: Record, place: Place) -> str:
    name, draws = place.name.rstrip("-"), record.draws(place.paper)
    found = (drawn.question for drawn in draws if name in (str(drawn.number), *(part.name for part in drawn.parts)))
    return next(found, "The exam file")


def _publish_pdfs(cover: Cover, booklets: dict[Path, Booklet]) -> list[str]:
    if not booklets:
        return []
    for path, content in zip(booklets, typeset_each(cover, list(booklets.values())), strict=True):
        write_file(path, content)
    return [
        f"No installed font can show the name of {copy.id}, {copy.name}. The paper has the id, and a line for the name."
        for copy in (booklet.copy for booklet in booklets.values() if booklet.solution is None)
        if copy.name and not printed(copy.name)
    ]


def _publish_for_the_day(record: Record, copies: dict[str, Copy]) -> None:
    from generator.pdf.print_file import Entry, bind
    from generator.pdf.sign_in import write_sign_in

    rooms = _rooms(record, copies)
    entries = [
        Entry(
            f"{copy.id} {copy.code} {copy.large_print}",
            f"{copy.name} ({copy.id})" if copy.name else copy.id,
            record.folder / "handout" / f"{copy.id}.pdf",
        )
        for _, members in rooms
        for copy in members
    ]
    with ThreadPoolExecutor(1) as beside:
        sign_in = beside.submit(write_sign_in, record.cover, rooms, record.folder / SIGN_IN)
        bind(entries, record.cover.title, record.folder / PRINT_FILE)
        sign_in.result()


def _rooms(record: Record, copies: dict[str, Copy]) -> list[tuple[str, list[Copy]]]:
    """The papers in the order of printing, grouped where that order is a roster column. Spares come last."""
    order = record.setting("order", str, "name")
    students = [student for student in record.students() if student.id in copies]

    def room(student: Student) -> str:
        return "" if order in ("name", "id", "roster") else student.row.get(order, "").strip()

    if order == "id":
        students.sort(key=lambda student: _sort_key(student.id))
    elif order != "roster":
        students.sort(key=lambda s: (not room(s), _sort_key(room(s)), _sort_key(s.sort_name), s.id))
    groups = [list(members) for _, members in groupby(students, lambda student: _sort_key(room(student)))]
    rooms = [(room(group[0]) and f"{order} {room(group[0])}", [copies[s.id] for s in group]) for group in groups]
    if len(rooms) > max(10, len(students) / _STUDENTS_IN_A_ROOM):
        rooms = [("", [copies[student.id] for student in students])]
    spares = [copy for copy in copies.values() if copy.name is None]
    return rooms + [("spare papers", spares)] * bool(spares)


_STROKED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


def _sort_key(text: str) -> list[str]:
    """Ignores case and accents, and puts room 9 before room 10."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_STROKED)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return [
        word.zfill(64) if word.isdigit() else word for word in re.findall(r"\d+|[^\W\d]+", re.sub("['’]", "", bare))
    ]

"""Makes the files of an exam from its record: those that are missing, and no others."""

import json
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from generator.document import Booklet, Copy, Cover, Paper
from generator.files import private_folder, write_file
from generator.parallel import Progress, in_batches, silent
from generator.pdf import typeset_each
from generator.pdf.cover import printed
from generator.pdf.engine import Fault, Place
from generator.print_order import Room, in_print_order
from generator.record import Record

PRINT_FILE, SIGN_IN = "print.pdf", "sign-in.pdf"
OUTPUTS = {
    "handout": "each student's paper, answer sheet and blank answer file: secret until the exam",
    PRINT_FILE: "all papers, to print on both sides: secret until the exam",
    SIGN_IN: "the list that students sign",
    "keys": "the worked solutions: secret",
}
_FILES = [("handout", ".json"), ("handout", ".html"), ("keys", ".json"), ("handout", ".pdf"), ("keys", ".pdf")]
_WITHOUT_WORKERS = 4

#: A paper, and the subfolder and suffix of each file that it lacks.
Job = tuple[Copy, list[tuple[str, str]]]


def publish(record: Record, *, pdf: bool = True, progress: Progress = silent) -> list[str]:
    """Returns notes for the lecturer."""
    folder, copies = record.folder, record.copies()
    present = {name: {file.name for file in private_folder(folder / name).iterdir()} for name in ("handout", "keys")}
    wanted = [(name, suffix) for name, suffix in _FILES if pdf or suffix != ".pdf"]
    lacking = ((copy, [(n, s) for n, s in wanted if id + s not in present[n]]) for id, copy in copies.items())
    jobs = [job for job in lacking if job[1]]
    work = partial(in_batches, partial(_publish_batch, folder), jobs, progress=progress, most=64)
    if not pdf:
        list(work("Writing", least=40))
        if (folder / PRINT_FILE).exists() and any(f"{id}.pdf" not in present["handout"] for id in copies):
            return [f"{PRINT_FILE} and {SIGN_IN} lack the new papers. Run again without --no-pdf before you print."]
        return []
    rooms, finished = in_print_order(record, copies), (folder / PRINT_FILE).exists()
    with ThreadPoolExecutor(1) as beside:
        write_sign_in = partial(_publish_sign_in, record.cover, rooms, folder)
        # No thread may run while worker processes start.
        sign_in = beside.submit(write_sign_in) if len(jobs) <= _WITHOUT_WORKERS else None
        list(work("Typesetting", least=_WITHOUT_WORKERS))
        sign_in = sign_in or beside.submit(write_sign_in)
        _publish_print_file(record, [copy for _, members in rooms for copy in members])
        sign_in.result()
    # A run that was interrupted has said nothing of the papers that it made.
    return _unprinted_names(
        copy for id, copy in copies.items() if not finished or f"{id}.pdf" not in present["handout"]
    )


def withdraw(folder: Path, ids: Collection[str], subfolder: str) -> None:
    """Removes these papers' PDFs from "handout" or "keys", so that `publish` makes them again."""
    if ids and subfolder == "handout":
        (folder / PRINT_FILE).unlink(missing_ok=True)
    for id in ids:
        (folder / subfolder / f"{id}.pdf").unlink(missing_ok=True)


def _publish_batch(folder: Path, jobs: Sequence[Job]) -> None:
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
        pdfs = beside.submit(_publish_pdfs, record.cover, booklets)
        for copy, path in files:
            if path not in booklets:
                write_file(path, _text_file(record, copy, papers[copy.id], path))
        try:
            pdfs.result()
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


def _publish_pdfs(cover: Cover, booklets: dict[Path, Booklet]) -> None:
    if not booklets:
        return
    for path, content in zip(booklets, typeset_each(cover, list(booklets.values())), strict=True):
        write_file(path, content)


def _unprinted_names(copies: Iterable[Copy]) -> list[str]:
    names = ", ".join(f"{copy.id} ({copy.name})" for copy in copies if copy.name and not printed(copy.name))
    advice = "Such a paper has the id, and a line for the name."
    return [f"No installed font can show the name of {names}. {advice}"] * bool(names)


def _publish_sign_in(cover: Cover, rooms: list[Room], folder: Path) -> None:
    from generator.pdf.sign_in import write_sign_in

    write_sign_in(cover, rooms, folder / SIGN_IN)


def _publish_print_file(record: Record, copies: list[Copy]) -> None:
    from generator.pdf.print_file import Entry, bind

    entries = [
        Entry(
            f"{copy.id} {copy.code} {copy.large_print}",
            f"{copy.name} ({copy.id})" if copy.name else copy.id,
            record.folder / "handout" / f"{copy.id}.pdf",
        )
        for copy in copies
    ]
    bind(entries, record.cover.title, record.folder / PRINT_FILE)

"""What the server remembers between pages, so that it reads again only what has changed."""

import re
from dataclasses import replace
from typing import NamedTuple

from generator.record import Record, to_json
from gradebook.decisions import parts_marked_on_paper
from gradebook.intake.submissions import held_files
from gradebook.results import Gradebook, Result, read_gradebook
from gradebook.review.versions import digest, keys_version, work_versions


class Task(NamedTuple):
    """What one paper asks in one part.

    Papers with the same `exact` have the same variant, prompt and key. With the same `family`, only numbers differ.
    """

    exact: str
    family: str


class Desk:
    def __init__(self) -> None:
        self._keys = ""
        self._results: dict[str, tuple[object, Result]] = {}
        self._tasks: dict[tuple[str, str], Task] = {}

    def gradebook(self, record: Record) -> Gradebook:
        if (keys := keys_version(record)) != self._keys:
            self._keys, self._results, self._tasks = keys, {}, {}
        held, on_paper = {file.student for file in held_files(record)}, parts_marked_on_paper(record)
        versions = {id: (work, id in held, on_paper) for id, work in work_versions(record).items()}
        changed = [id for id in versions if id not in self._results or self._results[id][0] != versions[id]]
        book = read_gradebook(record, changed)
        self._results |= {result.student.id: (versions[result.student.id], result) for result in book.results}
        return replace(book, results=[self._results[id][1] for id in versions])

    def task(self, record: Record, paper: str, part: str) -> Task:
        if (paper, part) not in self._tasks:
            stored = next(each for drawn in record.draws(paper) for each in drawn.parts if each.name == part)
            prompt = next(each.prompt for each in record.paper(paper).parts if each.name == part)
            wording = re.sub(r"-?\d+(\.\d+)?", "", to_json([prompt, stored.key]))
            self._tasks[paper, part] = Task(
                digest([stored.variant, prompt, stored.key]), digest([stored.variant, wording])
            )
        return self._tasks[paper, part]

"""What the lecturer has edited in the course folder since the record took it in."""

from pathlib import Path

from generator.library import Library
from generator.record import Record
from graders.errors import Refusal
from graders.rubrics.rubric import read_rubric


def edited_sources(record: Record, library: Library) -> list[str]:
    """The files that the exam's questions may depend on and that differ today. A new copy of a bank question is one."""
    stored, today = record.setting("sources", dict[str, str], {}), library.sources()
    used = {name: question in record.exam.question_names() for name, question in library.own_files().items()}
    changed = [name for name, text in stored.items() if today.get(name) != text and used.get(name, True)]
    return changed + [name for name in today if name not in stored and used.get(name)]


def unapplied_edits(record: Record) -> list[str]:
    """Reminders of the edits that the marks know nothing of. A course folder that is gone or unreadable gives none."""
    notes = []
    if (rubric := Path(record.setting("rubric file", str, ""))).is_file() and _says_otherwise(rubric, record):
        notes.append(f"{rubric} has been edited, and these grades do not follow it. To apply it: `grade --rubric`.")
    course = Path(record.setting("course folder", str, ""))
    try:
        edited = [name for name in edited_sources(record, Library(course)) if (course / name).exists()]
    except (Refusal, OSError):
        edited = []
    return notes + [f"Edited since the keys were made: {', '.join(edited)}. To apply that: `regrade`."] * bool(edited)


def _says_otherwise(path: Path, record: Record) -> bool:
    try:
        return read_rubric(path, record.parts) != record.rubric
    except (Refusal, OSError):
        return True

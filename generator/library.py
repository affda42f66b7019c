"""Finds questions by name: in a course's own folder first, then in the bank."""

import hashlib
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

from generator.backslashes import lost_in_python
from generator.dice import Redraw
from generator.question import Question
from graders.decoding import read_text
from graders.errors import Refusal, did_you_mean

BANK = Path(__file__).parent.parent / "question_bank"
OWN_TOPIC = "course"
_IS_QUESTION = {".py": re.compile(r"\(\s*(\w+\.)?Question\b"), ".toml": re.compile(r"\[\[\s*items?\s*\]\]", re.I)}
_SOURCE_SUFFIXES = (".py", ".toml", ".csv", ".json", ".txt")


def question_name(text: str) -> str:
    """The name that a file's name stands for, with or without its ending."""
    return re.sub("[_ ]", "-", re.sub(r"\.(py|toml)$", "", text)).lower()


@dataclass(frozen=True)
class Entry:
    """A question's file. Its name is the file's, with hyphens for underscores and spaces."""

    path: Path
    root: Path

    @property
    def name(self) -> str:
        return question_name(self.path.name)

    @property
    def topic(self) -> str:
        return self.path.parent.name.replace("_", "-") if self.root == BANK else OWN_TOPIC

    @property
    def template(self) -> type[Question]:
        return _load(self)

    @contextmanager
    def blamed(self, context: str = "") -> Iterator[None]:
        """Turns an error in the question's code into a refusal that points at the author's own line."""
        try:
            yield
        except Refusal:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = [(f.filename, f.lineno) for f in frames if self._is_authors(Path(f.filename))]
            if isinstance(error, SyntaxError) and error.filename:
                places.append((error.filename, error.lineno))
            place = "{}, line {}".format(*places[-1]) if places else str(self.path)
            cause = f"no answer exists, as {error}" if isinstance(error, Redraw) else f"{type(error).__name__}: {error}"
            raise Refusal(f"{place}: {cause}{f' ({context})' if context else ''}") from error

    def _is_authors(self, file: Path) -> bool:
        return file.parent == self.path.parent or file.is_relative_to(self.root / "questions")


class Library:
    """A course's questions lie beside its exam file, or anywhere under `questions/` there."""

    def __init__(self, course: Path | None = None) -> None:
        self._course = course.resolve() if course else None

    @cached_property
    def _own(self) -> list[Entry]:
        if not (course := self._course):
            return []
        beside = filter(holds_a_question, course.glob("*"))
        below = filter(_is_question_file, (course / "questions").rglob("*"))
        return [Entry(path, course) for path in sorted([*beside, *below])]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        own: dict[str, Entry] = {}
        for entry in self._own:
            if (twin := own.setdefault(entry.name, entry)) != entry:
                raise Refusal(f"{twin.path} and {entry.path} are both the question '{entry.name}'. Rename one.")
        bank = [Entry(path, BANK) for path in sorted(BANK.glob("*/*")) if _is_question_file(path)]
        return {entry.name: entry for entry in bank} | own

    def find(self, name: str) -> Entry:
        if entry := self.entries.get(question_name(name)):
            return entry
        where = f" in the bank or in {self._course / 'questions'}" if self._course else ""
        raise Refusal(f"There is no question '{name}'{where}. {did_you_mean(name, self.entries)}")

    def own_files(self) -> dict[str, str]:
        """The name of each of the course's own questions, by its path in `sources`."""
        return {entry.path.relative_to(entry.root).as_posix(): entry.name for entry in self._own}

    def sources(self) -> dict[str, str]:
        """The course's own question files and what they may import or read, by relative path, for the record."""
        if not self._course or not self._own:
            return {}
        files = {entry.path for entry in self._own} | {*self._course.glob("*.py"), *self._course.glob("questions/**/*")}
        return {
            path.relative_to(self._course).as_posix(): read_text(path)
            for path in sorted(files)
            if path.suffix in _SOURCE_SUFFIXES and path.is_file() and not path.name.startswith(".")
        }


def holds_a_question(path: Path) -> bool:
    """Tells a question from an exam file or a script without running it."""
    return _is_question_file(path) and bool(_IS_QUESTION[path.suffix].search(read_text(path)))


def _is_question_file(path: Path) -> bool:
    hidden = path.name.startswith(("_", ".")) or path.parent.name.startswith(".")
    return path.suffix in _IS_QUESTION and not hidden and path.is_file()


@cache
def _load(entry: Entry) -> type[Question]:
    with entry.blamed():
        if entry.path.suffix == ".toml":
            from generator.pool import pool_question

            return pool_question(entry.path)
        steps = entry.path.relative_to(entry.root).with_suffix("").parts
        module = import_module(".".join([_package(entry.root), *steps]))
        if entry.root != BANK and (lost := next(lost_in_python(read_text(entry.path)), None)):
            line, command = lost
            raise Refusal(f'{entry.path}, line {line}: {command} loses its backslash. Put r before the quote: r"...".')
    own = [kind for kind in vars(module).values() if isinstance(kind, type) and kind.__module__ == module.__name__]
    templates = [kind for kind in own if issubclass(kind, Question)]
    if len(templates) != 1:
        raise Refusal(f"{entry.path}: a question's file holds one Question class, and this has {len(templates)}.")
    return templates[0]


def _package(root: Path) -> str:
    """A course's folder becomes a package, so that its files can import each other with `from . import`."""
    if root == BANK:
        return BANK.name
    name = f"course_{hashlib.sha256(bytes(root)).hexdigest()[:12]}"
    if name not in sys.modules:
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(root)]
        sys.modules[name] = module_from_spec(spec)
    return name

"""Reads an answer file: whose it says it is, and its answers by part, or why it cannot be used."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from graders.base import Json, is_blank
from graders.decoding import decode
from graders.errors import Unreadable
from graders.parts import part_name
from graders.typed_json import add_once, read_json

MAX_BYTES = 2_000_000
TOO_LARGE = f"It is larger than {MAX_BYTES // 1_000_000} MB, the limit for an answer file."

#: The names that each entry may have, without case or punctuation, best first.
_NAMES = {
    "student": ["student", "studentid", "studentnumber", "studentnummer", "matrikelnummer", "id"],
    "paper": ["paper", "papercode", "code"],
    "answers": ["answers", "answer", "antworten", "antwoorden"],
    "sample": ["sample"],
}
_QUOTE = "\"'“”„‘’"
# An entry as JSON has it, or as the answer sheet does, which students hand in by mistake.
_ENTRY = re.compile(
    rf"(?<![^\s{{,{_QUOTE}])(?:data-)?(student|paper|sample|answers)[{_QUOTE}]?\s{{0,9}}[:=]\s{{0,9}}"
    rf"(?:[{_QUOTE}]([^\"“”\r\n,]{{1,64}}?)[{_QUOTE}](?!\w)|([\w.@-]{{1,64}})(?=[\s,}}]))?",
    re.IGNORECASE,
)
_part_name = lru_cache(maxsize=4096)(part_name)


@dataclass(frozen=True, slots=True)
class AnswerFile:
    """With a `fault` there are no `answers`, and the rest is what could still be made out.

    `recognised` says that it is, or was meant to be, an answer file.
    """

    student: str = ""
    paper: str = ""
    sample: bool = False
    answers: dict[str, Json] | None = None
    fault: str = ""
    recognised: bool = True


def read_answer_file(data: bytes, parts: Collection[str]) -> AnswerFile:
    """`parts` are those of the exam. No content makes this raise."""
    text = ""
    try:
        text = text_of(data[:MAX_BYTES])
        if len(data) > MAX_BYTES:
            raise Unreadable(TOO_LARGE)
        if not text.strip():
            raise Unreadable("It is empty.")
        if text.lstrip().startswith(("{\\rtf", "<")):
            raise Unreadable("It was saved as rich text or as a web page, not as plain text.")
        return _read(read_json(text), parts)
    except Unreadable as fault:
        return _made_out(text, str(fault))


def text_of(data: bytes) -> str:
    """Raises Unreadable for bytes that are not text."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return decode(data)


def filled_in(answers: Mapping[str, Json]) -> dict[str, Json]:
    """The answers that are not blank. Files that agree in these are the same work."""
    return {part: answer for part, answer in answers.items() if not is_blank(answer)}


def _read(content: Json, parts: Collection[str]) -> AnswerFile:
    if isinstance(content, list) and len(content) == 1:
        content = content[0]
    if not isinstance(content, dict):
        raise Unreadable('It must be one object with "student" and "answers".')
    entries: dict[str, Json] = {}
    loose = {}
    for name, value in content.items():
        if _part_name(name) or name[:1].isdigit():
            loose[name] = value
        else:
            add_once(entries, re.sub(r"[\W_]", "", name).lower(), value)
    found = {entry: [entries[name] for name in names if name in entries] for entry, names in _NAMES.items()}
    student, paper, sample = (_line(entry, found[entry]) for entry in ("student", "paper", "sample"))
    about = student, _code(paper), sample.lower() == "true"
    # Answers under a name that we do not know must not count as blank.
    others = [value for name, value in entries.items() if name not in _NAMES["answers"] and isinstance(value, dict)]
    groups = [*found["answers"], loose, *(v for v in others if any(_part_name(name) in parts for name in v))]
    if not found["answers"] and not any(groups):
        return AnswerFile(*about, fault='It has no "answers".', recognised=bool(student and "student" in entries))
    try:
        return AnswerFile(*about, _answers(groups, parts))
    except Unreadable as fault:
        return AnswerFile(*about, fault=str(fault))


def _line(entry: str, values: list[Json]) -> str:
    value = next((value for value in values if not is_blank(value)), "")
    if isinstance(value, list | dict):
        raise Unreadable(f'"{entry}" must be one piece of text.')
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()[:200]


def _code(text: str) -> str:
    return re.sub(r"[\s-]", "", text).upper()


def _answers(groups: list[Json], parts: Collection[str]) -> dict[str, Json]:
    answers: dict[str, Json] = {}
    unknown = []
    for group in groups:
        if not isinstance(group, dict) and not is_blank(group):
            raise Unreadable('"answers" must name each part, as in {"1a": 17}.')
        for typed, part, answer in _by_part(group if isinstance(group, dict) else {}, parts):
            if part is None or part not in parts:
                unknown.append(repr(typed[:40]))
            else:
                add_once(answers, part, answer)
    if unknown:
        raise Unreadable(f"The exam has no part {', '.join(unknown[:5])}{', and more' * (len(unknown) > 5)}.")
    return answers


def _by_part(group: Mapping[str, Json], parts: Collection[str]) -> Iterator[tuple[str, str | None, Json]]:
    """Each answer with its name as typed and its part. An object is a question's parts unless it answers a part."""
    for typed, value in group.items():
        name = typed if typed in parts else _part_name(typed)
        if name and name not in parts and name.isdigit() and isinstance(value, dict):
            for inner, answer in value.items():
                part = _part_name(inner) or _part_name(f"{name} {inner}")
                yield f"{typed} {inner}", part if part and part[:-1] == name else None, answer
        else:
            yield typed, name, value


def _made_out(text: str, fault: str) -> AnswerFile:
    """What a damaged file still shows. A value counts only if it is whole and the file gives no other."""
    seen: dict[str, set[str]] = {}
    for entry, quoted, bare in _ENTRY.findall(text):
        seen.setdefault(entry.lower(), set()).update(filter(None, [(quoted or bare).strip()]))
    student, paper, sample = (
        next(iter(seen[entry])) if len(seen.get(entry, ())) == 1 else "" for entry in ("student", "paper", "sample")
    )
    recognised = bool(seen) and "{" in text and not text.lstrip().startswith(("<", "%PDF"))
    return AnswerFile(student, _code(paper), sample.lower() == "true", None, fault, recognised)

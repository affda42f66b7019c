"""Finds the student whom a person means, from an id, a name or a paper code."""

import re

from generator.composing import is_paper_code
from generator.ids import id_key
from generator.record import Record
from generator.roster import Student
from graders.errors import Refusal

_LISTED = 8


def find_student(record: Record, typed: str) -> Student:
    typed, students = " ".join(typed.split()), record.students()
    if not typed:
        raise Refusal("Give a student's id, name or paper code.")
    code, papers = re.sub(r"[ -]", "", typed).upper(), record.papers_sat()
    found = [s for s in students if id_key(s.id) == id_key(typed) or papers[s.id][1] == code]
    found = found or [s for s in students if s.name.casefold() == typed.casefold()]
    found = found or [
        s for s in students if all(word in s.name.casefold().split() for word in typed.casefold().split())
    ]
    if len(found) == 1:
        return found[0]
    if found:
        names = ", ".join(f"{student.name} ({student.id})" for student in found[:_LISTED])
        raise Refusal(f"'{typed}' fits {len(found)} students: {names}{', …' * (len(found) > _LISTED)}. Give the id.")
    if spare := next((copy.id for copy in record.copies().values() if copy.code == code or copy.id == typed), None):
        raise Refusal(f"{code} is the paper {spare}, which is nobody's. Say who sat it with `examsmith assign`.")
    if is_paper_code(code):
        raise Refusal(f"{code} is a paper code, but not of this exam.")
    raise Refusal(f"No student has the id or name '{typed}'. If it is a paper code, it has a typing error.")

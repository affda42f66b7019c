"""The order in which papers are printed and signed for."""

import re
import unicodedata
from itertools import groupby

from generator.document import Copy
from generator.record import Record
from generator.roster import Student

ORDERS = ["name", "id", "roster"]
# A roster column that so few students share, such as a seat number, is an order and not a room.
_STUDENTS_IN_A_ROOM = 2

#: A room's name, which may be empty, and its papers.
Room = tuple[str, list[Copy]]


def in_print_order(record: Record, copies: dict[str, Copy]) -> list[Room]:
    """The papers in the order of printing, grouped where that order is a roster column. Spares come last."""
    order = record.setting("order", str, ORDERS[0])
    students = [student for student in record.students() if student.id in copies]

    def room(student: Student) -> str:
        return "" if order in ORDERS else student.row.get(order, "").strip()

    def heading(name: str) -> str:
        return f"{order} {name}" if name and order.casefold() not in name.casefold().split() else name

    if order == "id":
        students.sort(key=lambda student: _sort_key(student.id))
    elif order != "roster":
        students.sort(key=lambda s: (not room(s), _sort_key(room(s)), _sort_key(s.sort_name), s.id))
    groups = [list(members) for _, members in groupby(students, lambda student: _sort_key(room(student)))]
    rooms = [(heading(room(group[0])), [copies[s.id] for s in group]) for group in groups]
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

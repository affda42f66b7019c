"""Says who sat a paper that was not drawn for them: a spare, or a neighbour's."""

from pathlib import Path

from generator.files import locked
from generator.ids import id_fault, id_key
from generator.record import Record
from generator.roster import Student
from graders.errors import Refusal


def assign(folder: Path, paper: str, student_id: str, name: str = "") -> list[str]:
    """`paper` is its id or code. The student is on the roster, or is a walk-in with a name."""
    with Record(folder) as record, locked(folder), record.transaction():
        paper = _paper_id(record, paper)
        students = {id_key(student.id): student for student in record.students()}
        sat = {id: sits for id, (sits, _) in record.papers_sat().items()}
        student = _student(students.get(id_key(student_id)), student_id, name.strip())
        holder = next((students[id_key(id)] for id, sits in sat.items() if sits == paper), None)
        lines = [f"{paper} is now the paper of {student.name} ({student.id})."]
        if holder == student:
            return lines
        for affected in filter(None, (student, holder)):
            _check_no_work(record, affected)
        if holder and student.id in sat:
            # Two students never have one paper, not even between these statements.
            record.db.execute("PRAGMA defer_foreign_keys = ON")
            _seat(record, holder, "")
            _seat(record, student, paper)
            _seat(record, holder, sat[student.id])
            lines.append(f"In exchange, {holder.name} ({holder.id}) has {sat[student.id]}.")
        elif holder:
            raise Refusal(f"{paper} belongs to {holder.name} ({holder.id}). Assign them another paper first.")
        elif student.id in sat:
            _seat(record, student, paper)
        else:
            record.add_student(student, paper)
        record.log("paper assigned", paper=paper, student=student.id, taken_from=holder and holder.id)
    return lines


def _paper_id(record: Record, typed: str) -> str:
    copies = record.copies().values()
    found = [copy.id for copy in copies if id_key(typed) in (id_key(copy.id), id_key(copy.code))]
    if len(found) != 1:
        spares = ", ".join(f"{copy.id} ({copy.code})" for copy in copies if copy.name is None)
        raise Refusal(
            f"'{typed}' is not the id or code of one paper. Spares: {spares or 'none; see generate --spares'}."
        )
    return found[0]


def _student(known: Student | None, id: str, name: str) -> Student:
    if known:
        if name and name.casefold() != known.name.casefold():
            raise Refusal(f"The id {known.id} is {known.name}'s. Check it, or leave --name out if that is who sat.")
        return known
    if fault := id_fault(id):
        raise Refusal(f"The id '{id}' {fault}.")
    if not name:
        raise Refusal(f"{id} is not on the roster. For a walk-in, give --name too.")
    return Student(id, name, name, {})


def _seat(record: Record, student: Student, paper: str) -> None:
    record.db.execute("UPDATE students SET paper = ? WHERE id = ?", [paper, student.id])


def _check_no_work(record: Record, student: Student) -> None:
    query = """SELECT 1 FROM submissions WHERE student = :id AND state = 'current' AND NOT sample
        UNION SELECT 1 FROM decisions WHERE student = :id AND undone IS NULL AND NOT sample"""
    if record.db.execute(query, {"id": student.id}).fetchone():
        raise Refusal(f"{student.name} ({student.id}) already has answers or marks for the paper that they have now.")

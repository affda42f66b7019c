"""Gives a spare paper to the student who sat it."""

from pathlib import Path

from generator.files import locked
from generator.ids import id_fault, id_key
from generator.record import Record
from generator.roster import Student
from graders.errors import Refusal


def assign_spare(folder: Path, spare: str, student_id: str, name: str = "") -> str:
    """`spare` is its id or paper code. The student is on the roster, or is a walk-in with a name."""
    with Record(folder) as record, locked(folder), record.transaction():
        spares = [copy for copy in record.copies().values() if copy.name is None]
        found = [copy for copy in spares if spare.strip().casefold() in (copy.id, copy.code.casefold())]
        if len(found) != 1:
            known = ", ".join(f"{copy.id} ({copy.code})" for copy in spares) or "none; `generate --spares` makes them"
            raise Refusal(f"'{spare}' is not one of this exam's spare papers: {known}.")
        paper = found[0].id
        student = next((s for s in record.students() if id_key(s.id) == id_key(student_id)), None)
        holder = next((id for id, (sat, _) in record.papers_sat().items() if sat == paper), None)
        if holder and (not student or holder != student.id):
            raise Refusal(f"{paper} already belongs to {holder}.")
        if student and not holder:
            if name and name.casefold() != student.name.casefold():
                raise Refusal(
                    f"The id {student.id} is {student.name}'s. Check it, or leave --name out if that is who sat."
                )
            _check_no_work(record, student)
            record.db.execute("UPDATE students SET paper = ? WHERE id = ?", [paper, student.id])
        elif not student:
            if fault := id_fault(student_id):
                raise Refusal(f"The id '{student_id}' {fault}.")
            if not name.strip():
                raise Refusal(f"{student_id} is not on the roster. For a walk-in, give --name too.")
            student = Student(student_id, name.strip(), name.strip(), {})
            record.add_student(student, paper)
        record.log("spare assigned", paper=paper, student=student.id)
    return f"{paper} is now the paper of {student.name} ({student.id})."


def _check_no_work(record: Record, student: Student) -> None:
    query = """SELECT 1 FROM submissions WHERE student = :id AND state = 'current' AND NOT sample
        UNION SELECT 1 FROM decisions WHERE student = :id AND undone IS NULL AND NOT sample"""
    if record.db.execute(query, {"id": student.id}).fetchone():
        raise Refusal(f"{student.name} ({student.id}) already has answers or marks for another paper.")

import json
import re
import shutil
import zipfile
from fractions import Fraction

import pytest

from generator.assigning import assign
from generator.record import Record
from gradebook.decisions import Decision, decide
from gradebook.intake.receiving import enter, receive, settle
from gradebook.intake.submissions import dismiss, held_files, held_text
from gradebook.results import read_gradebook
from graders.errors import Refusal

ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,Identifier
"Peña, Zoé",4101,0101,z_pena,A,Participant 7101
"O'Quillan, Siobhán",4102,0102,soq,A,Participant 7102
"Lee, Kim",4103,0103,klee1,A,Participant 7103
"Lee, Kim",4104,0104,klee2,A,Participant 7104
"""
ZOE, SIO, KIM = "0101", "0102", "0103"
PLATFORMS = [
    "Zoé Peña_9_assignsubmission_file/{}",
    "Zoe Pena_9_assignsubmission_file_{}",
    "Participant_7101_assignsubmission_file_/{}",
    "peñazoé_LATE_9_88123_{}",
    "renamed_4101_88123_{}",
    "Exam_1_z_pena_attempt_2026-03-02-10-15-00_{}",
    "123-456 - Zoé Peña - Mar 2, 2026 1015 AM/{}",
]


class Desk:
    """Gives files to the record, and says where each student stands."""

    def __init__(self, course, record):
        self.course, self.record, self.runs = course, record, 0

    def file(self, student, value, code=None, **more):
        code = {"paper": self.course.key(code)["paper"]} if code else {}
        return json.dumps({"student": student, **code, "answers": {"1b": value}, **more})

    def give(self, files=None, replace=False, paths=()):
        """Also checks that the notes count every file."""
        if files:
            self.runs += 1
            paths = [self.course.folder / f"run-{'x' * self.runs}.zip"]
            with zipfile.ZipFile(paths[0], "w") as archive:
                for name, content in files.items():
                    archive.writestr(name, content)
        with self.record.transaction():
            notes = "\n".join(receive(self.record, paths, replace=replace))
        assert not files or re.match(rf"Files given: {len(files)} ", notes)
        return notes

    @property
    def class_(self):
        """For each student who is not absent, the answer that counts, and whether they are held."""
        results = [result for result in read_gradebook(self.record).results if result.status != "absent"]
        return {
            r.student.id: (r.parts["1b"].answer, "held") if r.status == "held" else r.parts["1b"].answer
            for r in results
        }

    @property
    def held(self):
        return held_files(self.record)


HELD = (None, "held")


@pytest.fixture
def desk(course):
    course.write("roster.csv", ROSTER)
    course.generate("--seed", 1, "--spares", 2)
    with Record(course.out) as record:
        yield Desk(course, record)


def test_good_files_count_whatever_comes_with_them(desk):
    files = {
        "a.json.txt": desk.file(101, 1),
        "deep/er/answers": desk.file(SIO, 2, SIO),
        "cut.json": desk.file(KIM, 3)[:25],
        "who.json": desk.file("7777", 4),
        "index.html": "<html>",
        "0101.pdf": "%PDF",
        ".DS_Store": "",
    }
    notes = desk.give(files)
    assert desk.class_ == {ZOE: 1, SIO: 2, KIM: HELD}
    assert all(name in notes for name in ["who.json", "index.html", "0101.pdf", ".DS_Store"])
    assert {file.student for file in desk.held} == {None, KIM}
    desk.give(files, replace=True)
    assert desk.class_ == {ZOE: 1, SIO: 2, KIM: HELD}


@pytest.mark.parametrize("place", [*PLATFORMS, "0101/{}", "exam_z_pena-{}", "Pena, Zoe {}", "s0101_{}"])
@pytest.mark.parametrize(("name", "content"), [("answers.json", "{"), ("scan.pdf", "%PDF"), ("sheet.html", "<html>")])
def test_who_hands_in_nothing_usable_is_held_until_a_good_file_comes(desk, place, name, content):
    desk.give({place.format(name): content})
    assert desk.class_ == {ZOE: HELD}
    assert name in desk.give({"mended.json": desk.file(ZOE, 1)})
    assert desk.class_ == {ZOE: 1}


@pytest.mark.parametrize("place", [*PLATFORMS, "0101 (1).json"])
def test_a_classmates_id_harms_nobody(desk, place):
    desk.give({place.format("answers.json"): desk.file(SIO, 9, SIO)})
    assert desk.class_ == {ZOE: HELD, SIO: HELD}
    desk.give({"own.json": desk.file(SIO, 2)})
    desk.give({place.format("answers.json"): desk.file(SIO, 8, SIO)}, replace=True)
    assert desk.class_ == {ZOE: HELD, SIO: 2}


def test_an_exact_copy_of_a_classmates_file_is_not_taken_for_one_seen_before(desk):
    desk.give({"own.json": desk.file(SIO, 2)})
    desk.give({PLATFORMS[0].format("own.json"): desk.file(SIO, 2)})
    assert desk.class_ == {ZOE: HELD, SIO: 2}


def test_the_answer_sheet_itself_says_whose_it_is(desk):
    desk.give({"my exam.html": (desk.course.out / "handout" / f"{ZOE}.html").read_bytes()})
    assert desk.class_ == {ZOE: HELD}


def test_namesakes_and_unknown_senders(desk):
    files = {
        "Kim Lee_1_assignsubmission_file/a.json": desk.file(KIM, 3),
        "Kim Lee_1_assignsubmission_file/a.pdf": "%PDF",
        "Kim Lee_7104_assignsubmission_file/b.pdf": "%PDF",
        "No Body_2_assignsubmission_file/c.pdf": "%PDF",
    }
    desk.give(files)
    assert desk.class_ == {KIM: 3, "0104": HELD}
    assert [file.source[-5:] for file in desk.held if not file.student] == ["c.pdf"]


def test_a_receipt_is_held_only_if_it_is_all_there_is(desk):
    stem = "Exam_{}_attempt_2026-03-02-10-15-00"
    files = {f"{stem.format(login)}.txt": f"Name: {login}" for login in ("z_pena", "soq")}
    assert "receipts: 1" in desk.give(files | {f"{stem.format('soq')}_a.json": desk.file(SIO, 2)})
    assert desk.class_ == {ZOE: HELD, SIO: 2}


def test_a_file_without_an_id_needs_a_sure_owner(desk):
    desk.give({"0101.json": desk.file("", 1), "a.json": desk.file("", 2, SIO), "from klee1.json": desk.file("", 3)})
    assert desk.class_ == {ZOE: 1, SIO: 2, KIM: HELD}


def test_replacing_needs_the_code_or_the_option_and_is_never_rolled_back(desk):
    first, second = {"a.json": desk.file(ZOE, 1, ZOE)}, {"b.json": desk.file(ZOE, 2)}
    desk.give(first)
    desk.give(second)
    desk.give({"other.json": desk.file(SIO, 5)}, replace=True)
    assert desk.class_[ZOE] == (1, "held")
    assert re.search(r"b\.json replaces .*a\.json", desk.give(second, replace=True))
    assert desk.class_[ZOE] == 2
    desk.give({"c.json": desk.file(ZOE, 3, ZOE)})
    desk.give(first | second, replace=True)
    assert desk.class_[ZOE] == 3
    desk.give({"d.json": desk.file(ZOE, 4)})
    desk.give(replace=True)
    assert desk.class_[ZOE] == 4
    assert desk.record.db.execute("SELECT count(*) FROM submissions WHERE student = ?", [ZOE]).fetchone() == (4,)


def test_two_files_are_held_only_if_their_answers_differ(desk):
    same = "{student: 102, answers: {'Q1(b)': 2.0, '1c': ''}}"
    files = {"a": desk.file(ZOE, 1, ZOE), "b": desk.file(ZOE, 2, ZOE), "c": desk.file(SIO, 2), "d": same}
    desk.give(files, replace=True)
    desk.give(files, replace=True)
    desk.give({"e": desk.file(ZOE, 3)})
    assert desk.class_ == {ZOE: HELD, SIO: 2}
    desk.give(files | {"f": desk.file(ZOE, 4, ZOE)})
    assert (desk.class_, desk.held) == ({ZOE: 4, SIO: 2}, [])


def test_a_blank_file_neither_replaces_work_nor_hides_a_photo(desk):
    desk.give({"a": desk.file(ZOE, 1), "b": desk.file(SIO, 2), "c": desk.file(SIO, "")})
    notes = desk.give({"blank": desk.file(ZOE, [""], ZOE), "e": desk.file(KIM, ""), "0103.jpg": "x"}, replace=True)
    assert desk.class_ == {ZOE: 1, SIO: 2, KIM: ("", "held")}
    assert ".zip/blank" in notes


def test_another_papers_code_is_never_marked_silently(desk):
    desk.give({"a": desk.file(ZOE, 1, SIO)}, replace=True)
    (held,) = desk.held
    assert SIO in held.reason
    with pytest.raises(Refusal, match="cannot be marked against"):
        settle(desk.record, held.id, "T")
    assert desk.class_ == {ZOE: HELD}
    settle(desk.record, held.id, "T", student=SIO)
    assert desk.class_ == {SIO: 1}


def test_work_under_a_mistyped_id_outlives_the_classmates_correction(desk):
    desk.give({"a": desk.file(ZOE, 2, SIO)})
    desk.give({"b": desk.file(ZOE, 1, ZOE)})
    assert desk.class_ == {ZOE: 1, SIO: HELD}


def test_a_person_overrules_a_mistyped_code_and_chooses_between_files(desk):
    desk.give({"a": desk.file(ZOE, 1, paper="OOPS"), "b": desk.file(SIO, 2), "c": desk.file(SIO, 3)})
    for held in desk.held[:2]:
        settle(desk.record, held.id, "T")
    assert (desk.class_, desk.held) == ({ZOE: 1, SIO: 2}, [])
    with pytest.raises(Refusal, match="no longer held"):
        dismiss(desk.record, held.id, "U")


def test_corrected_text_counts_and_the_original_stays(desk):
    files = {"a.json": desk.file(ZOE, 1)[:-2].encode("utf-16")}
    desk.give(files)
    (held,) = desk.held
    text = held_text(desk.record, held.id)
    for wrong in (None, text + "}"):
        with pytest.raises(Refusal, match="cut off"):
            settle(desk.record, held.id, "T", text=wrong)
    settle(desk.record, held.id, "T", text=text + "}}")
    desk.give(files)
    assert desk.class_ == {ZOE: 1}
    kept = desk.record.db.execute("SELECT content FROM submissions WHERE id = ?", [held.id]).fetchone()
    assert kept == (files["a.json"],)
    assert desk.record.db.execute("SELECT 1 FROM history WHERE event = 'file settled'").fetchone()


def test_a_dismissed_file_stays_dismissed(desk):
    desk.give({"a": desk.file(ZOE, 1)})
    desk.give(files := {"b": desk.file(ZOE, 2), "c": desk.file("0105", 5)})
    for held in desk.held:
        dismiss(desk.record, held.id, "T")
    assign(desk.course.out, "spare-01", "0105", "New Comer")
    desk.give(files, replace=True)
    assert (desk.class_, desk.held) == ({ZOE: 1}, [])


def test_an_added_student_and_assigned_spares_release_their_files(desk):
    desk.give({"a": desk.file("0105", 5), "b": desk.file("Spare 1", 6), "c": desk.file(ZOE, 1, "spare-02")})
    assert desk.class_ == {ZOE: HELD}
    with pytest.raises(Refusal, match="assign"):
        settle(desk.record, desk.held[1].id, "T", student=SIO)
    desk.course.write("roster.csv", ROSTER + '"Comer, New",4105,0105,new,A,\n')
    desk.course.generate()
    assign(desk.course.out, "spare-01", "0999", "Walk In")
    assign(desk.course.out, "spare-02", ZOE)
    assert "no longer held" in desk.give()
    assert (desk.class_, desk.held) == ({ZOE: 1, "0105": 5, "0999": 6}, [])


def test_an_entered_paper_is_real_work_and_settles_what_was_held(desk):
    desk.give({"a": desk.file(SIO, 2, sample=True)})
    enter(desk.record, "101", {"1b": 1}, "T")
    desk.give({"0103.pdf": "%PDF"})
    enter(desk.record, KIM, {"1b": 3}, "T")
    assert "replaces" in enter(desk.record, ZOE, {"1b": 4}, "T")[0]
    for student, answers in [(ZOE, {"1b": ""}), (ZOE, {"9z": 1}), (ZOE, {"1b": float("nan")}), ("7", {"1b": 1})]:
        with pytest.raises(Refusal):
            enter(desk.record, student, answers, "T")
    assert desk.class_ == {ZOE: 4, KIM: 3}


def test_samples_replace_each_other_and_go_when_real_work_comes(desk):
    for value in (1, 2, 1):
        desk.give({"a": desk.file(ZOE, value, sample=True), "b": desk.file(SIO, value, sample=True), "0101.pdf": "x"})
        assert desk.class_ == {ZOE: value, SIO: value}
    decide(desk.record, [Decision(SIO, "1b", 1, Fraction(1))], "T")
    assert "rehearsal is over" in desk.give({"real": desk.file(ZOE, 7)})
    assert desk.record.db.execute("SELECT * FROM decisions").fetchall() == []
    notes = desk.give({"key": desk.file(ZOE, 1, ZOE, sample=True), "b": desk.file(SIO, 1, sample=True)}, replace=True)
    assert desk.class_ == {ZOE: 7}
    assert ".zip/key" in notes and not read_gradebook(desk.record).sample


def test_a_hand_in_that_says_sample_is_held(desk):
    desk.give({PLATFORMS[0].format("a.json"): desk.file(ZOE, 1, sample=True), "b": desk.file(SIO, 2)})
    assert desk.class_ == {ZOE: HELD, SIO: 2}
    settle(desk.record, desk.held[0].id, "T")
    assert desk.class_ == {ZOE: 1, SIO: 2} and not read_gradebook(desk.record).sample


def test_the_exams_own_files_count_only_when_asked_for(desk):
    out = desk.course.out
    desk.give(paths=[shutil.copytree(out / "keys", out.parent / "keys")])
    assert (len(desk.class_), desk.held) == (4, [])
    desk.course.write("out/in/a.json", desk.file(ZOE, 1))
    desk.give(paths=[out])
    assert (desk.class_, desk.held) == ({ZOE: 1}, [])
    desk.give(paths=[out / "handout"])
    assert (desk.class_[ZOE], len(desk.class_), desk.held) == (1, 4, [])

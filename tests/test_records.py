"""A record of each format, as that release wrote it. These files are never changed or made again."""

import csv
import lzma
from pathlib import Path

import pytest

from generator.publish import publish
from generator.record import FORMAT, Record
from gradebook.results import read_gradebook
from graders import Written

RECORDS = Path(__file__).parent / "records"


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request):
    return RECORDS / f"format-{request.param}"


@pytest.fixture
def folder(stored, tmp_path):
    (tmp_path / "exam.sqlite").write_bytes(lzma.decompress((stored / "exam.sqlite.xz").read_bytes()))
    return tmp_path


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_it_gives_the_same_grades(course, stored, folder):
    course.run("grade", folder)
    for then, now in zip(rows(stored / "grades.csv"), rows(folder / "results/grades.csv"), strict=True):
        assert then.items() <= now.items()


def test_its_keys_earn_full_marks(folder):
    with Record(folder) as record:
        keys = [key for paper in record.copies() for drawn in record.draws(paper) for key in drawn.keys]
    marked = [key.grade(key.grader.answer()) for key in keys if Written.__name__ not in str(key.to_json())]
    assert len(marked) > 150
    assert all(mark.full for mark in marked)


def test_its_decisions_still_stand(folder):
    with Record(folder) as record:
        decisions = [part.decision for result in read_gradebook(record).final for part in result.parts.values()]
    assert {(each.marker, each.comment) for each in decisions if each} == {("Marker", "Half of the reason.")}


def test_its_papers_and_feedback_can_be_made_again(course, folder):
    with Record(folder) as record:
        publish(record)
        papers = set(record.copies())
    course.run("report", folder)
    assert {path.stem for path in folder.glob("keys/*.pdf")} == papers
    assert "Half of the reason." in (folder / "results/feedback/001.html").read_text(encoding="utf-8")

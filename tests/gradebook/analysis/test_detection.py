"""The detection benchmark, small and seeded."""

import pytest

from benchmarks.detection import EXAMS, SimulatedClass
from generator.generate import generate
from generator.record import Record
from generator.roster import sample_roster
from gradebook.reports.class_report import findings_in


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("detection") / "exam"
    generate(EXAMS["ml-basics"], sample_roster(160, "detection"), folder, seed="detection", pdf=False)
    with Record(folder) as record:
        yield SimulatedClass(record, seed=1)


@pytest.fixture
def simulated(exam):
    exam.rng.seed(1)
    return exam


def test_an_honest_class_raises_no_alarm(simulated):
    found = findings_in(simulated.honest)
    assert found.keys == found.pairs == []
    # One honest class in twenty has a variant flagged, and any change to the bank deals this class afresh.
    assert min(variant.chance for variant in found.variants) > 0.001


@pytest.mark.parametrize("fault", ["doubled_key", "unrelated_key", "copying"])
def test_a_planted_fault_is_found(simulated, fault):
    assert sum(getattr(simulated, fault)() for _ in range(5)) >= 3


def test_a_wrong_verdict_is_found_in_pool_items_that_few_students_had(simulated):
    assert sum(simulated.wrong_verdict_in_one_variant() for _ in range(20)) >= 4


def test_a_planted_hard_variant_is_found(simulated):
    assert sum(simulated.hard_variant(0.8) for _ in range(5)) >= 3

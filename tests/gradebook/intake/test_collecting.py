import io
import os
import zipfile
from random import Random

import pytest

from gradebook.intake import collecting
from gradebook.intake.collecting import collect
from graders.answer_file import MAX_BYTES
from graders.errors import Refusal


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def found_in(tmp_path):
    def found_in(data, name="all.zip"):
        (tmp_path / "in").mkdir(exist_ok=True)
        (tmp_path / "in" / name).write_bytes(data)
        return {file.source.removeprefix("in/"): file for file in collect([tmp_path / "in" / name], tmp_path).files}

    return found_in


def test_archives_in_archives_are_read_and_nothing_is_unpacked(found_in, tmp_path):
    inner = zipped({"b.json": "B", "__MACOSX/._b.json": "x"})
    found = found_in(zipped({"../a.json": "A", "d\\mine.ZIP": inner, "plain": inner, ".DS_Store": "", "e/": ""}))
    assert {source: file.content for source, file in found.items()} == {
        "all.zip/../a.json": b"A",
        "all.zip/d/mine.ZIP/b.json": b"B",
        "all.zip/plain/b.json": b"B",
    }
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "all.zip"]


def test_a_name_in_utf8_that_is_not_marked_so(found_in):
    assert list(found_in(zipped({"ZoXX.json": "A"}).replace(b"XX", "é".encode()))) == ["all.zip/Zoé.json"]


def locked():
    data = bytearray(zipped({"a.json": "A"}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)}) if depth else b""


@pytest.mark.parametrize(
    ("make", "fault"),
    [
        (locked, "password"),
        (lambda: zipped({"a.json": "A"})[:-30], "damaged"),
        (lambda: zipped({"a.json": "AAAA"}, zipfile.ZIP_STORED).replace(b"AAAA", b"AAAB"), "CRC"),
        (lambda: zipped({"a.json": "A"}, zipfile.ZIP_BZIP2), "unusual"),
        (lambda: zipped({}), "nothing in it"),
        (lambda: nested(6), "inside 4 others"),
        (lambda: zipped({"a.json": " " * (MAX_BYTES + 1)}), "larger than"),
        (lambda: zipped({f"{n}.json": "" for n in range(30)}), "too much"),
        (lambda: zipped({"a.json": " " * 20_000}), "too much"),
        (lambda: zipped({"a.json": Random(0).randbytes(20_000)}), "too much"),
    ],
)
def test_one_students_bad_archive_does_not_stop_the_others(found_in, monkeypatch, make, fault):
    monkeypatch.setattr(collecting, "MAX_FILES", 100)
    monkeypatch.setattr(collecting, "MAX_INNER_ARCHIVE_BYTES", 10_000)
    bad, good = found_in(zipped({"bad.zip": make(), "good.json": "G"})).values()
    assert fault in bad.fault and len(bad.content) < 10_000
    assert (good.content, good.fault) == (b"G", "")


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_TOTAL_BYTES"])
def test_a_run_past_a_limit_is_refused_by_name(found_in, monkeypatch, limit):
    monkeypatch.setattr(collecting, limit, 1000)
    with pytest.raises(Refusal, match=r"all\.zip takes this run past"):
        found_in(zipped({f"{n}.json": "{}" for n in range(1001)}))


def test_no_damage_to_an_archive_raises(found_in):
    rng, whole = Random(1), zipped({"a.json": "A" * 50, "in.zip": zipped({"b.json": "B"})})
    for _ in range(500):
        data = bytearray(whole)
        for _ in range(3):
            data[rng.randrange(len(data))] = rng.randrange(256)
        assert all(file.fault or file.content in (b"A" * 50, b"B", b"") for file in found_in(bytes(data)).values())


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_loops_pipes_and_dead_links_in_a_folder(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "loop").symlink_to(folder)
    (folder / "gone.json").symlink_to(tmp_path / "nowhere")
    (folder / "real.json").write_bytes(b"A")
    os.mkfifo(folder / "pipe")
    faults = {file.source: bool(file.fault) for file in collect([folder], tmp_path).files}
    assert faults == {"in/gone.json": True, "in/pipe": True, "in/real.json": False}

import json
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders.answer_file import MAX_BYTES, read_answer_file
from graders.typed_json import read_json

PARTS = ["1a", "1b", "2", "3a"]
ANSWERS = {"1a": 17, "1b": "2√3 // é", "2": {"a": True, "why": "it's “so”, ]"}, "3a": [[1.5, -2], [None, "x"]]}
PLAIN = json.dumps({"student": "0042", "paper": "K7QM2X", "answers": ANSWERS}, indent=1, ensure_ascii=False)


def read(text):
    return read_answer_file(text if isinstance(text, bytes) else text.encode(), PARTS)


def with_answers(text):
    return read(f'{{"student": "0042", "answers": {{{text}}}}}')


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.encode(code) for code in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n ", "\n\u00a0") + "\x1a",
        PLAIN.replace("\n }", ", // the end\n },"),
        "/* mine */ # really\n" + PLAIN.replace("17,", '17, // isn\'t it "17"?\r'),
        f"```json\n{PLAIN}\n```",
        f"[{PLAIN}]",
        repr(json.loads(PLAIN)),
        PLAIN.replace('"0042"', "0042"),
        PLAIN.replace('"0042"', "‘0042’"),
        PLAIN.replace('"student"', "Student_ID").replace('"answers"', '"ANSWERS"').replace('"1a"', "1a"),
        PLAIN.replace("K7QM2X", " k7q-m2x"),
        PLAIN.replace('"1a"', '"Q1A"').replace('"1b"', '"1 (b)"').replace('"2"', '"Question 2"'),
        PLAIN.replace('"1a": 17', '"1a": "", "1a": 17, "Q1a": []'),
        json.dumps({"student": "0042", "paper": "K7QM2X", "name": "Zoé", **ANSWERS}),
        json.dumps({"student": "0042", "paper": "K7QM2X", "solutions": ANSWERS}),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_plain_one(content):
    file = read(content)
    assert (file.student, file.paper, file.answers, file.fault) == ("0042", "K7QM2X", ANSWERS, "")


def test_windows_text_and_smart_quotes():
    assert read('{"student": "7", "answers": {"1a": "é"}}'.encode("cp1252")).answers == {"1a": "é"}
    assert read('{“student”: „7“, "answers": {"1a": "g’(z)”}}').answers == {"1a": "g’(z)"}


@pytest.mark.parametrize("id", ["42", "42.0", '" 42 "'])
def test_an_id_typed_as_a_number(id):
    assert read(f'{{"student": {id}, "answers": {{}}}}').student == "42"


def test_parts_nested_by_question_are_told_from_an_answer_that_is_an_object():
    file = with_answers('"Q1": {"(a)": {"b": 1}, "1b": 2}, "2": {"a": 3}, "3": {"Part A": 4}')
    assert file.answers == {"1a": {"b": 1}, "1b": 2, "2": {"a": 3}, "3a": 4}


def test_an_answer_put_outside_the_answers_is_not_lost():
    assert read('{"student": 1, "answers": {"1a": 1}, "3": {"a": 2}}').answers == {"1a": 1, "3a": 2}


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        (r'"\frac{\theta}{\sigma} \times \beta"', r"\frac{\theta}{\sigma} \times \beta"),
        (r'"one\ntwo\tthree \\frac"', "one\ntwo\tthree \\frac"),
        ('"one\ntwo"', "one\ntwo"),
        (r'"\ud83d \ud83d\ude00 \\ud83d"', "\ufffd 😀 \\ud83d"),
        ("1e999", "1e999"),
        ("1e-999", "1e-999"),
        ("0.0e5", 0),
        ("9" * 5000, "9" * 5000),
        ("[.5, +3, 2.]", [".5", "+3", "2."]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_values_keep_what_the_student_meant(typed, value):
    assert with_answers(f'"1a": {typed}').answers == {"1a": value}


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ('"1a": 16, "1a": 17', "'1a' is given twice"),
        ('"1a": 16, "1a": 17,', "'1a' is given twice"),
        ('"1a": 16, "1": {"a": 17}', "'1a' is given twice"),
        ('"2": {"x": [{"y": 1, "y": 0}]}', "'y' is given twice"),
        ('"1x": 17', "no part '1x'"),
        ('"1": [1, 2]', "no part '1'"),
        ('"1": {"3a": 2}', "no part '1 3a'"),
        ('"1a": NaN', "NaN"),
        ('"1a": -Infinity,', "Infinity"),
        ('"1a": 3/4', "line 1"),
        ('"1a": 3//4\n', "line 1"),
        ('"1a": 5,625', "line 1"),
        ('"1a": [1,05]', "line 1"),
        ('/*\n*/"1a": 1\n"1b": 2', "line 3"),
        ('"1a": ' + "[" * 30 + "]" * 30, "nested"),
        ('"1a": ' + "[" * 100_000 + "]" * 100_000, "nested"),
        ('"1a": "' + "x" * MAX_BYTES + '"', "larger than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_doubtful_file_says_why_and_whose_it_is(answers, reason):
    file = with_answers(answers)
    assert (file.student, file.answers, file.recognised) == ("0042", None, True)
    assert reason in file.fault


def test_no_cut_off_file_is_usable_or_shows_half_an_id():
    for text in (PLAIN, PLAIN.replace('"0042"', "1042"), repr(json.loads(PLAIN))):
        for length in range(len(text)):
            file = read(text[:length])
            assert file.fault and file.student in ("", "0042", "1042")


def test_a_file_with_two_ids_is_nobodys():
    file = read('{"student": "1", "student": "2", "answers": {}}')
    assert file.fault and not file.student


@pytest.mark.parametrize("content", [b"", b"\x89PNG\0\xff\x81", "Dear student: hello", '{"cells": []}', f"<p>{PLAIN}"])
def test_other_files_are_not_taken_for_answer_files(content):
    assert not read(content).recognised


@pytest.mark.parametrize("piece", ["'\\", '"\\', "/*", ",/*", ", ", "‘", ",#\n", "1", "a ", "student: '", "\\"])
def test_long_repeats_are_read_in_one_pass(piece):
    assert read("{" + piece * 50_000).fault


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**15), 10**15) | st.floats(-1e300, 1e300) | st.text("a\"'\\/*#,]\né“"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab\"'"), inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(JSON)
def test_leniency_never_changes_a_value(value):
    assert read_json(json.dumps(value)) == value
    assert read_json(f"[{json.dumps(value, ensure_ascii=False)}, /* x */]") == [value]
    assert read_json(repr([value])) == [value]


def test_no_damage_raises_or_gives_what_the_record_cannot_store():
    rng, pieces = Random(1), [*"\"'\\{}[],:#/*“‘\n\0e-.0", "\\ud800", "NaN", '"student"', '"answers"', ""]
    for _ in range(3000):
        text = PLAIN
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 1, 9]) :]
        file = read(text)
        assert bool(file.fault) == (file.answers is None)
        assert msgspec.json.decode(msgspec.json.encode(file))["answers"] == file.answers

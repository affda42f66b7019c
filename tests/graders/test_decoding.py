import pytest

from graders.decoding import decode
from graders.errors import Unreadable

WESTERN = ["", "ID;Name\r\n007;Hélène Peña\r\n;\r\n", "id,name\n12,Zoé\n", '{"1a": "²³½×÷±°µ"}', "1,A\xa0B €"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", WESTERN)
def test_western_text_in_every_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text", ["1,欧阳 示文", "2,Đặng Thị Ngữ Mẫu", '{"1a": "√2·π − 1"}', "# coding: cp1252\nPeña", "2√3", "w-η(g+λw)"]
)
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == text


def test_bytes_that_are_no_text():
    with pytest.raises(Unreadable):
        decode(b"\x81\x8d\x90\xff\x9d")

"""Bytes to text: short tables, which give a detector little to go on."""

import random

import pytest

from svmqp.errors import InputError
from svmqp.files import decode

TEXTS = {
    "digits": "1,0\n2,1\n",
    "accents": "é,1\nè,2",
    "symbols": "x;y\n1,5;±\n2;€\n",
    "names": "name,id\nJosé Müller,1\nZoë,2\n",
    "spaces": "1\xa0200;1\n2\xa0300;0\n",
    "late": "1\t2\t3\r\n" * 500 + "Größe",
    "declared": "# encoding: utf_16_le\n1,0\n2,1\n",
    "minus": "−1,0\n2,−1\n",
    "japanese": "長さ、cm,y\n1,0\n2,1\n",
}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_the_text_comes_back(text, encoding):
    content = text.encode(encoding, "replace")
    assert decode(content)[0] == content.decode(encoding)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_random_tables_come_back(encoding):
    rng = random.Random(0)
    cells = ["1", "17", "-0.5", "ID", "y", "Ça", "é", "Größe", "5 €", "±", "µm", "Zoë", "°C"]
    for _ in range(100):
        rows = (rng.choices(cells, k=3) for _ in range(rng.choice([2, 3, 30])))
        text = "\n".join(map(rng.choice(",;\t").join, rows))
        assert decode(text.encode(encoding))[0] == text


def test_another_encoding_must_be_named():
    content = TEXTS["japanese"].encode("shift_jis")
    with pytest.raises(InputError, match="Save it as UTF-8"):
        decode(content)
    assert decode(content, "shift_jis")[0] == TEXTS["japanese"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["-1,нет\n1,да", "实验数据" * 5 + "\n重量,类\n2,1\n3,0\n"])
def test_unmarked_utf16_in_other_scripts(text, encoding):
    assert decode(text.encode(encoding))[0] == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_padding_with_zeros_is_not_utf16(encoding):
    text = "é,b,y\n1,2,0\n3,4,1\n\0\0"
    assert decode(text.encode(encoding))[0] == text

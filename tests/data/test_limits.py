"""Each limit refuses before memory is taken, and damaged files give an InputError."""

import gzip
import io
import random
import tracemalloc
import zipfile

import numpy as np
import pytest
from scipy.sparse import csc_array

from svmqp.data import limits, read
from svmqp.errors import InputError
from tests.data.samples import CSV, mat, npz, parsed, xlsx
from tests.data.test_forms import FORMS, ROWS


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def boastful_npz():
    header = io.BytesIO()
    fields = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**4)}
    np.lib.format.write_array_header_1_0(header, fields)
    return zipped({"X.npy": header.getvalue()})


PAST_A_LIMIT = {
    "gzip": lambda: gzip.compress(b"0" * 2**20) * 513,
    "npz": boastful_npz,
    "sparse mat": lambda: mat(X=csc_array((90_000, 90_000)), y=[0, 1]),
    "rows": lambda: "1,1\n" * 1_000_002,
    "columns": lambda: "1," * 100_001 + "1\n",
    "index": lambda: "1 1:1\n-1 99999999999:1\n",
    "cells": lambda: "1 100000:1\n" * 700,
    "label": lambda: "x,y\n1,a\n2," + "b" * 201,
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit(limit):
    content = PAST_A_LIMIT[limit]()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit"):
            parsed(content)
        assert tracemalloc.get_traced_memory()[1] < 32 * 2**20
    finally:
        tracemalloc.stop()


def test_one_hot_columns_count():
    with pytest.raises(InputError, match=r"One-hot.*limit"):
        parsed("w,y\n" + "".join(f"w{i},{i % 2}\n" for i in range(8200)), categorical="w")


def test_the_size_of_files_streams_and_archives(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    (tmp_path / "big").write_text(CSV * 100)
    archive = zipped({"xl/workbook.xml": " " * 5000})
    for source in (tmp_path / "big", io.StringIO(CSV * 100), io.BytesIO(archive)):
        with pytest.raises(InputError, match="limit"):
            read(source)


@pytest.mark.parametrize("X", [np.zeros((50, 50), np.uint8), {"inside": np.zeros(5000)}])
def test_the_unpacked_size_of_a_mat_file(X, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match=r"unpacks.*limit"):
        parsed(mat(X=X, y=[0, 1]))


PIECES = [
    *(piece.encode() for piece in ',;\t|"\n\r #:.-e0\0−'),
    *(b"NA", b"nan", b"inf", b"1e999", b"9" * 30, b"\xff", b"\xff\xfe", b"\n\n", b",,", b"1,234"),
]
OPTIONS = [
    *({},) * 6,
    *({"header": flag} for flag in (True, False)),
    *({key: 0} for key in ("label", "drop", "categorical", "numeric", "positive")),
    *({"drop_missing": True}, {"decimal": ","}, {"separator": " "}, {"n_features": 2}),
    *({"target": "none"}, {"target": "numbers"}),
]


def mutated(rng, content):
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 4, 10])):
        at = rng.randrange(len(content) + 1)
        piece = rng.choice([rng.choice(PIECES), rng.randbytes(1), b"", content[at // 2 : at][:40]])
        content[at : at + rng.choice([0, 1, len(piece), len(piece), 20])] = piece
    return bytes(content)


def mutated_inside(rng, content):
    """Damage one member of an archive, past its checksum."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = rng.choice(sorted(members))
    return zipped(members | {name: mutated(rng, members[name])})


def fuzz(samples, rounds, seed=0):
    rng, results = random.Random(seed), 0
    for _ in range(rounds):
        content = rng.choice(samples)
        content = content.encode() if isinstance(content, str) else content
        inside = content.startswith(b"PK") and rng.random() < 0.7
        content = (mutated_inside if inside else mutated)(rng, content)
        try:
            data = parsed(content, **rng.choice(OPTIONS))
        except InputError:
            continue
        results += 1
        assert data.X.shape == (len(data.y), len(data.feature_names))
        assert data.X.size and np.isfinite(data.X).all()
        assert data.positive is None or data.positive in data.y.tolist()
    assert 0 < results < rounds


@pytest.mark.slow
def test_damaged_files_give_a_result_or_an_input_error():
    fuzz([*FORMS.values(), npz(table=np.eye(2))], 3000)


def test_damaged_workbooks_give_a_result_or_an_input_error():
    fuzz([xlsx(Points=ROWS)], 100)

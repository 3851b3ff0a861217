"""A file as people save it gives the same result as a clean one."""

import gzip
import io
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csc_array
from sklearn.datasets import load_svmlight_file

from svmqp.data import read
from svmqp.errors import InputError
from tests.data.samples import ARFF, BODY, CSV, X, Y, mat, npz, parsed, xlsx

GERMAN = CSV.replace(",", ";").replace(".", ",")
FRAME = pd.DataFrame(X, columns=["a", "b"]).assign(label=Y)
ROWS = [["a", "b", "label"], *([*x, y] for x, y in zip(X, Y, strict=True))]
FORMS = {
    "clean": CSV,
    "tabs": CSV.replace(",", "\t"),
    "aligned": FRAME.to_string(index=False),
    "semicolons": CSV.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1200", "1\u00a0200"),
    "thousands commas": CSV.replace("1200.5", '"1,200.5"'),
    "sep line": "sep=;\n" + GERMAN,
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "utf-16 without a mark": CSV.encode("utf-16-be"),
    "windows-1252": ("Größe\n" + CSV).encode("cp1252"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "gzip": gzip.compress(CSV.encode()),
    "title": "Results, week 3\n\n" + CSV,
    "padded titles": "Results,,\nRows,4,\n,,\n" + CSV,
    "title and no header": "Results\n" + BODY,
    "title as wide as the table": "My first data\n\n" + CSV.replace(",", " "),
    "groups": "size,size,\n" + CSV,
    "units": "a,b,label\nmm,kg,\n" + BODY,
    "dashes for units": "a,b,label\n-,-,-\n" + BODY,
    "empty rows": CSV.replace("no\n", "no\n\n ,,\n"),
    "trailing separators": CSV.replace("\n", ",\n"),
    "some trailing separators": CSV.replace("no\n", "no,,\n"),
    "spaces": CSV.replace(",", " , "),
    "commas and tabs": CSV.replace(",", ",\t"),
    "quotes": FRAME.to_csv(index=False, quoting=1),
    "single quotes": FRAME.to_csv(index=False, quoting=1, quotechar="'"),
    "single quotes and spaces": FRAME.to_csv(index=False, quoting=1, quotechar="'", sep=" "),
    "single quotes around commas": CSV.replace("1200.5", "'1,200.5'"),
    "curly quotes": CSV.replace("1.5", "“1.5”").replace("4,yes", "4,‘yes’"),
    "bytes": CSV.replace("yes", "b'yes'").replace("no", "b'no'"),
    "excel's apostrophe": CSV.replace("-", "'-"),
    "arff": ARFF,
    "arff in capitals": "% Größe\r\n\r\n" + ARFF.upper().replace("NO", "no").replace("YES", "yes"),
    "arff with quotes": ARFF.replace(" a ", " 'a b'\t").replace("4,yes", "4, 'yes'\n% end"),
    "arff with tabs": ARFF.replace(BODY, BODY.replace(",", "\t")),
    "arff with a string": ARFF.replace("{no,yes}", "string"),
    "mat": mat(X=X, y=Y),
    "mat with cells": mat(X=X, y=np.array(Y, dtype=object)[:, None], C=1),
    "mat with a point in each column": mat(X=np.transpose(X), y=Y),
    "mat, sparse": mat(X=csc_array(X), y=Y),
    "mat with a second set": mat(X=X, y=Y, Xval=X[::-1], yval=Y[::-1]),
    "unicode minus": CSV.replace("-", "−"),
    "no header": BODY,
    "pandas index": FRAME.to_csv(),
    "pandas index, repeated": FRAME.set_axis([0, 1, 0, 1]).to_csv(),
    "pandas index, twice": FRAME.reset_index(names="Unnamed: 0").to_csv(),
    "pandas default names": FRAME.set_axis([0, 1, 2], axis=1).to_csv(),
    "pandas default names and a label": "0,1,label\n" + BODY,
    "R write.csv": '""' + FRAME.set_axis(list("1234")).to_csv(quoting=2).removeprefix('""'),
    "R write.table": FRAME.set_axis(list("1234")).to_csv(sep=" ", index_label=False, quoting=2),
    "savetxt": "# a b label\n" + BODY.replace(",", " "),
    "markdown": "|a|b|label|\n|---|---|---|\n|" + BODY.replace(",", "|").replace("\n", "|\n|"),
    "code fence": f"```csv\n{CSV}```\n",
    "mixed case": CSV.replace("4,yes", "4, YES "),
    "full stop": CSV.replace("4,yes", "4,yes."),
    "libsvm": "yes 1:1.5 2:-2.25\nno 1:.125 2:3 # two\nyes 2:4 1:1200.5\n\nno qid:1 1:-1 2:5e-1",
    "npz": npz(X=X, y=Y),
    "npz without names": npz(arr_0=X, arr_1=np.array(Y, dtype=bytes)[:, None]),
    "gzipped npz": gzip.compress(npz(data=X, target=Y)),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_points(form):
    data = parsed(FORMS[form])
    assert (data.X.tolist(), data.y.tolist(), data.positive) == (X, Y, "yes")
    assert data.X.dtype == np.float64


def test_a_workbook_with_a_title_and_a_margin():
    rows = [["Results"], [], *([None, *row] for row in ROWS)]
    data = parsed(xlsx(About=[["Read me"]], Points=rows))
    assert (data.X.tolist(), data.y.tolist(), data.lines.tolist()) == (X, Y, [4, 5, 6, 7])


def test_two_sheets_need_a_choice():
    book = xlsx(First=ROWS, Second=ROWS[:3])
    with pytest.raises(InputError, match="sheet='First'"):
        parsed(book)
    assert parsed(book, sheet="second").X.tolist() == X[:2]


def test_numbers_of_a_workbook_are_not_taken_for_thousands():
    book = xlsx(Points=[ROWS[0], [1.234, "0,5", "yes"], [2.345, "1,5", "no"]])
    assert parsed(book).X.tolist() == [[1.234, 0.5], [2.345, 1.5]]


def test_paths_open_files_and_standard_input(tmp_path, monkeypatch):
    path = tmp_path / "points.xlsx"  # the content decides
    path.write_text(CSV)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CSV.encode("utf-16"))))
    with path.open() as stream:
        results = [read(source) for source in (path, str(path), stream, "-")]
    assert all(data.X.tolist() == X for data in results)
    assert [data.name for data in results] == ["points.xlsx"] * 3 + ["standard input"]


@pytest.mark.parametrize("template", ["{},a\n0,b\n", "a 1:{}\nb 1:0\n"])
def test_numbers_parse_to_the_nearest_float(template):
    rng = np.random.default_rng(0)
    for digits, power in zip(rng.integers(10**18, size=50), range(-320, 280, 12), strict=True):
        text = f"0.{digits}e{power}"
        assert parsed(template.format(text)).X[0, 0] == float(Fraction(text))


def test_libsvm_widths_and_indices():
    assert parsed("1 2:5\n-1\n", n_features=3).X.tolist() == [[0, 5, 0], [0, 0, 0]]
    assert parsed("1 0:7 1:5\n-1 1:2\n").X.tolist() == [[7, 5], [0, 2]]
    assert parsed("1 1:7 2:5\n-1 1:2\n", drop=1).feature_names == ("x2",)
    assert parsed("1 0:1 1:4 2:3\n-1 0:2 1:3 2:9\n").X.tolist() == [[4, 3], [3, 9]]


def test_npz_layouts():
    images = np.arange(8, dtype=np.uint8).reshape(2, 2, 2)
    split = npz(X_train=images, y_train=[0, 1], X_test=images[::-1], y_test=[1, 0])
    assert parsed(split).X.tolist() == [[0, 1, 2, 3], [4, 5, 6, 7]]
    assert parsed(split, label="y_test", drop="x1").X.tolist() == [[5, 6, 7], [1, 2, 3]]
    table = parsed(npz(table=[[1, 5, 6], [-1, 7, 8]]), label=0, drop=2)
    assert (table.X.tolist(), table.y.tolist()) == ([[5], [7]], [1, -1])


@pytest.mark.parametrize("name", ["heart_scale", "svmguide1", "a9a.t"])
def test_libsvm_files_agree_with_scikit_learn(public_data, name):
    points, labels = load_svmlight_file(str(public_data / "libsvm" / name))
    data = read(public_data / "libsvm" / name)
    assert np.array_equal(data.X, points.toarray()) and np.array_equal(data.y, labels)


def test_penguins_agree_with_pandas(public_data):
    path = public_data / "penguins.csv"
    data = read(path, label="species", positive="Adelie", drop_missing=True)
    frame = pd.read_csv(path).dropna()
    expected = pd.get_dummies(frame.drop(columns="species"), prefix_sep="=")
    assert np.array_equal(data.X, expected[list(data.feature_names)].to_numpy(float))
    assert np.array_equal(data.y == data.positive, frame.species == "Adelie")
    assert np.array_equal(data.lines, frame.index + 2)


def test_a_point_with_another_separator_is_not_taken_for_a_title():
    with pytest.raises(InputError, match="Line 2"):
        read(io.StringIO("x1,x2,y\n1;2;1\n2,3,1\n3,1,-1\n4,0,-1\n"))

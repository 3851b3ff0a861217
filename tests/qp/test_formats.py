"""QP.load on other tools' files. Every expected matrix is written out by hand."""

import gzip
import json
from fractions import Fraction

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp

import svmqp
from svmqp import QP, InputError
from svmqp.formats import qp_format, reader
from svmqp.qp.problem import exact_matrices

P, C, G, H, A, K = [[2, 1], [1, 4]], [-1, 3], [[1, 2], [-1, 0]], [5, 0], [[1, 1]], [1]
WHOLE = {"P": P, "c": C, "G": G, "h": H, "A": A, "k": K}
COLUMNS = [[1, -1, 1], [1, -2, 0]]
LETTERS = {
    "ours": WHOLE,
    "CVXOPT": {"P": P, "q": C, "G": G, "h": H, "A": A, "b": K},
    "CVXOPT with c": {"P": P, "c": C, "G": G, "h": H, "A": A, "b": K},
    "MATLAB": {"H": P, "f": C, "A": G, "b": H, "Aeq": A, "beq": K, "lb": [], "x0": [0, 0]},
    "MATLAB in lower case": {"H": P, "f": C, "A": G, "b": H, "aeq": A, "BEQ": K},
    "OSQP": {"P": P, "q": C, "A": [[1, 2], [1, 1], [1, 0]], "l": [-1e20, 1, 0], "u": [5, 1, 1e30]},
    "R": {"Dmat": P, "dvec": [1, -3], "Amat": COLUMNS, "bvec": [1, -5, 0], "meq": 1},
    "Python": {"G": P, "a": [1, -3], "C": COLUMNS, "b": [1, -5, 0], "meq": 1},
}
WRITERS = {
    "json": lambda path, arrays: path.write_text(json.dumps(arrays)),
    "npz": lambda path, arrays: np.savez(path, **arrays),
    "mat": scipy.io.savemat,
}

# maximise 3x + 2y − z − x² + xy − y² + 10
MPS = """\
* A comment, and a blank line.

NAME          plan
OBJSENSE
    MAX
ROWS
 N  profit
 L  wood
 G  demand
 E  balance
 E  band
 L  window
COLUMNS
    x  profit   3   wood     1
    x  demand   1   band     1
    y  profit   2   wood     2
    y  balance  1   window   1
    z  profit  -1   balance -1
RHS
    rhs  profit -10   wood    8
    rhs  demand   1   band    4
    rhs  window 0.3
RANGES
    rng  band    -3   window  0.1
BOUNDS
 UP bnd x  5
 MI bnd y
 FR bnd z
QUADOBJ
    x  x  -2
    x  y   1
    y  y  -2
ENDATA
"""
LP = r"""\ The same problem.
Maximize
 profit: 3 x + 2 y - z + [ -2 x^2 + 2 x * y - 2 y^2 ] / 2 + 10
Subject To
 wood: x + 2 y <= 8
 demand: x >= 1
 balance: y - z = 0
 band_a: x >= 1
 band_b: x <= 4
 window_a: y >= 0.2
 window_b: y <= 0.3
Bounds
 x <= 5
 y free
 z free
End
"""
PLAN = {
    "P": [[2, -1, 0], [-1, 2, 0], [0, 0, 0]],
    "c": [-3, -2, 1],
    "d": -10,
    "G": [[1, 2, 0], *[[-1, 0, 0]] * 2, [1, 0, 0], [0, -1, 0], [0, 1, 0], [-1, 0, 0], [1, 0, 0]],
    "h": [8, -1, -1, 4, -0.2, 0.3, 0, 5],
    "A": [[0, 1, -1]],
    "k": [0],
}


@pytest.fixture
def load(tmp_path):
    def load(content, suffix="json", encoding="utf-8"):
        path = tmp_path / f"problem.{suffix}"
        if isinstance(content, dict):
            WRITERS[suffix](path, content)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return QP.load(path)

    return load


def assert_is(qp, matrices):
    assert {name: np.asarray(getattr(qp, name)).tolist() for name in matrices} == matrices


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("tool", LETTERS)
def test_every_tools_letters_in_every_container(load, tool, suffix):
    assert_is(load(LETTERS[tool], suffix), WHOLE)


def test_A_means_what_its_tool_means(load):
    assert_is(load({"P": P, "q": C, "A": A, "b": K}), {"A": A, "k": K, "h": []})
    assert_is(load({"H": P, "f": C, "A": A, "b": K}), {"G": A, "h": K, "k": []})


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"P": P, "c": C, "A": A, "b": K}, "could mean Ax = b.*or Ax ≤ b"),
        ({"c": C, "A": A, "b": K}, "could mean"),
        ({"H": P, "q": C, "A": A, "b": K}, "could mean"),
        ({"P": P, "c": C, "A": A}, "only one of A"),
        ({"P": P, "c": C, "q": C}, "two names"),
        ({"P": P, "A": A, "k": K, "Aeq": A, "beq": K}, "two names"),
        ({"P": P, "c": C, "Gx": G, "h": H}, "'Gx', which is not a part"),
        ({"P": P, "c": C, "l": [0, 0]}, "call them lb and ub"),
        ({"X": G, "y": H}, "'X', which is not a part"),
        ({"G": G, "h": H}, "no objective"),
        ({**LETTERS["R"], "meq": 4}, "meq from 0 to 3"),
    ],
)
def test_doubtful_letters_are_refused(load, arrays, message, suffix):
    with pytest.raises(InputError, match=f"problem.{suffix}.*{message}"):
        load(arrays, suffix)


def test_json_keeps_every_number_as_it_is_written(load):
    qp = load(
        '{"P": [["1/3", 0], [0, 0.1]], "c": [" −7 / 3", 0.10000000000000000001], "d": "2.5e-1",'
        '"G": [[9007199254740993, 1]], "h": [1], "lb": ["1/7", null], "ub": ["inf", "∞"],'
        '"variable_names": ["u", "v"], "comment": "anything"}'
    )
    P, c, d, G, h, _, _ = exact_matrices(qp)
    assert P.tolist() == [[Fraction(1, 3), 0], [0, Fraction(1, 10)]]
    assert (*c, d) == (Fraction(-7, 3), Fraction(10**19 + 1, 10**20), Fraction(1, 4))
    assert (G.tolist(), h.tolist()) == ([[2**53 + 1, 1], [-1, 0]], [1, Fraction(-1, 7)])
    assert qp.variable_names == ("u", "v")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"c": [1], "c": [2]}', "appears twice"),
        ('{"c": ["1/0"]}', "not a number"),
        ('{"c": ["1,5"]}', "not a number"),
        ('{"c": [true]}', "not a number"),
        ('{"c": [null]}', "not a number"),
        ('{"c": ["1e999999999"]}', "not a number"),
        ('{"c": [1e999999999]}', "out of range"),
        ('{"c": [1e999]}', "c is not|infinite"),
        ('{"c": [' + "9" * 5000 + "]}", "4,000 digits"),
        ('{"c": [NaN]}', "NaN"),
        ('{"P": [[1, 0], [0]]}', "Row 2 of P"),
        ('{"c": [1], "variable_names": "x"}', "list of words"),
        ('{"c": [1],}', "line 1"),
        ('{"c": ' + "[" * 10**5, "nested"),
        ("[1, 2]", "object"),
        ("", "empty"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_json_is_refused(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_matlab_sparse_unsigned_and_our_own_export(load, tmp_path):
    assert_is(load({**LETTERS["MATLAB"], "H": sp.csc_array(P, dtype=float)}, "mat"), WHOLE)
    assert load({"G": P, "a": np.uint8([1, 3])}, "mat").c.tolist() == [-1, -3]
    QP(**PLAN).save_mat(tmp_path / "ours.mat")
    assert_is(QP.load(tmp_path / "ours.mat"), PLAN)
    with pytest.raises(InputError, match="Upgrade"):
        load({**WHOLE, "svmqp_format": 2}, "mat")
    with pytest.raises(InputError, match="struct"):
        load({"problem": WHOLE}, "mat")


@pytest.mark.parametrize("suffix", ["qps", "txt"])
@pytest.mark.parametrize("text", [MPS, LP], ids=["mps", "lp"])
def test_a_maximum_with_ranges_bounds_and_a_constant(load, text, suffix):
    qp = load(text, suffix)
    assert_is(qp, PLAN)
    assert qp.variable_names == ("x", "y", "z") and qp.equality_names == ("balance",)
    assert qp.inequality_names[:2] + qp.inequality_names[-1:] == ("wood", "demand", "x ≤ 5")
    # y = 3/10 and x = (3 + y)/2.
    assert svmqp.solve(qp).objective == pytest.approx(-12.9325)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [MPS, LP], ids=["mps", "lp"])
def test_as_windows_saves_them(load, text, encoding):
    qp = load(text.replace("wood", "béton").replace("\n", "\r\n"), "txt", encoding)
    assert_is(qp, PLAN)
    assert qp.inequality_names[0] == "béton"


def test_other_spellings(load):
    assert_is(load(MPS.replace(" ", "\xa0"), "mps"), PLAN)  # as copied from a web page
    assert_is(load(gzip.compress(MPS.encode()), "mps.gz"), PLAN)
    assert_is(load(MPS.replace("OBJSENSE\n    MAX", "OBJSENSE MAXIMIZE"), "mps"), PLAN)
    assert_is(load(MPS.replace("OBJSENSE\n    MAX", "*SENSE:Maximize"), "mps"), PLAN)
    assert load("min\n x(1,2)\nend", "lp").variable_names == ("x(1,2)",)
    fixed = ["NAME", "ROWS", " N  COST", " L  MY ROW", "COLUMNS"]
    fixed += ["    X ONE     COST               1.0   MY ROW             2.0", "RHS"]
    fixed += ["    RHS       MY ROW             4.0", "ENDATA"]
    assert load("\n".join(fixed), "mps").inequality_names == ("MY ROW", "X ONE ≥ 0")
    whole = MPS.replace("QUADOBJ", "QMATRIX").replace("    y  y", "    y  x   1\n    y  y")
    assert_is(load(whole, "mps"), PLAN)
    assert_is(load("min\n x + x\nst\n x >= 1\nend", "lp"), {"c": [2], "h": [-1, 0]})


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (MPS, " UP bnd x  5", " BV bnd x", "variable x integer"),
        (MPS, " UP bnd x  5", " SC bnd x  5", "semi-continuous"),
        (MPS, "    z  profit", "    m 'MARKER' 'INTORG'\n    z  profit", "variable z integer"),
        (MPS, "x  5", "x  -5", "negative upper bound"),
        (MPS, "wood     2", "wod     2", "wod.*not defined"),
        (MPS, "rhs  demand", "rhs  Demand", "Demand"),
        (MPS, "wood     2", "wood     2,5", "2,5"),
        (LP, "2 y <= 8", "1e-13 y <= 8", "1e-13"),
        (MPS, "ENDATA", "QCMATRIX wood\n    x x 1\nENDATA", "(?i)quadratic"),
        (MPS, "ENDATA", "", "does not end with ENDATA"),
        (MPS, "wood     2", "wood", "Line 16 ends in 'wood'"),
        (MPS, "    y  y", "    y  x   1\n    y  y", "one triangle"),
        (MPS, "QUADOBJ", "ENDATA\nNAME plan\nQUADOBJ", "after ENDATA"),
        (MPS, "ROWS\n N  profit", "OBJNAME\n cost\nROWS\n N profit\n N cost", "another objective"),
        (LP, "3 x +", "x/2 +", "'x/2' would be the name"),
        (LP, "3 x +", "x² +", "would be the name"),
        (LP, "3 x + 2 y", "3(x + y)", "would be the name"),
        (LP, "End", "General\n y\nEnd", "variable y integer"),
        (LP, "x >= 1\n bal", "x + 2 >= 1\n bal", "constant.*line 6"),
        (LP, "x >= 1\n bal", "[ x^2 ] <= 1\n bal", "(?i)quadratic"),
        (LP, "2 y <= 8", "2 y 8", "(?i)line"),
    ],
    ids=lambda value: value[:16],
)
def test_nothing_is_left_out_silently(load, text, old, new, message):
    assert old in text
    with pytest.raises(InputError, match=message):
        load(text.replace(old, new), "mps" if text is MPS else "lp")


def test_size_limits(load, monkeypatch):
    with pytest.raises(InputError, match="4,000,000 rows"):
        load({"f": C, "A": sp.csc_array((10**9, 2)), "b": K}, "mat")
    monkeypatch.setattr(reader, "MAX_TEXT_BYTES", 100)
    for content in (MPS, gzip.compress(b" " * 1000)):
        with pytest.raises(InputError, match="past the limit"):
            load(content, "mps")


@pytest.mark.parametrize("suffix", ["npz", "mat"])
@pytest.mark.parametrize(
    ("names", "is_qp"),
    [("Pc", True), ("Qc", True), ("fAb", True), ("Xy", False), ("Xc", False), ("Py", False)],
)
def test_arrays_of_points_are_told_from_a_qp(tmp_path, suffix, names, is_qp):
    path = tmp_path / f"a.{suffix}"
    WRITERS[suffix](path, dict.fromkeys(names, P))
    assert bool(qp_format(path.read_bytes(), "a")) == is_qp


@pytest.mark.parametrize("text", ["min,max,end\n1,2,a\n", "min max class\n1 2 a\n", "ROWS\n1\n"])
def test_a_table_is_no_qp(load, text):
    with pytest.raises(InputError, match="is not a QP"):
        load(text, "csv")


def test_the_problem_is_recorded_as_it_was_written(tmp_path):
    (path := tmp_path / "plan.mps").write_text(MPS)
    found, qp = reader.read_file(path), QP.load(path)
    assert found.sense == "max" and [*found.variables] == ["x", "y", "z"]
    assert "".join(row.sign for row in found.constraints.values()) == "≤≥=≥≤≥≤≥≤"
    for name, row in found.constraints.items():
        assert (qp.equality_names if row.sign == "=" else qp.inequality_names)[row.rows[0]] == name

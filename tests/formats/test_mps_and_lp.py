"""MPS and LP files as people and other programs write them."""

import gzip
import os
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp

import svmqp
from svmqp import QP, InputError
from svmqp.formats import read_file

highspy = pytest.importorskip("highspy")

FILES = Path(__file__).parent / "files"
MPS = "NAME\nROWS\n N obj\n G c\nCOLUMNS\n x obj 1 c 1\n y obj 2 c 1\nRHS\n rhs c 4\nENDATA\n"


def optimum(path):
    least = svmqp.solve_exact(QP.load(path)).objective
    return -least if read_file(path).sense == "max" else least


@pytest.fixture
def saved(tmp_path):
    def save(text, suffix="lp"):
        (path := tmp_path / f"problem.{suffix}").write_text(text, encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("bracket_names.lp", 12),
        ("fixed_format.qps", -3),
        ("letter_case.lp", 18),
        ("numbered_rows.mps", 5),
        ("ranges_first.mps", 2),
        ("two_sided_row.lp", 2),
        ("variable_named_st.lp", 9),
        ("wide_range.mps", Fraction("0.3333333333333333")),
    ],
)
def test_a_file_has_the_optimum_that_its_first_line_states(name, value):
    assert optimum(FILES / name) == value


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("lp_solve.lp", "lp_solve's dialect"),
        ("two_rhs_sets.mps", "Line 12 begins a second set under RHS"),
        ("unknown_column.mps", "'Y', which is not defined under COLUMNS"),
        ("unknown_heading.mps", "'OBJ_SENSE', which is not a heading"),
    ],
)
def test_a_file_is_refused_with_its_cause(name, cause):
    with pytest.raises(InputError, match=cause):
        QP.load(FILES / name)


def test_names_stay_as_the_file_has_them():
    assert QP.load(FILES / "bracket_names.lp").variable_names == ("x[0]", "x[1]")
    assert QP.load(FILES / "two_sided_row.lp").inequality_names[:2] == ("c1 (lower)", "c1 (upper)")
    assert "x1 and X1 are two variables" in read_file(FILES / "letter_case.lp").notes[-1]


WORDS = "st s.t. bounds bound end gen general bin semi sos min max free inflow nan e1 subject"


@pytest.mark.parametrize("name", [*WORDS.split(), "x[a,-1]", "x[1, 2]", "x(1,-2)", "n0_", "größe"])
def test_any_word_may_name_a_variable_or_a_row(saved, name):
    label = name.replace(" ", "")
    for objective in (f"obj: 2 {name} + 3 buy", f"{name} + 3 buy + {name}"):
        text = f"Minimize\n {objective}\nSubject To\n {name} + buy >= 4\n {label}: buy <= 9\n"
        path = saved(f"{text}Bounds\n {name} <= 3\nEnd\n")
        assert optimum(path) == 9
        assert QP.load(path).variable_names == (name, "buy")
        assert QP.load(path).inequality_names[:2] == ("row 1", label)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("min x - y\nst\n c: 5 >= x + y\n >= 2\nend", -5),
        ("min x\nst\n -3 <= x - y <= -1\n c: y = 4\nend", 1),
        ("min x + 2y\nst\n c: 2 <= x + y <= 2\nend", 2),
        ("max x\nst\n c: -inf <= x <= 7\nend", 7),
        ("/* two\nlines */ min x \\ /* one\nst\n x >= 3\nend", 3),
        ("min -x st -x >= -2 end", -2),
        ("min x\nsubject to:\n x ≥ -2\nbounds\n x free\nend", -2),
        ("min\n obj: - 4 x[0] + [ 2 x[0] ^2 + 2 x[0] * x[1] + 2 x[1]^2 ]/2\nst\nend", -4),
        ("\\* PuLP *\\\nMaximize\nOBJ: x\nSubject To\n_C1: x <= 4\nBounds\n -inf <= x\nEnd", 4),
        ("min \nobj:\n+2 x\n\ns.t.\n\nc_l_a_:\n+1 x\n>= 3\n\nbounds\n 0 <= x <= +inf\nend", 6),
    ],
)
def test_other_ways_to_write_an_lp(saved, text, value):
    assert optimum(saved(text)) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("min x\nst\n x >= 4 - y\n - x + y <= 3\nend", "Line 3.*right side"),
        ("min x\nst\n x >= y\nend", "Line 3.*right side"),
        ("min x\nst\n x >= 1/2\nend", "Line 3.*one decimal"),
        ("min x\nst\n 1 <= x >= 2\nend", "same way"),
        ("min x\nst\n c: x >= 1\n c: x >= 2\nend", "Line 4 names the row 'c' again"),
        ("min x\nst\n x >= 1\nend\n x >= 2", "Line 5 comes after End"),
        ("min x\nst\n x >= 1\nbonds\n x <= 2\nend", "line [45]"),
        ("min x\n x >= 1\nend", "line 2"),
        pytest.param("min " + "x(" * 1000 + "\nend", "1,000 characters", id="long name"),
        ("min x\nmax y\nst\n x >= 1\nend", "line 2"),
        ("Maximise x\nst\n x <= 1\nIntegers\n x\nend", "variable x integer"),
        ("/* Objective function */\nmin: ;\nc1: x >= 1;", "lp_solve"),
    ],
)
def test_a_faulty_lp_is_refused(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        QP.load(saved(text))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("ENDATA", "RANGES\n a c 1\n b c 2\nENDATA", "second set under RANGES"),
        ("ENDATA", "BOUNDS\n UP a x 1\n UP b y 2\nENDATA", "second set under BOUNDS"),
        ("ENDATA", "BOUNDS\n UP b X 1\nENDATA", "'X', which is not defined"),
        ("ENDATA", "BOUNDS\n UP b x 1\n UP b x 2\nENDATA", "second value"),
        ("ENDATA", "BOUNDS\n UB b x 1\nENDATA", "not a bound"),
        ("ENDATA", "BOUND\n UP b x 1\nENDATA", "'BOUND', which is not a heading"),
        ("ENDATA", "QMATRIX\n x y 1\nENDATA", "not symmetric"),
        ("ENDATA", "QSECTION c\n x x 1\nENDATA", "quadratic constraint"),
        ("ROWS", "OBJSENSE\n MAXX\nROWS", "Write MIN or MAX"),
        ("ROWS", "OBJ_SENSE MAX\nROWS", "not a heading"),
        (" G c", " G c\n L c", "again"),
        ("RHS\n", " x c 2\nRHS\n", "second value"),
    ],
)
def test_a_faulty_mps_is_refused(saved, old, new, cause):
    with pytest.raises(InputError, match=cause):
        QP.load(saved(MPS.replace(old, new), "mps"))


@pytest.mark.parametrize(
    ("old", "new", "value"),
    [
        (" rhs c 4", " c 0.4D1", 4),
        (" x obj 1 c 1\n y obj 2 c 1", " name obj 1\n rhs obj 2 c 1\n name c 1", 4),
        ("ENDATA", "BOUNDS\n UP x 1\n FR y\nENDATA", 7),
        (" G c", " G c\n N other", 4),
        ("ENDATA", "OBJSENSE\n MAX\nRANGES\n r c -1\nENDATA", 10),
    ],
)
def test_other_ways_to_write_an_mps(saved, old, new, value):
    assert optimum(saved(MPS.replace(old, new), "mps")) == value


def test_an_old_highspy_is_refused(saved, monkeypatch):
    monkeypatch.setattr(highspy.Highs, "version", lambda self: "1.13.1")
    with pytest.raises(InputError, match=r"1\.16\.1 or later. This is highspy 1\.13\.1"):
        QP.load(FILES / "letter_case.lp")
    assert optimum(saved(MPS, "mps")) == 4


def assert_same_problem(lp, qp):
    order = [qp.variable_names.index(name) for name in lp.col_names_]
    a = lp.a_matrix_
    rows = sp.csc_array((a.value_, a.index_, a.start_), shape=(lp.num_row_, lp.num_col_))
    sign = -1 if lp.sense_ == highspy.ObjSense.kMaximize else 1
    assert (qp.c[order] == sign * np.array(lp.col_cost_)).all() and qp.d == sign * lp.offset_
    x = np.random.default_rng(0).normal(size=lp.num_col_)
    y = x[order]
    slacks = np.r_[rows @ y - lp.row_lower_, lp.row_upper_ - rows @ y, y - lp.col_lower_]
    slacks = np.r_[slacks, lp.col_upper_ - y]
    ours = np.r_[qp.h - qp.sparse.G @ x, qp.k - qp.sparse.A @ x, qp.sparse.A @ x - qp.k]
    assert np.sort(ours) == pytest.approx(np.sort(slacks[np.isfinite(slacks)]))


def quiet_highs():
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    return highs


@pytest.mark.parametrize("suffix", ["mps", "lp"])
@pytest.mark.parametrize("seed", range(10))
def test_what_highs_writes_is_read_back(tmp_path, seed, suffix):
    rng, highs = np.random.default_rng(seed), quiet_highs()
    limits = [(0, np.inf), (-np.inf, np.inf), (-np.inf, -2), (-1.5, 3), (2, 2), (1, np.inf)]
    for j in range(5):
        highs.addCol(rng.integers(1, 9), *limits[rng.integers(6)], 0, [], [])
        highs.passColName(j, f"x{j}")
    for _ in range(5):
        highs.addRow(*limits[rng.integers(2, 6)], 5, np.arange(5), rng.integers(1, 9, 5) / 4)
    highs.changeObjectiveOffset(seed - 3)
    highs.changeObjectiveSense([highspy.ObjSense.kMinimize, highspy.ObjSense.kMaximize][seed % 2])
    highs.writeModel(str(path := tmp_path / f"model.{suffix}"))
    assert_same_problem(highs.getLp(), QP.load(path))


@pytest.mark.parametrize("name", ["afiro", "stocfor1", "vol1"])
def test_netlib_is_read_as_highs_reads_it(tmp_path, name):
    packed = Path(os.environ.get("SVMQP_DATA", tmp_path), "netlib", f"{name}.mps.gz")
    if not packed.exists():
        pytest.skip("SVMQP_DATA has no netlib folder")
    (path := tmp_path / "model.mps").write_bytes(gzip.decompress(packed.read_bytes()))
    (highs := quiet_highs()).readModel(str(path))
    assert_same_problem(highs.getLp(), QP.load(packed))

from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
import scipy.io

import svmqp
from svmqp import QP, InputError
from svmqp.qp.problem import exact_matrices
from tests.problems import EXACT

DUAL = EXACT["at C"].svm().dual()


def assert_same(first, second):
    for name in (*"PcdGhAk", "variable_names", "inequality_names", "equality_names"):
        assert np.array_equal(getattr(first, name), getattr(second, name)), name


@pytest.mark.parametrize("qp", [DUAL, QP(P=[[1]], d=2, variable_names=["<é>"])])
def test_save_and_load(qp, tmp_path):
    qp.save(tmp_path / "no suffix")
    assert_same(QP.load(tmp_path / "no suffix"), qp)


def test_a_stored_file_of_format_1_opens():
    stored = QP.load(Path(__file__).parent / "format_1.npz")
    assert all(np.array_equal(getattr(stored, name), getattr(DUAL, name)) for name in "PcdGhAk")
    assert stored.variable_names == ("α0", "α1", "α2")  # names are kept as they were stored
    assert stored.inequality_names[::5] == ("α0 ≥ 0", "α2 ≤ C") and len(stored.equality_names) == 1


def test_a_stored_matlab_file_of_format_1_opens():
    saved = QP(P=[[2, 0], [0, 4]], c=[1, -1], d=3, G=[[-1, 0]], h=[-1], A=[[1, 1]], k=[2])
    assert_same(QP.load(Path(__file__).parent / "format_1.mat"), saved)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "Upgrade"),
        ({"G_indices": np.full(6, 99)}, "damaged"),
        ({"P_indptr": [0, 9, 0, 0]}, "damaged"),
        ({"c": 1.0}, "damaged"),
        ({"h": np.array([{}], dtype=object)}, "pickled"),
    ],
)
def test_a_bad_file_is_refused(change, message, tmp_path):
    path = tmp_path / "qp.npz"
    DUAL.save(path)
    np.savez(path, **dict(np.load(path)) | change)
    with pytest.raises(InputError, match=message):
        QP.load(path)


def test_damaged_bytes_give_the_qp_or_an_input_error(tmp_path):
    path, rng, refused = tmp_path / "qp.npz", np.random.default_rng(0), 0
    DUAL.save(path)
    whole = path.read_bytes()
    for position in rng.integers(len(whole), size=150):
        path.write_bytes(whole[:position] + rng.bytes(1) + whole[position + 1 :])
        try:
            assert_same(QP.load(path), DUAL)
        except InputError:
            refused += 1
    assert refused > 0


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(file, **arrays):
        file.write(b"half")
        raise OSError("No space left on device")

    path = tmp_path / "qp.npz"
    path.write_bytes(b"old")
    monkeypatch.setattr(np, "savez_compressed", full_disk)
    with pytest.raises(InputError, match="No space"):
        DUAL.save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_matlab_gets_columns(tmp_path):
    DUAL.save_mat(tmp_path / "qp.mat")
    stored = scipy.io.loadmat(tmp_path / "qp.mat")
    assert np.array_equal(stored["P"], DUAL.P)
    assert np.array_equal(stored["h"], DUAL.h[:, None])


@pytest.mark.filterwarnings("ignore:Converted matri")
@pytest.mark.parametrize("sparse", [False, True])
def test_qpsolvers_takes_the_arguments(sparse):
    qpsolvers = pytest.importorskip("qpsolvers")
    alpha = qpsolvers.solve_qp(**DUAL.to_qpsolvers(sparse=sparse), solver="clarabel")
    assert alpha == pytest.approx([0.15, 0.15, 0.3], abs=1e-6)


def test_cvxopt_takes_the_arguments_and_has_our_signs():
    solvers = pytest.importorskip("cvxopt.solvers")
    found = solvers.qp(**DUAL.to_cvxopt(), options={"show_progress": False})
    assert svmqp.check_kkt(DUAL, found["x"], found["z"], found["y"], tol=1e-4)


def test_fractions_are_saved(tmp_path):
    qp = QP(P=[[F(1, 3), 0], [0, 10**20 + 1]], d=F(1, 7), G=np.eye(2), h=[F(2, 3), np.inf])
    qp.save(tmp_path / "qp")
    for path in (tmp_path / "qp", Path(__file__).parent / "format_2.npz"):
        P, _, d, _, h, _, _ = exact_matrices(loaded := QP.load(path))
        assert (P.tolist(), d, h[0]) == ([[F(1, 3), 0], [0, 10**20 + 1]], F(1, 7), F(2, 3))
        assert loaded.h[1] == np.inf


def test_a_derived_qp_is_saved_in_fractions(tmp_path):
    svmqp.soft_margin([F(1, 3), 1], [-1, 1]).dual().save(tmp_path / "qp")
    assert exact_matrices(QP.load(tmp_path / "qp")).P[0, 0] == F(1, 9)

"""The back-end "active-set", against exact arithmetic and against SMO."""

import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose

import svmqp
from svmqp import QP, data, solve, solve_exact
from svmqp.active_set.factors import Factors
from svmqp.kernels import RBF, Linear, Polynomial
from tests.random_qps import random_qp


def objective(solver, qp, *arguments):
    try:
        return float(solver(qp, *arguments).objective)
    except svmqp.InfeasibleError:
        return np.inf
    except svmqp.UnboundedError:
        return -np.inf


def in_other_units(qp, seed):
    rng = np.random.default_rng(seed)
    x, g, a = (2.0 ** rng.integers(-12, 13, len(part)) for part in (qp.c, qp.h, qp.k))
    G, A = g[:, None] * qp.G * x, a[:, None] * qp.A * x
    return QP(P=qp.P * np.outer(x, x), c=qp.c * x, G=G, h=g * qp.h, A=A, k=a * qp.k)


@pytest.mark.parametrize("seed", range(22))
def test_degenerate_qps_in_any_units(seed):
    qp = random_qp(seed)
    best = objective(solve_exact, qp)
    for posed in (qp, in_other_units(qp, seed)):
        assert objective(solve, posed, "active-set") == pytest.approx(best, abs=1e-8)


@pytest.mark.parametrize("kernel", [Linear(), RBF(gamma=0.01), Polynomial(degree=2)])
@pytest.mark.parametrize("C", [0.01, 100])
def test_svms_with_repeated_and_contradictory_points(kernel, C):
    X, y = data.overlapping(m=14)
    X, y = np.vstack([X, X, X[:3]]).round(1), np.concatenate([y, y, -y[:3]])
    svm = svmqp.soft_margin(X, y, C, kernel=kernel)
    report = svmqp.certify(svm, "active-set")
    assert report.passed and report.backend == "active-set"
    assert report.primal_objective == pytest.approx(svmqp.fit(svm, "smo").objective, rel=1e-6)


@pytest.mark.parametrize("layout", [np.array, sp.csr_array])
def test_updated_factors_solve_as_new_ones_do(layout):
    rng = np.random.default_rng(0)
    B = rng.normal(size=(120, 120)) * (rng.random((120, 120)) < 0.02)
    M, basic = B + B.T + 9 * np.eye(120), np.arange(120) < 90
    factors, right = Factors(layout(M), basic), rng.normal(size=120)
    for i in rng.integers(60, 120, 90).tolist():
        basic = basic ^ (np.arange(120) == i)
        factors = factors.switched((i,), basic)
        y = factors.solve(right)
        assert_allclose((M @ y)[basic], right[basic], atol=1e-12)
        assert not y[~basic].any()


@pytest.mark.slow
def test_a_thousand_unknowns():
    target = np.random.default_rng(0).normal(size=1000)
    qp = QP(P=sp.eye_array(1000), c=-target, A=np.ones((1, 1000)), k=[50], lb=0)
    ordered = np.sort(target)[::-1]
    level = ((ordered.cumsum() - 50) / np.arange(1, 1001)).max()  # projection on a simplex
    assert_allclose(solve(qp, "active-set").x, np.maximum(target - level, 0), atol=1e-10)


def test_limits_and_options():
    with pytest.raises(svmqp.InputError, match="2,500 variables"):
        solve(QP(P=sp.eye_array(50_000)), "active-set")
    qp = svmqp.soft_margin(*data.overlapping(m=30)).dual()
    with pytest.raises(svmqp.SolverError, match="iteration limit"):
        solve(qp, "active-set", polish=False, solver_options={"max_iter": 1})
    with pytest.raises(svmqp.InputError, match="no option 'eps'"):
        solve(qp, "active-set", solver_options={"eps": 1})


def test_everything_runs_without_cvxpy_or_threads():
    script = """
import sys, threading
sys.modules["cvxpy"] = None
def refuse(self): raise RuntimeError("can't start new thread")
threading.Thread.start = refuse
import svmqp
svm = svmqp.soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1], C=0.3)
print(svmqp.solve(svm.dual()).backend, svmqp.fit(svm).backend, svmqp.certify(svm).passed)
print(svmqp.solve_exact(svm).objective, svmqp.solve_exact(svm.primal()).objective)
print(round(float([*svmqp.train.active_set_steps(svm.primal())][-1].objective), 9))
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["active-set", "active-set", "True", "21/50", "21/50", "0.42"]

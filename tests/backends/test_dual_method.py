"""The dual active-set method, against the plain walk and against fractions."""

import numpy as np
import pytest

import svmqp
from svmqp import QP
from svmqp.active_set.dual_method import solve_definite
from svmqp.matrices import Matrices

PLAIN = {"solver_options": {"max_iter": 10**6}}  # a limit on the steps selects the walk


def dense_qp(seed, n):
    rng = np.random.default_rng(seed)
    F, G, A = rng.normal(size=(n, n)), rng.normal(size=(2 * n, n)), rng.normal(size=(seed % 3, n))
    units = 10.0 ** rng.integers(-2, 3, n)
    P, c = (F.T @ F + np.eye(n)) * units * units[:, None], 30 * rng.normal(size=n) * units
    return QP(P=P, c=c, G=G * units, h=rng.random(2 * n), A=A * units, k=np.zeros(len(A)))


def by_the_dual_method(qp):
    with np.errstate(all="ignore"):
        return solve_definite(Matrices(qp.P, qp.c, qp.d, qp.G, qp.h, qp.A, qp.k), np.inf)


@pytest.mark.parametrize("seed", range(12))
def test_it_finds_the_optimum_of_the_walk(seed):
    qp = dense_qp(seed, n=3 + 4 * seed)
    plain = svmqp.solve(qp, "active-set", **PLAIN)
    assert by_the_dual_method(qp)[0] == pytest.approx(np.concatenate(plain.point), abs=1e-8)


def test_a_large_dense_qp_needs_no_polishing():
    qp = dense_qp(1, n=130)
    quick = svmqp.solve(qp, "active-set", polish=False)
    assert quick.report.worst < 1e-11
    assert quick.x == pytest.approx(svmqp.solve(qp, "active-set", **PLAIN).x)


@pytest.mark.parametrize("seed", range(40))
def test_on_degenerate_data_it_is_right_or_gives_up(seed):
    rng = np.random.default_rng(seed)
    G, h = rng.integers(-1, 2, (8, 3)), rng.integers(-1, 3, 8)
    qp = QP(P=np.eye(3), c=rng.integers(-4, 5, 3), G=G, h=h)
    found = by_the_dual_method(qp)
    try:
        exact = svmqp.solve_exact(qp)
    except svmqp.InfeasibleError:
        assert found is None
    else:
        assert found is None or found[0][:3] == pytest.approx(np.array(exact.x, float))


def test_a_badly_scaled_qp_without_constraints():
    P, x = np.array([[2.0**21, 1.5], [1.5, 10 * 2.0**-23]]), np.array([2.0**-11, 2.0**10])
    assert svmqp.solve(QP(P=P, c=-P @ x), "active-set").x == pytest.approx(x)
    with pytest.raises(svmqp.UnboundedError):  # it is asked again without its far constraint
        P = [[1, 2, -1, 0], [2, 4, -2, 0], [-1, -2, 1, 0], [0, 0, 0, 0]]
        svmqp.solve(QP(P=P, c=[-2, -1, -2, 2], G=[[-3, 3, -1, 0]], h=[1e9]), "active-set")

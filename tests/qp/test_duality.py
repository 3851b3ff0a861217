from fractions import Fraction as F

import numpy as np
import pytest
import scipy.sparse as sp

import svmqp
from svmqp import QP
from svmqp.kernels import RBF, Linear, Polynomial
from svmqp.language.duality import Rule
from svmqp.qp.problem import exact_matrices
from tests.problems import blobs


def plain(qp):
    """The same matrices, with nothing known of their blocks."""
    return QP(**qp.sparse._asdict())


def rows_of(left, right, signed):
    table = np.column_stack([left, right])
    if not signed:
        table *= np.sign(table[np.arange(len(table)), (table != 0).argmax(axis=1)])[:, None]
    return sorted(map(tuple, table.round(9) + 0.0))


def assert_same_qp(found, expected):
    """Equal up to the order of the rows, and the sign of an equality."""
    assert pytest.approx(expected.P, abs=1e-9) == found.P
    assert found.c == pytest.approx(expected.c)
    assert found.d == pytest.approx(expected.d)
    assert rows_of(found.G, found.h, True) == rows_of(expected.G, expected.h, True)
    assert rows_of(found.A, found.k, False) == rows_of(expected.A, expected.k, False)


@pytest.mark.parametrize("kernel", [Linear(), RBF(gamma=0.5), Polynomial(degree=2)])
@pytest.mark.parametrize("C", [np.inf, 2, np.arange(1, 9)])
def test_the_svms_primal_gives_its_textbook_dual(kernel, C):
    svm = svmqp.soft_margin(*blobs(8), C, kernel=kernel)
    Q = np.outer(svm.y, svm.y) * svm.kernel(svm.X, svm.X)
    by_hand = QP(P=Q, c=-np.ones(8), lb=0, ub=C, A=svm.y, k=0)
    assert_same_qp(svm.dual(), by_hand)
    assert_same_qp(svm.primal().dual(reduced=True), by_hand)
    assert_same_qp(plain(svm.primal()).dual(reduced=True), by_hand)


def test_the_rules_can_be_read():
    dual = svmqp.soft_margin([1, 3], [-1, 1]).primal().dual(reduced=True)
    rules = {step.variable.name: step.rule for step in dual.derivation.steps}
    assert rules == {"w": Rule.SUBSTITUTE, "b": Rule.EQUALITY, "xi": Rule.INEQUALITY}
    assert dual.inequality_names == ("α1 ≥ 0", "α2 ≥ 0", "α1 ≤ C", "α2 ≤ C")


def test_an_lp_in_standard_form():
    A, b, c = np.array([[1, 2, 0], [0, 1, 3]]), [4, 5], [1, 2, 3]
    assert_same_qp(QP(c=c, A=A, k=b, lb=0).dual(reduced=True), QP(c=b, G=-A.T, h=c))


def test_a_definite_P_is_inverted_in_fractions():
    qp = QP(P=[[2, 1], [1, 2]], c=[F(1, 2), 0], G=[[-1, 0]], h=[-1])
    P, c, d, *_ = exact_matrices(dual := qp.dual(reduced=True))
    # −g(λ) = ½(c − λe₁)ᵀP⁻¹(c − λe₁) − λ, and the corner of P⁻¹ is 2/3.
    assert (P.tolist(), c.tolist(), d) == ([[F(2, 3)]], [F(-4, 3)], F(1, 12))
    assert "2/3" in str(dual)
    exact = svmqp.solve_exact(dual)
    x, lam, _ = dual.to_primal(exact.x, exact.lam, exact.nu)
    assert (x.tolist(), lam.tolist()) == ([1, F(-1, 2)], [2])


def mixed_qp(seed):
    """Shuffled blocks of every kind, around a point that satisfies the KKT conditions."""
    rng = np.random.default_rng(seed)
    shapes = [(2, 2), (1, 1), (3, 1), (2, 0), (1, 0)]
    factors = [rng.integers(-3, 4, shape) for shape in shapes if rng.random() < 0.6]
    P = sp.block_diag([B @ B.T for B in factors] or [[[1]]]).toarray()
    n, order = len(P), rng.permutation(len(P))
    P, x = P[np.ix_(order, order)], rng.integers(-1, 2, n)
    signs = np.diag(rng.choice([-2, -1, 3], n))[(x == 0) & (rng.random(n) < 0.8)]
    G = np.vstack([rng.integers(-2, 3, (rng.integers(3), n)), signs, signs[:1]])
    A = rng.integers(-2, 3, (rng.integers(2), n))
    lam, nu = rng.integers(0, 3, len(G)), rng.integers(-2, 3, len(A))
    h = G @ x + (lam == 0) * rng.integers(0, 2, len(G))
    qp = QP(P=P, c=-(P @ x + lam @ G + nu @ A), d=3, G=G, h=h, A=A, k=A @ x)
    return qp, qp.objective(x)


@pytest.mark.parametrize("seed", range(40))
def test_any_qp_has_its_optimum_in_its_reduced_dual(seed):
    qp, optimum = mixed_qp(seed)
    dual = qp.dual(reduced=True)
    exact = svmqp.solve_exact(dual)
    assert exact.objective == -optimum
    assert svmqp.check_kkt(qp, *dual.to_primal(exact.x, exact.lam, exact.nu))
    assert svmqp.solve_exact(dual.dual(reduced=True)).objective == optimum


def test_floats_and_a_large_sparse_qp():
    n = 3000
    curvature = sp.diags_array(np.arange(n) % 2 * 0.5)
    qp = QP(P=curvature, c=np.linspace(0.1, 1, n), A=np.ones(n), k=1.5, lb=0)
    dual = qp.dual(reduced=True)
    assert len(dual.c) == n // 2 + 1
    found = svmqp.solve(dual)
    assert svmqp.check_kkt(qp, *dual.to_primal(found.x, found.lam, found.nu))


def test_a_P_that_is_convex_only_on_the_equalities():
    qp = QP(P=[[1, 0], [0, -0.5]], c=[1, 0], A=[0, 1], k=2, lb=0)
    dual = qp.dual(reduced=True)
    found = svmqp.solve(dual)
    assert found.objective == pytest.approx(1)
    assert svmqp.check_kkt(qp, *dual.to_primal(found.x, found.lam, found.nu))

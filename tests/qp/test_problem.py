import dataclasses
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse as sp

import svmqp
from svmqp import QP, InputError, NotConvexError
from svmqp.qp.problem import exact_matrices, has_fractions

I2 = np.eye(2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "needs an objective"),
        ({"P": np.ones((2, 3))}, "P has the shape"),
        ({"P": I2, "c": [1, 2, 3]}, "c has the shape"),
        ({"P": I2, "d": [1, 2]}, "d has the shape"),
        ({"P": I2, "G": I2}, "G and h go together"),
        ({"P": I2, "k": [1]}, "A and k go together"),
        ({"P": I2, "G": np.ones((1, 3)), "h": [1]}, "needs 2 columns"),
        ({"P": I2, "G": I2, "h": [1]}, "h has the shape"),
        ({"P": I2, "A": np.ones((1, 3)), "k": [1]}, "needs 2 columns"),
        ({"P": I2, "A": [1, 1], "k": [1, 2]}, "k has the shape"),
        ({"P": [[1, np.nan], [0, 1]]}, "P has NaN in row 1, column 2"),
        ({"P": sp.diags_array([1, np.inf])}, "P has an infinite value in row 2"),
        ({"P": I2, "G": I2, "h": [0, -np.inf]}, "h has -inf in row 2"),
        ({"P": I2, "G": I2, "h": [0, np.nan]}, "h has NaN in row 2"),
        ({"P": I2, "A": I2, "k": [0, np.inf]}, "k has an infinite value in row 2"),
        ({"P": I2, "lb": [0, np.inf]}, "lb has inf in row 2"),
        ({"P": I2, "ub": [np.nan, 0]}, "ub has nan in row 1"),
        ({"P": I2, "ub": [1, 2, 3]}, "ub has the shape"),
        ({"P": [[1, 1], [0, 1]]}, r"not symmetric: .* in row 1, column 2"),
        ({"P": [[1j, 0], [0, 1]]}, "real numbers"),
        ({"P": I2, "variable_names": ["x"]}, "1 names"),
    ],
)
def test_bad_matrices_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        QP(**arguments)


def test_a_qp_is_a_frozen_copy():
    P = np.eye(2)
    qp = QP(P=P, c=[1, 2])
    P[0, 0] = 5
    assert qp.P[0, 0] == 1
    assert (qp.G.shape, qp.A.shape, qp.h.shape) == ((0, 2), (0, 2), (0,))
    for array in (qp.P, qp.c, qp.sparse.P.data):
        assert not array.flags.writeable
    with pytest.raises(dataclasses.FrozenInstanceError):
        qp.P = P


def test_a_huge_dense_view_points_to_the_sparse_one():
    with pytest.raises(InputError, match=r"qp\.sparse\.P"):
        _ = QP(P=sp.eye_array(20_000)).P


@pytest.mark.parametrize(
    ("P", "eigenvalue"),
    [([[1, 2], [2, 1]], -1), (np.diag([1e12, -1e-6]), -1e-6), (np.diag([1] * 30 + [-3]), -3)],
)
def test_not_convex_carries_its_eigenpair(P, eigenvalue):
    with pytest.raises(NotConvexError) as caught:
        QP(P=P)
    v = caught.value.direction
    assert caught.value.eigenvalue == pytest.approx(eigenvalue)
    assert v @ np.array(P) @ v == pytest.approx(eigenvalue)


def test_convexity_is_needed_only_where_the_equalities_allow():
    # On x₁ = 2, x₀² + x₀x₁ − x₁² is least at x₀ = −1.
    qp = QP(P=[[2, 1], [1, -2]], A=[0, 1], k=2)
    solution = svmqp.solve(qp)
    assert solution.x == pytest.approx([-1, 2])
    assert solution.nu == pytest.approx([5])
    assert svmqp.solve(qp.dual()).objective == pytest.approx(5)
    with pytest.raises(NotConvexError):
        QP(P=[[2, 1], [1, -2]], A=[1, 0], k=2)


def test_objective_lagrangian_and_dual_function_by_hand():
    qp = QP(P=np.diag([2, 0]), c=[0, 1], d=3, G=[[-1, -1]], h=[-1])
    assert qp.objective([1, 2]) == 6
    assert qp.lagrangian([1, 2], [2]) == 2
    assert qp.dual_function([1]) == pytest.approx(3.75)
    assert qp.dual_function([1.001]) == -np.inf


@pytest.mark.parametrize("seed", range(8))
def test_weak_and_strong_duality_with_a_singular_P(seed):
    rng = np.random.default_rng(seed)
    F, G, A, x = (rng.normal(size=shape) for shape in [(2, 5), (7, 5), (2, 5), 5])
    lam, nu = rng.random(7), rng.normal(size=2)
    c = -(F.T @ rng.normal(size=2) + G.T @ lam + A.T @ nu)
    qp = QP(P=F.T @ F, c=c, d=1.5, G=G, h=G @ x + rng.random(7), A=A, k=A @ x)
    best = svmqp.solve(qp)
    assert -np.inf < qp.dual_function(lam, nu) <= best.objective <= qp.objective(x)
    assert qp.dual_function(best.lam, best.nu) == pytest.approx(best.objective)
    assert svmqp.solve(qp.dual()).objective == pytest.approx(-best.objective)


def test_the_dual_function_forgives_rounding_in_a_zero_multiplier():
    P = [[8, 6, -2], [6, 5, -3], [-2, -3, 5]]
    qp = QP(P=P, G=[[1, 0, -1], [2, 0, 0]], h=[0, 0], A=[0, -1, 1], k=-1)
    assert qp.dual_function([0, 0], [1e-24]) == pytest.approx(0, abs=1e-20)
    assert qp.dual_function([0, 0], [1e-6]) == -np.inf


def test_finite_bounds_become_rows_after_those_of_G():
    qp = QP(P=I2, G=[1, 1], h=4, lb=[None, -1], ub=Fraction(7, 3), inequality_names=["budget"])
    assert qp.G.tolist() == [[1, 1], [0, -1], [1, 0], [0, 1]]
    assert exact_matrices(qp).h.tolist() == [4, 1, Fraction(7, 3), Fraction(7, 3)]
    assert qp.inequality_names == ("budget", "x2 ≥ -1", "x1 ≤ 7/3", "x2 ≤ 7/3")


def test_a_row_with_inf_keeps_its_place_and_bounds_nothing():
    qp = QP(P=I2, c=[-1, -2], G=[[1, 0], [1, 1]], h=[np.inf, 1])
    solution = svmqp.solve(qp)
    assert (qp.G[0].tolist(), qp.h[0]) == ([1, 0], np.inf)
    assert solution.x == pytest.approx([0, 1]) and solution.lam == pytest.approx([0, 1])
    assert svmqp.solve(qp.dual()).objective == pytest.approx(1.5)


def test_exact_numbers_are_kept_also_through_the_dual():
    third, long = Fraction(1, 3), 10**20 + 1
    qp = QP(P=[[third]], c=[Decimal("0.1")], d=third, G=[[1], [0.7]], h=[long, 0.5], lb=-third)
    P, c, d, G, h, _, _ = exact_matrices(qp)
    assert (P[0, 0], c[0], d, G[1, 0]) == (third, Fraction(1, 10), third, Fraction(7, 10))
    assert h.tolist() == [long, Fraction(1, 2), third]
    dual = exact_matrices(qp.dual())
    assert dual.A.tolist() == [[third, 1, Fraction(7, 10), -1]]
    assert (dual.c.tolist(), dual.d) == ([0, long, Fraction(1, 2), third], -third)
    assert has_fractions(qp.dual()) and has_fractions(QP(P=I2)) and not has_fractions(QP(c=[0.1]))

"""The dual that the rules derive, against the one that a textbook prints."""

import numpy as np
import pytest

from svmqp import QP, problems
from svmqp.kernels import RBF, Linear, Polynomial
from tests.qp.test_duality import assert_same_qp, plain

rng = np.random.default_rng(0)
m, C, nu, epsilon = 6, 1.5, 0.4, 0.2
X, t, y, one = rng.normal(size=(m, 2)), rng.normal(size=m), np.tile([-1, 1], 3), np.ones(m)


def kernel_duals(K):
    Q = np.outer(y, y) * K
    return {
        "squared_hinge": ((y, C), QP(P=Q + np.eye(m) / (2 * C), c=-one, lb=0, A=y, k=0)),
        "origin_svm": ((y, C), QP(P=Q, c=-one, lb=0, ub=C)),
        "nu_svm": ((y, nu), QP(P=Q, G=-one, h=-nu, lb=0, ub=1 / m, A=y, k=0)),
        "svr": (
            (t, C, epsilon),
            QP(
                P=np.block([[K, -K], [-K, K]]),
                c=np.r_[epsilon - t, epsilon + t],
                lb=0,
                ub=C,
                A=np.r_[one, -one],
                k=0,
            ),
        ),
        "one_class": ((nu,), QP(P=K, lb=0, ub=1 / (nu * m), A=one, k=1)),
        "enclosing_ball": ((C,), QP(P=2 * K, c=-K.diagonal(), lb=0, ub=C, A=one, k=1)),
    }


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(degree=2), RBF(gamma=0.7)], ids=str)
def test_the_duals_with_a_kernel(kernel):
    for name, (arguments, by_hand) in kernel_duals(kernel(X, X)).items():
        problem = getattr(problems, name)(X, *arguments, kernel=kernel)
        assert_same_qp(problem.dual(), by_hand)
        assert_same_qp(problem.primal().dual(reduced=True), by_hand)
        assert_same_qp(plain(problem.primal()).dual(reduced=True), by_hand)


def test_without_slack_alpha_has_no_upper_bound():
    K = X @ X.T
    hard = problems.origin_svm(X, y, np.inf)
    assert_same_qp(hard.dual(), QP(P=np.outer(y, y) * K, c=-one, lb=0))
    ball = QP(P=2 * K, c=-K.diagonal(), lb=0, A=one, k=1)
    assert_same_qp(problems.enclosing_ball(X).dual(), ball)


def test_the_one_norm_bounds_each_feature():
    Z = X.T * y
    by_hand = QP(c=-one, G=np.vstack([Z, -Z]), h=np.ones(4), lb=0, ub=C, A=y, k=0)
    assert_same_qp(problems.l1_svm(X, y, C).dual(), by_hand)
    by_hand = QP(P=np.eye(m), c=t, G=np.vstack([X.T, -X.T]), h=np.full(4, C))
    assert_same_qp(problems.lasso(X, t, C).dual(), by_hand)


def test_the_portfolio():
    V, mu = np.cov(rng.normal(size=(3, 9))), np.array([1.0, 2, 3])
    B = np.column_stack([mu, np.eye(3), -np.ones(3)])  # Vx = λμ + s − ν1
    by_hand = QP(P=B.T @ np.linalg.solve(V, B), c=[-2.5, 0, 0, 0, 1], lb=[0, 0, 0, 0, None])
    assert_same_qp(problems.portfolio(V, mu, 2.5).dual(), by_hand)


def test_the_projection():
    p, B, right = t[:2], X[:3], t[3:]
    problem = problems.projection(p, G=B[:2], h=right[:2], A=B[2], k=right[2])
    assert_same_qp(problem.dual(), QP(P=B @ B.T, c=right - B @ p, lb=[0, 0, None]))


def test_a_regression_on_30_points_has_60_variables():
    assert len(problems.svr(np.arange(30), np.arange(30) % 7).dual().c) == 60

"""Duals and primals in other variables than ours, as matrices and as cvxpy programs."""

import numpy as np
import pytest

from svmqp import QP, check_formulation, hard_margin, problems, soft_margin
from svmqp.kernels import RBF, Polynomial
from tests.problems import XOR, blobs

LP = QP(c=[1, 2], A=[[1, 1]], k=[4], lb=0)
SVMS = {
    "whole numbers": soft_margin([[1, 2], [2, 2], [0, 0], [-2, 3]], [1, 1, -1, -1], 2),
    "symmetric": soft_margin(*XOR, 2),
    "floats": soft_margin(*blobs(6, 2, gap=1), 2),
    "kernel": soft_margin(*blobs(6, 2, gap=1), 2, kernel=RBF(gamma=0.3)),
}


def dual_report(problem, **work):
    return check_formulation(problem, work, form="dual")


@pytest.mark.parametrize(
    ("work", "is_right"),
    [
        ({"c": [-4], "G": [[1], [1]], "h": [1, 2]}, True),
        ({"P": 0, "c": [-4], "G": [[1]], "h": [1]}, True),
        ({"P": "0", "c": [4], "lb": -1}, True),
        ({"c": [-4, 0, 0], "A": [[1, 1, 0], [1, 0, 1]], "k": [1, 2], "lb": [-np.inf, 0, 0]}, True),
        ({"c": [-8], "G": [[2]], "h": [1]}, False),  # the right value, in half of a multiplier
        ({"c": [-4], "lb": 0, "ub": 1}, False),
        ({"c": [-4], "G": [[1]], "h": [2]}, False),
    ],
)
def test_duals_of_a_linear_program(work, is_right):
    assert dual_report(LP, **work).passed == is_right


def test_a_dual_is_neither_scaled_nor_shifted():
    qp = QP(P=[[2]], G=[[-1]], h=[-1])  # g = λ − λ²/4
    assert dual_report(qp, P=[[0.5]], c=[-1], lb=0) and dual_report(qp, P=[[0.5]], c=[1], ub=0)
    assert not dual_report(qp, P=[[1]], c=[-2], d=7, lb=0)
    assert dual_report(qp, P=[[0.5]], c=[-1], d=7, lb=0).mistakes == ("constant_wrong",)


@pytest.mark.parametrize("name", SVMS)
def test_the_forms_of_the_soft_margins_dual(name):
    svm = SVMS[name]
    y, m, K = svm.y, len(svm.y), svm.kernel(svm.X)
    Q, eye, ones = np.outer(y, y) * K, np.eye(m), np.ones(m)
    kept = {"P": np.kron(np.diag([1, 0]), Q), "c": np.r_[-ones, 0 * ones], "lb": 0}
    kept |= {"A": np.block([[eye, eye], [y, 0 * y]]), "k": np.r_[2 * ones, 0]}
    T = np.vstack([np.eye(m - 1), -y[-1] * y[:-1]])  # the last α, from Σαy = 0
    box = np.r_[2 * ones, 0 * ones]
    eliminated = {"P": T.T @ Q @ T, "c": -ones @ T, "G": np.vstack([T, -T]), "h": box}
    signed = {
        "P": K,
        "c": -y,
        "A": ones,
        "k": 0,
        "lb": np.minimum(0, 2 * y),
        "ub": np.maximum(0, 2 * y),
    }
    negative = {"P": Q, "c": ones, "A": y, "k": 0, "lb": -2, "ub": 0}
    for work in (kept, eliminated, signed, negative):
        assert dual_report(svm, **work)
        assert not dual_report(svm, **work | {"c": work["c"] + 0.01 * np.eye(len(work["c"]))[0]})
    assert dual_report(svm, **signed | {"A": None, "k": None}).mistakes == ("equality_missing",)
    assert dual_report(svm, **negative | {"lb": None}).mistakes == ("upper_bound_missing",)


@pytest.mark.parametrize("build", [hard_margin, problems.squared_hinge])
def test_the_constant_feature_may_be_left_out(build):
    X, y = np.array([[1, 0], [0, 1], [0, -1], [-1, 0], [0, 2]]), np.array([-1, -1, -1, 1, 1])
    (u, v), root = X.T, 2**0.5
    problem, slacks = build(X, y, kernel=Polynomial(degree=2)), 0 if build is hard_margin else 5
    for factor, is_right in ((root, True), (1, False)):
        rows = np.column_stack([factor * u, root * v, u * u, root * u * v, v * v, np.ones(5)])
        G = -np.hstack([y[:, None] * rows, np.eye(5)[:, :slacks]])
        work = {"P": np.diag([1] * 5 + [0] + [2] * slacks), "G": G, "h": -np.ones(5)}
        report = check_formulation(problem, work)
        assert report.passed == is_right and not report.mistakes


def test_a_far_constraint_or_a_far_bend_makes_another_problem():
    cp = pytest.importorskip("cvxpy")
    X, t, w = np.array([[1, 0], [1, 1], [1, 2]]), np.array([1, 2, 2]), cp.Variable(2)
    cost = cp.sum_squares(X @ w - t) / 2 + cp.norm1(w)

    def judged(objective, *rows):
        work = cp.Problem(cp.Minimize(objective), list(rows))
        return check_formulation(problems.lasso(X, t, 1), work).verdict

    assert judged(cost) == judged(3 * cost + 1) == "pass"
    assert judged(cost, cp.abs(w) <= 1e4) == judged(cost + cp.pos(w[0] - 1e6)) == "fail"


def test_duals_whose_multipliers_are_maximised_away():
    cp = pytest.importorskip("cvxpy")
    X, t, beta = np.arange(4.0)[:, None], np.array([0, 1, 1, 4]), cp.Variable(4)
    for epsilon, is_right in ((0.5, True), (0.25, False)):
        g = t @ beta - epsilon * cp.norm1(beta) - cp.sum_squares(X.T @ beta) / 2
        work = cp.Problem(cp.Maximize(g), [cp.sum(beta) == 0, cp.abs(beta) <= 1])
        assert check_formulation(problems.svr(X, t, 1, 0.5), work, form="dual").passed == is_right


def test_a_primal_with_a_slack_or_without_a_redundant_row():
    qp = QP(c=[-3, -2], G=[[2, 1], [1, 1]], h=[10, 50], lb=0)
    assert check_formulation(qp, {"c": [-2, -3], "G": [[1, 2]], "h": [10], "lb": 0})
    assert check_formulation(qp, {"c": [-3, -2, 0], "A": [[2, 1, 1]], "k": [10], "lb": 0})
    assert not check_formulation(qp, {"c": [-3, -2], "G": [[1, 1]], "h": [50], "lb": 0})

"""Certifying each named problem, beside its primal and its dual written in plain cvxpy."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import cvxpy as cp
import numpy as np

import svmqp
from benchmarks import table
from svmqp import problems
from svmqp.kernels import RBF

M, C, NU, EPSILON, KERNEL = 1000, 1.0, 0.3, 0.1, RBF(gamma=0.5)

Stated = tuple[Any, list[Any]]  # an objective to minimise, and its constraints


def data() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points in 5 dimensions, with noisy targets and their signs."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(M, 5))
    t = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] / 2 + 0.2 * rng.normal(size=M)
    return X, np.sign(t), t


def by_hand(name: str, K: np.ndarray, y: np.ndarray, t: np.ndarray) -> tuple[Stated, Stated]:
    """The primal on a Cholesky factor of K, which is quicker than a full one, and the dual."""
    Phi = np.linalg.cholesky(K + 1e-12 * np.eye(M))
    w, b, rho = cp.Variable(M), cp.Variable(), cp.Variable()
    xi, xi_star, a, a_star = (cp.Variable(M) for _ in range(4))
    norm, f, slack = cp.sum_squares(w) / 2, Phi @ w, cp.sum(xi)
    Q = cp.quad_form(a, cp.psd_wrap(np.outer(y, y) * K)) / 2
    spread = cp.quad_form(a, cp.psd_wrap(K))
    if name == "squared_hinge":
        return (
            (norm + C * cp.sum_squares(xi), [cp.multiply(y, f + b) >= 1 - xi]),
            (Q + cp.sum_squares(a) / (4 * C) - cp.sum(a), [a >= 0, y @ a == 0]),
        )
    if name == "origin_svm":
        return (
            (norm + C * slack, [cp.multiply(y, f) >= 1 - xi, xi >= 0]),
            (Q - cp.sum(a), [a >= 0, a <= C]),
        )
    if name == "nu_svm":
        return (
            (norm - NU * rho + slack / M, [cp.multiply(y, f + b) >= rho - xi, xi >= 0, rho >= 0]),
            (Q, [a >= 0, a <= 1 / M, y @ a == 0, cp.sum(a) >= NU]),
        )
    if name == "svr":
        tube = [t - f - b <= EPSILON + xi, f + b - t <= EPSILON + xi_star]
        beta = a - a_star
        return (
            (norm + C * (slack + cp.sum(xi_star)), [*tube, xi >= 0, xi_star >= 0]),
            (
                cp.quad_form(beta, cp.psd_wrap(K)) / 2 + EPSILON * cp.sum(a + a_star) - t @ beta,
                [a >= 0, a <= C, a_star >= 0, a_star <= C, cp.sum(beta) == 0],
            ),
        )
    if name == "one_class":
        return (
            (norm - rho + slack / (NU * M), [f >= rho - xi, xi >= 0]),
            (spread / 2, [a >= 0, a <= 1 / (NU * M), cp.sum(a) == 1]),
        )
    return (
        (2 * norm + rho, [K.diagonal() - 2 * f <= rho]),
        (spread - K.diagonal() @ a, [a >= 0, cp.sum(a) == 1]),
    )


def compare(name: str) -> Iterator[str]:
    """Both sides start from the points. Only ours polishes and checks its answers."""
    X, y, t = data()
    arguments = {
        "squared_hinge": (y, C),
        "origin_svm": (y, C),
        "nu_svm": (y, NU),
        "svr": (t, C, EPSILON),
        "one_class": (NU,),
        "enclosing_ball": (),
    }[name]
    optima = []

    def ours() -> None:
        report = svmqp.certify(getattr(problems, name)(X, *arguments, kernel=KERNEL), "clarabel")
        report.assert_passed()
        optima.append(report.primal_objective)

    def plain() -> None:
        for sign, (objective, rows) in zip((1, -1), by_hand(name, KERNEL(X, X), y, t), strict=True):
            optima.append(sign * cp.Problem(cp.Minimize(objective), rows).solve("CLARABEL"))

    calls: dict[str, Callable[[], object]] = {"svmqp.certify": ours, "cvxpy, both forms": plain}
    yield from table.side_by_side(f"{name}, {M:,} points, RBF", calls)
    np.testing.assert_allclose(optima, optima[0], rtol=1e-4, atol=1e-7)


LINES = {
    name: partial(compare, name)
    for name, entry in problems.CATALOGUE.items()
    if "kernel" in entry.parameters
}

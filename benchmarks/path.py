"""Whole paths, with their checks, beside fits on a grid and beside least angle regression."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import lars_path
from sklearn.svm import SVC

import svmqp
from benchmarks import table, workloads
from svmqp import problems, theory
from svmqp.kernels import RBF


def path_lines() -> Iterator[str]:
    work = workloads.moons(500, 1)
    X, y = work.X, work.y
    yield from table.side_by_side(
        "moons, 500, RBF, C up to 1,000",
        {
            "path_C, every C": lambda: theory.path_C(
                svmqp.soft_margin(X, y, kernel=RBF(gamma=1)), up_to=1000
            ),
            "scikit-learn, 100 fits": lambda: [
                SVC(C=C, gamma=1).fit(X, y) for C in np.logspace(-3, 3, 100)
            ],
        },
    )


def frontier_lines(*sizes: int) -> Iterator[str]:
    """Ten factors drive the assets, and nearly all of them are in the safest portfolio."""
    for n in sizes:
        random = np.random.default_rng(0)
        B = random.normal(size=(n, 10))
        V, returns = B @ B.T / 10 + np.diag(random.uniform(0.5, 1, n)), random.random(n)
        yield from table.side_by_side(
            f"the frontier of {n} assets",
            {
                "path_frontier": partial(_frontier, V, returns),
                "cvxpy, 10 targets": partial(_ten_targets, V, returns),
            },
        )


def _frontier(V: np.ndarray, returns: np.ndarray) -> None:
    theory.path_frontier(problems.portfolio(V, returns, 0))


def _ten_targets(V: np.ndarray, returns: np.ndarray) -> None:
    import cvxpy as cp

    x, target = cp.Variable(len(V)), cp.Parameter()
    risk = cp.Minimize(cp.quad_form(x, cp.psd_wrap(V)) / 2)
    problem = cp.Problem(risk, [returns @ x >= target, cp.sum(x) == 1, x >= 0])
    for target.value in np.linspace(returns.mean(), returns.max(), 10, endpoint=False):
        problem.solve("CLARABEL")


def lasso_lines() -> Iterator[str]:
    random = np.random.default_rng(0)
    X = random.normal(size=(500, 300))
    t = X[:, :10].sum(axis=1) + random.normal(size=500)
    yield from table.side_by_side(
        "the lasso, 500 × 300",
        {
            "path_lasso": lambda: theory.path_lasso(problems.lasso(X, t)),
            "scikit-learn's lars_path": lambda: lars_path(X, t, method="lasso"),
        },
    )


LINES = {"path": path_lines, "frontier": partial(frontier_lines, 30, 200), "lasso": lasso_lines}

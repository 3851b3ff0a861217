"""`solve` on QPs of a few variables, building and checking included, beside plain cvxpy."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import svmqp
from benchmarks import table

PROBLEMS = 20


def random_qps(n: int) -> list[dict[str, np.ndarray]]:
    """Strictly convex QPs with 2n inequalities, of which several are active."""
    rng, problems = np.random.default_rng(n), []
    for _ in range(PROBLEMS):
        F, G = rng.normal(size=(n, n)), rng.normal(size=(2 * n, n))
        P, c, h = F.T @ F + np.eye(n), n * rng.normal(size=n), 0.5 + rng.random(2 * n)
        problems.append({"P": P, "c": c, "G": G, "h": h})
    return problems


def ours(problems: list[dict[str, np.ndarray]], backend: str) -> None:
    for matrices in problems:
        svmqp.solve(svmqp.QP(**matrices), backend)


def plain_cvxpy(problems: list[dict[str, np.ndarray]]) -> None:
    import cvxpy as cp

    for matrices in problems:
        P, c, G, h = matrices.values()
        x = cp.Variable(len(c))
        objective = cp.Minimize(0.5 * cp.quad_form(x, cp.psd_wrap(P)) + c @ x)
        cp.Problem(objective, [G @ x <= h]).solve("CLARABEL")


def lines() -> Iterator[str]:
    for n in (2, 20):
        problems = random_qps(n)
        for backend in ("active-set", "clarabel"):
            yield from table.side_by_side(
                f"{PROBLEMS} QPs of {n} variables",
                {
                    f"`solve`, {backend}": partial(ours, problems, backend),
                    "cvxpy, Clarabel": partial(plain_cvxpy, problems),
                },
            )


LINES = {"small-qps": lines}

"""`solve` on dense QPs, building and checking included, beside plain cvxpy and DAQP."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np

import svmqp
from benchmarks import table
from benchmarks.measure import measure_in_turns

PROBLEMS = 20


def random_qps(n: int) -> list[dict[str, np.ndarray]]:
    """Strictly convex QPs with 2n inequalities, of which several are active."""
    rng, problems = np.random.default_rng(n), []
    for _ in range(PROBLEMS):
        F, G = rng.normal(size=(n, n)), rng.normal(size=(2 * n, n))
        P, c, h = F.T @ F + np.eye(n), n * rng.normal(size=n), 0.5 + rng.random(2 * n)
        problems.append({"P": P, "c": c, "G": G, "h": h})
    return problems


def tight_qp(n: int, seed: int) -> dict[str, np.ndarray]:
    """A strictly convex QP with 2n random rows, of which about half are active."""
    rng = np.random.default_rng(seed)
    F, G = rng.normal(size=(n, n)), rng.normal(size=(2 * n, n))
    return {
        "P": F.T @ F / n + np.eye(n),
        "c": 10 * rng.normal(size=n),
        "G": G,
        "h": rng.random(2 * n),
    }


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


def each_seed() -> Iterator[str]:
    """The QP on which we do worst, among those whose optimum has about n active rows."""
    for n in (20, 35, 50):
        pairs = [
            measure_in_turns(
                partial(ours, [matrices], "active-set"),
                partial(plain_cvxpy, [matrices]),
                seconds=0.1,
            )
            for matrices in (tight_qp(n, seed) for seed in range(PROBLEMS))
        ]
        mine, theirs = min(pairs, key=lambda pair: pair[1].seconds / pair[0].seconds)
        title = f"the worst of {PROBLEMS} dense QPs of {n} variables"
        yield table.measured_line(title, "`solve`, active-set", mine)
        yield table.measured_line("", "cvxpy, Clarabel", theirs, mine)


def dense() -> Iterator[str]:
    matrices = tight_qp(400, seed=0)
    calls = {"`solve`, active-set": partial(ours, [matrices], "active-set")}
    if find_spec("daqp"):
        calls["DAQP"] = partial(_daqp, matrices)
    yield from table.side_by_side("a dense QP of 400 variables and 800 rows", calls)


def _daqp(matrices: dict[str, np.ndarray]) -> None:
    import daqp

    P, c, G, h = matrices.values()
    daqp.solve(P, c, G, h, np.full(len(h), -1e30), np.zeros(len(h), np.intc))


LINES = {"small-qps": lines, "dense-qps": each_seed, "dense-400": dense}

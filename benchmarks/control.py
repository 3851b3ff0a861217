"""Model-predictive control: a long, sparse QP, through `solve` and through plain cvxpy."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

import svmqp
from benchmarks import table


def double_integrator(steps: int) -> dict[str, Any]:
    """Bring a mass from the position 10 to rest, with a force |u| ≤ 1 and time steps of 0.1.

    Each step has three variables: the force, and the position and the speed that follow it.
    """
    now = sp.csr_array([[-0.005, 1, 0], [-0.1, 0, 1]])
    before = sp.csr_array([[0, -1, -0.1], [0, 0, -1]])
    each = sp.eye_array(steps)
    return {
        "P": sp.diags_array(np.tile([0.2, 2, 2], steps), format="csr"),
        "G": sp.kron(each, sp.csr_array([[1, 0, 0], [-1, 0, 0]]), format="csr"),
        "h": np.ones(2 * steps),
        "A": sp.kron(each, now, "csr") + sp.kron(sp.eye_array(steps, k=-1), before, "csr"),
        "k": np.append(10.0, np.zeros(2 * steps - 1)),
    }


def ours(matrices: dict[str, Any]) -> None:
    svmqp.solve(svmqp.QP(**matrices), "clarabel")


def plain_cvxpy(matrices: dict[str, Any]) -> None:
    import cvxpy as cp

    P, G, h, A, k = matrices.values()
    x = cp.Variable(P.shape[0])
    objective = cp.Minimize(0.5 * cp.quad_form(x, cp.psd_wrap(P)))
    cp.Problem(objective, [G @ x <= h, A @ x == k]).solve("CLARABEL")


def lines(*sizes: int) -> Iterator[str]:
    for n in sizes:
        matrices = double_integrator(n // 3)
        yield from table.side_by_side(
            f"control, {n:,} sparse variables",
            {
                "`solve`, clarabel": partial(ours, matrices),
                "cvxpy, Clarabel": partial(plain_cvxpy, matrices),
            },
        )


LINES = {"control": partial(lines, 3_000, 30_000), "control-300k": partial(lines, 300_000)}

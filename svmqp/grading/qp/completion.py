"""What a student left out: multipliers, and helper variables.

Whatever is proposed here, `check_kkt` decides.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import scipy.sparse as sp

from svmqp.backends.solve import solve_qp
from svmqp.errors import SvmqpError
from svmqp.matrices import Matrices
from svmqp.qp.problem import QP, ConvexQP
from svmqp.tolerances import LP_TOL


def tight_rows(M: Matrices, x: np.ndarray, band: float) -> np.ndarray:
    """A mask of the rows of G that x satisfies with equality, to this share of their terms."""
    terms = abs(M.G) @ (abs(x) + band * abs(x).max()) + abs(M.h)
    return (abs(M.G @ x - M.h) <= band * terms) & (np.diff(M.G.indptr) > 0)


def with_helpers(qp: QP, z: np.ndarray, written: np.ndarray) -> np.ndarray:
    """z with each helper variable at the value that it stands for, such as t = |x|.

    Only the helper rows bound the helpers, and a larger helper makes the objective or a written row
    larger. So the helpers minimise the sum of those, with the written variables held fixed.
    """
    P, c, _, G, h, A, k = M = qp.sparse
    (is_fixed, of_G, of_A), z = M.split(written), z.copy()
    free, x = np.flatnonzero(~is_fixed), np.where(is_fixed, z[: len(c)], 0.0)
    if not np.all(abs(x) < 1e100):
        return z
    helpers = ConvexQP(
        P=P[free][:, free],
        c=(P @ x + c + (of_G * 1.0) @ G)[free],
        G=G[~of_G][:, free],
        h=(h - G @ x)[~of_G],
        A=A[~of_A][:, free],
        k=(k - A @ x)[~of_A],
    )
    with suppress(SvmqpError):
        z[free] = solve_qp(helpers, "active-set" if len(free) <= 100 else None).x
    return z


def fitted_multipliers(M: Matrices, z: np.ndarray, given: np.ndarray) -> Iterator[np.ndarray]:
    """z with the multipliers that are not `given`, from an LP, if it has a solution.

    The LP minimises what is left of the gradient, plus each λ times the slack of its row.
    """
    from scipy.optimize import linprog  # slow to import

    n, p, q = len(M.c), len(M.h), len(M.k)
    x, prices, free = z[:n], np.where(given[n:], z[n:], 0.0), np.flatnonzero(~given[n:])
    rows = sp.vstack([M.G, M.A], format="csr")
    with np.errstate(all="ignore"):
        gradient = M.P @ x + M.c + prices @ rows
        if not (np.all(abs(gradient) < 1e100) and np.all(abs(x) < 1e100)):
            return
        size, lengths = abs(gradient).max() or 1.0, abs(rows[free]).sum(axis=1)
        lengths[lengths == 0] = 1
        slack = np.append(abs(M.h - M.G @ x), np.zeros(q))[free] / lengths / (abs(x).max() or 1.0)
    columns, identity = (sp.diags_array(1 / lengths) @ rows[free]).T, sp.eye_array(n)
    found = linprog(
        np.append(np.minimum(10 * slack, 1e6), np.ones(2 * n)),
        A_eq=sp.hstack([columns, identity, -identity]),
        b_eq=-gradient / size,
        bounds=[*((0 if i < p else None, None) for i in free), *[(0, None)] * 2 * n],
        options={"primal_feasibility_tolerance": LP_TOL},
    ).x
    if found is not None:
        prices[free] = found[: len(free)] * size / lengths
        yield np.concatenate([x, prices])

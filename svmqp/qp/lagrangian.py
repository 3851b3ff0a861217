"""The dual function and the Lagrangian dual of a QP that is given as matrices.

L(x, λ, ν) = ½xᵀPx + qᵀx + d − hᵀλ − kᵀν with q = c + Gᵀλ + Aᵀν. It has a minimum over x only if
Px = −q has a solution. The dual keeps that solution as a variable u, so it needs no inverse of P.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.matrices import Matrices, as_dense, numbered
from svmqp.qp.units import scales
from svmqp.tolerances import CANCELLATION, NEGLIGIBLE, ROUNDING, SHORT_SUM


def dual_function(M: Matrices, lam: np.ndarray, nu: np.ndarray) -> float:
    """g(λ, ν), which is −inf where L has no minimum. M is sparse, with a semidefinite P."""
    P, c, d, G, h, A, k = M
    q = c + G.T @ lam + A.T @ nu
    if not np.isfinite(q).all():
        return np.nan
    # L is least where Px = −q. A unit diagonal keeps the rank of P free of the units of x.
    curved = np.flatnonzero(P.diagonal() > 0)
    unit = P.diagonal()[curved] ** -0.5
    block = as_dense(P[curved][:, curved], "P") * np.outer(unit, unit)
    x = np.zeros(len(c))
    x[curved] = unit * np.linalg.lstsq(block, -unit * q[curved], len(block) * SHORT_SUM)[0]
    terms = abs(c) + abs(G).T @ abs(lam) + abs(A).T @ abs(nu)
    z = np.concatenate([x, lam, nu])
    units = scales(M, z, M.kkt_residual(z)).row_unit
    terms += units[: len(c)] / CANCELLATION  # for a row whose terms are all noise
    if np.any(abs(P @ x + q) > NEGLIGIBLE * terms + 2 * ROUNDING * (abs(P) @ abs(x))):
        return -np.inf
    return float(d + 0.5 * q @ x - h @ lam - k @ nu)


def dual_arguments(M: Matrices, variable_names: Sequence[str]) -> dict[str, Any]:
    """The dual in (u, λ, ν), as the arguments of `QP`. M is sparse, or holds Fractions."""
    P, c, d, G, h, A, k = M
    n, p, q = len(c), len(h), len(k)
    if sp.issparse(P):
        curvature = sp.block_diag([P, sp.csr_array((p + q, p + q))])
        rows = sp.hstack([P, G.T, A.T])
    else:
        curvature, rows = np.zeros((n + p + q,) * 2, object), np.hstack([P, G.T, A.T])
        curvature[:n, :n] = P
    return {
        "P": curvature,
        "c": np.concatenate([np.zeros(n, int), h, k]),
        "d": -d,
        "G": -sp.eye_array(p, n + p + q, k=n),
        "h": np.zeros(p),
        "A": rows,
        "k": -c,
        "variable_names": [*numbered("u{}", n), *numbered("λ{}", p), *numbered("ν{}", q)],
        "inequality_names": numbered("λ{} ≥ 0", p),
        "equality_names": [f"stationarity in {name}" for name in variable_names],
    }

"""A parametric QP as the small, dense system that the active-set method walks on.

A variable such as the residual r in Xw − t = r is given by one equality, and is substituted. A row
x ≥ 0 becomes a bound. Every other row keeps its multiplier, so that all bounds are 0.
"""

from typing import Any

import numpy as np

from svmqp.active_set.box import Box
from svmqp.solving.path.events import require_size
from svmqp.solving.path.parameter import ParametricQP

# A path in floats holds a dense square matrix of this size, and a row as long for each breakpoint.
MAX_UNKNOWNS = 2_510


class Reduction:
    """The `box` for t = 0, the `slope` of its q, and the way back to (x, λ, ν)."""

    def __init__(self, family: ParametricQP) -> None:
        self.family, (P, c, _, G, h, A, k), slope = family, family.base, family.slope
        self.defining, self.defined = _definitions(P, G, A)
        fixed = (h == 0) & (slope.h == 0)
        self.bounding, self.bounded = _signs(G, fixed)
        self.x, self.lam, self.nu = (
            np.setdiff1d(np.arange(len(whole)), gone)
            for whole, gone in ((c, self.defined), (h, self.bounding), (k, self.defining))
        )
        n, size = len(self.x), len(self.x) + len(self.lam) + len(self.nu)
        require_size(size, MAX_UNKNOWNS, "variables and constraints", "Solve it at each value")
        self.pivots, self.curvature = (
            _entries(A, self.defining, self.defined),
            P.diagonal()[self.defined],
        )
        # The defined variables are k/pivot − Bx.
        self.B = B = _dense(A[self.defining][:, self.x]) / self.pivots[:, None]
        M = np.zeros((size, size), c.dtype)
        M[:n, :n] = _dense(P[self.x][:, self.x]) + B.T @ (B * self.curvature[:, None])
        M[n:, :n] = np.vstack([_dense(G[self.lam][:, self.x]), _dense(A[self.nu][:, self.x])])
        M[:n, n:] = M[n:, :n].T
        low, high = np.full(size, -np.inf, c.dtype), np.full(size, np.inf, c.dtype)
        low[np.searchsorted(self.x, self.bounded)] = low[n : n + len(self.lam)] = 0
        self.box, self.slope = Box(M, self._q(family.base), low, high, n), self._q(slope)

    def expanded(self, z: np.ndarray, t: Any) -> np.ndarray:
        """(x, λ, ν) of the whole QP in one vector, from the z of the box at t."""
        P, c, _, G, h, A, k = self.family.at(t)
        x, lam, nu = (np.zeros(len(part), z.dtype) for part in (c, h, k))
        x[self.x], lam[self.lam], nu[self.nu] = np.split(z, [self.box.n, len(z) - len(self.nu)])
        x[self.defined] = k[self.defining] / self.pivots - self.B @ x[self.x]
        nu[self.defining] = -(self.curvature * x[self.defined] + c[self.defined]) / self.pivots
        gradient = (P @ x + c + lam @ G + nu @ A)[self.bounded]
        balance = -gradient / _entries(G, self.bounding, self.bounded)
        lam[self.bounding] = np.where((x[self.bounded] == 0) & (balance > 0), balance, 0)
        return np.concatenate([x, lam, nu]) + 0 * t

    def _q(self, M: Any) -> np.ndarray:
        pull = self.curvature * M.k[self.defining] / self.pivots + M.c[self.defined]
        return np.concatenate([M.c[self.x] - pull @ self.B, M.h[self.lam], M.k[self.nu]])


def _definitions(P: Any, G: Any, A: Any) -> tuple[np.ndarray, np.ndarray]:
    """Equalities, and for each a variable with a square of its own that is in no other row."""
    squares = (P.diagonal() > 0) & (_counts(P) == 1)
    alone = np.flatnonzero(squares & (_counts(G) == 0) & (_counts(A) == 1))
    rows, columns = A[:, alone].nonzero()
    rows, first = np.unique(rows, return_index=True)
    return rows, alone[columns[first]]


def _signs(G: Any, fixed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows that say x ≥ 0, and their variables."""
    single = np.flatnonzero(fixed & (_counts(G.T) == 1))
    rows, columns = (G[single] < 0).nonzero()
    columns, first = np.unique(columns, return_index=True)
    return single[rows[first]], columns


def _counts(matrix: Any) -> np.ndarray:
    """How many entries of each column are not 0."""
    return np.ravel((matrix != 0).sum(axis=0))


def _entries(matrix: Any, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.ravel(matrix[rows, columns]) if len(rows) else np.zeros(0, matrix.dtype)


def _dense(matrix: Any) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()

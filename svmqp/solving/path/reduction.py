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
        self.bounded, self.bounding = _signs(G, fixed)
        self.x, self.lam, self.nu = (
            np.delete(np.arange(len(whole)), gone)
            for whole, gone in ((c, self.defined), (h, self.bounding), (k, self.defining))
        )
        n, size = len(self.x), len(self.x) + len(self.lam) + len(self.nu)
        require_size(size, MAX_UNKNOWNS, "variables and constraints", "Solve it at each value")
        self.pivots, self.curvature = (
            _entries(A, self.defining, self.defined),
            P.diagonal()[self.defined],
        )
        # The defined variables are k/pivot − Bx.
        self.B = B = _block(A, self.defining, self.x) / self.pivots[:, None]
        M = np.zeros((size, size), c.dtype)
        M[:n, :n] = _block(P, self.x, self.x) + B.T @ (B * self.curvature[:, None])
        M[n:, :n] = np.vstack([_block(G, self.lam, self.x), _block(A, self.nu, self.x)])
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
    in_P, in_G, in_A = (np.bincount(_nonzero(M)[1], minlength=P.shape[0]) for M in (P, G, A))
    is_alone = (P.diagonal() > 0) & (in_P == 1) & (in_G == 0) & (in_A == 1)
    rows, columns = _nonzero(A)
    return _first_of_each(rows, columns, is_alone[columns])


def _signs(G: Any, fixed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Variables with a row that says x ≥ 0, and those rows."""
    rows, columns = _nonzero(G)
    is_single = fixed & (np.bincount(rows, minlength=len(fixed)) == 1)
    rows, columns = rows[is_single[rows]], columns[is_single[rows]]
    return _first_of_each(columns, rows, _entries(G, rows, columns) < 0)


def _first_of_each(keys: Any, values: Any, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct `keys` among the `chosen`, and the first of the `values` of each."""
    distinct, first = np.unique(keys[chosen], return_index=True)
    return distinct, values[chosen][first]


def _nonzero(matrix: Any) -> tuple[np.ndarray, ...]:
    """The rows and columns of the entries. SciPy's own way is slow on a small matrix."""
    if isinstance(matrix, np.ndarray):
        return matrix.nonzero()
    rows = np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))
    return rows[matrix.data != 0], matrix.indices[matrix.data != 0]


def _entries(matrix: Any, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.ravel(matrix[rows, columns]) if len(rows) else np.zeros(0, matrix.dtype)


def _block(matrix: Any, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    if len(rows) == 0:
        return np.zeros((0, len(columns)), matrix.dtype)
    block = matrix[rows][:, columns]
    return block if isinstance(block, np.ndarray) else block.toarray()

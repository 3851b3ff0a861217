"""Solving with a principal submatrix of a symmetric M, as indices come and go.

One LU factorisation serves many pivots. An index that has come since then borders that matrix with
its column of M, and one that has gone with a unit column, which holds its unknown at 0. Only the
small Schur complement of the border is factored anew (Gill, Murray, Saunders and Wright, 1990, "A
Schur-complement method for sparse quadratic programming").
"""

from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.linalg.lapack import dgetrf, dgetrs

_WIDEST_BORDER = 40
# Up to this size, factoring again is quicker than an update.
SMALL = 64


class Factors:
    """The factors of M on the indices of the mask `basic`. Raises LinAlgError if it is singular."""

    def __init__(self, M: Any, basic: np.ndarray) -> None:
        self.M, self.base = M, np.flatnonzero(basic)
        self.border: list[int] = []
        size = len(self.base)
        if isinstance(M, np.ndarray):
            self._solve_base = dense_solver(M.take(self.base, 0).take(self.base, 1))
        else:
            self._solve_base = _sparse_solver(M[self.base][:, self.base])
        self.width = _WIDEST_BORDER if size > SMALL or not isinstance(M, np.ndarray) else 0
        self.in_base = basic.copy()
        self.columns, self.solved = np.empty((2, self.width, size))
        self.schur = np.empty((self.width, self.width))

    def switched(self, indices: tuple[int, ...], basic: np.ndarray) -> "Factors":
        """The factors for `basic`, which differs from the last mask at these indices."""
        if len(self.border) + len(indices) > self.width:
            return Factors(self.M, basic)
        for i in indices:
            if i in self.border:
                self._drop(self.border.index(i))
            else:
                self._append(i)
        size = len(self.border)
        try:
            self._solve_schur = dense_solver(self.schur[:size, :size])
        except np.linalg.LinAlgError:
            return Factors(self.M, basic)
        return self

    def solve(self, right: np.ndarray) -> np.ndarray:
        """y with (My)ᵢ = rightᵢ on the basis, and yᵢ = 0 off it."""
        y, inner = np.zeros(len(right)), self._solve_base(right[self.base])
        if not self.border:
            y[self.base] = inner
            return y
        border = np.array(self.border)
        came = ~self.in_base[border]
        outer = self._solve_schur(came * right[border] - self.columns[: len(border)] @ inner)
        y[self.base] = inner - outer @ self.solved[: len(border)]
        y[border] = came * outer
        return y

    def regularity(self, i: int) -> float:
        """About the least singular value that the basis would have if i switched. M is dense.

        The inverse would change by vvᵀ / pivot, and that is large only if the result is nearly
        singular.
        """
        if self.in_base[i] != (i in self.border):
            unit = np.zeros(len(self.in_base))
            unit[i] = 1
            v = self.solve(unit)
            return float(abs(v[i]) / (v @ v))
        v = self.solve(self.M[i])
        v[i] = -1
        return float(abs(self.M[i] @ v) / (v @ v))

    def _append(self, i: int) -> None:
        last, row = len(self.border), np.zeros(len(self.in_base))
        self.border.append(i)
        if self.in_base[i]:
            row[i] = 1
        elif isinstance(self.M, np.ndarray):
            row = self.M[i]
        else:
            entries = slice(*self.M.indptr[i : i + 2])
            row[self.M.indices[entries]] = self.M.data[entries]
        self.columns[last] = row[self.base]
        self.solved[last] = self._solve_base(self.columns[last])
        corner = row[self.border] * ~self.in_base[self.border]
        edge = corner - self.columns[: last + 1] @ self.solved[last]
        self.schur[last, : last + 1] = self.schur[: last + 1, last] = edge

    def _drop(self, place: int) -> None:
        last = len(self.border) - 1
        for array in (self.border, self.columns, self.solved, self.schur, self.schur.T):
            array[place] = array[last]
        self.border.pop()


def dense_solver(matrix: np.ndarray) -> Any:
    """A function that solves with this matrix, by LAPACK's LU without SciPy's slower wrappers."""
    if len(matrix) == 0:
        return np.copy
    lu, order, zero_pivot = dgetrf(matrix)
    if zero_pivot:
        raise np.linalg.LinAlgError("The basis is singular.")
    return lambda right: dgetrs(lu, order, right)[0]


def _sparse_solver(matrix: sp.csr_array) -> Any:
    if matrix.shape[0] <= SMALL or matrix.nnz > matrix.shape[0] ** 2 / 5:
        return dense_solver(matrix.toarray())
    from scipy.sparse.linalg import splu  # slow to import

    try:
        return splu(matrix.tocsc()).solve
    except RuntimeError as error:
        raise np.linalg.LinAlgError("The basis is singular.") from error

"""The seven arrays of a QP, and the checks on their shapes and entries."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import as_finite, as_number, as_vector, frozen, not_finite
from svmqp.errors import InputError
from svmqp.linalg import SYMMETRY_TOL


class Matrices(NamedTuple):
    """P, G and A are sparse, in compressed rows."""

    P: sp.csr_array
    c: np.ndarray
    d: float
    G: sp.csr_array
    h: np.ndarray
    A: sp.csr_array
    k: np.ndarray

    def as_point(self, x: Any) -> np.ndarray:
        """x, checked for its length."""
        return as_vector(x, "x", len(self.c), "one for each variable")

    def as_multipliers(self, lam: Any, nu: Any) -> tuple[np.ndarray, np.ndarray]:
        """λ and ν, checked for their lengths. None stands for a kind that the QP does not have."""
        return (
            as_vector(() if lam is None else lam, "lam", len(self.h), "one for each row of G"),
            as_vector(() if nu is None else nu, "nu", len(self.k), "one for each row of A"),
        )

    def kkt_system(self) -> tuple[sp.csr_array, np.ndarray]:
        """M and r such that, for z = (x, λ, ν), Mz − r = (Px + c + Gᵀλ + Aᵀν, Gx − h, Ax − k)."""
        rows = sp.vstack([self.G, self.A])
        M = sp.block_array([[self.P, rows.T], [rows, None]], format="csr")
        return M, np.concatenate([-self.c, self.h, self.k])

    def split(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The three parts of a vector that is laid out like (x, λ, ν)."""
        n, p = len(self.c), len(self.h)
        return z[:n], z[n : n + p], z[n + p :]


def checked_matrices(P: Any, c: Any, d: Any, G: Any, h: Any, A: Any, k: Any) -> Matrices:
    """Read-only copies, or an InputError that names the block at fault."""
    if P is None and c is None:
        raise InputError("A QP needs an objective. Give P, c or both.")
    if P is None:
        P = sp.csr_array((as_finite(c, "c").size,) * 2)
    P = as_sparse(P, "P")
    n = P.shape[0]
    if P.shape != (n, n) or n == 0:
        raise InputError(
            f"P has the shape {P.shape}. It must be square, with a row for each variable."
        )
    c = _vector(np.zeros(n) if c is None else c, "c", n, "one for each row of P")
    d = as_number(as_finite(d, "d"), "d")
    P = _read_only(_symmetrised(P))
    return Matrices(P, c, d, *_rows(G, h, "G", "h", n), *_rows(A, k, "A", "k", n))


def checked_names(
    names: Sequence[str] | None, argument: str, default: str, count: int
) -> tuple[str, ...]:
    """One name for each variable or row."""
    if names is None:
        return tuple(numbered(default, count))
    if len(names) != count:
        raise InputError(f"{argument} has {len(names)} names. Give {count}, or leave it out.")
    return tuple(map(str, names))


def numbered(template: str, count: int) -> list[str]:
    """Names such as ξ0, ξ1, ξ2."""
    before, after = template.split("{}")
    return [f"{before}{i}{after}" for i in range(count)]


def _rows(
    left: Any, right: Any, name: str, right_name: str, n: int
) -> tuple[sp.csr_array, np.ndarray]:
    if (left is None) != (right is None):
        raise InputError(f"{name} and {right_name} go together. Give both, or neither.")
    if left is None:
        return sp.csr_array((0, n)), frozen(np.zeros(0))
    matrix = as_sparse(left, name)
    if 0 in matrix.shape:
        matrix = sp.csr_array((0, n))
    if matrix.shape[1] != n:
        raise InputError(
            f"{name} has the shape {matrix.shape}. It needs {n} columns, one for each variable."
        )
    right = _vector(right, right_name, matrix.shape[0], f"one for each row of {name}")
    return _read_only(matrix), right


def _vector(values: Any, name: str, length: int, meaning: str) -> np.ndarray:
    # Adding 0 turns −0 into 0, for the sake of the printed matrices.
    return frozen(as_finite(as_vector(values, name, length, meaning), name) + 0.0)


def as_sparse(values: Any, name: str) -> sp.csr_array:
    """A finite matrix of any shape, as a copy in compressed rows."""
    if not sp.issparse(values) or values.ndim != 2 or values.dtype.kind == "c":
        dense = np.atleast_2d(as_finite(values, name))
        if dense.ndim != 2:
            raise InputError(f"{name} has the shape {dense.shape}. Give a matrix.")
        return sp.csr_array(dense)
    matrix = sp.csr_array(values, dtype=float, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if not np.isfinite(matrix.data).all():
        entries = matrix.tocoo()
        first = np.isfinite(entries.data).argmin()
        raise not_finite(name, entries.data[first], entries.row[first], entries.col[first])
    return matrix


def _symmetrised(P: sp.csr_array) -> sp.csr_array:
    if P.nnz == np.count_nonzero(P.diagonal()):
        return P
    difference = (P - P.T).tocoo()
    if difference.nnz == 0:
        return P
    size = np.sqrt(np.maximum(abs(P).max(axis=1).toarray(), abs(P).max(axis=0).toarray()))
    relative = abs(difference.data) / (size[difference.row] * size[difference.col])
    if relative.max() > SYMMETRY_TOL:
        i, j = difference.row[relative.argmax()], difference.col[relative.argmax()]
        raise InputError(
            f"P is not symmetric: P[{i}, {j}] = {P[i, j]} and P[{j}, {i}] = {P[j, i]}. "
            "(P + P.T) / 2 has the same objective, if P is what you meant."
        )
    return sp.csr_array((P + P.T) / 2)


def _read_only(matrix: sp.csr_array) -> sp.csr_array:
    matrix.sum_duplicates()  # SciPy would otherwise sort the entries later, in place
    frozen(matrix.data)
    return matrix

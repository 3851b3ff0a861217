"""The seven arrays of a QP, and the checks on their shapes and entries."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import (
    MAX_DENSE_BYTES,
    as_finite,
    as_fractions,
    as_number,
    as_vector,
    check_sparse_shape,
    frozen,
    not_finite,
    unrounded,
)
from svmqp.errors import InputError
from svmqp.tolerances import NEAR_SOLUTION, SYMMETRY_TOL

# Up to this many entries in P, G and A together, a sparse matrix costs more time than it saves.
MAX_SMALL_ENTRIES = 40_000

# A NumPy array, or a sparse one in compressed rows.
Matrix = Any


class Matrices(NamedTuple):
    """P, G and A are all sparse or all dense. Dense ones may hold Fractions, and then so does d."""

    P: Matrix
    c: np.ndarray
    d: Any
    G: Matrix
    h: np.ndarray
    A: Matrix
    k: np.ndarray

    def as_sparse(self) -> "Matrices":
        """The same floats, with P, G and A in compressed rows."""
        return self._replace(**{name: _stored(getattr(self, name), False) for name in "PGA"})

    def stored(self) -> "Matrices":
        """The same floats, read-only: dense if they are few, and else sparse."""
        small = len(self.c) * (len(self.c) + len(self.h) + len(self.k)) <= MAX_SMALL_ENTRIES
        return self._replace(**{name: _stored(getattr(self, name), small) for name in "PGA"})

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
        P, _, _, G, _, A, _ = self.as_sparse()
        rows = sp.vstack([G, A])
        # SciPy joins blocks quickly only if all are in compressed rows.
        zeros = sp.csr_array((rows.shape[0],) * 2)
        M = sp.block_array([[P, rows.T.tocsr()], [rows, zeros]], format="csr")
        return M, np.concatenate([-self.c, self.h, self.k])

    def kkt_residual(self, z: np.ndarray) -> np.ndarray:
        """Mz − r of `kkt_system`, without forming M."""
        (P, c, _, G, h, A, k), (x, lam, nu) = self, self.split(z)
        return np.concatenate([P @ x + c + lam @ G + nu @ A, G @ x - h, A @ x - k])

    def split(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The three parts of a vector that is laid out like (x, λ, ν)."""
        n, p = len(self.c), len(self.h)
        return z[:n], z[n : n + p], z[n + p :]


def checked_matrices(
    P: Any, c: Any, d: Any, G: Any, h: Any, A: Any, k: Any
) -> tuple[Matrices, dict[str, np.ndarray]]:
    """Read-only floats, and the originals of those that rounding may have changed.

    An InputError names the array at fault. h may hold inf.
    """
    given = (P, c, d, G, h, A, k)
    if P is None and c is None:
        raise InputError("A QP needs an objective. Give P, c or both.")
    P = sp.csr_array((as_finite(c, "c").size,) * 2) if P is None else _matrix(P, "P")
    n = P.shape[0]
    if P.shape != (n, n) or n == 0:
        raise InputError(
            f"P has the shape {P.shape}. It must be square, with a row for each variable."
        )
    c = _vector(np.zeros(n) if c is None else c, "c", n, "one for each row of P")
    d = as_number(as_finite(d, "d"), "d")
    M = Matrices(_symmetrised(P), c, d, *_rows(G, h, "G", "h", n), *_rows(A, k, "A", "k", n))
    originals = {
        name: original
        for name, values, rounded in zip(M._fields, given, M, strict=True)
        if not sp.issparse(rounded)
        and (original := unrounded(values, np.asarray(rounded))) is not None
    }
    return M.stored(), originals


def in_fractions(M: Matrices, originals: dict[str, np.ndarray]) -> Matrices:
    """Dense Fractions, from the originals where there are any. A row with inf in h reads 0 ≤ 1."""
    parts, vacuous = M._asdict() | originals, np.isinf(M.h)
    parts["h"] = np.where(vacuous, 1, parts["h"])
    P, c, d, G, h, A, k = map(as_fractions, parts.values())
    G[vacuous] = Fraction(0)
    if "P" in originals and not np.array_equal(P, P.T):
        P = (P + P.T) / 2
    return Matrices(frozen(P), frozen(c), d.item(), frozen(G), frozen(h), frozen(A), frozen(k))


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
    """Names such as ξ1, ξ2, ξ3."""
    before, after = template.split("{}")
    return [f"{before}{i}{after}" for i in range(1, count + 1)]


def as_dense(matrix: sp.csr_array | np.ndarray, name: str) -> np.ndarray:
    """A NumPy array, unless it would be too large."""
    if isinstance(matrix, np.ndarray):
        return matrix
    rows, columns = matrix.shape
    if 8 * rows * columns > MAX_DENSE_BYTES:
        raise InputError(
            f"{name} is {rows:,} × {columns:,}, which is past the limit of 1 GiB for a dense "
            f"array. Use qp.sparse.{name}."
        )
    return frozen(matrix.toarray())


def as_sparse(values: Any, name: str) -> sp.csr_array:
    """A finite matrix of any shape, as a copy in compressed rows."""
    return sp.csr_array(_matrix(values, name))


def without_infinity(M: Matrices) -> Matrices:
    """Each row with inf in h becomes 0 ≤ 1: it keeps its multiplier, and sums stay finite."""
    vacuous = np.isinf(M.h)
    if not vacuous.any():
        return M
    G = sp.csr_array(sp.diags_array(1.0 - vacuous) @ M.G)
    G.eliminate_zeros()
    return M._replace(G=G, h=frozen(np.where(vacuous, 1.0, M.h))).stored()


def is_near_solution(matrices: Matrices, z: np.ndarray) -> bool:
    """Whether z = (x, λ, ν) satisfies the KKT conditions roughly, in units that suit a solver.

    Only such an answer is polished. Anything else would be solving the problem in the back-end's
    name.
    """
    P, c, _, G, h, A, k = matrices
    x, lam, nu = matrices.split(z)
    with np.errstate(all="ignore"):
        pull, rows = (P @ x, lam @ G, nu @ A, c), (G @ x, h, A @ x, k)
        errors = np.concatenate([sum(pull), np.minimum(lam, h - rows[0]), rows[2] - k])
        # Without constants the solution is 0, and the units that suit a solver give the size.
        size = abs(np.concatenate([*pull, *rows])).max() if c.any() or h.any() or k.any() else 1.0
        return bool(abs(errors).max() <= NEAR_SOLUTION * size < np.inf)


def _rows(left: Any, right: Any, name: str, right_name: str, n: int) -> tuple[Matrix, np.ndarray]:
    if (left is None) != (right is None):
        raise InputError(f"{name} and {right_name} go together. Give both, or neither.")
    if left is None:
        return np.zeros((0, n)), frozen(np.zeros(0))
    matrix = _matrix(left, name)
    if 0 in matrix.shape:
        matrix = np.zeros((0, n))
    if matrix.shape[1] != n:
        raise InputError(
            f"{name} has the shape {matrix.shape}. It needs {n} columns, one for each variable."
        )
    return matrix, _vector(right, right_name, matrix.shape[0], f"one for each row of {name}")


def _vector(values: Any, name: str, length: int, meaning: str) -> np.ndarray:
    vector = as_vector(values, name, length, meaning)
    wrong = ~(vector > -np.inf) if name == "h" else ~np.isfinite(vector)
    if wrong.any():
        row = wrong.argmax()
        if name == "h" and vector[row] < 0:
            raise InputError(
                f"h has -inf in row {row + 1}, which no x satisfies. For no limit, give +inf."
            )
        raise not_finite(name, vector[row], row)
    return frozen(vector + 0.0)  # this turns −0 into 0, for the sake of the printed matrices


def _matrix(values: Any, name: str) -> Matrix:
    if not sp.issparse(values) or values.ndim != 2 or values.dtype.kind == "c":
        dense = np.atleast_2d(as_finite(values, name))
        if dense.ndim != 2:
            raise InputError(f"{name} has the shape {dense.shape}. Give a matrix.")
        return dense
    check_sparse_shape(values, name)
    matrix = sp.csr_array(values, dtype=float, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if not np.isfinite(matrix.data).all():
        entries = matrix.tocoo()
        first = np.isfinite(entries.data).argmin()
        raise not_finite(name, entries.data[first], entries.row[first], entries.col[first])
    return matrix


def _symmetrised(P: Matrix) -> Matrix:
    if (P.nnz == np.count_nonzero(P.diagonal())) if sp.issparse(P) else (P == P.T).all():
        return P
    difference = sp.coo_array(P - P.T)
    if difference.nnz == 0:
        return P
    sizes = abs(sp.csr_array(P))
    size = np.sqrt(np.maximum(sizes.max(axis=1).toarray(), sizes.max(axis=0).toarray()))
    relative = abs(difference.data) / (size[difference.row] * size[difference.col])
    if relative.max() > SYMMETRY_TOL:
        i, j = difference.row[relative.argmax()], difference.col[relative.argmax()]
        raise InputError(
            f"P is not symmetric: it has {P[i, j]} in row {i + 1}, column {j + 1}, "
            f"and {P[j, i]} in row {j + 1}, column {i + 1}. "
            "(P + P.T) / 2 has the same objective, if P is what you meant."
        )
    return (P + P.T) / 2


def _stored(matrix: Matrix, dense: bool) -> Matrix:
    if dense:
        return frozen(matrix + 0.0 if isinstance(matrix, np.ndarray) else matrix.toarray())
    matrix = matrix if isinstance(matrix, sp.csr_array) else sp.csr_array(matrix)
    matrix.sum_duplicates()  # SciPy would otherwise sort the entries later, in place
    frozen(matrix.data)
    return matrix

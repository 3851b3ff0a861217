"""Products and inverses of numbers, diagonals and matrices, in floats or in Fractions.

A vector stands for the diagonal matrix that holds it. An array of objects holds Fractions.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import MAX_DENSE_BYTES
from svmqp.errors import InputError
from svmqp.language import algebra
from svmqp.linalg import eigenvalue_noise, is_definite

MAX_DENSE_ENTRIES = MAX_DENSE_BYTES // 32


def multiply(left: Any, right: Any) -> Any:
    """The matrix product."""
    ranks = getattr(left, "ndim", 0), getattr(right, "ndim", 0)
    if ranks == (1, 2):
        left = left[:, None]
    if ranks != (2, 2):
        product = left * right
        return product.tocsr() if sp.issparse(product) else product
    if not (sp.issparse(left) and sp.issparse(right)):
        require_dense(left.shape[0], right.shape[1])
    if left.dtype != object:
        return left @ right
    # Over one denominator, the sums need no gcd until the end.
    (left, below_left), (right, below_right) = _whole(left), _whole(right)
    above = left @ right
    fractions = {n: Fraction(n, below_left * below_right) for n in set(above.flat)}
    return np.array([fractions[n] for n in above.flat], dtype=object).reshape(above.shape)


def inverse(value: Any) -> Any:
    """The inverse of a number, of a diagonal or of a positive definite matrix."""
    if np.ndim(value) < 2:
        return 1 / value
    if value.dtype != object:
        return np.linalg.inv(value.toarray() if sp.issparse(value) else value)
    return algebra.inverse(value * Fraction(1))


def has_inverse(matrix: Any) -> bool:
    """Whether a semidefinite matrix is definite: exactly in Fractions, and safely in floats."""
    if matrix.dtype == object:  # what is safely definite needs no slow elimination
        return has_inverse(matrix.astype(float)) or _has_pivots(matrix, definite=True)
    require_dense(*matrix.shape)
    dense = matrix.toarray() if sp.issparse(matrix) else matrix
    if not np.all(dense.diagonal() > 0):
        return False
    # An inverse with less than half of its digits right would state another problem.
    unit = dense.diagonal() ** -0.5
    return is_definite(unit[:, None] * dense * unit, -(eigenvalue_noise(len(dense), 1.0) ** 0.5))


def is_semidefinite(matrix: np.ndarray) -> bool:
    """Whether a symmetric matrix has xᵀMx ≥ 0: exactly in Fractions, and to rounding in floats."""
    if matrix.dtype == object:
        return _has_pivots(matrix, definite=False)
    curved = matrix.diagonal() > 0
    if matrix[~curved].any():
        return False
    matrix = matrix[curved][:, curved]
    if not len(matrix):
        return True
    unit = matrix.diagonal() ** -0.5
    return is_definite(unit[:, None] * matrix * unit, eigenvalue_noise(len(matrix), 1.0))


def require_dense(rows: int, columns: int) -> None:
    """Refuse a full matrix that is too large, before it is formed."""
    if rows * columns > MAX_DENSE_ENTRIES:
        raise InputError(
            f"This needs a full matrix of {rows:,} × {columns:,}, which is past the limit of "
            "256 MiB. The unreduced dual, qp.dual(), forms no such matrix."
        )


def _whole(fractions: np.ndarray) -> tuple[np.ndarray, int]:
    common = math.lcm(*{value.denominator for value in fractions.flat})
    integers = [value.numerator * (common // value.denominator) for value in fractions.flat]
    return np.array(integers, dtype=object).reshape(fractions.shape), common


def _has_pivots(matrix: np.ndarray, definite: bool) -> bool:
    """Whether elimination meets only positive pivots, or unless `definite` also rows of zeros."""
    while len(matrix):
        pivot, row, matrix = Fraction(matrix[0, 0]), matrix[0, 1:], matrix[1:, 1:]
        if pivot < 0 or (pivot == 0 and (definite or row.any())):
            return False
        if row.any():
            matrix = matrix - np.outer(row, row / pivot)
    return True

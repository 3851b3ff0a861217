"""The change of units that makes a QP easy for a solver.

Ruiz (2001), "A scaling algorithm to equilibrate both rows and columns norms in matrices".
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from svmqp.matrices import Matrices
from svmqp.tolerances import STEP_ROUNDING

_FAR = 1e6


@dataclass(frozen=True, eq=False)
class Scaling:
    """An equivalent QP in `matrices`, whose solution (x, λ, ν) times `unit` solves the original."""

    matrices: Matrices
    unit: np.ndarray


def equilibrate(original: Matrices, x: np.ndarray | None = None) -> Scaling:
    """Rescale by powers of two, which round nothing, until the KKT system has entries near 1.

    Given an answer x, a bound far beyond it sets no unit.
    """
    P, c, d, G, h, A, k = original
    near = h if x is None else np.where(h > _FAR * (abs(G) @ abs(x).clip(min=1)), 0.0, h)
    M, r = original._replace(h=near).kkt_system()
    entries, is_x = abs(M), np.arange(len(r)) < len(c)
    D = _ruiz(entries, _geometric(entries, is_x))
    # Trading the unit of x against that of the multipliers leaves G and A as they are.
    if r[is_x].any() and r[~is_x].any():
        trade = np.sqrt(_typical((D * r)[~is_x]) / _typical((D * r)[is_x]))
    else:
        trade = _typical(P.diagonal() * D[is_x] ** 2) ** -0.5 if P.diagonal().any() else 1.0
    D = _ruiz(entries, D * np.where(is_x, trade, 1 / trade))
    D = np.exp2(np.round(np.log2(D)))
    t = float(np.exp2(-np.round(np.log2(_typical(D * r))))) if r.any() else 1.0

    Dx, Dg, Da = (sp.diags_array(part) for part in original.split(D))
    scaled = Matrices(
        sp.csr_array(Dx @ P @ Dx),
        t * (Dx @ c),
        t * t * d,
        sp.csr_array(Dg @ G @ Dx),
        t * (Dg @ h),
        sp.csr_array(Da @ A @ Dx),
        t * (Da @ k),
    )
    return Scaling(scaled, D / t)


def _geometric(entries: sp.csr_array, is_x: np.ndarray) -> np.ndarray:
    """Bring the geometric mean of each row and column of the constraints to 1."""
    n = np.count_nonzero(is_x)
    pattern = entries[n:, :n]
    logs = sp.csr_array((np.log(pattern.data), pattern.indices, pattern.indptr), pattern.shape)
    pattern.data = np.ones(pattern.nnz)
    row_logs, column_logs = logs.sum(axis=1), logs.sum(axis=0)
    in_row, in_column = pattern.sum(axis=1).clip(min=1), pattern.sum(axis=0).clip(min=1)
    of_x = np.zeros(n)
    for _ in range(10):
        of_rows = -(row_logs + pattern @ of_x) / in_row
        of_x = -(column_logs + of_rows @ pattern) / in_column
    return np.exp(np.concatenate([of_x, of_rows]))


def _ruiz(entries: sp.csr_array, D: np.ndarray) -> np.ndarray:
    """Ruiz's iteration, which brings the largest entry of each row of DMD to 1."""
    rows, columns = np.flatnonzero(np.diff(entries.indptr)), entries.indices.astype(int)
    starts, largest = entries.indptr[rows], np.zeros(len(D))
    for _ in range(8):
        largest[rows] = np.maximum.reduceat(entries.data * D.take(columns), starts)
        D = D / np.sqrt(np.where(largest > 0, largest * D, 1.0))
    return D


def _typical(values: np.ndarray) -> float:
    """The median size, leaving out what is rounding noise beside the largest."""
    sizes = abs(values)
    return float(np.median(sizes[sizes > STEP_ROUNDING * sizes.max()]))

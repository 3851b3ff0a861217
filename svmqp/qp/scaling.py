"""The change of units that makes a QP easy for a solver."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from svmqp.qp.matrices import Matrices


@dataclass(frozen=True, eq=False)
class Scaling:
    """An equivalent QP in `matrices`, whose solution (x, λ, ν) times `unit` solves the original."""

    matrices: Matrices
    unit: np.ndarray


def equilibrate(original: Matrices) -> Scaling:
    """Rescale by powers of two, which round nothing, until the KKT system has entries near 1."""
    P, c, d, G, h, A, k = original
    M, r = original.kkt_system()
    entries, is_x = abs(M).tocoo(), np.arange(len(r)) < len(c)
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


def _geometric(entries: sp.coo_array, is_x: np.ndarray) -> np.ndarray:
    """Bring the geometric mean of each row and column of the constraints to 1."""
    coupling = is_x[entries.row] != is_x[entries.col]
    rows, columns, logs = (
        entries.row[coupling],
        entries.col[coupling],
        np.log(entries.data[coupling]),
    )
    counts, log_D = np.bincount(rows, minlength=len(is_x)).clip(min=1), np.zeros(len(is_x))
    for side in [~is_x, is_x] * 10:
        log_D[side] = -(np.bincount(rows, logs + log_D[columns], len(is_x)) / counts)[side]
    return np.exp(log_D)


def _ruiz(entries: sp.coo_array, D: np.ndarray) -> np.ndarray:
    """Ruiz's iteration, which brings the largest entry of each row of DMD to 1."""
    for _ in range(8):
        largest = np.zeros(len(D))
        np.maximum.at(largest, entries.row, entries.data * D[entries.row] * D[entries.col])
        D = D / np.sqrt(np.where(largest > 0, largest, 1.0))
    return D


def _typical(values: np.ndarray) -> float:
    """The median size, leaving out what is rounding noise beside the largest."""
    sizes = abs(values)
    return float(np.median(sizes[sizes > 1e-12 * sizes.max()]))

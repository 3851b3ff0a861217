"""The natural units of a QP, and the change of units that makes it easy for a solver."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from svmqp.qp.matrices import Matrices


def natural_units(M: sp.csr_array, r: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A size for each unknown and each row of the symmetric system Mz = r, from the data alone.

    A row with a constant has that constant as its unit. An unknown takes the smallest size at
    which it fills the unit of a row, and a row without a constant takes its smallest term at those
    sizes. This spreads until it reaches nothing new, and whatever it never reaches has the unit 0.
    The result follows any change of units of the variables, the rows or the objective.
    """
    row_unit, z_unit = abs(r), np.zeros(len(r))
    rows = np.flatnonzero(row_unit)
    while len(rows):
        unknowns = _spread(M, rows, row_unit, z_unit, power=-1)
        rows = _spread(M, unknowns, z_unit, row_unit, power=1)
    return z_unit, row_unit


def _spread(
    M: sp.csr_array, sources: np.ndarray, known: np.ndarray, units: np.ndarray, power: int
) -> np.ndarray:
    """Fill in the missing `units` of the neighbours of `sources`, and return those neighbours."""
    entries = M[sources].tocoo()
    new = units[entries.col] == 0
    smallest = np.full(len(units), np.inf)
    with np.errstate(over="ignore", under="ignore"):
        sizes = known[sources][entries.row[new]] * abs(entries.data[new]) ** power
    np.minimum.at(smallest, entries.col[new], sizes)
    reached = np.flatnonzero((smallest > 0) & (smallest < np.inf))
    units[reached] = smallest[reached]
    return reached


@dataclass(frozen=True, eq=False)
class Scaling:
    """An equivalent QP in `matrices`, whose solution (x, λ, ν) times `unit` solves the original."""

    matrices: Matrices
    unit: np.ndarray


def equilibrate(original: Matrices) -> Scaling:
    """Rescale by powers of two, which round nothing, until the KKT rows have entries near 1."""
    M, r = original.kkt_system()
    z_unit, row_unit = natural_units(M, r)
    known = (z_unit > 0) & (row_unit > 0)
    # Begin from the natural units, so that the result hardly depends on the user's.
    D, t = np.ones(len(r)), 1.0
    D[known] = np.sqrt(z_unit[known]) / np.sqrt(row_unit[known])
    entries = abs(M).tocoo()
    for _ in range(12):  # Ruiz's iteration
        largest = np.zeros(len(r))
        np.maximum.at(largest, entries.row, entries.data * D[entries.row] * D[entries.col])
        D /= np.sqrt(np.where(largest > 0, largest, 1.0))
    D = _power_of_two(D)
    if r.any():
        t = float(_power_of_two(1 / np.median(abs(D * r)[r != 0])))
    P, c, d, G, h, A, k = original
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


def _power_of_two(values: np.ndarray | np.floating) -> np.ndarray:
    return np.exp2(np.round(np.log2(values)))

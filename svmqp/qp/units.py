"""The natural units of a QP, which give a scale to rows and objectives whose terms are all 0."""

import numpy as np
import scipy.sparse as sp

# A constant this far below the unit of its row is rounding noise in the data.
NOISE = 1e-11


def real_constants(M: sp.csr_array, r: np.ndarray, z: np.ndarray) -> np.ndarray:
    """r without entries such as 1e-16 that stand for 0, and would set a unit far too small.

    They are recognised from the units of the rows that are in play at z: those that z nearly
    fills, and that contribute to its objective.
    """
    weight = abs(r * z)
    in_play = (abs(r) <= 2 * (abs(M) @ abs(z))) & (weight >= 1e-6 * weight.max())
    return np.where(abs(r) > NOISE * natural_units(M, r * in_play)[1], r, 0.0)


def natural_units(M: sp.csr_array, r: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A size for each unknown and each row of the symmetric system Mz = r, from the data alone.

    A row with a constant has that constant as its unit. An unknown takes the smallest size at
    which it fills the unit of a row, and a row without a constant takes its smallest term at those
    sizes. This spreads until it reaches nothing new. An unknown that it misses takes the size at
    which it moves the objective by the least unit so far, and the spreading goes on from there.
    Whatever is never reached has the unit 0. The result follows any change of units.
    """
    row_unit, z_unit = abs(r), np.zeros(len(r))

    def spread_from(unknowns: np.ndarray) -> None:
        while len(unknowns):
            rows = _spread(M, unknowns, z_unit, row_unit, power=1)
            unknowns = _spread(M, rows, row_unit, z_unit, power=-1)

    spread_from(_spread(M, np.flatnonzero(row_unit), row_unit, z_unit, power=-1))
    if objective := objective_unit(z_unit, row_unit):
        curvature = M.diagonal()
        priced, curved = (z_unit == 0) & (row_unit > 0), (z_unit == 0) & (curvature > 0)
        z_unit[priced] = objective / row_unit[priced]
        z_unit[curved] = np.sqrt(objective / curvature[curved])
        spread_from(np.flatnonzero(priced | curved))
    return z_unit, row_unit


def objective_unit(z_unit: np.ndarray, row_unit: np.ndarray) -> float:
    """The least positive product of an unknown's unit and its row's, or 0 if there is none."""
    products = z_unit * row_unit
    return float(products[products > 0].min()) if products.any() else 0.0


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

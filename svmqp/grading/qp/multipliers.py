"""Multipliers for a point that has none. Whatever is proposed here, `check_kkt` decides."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from svmqp.qp.matrices import Matrices

# How large a share of its terms a row's slack may be for it to count as active, in this order.
_BANDS = (1e-11, 1e-6, 1e-3)

_MOST_ENTRIES = 10**5


def tight_rows(M: Matrices, x: np.ndarray, band: float) -> np.ndarray:
    """A mask of the rows of G that x meets with equality, to this share of their terms."""
    terms = abs(M.G) @ (abs(x) + band * abs(x).max()) + abs(M.h)
    return (abs(M.G @ x - M.h) <= band * terms) & (np.diff(M.G.indptr) > 0)


def fitted_multipliers(M: Matrices, z: np.ndarray, given: np.ndarray) -> Iterator[np.ndarray]:
    """z with the multipliers that are not `given` fitted to stationarity, by least squares."""
    from scipy.optimize import lsq_linear  # slow to import

    (n, p), x, last = (len(M.c), len(M.h)), z[: len(M.c)], None
    rows = sp.vstack([M.G, M.A], format="csr")
    known = np.where(given[n:], z[n:], 0.0)
    with np.errstate(all="ignore"):
        gradient = M.P @ x + M.c + known @ rows
        if not np.all(abs(gradient) < 1e100) or not np.all(abs(x) < 1e100):
            return
    for band in _BANDS:
        free = np.flatnonzero(
            np.append(tight_rows(M, x, band), np.ones(len(M.k), bool)) & ~given[n:]
        )
        if len(free) * n > _MOST_ENTRIES or np.array_equal(free, last):
            continue
        prices, last = known.copy(), free
        if len(free):
            limits = (np.where(free < p, 0, -np.inf), np.inf)
            prices[free] = lsq_linear(rows[free].T.toarray(), -gradient, limits, "bvls", 1e-14).x
        yield np.concatenate([x, prices])

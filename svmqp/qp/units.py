"""The scale against which each row of the KKT system Mz = r is judged.

1. A row is judged against its own terms: |rᵢ| + Σⱼ|Mᵢⱼzⱼ|.
2. So that terms which should be 0 need not be exactly 0, its unit is added: |rᵢ|, or where that is
   0, its least term when each unknown has the least size that fills the unit of one of its rows.
3. A slack constraint gives no unit to anything else, though it may make one smaller.
4. Terms that cancel count for at most 1,000 units, or a millionth of their size if that is more.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.matrices import Matrices
from svmqp.tolerances import CANCELLATION, NEARLY_ACTIVE, TINY_CONSTANT, WEAK_COUPLING

_ROUNDS = 50


class Entries(NamedTuple):
    """The places and the absolute values of the nonzero entries of a matrix."""

    row: np.ndarray
    column: np.ndarray
    size: np.ndarray


class Scales(NamedTuple):
    """Vectors that are laid out like z = (x, λ, ν). A unit that nothing sets is 0."""

    terms: np.ndarray
    row: np.ndarray
    row_unit: np.ndarray
    x_unit: np.ndarray
    unscaled: np.ndarray  # a mask of the unknowns and rows that no constant in play reaches
    entries: Entries  # of P, G and A, one below the other


def scales(matrices: Matrices, z: np.ndarray, slack: np.ndarray) -> Scales:
    """The rule above at z, where `slack` is h − Gx."""
    n, p, N = len(matrices.c), len(slack), len(z)
    stacked = _entries(matrices)
    row, column, size = M = _mirrored(stacked, n)
    constant = abs(np.concatenate([matrices.c, matrices.h, matrices.k]))
    terms = constant + np.bincount(row, size * abs(z)[column], N)

    in_play = np.ones(N, bool)
    in_play[n : n + p] = (z[n : n + p] != 0) & (slack <= NEARLY_ACTIVE * terms[n : n + p])
    given = constant.copy()
    for kind in (slice(n), slice(n, N)):
        noise = TINY_CONSTANT * min(1.0, constant[kind].max(initial=0, where=in_play[kind]))
        given[kind][(constant[kind] < noise) | (constant[kind] == 0)] = np.inf
    links = in_play[row] & in_play[column] & ~_is_weak(M, matrices.P.diagonal(), N)
    linked = Entries(row[links], column[links], size[links])
    z_unit, row_unit = _spread(linked, np.where(in_play, given, np.inf), np.minimum(terms, 1))

    unscaled = np.isinf(z_unit) & np.isinf(row_unit)
    unscaled[:n] = np.isinf(z_unit[:n])
    row, column, size = stacked
    x_unit = _borrowed(z_unit[:n])
    ceiling = _least(column, np.where(row < n, np.inf, given[row]) / size, n)
    x_unit = np.where(x_unit < np.inf, np.minimum(x_unit, ceiling), np.inf)
    row_unit = np.where(in_play, row_unit, given)
    row_unit = np.where(row_unit < np.inf, row_unit, _least(row, size * x_unit[column], N))
    row_unit[:n] = _borrowed(row_unit[:n])

    row_unit[np.isinf(row_unit)], x_unit[np.isinf(x_unit)] = 0, 0
    capped = np.minimum(np.maximum(CANCELLATION * row_unit, terms / CANCELLATION**2), terms)
    row_scale = np.where(row_unit > 0, row_unit + capped, terms)
    return Scales(terms, row_scale, row_unit, x_unit, unscaled, stacked)


def multiplier_scale(entries: Entries, row_scale: np.ndarray) -> np.ndarray:
    """The size at which each multiplier would carry the whole of one row of the gradient."""
    carried = row_scale[entries.column]
    return _least(
        entries.row, np.where(carried > 0, carried / entries.size, np.inf), len(row_scale)
    )


def _spread(M: Entries, row_unit: np.ndarray, floor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pass units from rows to their unknowns and on to further rows. inf is no unit yet.

    The `floor` keeps one tiny entry from setting the unit of a row of ordinary terms.
    """
    row, column, size = M
    z_unit = np.full(len(row_unit), np.inf)
    for _ in range(_ROUNDS):
        z_unit = np.where(
            z_unit < np.inf, z_unit, _least(column, row_unit[row] / size, len(z_unit))
        )
        reached = _least(row, z_unit[column] * size, len(z_unit))
        new = np.isinf(row_unit) & (reached < np.inf)
        if not new.any():
            break
        row_unit = np.where(new, np.maximum(reached, floor), row_unit)
    return z_unit, row_unit


def _borrowed(units: np.ndarray) -> np.ndarray:
    """A part that no constant reaches takes the largest unit of the others, but never above 1."""
    known = units < np.inf
    return np.where(known, units, min(1.0, units[known].max())) if known.any() else units


def _least(places: np.ndarray, values: np.ndarray, length: int) -> np.ndarray:
    least = np.full(length, np.inf)
    np.minimum.at(least, places, values)
    return least


def _entries(matrices: Matrices) -> Entries:
    parts = (matrices.P, matrices.G, matrices.A)
    if isinstance(matrices.P, np.ndarray):
        dense = np.concatenate(parts)
        row, column = dense.nonzero()
        return Entries(row, column, abs(dense[row, column]))
    stacked = sp.vstack(parts, format="csr").tocoo()
    return Entries(stacked.row.astype(np.intp), stacked.col.astype(np.intp), abs(stacked.data))


def _mirrored(stacked: Entries, n: int) -> Entries:
    """The whole of M = [P Gᵀ Aᵀ; G 0 0; A 0 0]."""
    row, column, size = stacked
    first = np.searchsorted(row, n)
    return Entries(
        np.concatenate([row, column[first:]]),
        np.concatenate([column, row[first:]]),
        np.concatenate([size, size[first:]]),
    )


def _is_weak(M: Entries, diagonal: np.ndarray, N: int) -> np.ndarray:
    root = np.zeros(N)
    root[: len(diagonal)] = np.sqrt(abs(diagonal))
    return M.size < WEAK_COUPLING * root[M.row] * root[M.column]

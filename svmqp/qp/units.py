"""The scale against which each row of the KKT system Mz = r is judged.

A residual of 0.001 is large in one problem and small in another, so it is divided by a scale.

1. The scale of a row is the size of its own terms, |rᵢ| + Σⱼ|Mᵢⱼzⱼ|.
2. A solver gives 1e-12 for 0, and a row with only such terms would have no scale. So each row also
   has a *unit*, which is added. The unit of a row is its constant |rᵢ|. A row passes its unit on to
   its unknowns, and they pass it on to rows without a constant: 2x = 6 gives x the unit 3, and then
   x − y = 0 has the unit 3 as well. What no constant reaches has the unit 1.
3. A slack constraint passes no unit on, or the bound x ≤ 10²⁰ would excuse any error.
4. Terms that cancel count for at most 1,000 units, or a millionth of their size if that is more.
5. Moving the origin makes x and the constants large without changing the problem. So the terms in x
   count for no more than a step of 1 in one variable: at tol = 10⁻⁶, x needs six right decimals.
   A variable is large in its own right only if the problem itself marks the origin, by a slack
   constraint such as x ≥ 0 or by a minimum such as that of x². Then it needs seven right digits.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.linalg import EPS
from svmqp.matrices import Matrices
from svmqp.tolerances import (
    CANCELLATION,
    LARGE,
    LAST_DIGITS,
    NEARLY_ACTIVE,
    ROUNDING,
    SAME_SIZE,
    STEP_ROUNDING,
    TINY_CONSTANT,
    WEAK_COUPLING,
)

_ROUNDS = 50


class KKTEntries(NamedTuple):
    """The places and the absolute values of the nonzero entries of a matrix."""

    row: np.ndarray
    column: np.ndarray
    size: np.ndarray

    def from_row(self, first: int) -> "KKTEntries":
        """Those of this row and the later ones. The rows must be in order."""
        start = self.row.searchsorted(first)
        return KKTEntries(self.row[start:], self.column[start:], self.size[start:])


class Scales(NamedTuple):
    """The rules above at one point. A vector is laid out like z = (x, λ, ν), or else like x."""

    row: np.ndarray  # the scale of each row
    row_unit: np.ndarray
    terms: np.ndarray  # by rules 1 and 5
    whole_terms: np.ndarray  # by rule 1 alone, which is what rounding goes by
    constant: np.ndarray  # |r|
    in_play: np.ndarray  # a mask of all rows but the slack constraints
    x_unit: np.ndarray
    x_size: np.ndarray  # |x| by rule 5
    entries: KKTEntries  # of P, G and A, one below the other


def scales(matrices: Matrices, z: np.ndarray, residual: np.ndarray) -> Scales:
    """The rules above at z, where `residual` is Mz − r."""
    n, p, N = len(matrices.c), len(matrices.h), len(z)
    stacked, diagonal, slack = _entries(matrices), matrices.P.diagonal(), -residual[n : n + p]
    row, column, size = M = _mirrored(stacked, n)
    sizes, constant = abs(z), abs(np.concatenate([matrices.c, matrices.h, matrices.k]))
    terms = whole_terms = constant + np.bincount(row, size * sizes[column], N)

    given, large, most = constant.copy(), sizes[:n], np.full(N, np.inf)
    if not _is_exact(matrices, z, residual, whole_terms):  # rule 5
        large = _large(matrices, stacked, z, residual)
        one_step = _greatest(stacked.row, stacked.size, N)
        counted = np.bincount(row, size * np.concatenate([large, sizes[n:]])[column], N)
        given = np.minimum(constant, np.maximum(counted, one_step) + abs(residual))
        # A row without x in it does not depend on the origin, and has no limit.
        most = np.where(one_step > 0, one_step + counted + abs(residual), np.inf)
        terms = np.minimum(terms, most)

    in_play = np.ones(N, bool)  # rule 3
    in_play[n : n + p] = (z[n : n + p] != 0) & (slack <= NEARLY_ACTIVE * terms[n : n + p])
    given[constant == 0] = np.inf
    if ((constant > 0) & (constant < TINY_CONSTANT)).any():
        given[rounding_errors(matrices) > 0] = np.inf
        for kind in (slice(n), slice(n, N)):
            largest = constant[kind].max(initial=0, where=in_play[kind])
            given[kind][constant[kind] < TINY_CONSTANT * min(1.0, largest)] = np.inf
    links = in_play.take(row) & in_play.take(column) & ~_is_weak(M, diagonal, N)
    z_unit, row_unit = _spread(M, links, np.where(in_play, given, np.inf), np.minimum(terms, 1))

    # A slack constraint can still make a unit smaller: 0 ≤ x ≤ 1e-9 says that x is small.
    row, column, size = stacked.from_row(n)
    ceiling = _least(column, given[row] / size, n)
    x_unit = np.minimum(np.where(z_unit[:n] < np.inf, z_unit[:n], 1.0), ceiling)
    row_unit = np.where(in_play, row_unit, given)
    if not row_unit.max() < np.inf:
        row, column, size = stacked
        row_unit = np.where(row_unit < np.inf, row_unit, _least(row, size * x_unit[column], N))
        row_unit[np.isinf(row_unit)] = 1.0

    capped = np.minimum(np.maximum(CANCELLATION * row_unit, terms / CANCELLATION**2), terms)
    row_scale = np.minimum(row_unit + capped, np.where(given < np.inf, most, np.inf))
    return Scales(
        row=np.maximum(row_scale, LAST_DIGITS * whole_terms),
        row_unit=row_unit,
        terms=terms,
        whole_terms=whole_terms,
        constant=constant,
        in_play=in_play,
        x_unit=x_unit,
        x_size=np.maximum(large, np.minimum(sizes[:n], 1)),
        entries=stacked,
    )


def rounding_errors(matrices: Matrices) -> np.ndarray:
    """|r| in the rows whose constant is only the error of a subtraction, and 0 in the others.

    0.1 + 0.2 − 0.3 gives 5.6e-17, which is exactly 2⁻⁵⁴: all but its last binary digits cancelled.
    A small number that somebody means, such as 1e-17, uses all 53 binary digits.
    """
    errors = []
    for sizes in (abs(matrices.c), abs(np.concatenate([matrices.h, matrices.k]))):
        is_tiny = sizes < min(TINY_CONSTANT, ROUNDING * sizes.max(initial=0))
        errors.append(np.where(is_tiny & has_few_bits(sizes), sizes, 0))
    return np.concatenate(errors)


def has_few_bits(values: np.ndarray) -> np.ndarray:
    """A mask of the numbers that use at most 24 binary digits."""
    return np.frexp(values)[0] * 2**24 % 1 == 0


def multiplier_scale(scale: Scales, gradient: np.ndarray) -> np.ndarray:
    """The size at which each multiplier would carry the whole of one row of the gradient."""
    row, column, size = scale.entries.from_row(len(scale.x_unit))
    return _least(row, np.where(gradient > 0, gradient, np.inf)[column] / size, len(scale.row))


def _spread(
    M: KKTEntries, links: np.ndarray, row_unit: np.ndarray, floor: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Pass units from rows to their unknowns and on to further rows. inf is no unit yet.

    Only the entries in the mask `links` pass a unit on. The `floor` keeps one tiny entry from
    setting the unit of a row of ordinary terms.
    """
    row, column, size = M
    z_unit, is_new = np.full(len(row_unit), np.inf), row_unit < np.inf
    for _ in range(_ROUNDS):
        at = (is_new.take(row) & links).nonzero()[0]
        at = at[z_unit[column[at]] == np.inf]
        np.minimum.at(z_unit, column[at], row_unit[row[at]] / size[at])
        if row_unit.max() < np.inf:
            break
        is_new[:] = False
        is_new[column[at]] = True
        at = (is_new.take(column) & links).nonzero()[0]
        at = at[row_unit[row[at]] == np.inf]
        if not len(at):
            break
        reached = row[at]
        np.minimum.at(row_unit, reached, np.maximum(z_unit[column[at]] * size[at], floor[reached]))
        is_new[:] = False
        is_new[reached] = True
    return z_unit, row_unit


def _is_exact(matrices: Matrices, z: np.ndarray, residual: np.ndarray, terms: np.ndarray) -> bool:
    """Whether the errors are so small that they pass at any origin, as most polished ones are."""
    x, lam, _ = matrices.split(z)
    errors = abs(residual)
    matrices.split(errors)[1][(lam == 0) & (matrices.split(residual)[1] < 0)] = 0
    share = max(STEP_ROUNDING / max(abs(x).max(), 1), EPS)
    return bool((errors <= share * terms).all() and lam.min(initial=0) >= 0)


def _large(
    matrices: Matrices, entries: KKTEntries, z: np.ndarray, residual: np.ndarray
) -> np.ndarray:
    """The size that each variable has in its own right, by rule 5."""
    (n, p), (row, column, size) = (len(matrices.c), len(matrices.h)), entries
    sizes = abs(z[:n])
    if not sizes.max() > LARGE:
        return np.zeros(n)
    # A slack over a coefficient is a distance, and so is a slope over a curvature.
    room = np.zeros(len(z))
    room[:n], room[n : n + p] = abs(matrices.P @ z[:n] + matrices.c), -residual[n : n + p]
    terms, room = size * sizes[column], room[row]
    # One that is about |x| shows that the problem itself puts the origin there.
    is_like = (room < SAME_SIZE * terms) & (terms < SAME_SIZE * room)
    is_like &= ((row >= n) | (row == column)) & (sizes[column] > LARGE)
    large = np.minimum(sizes, _greatest(column[is_like], (room / size)[is_like], n))
    # A variable is also as large as the large terms beside it, unless their row is slack.
    beside = _greatest(row, size * large[column], len(z))[row]
    beside = np.where((row >= n) & (room > NEARLY_ACTIVE * beside), 0, beside / size)
    return np.maximum(large, np.minimum(sizes, _greatest(column, beside, n)))


def _greatest(places: np.ndarray, values: np.ndarray, length: int) -> np.ndarray:
    greatest = np.zeros(length)
    np.maximum.at(greatest, places, values)
    return greatest


def _least(places: np.ndarray, values: np.ndarray, length: int) -> np.ndarray:
    least = np.full(length, np.inf)
    np.minimum.at(least, places, values)
    return least


def _entries(matrices: Matrices) -> KKTEntries:
    parts = (matrices.P, matrices.G, matrices.A)
    if isinstance(matrices.P, np.ndarray):
        dense = np.concatenate(parts)
        row, column = dense.nonzero()
        return KKTEntries(row, column, abs(dense[row, column]))
    stacked = sp.vstack(parts, format="csr").tocoo()
    return KKTEntries(stacked.row.astype(np.intp), stacked.col.astype(np.intp), abs(stacked.data))


def _mirrored(stacked: KKTEntries, n: int) -> KKTEntries:
    """The whole of M = [P Gᵀ Aᵀ; G 0 0; A 0 0]."""
    below = stacked.from_row(n)
    return KKTEntries(
        np.concatenate([stacked.row, below.column]),
        np.concatenate([stacked.column, below.row]),
        np.concatenate([stacked.size, below.size]),
    )


def _is_weak(M: KKTEntries, diagonal: np.ndarray, N: int) -> np.ndarray:
    root = np.zeros(N)
    root[: len(diagonal)] = np.sqrt(abs(diagonal))
    return M.size < WEAK_COUPLING * root[M.row] * root[M.column]

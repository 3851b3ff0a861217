"""Polishing: guess the active set from a solver's answer, and solve its KKT equations.

The idea is that of Stellato, Banjac, Goulart, Bemporad and Boyd (2020), "OSQP: an operator
splitting solver for quadratic programs".
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np
import scipy.linalg
import scipy.sparse as sp
from scipy.linalg.lapack import dgesv

from svmqp.matrices import Matrices, is_near_solution
from svmqp.qp.scaling import equilibrate
from svmqp.tolerances import LAST_BITS, POLISH_PIVOT, POLISH_SHIFT, SHORT_SUM, SPARSE_PIVOT

BOLD_ROUNDS = 6
CAREFUL_ROUNDS = 60
_REFINEMENTS = 30
_SHORT_ROW = 30


def polished_points(matrices: Matrices, z: np.ndarray) -> Iterator[np.ndarray]:
    """Exact solutions (x, λ, ν) for one guess of the active set after another."""
    z = z.copy()
    # Any multiplier suits the row 0 ≤ 0, and a solver's vast one would drown the others.
    matrices.split(z)[1][abs(matrices.G).sum(axis=1) == 0] = 0
    if isinstance(matrices.P, np.ndarray) and is_near_solution(matrices, z):
        yield from _first_guess(matrices, z)
    matrices = matrices.as_sparse()
    scaling = equilibrate(matrices, matrices.split(z)[0])
    scaled, start = scaling.matrices, z / scaling.unit
    if not (is_near_solution(scaled, start) or is_near_solution(matrices, z)):
        return
    for bold, rounds in ((True, BOLD_ROUNDS), (False, CAREFUL_ROUNDS)):
        for z, settled in islice(_active_set_method(scaled, start, bold), rounds):
            yield z * scaling.unit
            if settled:
                return


def dense_kkt_system(matrices: Matrices, active: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[P Gₐᵀ Aᵀ; Gₐ 0 0; A 0 0] and (−c, hₐ, k), for dense matrices and a mask of active rows."""
    P, c, _, G, h, A, k = matrices
    n, right = len(c), np.concatenate([-c, h[active], k])
    K = np.zeros((len(right), len(right)))
    K[:, :n] = np.concatenate([P, G[active], A])
    K[:n, n:] = K[n:, :n].T
    return K, right


def _first_guess(matrices: Matrices, start: np.ndarray) -> Iterator[np.ndarray]:
    """One plain solve, which is all that most small problems need."""
    _, c, _, G, h, _, k = matrices
    x, lam, _ = matrices.split(start)
    active = lam > h - G @ x
    if active.sum() + len(k) > len(c):
        return
    _, _, solved, singular = dgesv(*dense_kkt_system(matrices, active))
    if not singular:
        z = np.zeros(len(start))
        z[np.concatenate([np.ones(len(c), bool), active, np.ones(len(k), bool)])] = solved
        yield _tidied(matrices, z, start, active)


def _active_set_method(
    scaled: Matrices, start: np.ndarray, bold: bool
) -> Iterator[tuple[np.ndarray, bool]]:
    """Each solution, and whether its guess was right.

    A bold round switches every row that was guessed wrongly, which is quick but can run away. A
    careful one walks towards the solution until the first such row, and switches that.
    """
    M, r = scaled.kkt_system()

    def room(z: np.ndarray, active: np.ndarray) -> np.ndarray:
        """What must not be negative: λ in an active row, and the slack in any other."""
        x, lam, _ = scaled.split(z)
        noise = SHORT_SUM * (abs(scaled.G) @ abs(x) + abs(scaled.h) + 1)
        return np.where(active, lam, scaled.h - scaled.G @ x + noise)

    x, lam, _ = scaled.split(start)
    active = lam > scaled.h - scaled.G @ x
    while True:
        z = _solve_active_set(scaled, M, r, active, start)
        after = room(z, active)
        wrong = after < 0
        yield z, not wrong.any()
        if not bold:
            before = room(start, active).clip(min=0)[wrong]
            reach = before / (before - after[wrong])
            start = start + reach.min() * (z - start)
            wrong[wrong] = reach <= 2 * reach.min()
        active = active ^ wrong


def _solve_active_set(
    scaled: Matrices, M: sp.csr_array, r: np.ndarray, active: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """Solve [P Gₐᵀ Aᵀ; Gₐ 0 0; A 0 0] z = (−c, hₐ, k), staying near `start` if it is singular."""
    n = len(scaled.c)
    kept = np.concatenate([np.ones(n, bool), active, np.ones(len(scaled.k), bool)])
    system, right, z = M[kept][:, kept], r[kept], start[kept]
    # The shift only picks the steps. The residuals are those of the unshifted equations.
    solve = _factorised(system, np.where(np.arange(len(z)) < n, POLISH_SHIFT, -POLISH_SHIFT))
    last = np.inf
    for _ in range(_REFINEMENTS):
        step = solve(right - system @ z)
        if not abs(step).max() < 0.9 * last:
            break
        z, last = z + step, abs(step).max()

    full = np.zeros(len(start))
    full[kept] = z
    return _tidied(scaled, full, start, active)


def _factorised(M: sp.csr_array, shift: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A solver for the symmetric M, with `shift` on the diagonal of the part that it factorises.

    A row with one entry, as an active bound or a slack has, gives an unknown at once. The row of
    that unknown gives another at the end, so most of a large system needs no factorisation.
    """
    is_lone = np.diff(M.indptr) == 1
    lone = np.flatnonzero(is_lone)
    given, entry = M.indices[M.indptr[lone]], M.data[M.indptr[lone]]
    usable = np.flatnonzero((abs(entry) > POLISH_PIVOT) & ((given > lone) | ~is_lone[given]))
    given, first = np.unique(given[usable], return_index=True)
    lone, entry = lone[usable[first]], entry[usable[first]]
    rest = np.delete(np.arange(len(shift)), np.append(lone, given))
    core = M[rest][:, rest] + sp.diags_array(shift[rest])
    if core.nnz >= len(rest) ** 2 / 20:
        solve_core = partial(scipy.linalg.lu_solve, scipy.linalg.lu_factor(core.toarray()))
    else:
        from scipy.sparse.linalg import splu

        # COLAMD's order stays sparse however the pivots are chosen, but not if a row is long.
        has_short_rows = np.sum(np.diff(core.indptr).astype(float) ** 2) <= _SHORT_ROW * core.nnz
        order = "COLAMD" if has_short_rows else "MMD_AT_PLUS_A"
        solve_core = splu(core.tocsc(), order, diag_pivot_thresh=SPARSE_PIVOT).solve

    def solve(right: np.ndarray) -> np.ndarray:
        z = np.zeros(len(right))
        z[given] = right[lone] / entry
        z[rest] = solve_core((right - M @ z)[rest])
        z[lone] = (right - M @ z)[given] / entry
        return z

    return solve


def _tidied(matrices: Matrices, z: np.ndarray, start: np.ndarray, active: np.ndarray) -> np.ndarray:
    """z with 0 for what is rounding, and exactly on each active bound of one variable."""
    for part, before in zip(matrices.split(z), matrices.split(start), strict=True):
        size = max(abs(part).max(initial=0), abs(before).max(initial=0))
        part[abs(part) < LAST_BITS * size] = 0
    G = matrices.G[active]
    row, column = G.nonzero()
    alone = np.bincount(row, minlength=G.shape[0])[row] == 1
    if alone.any():
        z[column[alone]] = matrices.h[active][row[alone]] / G[row[alone], column[alone]] + 0.0
    return z

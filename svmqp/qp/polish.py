"""Polishing: guess the active set from a solver's answer, and solve its KKT equations."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from svmqp.linalg import EPS
from svmqp.qp.matrices import Matrices
from svmqp.qp.scaling import equilibrate

BOLD_ROUNDS = 6
CAREFUL_ROUNDS = 60
_PROXIMITY = 1e-9
_REFINEMENTS = 30


def is_near_solution(matrices: Matrices, z: np.ndarray) -> bool:
    """Whether z = (x, λ, ν) meets the KKT conditions roughly, in units that suit a solver.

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
        return bool(abs(errors).max() <= 1e-2 * size < np.inf)


def polished_points(matrices: Matrices, z: np.ndarray) -> Iterator[np.ndarray]:
    """Exact solutions (x, λ, ν) for one guess of the active set after another."""
    scaling = equilibrate(matrices)
    scaled, start = scaling.matrices, z / scaling.unit
    if not (is_near_solution(scaled, start) or is_near_solution(matrices, z)):
        return
    for bold, rounds in ((True, BOLD_ROUNDS), (False, CAREFUL_ROUNDS)):
        for z, settled in islice(_active_set_method(scaled, start, bold), rounds):
            yield z * scaling.unit
            if settled:
                return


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
        noise = 16 * EPS * (abs(scaled.G) @ abs(x) + abs(scaled.h) + 1)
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
    shifted = system + sp.diags_array(np.where(np.arange(len(z)) < n, _PROXIMITY, -_PROXIMITY))
    if shifted.nnz > len(z) ** 2 / 20:
        factors = scipy.linalg.lu_factor(shifted.toarray())

        def solve(residual: np.ndarray) -> np.ndarray:
            return scipy.linalg.lu_solve(factors, residual)
    else:
        from scipy.sparse.linalg import splu

        solve = splu(shifted.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0.01).solve

    last = np.inf
    for _ in range(_REFINEMENTS):
        step = solve(right - system @ z)
        if not abs(step).max() < 0.9 * last:
            break
        z, last = z + step, abs(step).max()

    full = np.zeros(len(start))
    full[kept] = z
    for part, before in zip(scaled.split(full), scaled.split(start), strict=True):
        size = max(abs(part).max(initial=0), abs(before).max(initial=0))
        part[abs(part) < 4 * EPS * size] = 0
    # An active bound on one variable holds exactly.
    bounds = np.flatnonzero(active & (np.diff(scaled.G.indptr) == 1))
    entry = scaled.G.indptr[bounds]
    full[scaled.G.indices[entry]] = scaled.h[bounds] / scaled.G.data[entry] + 0.0
    return full

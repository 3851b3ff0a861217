"""Proofs that a QP has no solution. A linear program proposes them, and arithmetic decides.

By Farkas's lemma, constraints contradict each other exactly when a weighted sum of them reads
0 ≤ −1 (Boyd and Vandenberghe, 2004, Convex Optimization, chapter 5). A corner of the set of such
weights uses an irreducible set of rows: leave out any one, and the others can be satisfied (Gleeson
and Ryan, 1990). A feasible QP is unbounded exactly when its objective decreases along a ray.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import MAX_DENSE_BYTES, ReadOnly, frozen
from svmqp.display.text import listing, number, vector
from svmqp.errors import InfeasibleError, UnboundedError
from svmqp.matrices import Matrices
from svmqp.qp.problem import QP, convex_matrices
from svmqp.qp.relaxations import Relaxation, relaxations
from svmqp.qp.scaling import equilibrate
from svmqp.qp.units import rounding_errors
from svmqp.tolerances import (
    CERTIFICATE_MARGIN,
    LP_TOL,
    NEGLIGIBLE,
    ROUNDING,
    SOLVE_ROUNDING,
    STEP_ROUNDING,
)

Writer = Callable[[Any], str]


@dataclass(frozen=True, eq=False)
class Farkas(ReadOnly):
    """λ ≥ 0 and ν with Gᵀλ + Aᵀν = 0 and hᵀλ + kᵀν < 0: the constraints add up to 0 < 0."""

    lam: np.ndarray
    nu: np.ndarray


@dataclass(frozen=True, eq=False)
class Ray(ReadOnly):
    """A feasible point x and a direction v with Gv ≤ 0, Av = 0, vᵀPv = 0 and (Px + c)ᵀv < 0."""

    point: np.ndarray
    direction: np.ndarray


def raise_if_unsolvable(qp: QP, time_limit: float, near: np.ndarray | None = None) -> None:
    """Raise InfeasibleError or UnboundedError if a certificate is found and holds.

    `near` is an (x, λ, ν) that almost solves the QP. Seen from there, a contradiction or a slope
    that is tiny beside the constants is as plain as any other.
    """
    original = matrices = convex_matrices(qp)
    x = np.zeros(len(qp.c)) if near is None else near[: len(qp.c)]
    if near is not None:
        matrices = _seen_from(original, near)
    whole = Relaxation.of(matrices, np.ones(len(qp.h), bool))
    # What contradicts itself without the far rows does so with them.
    for relaxed in (whole, *relaxations(matrices)):
        scaling = equilibrate(relaxed.matrices)
        # The scaling is by powers of two, so what holds for the scaled data holds for the original.
        if farkas := _find_farkas(scaling.matrices, time_limit):
            z = np.concatenate([np.zeros(len(qp.c)), farkas.lam, farkas.nu]) * scaling.unit
            _, lam, nu = matrices.split(relaxed.completed(z / abs(z).max()))
            if _contradicts(original, lam, nu, x):
                farkas = Farkas(frozen(lam), frozen(nu))
                raise infeasible(qp, farkas, original.h @ lam + original.k @ nu)
    if ray := _find_ray(original, time_limit, near):
        raise unbounded(ray)


def infeasible(
    qp: QP, farkas: Farkas, total: Any, one: Writer = number, several: Writer = vector
) -> InfeasibleError:
    """The error for a checked certificate. `one` and `several` write its numbers."""
    weights = np.concatenate([farkas.lam, farkas.nu])
    rows = np.flatnonzero(weights)
    names = [repr((qp.inequality_names + qp.equality_names)[i]) for i in rows]
    return InfeasibleError(
        f"The problem is infeasible: {listing('row', names)} with the weights "
        f"{several(weights[rows])} add up to 0 ≤ {one(total)}, which is false. "
        "Correct or relax one of these constraints.",
        farkas,
    )


def unbounded(ray: Ray, several: Writer = vector) -> UnboundedError:
    """The error for a checked certificate. `several` writes its vectors."""
    return UnboundedError(
        "The problem is unbounded: the objective decreases without limit if you start at the "
        f"feasible point {several(ray.point)} and move in the direction {several(ray.direction)}. "
        "Look for a missing constraint or a wrong sign.",
        ray,
    )


def _seen_from(M: Matrices, z: np.ndarray) -> Matrices:
    """The constraints with their origin at x, each inequality eased by its rounding."""
    x = z[: len(M.c)]
    rounding = ROUNDING * (abs(M.G) @ abs(x) + abs(M.h))
    return M._replace(h=M.h - M.G @ x + rounding, k=M.k - M.A @ x)


def _contradicts(M: Matrices, lam: np.ndarray, nu: np.ndarray, x: np.ndarray) -> bool:
    terms = lam @ (abs(M.G) @ abs(x) + abs(M.h)) + abs(nu) @ (abs(M.A) @ abs(x) + abs(M.k))
    noise = abs(np.append(lam, nu)) @ rounding_errors(M)[len(x) :]
    return bool(M.h @ lam + M.k @ nu + noise < -4 * ROUNDING * terms)


def _find_farkas(M: Matrices, time_limit: float) -> Farkas | None:
    p, q = len(M.h), len(M.k)
    if p + q == 0:
        return None
    # Each equality counts as two inequalities, so that every weight is ≥ 0.
    columns, right = sp.vstack([M.G, M.A, -M.A]).T.tocsr(), np.concatenate([M.h, M.k, -M.k])
    ones, zeros = np.ones(len(right)), np.zeros(columns.shape[0])
    # The least weights that give 0 ≤ −1 are huge where the contradiction is slight. The second
    # program has the same corners but for their scale, and keeps the weights small.
    for cost, row, sign in ((ones, right, -1.0), (right, ones, 1.0)):
        G = sp.csr_array(row[None])
        # HiGHS gives 0 for a weight below 1e-14. A proof that needs one is asked for again, larger.
        for h in (np.array([sign]), np.array([sign * 2**20])):
            weights = _linear_program(cost, columns, zeros, G, h, (0, None), time_limit)
            if weights is None or not weights.any():
                break
            for v in _corrected(weights / weights.max(), columns, zeros, G[:0], h[:0]):
                if v.min() >= 0 and _is_clearly_negative(right, v):
                    return Farkas(v[:p], v[p : p + q] - v[p + q :])
    return None


def _find_ray(M: Matrices, time_limit: float, near: np.ndarray | None) -> Ray | None:
    # A direction does not depend on h and k, which must not set its units either.
    cone = M._replace(h=0 * M.h, k=0 * M.k)
    if near is not None:  # the slope of L, along the rows that have a multiplier
        x, lam, nu = M.split(near)
        A = sp.vstack([M.A, M.G[lam > 0]], format="csr")
        slope = M.P @ x + M.c + lam @ M.G + nu @ M.A
        cone = cone._replace(c=slope, A=A, k=np.zeros(A.shape[0]))
    scaling = equilibrate(cone)
    P, c, _, G, _, A, _ = scaling.matrices
    v = _descent_in_cone(c, sp.vstack([P, A], format="csr"), G, time_limit)
    if v is None:
        return None
    v = v * scaling.unit[: len(v)]
    terms = abs(M.c) if near is None else abs(M.c) + abs(M.P) @ abs(x)
    if not M.c @ v < -(4 * ROUNDING * terms + rounding_errors(M)[: len(v)]) @ abs(v):
        return None
    point = _feasible_point(M, time_limit)
    return None if point is None else Ray(frozen(point), frozen(v / abs(v).max()))


def _feasible_point(M: Matrices, time_limit: float) -> np.ndarray | None:
    for matrices in (M, *(relaxed.matrices for relaxed in relaxations(M))):
        scaling = equilibrate(matrices)
        _, c, _, G, h, A, k = scaling.matrices
        found = _linear_program(0 * c, A, k, G, h, (None, None), time_limit)
        for x in () if found is None else _corrected(found, A, k, G, h):
            if _holds(point := x * scaling.unit[: len(c)], M.A, M.k, M.G, M.h):
                return point
    return None


def _descent_in_cone(
    cost: np.ndarray, A: sp.csr_array, G: sp.csr_array, time_limit: float
) -> np.ndarray | None:
    """A checked v with Av = 0, Gv ≤ 0 and costᵀv < 0, if one is found."""
    k, h = np.zeros(A.shape[0]), np.zeros(G.shape[0])
    found = _linear_program(cost, A, k, G, h, (-1, 1), time_limit)
    candidates = () if found is None else _corrected(found, A, k, G, h)
    return next((v for v in candidates if _is_clearly_negative(cost, v)), None)


def _is_clearly_negative(cost: np.ndarray, v: np.ndarray) -> bool:
    """The costs are scaled to about 1, so a far smaller costᵀv may be rounding in the data."""
    return bool(cost @ v < -CERTIFICATE_MARGIN * (np.maximum(abs(cost), 1) @ abs(v)))


def _holds(v: np.ndarray, A: sp.csr_array, k: np.ndarray, G: sp.csr_array, h: np.ndarray) -> bool:
    return bool(
        np.all(abs(A @ v - k) <= ROUNDING * (abs(A) @ abs(v) + abs(k)))
        and np.all(G @ v - h <= ROUNDING * (abs(G) @ abs(v) + abs(h)))
    )


def _linear_program(
    cost: np.ndarray,
    A: sp.csr_array,
    k: np.ndarray,
    G: sp.csr_array,
    h: np.ndarray,
    bounds: tuple[float | None, float | None],
    time_limit: float,
) -> np.ndarray | None:
    """Minimise costᵀv over Av = k and Gv ≤ h, with each entry of v within the bounds."""
    from scipy.optimize import linprog  # slow to import

    options = {
        "time_limit": time_limit,
        "primal_feasibility_tolerance": LP_TOL,
        "dual_feasibility_tolerance": LP_TOL,
    }
    return linprog(cost, G, h, A, k, bounds=bounds, options=options).x


def _corrected(
    found: np.ndarray, A: sp.csr_array, k: np.ndarray, G: sp.csr_array, h: np.ndarray
) -> Iterator[np.ndarray]:
    """Points next to a linear program's answer that satisfy Av = k and Gv ≤ h to rounding.

    A tiny entry is usually noise for 0. But a long chain of rows can need one, so both are tried.
    """
    for least in (SOLVE_ROUNDING, 0.0):
        v = np.where(abs(found) > least * abs(found).max(), found, 0.0)
        used, tight = np.flatnonzero(v), G @ v - h > -NEGLIGIBLE * (abs(G) @ abs(v) + abs(h))
        rows, right = sp.vstack([A, G[tight]], format="csr")[:, used], np.append(k, h[tight])
        if not _holds(v, A, k, G, h) and 80 * len(right) * len(used) < MAX_DENSE_BYTES:
            # Each entry changes by a share of itself, and each row counts by its own terms.
            terms = abs(rows) @ abs(v[used]) + abs(right)
            terms[terms == 0] = 1
            shares = rows.toarray() * v[used] / terms[:, None]
            for _ in range(2):
                errors = (right - rows @ v[used]) / terms
                v[used] += found[used] * np.linalg.lstsq(shares, errors, STEP_ROUNDING)[0]
            v[abs(v) < NEGLIGIBLE * abs(found)] = 0
        if _holds(v, A, k, G, h):
            yield v + 0.0

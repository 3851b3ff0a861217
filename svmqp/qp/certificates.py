"""Proofs that a QP has no solution. A linear program proposes them, and arithmetic decides.

That of infeasibility is Farkas's lemma: Boyd and Vandenberghe (2004), Convex Optimization, chapter
5.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import MAX_DENSE_BYTES, ReadOnly, frozen
from svmqp.display.text import listing, number, vector
from svmqp.errors import InfeasibleError, UnboundedError
from svmqp.matrices import Matrices
from svmqp.qp.problem import QP, convex_matrices
from svmqp.qp.relaxations import Relaxation, relaxations
from svmqp.qp.scaling import equilibrate
from svmqp.tolerances import CERTIFICATE_MARGIN, ROUNDING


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
            if near is None or _contradicts(original, lam, nu, near[: len(qp.c)]):
                raise _infeasible(qp, Farkas(frozen(lam), frozen(nu)))
    if ray := _find_ray(original, time_limit, near):
        raise UnboundedError(
            f"The QP is unbounded: from the feasible point {vector(ray.point)} the objective falls "
            f"for ever along {vector(ray.direction)}, to within rounding. "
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
    return bool(M.h @ lam + M.k @ nu < -4 * ROUNDING * terms)


def _infeasible(qp: QP, farkas: Farkas) -> InfeasibleError:
    weights = np.concatenate([farkas.lam, farkas.nu])
    rows = np.flatnonzero(weights)
    names = [repr((qp.inequality_names + qp.equality_names)[i]) for i in rows]
    return InfeasibleError(
        f"The QP is infeasible: {listing('row', names)} with the weights {vector(weights[rows])} "
        f"add up to 0 ≤ {number(qp.sparse.h @ farkas.lam + qp.k @ farkas.nu)}. "
        "Correct or relax one of these constraints.",
        farkas,
    )


def _find_farkas(M: Matrices, time_limit: float) -> Farkas | None:
    p, q = len(M.h), len(M.k)
    if p + q == 0:
        return None
    columns, right = sp.vstack([M.G, M.A]).T.tocsr(), np.concatenate([M.h, M.k])
    signs = -sp.eye_array(p, p + q, format="csr")
    v = _descent_in_cone(right, columns, signs, time_limit)
    return None if v is None else Farkas(v[:p], v[p:])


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
    if near is not None and not M.c @ v < -4 * ROUNDING * (abs(M.c) + abs(M.P) @ abs(x)) @ abs(v):
        return None
    point = _feasible_point(M, time_limit)
    return None if point is None else Ray(frozen(point), frozen(v / abs(v).max()))


def _feasible_point(M: Matrices, time_limit: float) -> np.ndarray | None:
    for matrices in (M, *(relaxed.matrices for relaxed in relaxations(M))):
        scaling = equilibrate(matrices)
        _, c, _, G, h, A, k = scaling.matrices
        x = _linear_program(0 * c, A, k, G, h, None, time_limit)
        if x is not None and _holds(x := x * scaling.unit[: len(c)], M.A, M.k, M.G, M.h):
            return x
    return None


def _descent_in_cone(
    cost: np.ndarray, A: sp.csr_array, G: sp.csr_array, time_limit: float
) -> np.ndarray | None:
    """A checked v with Av = 0, Gv ≤ 0 and costᵀv < 0, if one is found."""
    k, h = np.zeros(A.shape[0]), np.zeros(G.shape[0])
    v = _linear_program(cost, A, k, G, h, 1.0, time_limit)
    if v is None or not _holds(v, A, k, G, h):
        return None
    # The costs are scaled to about 1, so a far smaller one is rounding noise in the data.
    return v if cost @ v < -CERTIFICATE_MARGIN * (np.maximum(abs(cost), 1) @ abs(v)) else None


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
    box: float | None,
    time_limit: float,
) -> np.ndarray | None:
    """Minimise costᵀv over Av = k, Gv ≤ h, |v| ≤ box, and make the tight rows hold to rounding."""
    from scipy.optimize import linprog  # slow to import

    options = {
        "time_limit": time_limit,
        "primal_feasibility_tolerance": 1e-10,
        "dual_feasibility_tolerance": 1e-10,
    }
    v = linprog(cost, G, h, A, k, bounds=(box and -box, box), options=options).x
    if v is None:
        return None
    v[abs(v) < 1e-13 * abs(v).max()] = 0
    used = np.flatnonzero(v)
    tight = G @ v - h > -1e-9 * (abs(G) @ abs(v) + abs(h))
    rows, right = sp.vstack([A, G[tight]], format="csr")[:, used], np.concatenate([k, h[tight]])
    if not _holds(v, A, k, G, h) and 80 * len(right) * len(used) < MAX_DENSE_BYTES:
        for _ in range(2):
            v[used] += np.linalg.lstsq(rows.toarray(), right - rows @ v[used], 1e-12)[0]
        v[abs(v) < 1e-13 * abs(v).max()] = 0
    return v + 0.0

"""Proofs that a QP has no solution. A linear program proposes them, and arithmetic decides."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import MAX_DENSE_BYTES, frozen
from svmqp.display.text import listing, number, vector
from svmqp.errors import InfeasibleError, UnboundedError
from svmqp.linalg import EPS
from svmqp.qp.matrices import Matrices
from svmqp.qp.problem import QP, convex_matrices
from svmqp.qp.scaling import equilibrate

# A sum counts as 0 below this fraction of its terms, and as negative only well beyond it.
ROUNDING = 32 * EPS
CLEARLY = 1e3 * ROUNDING


@dataclass(frozen=True, eq=False)
class Farkas:
    """λ ≥ 0 and ν with Gᵀλ + Aᵀν = 0 and hᵀλ + kᵀν < 0: the constraints add up to 0 < 0."""

    lam: np.ndarray
    nu: np.ndarray


@dataclass(frozen=True, eq=False)
class Ray:
    """A feasible point x and a direction v with Gv ≤ 0, Av = 0, vᵀPv = 0 and (Px + c)ᵀv < 0."""

    point: np.ndarray
    direction: np.ndarray


def raise_if_unsolvable(qp: QP, time_limit: float) -> None:
    """Raise InfeasibleError or UnboundedError if a certificate is found and holds."""
    scaling = equilibrate(convex_matrices(qp))
    x_unit, lam_unit, nu_unit = scaling.matrices.split(scaling.unit)
    # The scaling is by powers of two, so what holds for the scaled data holds for the original.
    if farkas := _find_farkas(scaling.matrices, time_limit):
        lam, nu = farkas.lam * lam_unit, farkas.nu * nu_unit
        size = abs(np.concatenate([lam, nu])).max()
        raise _infeasible(qp, Farkas(frozen(lam / size), frozen(nu / size)))
    if ray := _find_ray(scaling.matrices, time_limit):
        point, direction = ray.point * x_unit, ray.direction * x_unit
        direction /= abs(direction).max()
        raise UnboundedError(
            f"The QP is unbounded: from the feasible point {vector(point)} the objective falls "
            f"for ever along {vector(direction)}, to within rounding. "
            "Look for a missing constraint or a wrong sign.",
            Ray(frozen(point), frozen(direction)),
        )


def _infeasible(qp: QP, farkas: Farkas) -> InfeasibleError:
    weights = np.concatenate([farkas.lam, farkas.nu])
    rows = np.flatnonzero(weights)
    names = [repr((qp.inequality_names + qp.equality_names)[i]) for i in rows]
    return InfeasibleError(
        f"The QP is infeasible: {listing('row', names)} with the weights {vector(weights[rows])} "
        f"add up to 0 ≤ {number(qp.h @ farkas.lam + qp.k @ farkas.nu)}. "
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


def _find_ray(M: Matrices, time_limit: float) -> Ray | None:
    v = _descent_in_cone(M.c, sp.vstack([M.P, M.A], format="csr"), M.G, time_limit)
    if v is None:
        return None
    x = _linear_program(np.zeros(len(v)), M.A, M.k, M.G, M.h, None, time_limit)
    return Ray(x, v) if x is not None and _holds(x, M.A, M.k, M.G, M.h) else None


def _descent_in_cone(
    cost: np.ndarray, A: sp.csr_array, G: sp.csr_array, time_limit: float
) -> np.ndarray | None:
    """A checked v with Av = 0, Gv ≤ 0 and costᵀv < 0, if one is found."""
    k, h = np.zeros(A.shape[0]), np.zeros(G.shape[0])
    v = _linear_program(cost, A, k, G, h, 1.0, time_limit)
    if v is None or not _holds(v, A, k, G, h):
        return None
    # The costs are scaled to about 1, so a far smaller one is rounding noise in the data.
    return v if cost @ v < -CLEARLY * (np.maximum(abs(cost), 1) @ abs(v)) else None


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

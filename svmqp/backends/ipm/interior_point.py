"""Mehrotra's predictor-corrector method (1992) for the linear SVM, after Ferris and Munson (2002).

With Z = diag(y)[X 1] and v = (w, b), the central path is

    Pv = Zᵀα,   Zv + ξ − 1 = s,   α + r = C,   αᵢsᵢ = rᵢξᵢ = μ,   with s, α, ξ, r > 0.

All but the first equation are diagonal. Eliminating them leaves a Newton system in v alone,

    (P + ZᵀDZ) Δv = …,   D = 1 / (s/α + ξ/r),

so an iteration costs O(mn²). A hard margin has no ξ and no r.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dtrsv

from svmqp.arrays import slices
from svmqp.linalg import EPS

_TO_BOUNDARY = 0.995

# Up to this many columns, BLAS multiplies small blocks faster than it exploits symmetry.
_THIN = 40


class State(NamedTuple):
    """`slacks` has the rows s and ξ, and `multipliers` the rows α and r."""

    v: np.ndarray
    slacks: np.ndarray
    multipliers: np.ndarray
    yf: np.ndarray  # Zv
    shortfall: np.ndarray  # what Zv + ξ − 1 lacks of s
    mu: float  # the mean complementarity product


class Direction(NamedTuple):
    """The change of v, of the slacks and of the multipliers."""

    v: np.ndarray
    slacks: np.ndarray
    multipliers: np.ndarray


def central_path(Z: np.ndarray, P: np.ndarray, C: np.ndarray) -> Iterator[State]:
    """The iterates, for a diagonal P given as a vector. It ends only if float64 gives out."""
    hard = np.isinf(C[0])
    multipliers = np.ones((1, len(Z))) if hard else np.stack([C / 2, C / 2])
    start = _state(Z, np.zeros(len(P)), np.full(multipliers.shape, 2.0), multipliers)
    return follow(Z, P, start, np.zeros(len(P)))


def follow(Z: np.ndarray, P: np.ndarray, state: State, held: np.ndarray) -> Iterator[State]:
    """The iterates from `state` on. `held` is the share of Zᵀα of any points left out of Z."""
    while 0 < state.mu < np.inf and np.isfinite(state.v).all():
        yield state
        try:
            with np.errstate(all="ignore"):
                state = _step(Z, P, state, held)
        except np.linalg.LinAlgError:
            return


def _state(Z: np.ndarray, v: np.ndarray, slacks: np.ndarray, multipliers: np.ndarray) -> State:
    yf, mu = Z @ v, float(np.vdot(slacks, multipliers)) / slacks.size
    return State(v, slacks, multipliers, yf, 1 + _difference(slacks) - yf, mu)


def _step(Z: np.ndarray, P: np.ndarray, state: State, held: np.ndarray) -> State:
    v, slacks, multipliers, _, shortfall, mu = state
    # α + r = C holds from the start, and Δr = −Δα keeps it.
    sign = np.array([[1.0], [-1.0]])[: len(slacks)]
    ratios = slacks / multipliers
    D = 1 / ratios.sum(axis=0)
    H = _normal_matrix(Z, D)
    H.flat[:: len(H) + 1] = (H.diagonal() + P) * (1 + 4 * EPS)  # rounding must leave it definite
    R = np.linalg.cholesky(H).T

    def newton(wanted: np.ndarray) -> Direction:
        """The direction with Δslack + ratio·Δmultiplier = wanted."""
        right = shortfall + _difference(wanted)
        dv = dtrsv(R, dtrsv(R, (multipliers[0] + D * right) @ Z + held - P * v, trans=1))
        d_multipliers = sign * (D * (right - Z @ dv))
        return Direction(dv, wanted - ratios * d_multipliers, d_multipliers)

    # The predictor aims at μ = 0. How far it gets sets the μ at which the corrector aims.
    predictor = newton(-slacks)
    length = min(1.0, _room(state, predictor))
    second_order = predictor.slacks * predictor.multipliers
    reached = max(0.0, (1 - length) * mu + length**2 * second_order.mean())
    corrector = newton((mu * (reached / mu) ** 3 - second_order) / multipliers - slacks)
    length = min(1.0, _TO_BOUNDARY * _room(state, corrector))
    return _state(Z, *(now + length * d for now, d in zip(state[:3], corrector, strict=True)))


def _difference(rows: np.ndarray) -> np.ndarray:
    """The row for s minus that for ξ, which a hard margin lacks."""
    return rows[0] - rows[1] if len(rows) == 2 else rows[0]


def _room(state: State, direction: Direction) -> float:
    """The longest step that keeps every slack and multiplier positive."""
    fastest = min(
        (direction.slacks / state.slacks).min(), (direction.multipliers / state.multipliers).min()
    )
    return -1 / fastest if fastest < 0 else np.inf


def _normal_matrix(Z: np.ndarray, D: np.ndarray) -> np.ndarray:
    """ZᵀDZ, from blocks of rows that stay in the processor's cache."""
    m, n = Z.shape
    H = np.zeros((n, n))
    if n <= _THIN:
        for rows in slices(m, 2**14 // n):
            H += (Z[rows].T * D[rows]) @ Z[rows]
    else:
        for rows in slices(m, max(2**16 // n, 4 * n)):
            block = Z[rows] * np.sqrt(D[rows, None])
            H += block.T @ block
    return H

"""Mehrotra's predictor-corrector method for the linear SVM.

With Z = diag(y)[X 1] and v = (w, b), the central path is

    Pv = Zᵀα,   Zv + ξ − 1 = s,   α + r = C,   αᵢsᵢ = rᵢξᵢ = μ,   with s, α, ξ, r > 0.

All but the first equation are diagonal. Eliminating them leaves a Newton system in v alone,

    (P + ZᵀDZ) Δv = …,   D = 1 / (s/α + ξ/r),

so an iteration costs O(mn²). A hard margin has no ξ and no r.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

_TO_BOUNDARY = 0.995
_BLOCK_ENTRIES = 2**16


class State(NamedTuple):
    """`slacks` has the rows s and ξ, and `multipliers` the rows α and r."""

    v: np.ndarray
    slacks: np.ndarray
    multipliers: np.ndarray

    @property
    def mu(self) -> float:
        """The mean complementarity product."""
        return float(np.vdot(self.slacks, self.multipliers)) / self.slacks.size

    def moved(self, direction: "State", length: float) -> "State":
        """This state plus length × direction."""
        return State(*(now + length * change for now, change in zip(self, direction, strict=True)))


def central_path(Z: np.ndarray, P: np.ndarray, C: np.ndarray) -> Iterator[State]:
    """The iterates, for a diagonal P given as a vector. It ends only if float64 gives out."""
    hard = np.isinf(C[0])
    multipliers = np.ones((1, len(Z))) if hard else np.stack([C / 2, C / 2])
    state = State(np.zeros(len(P)), np.full(multipliers.shape, 2.0), multipliers)
    while all(np.isfinite(part).all() for part in state) and state.mu > 0:
        yield state
        try:
            with np.errstate(all="ignore"):
                state = _step(Z, P, state)
        except np.linalg.LinAlgError:
            return


def _step(Z: np.ndarray, P: np.ndarray, state: State) -> State:
    v, slacks, multipliers = state
    soft = len(slacks) == 2
    # α + r = C holds from the start, and Δr = −Δα keeps it.
    sign = np.array([[1.0], [-1.0]])[: len(slacks)]
    ratios = slacks / multipliers
    D = 1 / ratios.sum(axis=0)
    H = _normal_matrix(Z, D) + np.diag(P)
    stationarity = multipliers[0] @ Z - P * v
    shortfall = 1 + slacks[0] - Z @ v - (slacks[1] if soft else 0)

    def newton(wanted: np.ndarray) -> State:
        """The direction with Δslack + ratio·Δmultiplier = wanted."""
        right = shortfall + wanted[0] - (wanted[1] if soft else 0)
        dv = np.linalg.solve(H, stationarity + (D * right) @ Z)
        d_multipliers = sign * (D * (right - Z @ dv))
        return State(dv, wanted - ratios * d_multipliers, d_multipliers)

    # The predictor aims at μ = 0. How far it gets sets the μ at which the corrector aims.
    predictor = newton(-slacks)
    length = min(1.0, _room(state, predictor))
    target = state.mu * (state.moved(predictor, length).mu / state.mu) ** 3
    second_order = predictor.slacks * predictor.multipliers
    corrector = newton((target - second_order) / multipliers - slacks)
    return state.moved(corrector, min(1.0, _TO_BOUNDARY * _room(state, corrector)))


def _room(state: State, direction: State) -> float:
    """The longest step that keeps every slack and multiplier positive."""
    fastest = min(
        (direction.slacks / state.slacks).min(), (direction.multipliers / state.multipliers).min()
    )
    return -1 / fastest if fastest < 0 else np.inf


def _normal_matrix(Z: np.ndarray, D: np.ndarray) -> np.ndarray:
    """ZᵀDZ, from blocks of rows that stay in the processor's cache."""
    H, root = np.zeros((Z.shape[1],) * 2), np.sqrt(D)
    height = max(_BLOCK_ENTRIES // Z.shape[1], 4 * Z.shape[1])
    for start in range(0, len(Z), height):
        block = Z[start : start + height] * root[start : start + height, None]
        H += block.T @ block
    return H

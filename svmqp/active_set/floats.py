"""The walk in floating point: balanced units, tolerances, and a way out when rounding misleads."""

import time
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.linalg.lapack import dpstrf

from svmqp.active_set.box import Box
from svmqp.active_set.factors import Factors
from svmqp.active_set.walk import Basis, NoSolution, walk
from svmqp.tolerances import FLAT, FLAT_DIRECTION, LEAST_PIVOTS, LEAST_SIGN_NOISE, MOST_SIGN_NOISE

_RESTARTS = 8


class FloatBasis(Basis):
    """The arithmetic that `walk` asks for, on a box whose entries are near 1."""

    def __init__(self, box: Box, basic: np.ndarray) -> None:
        self.box, self.basic, self.factors = box, basic, Factors(box.M, basic)
        self.sign = np.where(np.arange(len(basic)) < box.n, 1.0, -1.0)
        self.row_sizes, self.diagonal = _largest(abs(box.M)), box.M.diagonal()[: box.n]
        self.rounding = LEAST_SIGN_NOISE

    def switch(self, *indices: int) -> None:
        if indices:
            self.basic = self.basic.copy()
            self.basic[list(indices)] ^= True
            self.factors = self.factors.switched(indices, self.basic)

    def solve(self, z: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        M, right = self.box.M, self.sign * q
        z = np.where(self.basic, 0.0, z)
        z -= self.factors.solve((M @ z + right) * self.basic)
        correction = self.factors.solve((M @ z + right) * self.basic)
        if self.factors.border and not abs(correction).max() <= 1e-8 * abs(z).max():
            self.factors = Factors(M, self.basic)  # the updates have lost too many digits
            return self.solve(z, q)
        z -= correction
        return z, np.where(self.basic, 0.0, self.sign * (M @ z) + q)

    def noise(self, z: np.ndarray) -> np.ndarray:
        size = abs(z).max()
        if not size < np.inf:
            raise np.linalg.LinAlgError("The goal is not finite.")
        return self.rounding * np.where(self.basic, size, self.row_sizes * size + abs(self.box.q))

    def is_flat(self, dz: np.ndarray) -> bool:
        dx = dz * (self.sign > 0)
        terms = self.diagonal @ dx[: self.box.n] ** 2
        least = FLAT * terms + FLAT_DIRECTION * (dz @ dz)
        return bool(terms <= least or self.curvature(dx) <= least)

    def curvature(self, dx: np.ndarray) -> float:
        return float(dx @ (self.box.M @ dx))

    def pivots(self, rates: np.ndarray, limited: np.ndarray) -> np.ndarray:
        sizes, largest = abs(rates[limited]), abs(rates).max()
        for least in LEAST_PIVOTS:
            if (safe := sizes > least * largest).any():
                break
        return limited[safe][np.argsort(-sizes[safe])]


class Ending(NamedTuple):
    """Where the walk ended, which is an optimum if the `status` is "optimal"."""

    z: np.ndarray
    w: np.ndarray
    basic: np.ndarray
    status: str
    pivots: int


def solve_box(box: Box, deadline: float, most_pivots: int | None = None) -> Ending:
    """Walk from 0 to the optimum, until `time.perf_counter()` passes the deadline."""
    most_pivots = 200 + 20 * len(box.q) if most_pivots is None else most_pivots
    with np.errstate(all="ignore"):
        box, unit = balanced(box)
        random = np.random.default_rng(0)
        z = np.clip(0.0, box.low, box.high)
        basis = FloatBasis(box, _curved(box, z))
        status, count, dithering = "stalled", 0, 0
        for _ in range(_RESTARTS):
            w, seen = generic_start(basis, z, random), set()
            try:
                for pivot in walk(basis, z, w):
                    count += 1
                    if count > most_pivots or time.perf_counter() > deadline:
                        status = "iteration limit" if count > most_pivots else "time limit"
                        return Ending(z * unit, w / unit, basis.basic, status, count)
                    dithering += pivot.violation < MOST_SIGN_NOISE * abs(z).max()
                    if dithering > 10:
                        basis.rounding, dithering = min(4 * basis.rounding, MOST_SIGN_NOISE), 0
                    if (state := hash((basis.basic.tobytes(), (z == box.high).tobytes()))) in seen:
                        break
                    seen.add(state)
                else:
                    z[basis.basic & (abs(z) < 1e-17 * abs(z).max())] = 0
                    return Ending(z * unit, w / unit, basis.basic, "optimal", count)
            except NoSolution as ray:
                if ray.violation > MOST_SIGN_NOISE * abs(z).max():
                    status = "unbounded or infeasible" if ray.is_primal else "infeasible"
                    break
                basis.rounding = max(basis.rounding, ray.violation / abs(z).max())
            except np.linalg.LinAlgError:
                z, rounding = np.clip(np.nan_to_num(z), box.low, box.high), basis.rounding
                basis = FloatBasis(box, _curved(box, z))
                basis.rounding = rounding
            basis.rounding = min(10 * basis.rounding, MOST_SIGN_NOISE)
        return Ending(z * unit, w / unit, basis.basic, status, count)


def balanced(box: Box) -> tuple[Box, np.ndarray]:
    """The box in units, powers of two, that give each row of M a largest entry near 1 (Ruiz)."""
    M, unit = box.M, np.ones(len(box.q))
    if sp.issparse(M) and (M.shape[0] < 200 or M.nnz > M.shape[0] ** 2 / 4):
        M = M.toarray()
    for _ in range(6):
        largest = _largest(abs(M))
        step = np.exp2(np.round(-0.5 * np.log2(np.where(largest > 0, largest, 1.0))))
        if (step == 1).all():
            break
        M, unit = M * step * step[:, None], unit * step
    M = sp.csr_array(M) if sp.issparse(M) else M
    return Box(M, box.q * unit, box.low / unit, box.high / unit, box.n), unit


def _largest(M: Any) -> np.ndarray:
    return M.max(axis=1).toarray() if sp.issparse(M) else M.max(axis=1)


def _curved(box: Box, z: np.ndarray) -> np.ndarray:
    """A first basis: variables off their bounds, on which P is clearly definite."""
    basic = np.zeros(len(z), bool)
    inside = np.flatnonzero((box.low < z) & (z < box.high) & (box.M.diagonal() > 1e-8))
    if len(inside):
        block = box.M[inside][:, inside]
        _, order, rank, _ = dpstrf(block.toarray() if sp.issparse(block) else block, tol=1e-8)
        basic[inside[order[:rank] - 1]] = True
    return basic


def generic_start(basis: FloatBasis, z: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A w for z, with random room at every limit, so that the walk meets no ties."""
    box = basis.box
    w = basis.sign * (box.M @ z) + box.q
    side = (z == box.low) * 1.0 - (z == box.high)
    sizes = np.sort(abs(w[w != 0]))
    typical = sizes[len(sizes) // 2] if len(sizes) else 1.0
    room = typical * random.uniform(0.5, 1, len(z))
    z += basis.basic * side * np.minimum(room, box.high - box.low) * 1e-3
    return ~basis.basic * side * (np.maximum(side * w, 0) + room)

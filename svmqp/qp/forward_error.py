"""Whether small residuals mean that the answer is near a true solution.

A small residual (the backward error) shows only that (x, λ, ν) solves a nearby problem. The rows
x ≤ 10⁹ and x ≥ 10⁹ + 1 agree to nine digits, but no x satisfies both. So we look for two short
steps. The first makes x feasible. The second makes the gradient of L vanish, with λ ≥ 0 and with
λ = 0 in each row that is clearly slack. If both exist, the primal and the dual have feasible points
next to the answer, and weak duality puts the optimum between their objectives.

Least squares or a linear program proposes a step, and arithmetic decides whether it works.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from svmqp.linalg import EPS
from svmqp.matrices import Matrices, Matrix
from svmqp.qp.exact_data import exact_residuals, needs_fractions
from svmqp.qp.problem import QP, float_matrices
from svmqp.qp.units import Scales, multiplier_scale, rounding_errors
from svmqp.tolerances import (
    CANCELLATION,
    LEAST_SQUARES_SHIFT,
    NEGLIGIBLE,
    ROUNDING,
    SOLVE_ROUNDING,
    STEP_ROUNDING,
    TINY_CONSTANT,
    farthest,
)

# The search for a step, or for a certificate, gives up after this long.
SEARCH_SECONDS = 10.0

_LEAST_SQUARES_ROUNDS, _LP_ROUNDS = 12, 3

# The longest step of a linear program, beside the residuals: at the first try and at the second.
_LP_STEP_LIMITS = (1e4, 1e9)


def has_short_steps(qp: QP, z: np.ndarray, residual: np.ndarray, scale: Scales, tol: float) -> bool:
    """Whether both steps exist from z = (x, λ, ν), where `residual` is Mz − r of `kkt_system`."""
    M = float_matrices(qp)
    n, p = len(M.c), len(M.h)
    inequalities = slice(n, n + p)
    row_size = scale.terms + scale.row_unit
    is_slack = -residual[inequalities] > farthest(tol) * row_size[inequalities]

    lam = z[inequalities]
    if (dropped := is_slack & (lam != 0) | (lam < 0)).any():
        z = z.copy()
        z[inequalities][dropped] = 0
        residual = M.kkt_residual(z)

    noise = _noise(M, scale)
    allowed = ROUNDING * scale.whole_terms + noise
    if needs_fractions(qp, z, scale):
        exact, is_typed = exact_residuals(qp, z)
        residual, allowed = np.where(is_typed, exact, residual), np.where(is_typed, noise, allowed)

    excess = abs(residual) - allowed
    excess[inequalities] = (residual - allowed)[inequalities]
    if excess.max() <= 0:
        return True

    # A step may be a thousand times longer than the residuals that it removes.
    error = np.max(excess[excess > 0] / row_size[excess > 0])
    reach = np.clip(CANCELLATION * error, tol, max(tol, farthest(tol)))
    x_size = scale.x_size + scale.x_unit
    rows = _stacked([M.G, M.A])
    is_equality = np.arange(rows.shape[0]) >= p
    if excess[n:].max(initial=0) > 0:
        primal = _StepProblem(
            rows * (reach * x_size), residual[n:], allowed[n:], is_equality, -np.ones(n)
        )
        if not primal.is_solvable():
            return False
    if excess[:n].max() <= 0:
        return True

    # x enters the dual objective only to second order, so it may move further than λ and ν.
    sizes = reach * multiplier_scale(scale, row_size)[n:]
    moving = np.flatnonzero(np.isfinite(sizes) & ~np.pad(is_slack, (0, len(M.k))))
    least = np.where(is_equality, -1, np.maximum(-z[n:] / sizes, -1))[moving]
    columns = _stacked([M.P, rows[moving]]).T * np.append(farthest(tol) * x_size, sizes[moving])
    dual = _StepProblem(
        columns, residual[:n], allowed[:n], np.ones(n, bool), np.append(-np.ones(n), least)
    )
    return dual.is_solvable()


def _noise(M: Matrices, scale: Scales) -> np.ndarray:
    """What a row without a constant may miss, since its terms may be nothing but 1e-20 − 3e-21.

    That is never so much that the smallest constant of the problem could hide in it.
    """
    is_given = scale.constant > 0
    smallest = scale.constant.min(initial=np.inf, where=is_given)
    if smallest >= TINY_CONSTANT and is_given.all():
        return np.zeros(len(is_given))
    is_all_noise = scale.whole_terms <= NEGLIGIBLE * scale.row_unit
    noise = np.where(is_all_noise, scale.whole_terms, 0) + SOLVE_ROUNDING * scale.row_unit
    if smallest >= TINY_CONSTANT:
        return np.where(is_given, 0, np.minimum(noise, smallest / CANCELLATION))
    errors = rounding_errors(M)
    smallest = scale.constant.min(initial=np.inf, where=(is_given := scale.constant > errors))
    return np.where(is_given, 0, errors + np.minimum(noise, smallest / CANCELLATION))


@dataclass
class _StepProblem:
    """Find a step s with `least` ≤ s ≤ 1, such that `residual` + Bs is 0 or, in an inequality, ≤ 0.

    Each row may miss that by the amount `allowed`.
    """

    B: Matrix
    residual: np.ndarray
    allowed: np.ndarray
    is_equality: np.ndarray
    least: np.ndarray

    def __post_init__(self) -> None:
        B = self.B if isinstance(self.B, np.ndarray) else sp.csr_array(self.B)
        lengths = abs(B).sum(axis=1)
        unit = 1 / np.where(lengths > 0, lengths, 1.0)
        self.B = B * unit[:, None] if isinstance(B, np.ndarray) else sp.diags_array(unit) @ B
        self.residual, self.allowed = unit * self.residual, unit * self.allowed

    def is_solvable(self) -> bool:
        # A linear program ends in a corner, where a step much longer than needed loses its digits.
        return self._by_least_squares() or any(map(self._by_linear_program, _LP_STEP_LIMITS))

    def _after(self, step: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The residual after the step, and by how much each row still misses."""
        residual = self.residual + self.B @ step
        allowed = self.allowed + STEP_ROUNDING * (abs(self.B) @ abs(step)) + EPS * abs(step).max()
        return residual, np.where(self.is_equality, abs(residual), residual) - allowed

    def _by_least_squares(self) -> bool:
        """The shortest step that satisfies the tight rows. A row that it violates becomes tight."""
        step, free = np.zeros(len(self.least)), np.ones(len(self.least), bool)
        tight, solve = self.is_equality | (self.residual > -self.allowed), None
        for _ in range(_LEAST_SQUARES_ROUNDS):
            residual, excess = self._after(step)
            if excess.max() <= 0:
                return bool(step.max() <= 1)
            if solve is None or (excess[~tight] > 0).any():
                tight |= excess > 0
                solve = _shortest_solution(self.B[tight][:, free])
            step[free] -= solve(residual[tight])
            if not abs(step).max() <= 1:
                return False
            if (below := step < self.least).any():
                step[below], free[below], solve = self.least[below], False, None
        return False

    def _by_linear_program(self, limit: float) -> bool:
        """The program sees what is left of the residuals magnified, so each round gains digits."""
        from scipy.optimize import milp  # slow to import

        step, deadline = np.zeros(len(self.least)), time.perf_counter() + SEARCH_SECONDS
        for _ in range(_LP_ROUNDS):
            residual, excess = self._after(step)
            if not (unit := excess.max()) > 0:
                break
            # Aiming at half of what is allowed leaves room for the program's own tolerance.
            room, most = self.allowed / 2, limit * unit
            high = np.where(excess > 0, room - residual, np.maximum(room - residual, 0))
            low = np.where(excess > 0, -room - residual, np.minimum(-room - residual, 0))
            found = milp(
                np.zeros(len(step)),
                constraints=(self.B, np.where(self.is_equality, low / unit, -np.inf), high / unit),
                bounds=tuple(np.clip([self.least - step, 1 - step], -most, most) / unit),
                options={"time_limit": max(deadline - time.perf_counter(), 0.0)},
            )
            if found.x is None:
                return False
            step = np.clip(step + unit * found.x, self.least, 1)
        return bool(self._after(step)[1].max() <= 0)


def _shortest_solution(B: Matrix) -> Callable[[np.ndarray], np.ndarray]:
    """The map r → Bᵀ(BBᵀ)⁻¹r, the shortest s with Bs = r. A shift allows dependent rows."""
    m, n = B.shape
    if isinstance(B, np.ndarray) or B.nnz > m * n / 20:
        B = B if isinstance(B, np.ndarray) else B.toarray()
        gram = B @ B.T if m <= n else B.T @ B
        gram[np.diag_indices_from(gram)] += LEAST_SQUARES_SHIFT * max(gram.max(initial=0), 1)
        factors = scipy.linalg.lu_factor(gram, overwrite_a=True, check_finite=False)
        solve = partial(scipy.linalg.lu_solve, factors, check_finite=False)
        return (lambda r: solve(r) @ B) if m <= n else (lambda r: solve(r @ B))
    from scipy.sparse.linalg import splu

    # One full column of B would make BBᵀ full, so the sparse equations keep s as an unknown.
    shift = LEAST_SQUARES_SHIFT**0.5
    system = sp.block_array([[shift * sp.eye_array(n), B.T], [B, -shift * sp.eye_array(m)]])
    lu = splu(system.tocsc())
    return lambda r: lu.solve(np.append(np.zeros(n), r))[:n]


def _stacked(parts: list[Matrix]) -> Matrix:
    return np.vstack(parts) if isinstance(parts[0], np.ndarray) else sp.vstack(parts, format="csr")

"""The dual active-set method, for a dense QP whose P is positive definite.

With P = LLᵀ and u = Lᵀx + L⁻¹c, the QP asks for the point of a polyhedron Nu ≤ b that is nearest
to the origin. The method starts at u = 0, and makes the most violated row active. On the way, an
active row whose multiplier falls to 0 is dropped. The multipliers stay ≥ 0 throughout, and the
dual objective rises at each step.

The normals of the active rows are held as a QR factorisation. A new row adds one column, and a
dropped row takes a few rotations, so no step factorises anything again.

It gives up on a singular P, on an infeasible problem and on dependent equalities. `walk.py` takes
all of those, and is the reference that this method is tested against.

Goldfarb and Idnani (1983), "A numerically stable dual method for solving strictly convex quadratic
programs".
"""

import math
import time

import numpy as np
from scipy.linalg import qr_delete
from scipy.linalg.lapack import dpotrf, dtrtrs

from svmqp.matrices import Matrices
from svmqp.tolerances import CLEAR_PIVOT, ROUNDING, SOLVE_ROUNDING


class ActiveRows:
    """The active `rows` of N with their multipliers. Their normals are the columns of QR."""

    def __init__(self, n: int) -> None:
        self.rows: list[int] = []
        self.Q, self.R = np.zeros((n, n), order="F"), np.zeros((n, n), order="F")
        self.multipliers = np.zeros(n)

    def split(self, normal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The coordinates of `normal` in Q, and the rest of it, which is orthogonal to Q."""
        Q = self.Q[:, : len(self.rows)]
        along = normal @ Q
        rest = normal - Q @ along
        if rest @ rest < 0.01:  # digits have cancelled, and a second pass restores them
            again = rest @ Q
            along, rest = along + again, rest - Q @ again
        return along, rest

    def solve(self, right: np.ndarray, transposed: bool = False) -> np.ndarray:
        """R⁻¹·right, or R⁻ᵀ·right."""
        if not self.rows:
            return right
        return dtrtrs(self.R[:, : len(self.rows)], right, trans=transposed)[0]

    def add(self, row: int, along: np.ndarray, rest: np.ndarray, multiplier: float) -> None:
        """Make a row active, given the two parts of its normal."""
        k, length = len(self.rows), math.sqrt(rest @ rest)
        self.Q[:, k], self.R[:k, k], self.R[k, k] = rest / length, along, length
        self.multipliers[k] = multiplier
        self.rows.append(row)

    def drop(self, place: int) -> None:
        """Remove the column at this place, and rotate R back into a triangle."""
        k = len(self.rows)
        if place < k - 1:
            # The rows of R above the place only lose an entry, so they are not rotated.
            Q, R = self.Q[:, place:k], self.R[place:k, place:k]
            Q, R = qr_delete(Q, R, 0, which="col", overwrite_qr=True, check_finite=False)
            self.R[:place, place : k - 1] = self.R[:place, place + 1 : k]
            self.Q[:, place : k - 1] = Q[:, : k - 1 - place]
            self.R[place : k - 1, place : k - 1] = R[: k - 1 - place]
            self.multipliers[place : k - 1] = self.multipliers[place + 1 : k]
        del self.rows[place]


def solve_definite(matrices: Matrices, deadline: float) -> tuple[np.ndarray, int] | None:
    """(x, λ, ν) in one vector and the number of steps, or None. The matrices are dense."""
    P, c, _, G, h, A, k = matrices
    L, fails = dpotrf(P, lower=True)
    if fails or not (L.diagonal() ** 2 > CLEAR_PIVOT * P.diagonal()).all():
        return None
    rows, right = (np.vstack([G, A]), np.concatenate([h, k])) if len(k) else (G, h)
    shift = dtrtrs(L, c, lower=True)[0]
    N = dtrtrs(L, rows.T, lower=True)[0].T if len(rows) else rows.copy()
    lengths = np.sqrt(np.einsum("ij,ij->i", N, N))
    lengths[lengths == 0] = 1
    N /= lengths[:, None]
    active = ActiveRows(len(c))
    steps = _nearest_point(N, right / lengths + N @ shift, len(h), active, deadline)
    if steps is None:
        return None

    # Solve the KKT equations of the active rows with the same factors, and then for the error.
    at, Q = active.rows, active.Q[:, : len(active.rows)]
    B, x, y = rows[at], np.zeros(len(c)), np.zeros(len(at))
    for _ in range(2):
        gradient = dtrtrs(L, P @ x + c + y @ B, lower=True)[0]
        pull = active.solve((B @ x - right[at]) / lengths[at], transposed=True) - gradient @ Q
        x -= dtrtrs(L, gradient + Q @ pull, lower=True, trans=True)[0]
        y += active.solve(pull) / lengths[at]
    multipliers = np.zeros(len(right))
    multipliers[at] = y
    excess = (rows @ x - right)[: len(h)]
    is_wrong = (excess > SOLVE_ROUNDING * (abs(G) @ abs(x) + abs(h))) | (multipliers[: len(h)] < 0)
    if is_wrong.any():
        return None
    return np.concatenate([x, multipliers]), steps


def _nearest_point(
    N: np.ndarray, b: np.ndarray, p: int, active: ActiveRows, deadline: float
) -> int | None:
    """Find the active rows of min ‖u‖², with Nu ≤ b in the first p rows and Nu = b in the rest."""
    u, q, noise = np.zeros(N.shape[1]), len(b) - p, ROUNDING * abs(b[:p])
    for row in range(p, p + q):  # an equality's multiplier has no sign, so it is never dropped
        along, rest = active.split(N[row])
        if not rest @ rest > CLEAR_PIVOT**2:
            return None
        u -= (N[row] @ u - b[row]) / (rest @ rest) * rest
        active.add(row, along, rest, 0.0)
    inequalities, room, steps = N[:p], b[:p] + noise, 0
    while p and steps < 10 * len(b) + 20 and time.perf_counter() < deadline:
        excess = inequalities @ u - room
        row, multiplier = int(excess.argmax()), 0.0
        if not excess[row] > ROUNDING * math.sqrt(u @ u):
            return steps
        while True:
            steps += 1
            along, rest = active.split(N[row])
            rates, multipliers = active.solve(along)[q:], active.multipliers[q : len(active.rows)]
            squared = rest @ rest
            full = (N[row] @ u - b[row]) / squared if squared > CLEAR_PIVOT**2 else math.inf
            # The ratio test: how far can the new multiplier rise before another falls to 0?
            ratios = np.where(rates > 0, multipliers / rates, math.inf)
            first = int(ratios.argmin()) if len(ratios) else 0
            length = min(full, ratios[first]) if len(ratios) else full
            if not length < math.inf:
                return None
            u -= length * rest
            multipliers -= length * rates
            multiplier += length
            if length == full:
                active.add(row, along, rest, multiplier)
                break
            active.drop(q + first)
    return None if p else steps

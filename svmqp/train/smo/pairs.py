"""Pair updates on a block of points, chosen by second-order information."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import daxpy

from svmqp.linalg import EPS


@dataclass(eq=False)
class Block:
    """The dual on some points, with all other multipliers held. It is changed in place.

    The unknowns are β = αy, in the box low ≤ β ≤ high. The gradient of W is tᵢ = yᵢ − w·φ(xᵢ),
    which is also the b that would put point i on its margin.
    """

    K: np.ndarray
    beta: np.ndarray
    t: np.ndarray
    low: np.ndarray
    high: np.ndarray


def update_pairs(block: Block, tol: float, max_steps: int) -> int:
    """Update pairs until none violates the KKT conditions by more than `tol`. Returns how many.

    p is the point with the largest t whose β can rise. Its partner q is the one with which W
    gains most, (t_p − t_q)² / 2(K_pp + K_qq − 2K_pq), as in Fan, Chen and Lin (2005).
    """
    K, diagonal = block.K, block.K.diagonal().copy()
    flat = EPS * max(abs(diagonal).max(), 1e-200)  # stands in for the curvature between duplicates
    # Two copies of t, in which an infinity hides the points that cannot move that way.
    rising = np.where(block.beta < block.high, block.t, -np.inf)
    falling = np.where(block.beta > block.low, block.t, np.inf)
    # Single entries are far quicker to reach in a list than in an array.
    beta, low, high = block.beta.tolist(), block.low.tolist(), block.high.tolist()
    weights: dict[int, np.ndarray] = {}
    work, size, steps = np.empty(len(K)), len(K), 0

    while steps < max_steps:
        p = int(rising.argmax())
        t_p, K_p = rising.item(p), K[p]
        if p not in weights:
            weights[p] = 1 / np.sqrt(np.maximum(diagonal - 2 * K_p + diagonal[p], flat))
        if t_p == -np.inf:
            break
        np.subtract(t_p, falling, work)
        work *= weights[p]
        q = int(work.argmax())
        rise = t_p - falling.item(q)
        if rise <= tol and not t_p - falling.item(falling.argmin()) > tol:
            break
        room_p, room_q = high[p] - beta[p], beta[q] - low[q]
        step = min(rise * weights[p].item(q) ** 2, room_p, room_q)
        beta[p] = high[p] if step == room_p else beta[p] + step
        beta[q] = low[q] if step == room_q else beta[q] - step

        np.subtract(K_p, K[q], work)
        daxpy(work, rising, size, -step)
        daxpy(work, falling, size, -step)
        falling[p], rising[q] = rising[p], falling[q]
        if step == room_p:
            rising[p] = -np.inf
        if step == room_q:
            falling[q] = np.inf
        steps += 1

    block.beta = np.array(beta)
    block.t = np.where(np.isfinite(rising), rising, falling)
    return steps

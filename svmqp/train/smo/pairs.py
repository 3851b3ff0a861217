"""Pair updates on a block of points, chosen by second-order information."""

import numpy as np
from scipy.linalg.blas import daxpy

from svmqp.linalg import EPS
from svmqp.train.smo.dual import Dual


def update_pairs(K: np.ndarray, dual: Dual, tol: float, max_steps: int) -> int:
    """Update pairs until none violates the KKT conditions by more than `tol`. Returns how many.

    p is the point with the largest t whose β can rise. Its partner q is the one with which W
    gains most, (t_p − t_q)² / 2(K_pp + K_qq − 2K_pq), as in Fan, Chen and Lin (2005).
    """
    diagonal = K.diagonal().copy()
    flat = EPS * max(abs(diagonal).max(), 1e-200)  # stands in for the curvature between duplicates
    rising, falling = dual.rising(), dual.falling()
    # Single entries are far quicker to reach in a list than in an array.
    beta, low, high = dual.beta.tolist(), dual.low.tolist(), dual.high.tolist()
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

    dual.beta = np.array(beta)
    dual.t = np.where(np.isfinite(rising), rising, falling)
    return steps

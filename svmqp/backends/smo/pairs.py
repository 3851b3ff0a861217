"""Pair updates on a block of points, chosen by second-order information.

Write β = αy and t = y − Kβ, which is the gradient of the dual objective W. Raising β_p and lowering
β_q by the same step s keeps Σβ = 0. Along that line W is a parabola, with its top at s = (t_p −
t_q) / (K_pp + K_qq − 2K_pq). The step is clipped so that both stay within their bounds.
"""

import numpy as np
from scipy.linalg.blas import daxpy

from svmqp.backends.smo.dual import Dual
from svmqp.linalg import EPS


def update_pairs(
    K: np.ndarray, dual: Dual, tol: float, max_steps: int, patience: int
) -> tuple[int, bool]:
    """Update pairs. Returns how many, and whether none now violates the KKT conditions by `tol`.

    p is the point with the largest t whose β can rise. Its partner q is the one with which W
    gains most, (t_p − t_q)² / 2(K_pp + K_qq − 2K_pq), as in Fan, Chen and Lin (2005).

    It also stops after `patience` updates in a row in which no point reached or left a bound.
    """
    half = K.diagonal() / 2
    flat = np.full(len(K), EPS * max(abs(half).max(), 1e-200))  # the curvature between duplicates
    rising, falling = dual.rising(), dual.falling()
    # Single entries are far quicker to reach in a list than in an array.
    beta, low, high = dual.beta.tolist(), dual.low.tolist(), dual.high.tolist()
    distances: dict[int, np.ndarray] = {}  # ‖φ(x_p) − φ(x_q)‖ / √2, for each q
    work, size, steps, stop, solved = np.empty(len(K)), len(K), 0, patience, False

    while steps < stop and steps < max_steps:
        p = int(rising.argmax())
        t_p, K_p = rising.item(p), K[p]
        if solved := t_p == -np.inf:
            break
        if (distance := distances.get(p)) is None:
            distance = distances[p] = half - K_p
            distance += half.item(p)
            np.sqrt(np.maximum(distance, flat, out=distance), distance)
        np.subtract(t_p, falling, work)
        work /= distance
        q = int(work.argmax())
        t_q = falling.item(q)
        if solved := t_p - t_q <= tol and not t_p - falling.item(falling.argmin()) > tol:
            break
        room_p, room_q = high[p] - beta[p], beta[q] - low[q]
        step = min((t_p - t_q) / (2 * distance.item(q) ** 2), room_p, room_q)
        steps += 1
        if beta[p] == low[p] or beta[q] == high[q]:
            falling[p], rising[q], stop = t_p, t_q, steps + patience
        beta[p] += step
        beta[q] -= step
        if step == room_p:
            beta[p], rising[p], stop = high[p], -np.inf, steps + patience
        if step == room_q:
            beta[q], falling[q], stop = low[q], np.inf, steps + patience
        np.subtract(K_p, K[q], work)
        daxpy(work, rising, size, -step)
        daxpy(work, falling, size, -step)

    dual.beta = np.array(beta)
    dual.t = np.where(np.isfinite(rising), rising, falling)
    return steps, solved

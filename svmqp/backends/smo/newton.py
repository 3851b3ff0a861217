"""A Newton step on the free set, which does in one solve what takes thousands of pair updates.

On the free points W is the quadratic tᵀd − ½dᵀKd in the change d of β, with Σd = 0. Centring K and
t removes that constraint. A small ridge stands in for the curvature that duplicates and low-rank
kernels lack: it shortens a step, and never moves the optimum, where the centred t is 0.
"""

from functools import reduce

import numpy as np
from scipy.linalg.blas import dtrsv
from scipy.linalg.lapack import dpotrf

from svmqp.arrays import slices
from svmqp.backends.smo.dual import Dual
from svmqp.linalg import EPS

# After this many points have reached a bound, a new factorisation is cheaper and more accurate.
MAX_BLOCKED = 200


def newton_step(K: np.ndarray, dual: Dual, ridge: float) -> None:
    """Move the free β towards their optimum, unless that would lower W."""
    free = dual.free().nonzero()[0]
    if len(free) < 2 or (L := _factor(K, free, ridge)) is None:
        return
    face, parts = dual.part(free), slices(len(free), 2**16 // len(K) + 1)
    for _ in range(2):  # the second round corrects the ridge and the rounding of the first
        beta, blocked = _walk(L, face)
        change = beta - face.beta
        pull = reduce(np.add, (change[part] @ K.take(free[part], axis=0) for part in parts))
        gain = change @ (_centred(face.t) - pull[free] / 2)
        if not gain > 0:
            return
        dual.beta[free] = beta
        dual.t -= pull
        if blocked:
            return
        face.beta, face.t = beta, dual.t[free]


def _factor(K: np.ndarray, free: np.ndarray, ridge: float) -> np.ndarray | None:
    """The Cholesky factor of the centred K[free, free] plus a ridge. None if indefinite."""
    n = len(free)
    for growth in (1, 1e2, 1e4, 1e6, 1e8):  # an indefinite kernel needs a larger ridge
        H = np.empty((n, n))
        for part in slices(n, 64):
            K.take(free[part, None] * len(K) + free, out=H[part], mode="clip")
        means = H.sum(axis=1) / n
        size = abs(H.diagonal()).max() + abs(means).max()
        # Centring leaves no curvature along (1, …, 1). The last term puts some back.
        shift = means - (means.sum() + size) / (2 * n)
        H -= shift
        H -= shift[:, None]
        H.flat[:: n + 1] += growth * max(ridge, 4 * n * EPS * size)
        L, failed = dpotrf(H.T, lower=True, overwrite_a=True, clean=False)
        if not failed:
            return L
    return None


def _centred(x: np.ndarray) -> np.ndarray:
    return x - x.sum() / len(x)


def _walk(L: np.ndarray, face: Dual) -> tuple[np.ndarray, int]:
    """β at the end of the Newton path through the box, and how many points were blocked on it.

    Where point j reaches a bound it is held there. With P the inverse of the Hessian on the points
    that still move, that turns P into P − uuᵀ for u = Peⱼ / √Pⱼⱼ, with no new factorisation.
    """

    def solve(right: np.ndarray) -> np.ndarray:
        return _centred(dtrsv(L, dtrsv(L, _centred(right), lower=1), lower=1, trans=1))

    d, n = solve(face.t), len(L)
    if ((face.low < (end := face.beta + d)) & (end < face.high)).all():
        return end, 0
    beta, moving = face.beta.copy(), np.ones(n, dtype=bool)
    U = np.empty((min(n - 1, MAX_BLOCKED), n))
    blocked = 0
    while blocked < len(U):
        bounds = np.where(d > 0, face.high, face.low)
        limits = np.divide(bounds - beta, d, out=np.full(n, np.inf), where=d != 0)
        j = limits.argmin()
        reach = max(limits[j], 0.0)
        if reach >= 1:
            beta += d
            break
        beta += reach * d
        beta[j], moving[j] = bounds[j], False
        unit = np.zeros(n)
        unit[j] = 1
        column = solve(unit) - U[:blocked, j] @ U[:blocked]
        if not column[j] > 0:  # rounding has used up the factor
            return beta.clip(face.low, face.high), blocked + 1
        d = (1 - reach) * (d - d[j] / column[j] * column) * moving
        d -= moving * (d.sum() / (n - blocked - 1))
        U[blocked] = column / np.sqrt(column[j])
        blocked += 1
    return beta.clip(face.low, face.high), blocked

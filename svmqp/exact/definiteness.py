"""Whether a symmetric integer matrix is positive semidefinite, decided exactly.

H is semidefinite when uᵀHu ≥ 0 for every u. One u with uᵀHu < 0 proves that it is not. To prove
that it is, find an invertible T for which THTᵀ is diagonally dominant, or eliminate one variable at
a time: H is semidefinite when each pivot is positive and what is left at the end is zero.
"""

from collections.abc import Iterator
from decimal import Context, Decimal, localcontext

import numpy as np

from svmqp.exact.clock import Clock
from svmqp.exact.lifting import solve_nonsingular

# The digits of the trial factorisation: enough to see through the rounding of float64 twice over.
_DIGITS = 57
# Up to this many rows, elimination is quicker than that trial.
_FEW_ROWS = 12


def negative_direction(H: np.ndarray, clock: Clock) -> np.ndarray | None:
    """Integers u with uᵀHu < 0, or None if the symmetric integer matrix H is semidefinite."""
    if len(used := np.flatnonzero(H.any(axis=1))) < len(H):
        if (part := negative_direction(H[np.ix_(used, used)], clock)) is None:
            return None
        u = np.zeros(len(H), dtype=object)
        u[used] = part
        return u
    if np.all(2 * H.diagonal() >= abs(H).sum(axis=1)):  # Gershgorin's discs are all on the right
        return None
    if len(H) <= _FEW_ROWS:
        return _eliminate(H, clock)
    # A factorisation in long decimals settles most matrices, and integers check what it says.
    with localcontext(Context(prec=_DIGITS)):
        L, order, rest = _cholesky(H, clock)
        rank = L.shape[1]
        if rank == len(H) and _proves_definite(H[np.ix_(order, order)], L, clock):
            return None
        for tail in _suspects(rest):
            u = _back_substituted(L, tail)[np.argsort(order)]
            if u @ H @ u < 0:
                return u
    return _eliminate(H, clock)


def _cholesky(H: np.ndarray, clock: Clock) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """L, the order of the rows, and the block that is left once no pivot is clearly positive."""
    M, order, k = H * Decimal(1), np.arange(len(H)), 0
    noise = abs(M).max() * Decimal(10) ** (20 - _DIGITS)
    while k < len(M) and M.diagonal()[k:].max() > noise and M.diagonal()[k:].min() > -noise:
        clock.check()
        swap = [k, k + int(M.diagonal()[k:].argmax())]
        M[swap], order[swap] = M[swap[::-1]], order[swap[::-1]]
        M[:, swap] = M[:, swap[::-1]]
        M[k:, k] /= M[k, k].sqrt()
        M[k + 1 :, k + 1 :] -= np.outer(M[k + 1 :, k], M[k + 1 :, k])
        k += 1
    return np.tril(M[:, :k]), order, M[k:, k:]


def _proves_definite(H: np.ndarray, L: np.ndarray, clock: Clock) -> bool:
    """Whether THTᵀ is strictly diagonally dominant, for T near a multiple of L⁻¹."""
    T = np.zeros_like(L)
    for i in range(len(L)):
        clock.check()
        T[i, i] = 1 / L[i, i]
        T[i, :i] = -(L[i, :i] @ T[:i, :i]) * T[i, i]
    T, rows = _to_integers(T), []
    for i, row in enumerate(T):
        clock.check()
        rows.append(T @ (row[: i + 1] @ H[: i + 1]))
    return all(2 * row[i] > abs(row).sum() for i, row in enumerate(rows))


def _suspects(S: np.ndarray) -> Iterator[np.ndarray]:
    """Vectors of which one has zᵀSz < 0, if S has no positive diagonal entry and is not 0."""
    if S.size:
        identity = np.eye(len(S), dtype=int).astype(object)
        yield identity[S.diagonal().argmin()]
        i, j = np.unravel_index(abs(S).argmax(), S.shape)
        yield identity[i] - identity[j] * (1 if S[i, j] > 0 else -1)


def _back_substituted(L: np.ndarray, tail: np.ndarray) -> np.ndarray:
    """Integers in proportion to the u that ends in `tail` and has Lᵀu = 0."""
    u = np.concatenate([np.zeros(L.shape[1], dtype=object), tail])
    for k in reversed(range(L.shape[1])):
        u[k] = -(L[k + 1 :, k] @ u[k + 1 :]) / L[k, k]
    return _to_integers(u)


def _to_integers(values: np.ndarray) -> np.ndarray:
    scale = Decimal(10) ** 40 / (abs(values).max() or 1)
    return np.frompyfunc(int, 1, 1)(values * scale)


def _eliminate(H: np.ndarray, clock: Clock) -> np.ndarray | None:
    """Bareiss's elimination, in which S is always a positive multiple of the Schur complement."""
    S, rows, previous = H, np.arange(len(H)), 1
    pivots: list[int] = []
    while S.any():
        clock.check()
        if S.diagonal().min() < 0 or S.diagonal().max() == 0:
            tail = next(z for z in _suspects(S) if z @ S @ z < 0)
            right = -H[pivots][:, rows] @ tail
            head = solve_nonsingular(H[pivots][:, pivots], right, clock)
            u = np.zeros(len(H), dtype=object)
            u[pivots], u[rows] = head.integers, tail * head.denominator
            return u
        k = int(np.flatnonzero(S.diagonal())[0])
        others = np.arange(len(S)) != k
        pivot, column = S[k, k], S[others, k]
        S = S[np.ix_(others, others)]
        for i in range(len(S)):
            clock.check()
            S[i, i:] = S[i:, i] = (pivot * S[i, i:] - column[i] * column[i:]) // previous
        pivots.append(rows[k])
        rows, previous = rows[others], pivot
    return None

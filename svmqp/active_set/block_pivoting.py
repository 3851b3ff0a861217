"""Block principal pivoting, for small QPs (Júdice and Pires, 1994).

Each round switches every row with a wrong sign at once, and solves the KKT equations again. It
usually ends in a few rounds. Nothing guarantees that, so another method takes over if it does not.
"""

import numpy as np
from scipy.linalg.lapack import dgesv

from svmqp.matrices import Matrices
from svmqp.tolerances import CLEAR_PIVOT

_ROUNDS = 16


def solve_by_blocks(matrices: Matrices) -> tuple[np.ndarray, int] | None:
    """(x, λ, ν) in one vector and the number of rounds, or None. The matrices are dense."""
    P, c, _, G, h, A, k = matrices
    n, p, size = len(c), len(h), len(c) + len(h) + len(k)
    M = np.zeros((size, size))
    M[:n, :n], M[n : n + p, :n], M[n + p :, :n] = P, G, A
    M[:n, n:] = M[n:, :n].T
    right, kept = np.concatenate([-c, h, k]), np.ones(size, bool)
    active, vacancies = kept[n : n + p], n - len(k)
    active[:] = False
    for count in range(1, _ROUNDS + 1):
        basis = kept.nonzero()[0]
        block = M.take(basis, 0).take(basis, 1)
        lu, _, solution, singular = dgesv(block, right.take(basis))
        if singular:
            return None
        z = np.zeros(size)
        z[basis] = solution
        excess = G @ z[:n] - h
        excess[active] = 0
        leaving, entering = z[n : n + p] < 0, (excess > 0).nonzero()[0]
        if len(entering) == 0 and not leaving.any():
            pivots = abs(lu.diagonal())
            return (z, count) if pivots.min() > CLEAR_PIVOT * pivots.max() else None
        active[leaving] = False
        # More active rows than variables cannot be independent, so the worst come first.
        room = (vacancies - np.count_nonzero(active) + 1) // 2
        if len(entering) > room:
            if room <= 0:
                return None
            entering = entering[excess[entering].argsort()[-room:]]
        active[entering] = True
    return None

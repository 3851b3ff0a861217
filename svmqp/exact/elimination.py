"""Row reduction in integers, by Bareiss's rule (1968): every division is exact.

Gaussian elimination in fractions needs a greatest common divisor for every entry. Bareiss replaces
hᵢⱼ by (p hᵢⱼ − hᵢₖhₖⱼ) / q, where p is this pivot and q is the one before it. Each entry is then a
determinant of a part of H, so it is an integer and its length grows only linearly.
"""

import numpy as np

from svmqp.exact.clock import Clock
from svmqp.exact.scaled import Scaled


def reduce_rows(H: np.ndarray, clock: Clock) -> tuple[Scaled, list[int]]:
    """The reduced row echelon form of an integer matrix, without its zero rows, and its pivots.

    >>> form, pivots = reduce_rows(np.array([[2, 1, 1], [4, 2, 0]], dtype=object), Clock(1))
    >>> (form.integers / form.denominator).tolist(), pivots
    ([[1.0, 0.5, 0.0], [0.0, 0.0, 1.0]], [0, 2])
    """
    rows, previous = H.tolist(), 1
    pivots: list[int] = []
    for j in range(H.shape[1]):
        rank = len(pivots)
        found = next((i for i in range(rank, len(rows)) if rows[i][j]), None)
        if found is None:
            continue
        lead, rows[found] = rows[found], rows[rank]
        rows[rank] = lead = lead if lead[j] > 0 else [-entry for entry in lead]
        pivot = lead[j]
        for i, row in enumerate(rows):
            if i != rank and ((factor := row[j]) or pivot != previous):
                clock.check()
                pairs = zip(row, lead, strict=True)
                rows[i] = [(pivot * a - factor * b) // previous for a, b in pairs]
        previous = pivot
        pivots.append(j)
    reduced = np.array(rows[: len(pivots)], dtype=object).reshape(len(pivots), H.shape[1])
    return Scaled(reduced, previous), pivots

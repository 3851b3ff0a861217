"""What linear inequalities imply, and their projections. A row r means r·(v, 1) ≤ 0."""

from typing import Any

import numpy as np

from svmqp.grading.deadline import Undecided
from svmqp.grading.equivalence.arithmetic import ExactArithmetic

MAX_PROJECTED_ROWS = 300


def linear(row: np.ndarray) -> np.ndarray:
    """An affine function, as the matrix of a quadratic one."""
    Q = np.full((len(row), len(row)), 0 * row[0], row.dtype)
    Q[-1], Q[:, -1] = row, row
    Q[-1, -1] = 2 * row[-1]
    return Q


def normalised(rows: np.ndarray) -> np.ndarray:
    """Each row once, with a largest entry of 1, and without those that hold for every v."""
    rows = rows[(rows[:, :-1] != 0).any(axis=1) | (rows[:, -1] > 0)]
    if len(rows) == 0:
        return rows
    used = rows != 0  # most entries are 0, and Fractions are slow
    rows, keys = rows.copy(), {}
    for i, (row, at) in enumerate(zip(rows, used, strict=True)):
        if (size := abs(row[at]).max()) != 1:
            row[at] = row[at] / size
        keys[at.tobytes(), *row[at]] = i
    return rows[list(keys.values())]


def implied(arithmetic: ExactArithmetic, rows: np.ndarray, others: np.ndarray) -> bool:
    """Whether every point that satisfies the `rows` satisfies the `others` too."""
    rows = normalised(rows)
    used = rows != 0
    for other in normalised(others):
        alike = rows[(used == (other != 0)).all(axis=1)]
        if any(not arithmetic.sum(row, -other).any() for row in alike):
            continue
        if arithmetic.minimum(linear(-other), rows)[0] < 0:
            return False
    return True


def has_interior(arithmetic: ExactArithmetic, rows: np.ndarray) -> bool:
    """Whether some point satisfies every row strictly. Rows that are constant only have to hold."""
    rows = normalised(rows)
    if len(rows) == 0:
        return True
    if not (rows[:, :-1] != 0).any(axis=1).all():
        return False
    form, pivots = arithmetic.echelon(rows[:, :-1])
    rows = rows[:, [*pivots, -1]]  # the other columns are combinations of these
    if len(form) == 1:
        ends, is_upper = -rows[:, 1] / rows[:, 0], rows[:, 0] > 0
        if is_upper.all() or not is_upper.any():
            return True
        return bool(arithmetic.sum(ends[is_upper].min(), -ends[~is_upper].max()) > 0)
    least = deepest_point(arithmetic, rows)[0]
    return bool(least < 0 and not arithmetic.agree(1 + least, 1))


def deepest_point(arithmetic: ExactArithmetic, rows: np.ndarray) -> tuple[Any, np.ndarray]:
    """The least s ≥ −1 such that no row is above s at some v, and that v."""
    rows, s = normalised(rows), arithmetic.array([0] * (rows.shape[1] - 1) + [1, 0])
    lifted = np.insert(rows, -1, -s[-2], axis=1)
    least, point = arithmetic.minimum(linear(s), np.vstack([lifted, -s - np.roll(s, 1)]))
    assert point is not None
    return least, point[:-2]


def stated_plane(arithmetic: ExactArithmetic, rows: np.ndarray) -> np.ndarray | None:
    """T such that (v, 1) = T(t, 1) solves the equalities, which are the pairs of opposite rows."""
    opposite = {tuple(-row) for row in rows}
    return arithmetic.solutions(rows[[tuple(row) in opposite for row in rows]])


def affine_hull(arithmetic: ExactArithmetic, rows: np.ndarray) -> np.ndarray | None:
    """T such that (v, 1) = T(t, 1) is the smallest plane around the set. None if it is empty."""
    T = stated_plane(arithmetic, rows := normalised(rows))
    if T is None or has_interior(arithmetic, arithmetic.product(rows, T)):
        return T
    least = [arithmetic.minimum(linear(row), rows)[0] for row in rows]
    if least[0] == np.inf:
        return None
    return arithmetic.solutions(rows[[value >= 0 for value in least]])


def projected(arithmetic: ExactArithmetic, rows: np.ndarray, columns: list[int]) -> np.ndarray:
    """The rows that hold where some values of these columns satisfy all rows (Fourier–Motzkin)."""
    for j in columns:
        above, below = rows[rows[:, j] > 0], rows[rows[:, j] < 0]
        if len(above) * len(below) > len(above) + len(below) + MAX_PROJECTED_ROWS:
            raise Undecided("Without their helper variables, the constraints are too many.")
        sums = [arithmetic.sum(up / up[j], -down / down[j]) for up in above for down in below]
        rows = normalised(np.vstack([rows[rows[:, j] == 0], *sums]))
    return rows

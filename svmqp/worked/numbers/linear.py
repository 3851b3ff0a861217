"""Linear equations and inequalities in Fractions. Each is a row with its constant last."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from svmqp.errors import InfeasibleError
from svmqp.exact import solve_qp
from svmqp.exact.clock import Clock
from svmqp.exact.elimination import reduce_rows
from svmqp.exact.scaled import ZERO, Scaled
from svmqp.qp.problem import ConvexQP
from svmqp.solving.exact import EXERCISE_SECONDS

Rows = Sequence[np.ndarray]


def at(row: np.ndarray, z: np.ndarray) -> Fraction:
    """The value of a row where the unknowns are z."""
    return sum((c * z[j] for j, c in enumerate(row[:-1]) if c), row[-1])


def identity(size: int) -> np.ndarray:
    """The rows that are each of so many unknowns, and then the row that is 1."""
    return np.where(np.eye(size + 1, dtype=bool), np.array(Fraction(1)), np.array(ZERO))


def involved(row: np.ndarray) -> list[int]:
    """The unknowns that a row has."""
    return np.flatnonzero(row[:-1]).tolist()


def solve_for(j: int, row: np.ndarray, known: np.ndarray) -> None:
    """Solve row = 0 for the unknown j. Its row in `known` begins as that of `identity`."""
    used = np.flatnonzero(row)  # fractions are slow, and most entries are 0
    known[j, used] -= row[used] / row[j]


def reduced(rows: Rows) -> dict[int, np.ndarray]:
    """The reduced row echelon form, with each row under its pivot."""
    if not len(rows):
        return {}
    form, pivots = reduce_rows(Scaled.of(np.array(rows)).integers, Clock(EXERCISE_SECONDS))
    found = (Scaled(row, form.denominator).fractions() for row in form.integers)
    return {j: np.array(row, dtype=object) for j, row in zip(pivots, found, strict=True)}


def general_solution(rows: Rows, size: int) -> tuple[np.ndarray, list[int]] | None:
    """Each unknown as a row in those that rows = 0 leaves free, and which these are.

    It is None if the equations contradict each other.
    """
    general, pivots = identity(size), reduced(rows)
    if size in pivots:
        return None
    for j, row in pivots.items():
        solve_for(j, row, general)
    return general, [j for j in range(size) if j not in pivots]


def feasible_point(zero: Rows, nonnegative: Rows) -> np.ndarray | None:
    """The z of least norm at which these rows are 0 and those are ≥ 0, or None."""
    size = len([*zero, *nonnegative][0]) - 1
    A, G = (np.array(rows, object).reshape(-1, size + 1) + ZERO for rows in (zero, nonnegative))
    qp = ConvexQP(P=np.eye(size), G=-G[:, :-1], h=G[:, -1], A=A[:, :-1], k=-A[:, -1])
    try:
        return np.array(solve_qp(qp, time_limit=EXERCISE_SECONDS).x, dtype=object)
    except InfeasibleError:
        return None

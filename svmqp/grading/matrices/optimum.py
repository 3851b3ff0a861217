"""Whether matrices that agree entry by entry also agree in their optimum.

Where large terms cancel, as the years 2020 and 2021 do in a Gram matrix, the whole problem can lie
in digits that are below the tolerance.
"""

from contextlib import suppress

import numpy as np

from svmqp.backends.solve import solve_qp
from svmqp.errors import (
    InfeasibleError,
    InputError,
    NotConvexError,
    SolverError,
    SvmqpError,
    UnboundedError,
)
from svmqp.exact import solve as exact
from svmqp.grading.equivalence.arithmetic import simple_fractions
from svmqp.grading.matrices.comparison import MatrixComparison
from svmqp.grading.matrices.rows import Rows
from svmqp.qp.problem import QP
from svmqp.tolerances import LEAST_SHARE, NEGLIGIBLE, REORDERED_SUM, UNDERFLOW

_MOST_SOLVED = 500
_MOST_SOLVED_EXACTLY = 60


def effect_on_optimum(comparison: MatrixComparison) -> float:
    """The relative change that the differences make to the optimum, beyond rounding."""
    right, given = comparison.expected.matrices, comparison.given_P
    assert given is not None and comparison.c and comparison.G is not None
    assert comparison.A is not None
    P, c = (given + given.T) / (2 * comparison.multiple), comparison.c.given / comparison.multiple
    try:
        x = _optimum(QP(**right._asdict()))
    except SvmqpError:  # there is nothing to compare with
        return 0.0

    def objective(point: np.ndarray) -> float:
        return 0.5 * point @ (right.P @ point) + right.c @ point

    size = abs(0.5 * x @ (right.P @ x)) + abs(right.c @ x) or np.inf
    change = 0.5 * x @ ((P - right.P) @ x) + (c - right.c) @ x
    noise = 0.5 * REORDERED_SUM * abs(x) @ (abs(right.P).multiply(P != right.P) @ abs(x))
    changes = [(abs(change) - noise) / size]
    if len(x) > _MOST_SOLVED:
        return max(0.0, *changes)
    (G, h), (A, k) = comparison.G.sides(), comparison.A.sides()
    try:
        theirs = _optimum(QP(P=P, c=c, G=G, h=h, A=A, k=k))
    except (InfeasibleError, UnboundedError):
        return np.inf
    except (NotConvexError, SolverError):  # rounding often leaves a singular P indefinite
        return max(0.0, *changes)
    noise = REORDERED_SUM * sum(abs(point) @ (abs(right.P) @ abs(point)) for point in (x, theirs))
    changes.append((abs(objective(theirs) - objective(x)) - noise) / size)
    changes.append(_excess(comparison.expected_G, theirs).max(initial=0))
    changes.append(abs(_excess(comparison.expected_A, theirs)).max(initial=0))
    return max(0.0, *changes)


def _optimum(qp: QP) -> np.ndarray:
    """An optimal x. Fractions see what cancels, but they need numbers that were not rounded."""
    if len(qp.c) <= _MOST_SOLVED_EXACTLY and simple_fractions(qp.P) is not None:
        with suppress(NotConvexError, InputError):
            return np.array(exact.solve_qp(qp).x, dtype=float)
    return solve_qp(qp).x


def _excess(rows: Rows, x: np.ndarray) -> np.ndarray:
    """By how much x violates each row, against its constant, which large terms cannot inflate."""
    left, right = rows.sides()
    terms = abs(left) @ (abs(x) + LEAST_SHARE * abs(x).max())
    return (left @ x - right) / np.maximum(
        abs(right), np.clip(1.0, NEGLIGIBLE * terms, terms) + UNDERFLOW
    )

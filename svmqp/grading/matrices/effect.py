"""Whether matrices that agree entry by entry also agree in their optimum.

Where large terms cancel, as the years 2020 and 2021 do in a Gram matrix, the whole problem can lie
in digits that are below the tolerance.
"""

import numpy as np

from svmqp.errors import InfeasibleError, NotConvexError, SolverError, SvmqpError, UnboundedError
from svmqp.grading.matrices.comparison import Comparison
from svmqp.grading.matrices.rows import Rows
from svmqp.grading.qp.key import one_optimum
from svmqp.linalg import EPS
from svmqp.qp.problem import QP

# Entries that differ by less than this were only computed in another order.
ROUNDING = 8 * EPS

_MOST_SOLVED = 500


def effect_on_optimum(comparison: Comparison) -> float:
    """The relative change that the differences make to the optimum, beyond rounding."""
    right, given = comparison.expected.matrices, comparison.given_P
    assert given is not None and comparison.c and comparison.G is not None
    assert comparison.A is not None
    P, c = (given + given.T) / (2 * comparison.multiple), comparison.c.given / comparison.multiple
    try:
        x = comparison.optimum()
    except SvmqpError:  # there is nothing to compare with
        return 0.0

    def objective(point: np.ndarray) -> float:
        return 0.5 * point @ (right.P @ point) + right.c @ point

    size = abs(0.5 * x @ (right.P @ x)) + abs(right.c @ x) or np.inf
    change = 0.5 * x @ ((P - right.P) @ x) + (c - right.c) @ x
    noise = 0.5 * ROUNDING * abs(x) @ (abs(right.P).multiply(P != right.P) @ abs(x))
    changes = [(abs(change) - noise) / size]
    if len(x) > _MOST_SOLVED:
        return max(0.0, *changes)
    (G, h), (A, k) = comparison.G.sides(), comparison.A.sides()
    try:
        theirs = one_optimum(QP(P=P, c=c, G=G, h=h, A=A, k=k))[: len(x)]
    except (InfeasibleError, UnboundedError):
        return np.inf
    except (NotConvexError, SolverError):  # rounding often leaves a singular P indefinite
        return max(0.0, *changes)
    noise = ROUNDING * sum(abs(point) @ (abs(right.P) @ abs(point)) for point in (x, theirs))
    changes.append((abs(objective(theirs) - objective(x)) - noise) / size)
    changes.append(_excess(comparison.expected_G, theirs).max(initial=0))
    changes.append(abs(_excess(comparison.expected_A, theirs)).max(initial=0))
    return max(0.0, *changes)


def _excess(rows: Rows, x: np.ndarray) -> np.ndarray:
    """By how much x breaks each row, against its constant, which large terms cannot inflate."""
    left, right = rows.sides()
    terms = abs(left) @ (abs(x) + 1e-3 * abs(x).max())
    return (left @ x - right) / np.maximum(abs(right), np.clip(1.0, 1e-9 * terms, terms) + 1e-300)

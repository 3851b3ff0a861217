"""The arithmetic, the feasible point and the working set that `active_set_steps` starts from."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, as_fractions
from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.exact.solve import feasible_start, require_convex
from svmqp.matrices import Matrices
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP, as_point, exact_matrices, has_fractions
from svmqp.solving.solve import solve
from svmqp.train.active_set.arithmetic import Arithmetic, InFloats, InFractions

MAX_VARIABLES = 200
MAX_ROWS = 2_000


def prepare(
    problem: Problem, start: Any, working_set: Sequence[int] | None
) -> tuple[Arithmetic, np.ndarray, list[int]]:
    """The arithmetic, x and W, or an error that says why there is no such start."""
    qp = problem.primal()
    n, rows = len(qp.c), len(qp.h) + len(qp.k)
    if n > MAX_VARIABLES or rows > MAX_ROWS:
        raise InputError(
            f"active_set_steps is limited to {MAX_VARIABLES} variables and {MAX_ROWS:,} "
            f"constraints, and this QP has {n:,} and {rows:,}. Use solve(qp, 'active-set')."
        )
    x = np.zeros(n) if start is None else as_finite(as_point(qp, start), "start")
    arithmetic: Arithmetic
    if has_fractions(qp) and not problem.is_rounded:
        arithmetic = InFractions(exact_matrices(qp))
        require_convex(arithmetic.matrices, arithmetic.clock)
        x = as_fractions(x if start is None else np.array(start, dtype=object)).ravel()
    else:
        P, c, d, G, h, A, k = qp.sparse
        arithmetic = InFloats(Matrices(P.toarray(), c, d, G.toarray(), h, A.toarray(), k))
    _, _, _, G, h, A, k = arithmetic.matrices
    broken = np.append(_excess(arithmetic, G, x, h) > 0, _excess(arithmetic, A, x, k) != 0)
    if broken.any() and start is not None:
        names = qp.inequality_names + qp.equality_names
        raise InputError(
            f"start violates {listing('row', [repr(names[i]) for i in np.flatnonzero(broken)])}. "
            "Give a feasible point, with Fractions for such numbers as 1/3, or leave start out."
        )
    if broken.any() and isinstance(arithmetic, InFractions):
        x = feasible_start(qp, arithmetic.clock)
    elif broken.any():
        named: Any = {"inequality_names": qp.inequality_names, "equality_names": qp.equality_names}
        x = solve(QP(P=np.eye(n), G=G, h=h, A=A, k=k, **named), "active-set").x
    return arithmetic, x, _working_set(arithmetic, x, working_set)


def _excess(arithmetic: Arithmetic, M: np.ndarray, x: np.ndarray, right: np.ndarray) -> np.ndarray:
    return arithmetic.rates(np.column_stack([M, -right]), np.append(x, 1))


def _working_set(arithmetic: Arithmetic, x: np.ndarray, given: Sequence[int] | None) -> list[int]:
    _, _, _, G, h, A, _ = arithmetic.matrices
    active = np.flatnonzero(arithmetic.times(G, x, plus=-h) >= 0).tolist()
    if given is not None:
        if not np.iterable(given) or not all(isinstance(i, Integral) for i in given):
            raise InputError("working_set is not a list of rows of G. Write it as [0, 2].")
        if idle := [int(i) for i in given if i not in active]:
            raise InputError(
                f"working_set has {listing('row', idle)}, and the rows that are active at the "
                f"start are {active}. Choose among those. These are indices, from 0."
            )
    W: list[int] = []
    free = arithmetic.null_space(A).shape[1]
    for i in active if given is None else sorted(set(map(int, given))):
        if len(W) < free and arithmetic.null_space(np.vstack([G[[*W, i]], A])).shape[1] < (
            free - len(W)
        ):
            W.append(i)
        elif given is not None:
            raise InputError(f"The row with index {i} depends on the others. Leave it out.")
    return W

"""The primal active-set method (Nocedal and Wright, Numerical Optimization, algorithm 16.3)."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from svmqp.arrays import ArrayLike
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.train.active_set.arithmetic import Arithmetic
from svmqp.train.active_set.record import ActiveSetStep, Recorder
from svmqp.train.active_set.start import prepare


def active_set_steps(
    problem: ProblemLike, start: ArrayLike | None = None, working_set: Sequence[int] | None = None
) -> Iterator[ActiveSetStep]:
    """Go from a feasible point to the optimum of any `problem`. Yields each step.

    The working set W holds the rows of Gx ≤ h that are treated as equalities. With g = Px + c,
    each step finds the direction p that minimises ½pᵀPp + gᵀp subject to G_W p = 0 and Ap = 0.

    - If p ≠ 0, x moves along p. A row that blocks it on the way joins W.
    - If p = 0, the multipliers solve g + G_Wᵀλ + Aᵀν = 0. The row with the most negative λ leaves
      W. If none is negative, x is optimal.

    It cannot cycle. The objective falls whenever x moves, and while x is stuck at a degenerate
    vertex, the row that joins or leaves is the first that may (Bland, 1977).

    `start` is by default 0, or a feasible point if 0 is not one. `working_set` holds indices of
    rows of G, from 0. By default it is the rows that are active at the start, as far as they are
    independent. The steps are in Fractions if the problem was typed with rational numbers, has only
    whole numbers, or has a Fraction or a Decimal. Otherwise they are in floats, and SolverError is
    raised if the last one fails its check. If no row blocks a direction without curvature,
    UnboundedError is.

    >>> from svmqp import QP
    >>> qp = QP(P=[[2, 0], [0, 2]], c=[-2, -5], G=[[-1, 2], [1, 2], [1, -2]], h=[2, 6, 2], lb=0)
    >>> for step in active_set_steps(qp, start=[2, 0]):
    ...     print(*step.x, step.working_set, step.blocking, step.dropped)
    2 0 (2, 4) None 2
    2 0 (4,) None None
    1 0 (4,) None 4
    1 0 () 0 None
    1 3/2 (0,) None None
    7/5 17/10 (0,) None None
    """
    problem = as_problem(problem)
    arithmetic, x, W = prepare(problem, start, working_set)
    P, c, _, G, h, A, _ = arithmetic.matrices
    record, stuck = Recorder(problem, arithmetic), False
    while True:
        g, rows = arithmetic.times(P, x, plus=c), np.vstack([G[W], A])
        p, longest = direction(arithmetic, x, g, rows)
        if p.any():
            rates, slacks = arithmetic.rates(G, p), arithmetic.times(-G, x, plus=h)
            reach = {i: max(slacks[i], 0) / rates[i] for i in range(len(h)) if rates[i] > 0}
            length = min([longest, *reach.values()])
            blocking = min(reach, key=reach.__getitem__) if length < longest else None
            yield record.move(x, W, p, length, blocking)
            if length == np.inf:
                raise record.unbounded(x, p)
            if blocking is not None:
                W = sorted([*W, blocking])
            x, stuck = arithmetic.moved(x, length * p), length == 0
        else:
            multipliers = arithmetic.solve(rows.T, -g)
            negative = {i: lam for i, lam in zip(W, multipliers, strict=False) if lam < 0}
            dropped = min(negative, key=None if stuck else negative.__getitem__, default=None)
            yield record.rest(x, W, multipliers, dropped)
            if dropped is None:
                return
            W.remove(dropped)


def direction(
    arithmetic: Arithmetic, x: np.ndarray, g: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, Any]:
    """The best p with rows·p = 0, and the multiple of p at which the objective stops falling."""
    Z = arithmetic.null_space(rows)  # p = Zy, for any y
    flat = arithmetic.flat_directions(Z)  # those with pᵀPp = 0, as in a linear program
    if (slopes := arithmetic.slopes(flat, x, g)).any():
        p = arithmetic.combine(flat, -slopes)
        return p / abs(p).max(), np.inf
    y = arithmetic.newton(Z, -arithmetic.slopes(Z, x, g))  # (ZᵀPZ)y = −Zᵀg
    return arithmetic.combine(Z, y), 1

"""The sensitivity report of linear programming: how far each number may move."""

import numpy as np

from svmqp.display.table import Table
from svmqp.errors import InputError
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.solving.path import path
from svmqp.solving.path.parameter import entries_of

MAX_NUMBERS = 200


def ranges(problem: ProblemLike, *, exact: bool | None = None) -> Table:
    """For each right side and each cost, the range in which the optimal value keeps its formula.

    In an LP, the `rate` of a right side is its price, and that of a cost is the variable's optimal
    value. The rate holds `from` one value `to` the other, while all else stays as it is. A number
    that lies on a breakpoint has a row for each side. `problem` and `exact` are as in `path`.

    >>> ranges("max 3x + 2y st flour: 2x + y <= 10; oven: x + 3y <= 15; x, y >= 0").rows[0]
    ('right side of flour', Fraction(10, 1), Fraction(7, 5), Fraction(5, 1), Fraction(30, 1))
    """
    problem = as_problem(problem)
    M, entries = problem.primal().sparse, dict(entries_of(problem))
    is_sign = (M.h == 0) & (np.diff(M.G.indptr) == 1)
    names = [name for name, (array, i, _) in entries.items() if not (array == "h" and is_sign[i])]
    if len(names) > MAX_NUMBERS:
        raise InputError(
            f"Each number takes a path, and {len(names):,} is past the limit of {MAX_NUMBERS}. "
            "Follow one at a time with theory.path."
        )
    rows = []
    for name in names:
        found = path(problem, name, exact=exact)
        now = found.value
        found.at(now)  # a problem without an optimum raises its error here
        for piece in found.pieces:
            if piece.status == "optimal" and piece.start <= now <= piece.end:
                rows.append((name, now, piece.rate(now), piece.start, piece.end))
    return Table(("number", "value", "rate", "from", "to"), tuple(rows))

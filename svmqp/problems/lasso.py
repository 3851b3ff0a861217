"""Least squares with a penalty on the 1-norm of w (Tibshirani, 1996)."""

from typing import Any

from svmqp.language.expressions import half_square, total, variable
from svmqp.language.formulation import minimise, nonnegative, rows
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import (
    numbers,
    parameter,
)
from svmqp.problems.points import points_of
from svmqp.problems.problem import Problem


@named
def lasso(X: Any, t: Any, penalty: Any = 1) -> Problem:
    """minimise ½‖r‖² + penalty·‖w‖₁  subject to  Xw − t = r.

    With w = w⁺ − w⁻ and both parts ≥ 0, ‖w‖₁ is Σ(w⁺ + w⁻) at the optimum. w is 0 from the penalty
    ‖Xᵀt‖∞ up. There is no intercept, so centre X and t for one. scikit-learn's `Lasso` has
    `alpha` = penalty/m.

    >>> from svmqp import solve_exact
    >>> print(*solve_exact(lasso([[1, 0], [1, 1], [1, 2]], [1, 2, 2], 4)).w)
    0 2/5
    """
    points = points_of(X)
    t = numbers("t", t, "t", len(points), "one target for each point")
    penalty = parameter("penalty", penalty, "penalty", may_be_zero=True)
    plus, minus = points.variable("w_plus"), points.variable("w_minus")
    r = variable("r", len(points))
    f = points @ (plus - minus)
    primal = minimise(
        half_square(r) + penalty * total(plus + minus),
        [plus, minus, r],
        [
            nonnegative(plus, "s_plus"),
            nonnegative(minus, "s_minus"),
            rows("residual of point {}", (f - t).equals(r), "nu"),
        ],
    )
    return Problem(
        "Lasso", primal, results={"w": plus - minus}, points=points, decision=f, target=t
    )

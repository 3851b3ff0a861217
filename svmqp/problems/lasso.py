"""Least squares with a penalty on the 1-norm of w (Tibshirani, 1996)."""

from svmqp.arrays import ArrayLike, NumberLike
from svmqp.language.lifting import Naming
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import numbers, parameter
from svmqp.problems.points import points_of
from svmqp.problems.problem import Problem
from svmqp.problems.shipped import shipped


@named
def lasso(X: ArrayLike, t: ArrayLike, penalty: NumberLike = 1) -> Problem:
    """minimise ½‖Xw − t‖² + penalty·‖w‖₁.

    The QP has r = Xw − t, and w = w⁺ − w⁻ with both parts ≥ 0, so that ‖w‖₁ is Σ(w⁺ + w⁻) at the
    optimum. w is 0 from the penalty ‖Xᵀt‖∞ up. There is no intercept, so centre X and t for one.
    scikit-learn's `Lasso` has `alpha` = penalty/m.

    >>> from svmqp import solve_exact
    >>> print(*solve_exact(lasso([[1, 0], [1, 1], [1, 2]], [1, 2, 2], 4)).w)
    0 2/5
    """
    points = points_of(X)
    return shipped(
        "Lasso",
        "min 1/2 ‖Xw − t‖² + penalty ‖w‖₁",
        {
            "t": numbers(t, "t", len(points), "one target for each point"),
            "penalty": parameter(penalty, "penalty", may_be_zero=True),
        },
        Naming({"ν": "residual of point {}"}, split="w"),
        results={"w": "w"},
        points=points,
        decision="Xw",
        target="t",
    )

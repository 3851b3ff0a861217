"""The SVM without an offset, whose boundary passes through the origin."""

from typing import Any

from svmqp.kernels.given import KernelLike
from svmqp.language.expressions import as_expression, half_square, total, variable
from svmqp.language.formulation import minimise, nonnegative, rows
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import (
    is_hard,
    labels,
    prices,
)
from svmqp.problems.points import LINEAR, points_of
from svmqp.problems.problem import Problem


@named
def origin_svm(
    X: Any, y: Any, C: Any = 1, *, kernel: KernelLike = LINEAR, positive: Any = None
) -> Problem:
    """minimise ½‖w‖² + CΣξᵢ  subject to  yᵢ w·φ(xᵢ) ≥ 1 − ξᵢ, ξ ≥ 0.

    With no b, the dual has no equality. C is a number, one for each point, or inf for a hard
    margin, which has no ξ. y holds any two labels, of which `positive` is +1. The points xᵢ are the
    rows of X, and `kernel` gives φ.

    >>> from svmqp import solve_exact
    >>> print(*solve_exact(origin_svm([[1, 0], [0, 2], [3, 3]], [-1, 1, 1], float("inf"))).w)
    -1 4/3
    """
    points = points_of(X, kernel)
    y, classes = labels(y, points, positive)
    w, xi = points.variable("w"), variable("xi", len(points))
    f = points @ w
    if is_hard(C):
        primal = minimise(half_square(w), [w], [rows("margin of point {}", y * f >= 1, "alpha")])
    else:
        primal = minimise(
            half_square(w) + total(prices(C, points) * xi),
            [w, xi],
            [rows("margin of point {}", y * f >= 1 - xi, "alpha"), nonnegative(xi, "mu")],
        )
    return Problem(
        "SVM through the origin",
        primal,
        points=points,
        decision=f,
        target=y,
        classes=classes,
        band=as_expression(1),
    )

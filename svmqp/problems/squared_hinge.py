"""The SVM whose slacks are squared (Cortes and Vapnik, 1995)."""

from typing import Any

from svmqp.kernels.given import KernelLike
from svmqp.language.expressions import as_expression, half_square, variable
from svmqp.language.formulation import minimise, rows
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import (
    labels,
    prices,
)
from svmqp.problems.points import LINEAR, points_of
from svmqp.problems.problem import Problem


@named
def squared_hinge(
    X: Any, y: Any, C: Any = 1, *, kernel: KernelLike = LINEAR, positive: Any = None
) -> Problem:
    """minimise ½‖w‖² + CΣξᵢ²  subject to  yᵢ(w·φ(xᵢ) + b) ≥ 1 − ξᵢ.

    A negative ξ would only cost more, so ξ ≥ 0 needs no row, and α has no upper bound. C is a
    number, or one for each point. y holds any two labels, of which `positive` is +1. The points xᵢ
    are the rows of X, and `kernel` gives φ.

    >>> from svmqp import solve_exact
    >>> exact = solve_exact(squared_hinge([[0, 0], [2, 0], [0, 2], [3, 3]], [-1, 1, 1, 1]))
    >>> print(*exact.w, exact.b)
    8/11 8/11 -7/11
    """
    points = points_of(X, kernel)
    (y, classes), C = labels(y, points, positive), prices(C, points)
    w, b, xi = points.variable("w"), variable("b"), variable("xi", len(points))
    f = points @ w + b
    primal = minimise(
        half_square(w) + half_square(xi, 2 * C),
        [w, b, xi],
        [rows("margin of point {}", y * f >= 1 - xi, "alpha")],
    )
    return Problem(
        "SVM with the squared hinge",
        primal,
        points=points,
        decision=f,
        target=y,
        classes=classes,
        band=as_expression(1),
    )

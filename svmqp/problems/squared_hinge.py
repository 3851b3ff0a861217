"""The SVM whose slacks are squared (Cortes and Vapnik, 1995)."""

from collections.abc import Hashable

from svmqp.arrays import ArrayLike
from svmqp.kernels.given import KernelLike
from svmqp.language.lifting import Naming
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import labels, prices
from svmqp.problems.points import LINEAR, points_of
from svmqp.problems.problem import Problem
from svmqp.problems.shipped import MARGINS, shipped


@named
def squared_hinge(
    X: ArrayLike,
    y: ArrayLike,
    C: ArrayLike = 1,
    *,
    kernel: KernelLike = LINEAR,
    positive: Hashable = None,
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
    y, classes = labels(y, points, positive)
    return shipped(
        "SVM with the squared hinge",
        "min ½‖w‖² + CΣξ²  subject to  α: y(Xw + b) ≥ 1 − ξ",
        {"y": y, "C": prices(C, points)},
        Naming(MARGINS),
        points=points,
        classes=classes,
        decision="Xw + b",
        target="y",
        band="1",
    )

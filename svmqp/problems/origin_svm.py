"""The SVM without an offset, whose boundary passes through the origin."""

from collections.abc import Hashable

from svmqp.arrays import ArrayLike
from svmqp.kernels.given import KernelLike
from svmqp.language.lifting import Naming
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import is_hard, labels, prices
from svmqp.problems.points import LINEAR, points_of
from svmqp.problems.problem import Problem
from svmqp.problems.shipped import MARGINS, shipped


@named
def origin_svm(
    X: ArrayLike,
    y: ArrayLike,
    C: ArrayLike = 1,
    *,
    kernel: KernelLike = LINEAR,
    positive: Hashable = None,
) -> Problem:
    """minimise ½‖w‖² + CΣξᵢ  subject to  yᵢ w·φ(xᵢ) ≥ 1 − ξᵢ, ξ ≥ 0.

    With no b, the dual has no equality. C is a number, one for each point, or inf for a hard
    margin, which has no ξ. y holds any two labels, of which `positive` is +1. The points xᵢ are the
    rows of X, and `kernel` gives φ. scikit-learn's `LinearSVC` penalises b, so it agrees with this
    problem and not with the SVM.

    >>> from svmqp import solve_exact
    >>> print(*solve_exact(origin_svm([[1, 0], [0, 2], [3, 3]], [-1, 1, 1], float("inf"))).w)
    -1 4/3
    """
    points = points_of(X, kernel)
    y, classes = labels(y, points, positive)
    if is_hard(C):
        text, data = "min ½‖w‖²  subject to  α: y∘(Xw) ≥ 1", {"y": y}
    else:
        text = "min ½‖w‖² + CΣξ  subject to  α: y∘(Xw) ≥ 1 − ξ;  μ: ξ ≥ 0"
        data = {"y": y, "C": prices(C, points)}
    return shipped(
        "SVM through the origin",
        text,
        data,
        Naming(MARGINS),
        points=points,
        classes=classes,
        decision="Xw",
        target="y",
        band="1",
    )

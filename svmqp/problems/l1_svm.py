"""The SVM with the 1-norm of w, which is a linear program (Bradley and Mangasarian, 1998)."""

from collections.abc import Hashable

from svmqp.arrays import ArrayLike
from svmqp.language.lifting import Naming
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import labels, prices
from svmqp.problems.points import points_of
from svmqp.problems.problem import Problem
from svmqp.problems.shipped import MARGINS, shipped


@named
def l1_svm(X: ArrayLike, y: ArrayLike, C: ArrayLike = 1, *, positive: Hashable = None) -> Problem:
    """minimise ‖w‖₁ + CΣξᵢ  subject to  yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ, ξ ≥ 0.

    With w = w⁺ − w⁻ and both parts ≥ 0, ‖w‖₁ is Σ(w⁺ + w⁻) at the optimum. Many entries of w come
    out as 0. C is a number, or one for each point. y holds any two labels, of which `positive` is
    +1.

    The points xᵢ are the rows of X.

    >>> from svmqp import solve_exact
    >>> exact = solve_exact(l1_svm([[0, 0], [2, 1], [3, 3]], [-1, 1, 1], 2))
    >>> print(*exact.w, exact.b)
    1 0 -1
    """
    points = points_of(X)
    y, classes = labels(y, points, positive)
    return shipped(
        "SVM with the 1-norm",
        "min ‖w‖₁ + CΣξ  subject to  α: y(Xw + b) ≥ 1 − ξ;  μ: ξ ≥ 0",
        {"y": y, "C": prices(C, points)},
        Naming(MARGINS, split="w"),
        results={"w": "w"},
        points=points,
        classes=classes,
        decision="Xw + b",
        target="y",
        band="1",
    )

"""The ν-SVM (Schölkopf, Smola, Williamson and Bartlett, 2000)."""

from collections.abc import Hashable
from fractions import Fraction

from svmqp.arrays import ArrayLike, NumberLike
from svmqp.kernels.given import KernelLike
from svmqp.language.lifting import Naming
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import labels, share
from svmqp.problems.points import LINEAR, points_of
from svmqp.problems.problem import Problem
from svmqp.problems.shipped import MARGINS, shipped


@named
def nu_svm(
    X: ArrayLike,
    y: ArrayLike,
    nu: NumberLike = 0.5,
    *,
    kernel: KernelLike = LINEAR,
    positive: Hashable = None,
) -> Problem:
    """minimise ½‖w‖² − νρ + Σξᵢ/m  subject to  yᵢ(w·φ(xᵢ) + b) ≥ ρ − ξᵢ, ξ ≥ 0, ρ ≥ 0.

    Where ρ > 0, at most νm points have slack, and at least νm are support vectors. Where ν is too
    small for the overlap of the classes, w = 0 and ρ = 0. y holds any two labels, of which
    `positive` is +1. scikit-learn's `NuSVC` gives f/ρ.

    The points xᵢ are the rows of X, `nu` is ν, and `kernel` gives φ.

    >>> from svmqp import solve_exact
    >>> exact = solve_exact(nu_svm([[0, 0], [2, 0], [0, 2], [3, 3]], [-1, 1, 1, 1], 0.25))
    >>> print(*exact.w, exact.b, exact.rho)
    1/8 1/8 -1/8 1/8
    """
    points = points_of(X, kernel)
    (y, classes), m = labels(y, points, positive), len(points)
    fewer = int(m - abs(y.sum())) // 2
    reason = f"the smaller class has {fewer} of the {m} points, and must carry half of ν"
    return shipped(
        "ν-SVM",
        "min ½‖w‖² − νρ + Σξ/m  subject to  α: y(Xw + b) ≥ ρ − ξ;  μ: ξ ≥ 0;  δ: ρ ≥ 0",
        {"y": y, "ν": share(nu, Fraction(2 * fewer, m), reason), "m": m},
        Naming(MARGINS),
        points=points,
        classes=classes,
        decision="Xw + b",
        target="y",
        band="ρ",
    )

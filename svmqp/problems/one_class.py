"""The one-class SVM (Schölkopf, Platt, Shawe-Taylor, Smola and Williamson, 2001)."""

from fractions import Fraction

from svmqp.arrays import ArrayLike, NumberLike
from svmqp.kernels.given import KernelLike
from svmqp.language.lifting import Naming
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import OUTSIDE_INSIDE, share
from svmqp.problems.points import LINEAR, points_of
from svmqp.problems.problem import Problem
from svmqp.problems.shipped import MARGINS, shipped


@named
def one_class(X: ArrayLike, nu: NumberLike = 0.5, *, kernel: KernelLike = LINEAR) -> Problem:
    """minimise ½‖w‖² − ρ + Σξᵢ/(νm)  subject to  w·φ(xᵢ) ≥ ρ − ξᵢ, ξ ≥ 0.

    The region f(x) = w·φ(x) − ρ ≥ 0 leaves out at most νm of the points. `predict` gives 1 inside
    it and −1 outside. scikit-learn's `OneClassSVM` gives νm·f. The points xᵢ are the rows of X,
    `nu` is ν, and `kernel` gives φ. w is 0 if the origin lies among the points. Clarabel can fail
    at ν = 1 with unscaled features.

    >>> from svmqp import solve_exact
    >>> exact = solve_exact(one_class([[1, 2], [2, 1], [3, 3], [4, 2]], 0.25))
    >>> print(*exact.w, exact.objective)
    3/2 3/2 -9/4
    """
    points = points_of(X, kernel)
    return shipped(
        "One-class SVM",
        "min_{w, ρ, ξ} ½‖w‖² − ρ + Σξ/(νm)  subject to  α: Xw ≥ ρ − ξ;  μ: ξ ≥ 0",
        {"ν": share(nu, Fraction(1), "it is a share of the points"), "m": len(points)},
        Naming(MARGINS),
        points=points,
        classes=OUTSIDE_INSIDE,
        decision="Xw − ρ",
    )

"""The ν-SVM (Schölkopf, Smola, Williamson and Bartlett, 2000)."""

from fractions import Fraction
from typing import Any

from svmqp.kernels.given import KernelLike
from svmqp.language.expressions import half_square, total, variable
from svmqp.language.formulation import minimise, nonnegative, rows
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import (
    labels,
    share,
)
from svmqp.problems.points import LINEAR, points_of
from svmqp.problems.problem import Problem


@named
def nu_svm(
    X: Any, y: Any, nu: Any = 0.5, *, kernel: KernelLike = LINEAR, positive: Any = None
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
    (y, classes), m = labels(y, points, positive), points.count
    fewer = int(len(points) - abs(total(y).value({}))) // 2
    reason = f"the smaller class has {fewer} of the {len(points)} points, and must carry half of ν"
    nu = share(nu, Fraction(2 * fewer, len(points)), reason)
    w, b = points.variable("w"), variable("b")
    xi, rho = variable("xi", len(points)), variable("rho")
    f = points @ w + b
    primal = minimise(
        half_square(w) - nu * rho + total(xi) / m,
        [w, b, xi, rho],
        [
            rows("margin of point {}", y * f >= rho - xi, "alpha"),
            nonnegative(xi, "mu"),
            nonnegative(rho, "delta"),
        ],
    )
    return Problem(
        "ν-SVM",
        primal,
        points=points,
        decision=f,
        target=y,
        classes=classes,
        band=rho,
    )

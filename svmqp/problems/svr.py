"""Support vector regression (Smola and Schölkopf, 2004)."""

from typing import Any

from svmqp.kernels.given import KernelLike
from svmqp.language.expressions import half_square, total, variable
from svmqp.language.formulation import minimise, nonnegative, rows
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import (
    numbers,
    parameter,
    prices,
)
from svmqp.problems.points import LINEAR, points_of
from svmqp.problems.problem import Problem


@named
def svr(X: Any, t: Any, C: Any = 1, epsilon: Any = 0.1, *, kernel: KernelLike = LINEAR) -> Problem:
    """minimise ½‖w‖² + CΣ(ξᵢ + ξ*ᵢ)  subject to  tᵢ − f(xᵢ) ≤ ε + ξᵢ, f(xᵢ) − tᵢ ≤ ε + ξ*ᵢ,

    and ξ, ξ* ≥ 0, where f(x) = w·φ(x) + b. A target inside the tube f ± ε costs nothing. C is a
    number, or one for each point. The points xᵢ are the rows of X, and t holds their targets.
    `epsilon` is ε, and `kernel` gives φ.

    >>> from svmqp import solve_exact
    >>> exact = solve_exact(svr([0, 1, 2, 3], [0, 1, 1, 4], C=1, epsilon=0.5))
    >>> print(*exact.w, *exact.b_interval, exact.objective)
    1 -1/2 1/2 3/2
    """
    points = points_of(X, kernel)
    t = numbers("t", t, "t", len(points), "one target for each point")
    C, epsilon = prices(C, points), parameter("ε", epsilon, "epsilon", may_be_zero=True)
    w, b = points.variable("w"), variable("b")
    xi, xi_star = variable("xi", len(points)), variable("xi_star", len(points))
    f = points @ w + b
    primal = minimise(
        half_square(w) + total(C * (xi + xi_star)),
        [w, b, xi, xi_star],
        [
            rows("upper edge of point {}", t - f <= epsilon + xi, "alpha"),
            rows("lower edge of point {}", f - t <= epsilon + xi_star, "alpha_star"),
            nonnegative(xi, "mu"),
            nonnegative(xi_star, "mu_star"),
        ],
    )
    return Problem(
        "Support vector regression",
        primal,
        points=points,
        decision=f,
        target=t,
        band=epsilon,
    )

"""Support vector regression (Smola and Schölkopf, 2004)."""

from svmqp.arrays import ArrayLike, NumberLike
from svmqp.kernels.given import KernelLike
from svmqp.language.lifting import Naming
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import numbers, parameter, prices
from svmqp.problems.points import LINEAR, points_of
from svmqp.problems.problem import Problem
from svmqp.problems.shipped import shipped


@named
def svr(
    X: ArrayLike,
    t: ArrayLike,
    C: ArrayLike = 1,
    epsilon: NumberLike = 0.1,
    *,
    kernel: KernelLike = LINEAR,
) -> Problem:
    """minimise ½‖w‖² + CΣ(ξᵢ + ξ*ᵢ)  subject to  tᵢ − f(xᵢ) ≤ ε + ξᵢ, f(xᵢ) − tᵢ ≤ ε + ξ*ᵢ,

    and ξ, ξ* ≥ 0, where f(x) = w·φ(x) + b. A target inside the tube f ± ε costs nothing. C is a
    number, or one for each point. The points xᵢ are the rows of X, and t holds their targets.
    `epsilon` is ε, and `kernel` gives φ. HiGHS can fail on the primal with an RBF kernel.

    >>> from svmqp import solve_exact
    >>> exact = solve_exact(svr([0, 1, 2, 3], [0, 1, 1, 4], C=1, epsilon=0.5))
    >>> print(*exact.w, *exact.b_interval, exact.objective)
    1 -1/2 1/2 3/2
    """
    points = points_of(X, kernel)
    return shipped(
        "Support vector regression",
        """min ½‖w‖² + CΣ(ξ + ξ*)  subject to
        α: t − (Xw + b) ≤ ε + ξ;  α*: Xw + b − t ≤ ε + ξ*;  μ: ξ ≥ 0;  μ*: ξ* ≥ 0""",
        {
            "t": numbers(t, "t", len(points), "one target for each point"),
            "C": prices(C, points),
            "ε": parameter(epsilon, "epsilon", may_be_zero=True),
        },
        Naming({"α": "upper edge of point {}", "α*": "lower edge of point {}"}),
        points=points,
        decision="Xw + b",
        target="t",
        band="ε",
    )

"""The portfolio of least risk for a given return, with no short sales (Markowitz, 1952)."""

from svmqp.arrays import ArrayLike, NumberLike, as_fraction, as_fractions
from svmqp.errors import InputError
from svmqp.language.lifting import Naming
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import covariance_matrix, numbers, scalar, shown
from svmqp.problems.problem import Problem
from svmqp.problems.shipped import shipped


@named
def portfolio(covariance: ArrayLike, returns: ArrayLike, target: NumberLike) -> Problem:
    """minimise ½xᵀVx  subject to  μ·x ≥ target, Σxᵢ = 1, x ≥ 0.

    V is the `covariance` of the assets, and μ holds their `returns`. The answer has the shares `x`,
    their `variance` and `expected_return`, and the `price` λ of return: the slope of the objective
    against the target.

    >>> from svmqp import solve_exact
    >>> exact = solve_exact(portfolio([[1, 0, 0], [0, 2, 0], [0, 0, 4]], [1, 2, 3], 2.8))
    >>> print(*exact.x, exact.price)
    0 1/5 4/5 14/5
    """
    V = covariance_matrix(covariance, "covariance")
    mu = numbers(returns, "returns", V.shape[0], "one for each row of the covariance")
    least = scalar(target, "target")
    if as_fraction(least) > (best := max(as_fractions(mu))):
        raise InputError(
            f"target = {float(least)!r} is not possible: no mix returns more than its best "
            f"asset. Choose target ≤ {shown(best)}."
        )
    return shipped(
        f"Portfolio of {len(mu):,} assets",
        "min ½xᵀVx  subject to  λ: μ·x ≥ target;  s: x ≥ 0;  ν: Σx = 1",
        {"V": V, "μ": mu, "target": least},
        Naming({"λ": "return", "ν": "budget"}, blocks={"λ": "price"}),
        results={"variance": "xᵀVx", "expected_return": "μ·x"},
    )

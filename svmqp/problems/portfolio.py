"""The portfolio of least risk for a given return, with no short sales (Markowitz, 1952)."""

from typing import Any

from svmqp.errors import InputError
from svmqp.language.expressions import half_square, total, variable
from svmqp.language.formulation import minimise, nonnegative, rows
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import (
    covariance_matrix,
    numbers,
    scalar,
    shown,
)
from svmqp.problems.problem import Problem, Result


@named
def portfolio(covariance: Any, returns: Any, target: Any) -> Problem:
    """minimise ½xᵀVx  subject to  μ·x ≥ target, Σxᵢ = 1, x ≥ 0.

    V is the `covariance` of the assets, and μ holds their `returns`. The answer has the shares `x`,
    their `variance` and `expected_return`, and the `price` λ of return: the slope of the objective
    against the target.

    >>> from svmqp import solve_exact
    >>> exact = solve_exact(portfolio([[1, 0, 0], [0, 2, 0], [0, 0, 4]], [1, 2, 3], 2.8))
    >>> print(*exact.x, exact.price)
    0 1/5 4/5 14/5
    """
    V = covariance_matrix("V", covariance, "covariance")
    n = V.symbol.shape[0]
    mu = numbers("μ", returns, "returns", n, "one for each row of the covariance")
    target = scalar("target", target, "target")
    best = max(mu.value({}, exact=True))
    if target.value({}, exact=True) > best:
        raise InputError(
            f"target = {target.value({})!r} is not possible: no mix returns more than its best "
            f"asset. Choose target ≤ {shown(best)}."
        )
    x = variable("x", n)
    primal = minimise(
        half_square(x, V),
        [x],
        [
            rows("return", total(mu * x) >= target, "price", symbol="λ"),
            nonnegative(x, "s"),
            rows("budget", total(x).equals(1), "nu"),
        ],
    )
    results: dict[str, Result] = {
        "variance": 2 * half_square(x, V),
        "expected_return": total(mu * x),
    }
    return Problem(f"Portfolio of {n:,} assets", primal, results=results)

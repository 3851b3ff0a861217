"""The smallest ball around the points, or around most of them (Tax and Duin, 2004)."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.arrays import as_floats
from svmqp.display.text import number
from svmqp.errors import InputError
from svmqp.kernels.given import KernelLike
from svmqp.language.expressions import half_square, total, variable
from svmqp.language.formulation import minimise, nonnegative, rows
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import (
    OUTSIDE_INSIDE,
    is_hard,
    prices,
    up_to,
)
from svmqp.problems.points import LINEAR, points_of
from svmqp.problems.problem import Problem


@named
def enclosing_ball(X: Any, C: Any = np.inf, *, kernel: KernelLike = LINEAR) -> Problem:
    """minimise ‖a‖² + r + CΣξᵢ  subject to  ‖φ(xᵢ)‖² − 2a·φ(xᵢ) ≤ r + ξᵢ, ξ ≥ 0.

    This is ‖φ(xᵢ) − a‖² ≤ R² + ξᵢ, made linear by r = R² − ‖a‖². The answer has the `centre` a,
    the `radius` and `radius_squared`. f(x) = R² − ‖φ(x) − a‖², and `predict` gives 1 inside and −1
    outside. At most 1/C points lie outside; for C = inf none does, and there is no ξ.

    The points xᵢ are the rows of X, and `kernel` gives φ.

    >>> from svmqp import solve_exact
    >>> exact = solve_exact(enclosing_ball([[0, 0], [4, 0], [1, 3], [2, 1]]))
    >>> print(*exact.centre, exact.radius_squared)
    2 1 5
    """
    points = points_of(X, kernel)
    a, r, xi = points.variable("centre", "a"), variable("r"), variable("xi", len(points))
    radius_squared = half_square(a, 2) + r
    reach = points.squared_norms - 2 * (points @ a)
    if is_hard(C):
        primal = minimise(radius_squared, [a, r], [rows("cover of point {}", reach <= r, "alpha")])
    else:
        primal = minimise(
            radius_squared + total(prices(_large_enough(C, len(points)), points) * xi),
            [a, r, xi],
            [rows("cover of point {}", reach <= r + xi, "alpha"), nonnegative(xi, "mu")],
        )
    return Problem(
        "Smallest enclosing ball",
        primal,
        results={"radius_squared": radius_squared, "radius": _radius},
        points=points,
        decision=r - reach,
        classes=OUTSIDE_INSIDE,
    )


def _large_enough(C: Any, m: int) -> Any:
    """C, if Σα = 1 fits under it. Otherwise R² falls for ever."""
    rounded = as_floats(C, "C")
    if rounded.size == 1 and not rounded.item() >= 1 / m:
        raise InputError(
            f"C = {number(rounded.item())} is not possible: with {m:,} points, shrinking the ball "
            f"would always pay. Choose C ≥ 1/{m}, or inf."
        )
    if rounded.size > 1 and math.fsum(rounded.flat) < 1 - 1e-15:
        raise InputError(
            f"The C add up to {number(rounded.sum())}, so shrinking the ball would always pay. "
            "Choose C whose sum is at least 1."
        )
    return up_to(C, Fraction(1, m)) if rounded.size == 1 else C


def _radius(values: Mapping[str, Any]) -> float:
    return math.sqrt(max(values["radius_squared"], 0))

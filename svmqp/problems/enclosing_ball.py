"""The smallest ball around the points, or around most of them (Tax and Duin, 2004)."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.arrays import ArrayLike, as_floats
from svmqp.display.text import number
from svmqp.errors import InputError
from svmqp.kernels.given import KernelLike
from svmqp.language.lifting import Naming
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import OUTSIDE_INSIDE, is_hard, prices, up_to
from svmqp.problems.points import LINEAR, points_of
from svmqp.problems.problem import Problem
from svmqp.problems.shipped import shipped
from svmqp.tolerances import LAST_BITS


@named
def enclosing_ball(X: ArrayLike, C: ArrayLike = np.inf, *, kernel: KernelLike = LINEAR) -> Problem:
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
    points, data = points_of(X, kernel), {}
    if is_hard(C):
        text = "min ‖a‖² + r  subject to  α: ‖xᵢ‖² − 2a·xᵢ ≤ r"
    else:
        text = "min ‖a‖² + r + CΣξ  subject to  α: ‖xᵢ‖² − 2a·xᵢ ≤ r + ξᵢ;  μ: ξ ≥ 0"
        data["C"] = prices(_large_enough(C, len(points)), points)
    return shipped(
        "Smallest enclosing ball",
        text,
        data,
        Naming({"α": "cover of point {}"}, blocks={"a": "centre"}),
        results={"radius_squared": "‖a‖² + r", "radius": _radius},
        points=points,
        classes=OUTSIDE_INSIDE,
        decision="r − ‖xᵢ‖² + 2a·xᵢ",
    )


def _large_enough(C: Any, m: int) -> Any:
    """C, if Σα = 1 fits under it. Otherwise R² falls for ever."""
    rounded = as_floats(C, "C")
    if rounded.size == 1 and not rounded.item() >= 1 / m:
        raise InputError(
            f"C = {number(rounded.item())} is not possible: with {m:,} points, shrinking the ball "
            f"would always pay. Choose C ≥ 1/{m}, or inf."
        )
    if rounded.size > 1 and math.fsum(rounded.flat) < 1 - LAST_BITS:
        raise InputError(
            f"The C add up to {number(rounded.sum())}, so shrinking the ball would always pay. "
            "Choose C whose sum is at least 1."
        )
    return up_to(C, Fraction(1, m)) if rounded.size == 1 else C


def _radius(values: Mapping[str, Any]) -> float:
    return math.sqrt(max(values["radius_squared"], 0))

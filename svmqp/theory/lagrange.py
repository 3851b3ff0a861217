"""Lagrange multipliers: of a quadratic form on the unit circle, and a start for those of a QP."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from svmqp.arrays import ArrayLike, ReadOnly, as_finite, frozen
from svmqp.errors import InputError
from svmqp.problems.problem import Problem
from svmqp.problems.typed import parse
from svmqp.qp.problem import QP
from svmqp.solving.smooth import kkt_points
from svmqp.tolerances import STEP_ROUNDING


@dataclass(frozen=True, kw_only=True, eq=False)
class StationaryPoint(ReadOnly):
    """A point `x` of the unit circle where 2Mx + ν·2x = 0, and `value` = xᵀMx there."""

    x: np.ndarray
    nu: float
    value: float
    kind: Literal["minimum", "maximum"]


def circle_stationary_points(M: ArrayLike) -> tuple[StationaryPoint, ...]:
    """The four stationary points of L(x, ν) = xᵀMx + ν(xᵀx − 1) in the plane, minima first.

    Stationarity reads Mx = −νx, so they are the unit eigenvectors of M. Two of them are maxima:
    without convexity, a stationary point need not be optimal. They come from `kkt_points`.

    >>> for point in circle_stationary_points([[1, 0], [0, 2]]):  # x² + 2y²
    ...     print(point.x, point.nu, point.kind)
    [1. 0.] -1.0 minimum
    [-1.  0.] -1.0 minimum
    [0. 1.] -2.0 maximum
    [ 0. -1.] -2.0 maximum
    """
    points = kkt_points(on_the_circle(M))
    if points.curves:
        raise InputError(
            "M is a multiple of the identity, so xᵀMx is constant on the circle and every point "
            "is stationary. Give a matrix with two different eigenvalues."
        )
    return tuple(
        StationaryPoint(
            x=frozen(np.array([*point.values.values()], dtype=float)),
            nu=float(np.ravel(point.multipliers["circle"])[0]),
            value=float(point.objective),
            kind="minimum" if "minimum" in point.kind else "maximum",
        )
        for point in points
    )


def on_the_circle(M: Any) -> Problem:
    """The problem of minimising xᵀMx on the unit circle."""
    (a, b), (_, c) = as_quadratic_form(M).tolist()
    return parse("min a x^2 + 2b x y + c y^2 st circle: x^2 + y^2 = 1", a=a, b=b, c=c)


def bounding_multipliers(qp: QP) -> np.ndarray:
    """Some (λ, ν) with λ ≥ 0 at which the dual function is finite, for a QP that has an optimum.

    That needs c + Gᵀλ + Aᵀν to vanish along the flat directions of P. They are 0 where c does.
    """
    from scipy.linalg import null_space
    from scipy.optimize import nnls  # slow to import

    flat, (_, c, _, G, h, A, k) = null_space(qp.P), qp.sparse
    if np.all(abs(c @ flat) <= STEP_ROUNDING * abs(c).max()):
        return np.zeros(len(h) + len(k))
    weights = nnls(np.vstack([G @ flat, A @ flat, -A @ flat]).T, -c @ flat)[0]
    lam, plus, minus = np.split(weights, [len(h), len(h) + len(k)])
    return np.append(lam, plus - minus)


def as_quadratic_form(M: Any) -> np.ndarray:
    """The symmetric 2 × 2 matrix that has the same xᵀMx."""
    matrix = as_finite(M, "M")
    if matrix.shape != (2, 2):
        raise InputError(f"M has the shape {matrix.shape}. Give a 2 × 2 matrix.")
    return (matrix + matrix.T) / 2

"""The user's labels, targets and parameters, checked and kept in the type that they have."""

import re
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, as_floats, as_fraction, as_number, as_vector, frozen
from svmqp.display.text import number, vector
from svmqp.errors import InputError, NotConvexError
from svmqp.problems.labels import encode_labels
from svmqp.problems.points import Points, as_typed
from svmqp.qp.convexity import SINGLE_ADVICE, is_single_rounding
from svmqp.qp.problem import QP, given_matrices
from svmqp.tolerances import LEAST_PARAMETER, MOST_PARAMETER

# What `predict` gives for a point outside a region, and for one inside.
OUTSIDE_INSIDE = frozen(np.array([-1, 1]))


def labels(y: Any, points: Points, positive: Any) -> tuple[np.ndarray, np.ndarray]:
    """y = ±1, and the labels of −1 and +1."""
    signs, classes = encode_labels(y, positive)
    if len(signs) != len(points):
        raise InputError(
            f"X has {len(points)} rows and y has {len(signs)} labels. "
            "Give one row of X and one label for each point."
        )
    return signs, frozen(classes)


def numbers(values: Any, name: str, length: int, meaning: str) -> np.ndarray:
    """A finite vector of this length."""
    return as_typed(values, as_finite(as_vector(values, name, length, meaning), name))


def parameter(value: Any, name: str, *, may_be_zero: bool = False) -> np.ndarray:
    """A number above 0, or from 0 up."""
    rounded = as_number(value, name)
    if not (LEAST_PARAMETER <= rounded <= MOST_PARAMETER or (may_be_zero and rounded == 0)):
        possible = f"{name} {'≥' if may_be_zero else '>'} 0"
        raise InputError(
            f"{name} = {number(rounded)} is not possible. Choose a finite {possible}, "
            "and not beyond 1e-100 or 1e100."
        )
    return scalar(value, name)


def scalar(value: Any, name: str) -> np.ndarray:
    """Any finite number."""
    return as_typed(value, as_finite(as_number(value, name), name))


def prices(C: Any, points: Points) -> np.ndarray:
    """The price of slack: one number, or one for each point."""
    rounded = as_floats(C, "C")
    if rounded.size == 1:
        return parameter(C, "C")
    rounded = as_vector(rounded, "C", len(points), "one for each point")
    for row in (rounded.argmin(), rounded.argmax()):
        parameter(rounded[row], f"C[{row}]")
    return as_typed(C, rounded)


def is_hard(C: Any) -> bool:
    """Whether C is inf, which allows no slack."""
    return bool(np.all(as_floats(C, "C") == np.inf))


def share(value: Any, most: Fraction, reason: str) -> np.ndarray:
    """ν, with 0 < ν ≤ `most`."""
    rounded = as_number(value, "nu")
    if not 0 < rounded <= float(most):
        raise InputError(
            f"nu = {number(rounded)} is not possible: {reason}. Choose 0 < nu ≤ {shown(most)}."
        )
    return parameter(up_to(value, most), "nu")


def up_to(value: Any, limit: Fraction) -> Any:
    """The limit itself, for a float that can only mean it, as 2 / 3 does. Else the value."""
    at_limit = as_number(value, "the value") == float(limit)
    return limit if at_limit and as_fraction(np.asarray(value)) != limit else value


def shown(limit: Fraction) -> str:
    """A limit, as a fraction if that is short."""
    return str(limit) if limit.denominator < 10**6 else repr(float(limit))


def covariance_matrix(values: Any, name: str) -> Any:
    """A symmetric matrix that is positive semidefinite."""
    try:
        return given_matrices(QP(P=as_typed(values, as_floats(values, name)))).P
    except NotConvexError as error:
        is_rounding = is_single_rounding(error.eigenvalue, np.atleast_2d(as_floats(values, name)))
        advice = SINGLE_ADVICE if is_rounding else "Estimate all of it from the same rows."
        raise NotConvexError(
            f"{name} is not positive semidefinite: the mix {vector(error.direction)} would have "
            f"the variance {number(error.eigenvalue)}. {advice}",
            error.certificate,
        ) from None
    except InputError as error:
        raise InputError(re.sub(r"\bP\b", name, str(error))) from None

"""The nearest point of a polyhedron (Boyd and Vandenberghe, 2004, section 8.1)."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from svmqp.arrays import ArrayLike, MatrixLike, as_floats
from svmqp.errors import InputError
from svmqp.language.lifting import Naming
from svmqp.problems.catalogue import named
from svmqp.problems.inputs import numbers
from svmqp.problems.problem import Problem
from svmqp.problems.shipped import shipped
from svmqp.qp.problem import QP, exact_matrices, given_matrices


@named
def projection(
    point: ArrayLike,
    *,
    G: MatrixLike | None = None,
    h: ArrayLike | None = None,
    A: MatrixLike | None = None,
    k: ArrayLike | None = None,
    lb: ArrayLike | None = None,
    ub: ArrayLike | None = None,
) -> Problem:
    """minimise ½‖x − p‖²  subject to  Gx ≤ h, Ax = k, for the `point` p.

    G, h, A, k and the bounds lb and ub are given as to `QP`. The answer has the nearest point `x`,
    its `distance`, and the `normal` p − x = Gᵀλ + Aᵀν of the plane through x that separates p from
    the polyhedron.

    >>> from svmqp import solve_exact
    >>> print(*solve_exact(projection([1, 0.5, -1], A=[1, 1, 1], k=1, lb=0)).x)
    3/4 1/4 0
    """
    n = as_floats(point, "point").size
    if n == 0:
        raise InputError("point is empty. Give one number for each coordinate.")
    text, data = "min ½‖x − p‖²", {"p": numbers(point, "point", n, "one for each coordinate")}
    polyhedron = QP(c=np.zeros(n), G=G, h=h, A=A, k=k, lb=lb, ub=ub)
    _, _, _, G, h, A, k = given_matrices(polyhedron)
    if np.isinf(polyhedron.h).any():  # such a row keeps its place, as 0 ≤ 1
        _, _, _, G, h, _, _ = exact_matrices(polyhedron)
    if len(h):
        text, data = f"{text};  λ: Gx ≤ h", data | {"G": G, "h": h}
    if len(k):
        text, data = f"{text};  ν: Ax = k", data | {"A": A, "k": k}
    return shipped(
        f"Projection in {n:,} dimensions",
        text,
        data,
        Naming({"λ": "inequality {}", "ν": "equality {}"}),
        results={"normal": "p − x", "distance": _distance},
    )


def _distance(values: Mapping[str, Any]) -> float:
    return math.hypot(*values["normal"])

"""A student's matrices, read without judging their shapes or their convexity."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import as_finite, as_floats, as_number
from svmqp.errors import InputError
from svmqp.qp.matrices import Matrices, as_sparse
from svmqp.qp.problem import QP

_KEYS = ("P", "c", "q", "d", "G", "h", "A", "k", "b", "lb", "ub")


@dataclass(frozen=True, eq=False)
class Submission:
    """`letters` has the student's name for each block. `lb` and `ub` may be empty."""

    matrices: Matrices
    letters: dict[str, str]
    lb: np.ndarray
    ub: np.ndarray


def read_submission(qp: Any) -> Submission:
    """Take a QP, or a mapping in our letters or in those of CVXOPT and qpsolvers."""
    letters = {name: name for name in "PcGhAk"}
    if isinstance(qp, QP):
        return Submission(qp.sparse, letters, np.zeros(0), np.zeros(0))
    if not isinstance(qp, Mapping):
        raise InputError(
            f"Expected a QP or a mapping, not {type(qp).__name__}. "
            "Give the matrices as dict(P=P, q=q, G=G, h=h), with A and b if there are equalities."
        )
    if unknown := [key for key in qp if key not in _KEYS]:
        raise InputError(
            f"The matrices have the unknown key {unknown[0]!r}. Use P, c (or q) and d for the "
            "objective, G and h for Gx ≤ h, A and k (or b) for Ax = k, and lb and ub for bounds."
        )
    given = {key: value for key, value in qp.items() if value is not None}
    for ours, theirs in (("c", "q"), ("k", "b")):
        if ours in given and theirs in given:
            raise InputError(f"{ours} and {theirs} are two names for one vector. Give only one.")
        letters[ours] = theirs if theirs in given else ours
    P, G, A = (_matrix(given.get(name, ()), name) for name in "PGA")
    c, h, k, lb, ub = (
        _vector(given.get(name, ()), name) for name in (letters["c"], "h", letters["k"], "lb", "ub")
    )
    d = as_number(as_finite(given.get("d", 0), "d"), "d")
    c = c if letters["c"] in given else np.zeros(P.shape[0])
    return Submission(Matrices(P, c, d, G, h, A, k), letters, lb, ub)


def _from_cvxopt(values: Any) -> Any:
    if not all(hasattr(values, name) for name in ("V", "I", "J", "typecode")):
        return values  # a dense cvxopt matrix converts by itself
    entries, rows, columns = (np.array(list(part)) for part in (values.V, values.I, values.J))
    return sp.coo_array((entries, (rows.astype(int), columns.astype(int))), shape=values.size)


def _matrix(values: Any, name: str) -> sp.csr_array:
    matrix = as_sparse(_from_cvxopt(values), name)
    return sp.csr_array((0, 0)) if 0 in matrix.shape else matrix


def _vector(values: Any, name: str) -> np.ndarray:
    """Flat if it is a row or a column. An infinite bound is no bound, and is let through."""
    array = as_floats(_from_cvxopt(values), name)
    no_bound = {"h": np.inf, "ub": np.inf, "lb": -np.inf}.get(name, 0.0)
    as_finite(np.where(array == no_bound, 0.0, array), name)
    return array.ravel() if array.size in (0, max(array.shape, default=1)) else array

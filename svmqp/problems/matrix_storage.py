"""What a saved model holds where the problem came as matrices: the QP, its names, and z."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, as_vector
from svmqp.formats import exchange
from svmqp.problems.matrix_problem import MatrixProblem
from svmqp.qp.problem import QP, names_of, stated_matrices

NAME = "matrices"


def contents_of(problem: MatrixProblem, z: np.ndarray) -> tuple[str, dict[str, Any]]:
    """The members of a saved QP with "qp " before their names, how it was written, and z."""
    qp = problem.primal()
    members = exchange.arrays_of(stated_matrices(qp), qp._originals, names_of(qp))
    arrays = {f"qp {name}": np.asarray(part) for name, part in members.items()}
    written = {
        "sense": problem.sense,
        "signs": problem._signs,
        "variables": _listed(problem._written_variables),
        "rows": _listed(problem._written_rows),
    }
    return NAME, arrays | written | {"z": z}


def read(stored: Mapping[str, Any]) -> tuple[MatrixProblem, np.ndarray]:
    """The problem, and z = (x, λ, ν)."""
    arrays = {name[3:]: part for name, part in stored.items() if name.startswith("qp ")}
    qp = QP(**exchange.arguments_in(arrays, "the model"))
    if stored["sense"] not in ("min", "max") or not set(stored["signs"] or ()) <= {"≤", "≥"}:
        raise ValueError("the sense or the sign of a row is unknown")
    variables, rows = (
        None if pairs is None else {str(name): np.array(at, dtype=int) for name, at in pairs}
        for pairs in (stored["variables"], stored["rows"])
    )
    problem = MatrixProblem(qp, stored["sense"], stored["signs"], variables, rows)
    z = as_vector(stored["z"], "z", len(qp.c) + len(qp.h) + len(qp.k), "to match the matrices")
    problem.unknowns(z)  # an index out of range shows here, as damage
    return problem, as_finite(z, "z")


def _listed(places: Mapping[str, np.ndarray] | None) -> list[Any] | None:
    return None if places is None else [[name, at.tolist()] for name, at in places.items()]

"""A QP together with the names under which its answer is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InputError
from svmqp.formats.from_cvxpy import Conversion
from svmqp.grading.optima import Values
from svmqp.problems.problem import Problem
from svmqp.problems.values import values_of
from svmqp.qp.problem import QP
from svmqp.solving.fit import fit


@dataclass(frozen=True, eq=False)
class Unknowns:
    """Each part is Rz for its matrix R in `readouts`, where z = (x, λ, ν).

    `figures` are functions of z that all optima share, such as the objective. If an answer states
    only the first `stated` variables, `lift` gives all of x from them. `solver` finds an optimal z,
    where the problem has a better way than to solve the QP.
    """

    qp: QP
    title: str
    readouts: Mapping[str, sp.csr_array]
    figures: Mapping[str, Callable[[np.ndarray], float]] = field(default_factory=dict)
    stated: int | None = None
    lift: Callable[[np.ndarray], np.ndarray] | None = None
    solver: Callable[[], np.ndarray] | None = None

    @property
    def names(self) -> list[str]:
        """The parts that an answer may have."""
        return [*self.readouts, *self.figures]

    def length(self, name: str) -> int:
        """The number of entries in a part."""
        return self.readouts[name].shape[0] if name in self.readouts else 1

    def role(self, name: str) -> str:
        """Whether a part is made of "x", "lam" or "nu". A figure or an empty part has no role."""
        if name not in self.readouts or not self.readouts[name].nnz:
            return ""
        first, n = self.readouts[name].indices.min(), len(self.qp.c)
        return "x" if first < n else "lam" if first < n + len(self.qp.h) else "nu"

    def overwritten(self, z: np.ndarray, given: Values) -> np.ndarray:
        """z with these parts. One such as w = w⁺ − w⁻ is shared out in proportion to z."""
        z = z.copy()
        for name in filter(given.__contains__, reversed(list(self.readouts))):
            R = self.readouts[name]
            if self._is_block(name):
                z[R.indices] = given[name] / R.data
            else:
                spread = R * (abs(z) + 1e-100)
                z += (given[name] - R @ z) / (spread * R).sum(axis=1).clip(min=1e-300) @ spread
        if self.lift is not None:
            z[: len(self.qp.c)] = self.lift(z[: self.stated])
        return z

    def covered(self, given: Values) -> np.ndarray:
        """A mask of the entries of z that these parts give outright."""
        mask = np.zeros(len(self.qp.c) + len(self.qp.h) + len(self.qp.k), dtype=bool)
        for name in given.keys() & self.readouts:
            mask[self.readouts[name].indices] |= self._is_block(name)
        if self.lift is not None and mask[: self.stated].all():
            mask[: len(self.qp.c)] = True
        return mask

    def _is_block(self, name: str) -> bool:
        return bool(np.all(np.diff(self.readouts[name].indptr) == 1))


def of_qp(qp: QP) -> Unknowns:
    """x, lam and nu, and the objective."""
    n, size = len(qp.c), len(qp.c) + len(qp.h) + len(qp.k)
    identity, places = sp.eye_array(size, format="csr"), qp.sparse.split(np.arange(size))
    readouts = {name: identity[at] for name, at in zip(("x", "lam", "nu"), places, strict=True)}
    figures = {"objective": lambda z: qp.objective(z[:n])}
    return Unknowns(qp, "KKT conditions of the QP", readouts, figures)


def of_problem(problem: Problem) -> Unknowns:
    """The blocks of a named problem, its further results, and the objective."""
    qp, readouts = problem.primal(), problem.readouts()

    def result(name: str, z: np.ndarray) -> float:
        return float(values_of(problem, problem.unknowns(z), exact=False)[name])

    # A figure is one number. A vector such as a projection's normal is settled by x.
    numbers = [name for name, r in problem.results.items() if getattr(r, "size", None) is None]
    others = [name for name in numbers if name not in readouts]
    figures = {name: partial(result, name) for name in others} | dict(of_qp(qp).figures)
    if problem.weights and problem.points and not problem.points.explicit:
        del readouts[problem.weights.name]  # its coordinates are those of our own factor of K
    return Unknowns(
        qp, problem.title, readouts, figures, solver=lambda: np.concatenate(fit(problem).point)
    )


def of_cvxpy(conversion: Conversion) -> Unknowns:
    """The variables under the user's names, and the dual of each constraint."""
    qp = QP(**conversion.arguments)
    identity = sp.eye_array(len(qp.c) + len(qp.h) + len(qp.k), format="csr")
    duals = {f"dual of {name}": place for name, place in conversion.constraints.items()}
    readouts = {name: identity[at] for name, (_, at) in (conversion.variables | duals).items()}
    title = "KKT conditions of the cvxpy Problem"
    if conversion.sign < 0:
        title += ", which minimises minus your objective"
    return Unknowns(qp, title, readouts, {}, conversion.stated, conversion.linear.completed)


def held_by(conversion: Conversion) -> dict[str, Any]:
    """The values and the duals that a cvxpy Problem holds."""
    held = {name: variable.value for name, (variable, _) in conversion.variables.items()}
    if unset := [name for name, value in held.items() if value is None]:
        raise InputError(
            f"The variable {unset[0]} has no value: the cvxpy Problem was not solved, or its "
            "solver found no optimum. Call problem.solve() first, and look at problem.status."
        )
    for name, (constraint, _) in conversion.constraints.items():
        held[f"dual of {name}"] = constraint.dual_value
    return {name: np.ravel(value) for name, value in held.items() if value is not None}

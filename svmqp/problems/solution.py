"""`Solution`: the answer to any problem, in floats."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from svmqp.display.table import Table
from svmqp.display.text import number
from svmqp.problems.answer import Answer
from svmqp.problems.values import values_of
from svmqp.qp.problem import float_matrices
from svmqp.qp.report import to_json
from svmqp.qp.stats import SolverStats

Form = Literal["primal", "dual"]


class PrimalDualPoint(NamedTuple):
    """The variables x of a QP, with the multipliers λ of Gx ≤ h and ν of Ax = k."""

    x: np.ndarray
    lam: np.ndarray
    nu: np.ndarray


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Solution(Answer, SolverStats):
    """An optimum of `problem`, by name in `values`, `multipliers` and `prices`, with its `report`.

    `form` is the QP that the solver was given. Whichever it was, the report checks the answer
    against the primal. `status` is the claim of the `backend`, which took `iterations` and
    `seconds`, without polish or check.

    >>> from svmqp import QP, solve
    >>> solution = solve(QP(P=[[2]], G=[[-1]], h=[-1]), "active-set")  # x², with x ≥ 1
    >>> solution.x, solution.multipliers, solution.to_dict()["objective"]
    (array([1.]), {'inequality 1': 2.0}, 1.0)
    """

    is_exact = False

    form: Form = "primal"
    _raw: Callable[[], Any] | None = None
    _z: np.ndarray | None = None
    _extras: Mapping[str, Any] = field(default_factory=dict)  # such as the interval of b

    @cached_property
    def raw(self) -> Self | None:
        """The answer before polishing, or None if it was not polished."""
        return self._raw() if self._raw else None

    @cached_property
    def point(self) -> PrimalDualPoint:
        """(x, λ, ν) of `problem.primal()`."""
        assert self._z is not None
        return PrimalDualPoint(*float_matrices(self.qp).split(self._z))

    @property
    def primal_objective(self) -> float:
        """The objective as the problem states it. A maximum is reported as a maximum."""
        return self.report.primal_objective

    @property
    def dual_objective(self) -> float:
        """The value of the Lagrangian dual, which equals the primal objective at an optimum."""
        return self.report.dual_objective

    @property
    def objective(self) -> float:
        """The optimal value: the objective of the form that was solved."""
        return self.primal_objective if self.form == "primal" else self.dual_objective

    def to_dict(self) -> dict[str, Any]:
        """The values, multipliers, prices, objective and report as JSON values."""
        figures = {
            "objective": self.objective,
            **{key: dict(getattr(self, key)) for key in ("values", "multipliers", "prices")},
        }
        listed = self.values if self.problem.lists_every_block else {}
        named = to_json({"problem": self.problem.name, **listed, **figures})
        return named | {"report": self.report.to_dict()}

    def blocks(self) -> Sequence[str | Table]:
        verdict = "passed every check" if self.report else "FAILED its checks: see .report"
        return [
            self.problem.title,
            f"The {self.form} on {self.backend}, objective {number(self.objective, 9)}, {verdict}.",
            *([self.summary()] if self._is_on_points else self.tables()),
            *self.notes,
        ]

    @property
    def _is_on_points(self) -> bool:
        return self.problem.lists_every_block or self.problem.points is not None

    @cached_property
    def _everything(self) -> Mapping[str, Any]:
        unknowns = self.problem.unknowns(np.concatenate(self.point))
        with np.errstate(all="ignore"):  # an answer that failed may hold NaN
            return values_of(self.problem, unknowns, exact=False) | dict(self._extras)

    @property
    def _vectors(self) -> PrimalDualPoint:
        return self.point

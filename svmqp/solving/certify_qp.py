"""The report on a primal and a dual that were solved apart, and the two solves of a QP."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from svmqp.errors import InfeasibleError, SolverError, UnboundedError
from svmqp.problems.answer import ProblemModel
from svmqp.qp.kkt import check_kkt, own_nu
from svmqp.qp.problem import QP
from svmqp.qp.report import Check, OptimalityReport, Report
from svmqp.solving.solve import Solution, solve
from svmqp.svm.model import Model

Solved = TypeVar("Solved", Solution, Model, ProblemModel)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Certification(OptimalityReport, Generic[Solved]):
    """The checks of the two solves `primal` and `dual`, and of one against the other.

    The objectives and the gap are those of the primal's variables and the dual's multipliers. For
    a QP, `dual` solves `qp.dual()`, so its x is (u, λ, ν).
    """

    primal: Solved
    dual: Solved

    @property
    def backend(self) -> str:
        """The name of the back-end that solved both."""
        return self.primal.backend

    def to_dict(self) -> dict[str, Any]:
        return {"backend": self.backend} | super().to_dict()

    def _figures(self) -> list[str]:
        shown = self.primal if isinstance(self.primal, Solution) else self.dual
        return [shown.summary(), *super()._figures()]


def certify_qp(qp: QP, options: Mapping[str, Any]) -> Certification[Solution]:
    """Solve `qp` and `qp.dual()` with these options of `solve`."""
    primal = solve(qp, **options)
    try:
        dual = solve(qp.dual(), **options)
    except (InfeasibleError, UnboundedError) as error:
        # This verdict and its certificate are about the dual, and would be read as the primal's.
        raise SolverError(
            "The dual has no solution, so the QP is infeasible or unbounded, or is within rounding "
            "of that. solve_exact(qp) decides it.",
            primal,
        ) from error
    _, lam, nu = qp.sparse.split(dual.x)
    across = check_kkt(qp, primal.x, lam, own_nu(qp, primal.x, lam, nu), tol=options["tol"])
    return Certification(
        title=f"The QP and its dual, on {primal.backend}",
        checks=(
            *in_section(primal.report, "primal.", "The primal solve"),
            *in_section(dual.report, "dual.", "The dual solve"),
            *in_section(across, "", "The primal's x against the dual's (λ, ν)"),
        ),
        remarks=tuple(dict.fromkeys(primal.report.remarks + dual.report.remarks)),
        primal_objective=across.primal_objective,
        dual_objective=across.dual_objective,
        primal=primal,
        dual=dual,
    )


def in_section(report: Report, prefix: str, section: str) -> list[Check]:
    """The report's checks under a heading, with a prefix to their names."""
    return [replace(check, name=prefix + check.name, section=section) for check in report.checks]

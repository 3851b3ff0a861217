"""`certify`: the primal and the dual solved apart, and checked against each other.

By weak duality, the dual's objective at any feasible multipliers is a bound on the optimum. So if
the variables of one solve and the multipliers of another leave no gap, both are optimal.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any, Generic, TypeVar, overload

from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.degeneracy import NOT_UNIQUE
from svmqp.problems.model import ProblemModel
from svmqp.problems.problem import Problem
from svmqp.problems.sizes import require_explicit_size
from svmqp.qp.kkt import check_kkt
from svmqp.qp.report import Check, OptimalityReport, Report
from svmqp.solving.request import request_for
from svmqp.solving.smooth import smooth_answer
from svmqp.solving.solve import answer
from svmqp.svm.candidate import evaluate
from svmqp.svm.conditions import SVMReport, judge
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM
from svmqp.tolerances import DEFAULT_TOL

Solved = TypeVar("Solved", bound=ProblemModel)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Certification(OptimalityReport, Generic[Solved]):
    """The checks of the two solves `primal` and `dual`, and of one against the other.

    The objectives and the gap are those of the primal's variables and the dual's multipliers.
    """

    primal: Solved
    dual: Solved

    @property
    def problem(self) -> Problem:
        """The problem that was solved."""
        return self.primal.problem

    @property
    def backend(self) -> str:
        """The name of the back-end that solved both."""
        return self.primal.backend

    def to_dict(self) -> dict[str, Any]:
        return {"backend": self.backend} | super().to_dict()

    def _figures(self) -> list[str]:
        shown = self.dual if self.problem.lists_every_block else self.primal
        return [shown.summary(), *super()._figures()]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SVMCertification(Certification[Model], SVMReport):
    """The same for an SVM, which has a `bracket` of its optimum too."""


_CERTIFICATIONS: dict[type, Callable[..., Certification[Any]]] = {
    OptimalityReport: Certification,
    SVMReport: SVMCertification,
}


@overload
def certify(problem: SVM, backend: str | None = None, **options: Any) -> SVMCertification: ...
@overload
def certify(
    problem: ProblemLike, backend: str | None = None, **options: Any
) -> Certification[Any]: ...
def certify(  # type: ignore[misc]
    problem: ProblemLike,
    backend: str | None = None,
    *,
    polish: bool = True,
    tol: float = DEFAULT_TOL,
    solver_tol: float | None = None,
    time_limit: float | None = None,
    solver_options: Mapping[str, Any] | None = None,
) -> Certification[Any]:
    """Solve the primal and the dual of any `problem` separately, and show that no gap is left.

    A failing report is returned, not raised. A problem without an optimum raises the error of
    `solve`, with its certificate. `backend`, `polish`, `tol`, `solver_tol`, `time_limit` and
    `solver_options` are those of `fit`, for each solve. With "smo" or "ipm", one solve gives both
    sides.

    >>> from svmqp import QP, hard_margin
    >>> report = certify(hard_margin([1, 3], [-1, 1]))
    >>> report.passed, round(report.primal_objective, 12), round(report.dual_objective, 12)
    (True, 0.5, 0.5)
    >>> report = certify(QP(P=[[2]], G=[[-1]], h=[-1]))  # minimise x² subject to x ≥ 1
    >>> report.passed, report.primal.x.round(12), round(report.dual_objective, 12)
    (True, array([1.]), 1.0)
    """
    problem = as_problem(problem)
    settings = (solver_tol, time_limit, solver_options)
    request = request_for(problem, backend, None, polish, tol, False, *settings)
    if not problem.is_convex_qp:
        return smooth_answer(problem, time_limit, exact=False).report  # type: ignore[return-value]
    if request.method.is_general:
        _require_both_forms(problem)
        primal = answer(problem, replace(request, form="primal"), ProblemModel)
        dual = answer(problem, replace(request, form="dual"), ProblemModel)
        across = _across(primal, dual, request.tol)
        checks = (
            *in_section(primal.report, "primal.", "The primal solve"),
            *in_section(dual.report, "dual.", "The dual solve"),
            *in_section(across, "", "The primal's variables against the dual's multipliers"),
        )
        # Both solves find the same interval, to rounding, and one note on it is enough.
        own = [note for note in dual.report.remarks if not (primal.report and NOT_UNIQUE in note)]
        remarks = (*primal.report.remarks, *own)
    else:
        model = answer(problem, request, ProblemModel)
        primal, dual = replace(model, form="primal"), replace(model, form="dual")
        across, checks = model.report, model.report.checks
        both = f"One solve gave both sides: {model.backend} finds α and (w, b, ξ) together."
        remarks = (both, *model.report.remarks)
    kind = _CERTIFICATIONS[type(across)]
    fields: dict[str, Any] = {name: getattr(across, name) for name in across.__dataclass_fields__}
    fields |= {"title": f"{problem.title}, on {primal.backend}", "checks": checks}
    return kind(**fields | {"remarks": tuple(dict.fromkeys(remarks))}, primal=primal, dual=dual)


def in_section(report: Report, prefix: str, section: str) -> list[Check]:
    """The report's checks under a heading, with a prefix to their names."""
    return [replace(check, name=prefix + check.name, section=section) for check in report.checks]


@singledispatch
def _across(primal: ProblemModel, dual: ProblemModel, tol: float) -> OptimalityReport:
    """The report on the variables of one solve with the multipliers of the other."""
    report = check_kkt(primal.qp, primal.point.x, dual.point.lam, dual.point.nu, tol=tol)
    return report.in_sense(primal.problem.sense)


@_across.register
def _(primal: Model, dual: Model, tol: float) -> OptimalityReport:
    def judged(primal: Model, dual: Model) -> SVMReport:
        solved = primal.candidate
        return judge(evaluate(primal.svm, dual.alpha, solved.w, solved.b, solved.xi), tol)

    if primal.raw or dual.raw:
        return judged(primal, dual).polished_from(judged(primal.raw or primal, dual.raw or dual))
    return judged(primal, dual)


@singledispatch
def _require_both_forms(problem: Problem) -> None:
    """Refuse a problem whose dual is too large, before any time goes into its primal."""


@_require_both_forms.register
def _(svm: SVM) -> None:
    require_explicit_size(len(svm.y), None)

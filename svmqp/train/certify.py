"""`certify`: the primal and the dual solved apart, and checked against each other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from svmqp.backends.claim import DEFAULT_BACKEND
from svmqp.backends.registry import SVM_ALGORITHMS
from svmqp.qp.report import DEFAULT_TOL, Check
from svmqp.svm.candidate import evaluate
from svmqp.svm.conditions import SVMReport, judge
from svmqp.svm.formulations import require_explicit_size
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, require_svm
from svmqp.train.fit import fit


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Certification(SVMReport):
    """The checks of the two models `primal` and `dual`, and of one against the other.

    The objectives and the gap are those of the primal's (w, b, ξ) and the dual's α.
    """

    primal: Model
    dual: Model

    @property
    def backend(self) -> str:
        """The name of the back-end that solved both."""
        return self.primal.backend

    def to_dict(self) -> dict[str, Any]:
        return {"backend": self.backend} | super().to_dict()

    def _figures(self) -> list[str]:
        return [self.dual.summary(), *super()._figures()]


def certify(
    svm: SVM,
    backend: str = DEFAULT_BACKEND,
    *,
    polish: bool = True,
    tol: float = DEFAULT_TOL,
    solver_tol: float | None = None,
    time_limit: float | None = None,
    solver_options: Mapping[str, Any] | None = None,
) -> Certification:
    """Solve the primal and the dual separately, and show that no gap is left between them.

    A failing report is returned, not raised. The options are those of `fit`, for each solve.
    With "smo" or "ipm", one solve gives both sides.

    >>> from svmqp import hard_margin
    >>> report = certify(hard_margin([1, 3], [-1, 1]))
    >>> report.passed, round(report.primal_objective, 12), round(report.dual_objective, 12)
    (True, 0.5, 0.5)
    """
    require_svm(svm)
    solve = partial(
        fit,
        svm,
        backend,
        polish=polish,
        tol=tol,
        strict=False,
        solver_tol=solver_tol,
        time_limit=time_limit,
        solver_options=solver_options,
    )
    if str(backend).lower() in SVM_ALGORITHMS:
        model = solve()
        remark = f"One solve gave both sides: {model.backend} finds α and (w, b, ξ) together."
        primal, dual = replace(model, form="primal"), replace(model, form="dual")
        return _certification(primal, dual, model.report, model.report.checks, remark)

    require_explicit_size(len(svm.y), None)  # before any time goes into the primal
    primal, dual = solve(form="primal"), solve(form="dual")
    across = _across(primal, dual, tol)
    if primal.raw or dual.raw:
        across = across.polished_from(_across(primal.raw or primal, dual.raw or dual, tol))
    checks = (
        *_in_section(primal.report, "primal.", "The primal solve"),
        *_in_section(dual.report, "dual.", "The dual solve"),
        *_in_section(across, "", "The primal's (w, b, ξ) against the dual's α"),
    )
    return _certification(primal, dual, across, checks)


def _certification(
    primal: Model, dual: Model, across: SVMReport, checks: tuple[Check, ...], *remarks: str
) -> Certification:
    return Certification(
        title=f"{primal.svm}, on {primal.backend}",
        checks=checks,
        remarks=tuple(dict.fromkeys(remarks + primal.report.remarks + dual.report.remarks)),
        primal_objective=across.primal_objective,
        dual_objective=across.dual_objective,
        candidate=across.candidate,
        primal=primal,
        dual=dual,
    )


def _across(primal: Model, dual: Model, tol: float) -> SVMReport:
    solved = primal.report.candidate
    return judge(evaluate(primal.svm, dual.alpha, solved.w, solved.b, solved.xi), tol)


def _in_section(report: SVMReport, prefix: str, section: str) -> list[Check]:
    return [replace(check, name=prefix + check.name, section=section) for check in report.checks]

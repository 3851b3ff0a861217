"""`certify`: the primal and the dual solved apart, and checked against each other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from svmqp.backends.registry import method_for
from svmqp.problems.problem import Problem
from svmqp.problems.sizes import require_explicit_size
from svmqp.qp.problem import QP
from svmqp.qp.report import DEFAULT_TOL, Check
from svmqp.solving.certify_qp import Certification, certify_qp, in_section
from svmqp.solving.fit import fit
from svmqp.solving.named import certify_problem
from svmqp.svm.candidate import evaluate
from svmqp.svm.conditions import SVMReport, judge
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, require_svm


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SVMCertification(Certification[Model], SVMReport):
    """The objectives and the gap are those of the primal's (w, b, ξ) and the dual's α."""


def certify(
    svm: SVM | QP | Problem,
    backend: str | None = None,
    *,
    polish: bool = True,
    tol: float = DEFAULT_TOL,
    solver_tol: float | None = None,
    time_limit: float | None = None,
    solver_options: Mapping[str, Any] | None = None,
) -> Certification[Any]:
    """Solve the primal and the dual separately, and show that no gap is left between them.

    `svm` is an SVM, a QP or a problem of `svmqp.problems`. A failing report is returned, not
    raised; a problem without a solution raises the error of `solve`, with its certificate.
    `backend`, `polish`, `tol`, `solver_tol`, `time_limit` and `solver_options` are those of `fit`,
    for each solve. With "smo" or "ipm", one solve gives both sides.

    >>> from svmqp import hard_margin
    >>> report = certify(hard_margin([1, 3], [-1, 1]))
    >>> report.passed, round(report.primal_objective, 12), round(report.dual_objective, 12)
    (True, 0.5, 0.5)
    >>> report = certify(QP(P=[[2]], G=[[-1]], h=[-1]))  # minimise x² subject to x ≥ 1
    >>> report.passed, report.primal.x.round(12), round(report.dual_objective, 12)
    (True, array([1.]), 1.0)
    """
    method = method_for(svm, backend)
    options: dict[str, Any] = {
        "backend": method.name,
        "polish": polish,
        "tol": tol,
        "strict": False,
        "solver_tol": solver_tol,
        "time_limit": method.time_limit if time_limit is None else time_limit,
        "solver_options": solver_options,
    }
    if isinstance(svm, QP):
        return certify_qp(svm, options)
    if isinstance(svm, Problem):
        return certify_problem(svm, options)
    require_svm(svm)
    solve = partial(fit, svm, **options)
    if not method.is_general:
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
        *in_section(primal.report, "primal.", "The primal solve"),
        *in_section(dual.report, "dual.", "The dual solve"),
        *in_section(across, "", "The primal's (w, b, ξ) against the dual's α"),
    )
    return _certification(primal, dual, across, checks)


def _certification(
    primal: Model, dual: Model, across: SVMReport, checks: tuple[Check, ...], *remarks: str
) -> SVMCertification:
    return SVMCertification(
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
    solved = primal.candidate
    return judge(evaluate(primal.svm, dual.alpha, solved.w, solved.b, solved.xi), tol)

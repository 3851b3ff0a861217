"""`check_formulation`: anybody's matrices or cvxpy code, on any problem."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import as_positive
from svmqp.errors import InputError
from svmqp.formats.from_cvxpy import is_cvxpy_problem
from svmqp.grading.hints import HINTS, diagnosed
from svmqp.grading.matrices import general, values
from svmqp.grading.matrices.comparison import Comparison
from svmqp.grading.matrices.mistakes import general_mistakes, mirrored
from svmqp.grading.matrices.report import FormulationReport, multiple_remark, ranked, report_on
from svmqp.grading.matrices.submission import Submission, read_submission
from svmqp.grading.svm import comparison as svm_comparison
from svmqp.grading.svm.answer import offset_sign
from svmqp.grading.svm.matrix_mistakes import matrix_mistakes
from svmqp.kernels import Linear
from svmqp.problems.problem import Problem
from svmqp.problems.sizes import MAX_KERNEL_POINTS, require_explicit_size
from svmqp.qp.problem import QP
from svmqp.qp.report import DEFAULT_TOL, measure
from svmqp.svm.problem import SVM, negative_curvature, require_convex

Reference = SVM | Problem | QP

_SYMMETRISED = "P is not symmetric, so it was read as (P + Pᵀ)/2, which has the same objective."


def check_formulation(
    svm: Any, qp: Any, *, form: str = "primal", offset: str = "plus", tol: float = DEFAULT_TOL
) -> FormulationReport:
    """Judge whether the work `qp` states the primal of the problem `svm`, or its dual.

    `form` is "primal" or "dual". The problem is an SVM, one of `svmqp.problems`, a QP or a cvxpy
    Problem. The work is a QP, a cvxpy Problem, or a mapping with P, c (or q), G, h, A, k (or b),
    and perhaps lb and ub. Variables and rows may come in any order, rows at any scale that keeps
    their meaning, and the whole objective times any positive number. A kernel primal may use any
    factor of K. With offset="minus", f(x) = w·x − b. `tol` is the relative difference allowed in an
    entry.

    >>> from svmqp import hard_margin
    >>> mine = dict(P=[[1, 0], [0, 1]], q=[0, 0], G=[[1, 1], [-3, -1]], h=[-1, -1])
    >>> report = check_formulation(hard_margin([1, 3], [-1, 1]), mine)
    >>> report["P"].culprits, report.mistakes
    ('P differs at P[1, 1] = 1.', ('b_penalised',))
    """
    problem = QP.from_cvxpy(svm) if is_cvxpy_problem(svm) else svm
    if not isinstance(problem, Reference):
        raise InputError(
            f"Expected a problem, not {type(problem).__name__}. Give an SVM, a QP, one of "
            "svmqp.problems or a cvxpy Problem first, and then the work."
        )
    if form not in ("primal", "dual"):
        raise InputError(f"form={form!r} is unknown. Choose 'primal' or 'dual'.")
    sign, tol = offset_sign(offset), as_positive(tol, "tol")
    if isinstance(problem, SVM):
        explicit = form == "primal" and isinstance(problem.kernel, Linear)
        require_explicit_size(len(problem.y), problem.X.shape[1] if explicit else None)
        if form == "primal":
            require_convex(problem)  # otherwise K has no factor
    elif sign < 0 and not (isinstance(problem, Problem) and "b" in problem.places):
        raise InputError(
            "offset='minus' is the sign of b, and this problem has none. Leave it out."
        )
    with np.errstate(all="ignore"):  # what overflows fails its check
        report, names = _judged(problem, form, read_submission(qp), sign, tol)
    remarks = (*(problem.remarks if isinstance(problem, SVM) else ()), *report.remarks)
    return diagnosed(replace(report, remarks=remarks), {name: HINTS[name] for name in names})


def _judged(
    problem: Reference, form: str, work: Submission, sign: int, tol: float
) -> tuple[FormulationReport, list[str]]:
    """The report, and the names of the mistakes."""
    subject = "the QP" if isinstance(problem, QP) else getattr(problem, "title", problem)
    tried = ranked(_comparisons(problem, form, work, sign, tol))
    closest, report = tried[0], report_on(tried[0], f"The {form} of: {subject}")
    if report:
        return report, []
    P = work.matrices.P
    if closest.given_P is not None and (whole := mirrored(P)) is not None:
        for repaired, is_whole in (((P + P.T) / 2, False), (whole, True)):
            other, names = _judged(problem, form, work.with_P(repaired), sign, tol)
            if other and not is_whole:
                return replace(other, remarks=(*other.remarks, _SYMMETRISED)), []
            if is_whole and (other["P"] or {"P_halved", "P_doubled"} & set(names)):
                return report, ["P_triangular", *names]
    if form == "primal" and (by_values := _by_values(problem, work, report, sign, tol)) is not None:
        return by_values, []
    if _is_other_form(problem, form, work, sign, tol):
        return report, ["other_form"]
    if isinstance(closest, svm_comparison.SVMComparison):
        return report, matrix_mistakes([c for c in tried[:4] if isinstance(c, type(closest))])
    for comparison in tried[:4]:
        if comparison.faults == closest.faults and (names := general_mistakes(comparison)):
            return report_on(comparison, report.title), names
    return report, []


def _comparisons(
    problem: Reference, form: str, work: Submission, sign: int, tol: float
) -> Iterator[Comparison]:
    if isinstance(problem, SVM):
        return svm_comparison.comparisons(problem, form, work, sign, tol)
    if isinstance(problem, QP):
        duals = (problem.dual(reduced=reduced) for reduced in (True, False))
        references = duals if form == "dual" else [problem]
        return chain.from_iterable(general.comparisons(qp, work, tol) for qp in references)
    if form == "dual":
        return general.comparisons(problem.dual(), work, tol)
    flipped = problem.places["b"].start if sign < 0 else None
    has_kernel = problem.has_kernel and problem.weights == problem.formulation.variables[0]
    return general.comparisons(problem.primal(), work, tol, has_kernel=has_kernel, flipped=flipped)


def _is_other_form(problem: Reference, form: str, work: Submission, sign: int, tol: float) -> bool:
    if isinstance(problem, SVM) and (
        len(problem.y) > MAX_KERNEL_POINTS or negative_curvature(problem)
    ):
        return False
    other = "dual" if form == "primal" else "primal"
    try:
        comparison = next(_comparisons(problem, other, work, sign, tol))
        return comparison.objective_faults == 0 and comparison.faults == 0
    except InputError:  # the other form is too large to write out
        return False


def _by_values(
    problem: Reference, work: Submission, failed: FormulationReport, sign: int, tol: float
) -> FormulationReport | None:
    """For cvxpy work that has helper variables of its own, a report on its costs."""
    if work.conversion is None or isinstance(problem, QP):
        return None
    same_size = len(work.matrices.c) == len(failed.order)
    if same_size and work.conversion.stated == len(work.matrices.c):
        return None
    shared = _shared_parts(problem)
    if "b" in shared:
        shared["b"] = sign * shared["b"]
    found = (
        values.cost_difference(problem.primal(), shared, work.conversion, tol) if shared else None
    )
    if found is None or (same_size and not found[0] <= tol):
        return None
    what = ", ".join(shared)
    line = measure("cost", f"the cost of each ({what})", found[0], 1.0, tol)
    fault = f"Your problem gives some ({what}) another cost than it should have, or forbids others."
    remark = (
        "Your problem has other helper variables than the standard form. So the two were not "
        f"compared entry by entry, but by their costs at {values.POINTS} values of ({what})."
    )
    scaled = [multiple_remark(found[1])] * (line.passed and abs(found[1] - 1) > tol)
    return FormulationReport(
        title=failed.title,
        checks=(line if line else replace(line, culprits=fault),),
        remarks=(remark, *scaled),
    )


def _shared_parts(problem: SVM | Problem) -> dict[str, sp.csr_array]:
    """What any statement of a problem on points has: w and the like, but no slack of a point."""
    n = len(problem.primal().c)
    if isinstance(problem, SVM):
        if not isinstance(problem.kernel, Linear):
            return {}
        identity, width = sp.eye_array(n, format="csr"), problem.X.shape[1]
        return {"w": identity[:width], "b": identity[width : width + 1]}
    if problem.points is None or problem.has_kernel:
        return {}
    readouts = {name: R[:, :n] for name, R in problem.readouts().items()}
    shared = {name: R for name, R in readouts.items() if name in problem.results}
    within = {column for R in shared.values() for column in R.indices}
    for block in problem.formulation.variables:
        if (block.items is None or block.per_feature) and readouts[block.name].indices[
            0
        ] not in within:
            shared[block.name] = readouts[block.name]
    return shared

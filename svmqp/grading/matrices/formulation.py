"""`check_formulation`: anybody's matrices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmqp.arrays import as_positive
from svmqp.display.table import FAIL, PASS, Table
from svmqp.display.text import number
from svmqp.errors import InputError
from svmqp.grading.hints import HINTS, diagnosed
from svmqp.grading.matrices.comparison import Comparison, Reading
from svmqp.grading.matrices.differences import block_checks
from svmqp.grading.matrices.submission import Submission, read_submission
from svmqp.grading.svm.answer import offset_sign
from svmqp.grading.svm.matrix_mistakes import matrix_mistakes
from svmqp.kernels import Linear
from svmqp.qp.report import DEFAULT_TOL, Report, short
from svmqp.svm.formulations import MAX_KERNEL_POINTS, require_explicit_size
from svmqp.svm.problem import SVM, negative_curvature, require_convex, require_svm


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FormulationReport(Report):
    """A check for each block of a QP: `report["G"]` and so on."""

    def blocks(self) -> Sequence[str | Table]:
        rows = tuple(
            (line.condition, line.formula, short(line.relative), PASS if line else FAIL)
            for line in self.checks
        )
        failed = ", ".join(line.condition for line in self.failures)
        return [
            self.title,
            Table(("block", "meaning", "relative difference", "verdict"), rows),
            *(line.culprits for line in self.failures),
            *self.notes,
            *(f"Hint: {hint}" for hint in self.hints),
            f"FAILED: {failed}." if failed else "PASSED: these matrices state the problem.",
        ]


def check_formulation(
    svm: SVM, qp: Any, *, form: str = "primal", offset: str = "plus", tol: float = DEFAULT_TOL
) -> FormulationReport:
    """Judge whether `qp` is the primal of `svm`, in (w, b, ξ), or its dual, in α.

    `qp` is a QP, or a mapping with P, c (or q), G, h, A, k (or b), and perhaps lb and ub. Rows may
    come in any order and at any scale that keeps their meaning, b may come first, and the whole
    objective may be multiplied by a positive number. A kernel primal may use any factor of K.
    With offset="minus", f(x) = w·x − b. `tol` is the relative difference allowed in an entry.

    >>> from svmqp import hard_margin
    >>> mine = dict(P=[[1, 0], [0, 1]], q=[0, 0], G=[[1, 1], [-3, -1]], h=[-1, -1])
    >>> report = check_formulation(hard_margin([1, 3], [-1, 1]), mine)
    >>> report["P"].culprits, report.mistakes
    ('P differs at P[1, 1] = 1.', ('b_penalised',))
    """
    require_svm(svm)
    if form not in ("primal", "dual"):
        raise InputError(f"form={form!r} is unknown. Choose 'primal' or 'dual'.")
    sign, tol = offset_sign(offset), as_positive(tol, "tol")
    explicit = form == "primal" and isinstance(svm.kernel, Linear)
    require_explicit_size(len(svm.y), svm.X.shape[1] if explicit else None)
    if form == "primal":
        require_convex(svm)  # otherwise K has no factor
    submission, attempts = read_submission(qp), []
    with np.errstate(all="ignore"):  # what overflows fails its check
        for place in ("last", "first") if form == "primal" else ("last",):
            comparison = Comparison(svm, form, submission, Reading(place, sign), tol)
            report = FormulationReport(
                title=f"The {form} of: {svm}",
                checks=block_checks(comparison),
                remarks=(*svm.remarks, *_remarks(comparison)),
            )
            if report:
                return report
            attempts.append((comparison, report))
        attempts.sort(key=lambda attempt: _distance(attempt[1]))
        if _is_other_form(svm, form, submission, sign, tol):
            names = ["other_form"]
        else:
            names = list(matrix_mistakes([comparison for comparison, _ in attempts]))
    return diagnosed(attempts[0][1], {name: HINTS[name] for name in names})


def _is_other_form(svm: SVM, form: str, submission: Submission, sign: int, tol: float) -> bool:
    other = "dual" if form == "primal" else "primal"
    if len(svm.y) > MAX_KERNEL_POINTS or negative_curvature(svm):
        return False
    return all(block_checks(Comparison(svm, other, submission, Reading("last", sign), tol)))


def _distance(report: Report) -> int:
    return sum(1 + len(check.rows) for check in report.failures)


def _remarks(comparison: Comparison) -> Iterator[str]:
    if comparison.reading.b == "first":
        yield "The variables were read with b first."
    terms = (comparison.P, comparison.c)
    fits = all(term and term.fits(comparison.multiple, comparison.tol) for term in terms)
    if fits and comparison.multiple != 1:
        yield (
            f"Your objective is {number(comparison.multiple)} times the standard one. The solution "
            "is the same, but the optimal value and the multipliers scale by that factor too."
        )
    if d := comparison.submission.matrices.d:
        yield f"The constant d = {number(d)} shifts the optimal value, and changes nothing else."

"""`check`: anybody's numbers, on any problem."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from svmqp.arrays import as_positive
from svmqp.errors import InputError
from svmqp.formats.from_cvxpy import Conversion, is_cvxpy_problem
from svmqp.grading.optima import Optima
from svmqp.grading.qp.check import check_qp
from svmqp.grading.qp.optimum import Reference, is_small
from svmqp.grading.qp.unknowns import Unknowns, held_by, of_cvxpy, of_problem, of_qp
from svmqp.grading.svm.answer import offset_sign
from svmqp.grading.svm.check import check_svm
from svmqp.grading.svm.optimum import reference_for
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP
from svmqp.qp.report import DEFAULT_TOL
from svmqp.svm.problem import SVM, require_convex


def check(
    svm: Any,
    answer: Any = None,
    *,
    require: Iterable[str] = (),
    offset: str = "plus",
    tol: float = DEFAULT_TOL,
    **parts: Any,
) -> Any:
    """Judge an answer to a problem by the KKT conditions and the duality gap.

    The problem `svm` is an SVM, a QP, one of `svmqp.problems`, or a solved cvxpy Problem. Give the
    parts by name: `w`, `b`, `alpha` and `xi` for an SVM, `x`, `lam` and `nu` for a QP, and the
    names of its blocks for another problem. What is left out is derived, unless `require` names it.
    Or give one `answer`: a mapping of parts, a solution, a model or a fitted SVC. With
    offset="minus", a b that is given as a number is that of f(x) = w·x − b.

    `report.parts` says of each part whether some optimum has it. If the answer fails by a known
    mistake, the report has its name in `.mistakes` and a sentence in `.hints`. `tol` bounds each
    relative residual.

    >>> from svmqp import hard_margin
    >>> report = check(hard_margin([1, 3], [-1, 1]), w=1, b=2)
    >>> report.parts, report.mistakes
    ({'w': True, 'b': False}, ('sign_of_b',))
    >>> qp = QP(P=[[2]], c=[0], G=[[-3]], h=[-1])  # minimise x² subject to 3x ≥ 1
    >>> check(qp, x="1/3").passed, check(qp, x="1/3", lam="-2/9").mistakes
    (True, ('sign_of_lam',))
    """
    sign, tol = offset_sign(offset), as_positive(tol, "tol")
    if answer is not None and any(value is not None for value in parts.values()):
        raise InputError("Give either one answer, or its parts by name, but not both.")
    if is_cvxpy_problem(answer):  # its variables are named as the parts are
        answer = {variable.name(): variable.value for variable in answer.variables()}
    elif answer is None and not parts and is_cvxpy_problem(svm):
        conversion = Conversion(svm)
        return check_qp(Reference(of_cvxpy(conversion)), held_by(conversion), require, sign, tol)
    answer = parts if answer is None else answer
    if isinstance(svm, SVM):
        return check_svm(svm, answer, require, sign, tol)
    return check_qp(_reference(svm), answer, require, sign, tol)


def optima_of(problem: Any) -> Optima:
    """All the optima of a problem, to ask whether some optimum has a part.

    The parts are those of `check`, and "objective". An SVM also has "margin" unless w = 0, and the
    others have the "slack" h − Gx. A problem without an optimum raises what solving it raises.

    >>> from svmqp import soft_margin
    >>> optima = optima_of(soft_margin([-1, 1, 2], [-1, 1, 1], 1 / 8))  # 1/2 ≤ b ≤ 3/4
    >>> optima.has(b="2/3"), optima.has(b=0.8), optima.has_support("alpha", [0, 1])
    (True, False, True)
    """
    if isinstance(problem, SVM):
        require_convex(problem)
        return reference_for(problem).optima
    return _reference(problem).optima


def _reference(problem: Any) -> Reference:
    qp = problem.primal() if isinstance(problem, Problem) else problem
    return _kept(problem) if isinstance(qp, QP) and is_small(qp) else Reference(_unknowns(problem))


@lru_cache(maxsize=16)  # a class hands in many answers to one problem
def _kept(problem: QP | Problem) -> Reference:
    return Reference(_unknowns(problem))


def _unknowns(problem: Any) -> Unknowns:
    if isinstance(problem, QP):
        return of_qp(problem)
    if isinstance(problem, Problem):
        return of_problem(problem)
    if is_cvxpy_problem(problem):
        return of_cvxpy(Conversion(problem))
    raise InputError(
        f"Expected a problem, not {type(problem).__name__}. Give an SVM, a QP, one of "
        "svmqp.problems or a cvxpy Problem first, and then the answer."
    )

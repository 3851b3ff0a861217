"""`check_formulation`: anybody's primal or dual, as text, matrices or cvxpy code.

Matrices are first compared with the standard ones entry by entry, which is quick and can point at a
wrong entry. Work in any other form is compared by what it means: see `equivalence`.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from svmqp.arrays import as_positive
from svmqp.errors import InputError, NotConvexError, SolverError
from svmqp.grading.deadline import PROBLEM_SECONDS, limited
from svmqp.grading.equivalence.problems import FAULTS, pairing, pinned, target_of
from svmqp.grading.equivalence.program import MAX_EXACT_VARIABLES
from svmqp.grading.hints import HINTS, diagnosed
from svmqp.grading.matrices.mistakes import known_mistakes, mirrored, standard_form
from svmqp.grading.matrices.order import comparisons
from svmqp.grading.matrices.report import FormulationReport, by_meaning, ranked, report_on
from svmqp.grading.matrices.submission import Submission, read_submission
from svmqp.grading.svm import matrix_mistakes  # noqa: F401  (it registers the SVM's hooks)
from svmqp.grading.svm.answer import offset_sign
from svmqp.language.printing import to_text
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP
from svmqp.tolerances import DEFAULT_TOL

_SYMMETRISED = "P is not symmetric, so it was read as (P + Pᵀ)/2, which has the same objective."

# Work with more faults than this is taken for another form, whose entries say nothing.
_FEW_FAULTS = 2
# Up to this size, one mistake in another form is sought where two were found in the standard one.
_FEW_VARIABLES = 8

# What the usual mistakes are called when they are made in matrices.
_IN_MATRICES = {
    "half_lost": "P_doubled",
    "half_extra": "P_halved",
    "min_for_max": "objective_sign",
    "term_sign": "objective_sign",
}


def check_formulation(
    problem: ProblemLike,
    work: str | Problem | QP | Mapping[str, Any],
    *,
    form: Literal["primal", "dual"] = "primal",
    offset: str = "plus",
    tol: float = DEFAULT_TOL,
) -> FormulationReport:
    """Judge whether `work` states the primal of `problem`, or with form="dual" its dual.

    The work is a text, a Problem, a QP, a cvxpy Problem, or a mapping with P, c (or q), G, h, A, k
    (or b), and perhaps d, lb and ub. It may have its own letters, order and helper variables. Each
    variable of a dual may have either sign. A primal's objective may be multiplied by a positive
    number, and a kernel's primal may use any factor of K. With offset="minus", f(x) = w·x − b.
    `tol` is the relative difference that is allowed in an entry.

    >>> from svmqp import hard_margin
    >>> mine = dict(P=[[1, 0], [0, 1]], q=[0, 0], G=[[1, 1], [-3, -1]], h=[-1, -1])
    >>> report = check_formulation(hard_margin([1, 3], [-1, 1]), mine)
    >>> report["P"].culprits, report.mistakes
    ('P differs in row 2, column 2 (you have 1).', ('b_penalised',))
    >>> lp = QP(c=[1, 2], A=[[1, 1]], k=[4], lb=0)
    >>> check_formulation(lp, "max 4y st y <= 1, y <= 2", form="dual").passed
    True
    """
    problem = as_problem(problem)
    if form not in ("primal", "dual"):
        raise InputError(f"form={form!r} is unknown. Choose 'primal' or 'dual'.")
    sign, tol = offset_sign(offset), as_positive(tol, "tol")
    if sign < 0 and problem.classes is None and "b" not in problem.places:
        raise InputError(
            "offset='minus' is the sign of b, and this problem has none. Leave it out."
        )
    if isinstance(work, Problem):
        is_text = work.statement is not None and not work.statement.left_out and not work.has_kernel
        work = to_text(work.statement.as_read()) if is_text else work.primal()
    if isinstance(work, str):
        from svmqp.grading.formulas.judging import Marker  # these import SymPy, which is slow
        from svmqp.grading.formulas.programs import check_program, in_features

        if (qp := in_features(problem, work, form)) is None:
            return with_hints(problem, check_program(Marker(problem, sign), work, form), form)
        work = qp
    with np.errstate(all="ignore"):  # what overflows fails its check
        return with_hints(problem, _judged(problem, form, read_submission(work), sign, tol), form)


def with_hints(problem: Problem, report: FormulationReport, form: str) -> FormulationReport:
    """The report with a sentence for each mistake, and with the problem's remarks."""
    report = replace(report, form=form, remarks=(*problem.remarks, *report.remarks))
    return diagnosed(report, {name: HINTS[name] for name in report.mistakes})


def _judged(
    problem: Problem, form: str, work: Submission, sign: int, tol: float
) -> FormulationReport:
    tried = ranked(comparisons(standard_form(problem, form, sign), work, tol))
    report = report_on(tried[0], f"The {form} of: {problem.title}", is_dual=form == "dual")
    if report or "optimum" in report or "value" in report:
        return report
    P = work.matrices.P
    if tried[0].given_P is not None and (whole := mirrored(P)) is not None:
        if other := _judged(problem, form, work.with_P((P + P.T) / 2), sign, tol):
            return replace(other, remarks=(*other.remarks, _SYMMETRISED))
        other = _judged(problem, form, work.with_P(whole), sign, tol)
        faulty = [line.name for line in other.failures] if "P" in other else ["P"]
        if other or set(other.mistakes) & {"P_halved", "P_doubled"} or "P" not in faulty:
            return replace(report, mistakes=("P_triangular", *other.mistakes))
    names = known_mistakes(problem, form, sign, tried[:4])
    if _is_other_form(problem, form, work, sign, tol):
        names = ["other_form"]
    # A full comparison takes many solves, so it is left out where the entries have told enough.
    is_large = len(tried[0].columns) > MAX_EXACT_VARIABLES
    has_slip = 0 < tried[0].objective_faults == tried[0].faults <= _FEW_FAULTS + 1
    if (names and form == "primal") or (is_large and has_slip):
        return replace(report, mistakes=tuple(names))
    is_in_doubt = not names or (len(names) > 1 and len(tried[0].columns) <= _FEW_VARIABLES)
    diagnose = is_in_doubt and tried[0].faults > _FEW_FAULTS
    meant = _by_meaning(problem, form, work, sign, tol, report.title, diagnose)
    if meant is not None and (meant or meant.mistakes or (tried[0].c is None and not names)):
        return meant
    return replace(report, mistakes=tuple(names))


def _by_meaning(
    problem: Problem, form: str, work: Submission, sign: int, tol: float, title: str, diagnose: bool
) -> FormulationReport | None:
    """The report on work in any form, or None if its matrices do not fit together."""
    if problem.has_kernel and form == "primal":  # each factor of K has its own w
        return None
    names = [name if work.conversion else f"variable {name}" for name in work.variable_names]
    rules: dict[str, Any] = {
        "tol": tol,
        "any_constant": form == "dual" and not work.states_constant and problem.dual().d != 0,
    }
    try:
        target = target_of(problem, form, sign)
        if (program := work.program()) is None:
            return None
        names = names[: len(program.readouts)]
        picks = pinned(target, names)
        with limited(PROBLEM_SECONDS):
            outcome = target.compare(program, picks, **rules)
        if outcome.fault is None:
            return by_meaning(title, remarks=[pairing(target, outcome, names)])
        mistake = target.mistake(program, picks, **rules) if diagnose else ""
    except NotConvexError:
        return None
    except SolverError as limit:
        return by_meaning(title, str(limit), is_decided=False)
    mistake = _IN_MATRICES.get(mistake, mistake)
    return by_meaning(title, FAULTS[outcome.fault].format(form=form), mistake=mistake)


def _is_other_form(problem: Problem, form: str, work: Submission, sign: int, tol: float) -> bool:
    try:
        other = standard_form(problem, "dual" if form == "primal" else "primal", sign)
    except (InputError, NotConvexError):  # the other form cannot be written out
        return False
    comparison = next(comparisons(other, work, tol))
    return comparison.objective_faults == 0 and comparison.faults == 0

"""`check` on the SVM."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svmqp.display.text import number
from svmqp.errors import InputError, NotSeparableError, SolverError
from svmqp.grading.hints import diagnosed
from svmqp.grading.parts import sort_out, with_distance, with_missing, with_parts
from svmqp.grading.rounding import passing_tolerance
from svmqp.grading.svm.answer import KEYS, Answer, read_answer
from svmqp.grading.svm.fitted import Fitted, read_fitted
from svmqp.grading.svm.multipliers import assess
from svmqp.grading.svm.number_mistakes import misplacement, number_mistakes
from svmqp.grading.svm.optimum import reference_for
from svmqp.qp.report import Report, short
from svmqp.svm.conditions import SVMReport
from svmqp.svm.problem import SVM, require_convex
from svmqp.svm.separability import find_shared_point

_NOT_SEPARABLE = (
    "No answer can pass: the classes are not separable, so no hard margin exists. "
    "Use a soft margin, or a kernel."
)


def check_svm(svm: SVM, answer: Any, require: Iterable[str], sign: int, tol: float) -> Report:
    """The report on a mapping of parts, or on a fitted object."""
    require_convex(svm)
    if not isinstance(answer, Mapping):
        fitted = read_fitted(svm, answer)
        sort_out({}, KEYS, require)  # a fitted object has or implies every part
        return _with_differences(_judged(svm, fitted.answer, tol, diagnose=False), fitted)
    given, missing = sort_out(answer, KEYS, require)
    numbers = read_answer(svm, given, sign, tol)
    if numbers.w is None and numbers.alpha is None:
        if not missing:
            raise InputError("There is too little to check. Give alpha, or w and b, or all three.")
        return with_missing(_unfinished(svm, numbers, tol), missing)
    report = _judged(svm, numbers, tol, diagnose=True)
    if "xi" in given and svm.is_hard:
        report = replace(report, parts={**report.parts, "xi": True})
    return with_missing(report.with_remarks(*_derivations(numbers, sign)), missing)


def _judged(svm: SVM, answer: Answer, tol: float, *, diagnose: bool) -> SVMReport:
    report, given = assess(svm, answer, tol), answer.values()
    if svm.is_hard and report.candidate.upper_bound == np.inf and find_shared_point(svm):
        return replace(report.with_remarks(_NOT_SEPARABLE), parts=dict.fromkeys(given, False))

    def passes_alone(name: str) -> bool:
        return name in ("w", "alpha") and assess(svm, Answer.of({name: given[name]}), tol).passed

    reference = reference_for(svm, report.candidate)
    try:
        if report:
            report = with_distance(report, reference.distance(answer, report.candidate), tol)
        report = with_parts(report, given, None if report else reference.optima, passes_alone, tol)
    except SolverError:  # the conditions stand by themselves
        return replace(report, parts=dict.fromkeys(given, True) if report else {})
    if answer.alpha is None and report.parts["w"] and not all(report.parts.values()):
        # Multipliers that were fitted to a wrong b would put the blame on w.
        blamed = assess(svm, replace(answer, alpha=reference.optimum.alpha), tol)
        report = report if blamed else replace(blamed, parts=report.parts)
    if report or not diagnose:
        return report
    return diagnosed(report, number_mistakes(answer, report, reference, tol))


def _unfinished(svm: SVM, answer: Answer, tol: float) -> Report:
    """A report with no checks: b and ξ alone can only be compared with the optima."""
    given, parts = answer.values(), {}
    try:
        if given:
            optima = reference_for(svm).optima
            parts = {name: optima.distance({name: v}) <= tol for name, v in given.items()}
    except NotSeparableError:
        return Report(title=str(svm), checks=(), remarks=(_NOT_SEPARABLE,))
    return Report(title=str(svm), checks=(), parts=parts)


def _derivations(answer: Answer, sign: int) -> list[str]:
    remarks = []
    if answer.alpha is None:
        remarks.append("No α was given, so the checks use the multipliers that fit best.")
    if answer.b is None:
        remarks.append("No b was given, so the checks use the best one for this w.")
    elif sign < 0:
        remarks.append("b was read as in w·x − b. This report writes w·x + b, so its b is −b.")
    return remarks


def _with_differences(report: SVMReport, fitted: Fitted) -> SVMReport:
    mistakes, remarks = {}, []
    if fitted.swapped:
        remarks.append(f"The {fitted.noun} has the other class as +1, so its f was negated.")
    for name, sentence, matters in fitted.differences(report.candidate.svm):
        if matters and not report:
            mistakes[name] = sentence
        elif name != "other_problem":
            remarks.append(sentence)
    low, high = report.bracket
    if fitted.noun == "SVC" and 0 < high < np.inf:
        remarks.append(
            f"The optimum lies between {number(low, 9)} and {number(high, 9)}, so the SVC stopped "
            f"within {short(max(high - low, 0) / high)} of it, in relative terms."
        )
        if not report and not mistakes and report.worst < 1:
            passes = f"It passes at tol={passing_tolerance(report.worst)}."
            remarks.append(passes + _remedy(report, fitted))
    return diagnosed(report.with_remarks(*remarks), mistakes)


def _remedy(report: SVMReport, fitted: Fitted) -> str:
    """Advice, only where the SVC's own rule for stopping explains what is left."""
    if fitted.stopped_early:
        return " The SVC ran into its max_iter, so raise that."
    # libsvm keeps K in single precision, which no tol makes up for.
    if fitted.tol > 1e-7 and misplacement(report.candidate) <= 10 * fitted.tol:
        return " A smaller tol in the SVC itself takes it closer."
    return ""

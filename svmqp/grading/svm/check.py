"""`check`: anybody's numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from svmqp.arrays import as_positive
from svmqp.display.text import number
from svmqp.errors import InputError
from svmqp.grading.hints import diagnosed
from svmqp.grading.svm.answer import Answer, offset_sign, read_answer
from svmqp.grading.svm.fitted import Fitted, read_fitted
from svmqp.grading.svm.multipliers import assess
from svmqp.grading.svm.number_mistakes import number_mistakes
from svmqp.grading.svm.rounding import passing_tolerance
from svmqp.qp.report import DEFAULT_TOL, short
from svmqp.svm.conditions import SVMReport
from svmqp.svm.problem import SVM, require_convex, require_svm
from svmqp.svm.separability import find_shared_point

_NOT_SEPARABLE = (
    "No answer can pass: the classes are not separable, so no hard margin exists. "
    "Use a soft margin, or a kernel."
)


def check(
    svm: SVM,
    answer: Any = None,
    *,
    w: Any = None,
    b: Any = None,
    alpha: Any = None,
    xi: Any = None,
    offset: str = "plus",
    tol: float = DEFAULT_TOL,
) -> SVMReport:
    """Judge a solution of `svm` by the KKT conditions and the duality gap.

    Give α, or w and b, or more; what is missing is derived. Or give one `answer`: a mapping with
    those keys, a fitted SVC, a Model or an exact solution. With offset="minus", a b that is given
    as a number is that of f(x) = w·x − b. If the answer fails by a known mistake, the report has
    its name in `.mistakes` and a sentence in `.hints`.

    >>> from svmqp import hard_margin
    >>> svm = hard_margin([1, 3], [-1, 1])
    >>> check(svm, w=[1], b=-2).passed, check(svm, w=[1], b=2).mistakes
    (True, ('sign_of_b',))
    """
    require_svm(svm)
    sign, tol = offset_sign(offset), as_positive(tol, "tol")
    named = {"w": w, "b": b, "alpha": alpha, "xi": xi}
    if answer is not None and any(value is not None for value in named.values()):
        raise InputError("Give either one answer, or w, b, alpha and xi by name, but not both.")
    require_convex(svm)
    if answer is not None and not isinstance(answer, Mapping):
        return _check_fitted(svm, read_fitted(svm, answer), tol)
    numbers = read_answer(svm, named if answer is None else answer, sign, tol)
    report = assess(svm, numbers, tol).with_remarks(*_derivations(numbers, sign))
    if svm.is_hard and report.candidate.upper_bound == np.inf and find_shared_point(svm):
        return report.with_remarks(_NOT_SEPARABLE)
    return report if report else diagnosed(report, number_mistakes(numbers, report, tol))


def _derivations(answer: Answer, sign: int) -> list[str]:
    remarks = []
    if answer.alpha is None:
        remarks.append("No α was given, so the checks use the multipliers that fit best.")
    if answer.b is None:
        remarks.append("No b was given, so the checks use the best one for this w.")
    elif sign < 0:
        remarks.append("b was read as in w·x − b. This report writes w·x + b, so its b is −b.")
    return remarks


def _check_fitted(svm: SVM, fitted: Fitted, tol: float) -> SVMReport:
    report, mistakes, remarks = assess(svm, fitted.answer, tol), {}, []
    if fitted.swapped:
        remarks.append(f"The {fitted.noun} has the other class as +1, so its f was negated.")
    for name, sentence, matters in fitted.differences(svm):
        if matters and not report:
            mistakes[name] = sentence
        else:
            remarks.append(sentence)
    low, high = report.bracket
    if fitted.noun == "SVC" and 0 < high < np.inf:
        remarks.append(
            f"The optimum lies between {number(low, 9)} and {number(high, 9)}, so the SVC stopped "
            f"within {short(max(high - low, 0) / high)} of it, in relative terms."
        )
        if not report and not mistakes and report.worst < 1:
            remarks.append(
                f"It passes at tol={passing_tolerance(report.worst)}. A smaller tol in the SVC "
                "itself takes it closer."
            )
    return diagnosed(report.with_remarks(*remarks), mistakes)

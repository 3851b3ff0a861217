"""Checking anybody's numbers."""

from typing import Any

from svmqp.arrays import as_number, as_positive, as_vector
from svmqp.errors import InputError
from svmqp.qp.report import DEFAULT_TOL
from svmqp.svm.candidate import evaluate
from svmqp.svm.conditions import SVMReport, judge
from svmqp.svm.problem import SVM, require_convex, require_svm, space_of
from svmqp.svm.spaces import FeatureSpace


def check(
    svm: SVM,
    *,
    w: Any = None,
    b: Any = None,
    alpha: Any = None,
    xi: Any = None,
    tol: float = DEFAULT_TOL,
) -> SVMReport:
    """Judge (w, b, ξ, α) as a solution of `svm`. A missing w, b or ξ is derived."""
    require_svm(svm)
    require_convex(svm)
    m, space = len(svm.y), space_of(svm)
    if w is not None:
        if not isinstance(space, FeatureSpace):
            raise InputError(f"{svm.kernel} has no explicit w here. Give alpha and b instead.")
        w = as_vector(w, "w", space.Phi.shape[1], "one for each feature")
    candidate = evaluate(
        svm,
        as_vector(alpha, "alpha", m, "one for each point"),
        w,
        None if b is None else as_number(b, "b"),
        None if xi is None else as_vector(xi, "xi", m, "one for each point"),
    )
    return judge(candidate, as_positive(tol, "tol"))

"""Each solver as a function from the work to its answer, and the true gap of an answer."""

import warnings
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

import svmqp
from benchmarks.workloads import Work
from svmqp.kernels import RBF, Linear


@dataclass(frozen=True)
class Answer:
    """α and b, or w and b, or a fitted estimator with LIBSVM's attributes."""

    alpha: np.ndarray | None = None
    w: np.ndarray | None = None
    b: float | None = None
    estimator: Any = None
    errors: int | None = None
    gap: float | None = None  # where it is already known


def ours(work: Work, backend: str, **options: Any) -> Answer:
    model = svmqp.fit(_problem(work), backend, **options)
    return Answer(model.alpha, model.w, model.b)


def our_svc(work: Work) -> Answer:
    return _estimate(svmqp.SVC, work)


def sklearn_svc(work: Work, tol: float = 1e-3) -> Answer:
    from sklearn.svm import SVC

    return _estimate(partial(SVC, tol=tol), work)


def intelex_svc(work: Work) -> Answer:
    from sklearnex.svm import SVC

    return _estimate(SVC, work)


def linear_svc(work: Work) -> Answer:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the gap shows it
        fitted = LinearSVC(loss="hinge", C=work.C, random_state=0).fit(work.X, work.y)
    return Answer(w=fitted.coef_[0], b=fitted.intercept_[0])


def cvxpy_primal(work: Work) -> Answer:
    import cvxpy as cp

    X, y = work.X, 2.0 * work.y - 1
    w, b, xi = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(y))
    margins = cp.multiply(y, X @ w + b) >= 1 - xi
    objective = cp.Minimize(cp.sum_squares(w) / 2 + work.C * cp.sum(xi))
    cp.Problem(objective, [margins, xi >= 0]).solve(solver=cp.CLARABEL)
    return Answer(margins.dual_value, w.value, b.value)


def cvxpy_dual(work: Work) -> Answer:
    import cvxpy as cp
    from sklearn.metrics.pairwise import rbf_kernel

    y = 2.0 * work.y - 1
    P = cp.psd_wrap(rbf_kernel(work.X, gamma=work.gamma) * np.outer(y, y))
    alpha = cp.Variable(len(y))
    balance = y @ alpha == 0
    objective = cp.Minimize(cp.quad_form(alpha, P) / 2 - cp.sum(alpha))
    cp.Problem(objective, [balance, alpha >= 0, alpha <= work.C]).solve(solver=cp.CLARABEL)
    return Answer(alpha.value, b=float(balance.dual_value))


def true_gap(work: Work, answer: Answer) -> float:
    """The relative distance between feasible primal and dual points made from the answer.

    With many classes it is that of the worst pair. An answer without α is set against our dual.
    """
    if answer.gap is not None:
        return answer.gap
    if answer.estimator is not None:
        return max(true_gap(*pair) for pair in _pairs(work, answer.estimator))
    svm = _problem(work)
    alpha = svmqp.fit(svm, "ipm").alpha if answer.alpha is None else answer.alpha
    lower, upper = svmqp.check(svm, alpha=alpha, w=answer.w, b=answer.b).bracket
    return abs(upper - lower) / upper


def _problem(work: Work) -> svmqp.SVM:
    kernel = Linear() if work.gamma is None else RBF(gamma=work.gamma)
    return svmqp.soft_margin(work.X, work.y, work.C, kernel=kernel)


def _estimate(kind: Any, work: Work) -> Answer:
    fitted = kind(C=work.C, gamma=work.gamma).fit(work.X, work.y)
    if work.test is None:
        return Answer(estimator=fitted)
    return Answer(
        estimator=fitted, errors=int(np.sum(fitted.predict(work.test[0]) != work.test[1]))
    )


def _pairs(work: Work, fitted: Any) -> Any:
    """Each two-class problem of an estimator, with its answer."""
    classes, codes = np.unique(work.y, return_inverse=True)
    for (i, j), b in zip(combinations(range(len(classes)), 2), fitted.intercept_, strict=True):
        alpha = np.zeros(len(codes))
        row = np.where(codes[fitted.support_] == i, j - 1, min(i, len(classes) - 2))
        alpha[fitted.support_] = abs(fitted.dual_coef_[row, np.arange(len(row))])
        rows = (codes == i) | (codes == j)
        positive = codes[rows] == (j if len(classes) == 2 else i)
        yield Work(work.X[rows], positive, work.C, work.gamma), Answer(alpha[rows], b=b)

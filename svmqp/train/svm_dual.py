"""The SVM behind a problem that was stated in another way. SMO needs its dual's special form."""

from functools import singledispatch

import numpy as np

from svmqp.errors import InputError
from svmqp.kernels import Precomputed
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP
from svmqp.svm.problem import SVM, soft_margin


def as_svm(problem: ProblemLike) -> SVM:
    """The SVM whose dual is this problem's dual, or is this problem itself."""
    return _svm_behind(as_problem(problem))


@singledispatch
def _svm_behind(problem: Problem) -> SVM:
    points, target = problem.points, problem.target
    for form in (problem.primal, problem.dual):
        if (C := _upper_bounds(dual := form())) is None:
            continue
        y = dual.A[0]
        svm = soft_margin(dual.P * np.outer(y, y), y, C, kernel=Precomputed())
        if points is not None and target is not None and len(points) == len(y):
            own = soft_margin(points.X, target.value({}), C, kernel=points.kernel)
            svm = own if abs(own.y @ y) == len(y) and np.allclose(own.dual().P, dual.P) else svm
        return svm
    raise InputError(
        "SMO solves the dual of an SVM: maximise Σα − ½αᵀQα with 0 ≤ α ≤ C and Σαy = 0. This "
        "problem has another form. Use the active-set method instead."
    )


@_svm_behind.register
def _(svm: SVM) -> SVM:
    return svm


def _upper_bounds(qp: QP) -> np.ndarray | None:
    """C, if the QP is: minimise ½αᵀQα − Σα subject to 0 ≤ α ≤ C and yᵀα = 0, with y = ±1."""
    _, c, _, G, h, A, k = qp.sparse
    if len(k) != 1 or k.any() or np.any(c != -1) or set(A.toarray().flat) != {-1, 1}:
        return None
    if np.any((G != 0).sum(axis=1) != 1):
        return None
    (rows, columns), sizes = G.nonzero(), G.sum(axis=1)
    low, high = np.full(len(c), -np.inf), np.full(len(c), np.inf)
    for i, j in zip(rows, columns, strict=True):
        if sizes[i] > 0:
            high[j] = min(high[j], h[i] / sizes[i])
        else:
            low[j] = max(low[j], h[i] / sizes[i])
    is_box = not low.any() and high.min() > 0 and len(set(np.isinf(high))) == 1
    return high if is_box else None

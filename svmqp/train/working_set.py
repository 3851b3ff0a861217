"""`working_set=True`: solve the explicit QP on the points that matter, until the rest agree.

A point with α = 0 can be left out without changing the solution. So solve a part, add the points
that its answer places inside the margin, and repeat. The optimum of the part only ever rises.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmqp.backends.attempts import Attempts
from svmqp.errors import NotSeparableError
from svmqp.svm.candidate import Candidate, evaluate
from svmqp.svm.conditions import judge
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, require_convex, space_of
from svmqp.svm.separability import require_separable
from svmqp.svm.spaces import FeatureSpace
from svmqp.train.explicit import fit_explicit
from svmqp.train.request import Request

FIRST_POINTS = 150
MAX_ROUNDS = 100


def fit_working_set(
    svm: SVM, request: Request, attempts: Attempts[Model], update: Callable[[str], None]
) -> None:
    """Offer `attempts` a model of the whole problem."""
    require_convex(svm)
    rows, model, largest = _first_points(svm.y), None, 0
    dropped = np.zeros(len(svm.y), dtype=bool)
    for rounds in range(1, MAX_ROUNDS + 1):
        update(f"round {rounds}, {len(rows):,} points")
        largest, attempts.best = max(largest, len(rows)), None
        try:
            fit_explicit(svm.subset(rows), request, attempts)
        except NotSeparableError:
            require_separable(svm)  # the same verdict, in the numbering of the whole problem
        if (part := attempts.best) is None:
            break
        whole = _extended(part, svm, rows)
        model = (part, rows, whole, rounds)
        violation = 1 - whole.yf - 8 * whole.rounding
        violation[rows] = 0
        if violation.max() <= 0 or not attempts.succeeded or attempts.out_of_time:
            break
        # A point leaves at most once, so the rounds cannot cycle.
        leaving = rows[(whole.yf[rows] > 1.2) & ~whole.support[rows] & ~dropped[rows]]
        dropped[leaving] = True
        rows = np.union1d(np.setdiff1d(rows, leaving), _entering(violation, len(part.support)))
    attempts.best = None
    if model is not None:
        part, rows, whole, rounds = model
        remark = f"Working set: {rounds} rounds, with at most {largest:,} points in a QP."
        report, raw = judge(whole, request.tol).with_remarks(remark), None
        if part.raw is not None:
            raw = replace(part.raw, report=judge(_extended(part.raw, svm, rows), request.tol))
            report = report.polished_from(raw.report)
        attempts.offer(replace(part, report=report, raw=raw))


def _first_points(y: np.ndarray) -> np.ndarray:
    """An even sample of each class."""
    classes = (np.flatnonzero(y == sign) for sign in (-1, 1))
    return np.sort(np.concatenate([_spread(members, FIRST_POINTS // 2) for members in classes]))


def _entering(violation: np.ndarray, n_support: int) -> np.ndarray:
    """Violators of every degree. The worst alone are outliers, which would mislead the next QP."""
    violators = np.flatnonzero(violation > 0)
    return _spread(violators[np.argsort(-violation[violators])], max(2 * FIRST_POINTS, n_support))


def _spread(items: np.ndarray, most: int) -> np.ndarray:
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)]


def _extended(part: Model, svm: SVM, rows: np.ndarray) -> Candidate:
    """The part's answer as a candidate for the whole problem, with α = ξ = 0 elsewhere."""

    def padded(values: np.ndarray) -> np.ndarray:
        full = np.zeros(len(svm.y))
        full[rows] = values
        return full

    if isinstance(space_of(svm), FeatureSpace):
        w = part.w
    else:  # the part may be small enough for explicit features where the whole is not
        w = padded(part.report.candidate.w if part.w is None else part.alpha * part.svm.y)
    whole = evaluate(svm, padded(part.alpha), w, part.b, padded(part.xi))
    if part.b_interval[0] < part.b_interval[1] and whole.yf[whole.alpha == 0].min(initial=1) >= 1:
        # The other points may narrow the interval of b, and so move its midpoint.
        return evaluate(svm, whole.alpha, w)
    return whole

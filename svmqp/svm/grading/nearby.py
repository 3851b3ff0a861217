"""The optimum next to an answer that is nearly right. It is a proposal, and still to be judged."""

import numpy as np

from svmqp.kernels import Linear
from svmqp.svm.candidate import Candidate
from svmqp.svm.polish import BOLD_ROUNDS, ActiveSet
from svmqp.svm.problem import SVM, space_of
from svmqp.svm.spaces import FeatureSpace, Space

# The effort is bounded by counts, not by seconds, so that a diagnosis is repeatable.
_MOST_PIVOT_ENTRIES = 10**8
_MOST_PIVOTS = 2000
_NEAREST_POINTS = 1500


def nearby_optimum(start: Candidate) -> Candidate:
    """What the KKT equations give when they are solved from `start`, with a bounded effort."""
    svm, space = start.svm, space_of(start.svm)
    alpha = np.clip(start.alpha, 0, svm.C)
    with np.errstate(all="ignore"):
        if isinstance(space, FeatureSpace) and len(alpha) > 2 * _NEAREST_POINTS:
            alpha = _solve_near_margin(start, space, alpha)
        return _pivot(svm, space, alpha).candidate()


def _pivot(svm: SVM, space: Space, alpha: np.ndarray) -> ActiveSet:
    width = space.Phi.shape[1] if isinstance(space, FeatureSpace) else 1 + np.count_nonzero(alpha)
    pivots = int(np.clip(_MOST_PIVOT_ENTRIES // (len(alpha) * width), 30, _MOST_PIVOTS))
    for bold, rounds in ((True, BOLD_ROUNDS), (False, pivots)):
        state = ActiveSet(svm, space, alpha, 0.0, bold=bold)
        if state.run(rounds, np.inf):
            break
    return state


def _solve_near_margin(start: Candidate, space: FeatureSpace, alpha: np.ndarray) -> np.ndarray:
    """α from a small problem that has the same optimum, if `start` is close to that.

    Points far outside the margin drop out. The loss of those far inside is linear, so those of
    each class act as one point: their mean, with the sum of their C.
    """
    y, C = start.svm.y, start.svm.C
    near = np.argsort(abs(start.yf - 1))[:_NEAREST_POINTS]
    result = np.where((start.yf < 1) & np.isfinite(C), C, 0.0)
    result[near] = 0
    groups = np.array([result * (y > 0), result * (y < 0)])
    used, totals = groups.any(axis=1), groups.sum(axis=1)
    X = np.vstack([space.Phi[near], groups[used] @ space.Phi / totals[used, None]])
    labels = np.append(y[near], np.array([1.0, -1.0])[used])
    if len(set(labels)) < 2:
        return alpha
    small = SVM(
        X=X,
        y=labels,
        C=np.append(C[near], totals[used]),
        kernel=Linear(),
        classes=np.array([-1, 1]),
    )
    result[near] = _pivot(small, FeatureSpace(X), np.append(alpha[near], totals[used])).alpha[
        : len(near)
    ]
    return result

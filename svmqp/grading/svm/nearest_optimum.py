"""The optimum next to an answer that is nearly right. It is a proposal, and still to be judged."""

import numpy as np

from svmqp.kernels import Linear
from svmqp.kernels.spaces import FeatureSpace, Space
from svmqp.svm.candidate import Candidate
from svmqp.svm.polish import BOLD_ROUNDS, ActiveSet
from svmqp.svm.problem import SVM, space_of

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
            yf = start.yf
            if not svm.is_hard and space.Phi.size * len(start.w) <= _MOST_PIVOT_ENTRIES * 10:
                yf, alpha = _smoothed_optimum(start, space)
            alpha = _solve_near_margin(svm, space, yf, alpha)
        return _pivot(svm, space, alpha).candidate()


def _pivot(svm: SVM, space: Space, alpha: np.ndarray) -> ActiveSet:
    width = space.Phi.shape[1] if isinstance(space, FeatureSpace) else 1 + np.count_nonzero(alpha)
    pivots = int(np.clip(_MOST_PIVOT_ENTRIES // (len(alpha) * width), 30, _MOST_PIVOTS))
    for bold, rounds in ((True, BOLD_ROUNDS), (False, pivots)):
        state = ActiveSet(svm, space, alpha, 0.0, bold=bold)
        if state.run(rounds, np.inf):
            break
    return state


def _smoothed_optimum(start: Candidate, space: FeatureSpace) -> tuple[np.ndarray, np.ndarray]:
    """yf and α from Newton's method, with the corner of the hinge rounded ever more tightly.

    Among many points, a small change of w carries more across the margin than pivots could.
    """
    y, C, w = start.svm.y, start.svm.C, np.append(start.w, 0.0)  # the last entry changes b
    Z, yf = y[:, None] * np.column_stack([space.centred, np.ones(len(y))]), start.yf
    penalised = np.arange(len(w)) < len(start.w)

    def multipliers(yf: np.ndarray, width: float) -> np.ndarray:
        return C * np.clip((1 - yf) / width + 0.5, 0, 1)

    for width in np.repeat(np.logspace(-1, -4, 7), 3):
        corner = abs(1 - yf) < width / 2
        hessian = np.diag(penalised) + (Z[corner].T * C[corner]) @ Z[corner] / width
        if not np.isfinite(hessian).all():
            break
        step = np.linalg.lstsq(hessian, multipliers(yf, width) @ Z - penalised * w)[0]
        change = Z @ step
        for length in 0.5 ** np.arange(12):  # as far as the objective still falls
            moved, shifted = w + length * step, yf + length * change
            if (penalised * moved) @ step <= multipliers(shifted, width) @ change:
                w, yf = moved, shifted
                break
    return yf, multipliers(yf, width)


def _solve_near_margin(
    svm: SVM, space: FeatureSpace, yf: np.ndarray, alpha: np.ndarray
) -> np.ndarray:
    """α from a small problem that has the same optimum, if `yf` is close to that.

    Points far outside the margin drop out. The loss of those far inside is linear, so those of
    each class act as one point: their mean, with the sum of their C.
    """
    y, C = svm.y, svm.C
    near = np.argsort(abs(yf - 1))[:_NEAREST_POINTS]
    result = np.where((yf < 1) & np.isfinite(C), C, 0.0)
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

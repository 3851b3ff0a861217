"""Coordinate ascent and Platt's SMO in their plainest form, one update at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, as_positive, frozen
from svmqp.errors import InputError
from svmqp.qp.problem import QP
from svmqp.svm.candidate import evaluate
from svmqp.svm.history import PairUpdate
from svmqp.svm.problem import SVM, require_svm, space_of
from svmqp.svm.separability import require_separable
from svmqp.svm.spaces import FeatureSpace


def coordinate_ascent(
    P: Any, c: Any, x0: Any, *, tol: float = 1e-9, max_steps: int = 10_000
) -> Iterator[np.ndarray]:
    """Maximise cᵀx − ½xᵀPx, one coordinate at a time. Yields x₀, and x after each update.

    It stops when the gradient has shrunk by the factor `tol`. The SVM's dual cannot be solved this
    way, because Σαy = 0 fixes each α once the others are held.

    >>> *_, x = coordinate_ascent([[2, 1], [1, 2]], [3, 3], [0, 0])
    >>> x.round(6)
    array([1., 1.])
    """
    qp = QP(P=P, c=c)
    P, c, x = qp.P, qp.c, as_finite(qp.sparse.as_point(x0), "x0").copy()
    if not np.all(P.diagonal() > 0):
        raise InputError("P has a 0 on its diagonal, so one coordinate has no peak. Change P.")
    small = as_positive(tol, "tol") * abs(c - P @ x).max()
    yield frozen(x.copy())
    for step in range(max_steps):
        gradient, i = c - P @ x, step % len(x)
        if abs(gradient).max() <= small:
            return
        x[i] += gradient[i] / P[i, i]
        yield frozen(x.copy())


def smo_steps(svm: SVM, *, tol: float = 1e-9, max_steps: int = 10_000) -> Iterator[PairUpdate]:
    """Maximise W(α) from α = 0, two multipliers at a time. Yields the state after each update.

    With tᵢ = yᵢ − w·φ(xᵢ), the b that would put point i on its margin, an update is

        α_p += y_p η,  α_q −= y_q η,  η = (t_p − t_q) / (K_pp + K_qq − 2K_pq), clipped to the box.

    It stops when the KKT violation t_p − t_q is at most `tol`, or after `max_steps`. Nothing here
    is certified: pass the last α to `check`, or use `fit(svm, "smo")`.

    >>> from svmqp import hard_margin
    >>> first = next(smo_steps(hard_margin([1, 3], [-1, 1])))
    >>> first.pair, first.eta, first.dual_objective
    ((1, 0), 0.5, 0.5)
    """
    require_svm(svm)
    tol, y, C = as_positive(tol, "tol"), svm.y, svm.C
    K = svm.dual().P * np.outer(y, y)
    if svm.is_hard:
        require_separable(svm)  # otherwise W would rise for ever
    # In β = αy, the box reads low ≤ β ≤ high, and a step adds η to β_p and takes it from β_q.
    low, high = np.minimum(0, y * C), np.maximum(0, y * C)
    beta, t = np.zeros(len(y)), y.copy()

    def worst_pair() -> tuple[int, int]:
        return (
            int(np.where(beta < high, t, -np.inf).argmax()),
            int(np.where(beta > low, t, np.inf).argmin()),
        )

    p, q = worst_pair()
    for _ in range(max_steps):
        if t[p] - t[q] <= tol:
            return
        curvature = K[p, p] + K[q, q] - 2 * K[p, q]
        # Between duplicates W is a straight line, so the step goes to the edge of the box.
        eta = (t[p] - t[q]) / curvature if curvature > 0 else np.inf
        room_p, room_q = high[p] - beta[p], beta[q] - low[q]
        step = min(eta, room_p, room_q)
        if step == np.inf:  # float64 cannot tell these two points apart
            return
        beta[p] = high[p] if step == room_p else beta[p] + step
        beta[q] = low[q] if step == room_q else beta[q] - step
        t -= step * (K[p] - K[q])
        pair, (p, q) = (p, q), worst_pair()
        yield _record(svm, beta * y, pair, float(eta), float(step), float(max(t[p] - t[q], 0)))


def _record(
    svm: SVM, alpha: np.ndarray, pair: tuple[int, int], eta: float, step: float, violation: float
) -> PairUpdate:
    state = evaluate(svm, alpha)
    return PairUpdate(
        pair=pair,
        eta=eta,
        step=step,
        violation=violation,
        primal_objective=state.upper_bound,
        dual_objective=state.dual_objective,
        alpha=state.alpha,
        w=state.w if isinstance(space_of(svm), FeatureSpace) else None,
        b=state.b,
    )

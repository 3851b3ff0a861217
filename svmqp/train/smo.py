"""Coordinate ascent and Platt's SMO in their plainest form, one update at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from svmqp.arrays import ArrayLike, MatrixLike, as_finite, as_positive, frozen
from svmqp.errors import InputError
from svmqp.kernels.spaces import FeatureSpace
from svmqp.problems.conversion import ProblemLike
from svmqp.qp.problem import QP
from svmqp.svm.candidate import evaluate
from svmqp.svm.history import PairUpdate
from svmqp.svm.problem import SVM, space_of
from svmqp.svm.separability import require_separable
from svmqp.train.pair_rules import Pair, Rule, SMOState, as_pair, as_rule
from svmqp.train.svm_dual import as_svm


def coordinate_ascent(
    P: MatrixLike, c: ArrayLike, x0: ArrayLike, *, tol: float = 1e-9, max_steps: int = 10_000
) -> Iterator[np.ndarray]:
    """Maximise cᵀx − ½xᵀPx, one coordinate at a time. Yields x₀, and x after each update.

    P is semidefinite, with no 0 on its diagonal, and `x0` is the start. It stops when the gradient
    has shrunk by the factor `tol`, or after `max_steps`. The SVM's dual cannot be solved this way,
    because Σαy = 0 fixes each α once the others are held.

    >>> *_, x = coordinate_ascent([[2, 1], [1, 2]], [3, 3], [0, 0])
    >>> x.round(6)
    array([1., 1.])
    """
    qp = QP(P=P, c=c)
    P, c, x = qp.P, qp.c, as_finite(qp.sparse.as_point(x0), "x0").copy()
    if not np.all(P.diagonal() > 0):
        raise InputError("P has a 0 on its diagonal, so one coordinate has no optimum. Change P.")
    small = as_positive(tol, "tol") * abs(c - P @ x).max()
    yield frozen(x.copy())
    for step in range(max_steps):
        gradient, i = c - P @ x, step % len(x)
        if abs(gradient).max() <= small:
            return
        x[i] += gradient[i] / P[i, i]
        yield frozen(x.copy())


def smo_steps(
    problem: ProblemLike,
    rule: str | Rule | Iterable[Pair] = "most-violating",
    *,
    tol: float = 1e-9,
    max_steps: int = 10_000,
) -> Iterator[PairUpdate]:
    """Maximise W(α) from α = 0, two multipliers at a time (Platt, 1998). Yields each update.

    `problem` is an SVM, or any problem that has the dual of an SVM or is that dual.

    With tᵢ = yᵢ − w·φ(xᵢ), the b that would put point i on its margin, an update is

        α_p += y_p η,  α_q −= y_q η,  η = (t_p − t_q) / (K_pp + K_qq − 2K_pq), clipped to the box.

    `rule` chooses (p, q). It is "most-violating", "second-order" or "platt"; or a function from an
    `SMOState` to a pair, or to None to stop; or a list of pairs. A pair holds indices, from 0.
    Yours keeps its order, so its η may be negative, and its step is 0 if it cannot move.

    It stops when no pair violates the KKT conditions by more than `tol`, or after `max_steps`.
    Nothing here is certified: pass the last α to `check`, or use `fit(svm, "smo")`.

    >>> from svmqp import hard_margin
    >>> svm = hard_margin([1, 3, 5], [-1, 1, 1])
    >>> first = next(smo_steps(svm))
    >>> first.pair, first.eta, first.dual_objective
    ((1, 0), 0.5, 0.5)
    >>> [step.alpha.tolist() for step in smo_steps(svm, rule=[(2, 0), (1, 2)])]
    [[0.125, 0.0, 0.125], [0.125, 0.125, 0.0]]
    """
    svm = as_svm(problem)
    state, tol = first_state(svm), as_positive(tol, "tol")
    choose = as_rule(rule, tol)
    if svm.is_hard:
        require_separable(svm)  # otherwise W would rise for ever
    while state.updates < max_steps and state.violation > tol:
        if (choice := choose(state)) is None:
            return
        pair = as_pair(choice, state)
        state, eta, step = pair_update(state, pair)
        if abs(step) == np.inf:  # float64 cannot tell these two points apart
            return
        yield _record(svm, state, pair, eta, step)


def first_state(svm: SVM) -> SMOState:
    """The state at α = 0."""
    y, K = svm.y, frozen(svm.dual().P * np.outer(svm.y, svm.y))
    return SMOState(
        alpha=frozen(np.zeros(len(y))), y=y, C=svm.C, K=K, t=frozen(y.copy()), updates=0
    )


def pair_update(state: SMOState, pair: Pair) -> tuple[SMOState, float, float]:
    """The state after an update of this pair, the best step η, and what the box leaves of η."""
    y, K, t = state.y, state.K, state.t
    # In β = αy, the box reads low ≤ β ≤ high, and a step adds η to β_p and takes it from β_q.
    beta, low, high = state.alpha * y, np.minimum(0, y * state.C), np.maximum(0, y * state.C)
    sign = 1 if t[pair[0]] >= t[pair[1]] else -1
    p, q = pair[::sign]  # W rises with β_p
    curvature = K[p, p] + K[q, q] - 2 * K[p, q]
    # Between duplicates W is a straight line, so the step goes to the edge of the box.
    eta = (t[p] - t[q]) / curvature if curvature > 0 else np.inf if t[p] > t[q] else 0.0
    room_p, room_q = high[p] - beta[p], beta[q] - low[q]
    step = min(eta, room_p, room_q)
    if step < np.inf:
        beta[p] = high[p] if step == room_p else beta[p] + step
        beta[q] = low[q] if step == room_q else beta[q] - step
        t = t - step * (K[p] - K[q])
    after = replace(state, alpha=frozen(beta * y + 0.0), t=frozen(t), updates=state.updates + 1)
    return after, float(sign * eta), float(sign * step) + 0.0


def _record(svm: SVM, state: SMOState, pair: Pair, eta: float, step: float) -> PairUpdate:
    candidate = evaluate(svm, state.alpha)
    return PairUpdate(
        pair=pair,
        eta=eta,
        step=step,
        violation=state.violation,
        primal_objective=candidate.upper_bound,
        dual_objective=candidate.dual_objective,
        alpha=candidate.alpha,
        w=candidate.w if isinstance(space_of(svm), FeatureSpace) else None,
        b=candidate.b,
    )

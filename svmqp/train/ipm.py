"""`backend="ipm"`: follow the central path, record it, and polish its end."""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice

import numpy as np

from svmqp.arrays import frozen
from svmqp.display.progress import progress
from svmqp.errors import InputError
from svmqp.kernels.threads import serial_blas
from svmqp.svm.candidate import evaluate, feasible_alpha, upper_bound
from svmqp.svm.conditions import judge
from svmqp.svm.history import PathPoint
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, space_of
from svmqp.svm.separability import require_separable
from svmqp.svm.spaces import FeatureSpace
from svmqp.train.finish import polished
from svmqp.train.interior_point import central_path
from svmqp.train.request import Request

MAX_ITERATIONS = 200

# The history keeps each α only up to this many points.
MAX_RECORDED_POINTS = 10_000


def fit_ipm(svm: SVM, request: Request) -> Model:
    """The model at the end of the path, whether or not it passes."""
    space, settings = space_of(svm), request.settings
    assert isinstance(space, FeatureSpace)  # the registry has seen to that
    if settings.solver_options:
        raise InputError("ipm has no solver_options. Use solver_tol and time_limit.")
    started, history, status = time.perf_counter(), [], "stalled"
    deadline = started + settings.time_limit
    # A second BLAS thread costs more than it gains on the thin matrices of a few features.
    threads = serial_blas() if space.Phi.shape[1] < 200 else nullcontext()
    with progress("Interior-point method") as update, threads:
        for point, alpha, complementarity in islice(_path(svm, space), MAX_ITERATIONS):
            history.append(point)
            last_alpha = alpha
            update(f"iteration {len(history) - 1}, μ = {point.mu:.1e}")
            if max(complementarity, point.violation) <= (settings.solver_tol or 1e-9):
                status = "optimal"
            elif time.perf_counter() > deadline:
                status = "out of time"
            if status != "stalled" or complementarity < 1e-18:
                break
        if svm.is_hard and history[-1].primal_objective == np.inf:
            require_separable(svm)
        model = Model(
            report=judge(evaluate(svm, last_alpha, history[-1].w, history[-1].b), request.tol),
            form=request.form,
            history=tuple(history),
            backend="ipm",
            status=status,
            iterations=len(history) - 1,
            seconds=time.perf_counter() - started,
        )
        return polished(model, space, request.tol, deadline) if request.polish else model


def _path(svm: SVM, space: FeatureSpace) -> Iterator[tuple[PathPoint, np.ndarray, float]]:
    """Each iterate in the user's units, with its α and the relative sum of its products."""
    y, C, m = svm.y, svm.C, len(svm.y)
    # Rotate onto the principal axes and scale each, which keeps ZᵀDZ well conditioned.
    axes = space.principal_axes()
    Z = np.ones((m, axes.shape[1] + 1), order="F")
    np.matmul(space.centred, axes, out=Z[:, :-1])
    variances = np.einsum("ij,ij->j", Z[:, :-1], Z[:, :-1]) / m
    unit = (1 / variances.sum() if variances.any() else 1.0) if svm.is_hard else C.max()
    scale = (variances + 1 / unit) ** -0.5
    Z[:, :-1] *= scale
    Z *= y[:, None]
    P = np.append(scale**2 / unit, 0.0)

    for state in central_path(Z, P, C / unit):
        w = axes @ (scale * state.v[:-1])
        alpha, yf = unit * state.multipliers[0], Z @ state.v
        if svm.is_hard and alpha.max() > 1e40 * unit:  # α grows without end if nothing separates
            return
        # The feasible α that gives the dual bound has its heavier class scaled down.
        feasible = feasible_alpha(alpha, y, C)
        combination = (feasible @ Z)[:-1] / scale
        primal = upper_bound(w @ w, yf, C)
        shortfall = 1 + state.slacks[0] - yf - state.slacks[1:].sum(axis=0)
        point = PathPoint(
            primal_objective=primal,
            dual_objective=float(feasible.sum() - 0.5 * combination @ combination),
            violation=float(max(abs(shortfall).max(), abs(alpha @ y) / alpha.sum())),
            mu=unit * state.mu,
            w=frozen(w),
            b=float(state.v[-1] - space.centre @ w),
            alpha=frozen(alpha) if m <= MAX_RECORDED_POINTS else None,
        )
        yield point, alpha, point.mu * state.slacks.size / alpha.sum()

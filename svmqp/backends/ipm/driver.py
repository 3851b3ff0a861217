"""`backend="ipm"`: follow the central path, record it, and polish its end.

`interior_point.py` has the method and its sources.
"""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice

import numpy as np

from svmqp.arrays import frozen, slices
from svmqp.backends.ipm.interior_point import central_path
from svmqp.backends.ipm.shrinking import shrinking_path
from svmqp.backends.options import FitOptions
from svmqp.display.progress import progress
from svmqp.errors import InputError
from svmqp.kernels.spaces import FeatureSpace
from svmqp.kernels.threads import serial_blas
from svmqp.svm.candidate import evaluate, feasible_alpha, upper_bound
from svmqp.svm.conditions import judge
from svmqp.svm.history import PathPoint
from svmqp.svm.model import Model
from svmqp.svm.polish import polished
from svmqp.svm.problem import SVM, space_of
from svmqp.svm.separability import require_separable

MAX_ITERATIONS = 200

# While C·mean‖φ − mean φ‖² is below this, ½‖w‖² conditions the problem well enough as it stands.
MILD = 1e4

# The history keeps each α only up to this many points. Beyond it, far points leave the path early.
MAX_RECORDED_POINTS = 10_000


def fit_ipm(svm: SVM, options: FitOptions) -> Model:
    """The model at the end of the path, whether or not it passes."""
    space, settings = space_of(svm), options.settings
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
            report=judge(evaluate(svm, last_alpha, history[-1].w, history[-1].b), options.tol),
            form=options.form,
            history=tuple(history),
            backend="ipm",
            status=status,
            iterations=len(history) - 1,
            seconds=time.perf_counter() - started,
        )
        return polished(model, space, options.tol, deadline) if options.polish else model


def _path(svm: SVM, space: FeatureSpace) -> Iterator[tuple[PathPoint, np.ndarray, float]]:
    """Each iterate in the user's units, with its α and the relative sum of its products."""
    y, C, m = svm.y, svm.C, len(svm.y)
    # Rotate onto the principal axes and scale each, which keeps ZᵀDZ well conditioned.
    mild = m > space.Phi.shape[1] and not svm.is_hard and C.max() * space.spread < MILD
    axes = None if mild else space.principal_axes()
    Z = np.ones((m, (space.Phi if axes is None else axes).shape[1] + 1), order="F")
    for rows in slices(m, 1024):
        Z[rows, :-1] = space.centred[rows] if axes is None else space.centred[rows] @ axes
    variances = np.einsum("ij,ij->j", Z[:, :-1], Z[:, :-1]) / m
    unit = (1 / variances.sum() if variances.any() else 1.0) if svm.is_hard else C.max()
    scale = (variances + 1 / unit) ** -0.5
    Z[:, :-1] *= scale
    Z *= y[:, None]
    P = np.append(scale**2 / unit, 0.0)

    path = central_path if m <= MAX_RECORDED_POINTS or svm.is_hard else shrinking_path
    for state in path(Z, P, C / unit):
        w, alpha = scale * state.v[:-1], unit * state.multipliers[0]
        w = w if axes is None else axes @ w
        if svm.is_hard and alpha.max() > 1e40 * unit:  # α grows without end if nothing separates
            return
        # The feasible α that gives the dual bound has its heavier class scaled down.
        feasible = feasible_alpha(alpha, y, C)
        combination = (feasible @ Z)[:-1] / scale
        total = alpha.sum()
        point = PathPoint(
            primal_objective=upper_bound(w @ w, state.yf, C),
            dual_objective=float(feasible.sum() - 0.5 * combination @ combination),
            violation=float(max(abs(state.shortfall).max(), abs(alpha @ y) / total)),
            mu=unit * state.mu,
            w=frozen(w),
            b=float(state.v[-1] - space.centre @ w),
            alpha=frozen(alpha) if m <= MAX_RECORDED_POINTS else None,
        )
        yield point, alpha, point.mu * state.slacks.size / total

"""`backend="smo"`: a rough pass, its refinement, and the check."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, as_vector
from svmqp.backends.attempts import Settings
from svmqp.backends.options import FitOptions
from svmqp.backends.smo.ascent import SMALL, ascend
from svmqp.backends.smo.budget import Budget, budget_for
from svmqp.backends.smo.dual import Dual
from svmqp.backends.smo.entries import entries_for
from svmqp.backends.smo.gram import (
    CachedGram,
    FeatureGram,
    Gram,
    SparseGram,
    WholeGram,
    is_sparse,
    row_caches,
)
from svmqp.backends.smo.refine import TINY, refine
from svmqp.display.progress import progress
from svmqp.kernels import RBF
from svmqp.kernels.spaces import FeatureSpace
from svmqp.kernels.threads import serial_blas
from svmqp.linalg import EPS
from svmqp.svm.candidate import evaluate, feasible_alpha
from svmqp.svm.conditions import judge
from svmqp.svm.model import Model
from svmqp.svm.polish import polished
from svmqp.svm.problem import SVM, negative_curvature, require_convex, space_of
from svmqp.svm.separability import require_separable
from svmqp.tolerances import DEFAULT_TOL, SMO_FINE_TOL, SMO_GOOD_ENOUGH, SMO_ROUGH_TOL

# A start that needs more pair updates than this was no help.
RESUME_STEPS = 2_000

NOT_PROVEN = (
    "The kernel is indefinite, so this is a stationary point and is not proven optimal: "
    "another start may reach a better one."
)


def fit_smo(
    svm: SVM,
    options: FitOptions,
    *,
    warm_start: Any = None,
    allow_indefinite: bool = False,
    shared: Gram | None = None,
) -> Model:
    """The best model that SMO reaches, whether or not it passes.

    `shared` is the K of this problem, in caches that other problems use too.
    """
    with progress("SMO") as show:
        budget = budget_for(options.settings, len(svm.y), show)
        start = _starting_alpha(svm, warm_start)
        if not allow_indefinite:
            require_convex(svm)
        convex = negative_curvature(svm) is None
        # The search for a shared point is slow on a large Gram matrix, so there it comes last.
        quick = isinstance(space_of(svm), FeatureSpace) or isinstance(svm.kernel, RBF)
        quick = quick or len(svm.y) <= SMALL
        if svm.is_hard and quick:
            require_separable(svm)
        with serial_blas():
            model = _solve(svm, options, start, shared, budget)
            unproven = not model.report.passed and model.report.bracket[1] == np.inf
            if unproven and not quick and model.status != "out of time":
                require_separable(svm)
            if options.polish and convex:
                model = _made_sure(model, options.tol, budget)
    if not convex and len(model.report.failures) == 1:
        return replace(model, report=model.report.with_remarks(NOT_PROVEN))
    return model


def resume_smo(svm: SVM, alpha: np.ndarray, time_limit: float) -> Model | None:
    """The checked optimum, from the α of a problem that differs little. None if that fails.

    The start takes the place of the rough pass, so there is one answer to check and no `raw`.

    >>> from svmqp import hard_margin
    >>> resume_smo(hard_margin([1, 3], [-1, 1]), np.array([0.4, 0.4]), 5).alpha.round(12)
    array([0.5, 0.5])
    """
    require_convex(svm)
    started, settings = time.perf_counter(), Settings(None, time_limit, {"max_iter": RESUME_STEPS})
    budget = budget_for(settings, len(svm.y), lambda _: None)
    with serial_blas():
        gram = _gram(svm, budget, np.inf)
        dual = _dual(svm, gram, _starting_alpha(svm, alpha))
        refine(space_of(svm), svm.y, gram, dual, budget)
        seconds = time.perf_counter() - started
        report = judge(evaluate(svm, abs(dual.beta)), DEFAULT_TOL)
    if not (report.passed and report.worst <= SMO_GOOD_ENOUGH):
        return None
    stats: dict[str, Any] = {"status": "optimal", "iterations": budget.steps, "seconds": seconds}
    return Model(report=report, form="dual", backend="smo", **stats)


def _solve(
    svm: SVM, options: FitOptions, start: np.ndarray, shared: Gram | None, budget: Budget
) -> Model:
    started, space = time.perf_counter(), space_of(svm)
    gram = shared or _gram(svm, budget, float(svm.C.max()))
    dual = _dual(svm, gram, start)
    tol = options.settings.solver_tol or (SMO_ROUGH_TOL if options.polish else SMO_FINE_TOL)
    if gram.eps > EPS and tol < SMO_ROUGH_TOL:  # float32 goes no further
        ascend(gram, dual, SMO_ROUGH_TOL, budget, newton=options.polish)
        gram = _gram(svm, budget, np.inf)
        dual = _dual(svm, gram, abs(dual.beta))
    ascend(gram, dual, tol, budget, newton=options.polish)
    alphas, seconds = [abs(dual.beta)], time.perf_counter() - started
    status = "optimal" if dual.violation() <= tol else budget.exhausted or "limit of float64"

    if options.polish and not budget.exhausted:
        if not refine(space, svm.y, gram, dual, budget):
            gram = _gram(svm, budget, np.inf) if gram.eps > EPS else gram
            dual = _dual(svm, gram, abs(dual.beta))
            ascend(gram, dual, SMO_FINE_TOL, budget, newton=True)
        alphas.append(abs(dual.beta))
        status = budget.exhausted or status
    del gram  # the check has no use for the cache
    budget.show("checking the answer")
    stats = {"form": options.form, "backend": "smo", "iterations": budget.steps, "seconds": seconds}
    if len(alphas) == 1:
        return _checked(svm, alphas[0], options.tol, stats | {"status": status})
    # The rough answer is checked only if somebody asks for it, or if it may be the better one.
    rough = partial(_checked, svm, alphas[0], options.tol, stats | {"status": "rough pass"})
    model = _checked(svm, alphas[1], options.tol, stats | {"status": status, "_raw": rough})
    worst = model.report.worst
    if worst > SMO_GOOD_ENOUGH and worst > (first := rough()).report.worst:
        return replace(first, status=status)
    return model


def _checked(svm: SVM, alpha: np.ndarray, tol: float, stats: dict[str, Any]) -> Model:
    """The model for this α. The checker computes K anew from the data."""
    return Model(report=judge(evaluate(svm, alpha), tol), **stats)


def _made_sure(model: Model, tol: float, budget: Budget) -> Model:
    """The model after the active-set polish, if it needs one."""
    stopped = budget.exhausted if budget.steps_are_final else budget.exhausted == "out of time"
    # With explicit features the polish also gives w the digits that Σαyx loses, and exact zeros.
    explicit = isinstance(space_of(model.svm), FeatureSpace)
    if stopped or (model.report.worst <= min(tol, SMO_GOOD_ENOUGH) and not explicit):
        return model
    budget.show("polishing")
    better = polished(replace(model, _raw=None), space_of(model.svm), tol, budget.deadline)
    if model._raw is None:
        return better
    return model if better._raw is None else replace(better, _raw=model._raw)


def _starting_alpha(svm: SVM, warm_start: Any) -> np.ndarray:
    """A feasible α near the given one, which may come from another C or another kernel."""
    if warm_start is None:
        return np.zeros(len(svm.y))
    given = warm_start.alpha if isinstance(warm_start, Model) else warm_start
    alpha = as_vector(
        as_finite(given, "warm_start"), "warm_start", len(svm.y), "one for each point"
    )
    alpha = feasible_alpha(alpha, svm.y, svm.C)
    # Balancing may move each α at C by a rounding error, and it would take a pair update to return.
    return np.where(alpha >= (1 - 8 * EPS) * svm.C, svm.C, alpha)


def _gram(svm: SVM, budget: Budget, largest_C: float) -> Gram:
    space, m = space_of(svm), len(svm.y)
    if isinstance(space, FeatureSpace):
        return FeatureGram(space)
    if m > SMALL and is_sparse(svm.kernel, svm.X):
        return SparseGram(svm.kernel, svm.X)
    entries = entries_for(svm.kernel, svm.X, largest_C if m > TINY else np.inf)
    if m <= SMALL:
        return WholeGram(entries(np.arange(m), slice(None)))
    return CachedGram(row_caches(entries, [0, m], budget.cache_bytes))


def _dual(svm: SVM, gram: Gram, alpha: np.ndarray) -> Dual:
    y, C, used = svm.y, svm.C, np.flatnonzero(alpha)
    if svm.is_hard:
        # Past this α, rounding in f exceeds the margin. The cap ends an ascent that has no top.
        sample = np.arange(0, len(y), 1 + len(y) // 64)
        C = np.full(len(y), max(1 / (EPS * (abs(gram.square(sample)).max() or 1.0)), alpha.max()))
    beta, far_end = alpha * y, C * y
    t = y - (gram.combine(used, beta[used], alpha[used] < C[used]) if len(used) else 0)
    return Dual(beta, t, np.minimum(0, far_end), np.maximum(0, far_end))

"""`backend="smo"`: a rough pass, the polish, and the check."""

import time
from typing import Any

import numpy as np

from svmqp.arrays import as_vector
from svmqp.kernels.mercer import gram_matrix
from svmqp.svm.candidate import evaluate, feasible_alpha
from svmqp.svm.conditions import judge
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, negative_curvature, require_convex, space_of
from svmqp.svm.separability import require_separable
from svmqp.svm.spaces import FeatureSpace
from svmqp.train.finish import polished
from svmqp.train.request import Request
from svmqp.train.smo.pairs import Block, update_pairs


def fit_smo(
    svm: SVM, request: Request, *, warm_start: Any = None, allow_indefinite: bool = False
) -> Model:
    """The best model that SMO reaches, whether or not it passes."""
    started, y, space = time.perf_counter(), svm.y, space_of(svm)
    deadline = started + request.settings.time_limit
    if not allow_indefinite:
        require_convex(svm)
    if svm.is_hard:
        require_separable(svm)
    polish = request.polish and not negative_curvature(svm)
    alpha = np.zeros(len(y))
    if warm_start is not None:
        given = getattr(warm_start, "alpha", warm_start)
        alpha = feasible_alpha(
            as_vector(given, "warm_start", len(y), "one for each point"), y, svm.C
        )
    explicit = isinstance(space, FeatureSpace)
    K = space.centred @ space.centred.T if explicit else gram_matrix(svm.kernel, svm.X)
    low, high = np.minimum(0, y * svm.C), np.maximum(0, y * svm.C)
    block = Block(K, alpha * y, y - K @ (alpha * y), low, high)
    steps = update_pairs(block, 1e-3 if polish else 1e-9, (50 if polish else 1000) * len(y))
    raw = Model(
        report=judge(evaluate(svm, block.beta * y), request.tol),
        form=request.form,
        backend="smo",
        status="stopped",
        iterations=steps,
        seconds=time.perf_counter() - started,
    )
    return polished(raw, space, request.tol, deadline) if polish else raw

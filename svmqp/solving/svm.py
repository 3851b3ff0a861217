"""The SVM's hook in `solve` and `fit`: its own conditioning, algorithms and checker.

The general way forms the whole QP, and fails on features that are scaled by 1e-5. The SVM's methods
work on the points, and `svm.conditions` checks their answer in O(m) memory.
"""

import numpy as np

from svmqp.backends.attempts import OUT_OF_TIME, Attempts, certified
from svmqp.backends.explicit import fit_explicit
from svmqp.backends.ipm.driver import fit_ipm
from svmqp.backends.registry import IPM
from svmqp.backends.smo import fit_smo
from svmqp.backends.working_set import fit_working_set
from svmqp.display.progress import progress
from svmqp.kernels.mercer import centred, gram_matrix
from svmqp.kernels.spaces import FeatureSpace
from svmqp.solving.least_norm import MAX_ROWS, are_independent, bounds_of, least_norm, row_space
from svmqp.solving.request import Request
from svmqp.svm.candidate import evaluate
from svmqp.svm.conditions import judge
from svmqp.svm.degeneracy import on_margin
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, space_of
from svmqp.tolerances import SOLVE_ROUNDING


def fit_svm(svm: SVM, request: Request, kind: type) -> Model:
    """The checked model, which is a solution of every `kind`."""
    model = _trained(svm, request)
    if request.polish and model.report.passed and 2 * len(svm.y) <= MAX_ROWS:
        return _with_least_alpha(model, request.tol)
    return model


def _trained(svm: SVM, request: Request) -> Model:
    method = request.method
    steps = ["scaling the features", "a soft margin" if svm.is_hard else "a smaller C"]
    advice = f"Try {', '.join(steps if request.polish else ['polish=True', *steps])}"
    advice += ", or another back-end"
    if method.is_general:
        attempts: Attempts[Model] = Attempts(method, request.settings)
        with progress(f"Solving the {request.form} on {method.name}") as update:
            if request.working_set:
                fit_working_set(svm, request, attempts, update)
            else:
                fit_explicit(svm, request, attempts)
        return attempts.result(request.strict, advice)
    if method is IPM:
        model = fit_ipm(svm, request)
    else:
        model = fit_smo(
            svm, request, warm_start=request.warm_start, allow_indefinite=request.allow_indefinite
        )
    if [check.name for check in model.report.failures] == ["convexity"]:
        return model  # the stationary point that allow_indefinite asks for
    advice = OUT_OF_TIME if model.status == "out of time" else advice
    return certified(model, model, request.strict, advice)


def _with_least_alpha(model: Model, tol: float) -> Model:
    """Of all optimal α, the one with the least Σα². Only the α on the margin can change."""
    svm, optimum = model.svm, model.candidate
    if len(points := np.flatnonzero(on_margin(optimum))) < 2:
        return model
    space = space_of(svm)
    if isinstance(space, FeatureSpace):
        features = space.Phi[points].T - space.Phi[points[0], :, None]
    else:
        features = centred(gram_matrix(svm.kernel, svm.X))[:, points]
    sums = np.vstack([features, np.ones(len(points))]) * svm.y[points]  # w, and Σαy
    if are_independent(sums.T) or len(E := row_space(sums)) == len(points):
        return model
    alpha, everything = optimum.alpha.copy(), np.ones(len(points), bool)
    alpha[points] = least_norm(E, alpha[points], *bounds_of(svm.C, points), everything)
    alpha = np.where(alpha >= (1 - SOLVE_ROUNDING) * svm.C, svm.C, alpha)
    report = judge(evaluate(svm, alpha, model.w, optimum.b, optimum.xi), tol)
    if not report.passed or report.worst > max(model.report.worst, SOLVE_ROUNDING):
        return model
    return model._improved(report)

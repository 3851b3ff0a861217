"""`fit`: one solve, polished and checked."""

from collections.abc import Mapping
from typing import Any, overload

from svmqp.arrays import as_positive
from svmqp.backends.attempts import OUT_OF_TIME, Attempts, Settings, certified
from svmqp.backends.explicit import fit_explicit
from svmqp.backends.ipm.driver import fit_ipm
from svmqp.backends.options import FitOptions
from svmqp.backends.registry import IPM, method_for
from svmqp.backends.smo import fit_smo
from svmqp.backends.working_set import fit_working_set
from svmqp.display.progress import progress
from svmqp.errors import InputError
from svmqp.kernels import Linear
from svmqp.problems.answer import ProblemModel
from svmqp.problems.problem import Problem
from svmqp.qp.report import DEFAULT_TOL
from svmqp.solving.named import fit_problem
from svmqp.svm.model import Form, Model
from svmqp.svm.problem import SVM, require_svm


@overload
def fit(svm: SVM, backend: str | None = None, **options: Any) -> Model: ...
@overload
def fit(svm: Problem, backend: str | None = None, **options: Any) -> ProblemModel: ...
def fit(  # type: ignore[misc]
    svm: SVM | Problem,
    backend: str | None = None,
    *,
    form: Form | None = None,
    polish: bool = True,
    tol: float = DEFAULT_TOL,
    strict: bool = True,
    working_set: bool = False,
    warm_start: Any = None,
    allow_indefinite: bool = False,
    solver_tol: float | None = None,
    time_limit: float | None = None,
    solver_options: Mapping[str, Any] | None = None,
) -> Model | ProblemModel:
    """Solve an SVM or a problem of `svmqp.problems`, and check the answer at `tol` on its data.

    `svm` is the problem. `backend` is a QP solver, "smo" (any kernel) or "ipm" (the linear kernel).
    The default is "clarabel", or "active-set" where cvxpy is missing. `form` is "primal" for the
    linear kernel and "dual" otherwise, unless it is given. `polish` solves the KKT equations of the
    active set that the back-end found. An answer that fails its check raises SolverError, or is
    returned if `strict` is False.

    With `working_set`, a QP solver sees only the points near the margin. SMO alone takes a
    `warm_start` (a model or its α) and `allow_indefinite`, with which a non-convex problem gives a
    stationary point whose report does not pass. `solver_tol`, `time_limit` (in seconds) and
    `solver_options` go to the back-end.

    >>> from svmqp import hard_margin
    >>> model = fit(hard_margin([1, 3], [-1, 1]))
    >>> model.w.round(12), round(model.b, 12), model.alpha.round(12)
    (array([1.]), -2.0, array([0.5, 0.5]))
    """
    if not isinstance(svm, Problem):
        require_svm(svm)
    method = method_for(svm, backend)
    if form is None:
        linear = not svm.has_kernel if isinstance(svm, Problem) else isinstance(svm.kernel, Linear)
        form = "primal" if linear else "dual"
    if form not in ("primal", "dual"):
        raise InputError(f"form={form!r} is unknown. Choose 'primal' or 'dual'.")
    if (warm_start is not None or allow_indefinite) and "warm_start" not in method.options:
        raise InputError("warm_start and allow_indefinite are options of SMO. Add backend='smo'.")
    if working_set and "working_set" not in method.options:
        raise InputError(
            f"working_set is for QP solvers, and {method.name} needs none. Leave it out."
        )
    time_limit = method.time_limit if time_limit is None else time_limit
    if isinstance(svm, Problem):
        if working_set:
            raise InputError(f"working_set is for an SVM, and not for {svm.name}. Leave it out.")
        keywords: dict[str, Any] = {
            "polish": polish,
            "tol": tol,
            "strict": strict,
            "time_limit": time_limit,
        }
        keywords |= {"solver_tol": solver_tol, "solver_options": solver_options}
        return fit_problem(svm, form, {"backend": method.name, **keywords})
    settings = Settings(solver_tol, time_limit, solver_options or {})
    options = FitOptions(form=form, tol=as_positive(tol, "tol"), polish=polish, settings=settings)
    advice = _advice(svm, polish)

    if method.is_general:
        attempts: Attempts[Model] = Attempts(method, settings)
        with progress(f"Solving the {form} on {method.name}") as update:
            if working_set:
                fit_working_set(svm, options, attempts, update)
            else:
                fit_explicit(svm, options, attempts)
        return attempts.result(strict, advice)
    if method is IPM:
        model = fit_ipm(svm, options)
    else:
        model = fit_smo(svm, options, warm_start=warm_start, allow_indefinite=allow_indefinite)
    if [check.name for check in model.report.failures] == ["convexity"]:
        return model  # the stationary point that allow_indefinite asks for
    return certified(model, model, strict, OUT_OF_TIME if model.status == "out of time" else advice)


def _advice(svm: SVM, polish: bool) -> str:
    steps = ["scaling the features", "a soft margin" if svm.is_hard else "a smaller C"]
    return f"Try {', '.join(steps if polish else ['polish=True', *steps])}, or another back-end"

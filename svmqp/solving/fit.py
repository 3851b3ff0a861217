"""`fit`: a solve whose answer predicts on new points, with the options of the SVM's methods."""

from collections.abc import Mapping
from typing import Any, overload

from svmqp.arrays import ArrayLike
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.model import ProblemModel
from svmqp.problems.solution import Form
from svmqp.solving.request import request_for
from svmqp.solving.smooth import smooth_answer
from svmqp.solving.solve import answer
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM
from svmqp.tolerances import DEFAULT_TOL


@overload
def fit(problem: SVM, backend: str | None = None, **options: Any) -> Model: ...
@overload
def fit(problem: ProblemLike, backend: str | None = None, **options: Any) -> ProblemModel: ...
def fit(  # type: ignore[misc]
    problem: ProblemLike,
    backend: str | None = None,
    *,
    form: Form | None = None,
    polish: bool = True,
    tol: float = DEFAULT_TOL,
    strict: bool = True,
    working_set: bool = False,
    warm_start: Model | ArrayLike | None = None,
    allow_indefinite: bool = False,
    solver_tol: float | None = None,
    time_limit: float | None = None,
    solver_options: Mapping[str, Any] | None = None,
) -> ProblemModel:
    """Solve any `problem` as `solve` does, and give a model that predicts and can be saved.

    `form` is the QP that the solver gets: "primal", or "dual". The default is the primal, unless
    there is a kernel. `polish`, `tol`, `strict`, `solver_tol`, `time_limit` and `solver_options`
    are as in `solve`.

    The rest is for an SVM. Its `backend` may also be "smo" (any kernel) or "ipm" (the linear
    kernel). With `working_set`, a QP solver sees only the points near the margin. SMO takes a
    `warm_start` (a model or its α) and `allow_indefinite`, with which a non-convex problem gives a
    stationary point whose report does not pass.

    >>> from svmqp import hard_margin
    >>> model = fit(hard_margin([1, 3], [-1, 1]))
    >>> model.w.round(12), round(model.b, 12), model.alpha.round(12)
    (array([1.]), -2.0, array([0.5, 0.5]))
    """
    problem = as_problem(problem)
    settings = (solver_tol, time_limit, solver_options)
    request = request_for(problem, backend, form, polish, tol, strict, *settings)
    if not problem.is_convex_qp:
        return smooth_answer(problem, time_limit, exact=False)  # type: ignore[return-value]
    request = request.with_svm_options(working_set, warm_start, allow_indefinite)
    return answer(problem, request, ProblemModel)

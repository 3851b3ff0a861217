"""`solve`: one solve of any problem, polished and checked.

The problem becomes a `Problem`, and a back-end is chosen. The hook `answer` then puts the primal or
the dual to that back-end, and maps what comes back to the names that the user wrote.
"""

from collections.abc import Mapping
from typing import Any

from svmqp.backends.attempts import DEFAULT_TIME_LIMIT
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.solution import Solution
from svmqp.solving.forms import answer
from svmqp.solving.request import request_for
from svmqp.solving.smooth import smooth_answer
from svmqp.solving.svm import fit_svm
from svmqp.svm.problem import SVM
from svmqp.tolerances import DEFAULT_TOL

answer.register(SVM, fit_svm)


def solve(
    problem: ProblemLike,
    backend: str | None = None,
    *,
    tol: float = DEFAULT_TOL,
    polish: bool = True,
    strict: bool = True,
    solver_tol: float | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    solver_options: Mapping[str, Any] | None = None,
) -> Solution:
    """Solve any `problem`, and check the KKT conditions of the answer at the tolerance `tol`.

    The problem is a text, a `QP`, a cvxpy Problem, an SVM or one of `svmqp.problems`. `backend` is
    one of `available_backends()`: by default "clarabel", or "active-set" where cvxpy is missing.
    `polish` solves the KKT equations of the active set that the back-end found. An answer that
    fails its check raises SolverError, or is returned if `strict` is False. A problem without an
    optimum raises InfeasibleError or UnboundedError with a checked certificate. `solver_tol`,
    `time_limit` (in seconds) and `solver_options` go to the back-end. A problem that is curved or
    not convex needs none: it gets the global optimum that `kkt_points` proves, or a SolverError.

    >>> from svmqp import QP
    >>> solve(QP(P=[[2]], c=[0], G=[[-1]], h=[-1])).lam  # minimise x² subject to x ≥ 1
    array([2.])
    """
    problem = as_problem(problem)
    settings = (solver_tol, time_limit, solver_options)
    request = request_for(problem, backend, None, polish, tol, strict, *settings)
    if not problem.is_convex_qp:
        return smooth_answer(problem, time_limit, exact=False)  # type: ignore[return-value]
    return answer(problem, request, Solution)

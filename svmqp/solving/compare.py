"""Back-ends side by side on one problem."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from svmqp.backends.attempts import DEFAULT_TIME_LIMIT
from svmqp.backends.registry import available_backends, find_method
from svmqp.display.table import FAIL, PASS, Table
from svmqp.errors import SolverError
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.model import ProblemModel
from svmqp.problems.solution import Form
from svmqp.qp.report import short
from svmqp.solving.fit import fit
from svmqp.tolerances import DEFAULT_TOL

_CONDITIONS = {
    "stationarity": "stationarity",
    "primal_feasibility": "primal feas.",
    "dual_feasibility": "dual feas.",
    "complementary_slackness": "slackness",
    "duality_gap": "gap",
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class BackendComparison(Table):
    """A table with a row for each back-end. `results` holds its answer, or its SolverError."""

    results: Mapping[str, ProblemModel | SolverError]

    def blocks(self) -> Sequence[str | Table]:
        errors = (str(result) for result in self.results.values() if isinstance(result, Exception))
        return [self, *errors]


def compare_backends(
    problem: ProblemLike,
    backends: Sequence[str] | None = None,
    *,
    form: Form | None = None,
    polish: bool = True,
    tol: float = DEFAULT_TOL,
    solver_tol: float | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
) -> BackendComparison:
    """Solve any problem on each back-end: time, iterations, relative residuals and verdict.

    `backends` are by default all QP solvers that can take the `problem`. `polish=False` shows how
    much they differ. `form`, `tol`, `solver_tol` and `time_limit` are as in `fit`.

    >>> from svmqp import hard_margin
    >>> compare_backends(hard_margin([1, 3], [-1, 1]), ["active-set", "smo"])["verdict"]
    ['pass', 'pass']
    """
    problem = as_problem(problem)
    installed = available_backends()  # this also keeps cvxpy's import out of the first time
    if backends is None:
        backends = [name for name in installed if find_method(name).supports(problem)]
    names = [backends] if isinstance(backends, str) else backends
    results: dict[str, ProblemModel | SolverError] = {}
    rows = []
    for name in map(str.lower, names):
        started = time.perf_counter()
        try:
            result = results[name] = fit(
                problem,
                name,
                form=form,
                polish=polish,
                tol=tol,
                strict=False,
                solver_tol=solver_tol,
                time_limit=time_limit,
            )
        except SolverError as error:
            results[name] = error
            figures: list[object] = [*[None] * (2 + len(_CONDITIONS)), FAIL]
        else:
            residuals = (float(short(result.report[key].relative)) for key in _CONDITIONS)
            verdict = PASS if result.report else FAIL
            figures = [result.iterations, result.objective, *residuals, verdict]
        rows.append((name, round(time.perf_counter() - started, 3), *figures))
    columns = ("back-end", "seconds", "iterations", "objective", *_CONDITIONS.values(), "verdict")
    return BackendComparison(
        columns, tuple(rows), f"Relative residuals, against {tol:g}", results=results
    )

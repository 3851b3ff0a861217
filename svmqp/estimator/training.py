"""Solving the two-class problems of an estimator, and keeping only what it needs of each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from svmqp.kernels import Kernel, Linear, Precomputed
from svmqp.qp.report import OptimalityReport
from svmqp.svm.model import Model
from svmqp.svm.problem import soft_margin
from svmqp.train.fit import fit
from svmqp.train.multiclass import Contest


@dataclass(frozen=True, kw_only=True, eq=False)
class Task:
    """The points, the class number and the C of each, and how to solve. C = 0 leaves one out."""

    X: np.ndarray
    codes: np.ndarray
    C: np.ndarray
    kernel: Kernel
    names: list[str]
    backend: str
    tol: float
    time_limit: float | None
    allow_indefinite: bool
    smo_options: dict[str, float]


@dataclass(frozen=True, kw_only=True, eq=False)
class Outcome:
    """One solved problem, without its copy of the data. `beta` is αy on the rows `support`."""

    support: np.ndarray
    beta: np.ndarray
    w: np.ndarray | None
    b: float
    iterations: int
    report: OptimalityReport


def fastest_backend(kernel: Kernel, m: int, n: int) -> str:
    """The choice of `backend="auto"` for m points with n columns."""
    return "ipm" if isinstance(kernel, Linear) and n <= min(m / 4, 1000) else "smo"


def solve_all(task: Task, contests: list[Contest]) -> Iterator[Outcome]:
    """The outcome of each contest."""
    for contest in contests:
        rows = np.flatnonzero(np.isin(task.codes, contest.classes) & (task.C > 0))
        X = task.X[np.ix_(rows, rows) if isinstance(task.kernel, Precomputed) else rows]
        svm = soft_margin(X, task.codes[rows] == contest.positive, task.C[rows], kernel=task.kernel)
        model = fit(
            svm,
            task.backend,
            tol=task.tol,
            time_limit=task.time_limit,
            allow_indefinite=task.allow_indefinite,
        )
        yield _outcome(model, rows)


def _outcome(model: Model, rows: np.ndarray) -> Outcome:
    report = model.report
    return Outcome(
        support=rows[model.support],
        beta=(model.alpha * model.svm.y)[model.support],
        w=model.w,
        b=model.b,
        iterations=model.iterations or 0,
        report=OptimalityReport(
            title=report.title,
            checks=tuple(replace(check) for check in report.checks),
            remarks=report.remarks,
            primal_objective=report.primal_objective,
            dual_objective=report.dual_objective,
        ),
    )

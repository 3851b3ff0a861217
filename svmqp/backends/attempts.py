"""Asking a back-end: its settings, its claim, and further attempts until an answer passes."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from svmqp.arrays import as_positive
from svmqp.errors import InputError, SolverError
from svmqp.qp.problem import QP
from svmqp.qp.report import OptimalityReport, short
from svmqp.qp.stats import SolverStats

DEFAULT_TIME_LIMIT = 300.0
OUT_OF_TIME = "It stopped at the time limit: raise time_limit"


@dataclass(frozen=True)
class Settings:
    """One tolerance and one time limit for any solver, and options in the solver's own words."""

    solver_tol: float | None = None
    time_limit: float = DEFAULT_TIME_LIMIT
    solver_options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.solver_tol is not None:
            as_positive(self.solver_tol, "solver_tol")
        if self.time_limit != np.inf:
            as_positive(self.time_limit, "time_limit")
        if not isinstance(self.solver_options, Mapping):
            raise InputError("solver_options is not a dictionary. Write it as {'max_iter': 50}.")


@dataclass(frozen=True, eq=False)
class Claim:
    """A back-end's unchecked claim. `z` is (x, λ, ν) in one vector, or None if it gave no point."""

    z: np.ndarray | None
    status: str
    iterations: int | None = None


@dataclass(frozen=True)
class Method:
    """A named way to an unchecked answer.

    A QP solver has `run`, which makes a claim about a QP. A method without it works on the points
    of an SVM. `needs` says in words what `supports` tests, and `options` are the arguments of `fit`
    that only some methods take.
    """

    name: str
    run: Callable[[QP, Settings], Claim] | None = None
    supports: Callable[[Any], bool] = lambda problem: True
    needs: str = "a QP"
    options: tuple[str, ...] = ("working_set",)
    time_limit: float = DEFAULT_TIME_LIMIT
    needs_even_columns: bool = False

    @property
    def is_general(self) -> bool:
        """Whether it solves a QP that is given as matrices."""
        return self.run is not None


class Checked(Protocol):
    """A solution or a model."""

    @property
    def report(self) -> OptimalityReport: ...


Result = TypeVar("Result", bound=Checked)


class Attempts(Generic[Result]):
    """Keeps the best result so far, under one time limit for all the attempts."""

    def __init__(self, backend: Method, settings: Settings) -> None:
        self.backend, self.settings = backend, settings
        self.started = time.perf_counter()
        self.deadline = self.started + settings.time_limit
        self.stats = SolverStats(backend=backend.name, status="not asked")
        self.best: Result | None = None

    def ask(self, qp: QP) -> Claim:
        """Run the back-end in the time that is left."""
        left = max(self.deadline - time.perf_counter(), 1e-3)
        assert self.backend.run is not None  # only a QP solver is asked
        claim = self.backend.run(qp, replace(self.settings, time_limit=left))
        self.stats = SolverStats(
            backend=self.backend.name,
            status=claim.status,
            iterations=claim.iterations,
            seconds=time.perf_counter() - self.started,
        )
        return claim

    def offer(self, result: Result) -> None:
        """Keep the result if it checks better than the earlier ones."""
        if self.best is None or _rank(result.report) < _rank(self.best.report):
            self.best = result

    @property
    def succeeded(self) -> bool:
        """Whether a result has passed."""
        return self.best is not None and self.best.report.passed

    @property
    def out_of_time(self) -> bool:
        """Whether the time limit has passed."""
        return time.perf_counter() > self.deadline

    @property
    def finished(self) -> bool:
        """Whether to stop asking."""
        return self.succeeded or self.out_of_time

    def result(self, strict: bool, advice: str) -> Result:
        """The best result, unless `strict` forbids a failing one."""
        return certified(self.best, self.stats, strict, OUT_OF_TIME if self.out_of_time else advice)


def _rank(report: OptimalityReport) -> tuple[int, float]:
    """First what passes, then what has small residuals all the same, and then the rest."""
    has_small_residuals = "distance" in report or "existence" in report
    return 0 if report.passed else 1 if has_small_residuals else 2, report.worst


def certified(result: Result | None, stats: SolverStats, strict: bool, advice: str) -> Result:
    """The result, or a SolverError that says what was reached and what to try."""
    if result is not None and result.report.passed:
        return result
    if result is not None and not strict:
        remark = f"The last status of {stats.backend} was {stats.status!r}. {advice}."
        return replace(result, report=result.report.with_remarks(remark))  # type: ignore[type-var]
    if result is None:
        reached = "it returned no point, and we found no proof that there is none"
    elif result.report.undecided:
        reached = "float64 cannot decide whether its best answer is optimal"
    else:
        check = result.report[max(result.report.failures, key=lambda c: c.relative).name]
        reached = (
            f"its best answer fails {check.label}, with a relative residual of "
            f"{short(check.relative)} against a tolerance of {short(check.tolerance)}"
        )
    raise SolverError(
        f"{stats.backend} gave no answer that passes the checks "
        f"(its last status was {stats.status!r}): {reached}. {advice}.",
        result,
    )

"""Asking one back-end for equivalent forms of a problem, until an answer passes its check."""

import time
from dataclasses import replace
from typing import Generic, Protocol, TypeVar

from svmqp.backends.claim import Claim, Settings
from svmqp.backends.registry import Method
from svmqp.errors import SolverError
from svmqp.qp.problem import QP
from svmqp.qp.report import OptimalityReport, short
from svmqp.qp.stats import SolverStats

OUT_OF_TIME = "It stopped at the time limit: raise time_limit"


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
        if self.best is None or result.report.worst < self.best.report.worst:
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


def certified(result: Result | None, stats: SolverStats, strict: bool, advice: str) -> Result:
    """The result, or a SolverError that says what was reached and what to try."""
    if result is not None and result.report.passed:
        return result
    if result is not None and not strict:
        remark = f"The last status of {stats.backend} was {stats.status!r}. {advice}."
        return replace(result, report=result.report.with_remarks(remark))  # type: ignore[type-var]
    if result is None:
        reached = "it returned no point, and no certificate shows that there is none"
    elif result.report.undecided:
        reached = "the problem is so badly conditioned that float64 cannot decide"
    else:
        check = result.report[max(result.report.failures, key=lambda c: c.relative).name]
        reached = (
            f"its best answer fails {check.label}, with a relative residual of "
            f"{short(check.relative)} against a tolerance of {short(check.tolerance)}"
        )
    raise SolverError(
        f"{stats.backend} gave no certifiable answer (its last status was {stats.status!r}): "
        f"{reached}. {advice}.",
        result,
    )

"""The options of one solve, checked once."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from svmqp.arrays import as_positive
from svmqp.backends.attempts import Method, Settings
from svmqp.backends.options import FitOptions
from svmqp.backends.registry import method_for
from svmqp.errors import InputError
from svmqp.problems.problem import Problem
from svmqp.problems.solution import Form


@dataclass(frozen=True, kw_only=True)
class Request(FitOptions):
    """The `method` to use, with the arguments of `fit`."""

    method: Method
    strict: bool
    working_set: bool = False
    warm_start: Any = None
    allow_indefinite: bool = False

    def with_svm_options(
        self, working_set: bool, warm_start: Any, allow_indefinite: bool
    ) -> "Request":
        """The request with the options that only some methods take."""
        if warm_start is None and not (working_set or allow_indefinite):
            return self
        if (warm_start is not None or allow_indefinite) and "warm_start" not in self.method.options:
            raise InputError(
                "warm_start and allow_indefinite are options of SMO. Add backend='smo'."
            )
        if working_set and "working_set" not in self.method.options:
            raise InputError(
                f"working_set is for QP solvers, and {self.method.name} needs none. Leave it out."
            )
        return replace(
            self, working_set=working_set, warm_start=warm_start, allow_indefinite=allow_indefinite
        )


def request_for(
    problem: Problem,
    backend: str | None,
    form: Form | None,
    polish: bool,
    tol: float,
    strict: bool,
    solver_tol: float | None,
    time_limit: float | None,
    solver_options: Mapping[str, Any] | None,
) -> Request:
    """The arguments of `fit` with their defaults filled in, or an InputError."""
    method = method_for(problem, backend)
    if form is None:
        form = "dual" if problem.has_kernel else "primal"
    if form not in ("primal", "dual"):
        raise InputError(f"form={form!r} is unknown. Choose 'primal' or 'dual'.")
    time_limit = method.time_limit if time_limit is None else time_limit
    return Request(
        method=method,
        form=form,
        polish=polish,
        tol=as_positive(tol, "tol"),
        strict=strict,
        settings=Settings(solver_tol, time_limit, solver_options or {}),
    )

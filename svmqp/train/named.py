"""Fitting a named problem: either form is solved, and the answer is checked on the primal."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.backends.attempts import OUT_OF_TIME, certified
from svmqp.backends.claim import Settings
from svmqp.backends.solve import Solution, solve
from svmqp.errors import InfeasibleError, SolverError, UnboundedError
from svmqp.problems.answer import NOT_UNIQUE, ProblemModel, interval_note, values_of
from svmqp.problems.problem import Problem
from svmqp.qp.certificates import raise_if_unsolvable
from svmqp.qp.duality import derive_dual
from svmqp.qp.effort import Effort, effort_of
from svmqp.qp.kkt import check_kkt
from svmqp.qp.optima import extreme_moves
from svmqp.qp.problem import ReducedDual, dual_of
from svmqp.qp.report import OptimalityReport
from svmqp.train.certify_qp import in_section

_ADVICE = "Try scaling the data, the other form, or another back-end"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ProblemCertification(OptimalityReport):
    """The checks of the two models `primal` and `dual`, and of one against the other."""

    primal: ProblemModel
    dual: ProblemModel

    @property
    def backend(self) -> str:
        """The name of the back-end that solved both."""
        return self.primal.backend

    def to_dict(self) -> dict[str, Any]:
        return {"backend": self.backend} | super().to_dict()

    def _figures(self) -> list[str]:
        return [self.dual.summary(), *super()._figures()]


def fit_problem(problem: Problem, form: str, options: Mapping[str, Any]) -> ProblemModel:
    """`options` are those of `solve`."""
    started, strict = time.perf_counter(), options["strict"]
    Settings(options["solver_tol"], options["time_limit"])  # refuses what is not a number
    options = {**options, "strict": False}
    if form == "primal":
        solution = solve(problem.primal(), **options)
        z, report = np.concatenate([solution.x, solution.lam, solution.nu]), solution.report
    else:
        solution, z, report = _through_the_dual(problem, options)
    model = model_at(problem, z, report, solution, form, centre=options["polish"])
    late = time.perf_counter() - started > options["time_limit"]
    return certified(model, model, strict, OUT_OF_TIME if late else _ADVICE)


def certify_problem(problem: Problem, options: Mapping[str, Any]) -> ProblemCertification:
    """Fit both forms with these options of `solve`, and check one against the other."""
    primal, dual = (fit_problem(problem, form, options) for form in ("primal", "dual"))
    qp = problem.primal()
    (x, _, _), (_, lam, nu) = qp.sparse.split(primal.z), qp.sparse.split(dual.z)
    across = check_kkt(qp, x, lam, nu, tol=options["tol"])
    unique = (
        remark for remark in dual.report.remarks if not (primal.report and NOT_UNIQUE in remark)
    )
    return ProblemCertification(
        title=f"{problem.title}, on {primal.backend}",
        checks=(
            *in_section(primal.report, "primal.", "The primal solve"),
            *in_section(dual.report, "dual.", "The dual solve"),
            *in_section(across, "", "The primal's variables against the dual's multipliers"),
        ),
        remarks=tuple(dict.fromkeys((*primal.report.remarks, *unique))),
        primal_objective=across.primal_objective,
        dual_objective=across.dual_objective,
        primal=primal,
        dual=dual,
    )


def model_at(
    problem: Problem,
    z: np.ndarray,
    report: OptimalityReport,
    effort: Effort,
    form: str,
    *,
    centre: bool,
) -> ProblemModel:
    """The model for z = (x, λ, ν). `centre` moves an offset to the middle of its interval."""
    M, intervals, shift = problem.primal().sparse, {}, None
    for block in problem.offsets:
        j = problem.places[block.name].start
        moves = extreme_moves(M, z, j) if report.passed else [np.zeros(len(M.c))] * 2
        low, high = (
            float(end if move is None else z[j] + move[j])
            for move, end in zip(moves, (-np.inf, np.inf), strict=True)
        )
        intervals[f"{block.name}_interval"] = (low, high)
        if high - low > 1e-9 * abs(z[j]):
            report = report.with_remarks(interval_note(block.symbol, low, high))
            ends = [move for move in moves if move is not None]
            shift = np.mean(ends, axis=0) if shift is None and ends else shift
    if centre and shift is not None:
        moved = z + np.pad(shift, (0, len(z) - len(shift)))
        if again := check_kkt(problem.primal(), *M.split(moved), tol=report.checks[0].tolerance):
            z, report = moved, again.with_remarks(*report.remarks)
    with np.errstate(all="ignore"):  # an answer that failed may hold NaN
        values = values_of(problem, problem.unknowns(z), exact=False) | intervals
    z.flags.writeable = False
    report = replace(report, title=problem.title)
    return ProblemModel(
        problem=problem, values=values, report=report, z=z, form=form, **effort_of(effort)
    )


def _through_the_dual(
    problem: Problem, options: Mapping[str, Any]
) -> tuple[Solution, np.ndarray, OptimalityReport]:
    primal, deadline = problem.primal(), time.perf_counter() + options["time_limit"]
    found, failure = [], None
    for dual in _duals(problem):
        left = max(deadline - time.perf_counter(), 1e-3)
        try:
            solution = solve(dual, **{**options, "time_limit": left})
        except (InfeasibleError, UnboundedError, SolverError) as error:
            raise_if_unsolvable(primal, max(left, 1.0))  # the user's problem is the primal
            failure = SolverError(f"The dual was not solved: {error}")
            continue
        with np.errstate(all="ignore"):
            parts = dual.to_primal(solution.x, solution.lam, solution.nu)
        report = check_kkt(primal, *parts, tol=options["tol"])
        found.append((solution, np.concatenate(parts), report))
        if report.passed or time.perf_counter() > deadline:
            break
    if not found:
        raise failure or SolverError(_ADVICE)
    return min(found, key=lambda each: each[2].worst)


def _duals(problem: Problem) -> Iterator[ReducedDual]:
    """The textbook dual where it has K. Then one without Q, which squares the condition number."""
    if problem.points is not None and not problem.points.explicit:
        yield problem.dual()
    yield dual_of(problem.primal(), derive_dual(problem.formulation, substitute=False))

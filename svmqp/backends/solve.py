"""Solving any QP: ask the back-end, polish its answer, and believe only the checker."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.arrays import ReadOnly, as_positive, frozen
from svmqp.backends import doubts
from svmqp.backends.attempts import DEFAULT_TIME_LIMIT, Attempts, Settings
from svmqp.backends.doubts import ROUNDED
from svmqp.backends.forms import Form, forms, refined, with_ridge
from svmqp.backends.registry import method_for
from svmqp.display.progress import progress
from svmqp.display.table import Displayed, Table
from svmqp.display.text import vector
from svmqp.matrices import is_near_solution
from svmqp.qp.certificates import raise_if_unsolvable
from svmqp.qp.kkt import check_kkt, own_nu
from svmqp.qp.nearness import is_nearly_feasible
from svmqp.qp.polish import polished_points
from svmqp.qp.problem import QP, float_matrices, require_qp
from svmqp.qp.report import DEFAULT_TOL, OptimalityReport, measure
from svmqp.qp.stats import SolverStats, stats_of

REFINEMENTS = 2

_IN_FRACTIONS = "The problem is so flat near its optimum that polishing was finished in fractions."


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class QPSolution(Displayed, SolverStats, ReadOnly):
    """The optimum x of `qp`, with its multipliers λ (`lam`) and ν (`nu`), and the report on them.

    If the answer was polished, `raw` is the solution as the back-end gave it. `status` is the claim
    of the `backend`, which took `iterations` and `seconds`, without polish or check.

    >>> solution = solve_qp(QP(P=[[2]], G=[[-1]], h=[-1]), "active-set")  # x², with x ≥ 1
    >>> print(solution.summary())
    Solution from active-set: x = (1), λ = (2)
    """

    qp: QP
    x: np.ndarray
    lam: np.ndarray
    nu: np.ndarray
    report: OptimalityReport
    raw: "QPSolution | None" = None

    @property
    def objective(self) -> float:
        """½xᵀPx + cᵀx + d."""
        return self.report.primal_objective

    def summary(self) -> str:
        """The back-end and the values, in one line."""
        values = {"x": self.x, "λ": self.lam, "ν": self.nu}
        shown = ", ".join(f"{name} = {vector(v)}" for name, v in values.items() if len(v))
        return f"Solution from {self.backend}: {shown}"

    def blocks(self) -> Sequence[str | Table]:
        return [self.summary(), *self.report.blocks()]


def solve_qp(
    qp: QP,
    backend: str | None = None,
    *,
    tol: float = DEFAULT_TOL,
    polish: bool = True,
    strict: bool = True,
    solver_tol: float | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    solver_options: Mapping[str, Any] | None = None,
) -> QPSolution:
    """Solve  minimise ½xᵀPx + cᵀx + d  subject to  Gx ≤ h, Ax = k,  and check the answer at `tol`.

    `qp` holds the matrices. `backend` is one of `available_backends()`: by default "clarabel", or
    "active-set" where cvxpy is missing. `polish` solves the KKT equations of the active set that
    the back-end found. An answer that fails its check raises SolverError, or is returned if
    `strict` is False. A QP without a solution raises InfeasibleError or UnboundedError with a
    checked certificate. `solver_tol`, `time_limit` (in seconds) and `solver_options` go to the
    back-end.

    >>> solve_qp(QP(P=[[2]], c=[0], G=[[-1]], h=[-1])).lam  # minimise x² subject to x ≥ 1
    array([2.])
    """
    require_qp(qp)
    tol = as_positive(tol, "tol")
    settings = Settings(solver_tol, time_limit, solver_options or {})
    attempts: Attempts[QPSolution] = Attempts(method_for(qp, backend), settings)
    with progress(f"Solving the QP on {attempts.backend.name}"):
        for form in forms(qp):
            z = _attempt(qp, form, attempts, tol, polish)
            if polish and z is not None and not attempts.finished:
                _refine(qp, form, z, attempts, tol)
            if attempts.finished:
                break
        if polish and attempts.best is None and not attempts.out_of_time:
            _attempt(qp, with_ridge(form), attempts, tol, polish)
        if attempts.best is not None and attempts.succeeded:
            attempts.best = _confirmed(attempts.best, polish, max(time_limit, 1.0))
        else:
            raise_if_unsolvable(qp, max(time_limit, 1.0))
            if doubts.size_of(qp) <= doubts.SMALL:
                doubts.decide_exactly(qp, None, tol)
    return attempts.result(strict, "Try another back-end, or units that bring the entries nearer 1")


def _attempt(
    qp: QP, form: Form, attempts: Attempts[QPSolution], tol: float, polish: bool
) -> np.ndarray | None:
    """Offer the back-end's answer to one form, and return it unpolished."""
    claim = attempts.ask(form.qp)
    if claim.z is None:
        return None
    z = form.recovered(claim.z)
    raw = _checked(qp, form.relaxation.completed(z), attempts.stats, tol, form.remarks)
    attempts.offer(_polished(raw, form, z, attempts.deadline) if polish else raw)
    return z


def _refine(qp: QP, form: Form, z: Any, attempts: Attempts[QPSolution], tol: float) -> None:
    for _ in range(REFINEMENTS):
        if z is None or attempts.finished or not is_near_solution(form.relaxation.matrices, z):
            return
        z = _attempt(qp, refined(form, z), attempts, tol, polish=True)


def _checked(
    qp: QP, z: np.ndarray, stats: SolverStats, tol: float, remarks: tuple[str, ...]
) -> QPSolution:
    x, lam, nu = float_matrices(qp).split(z)
    lam = np.where(np.isinf(qp.h), 0.0, lam)
    nu = own_nu(qp, x, lam, nu)
    report = check_kkt(qp, x, lam, nu, tol=tol)
    return QPSolution(
        qp=qp,
        x=frozen(x),
        lam=frozen(lam),
        nu=frozen(nu),
        report=report.with_remarks(*remarks) if remarks else report,
        **stats_of(stats),
    )


def _polished(raw: QPSolution, form: Form, z: np.ndarray, deadline: float) -> QPSolution:
    best, tol = raw, raw.report.checks[0].tolerance
    if raw.report.worst < ROUNDED and _has_exact_zeros(raw):
        return raw
    for point in polished_points(form.relaxation.matrices, z):
        candidate = _checked(raw.qp, form.relaxation.completed(point), raw, tol, form.remarks)
        if candidate.report.worst < max(best.report.worst, ROUNDED):
            best = replace(candidate, raw=raw, report=candidate.report.polished_from(raw.report))
        if (best is not raw and best.report.worst < ROUNDED) or time.perf_counter() > deadline:
            break
    return best


def _has_exact_zeros(solution: QPSolution) -> bool:
    """Whether λ is 0 in each slack row, and no entry of x or λ is mere rounding."""
    _, _, _, G, h, _, _ = float_matrices(solution.qp)
    is_slack = h - G @ solution.x > ROUNDED * (1 + abs(h))
    sizes = abs(np.concatenate([solution.x, solution.lam]))
    return not (solution.lam[is_slack].any() or sizes[sizes < ROUNDED * sizes.max()].any())


def _confirmed(solution: QPSolution, polish: bool, time_limit: float) -> QPSolution:
    """The same solution, unless a second look shows that it only solves a nearby problem."""
    qp, report, tol = solution.qp, solution.report, solution.report.checks[0].tolerance
    z = np.concatenate([solution.x, solution.lam, solution.nu])
    is_rounded = report.worst < ROUNDED or doubts.is_met_to_rounding(float_matrices(qp), z)
    is_stuck = polish and not is_rounded
    if doubts.size_of(qp) <= (doubts.MODERATE if is_stuck else doubts.SMALL):
        if is_rounded and doubts.is_regular(float_matrices(qp), z):
            return solution
        if (optimum := doubts.decide_exactly(qp, z, tol)) is not None:
            exact = _checked(qp, optimum, solution, tol, (*report.remarks, _IN_FRACTIONS))
            raw = solution.raw or solution
            if polish and exact.report:
                return replace(exact, raw=raw, report=exact.report.polished_from(raw.report))
            if is_stuck or doubts.is_as_typed(qp):
                distance = solution.x - exact.x
                return _too_far(solution, "x = an exact optimum", distance, abs(exact.x))
    if is_stuck:
        raise_if_unsolvable(qp, time_limit, near=z)
        if not is_nearly_feasible(qp.sparse, z, tol, time_limit):
            return _too_far(solution, "a short step removes the residuals", np.inf, 1.0)
    return solution


def _too_far(solution: QPSolution, formula: str, distance: Any, scale: Any) -> QPSolution:
    report = solution.report
    line = measure("distance", formula, distance, scale, report.checks[0].tolerance)
    remark = "The problem is so badly conditioned that small residuals do not show x to be optimal."
    report = replace(report, checks=(*report.checks, line)).with_remarks(remark)
    return replace(solution, report=report)

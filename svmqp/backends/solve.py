"""Solving any QP: ask the back-end, polish its answer, and believe only the checker.

A back-end's answer is a claim. Polishing (qp/polish.py) makes it more accurate, and the checker
(qp/kkt.py) gives the verdict. Until an answer passes, the back-end is asked again with an
equivalent form of the QP (forms.py). If none passes, we look for a proof that there is no solution.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmqp.arrays import ReadOnly, as_positive, frozen
from svmqp.backends.attempts import DEFAULT_TIME_LIMIT, Attempts, Settings
from svmqp.backends.forms import Form, forms, refined, with_ridge
from svmqp.backends.in_fractions import optimum_in_fractions, require_convex_in_fractions
from svmqp.backends.registry import method_for
from svmqp.display.progress import progress
from svmqp.display.table import Displayed, Table
from svmqp.display.text import vector
from svmqp.matrices import is_near_solution
from svmqp.qp.certificates import raise_if_unsolvable
from svmqp.qp.kkt import Residuals, decide, own_nu, residuals_at
from svmqp.qp.polish import polished_points
from svmqp.qp.problem import QP, float_matrices, require_qp
from svmqp.qp.report import OptimalityReport
from svmqp.qp.stats import SolverStats, stats_of
from svmqp.tolerances import DEFAULT_TOL, SOLVE_ROUNDING

REFINEMENTS = 2

_ADVICE = "Try another back-end, or other units in which the numbers are closer to 1"
_IN_FRACTIONS = "The problem is so flat near its optimum that polishing was finished in fractions."


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class QPSolution(Displayed, SolverStats, ReadOnly):
    """The optimum x of `qp`, with its multipliers λ (`lam`) and ν (`nu`), and the report on them.

    If the answer was polished, `unpolished` is (x, λ, ν) as the back-end gave it, in one vector,
    and `raw` is that as a solution. `status` is the claim of the `backend`, which took `iterations`
    and `seconds`, without polish or check.

    >>> solution = solve_qp(QP(P=[[2]], G=[[-1]], h=[-1]), "active-set")  # x², with x ≥ 1
    >>> print(solution.summary())
    Solution from active-set: x = (1), λ = (2)
    """

    qp: QP
    x: np.ndarray
    lam: np.ndarray
    nu: np.ndarray
    report: OptimalityReport
    unpolished: np.ndarray | None = None

    @cached_property
    def raw(self) -> "QPSolution | None":
        """The back-end's own answer, if this one was polished. It is checked on first use."""
        if self.unpolished is None:
            return None
        tol = self.report.checks[0].tolerance
        return _solution(residuals_at(self.qp, self.unpolished, tol), self)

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
    require_convex_in_fractions(qp)
    attempts: Attempts[QPSolution] = Attempts(method_for(qp, backend), settings)
    with progress(f"Solving the QP on {attempts.backend.name}"):
        for form in forms(qp, lambda: None if attempts.best is None else attempts.best.x):
            z = _attempt(qp, form, attempts, tol, polish)
            if polish and z is not None and not attempts.finished:
                _refine(qp, form, z, attempts, tol)
            if attempts.finished or (attempts.best and "existence" in attempts.best.report):
                break
        if polish and attempts.best is None and not attempts.out_of_time:
            _attempt(qp, with_ridge(form), attempts, tol, polish)
        if not attempts.succeeded:
            _last_attempt(qp, attempts, tol, polish)
    return attempts.result(strict, _ADVICE)


def _attempt(
    qp: QP, form: Form, attempts: Attempts[QPSolution], tol: float, polish: bool
) -> np.ndarray | None:
    """Offer the back-end's answer to one form, and return it unpolished."""
    claim = attempts.ask(form.qp)
    if claim.z is None:
        return None
    z = form.recovered(claim.z)
    raw = _measured(qp, form.relaxation.completed(z), tol)
    best = _polished(raw, form, z, attempts.deadline) if polish else raw
    attempts.offer(_solution(best, attempts.stats, form.remarks, None if best is raw else raw))
    return z


def _refine(qp: QP, form: Form, z: Any, attempts: Attempts[QPSolution], tol: float) -> None:
    for _ in range(REFINEMENTS):
        if z is None or attempts.finished or not is_near_solution(form.relaxation.matrices, z):
            return
        z = _attempt(qp, refined(form, z), attempts, tol, polish=True)


def _last_attempt(qp: QP, attempts: Attempts[QPSolution], tol: float, polish: bool) -> None:
    """No answer has passed. Raise if the QP has no solution, or finish polishing in fractions."""
    best, seconds = attempts.best, max(attempts.settings.time_limit, 1.0)
    z = None if best is None else np.concatenate([best.x, best.lam, best.nu])
    near = z if z is not None and is_near_solution(float_matrices(qp), z) else None
    raise_if_unsolvable(qp, seconds)
    if near is not None:
        raise_if_unsolvable(qp, seconds, near)
    optimum = optimum_in_fractions(qp, near)
    # Anything but an answer with small residuals would be solved in the back-end's name.
    if polish and optimum is not None and near is not None and best and "distance" in best.report:
        raw = residuals_at(qp, near if best.unpolished is None else best.unpolished, tol)
        attempts.offer(_solution(_measured(qp, optimum, tol), best, (_IN_FRACTIONS,), raw))


def _measured(qp: QP, z: np.ndarray, tol: float) -> Residuals:
    x, lam, nu = float_matrices(qp).split(z)
    lam = np.where(np.isinf(qp.h), 0.0, lam)
    return residuals_at(qp, frozen(np.concatenate([x, lam, own_nu(qp, x, lam, nu)])), tol)


def _solution(
    point: Residuals,
    stats: SolverStats,
    remarks: tuple[str, ...] = (),
    raw: Residuals | None = None,
) -> QPSolution:
    """The solution at this point, with the checker's verdict."""
    x, lam, nu = float_matrices(point.qp).split(point.z)
    report = decide(point) if raw is None else decide(point).polished_from(raw.report)
    return QPSolution(
        qp=point.qp,
        x=x,
        lam=lam,
        nu=nu,
        report=report.with_remarks(*remarks) if remarks else report,
        unpolished=None if raw is None else raw.z,
        **stats_of(stats),
    )


def _polished(raw: Residuals, form: Form, z: np.ndarray, deadline: float) -> Residuals:
    """The point with the smallest residuals, among the raw one and those that polishing finds."""
    best = raw
    if raw.report.worst < SOLVE_ROUNDING and _has_exact_zeros(raw):
        return raw
    for point in polished_points(form.relaxation.matrices, z):
        candidate = _measured(raw.qp, form.relaxation.completed(point), raw.tol)
        if candidate.report.worst < max(best.report.worst, SOLVE_ROUNDING):
            best = candidate
        is_done = best is not raw and best.report.worst < SOLVE_ROUNDING
        if is_done or time.perf_counter() > deadline:
            break
    return best


def _has_exact_zeros(point: Residuals) -> bool:
    """Whether λ is 0 in each slack row, and no entry of x or λ is mere rounding."""
    matrices = float_matrices(point.qp)
    x, lam, _ = matrices.split(point.z)
    is_slack = -matrices.split(point.values)[1] > SOLVE_ROUNDING * (1 + abs(matrices.h))
    sizes = abs(np.concatenate([x, lam]))
    return not (lam[is_slack].any() or sizes[sizes < SOLVE_ROUNDING * sizes.max()].any())

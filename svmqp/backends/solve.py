"""Solving any QP: ask the back-end, polish its answer, and believe only the checker."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.arrays import as_positive, frozen
from svmqp.backends.attempts import Attempts
from svmqp.backends.claim import DEFAULT_TIME_LIMIT, Settings
from svmqp.backends.registry import method_for
from svmqp.display.progress import progress
from svmqp.display.table import Displayed, Table
from svmqp.display.text import vector
from svmqp.qp.certificates import raise_if_unsolvable
from svmqp.qp.effort import Effort, effort_of
from svmqp.qp.kkt import check_kkt, own_nu
from svmqp.qp.polish import polished_points
from svmqp.qp.problem import QP, ConvexQP, convex_matrices, require_qp
from svmqp.qp.report import DEFAULT_TOL, OptimalityReport
from svmqp.qp.scaling import equilibrate


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Solution(Displayed, Effort):
    """x with its multipliers λ (`lam`) and ν (`nu`), and the report on them.

    If the answer was polished, `raw` is the solution as the back-end gave it.
    """

    qp: QP
    x: np.ndarray
    lam: np.ndarray
    nu: np.ndarray
    report: OptimalityReport
    raw: "Solution | None" = None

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


def solve(
    qp: QP,
    backend: str | None = None,
    *,
    tol: float = DEFAULT_TOL,
    polish: bool = True,
    strict: bool = True,
    solver_tol: float | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    solver_options: Mapping[str, Any] | None = None,
) -> Solution:
    """Solve a QP, and check the answer at `tol`.

    An answer that fails its check raises SolverError, or is returned if `strict` is False. A QP
    without a solution raises InfeasibleError or UnboundedError with a checked certificate.
    `solver_tol`, `time_limit` (in seconds) and `solver_options` go to the back-end.

    >>> solve(QP(P=[[2]], c=[0], G=[[-1]], h=[-1])).lam  # minimise x² subject to x ≥ 1
    array([2.])
    """
    require_qp(qp)
    tol = as_positive(tol, "tol")
    settings = Settings(solver_tol, time_limit, solver_options or {})
    attempts: Attempts[Solution] = Attempts(method_for(qp, backend), settings)
    with progress(f"Solving the QP on {attempts.backend.name}"):
        for posed, unit, remarks in _formulations(qp):
            claim = attempts.ask(posed)
            if claim.z is not None:
                solution = _checked(qp, claim.z * unit, attempts.effort, tol, remarks)
                attempts.offer(_polished(solution, attempts.deadline) if polish else solution)
            if attempts.finished:
                break
        if not attempts.succeeded:
            raise_if_unsolvable(qp, max(time_limit, 1.0))
    return attempts.result(strict, "Try another back-end, or units that bring the entries nearer 1")


def _formulations(qp: QP) -> Iterator[tuple[QP, np.ndarray | float, tuple[str, ...]]]:
    """The QP as given, and then in balanced units, with the factor that maps an answer back."""
    matrices = convex_matrices(qp)
    yield qp if matrices is qp.sparse else ConvexQP(**matrices._asdict()), 1.0, ()
    scaling = equilibrate(matrices)
    remark = "The back-end failed on the QP as given, so it was asked again in balanced units."
    yield ConvexQP(**scaling.matrices._asdict()), scaling.unit, (remark,)


def _checked(
    qp: QP, z: np.ndarray, effort: Effort, tol: float, remarks: tuple[str, ...]
) -> Solution:
    x, lam, nu = qp.sparse.split(z)
    nu = own_nu(qp, x, lam, nu)
    report = check_kkt(qp, x, lam, nu, tol=tol).with_remarks(*remarks)
    return Solution(
        qp=qp, x=frozen(x), lam=frozen(lam), nu=frozen(nu), report=report, **effort_of(effort)
    )


def _polished(raw: Solution, deadline: float) -> Solution:
    best, tol = raw, raw.report.checks[0].tolerance
    for z in polished_points(raw.qp.sparse, np.concatenate([raw.x, raw.lam, raw.nu])):
        candidate = _checked(raw.qp, z, raw, tol, raw.report.remarks)
        if candidate.report.worst < best.report.worst:
            best = replace(candidate, raw=raw, report=candidate.report.polished_from(raw.report))
        if best.report.worst < 1e-13 or time.perf_counter() > deadline:
            break
    return best

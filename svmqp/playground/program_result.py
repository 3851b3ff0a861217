"""What came of the QP: a checked solution, an iterate of the active-set method, or neither."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.arrays import as_fractions
from svmqp.errors import InfeasibleError
from svmqp.exact.solve import solve_qp
from svmqp.playground.program import PlaneQP
from svmqp.qp.kkt import check_kkt
from svmqp.qp.problem import QP
from svmqp.qp.report import OptimalityReport
from svmqp.solving.solve import Solution, solve
from svmqp.train import ActiveSetStep, active_set_steps


@dataclass(frozen=True, kw_only=True, eq=False)
class ProgramResult:
    """One of `solution`, `steps` and `error` is set. `steps` end with the one on screen.

    `lam` and `report` are None at a step that computes no multipliers.
    """

    qp: QP | None = None
    x: np.ndarray | None = None
    lam: np.ndarray | None = None
    report: OptimalityReport | None = None
    solution: Solution | None = None
    steps: tuple[ActiveSetStep, ...] = ()
    error: Exception | None = None
    lam_is_unique: bool = True

    def slacks(self) -> np.ndarray:
        """h − Gx, with 0 in place of what only rounding left."""
        assert self.qp is not None and self.x is not None
        G, h, x = self.qp.G, self.qp.h, self.x
        size = max(abs(x).max(), abs(np.linalg.solve(self.qp.P, self.qp.c)).max())
        return np.where(abs(h - G @ x) <= 1e-13 * abs(G).sum(axis=1) * size, 0.0, h - G @ x)

    def roles(self, m: int) -> list[str]:
        """For each of the m rows: "active", "conflict" or ""."""
        if self.steps:
            return ["active" if i in self.steps[-1].working_set else "" for i in range(m)]
        if self.x is not None and self.lam is not None:
            return np.where((self.slacks() <= 0) | (self.lam > 0), "active", "").tolist()
        weights = self.farkas_weights()
        return [""] * m if weights is None else np.where(weights > 0, "conflict", "").tolist()

    def farkas_weights(self) -> np.ndarray | None:
        """The multipliers that prove infeasibility, scaled so that the largest is 1."""
        if not isinstance(self.error, InfeasibleError):
            return None
        lam = np.array(self.error.certificate.lam, dtype=float)
        return lam / lam.max()


def solved_program(program: PlaneQP, time_limit: float) -> ProgramResult:
    """The checked solution."""
    found = solve(program.qp, program.backend, time_limit=time_limit)
    result = ProgramResult(
        qp=found.qp, x=found.x, lam=found.lam, report=found.report, solution=found
    )
    active = program.G[result.slacks() <= 0]
    if len(active) < 2 or np.linalg.matrix_rank(active) == len(active):
        return result  # independent gradients determine λ
    exact = solve_qp(_in_fractions(program), time_limit=time_limit)
    return replace(result, lam_is_unique=exact.lam_is_unique)


class ProgramStepper:
    """Walks forwards and back through the active-set method, from the nearest feasible start."""

    def __init__(self, program: PlaneQP, time_limit: float) -> None:
        self.qp, self.number = program.qp, 0
        projection = replace(program, P=np.eye(2), centre=program.start)
        nearest = solve_qp(_in_fractions(projection), time_limit=time_limit).x
        steps = active_set_steps(_in_fractions(program), start=nearest)
        self._steps = tuple(map(_in_floats, steps))

    def advance(self, by: int) -> ProgramResult:
        """The step `by` later, or the first or the last."""
        self.number = min(max(self.number + by, 0), len(self._steps) - 1)
        step, steps = self._steps[self.number], self._steps[: self.number + 1]
        report = None if step.lam is None else check_kkt(self.qp, step.x, step.lam)
        return ProgramResult(qp=self.qp, x=step.x, lam=step.lam, report=report, steps=steps)


def _in_fractions(program: PlaneQP) -> QP:
    """In fractions, a point on a line lies exactly on it, and ties are seen as ties."""
    P, centre, G, h = map(as_fractions, (program.P, program.centre, program.G, program.h))
    rows: dict[str, Any] = {"G": G, "h": h} if len(h) else {}
    return QP(P=P, c=-P @ centre, d=centre @ P @ centre / 2 + Fraction(program.lowest), **rows)


def _in_floats(step: ActiveSetStep) -> ActiveSetStep:
    exact = {name: getattr(step, name) for name in ("x", "objective", "direction", "length", "lam")}
    rounded: dict[str, Any] = {
        name: np.array(value, float)[()] for name, value in exact.items() if value is not None
    }
    return replace(step, **rounded)

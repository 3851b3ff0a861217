"""One step of the active-set method, as it is shown."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.arrays import ReadOnly, frozen
from svmqp.display.table import Displayed, Table
from svmqp.display.text import number
from svmqp.errors import SolverError, UnboundedError
from svmqp.exact.scaled import shown
from svmqp.problems.problem import Problem
from svmqp.qp.certificates import Ray
from svmqp.qp.kkt import check_kkt
from svmqp.qp.problem import QP
from svmqp.solving.solve import solve
from svmqp.train.active_set.arithmetic import Arithmetic, InFloats

_MOST_RETURNS = 20  # to one working set, in floats
_REMEDY = "Give the QP in Fractions, or use solve(qp, 'active-set')."


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ActiveSetStep(Displayed, ReadOnly):
    """The step from `x`, with the rows of `qp.G` in `working_set` held as equalities.

    `qp` is the problem's primal, and `objective` is its value at x, as it was written.
    Either x moves by `length` × `direction`, and the row
    `blocking` joins the working set if one cut the move short. Or the direction is 0, `lam` and
    `nu` are the multipliers, and the row `dropped` leaves. `lam` has an entry for every row of G.
    What does not apply is None.

    >>> from svmqp.train import active_set_steps
    >>> next(active_set_steps(QP(P=[[2]], c=[-6], G=[[1]], h=[1])))  # (x − 3)², with x ≤ 1
    x = (0), objective 0, W = {}: p = (3). At length 1/3, row 1 joins.
    """

    qp: QP
    x: np.ndarray
    objective: Any
    working_set: tuple[int, ...]
    direction: np.ndarray
    length: Any = None
    blocking: int | None = None
    lam: np.ndarray | None = None
    nu: np.ndarray | None = None
    dropped: int | None = None

    @property
    def is_optimal(self) -> bool:
        """Whether the direction is 0 and no λ is negative."""
        return self.lam is not None and self.dropped is None

    def blocks(self) -> Sequence[str | Table]:
        rows = ", ".join(str(i + 1) for i in self.working_set)
        place = f"x = {_vector(self.x)}, objective {_number(self.objective)}, W = {{{rows}}}"
        return [f"{place}: {self._action()}"]

    def _action(self) -> str:
        if self.lam is None:
            move = f"p = {_vector(self.direction)}"
            if self.blocking is not None:
                return (
                    f"{move}. At length {_number(self.length)}, {self._row(self.blocking)} joins."
                )
            return f"{move}. {'Nothing stops it' if self.length == np.inf else 'A full step'}."
        figures = ["p = 0", *(f"λ{i + 1} = {_number(self.lam[i])}" for i in self.working_set)]
        if len(self.qp.k):
            figures.append(f"ν = {_vector(self.nu)}")
        end = "Optimal" if self.dropped is None else f"Drop {self._row(self.dropped)}"
        return f"{', '.join(figures)}. {end}."

    def _row(self, i: int) -> str:
        name = self.qp.inequality_names[i]
        return f"row {i + 1}" if name == f"inequality {i + 1}" else f"row {i + 1} ({name})"


class Recorder:
    """Makes the steps of one walk. In floats it also refuses what rounding has spoilt."""

    def __init__(self, problem: Problem, arithmetic: Arithmetic) -> None:
        self.qp, self.sense, self.arithmetic = problem.primal(), problem.sense, arithmetic
        self.rounds = isinstance(arithmetic, InFloats)
        self.visits: Counter[tuple[int, ...]] = Counter()

    def move(
        self, x: np.ndarray, W: list[int], p: np.ndarray, length: Any, blocking: int | None
    ) -> ActiveSetStep:
        """A step along p."""
        self._count(W, blocking is None)
        return self._step(x, W, p, length=self.arithmetic.numbers(length), blocking=blocking)

    def rest(
        self, x: np.ndarray, W: list[int], multipliers: np.ndarray, dropped: int | None
    ) -> ActiveSetStep:
        """A step at which x is the best that its working set allows."""
        self._count(W, True)
        lam, nu = self.arithmetic.numbers(np.zeros(len(self.qp.h), int)), multipliers[len(W) :]
        lam[W] = multipliers[: len(W)]
        if self.rounds and dropped is None and not (report := check_kkt(self.qp, x, lam, nu)):
            raise SolverError(
                f"The method stopped early because of rounding errors. {_REMEDY}\n{report}"
            )
        return self._step(x, W, 0 * x + 0, lam=frozen(lam), nu=frozen(nu), dropped=dropped)

    def unbounded(self, x: np.ndarray, p: np.ndarray) -> UnboundedError:
        """The error for a direction without curvature that no row blocks."""
        if self.rounds:
            solve(self.qp, "active-set")  # raises its own checked verdict, if it agrees
            raise SolverError(f"Rounding errors are too large to find the step length. {_REMEDY}")
        return UnboundedError(
            f"The QP is unbounded: from the feasible point {_vector(x)} the objective improves "
            f"without limit along {_vector(p)}. Look for a missing constraint or a wrong sign.",
            Ray(frozen(x), frozen(p)),
        )

    def _count(self, W: list[int], settles: bool) -> None:
        self.visits[tuple(W)] += settles
        if self.rounds and self.visits[tuple(W)] > _MOST_RETURNS:
            raise SolverError(f"The method makes no progress because of rounding errors. {_REMEDY}")

    def _step(self, x: np.ndarray, W: list[int], p: np.ndarray, **rest: Any) -> ActiveSetStep:
        P, c, d, *_ = self.arithmetic.matrices
        objective = x @ (self.arithmetic.times(P, x) / 2 + c) + d
        objective = objective if self.sense == "min" else 0 - objective
        return ActiveSetStep(
            qp=self.qp,
            x=frozen(x.copy()),
            objective=float(objective) if self.rounds else objective,
            working_set=tuple(W),
            direction=frozen(p),
            **rest,
        )


def _number(value: Any) -> str:
    return shown(value) if isinstance(value, Fraction) else number(value)


def _vector(values: Any, most: int = 8) -> str:
    rest = ", …" if len(values) > most else ""
    return f"({', '.join(map(_number, values[:most]))}{rest})"

"""Multipliers as prices: what the optimum of a QP does when one constraint moves."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import as_finite, as_number
from svmqp.display.table import Table
from svmqp.display.text import number
from svmqp.errors import InfeasibleError, InputError, SolverError, UnboundedError
from svmqp.problems.solution import Solution
from svmqp.qp.problem import QP
from svmqp.qp.scaling import equilibrate
from svmqp.solving.solve import solve
from svmqp.tolerances import LP_TOL, NEGLIGIBLE, ROUNDING, SHORT_SUM

MAX_CONSTRAINTS = 500


def sensitivity(
    solution: Solution, *, step: float = 0.01, constraints: Sequence[int] | None = None
) -> Table:
    """Add `step` to the right side of each constraint in turn, and solve again.

    `solution` is what `solve` gave. To first order the optimum changes by −λᵢ·step for a row of Gx
    ≤ h, and by −νᵢ·step for a row of Ax = k. Where the multiplier is not unique, the price is its
    least optimal value for a positive step, and its greatest for a negative one. An infeasible QP
    has the optimum inf. For a typed problem, the signs are those of `solution.prices`.

    `constraints` picks some of them: the rows of G are numbered from 0, and those of A follow.

    >>> from svmqp import QP, solve
    >>> table = sensitivity(solve(QP(P=[[2]], G=[[-1]], h=[-1])), step=0.1)  # x², with x ≥ 1
    >>> round(table["predicted"][0], 9), round(table["found"][0], 9)
    (-0.2, -0.19)
    """
    _require_optimal(solution)
    qp, step = solution.qp, as_number(as_finite(step, "step"), "step")
    if step == 0:
        raise InputError("step is 0, so nothing moves. Choose a positive or a negative step.")
    names = qp.inequality_names + qp.equality_names
    chosen = _chosen(constraints, len(names))
    # Only a polished answer tells an active row from one that is nearly so.
    optimum = solution if solution.raw else solve(qp, solution.backend, tol=_tolerance(solution))
    optimal, given = (
        _OptimalMultipliers(optimum),
        np.concatenate([solution.point.lam, solution.point.nu]),
    )
    slack = qp.h - qp.sparse.G @ optimum.point.x

    # The QP minimises and has only ≤ rows. The table speaks of the problem as it was written.
    problem, turns = solution.problem, np.ones(len(qp.c) + len(names))
    for row in problem.rows:
        turns[row.place] = -1 if row.sign == "≥" else 1
    sense, rows = 1 if problem.sense == "min" else -1, []
    for i in chosen:
        low, high = optimal.range_of(i)
        move = float(turns[len(qp.c) + i] * step)
        multiplier = low if move > 0 else high
        found, outcome = _change(optimum, i, move)
        found = found and sense * found
        notes = [outcome] if outcome else []
        if low < high:
            notes.append(f"the multiplier is not unique: from {number(low)} to {number(high)}")
        if not optimal.active[i] and slack[i] + move < 0:
            notes.append(f"the step is more than its slack of {number(slack[i])}")
        state = "equality" if i >= len(qp.h) else "active" if optimal.active[i] else "inactive"
        predicted = -sense * multiplier * move + 0.0
        price = (
            multiplier if problem.came_as_qp else -sense * np.sign(move * step) * multiplier + 0.0
        )
        rows.append((names[i], state, float(given[i]), price, predicted, found, "; ".join(notes)))
    columns = ("constraint", "state", "multiplier", "price", "predicted", "found", "note")
    title = f"Change of the optimum when one right side moves by {number(step)}"
    return Table(columns, tuple(rows), title)


class _OptimalMultipliers:
    """All (λ, ν) that keep stationarity, with λ ≥ 0 on the active rows and 0 on the others."""

    def __init__(self, optimum: Solution) -> None:
        scaling = equilibrate(optimum.qp.sparse)
        M, n = scaling.matrices, len(optimum.point.x)
        x, lam, nu = M.split(
            np.concatenate([optimum.point.x, optimum.point.lam, optimum.point.nu]) / scaling.unit
        )
        rounding = NEGLIGIBLE + 2 * ROUNDING * (abs(M.G) @ abs(x) + abs(M.h))
        tight = M.h - M.G @ x <= np.maximum(rounding, lam)
        self.active = np.concatenate([tight, np.ones(len(nu), dtype=bool)])
        self.values, self.unit = np.concatenate([lam.clip(min=0), nu]), scaling.unit[n:]
        self.gradients = sp.vstack([M.G, M.A], format="csr")[self.active].T
        lowest = np.concatenate([-self.values[: len(lam)], np.full(len(nu), -np.inf)])
        self.bounds = [(bound, np.inf) for bound in lowest[self.active]]

    def range_of(self, i: int) -> tuple[float, float]:
        """The least and the greatest optimal value of multiplier i."""
        if not self.active[i]:
            return 0.0, 0.0
        low, high = self.values[i] - self._reach(i, -1.0), self.values[i] + self._reach(i, 1.0)
        return float(self.unit[i] * low), float(self.unit[i] * high)

    def _reach(self, i: int, sign: float) -> float:
        """How far multiplier i can move in this direction, if the others make up for it."""
        from scipy.optimize import linprog  # slow to import

        result = linprog(
            -sign * (np.flatnonzero(self.active) == i),
            A_eq=self.gradients,
            b_eq=np.zeros(self.gradients.shape[0]),
            bounds=self.bounds,
            options={"presolve": False, "primal_feasibility_tolerance": LP_TOL},
        )
        if result.status == 3:  # unbounded
            return np.inf
        if not result.success:
            raise SolverError(
                f"The linear program over the optimal multipliers failed ({result.message}). "
                "Choose units that bring the entries of the QP nearer 1."
            )
        return -result.fun if -result.fun > NEGLIGIBLE else 0.0


def _change(optimum: Solution, i: int, step: float) -> tuple[float | None, str]:
    """The change of the optimum when right side i moves, and a note if it is not a number."""
    P, c, d, G, h, A, k = optimum.qp.sparse
    right = np.concatenate([h, k])
    right[i] += step
    moved = QP(P=P, c=c, d=d, G=G, h=right[: len(h)], A=A, k=right[len(h) :])
    try:
        new = solve(moved, optimum.backend, tol=_tolerance(optimum))
    except InfeasibleError:
        return np.inf, "the step makes the QP infeasible"
    except UnboundedError:
        return -np.inf, "the step makes the QP unbounded"
    except SolverError:
        return None, f"{optimum.backend} gave no certifiable answer after the step"
    # The difference of the two objectives, in a form where d and the large terms do not cancel.
    middle = (new.point.x + optimum.point.x) / 2
    change = float((new.point.x - optimum.point.x) @ (P @ middle + c))
    rounding = SHORT_SUM * abs(middle) @ (abs(P) @ abs(middle) + abs(c))
    gaps = new.report["duality_gap"].residual + optimum.report["duality_gap"].residual
    return (change if abs(change) > rounding + gaps else 0.0), ""


def _tolerance(solution: Solution) -> float:
    return solution.report["duality_gap"].tolerance


def _require_optimal(solution: Solution) -> None:
    if not isinstance(solution, Solution):
        raise InputError(
            f"Expected the solution of a QP, not {type(solution).__name__}. "
            "Use svmqp.solve(qp), or svmqp.solve(svm.primal()) for an SVM."
        )
    if not solution.report.passed:
        raise InputError(
            "This solution failed its checks, so its multipliers are not prices. "
            "Solve again with polish=True, or with another back-end."
        )


def _chosen(constraints: Sequence[int] | None, count: int) -> list[int]:
    if count == 0:
        raise InputError(
            "This QP has no constraints, so it has no prices. Add G and h, or A and k."
        )
    chosen = np.arange(count) if constraints is None else np.ravel(constraints)
    if chosen.dtype.kind not in "iu" or not np.all((chosen >= 0) & (chosen < count)):
        raise InputError(
            f"constraints must be whole numbers from 0 to {count - 1}: the rows of G, then of A."
        )
    if len(chosen) > MAX_CONSTRAINTS:
        raise InputError(
            f"Each constraint takes a solve, and {len(chosen):,} is past the limit of "
            f"{MAX_CONSTRAINTS}. Pick some, as in constraints=range(10)."
        )
    return chosen.tolist()

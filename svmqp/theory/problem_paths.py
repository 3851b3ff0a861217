"""The lasso for every penalty and the portfolio for every target, by the method of `path_C`.

Efron, Hastie, Johnstone and Tibshirani (2004), "Least angle regression"; Markowitz (1956), "The
optimization of a quadratic function subject to linear constraints".
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.active_set.box import Box
from svmqp.active_set.parametric import Line, Trace, trace
from svmqp.arrays import as_fraction, frozen
from svmqp.backends.attempts import certified
from svmqp.display.table import Table
from svmqp.errors import InputError, SolverError
from svmqp.exact.clock import Clock
from svmqp.exact.parametric import trace_exactly
from svmqp.exact.scaled import ZERO, Scaled, require_at_most
from svmqp.exact.solve import MAX_VARIABLES, proved, require_convex
from svmqp.matrices import Matrices
from svmqp.problems import Problem, lasso, portfolio
from svmqp.problems.degeneracy import settled
from svmqp.problems.model import ProblemModel
from svmqp.qp.kkt import check_kkt
from svmqp.qp.polish import polished_points
from svmqp.qp.problem import exact_matrices
from svmqp.qp.stats import SolverStats
from svmqp.solving.exact import answer_of
from svmqp.theory.piecewise import MAX_UNKNOWNS, Path, changes, events_of, require_size

_SIGNS = {-1: "negative", 0: "zero", 1: "positive"}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ProblemPath(Path):
    """The optimum of `problem` for every value of one of its arguments."""

    problem: Problem

    def at(self, value: Any) -> Any:
        """The checked model at this value, or the exact solution if the path is exact."""
        problem = self.problem.with_arguments(**{self.parameter: value})
        qp, matrices = problem.primal(), _matrices(problem, self.exact)
        row = self._row(as_fraction(value) if self.exact else problem.data(self.parameter))
        optimum = self._optimum(matrices, row)
        if self.exact:
            return answer_of(problem, proved(qp, optimum, matrices, Clock(60)))
        z, report = np.concatenate(optimum), check_kkt(qp, *optimum)
        for better in () if report.passed else polished_points(matrices, z):
            if (second := check_kkt(qp, *matrices.split(better))).passed:
                z, report = better, second
                break
        stats = SolverStats(backend=f"the path over the {self.parameter}", status="optimal")
        model = ProblemModel(**settled(problem, z, report, move=False), **vars(stats))
        return certified(model, model, True, "Try scaling the data, or use svmqp.fit")

    def blocks(self) -> Sequence[str | Table]:
        return [f"{self.problem.title}, for every {self.parameter}: {self._count()}", self.table()]

    def _optimum(self, matrices: Matrices, row: np.ndarray) -> tuple[np.ndarray, ...]:
        """(x, λ, ν) of the primal, from a row of the path's own unknowns."""
        raise NotImplementedError


class LassoPath(ProblemPath):
    """The breakpoints fall from ‖Xᵀt‖∞, where w leaves 0. The last is the penalty 0."""

    parameter = "penalty"
    noun = "feature"

    @property
    def w(self) -> Any:
        """The coefficients, with a row for each breakpoint. They are linear between the rows."""
        return self._given([np.subtract(*np.split(self._row(at), 2)) for at in self.breakpoints])

    def _optimum(self, matrices: Matrices, row: np.ndarray) -> tuple[np.ndarray, ...]:
        signed = matrices.A[:, : len(row)]
        r = signed @ row - matrices.k
        prices = _prices_of_zeros(row, matrices.c[: len(row)] + r @ signed)
        return np.concatenate([row, r]), prices, r


class Frontier(ProblemPath):
    """The breakpoints are the returns of the corner portfolios, from the safest to the richest."""

    parameter = "target"
    noun = "asset"

    @property
    def x(self) -> Any:
        """The shares, with a row for each breakpoint. They are linear between the rows."""
        return self._given([self._row(at)[:-2] for at in self.breakpoints])

    def _optimum(self, matrices: Matrices, row: np.ndarray) -> tuple[np.ndarray, ...]:
        x, (price, nu), P, G = row[:-2], row[-2:], matrices.P, matrices.G
        gradient = P @ x + price * _dense(G[:1])[0] + nu
        return x, np.append(price, _prices_of_zeros(x, gradient)), row[-1:]


def path_lasso(problem: Problem, exact: bool = False, *, time_limit: float = 60) -> LassoPath:
    """The solution of a lasso `problem` for every penalty. Its own penalty plays no part.

    With r = Xw − t put into the objective, the penalty is in the linear term alone. So w is
    piecewise linear in it. `exact` and `time_limit` are as in `path_C`.

    >>> path = path_lasso(lasso([[1, 0], [1, 1], [1, 2]], [1, 2, 2]), exact=True)
    >>> print(*path.breakpoints, "|", *path.at(1).w)
    6 7/2 0 | 5/6 1/2
    """
    _require(problem, lasso, exact)
    n = problem.formulation.variables[0].size
    require_size(n, MAX_UNKNOWNS // 2, "features", "Fit the lasso at each penalty")
    matrices = _matrices(problem, exact)
    X = _dense(matrices.A[:, :n])
    G, correlations = X.T @ X, matrices.k @ X
    q = np.concatenate([-correlations, correlations])
    zero, top = 0 * q, abs(q).max()
    box = Box(np.block([[G, -G], [-G, G]]), q, zero, np.full(2 * n, np.inf, q.dtype), 2 * n)
    found = _whole(Line(box, zero + 1, 2 * top or top + 1, zero, zero > 0), exact, time_limit)
    corners, signs = changes(found, found.at_low[:, n:].astype(int) - found.at_low[:, :n])
    penalties = found.t[[*corners, -1]].tolist()
    return LassoPath(
        problem=problem,
        events=events_of(penalties, np.vstack([signs, signs[-1]]), _SIGNS, {-1, 1}),
        exact=bool(exact),
        _knots=frozen(found.t[::-1]),
        _rows=frozen(found.z[::-1]),
    )


def path_frontier(problem: Problem, exact: bool = False, *, time_limit: float = 60) -> Frontier:
    """The efficient frontier: a portfolio `problem` for every target. Its own plays no part.

    The target is in the right side alone, so x is piecewise linear in it, and the variance is
    piecewise quadratic. `exact` and `time_limit` are as in `path_C`.

    >>> path = path_frontier(portfolio([[1, 0, 0], [0, 2, 0], [0, 0, 4]], [1, 2, 3], 2), exact=True)
    >>> print(*path.breakpoints, "|", *path.at(2.8).x)
    11/7 5/2 3 | 0 1/5 4/5
    """
    _require(problem, portfolio, exact)
    n = problem.formulation.variables[0].size
    require_size(n, MAX_UNKNOWNS, "assets", "Fit the portfolio at each target")
    matrices = _matrices(problem, exact)
    V, mu = _dense(matrices.P), -_dense(matrices.G[:1])[0]
    if exact:
        require_convex(matrices, Clock(time_limit))
    # With t = max μ − target and Σx = 1, the return's row is (max μ − μ)·x ≤ t.
    best, zero = mu.max(), np.full(n + 2, ZERO if exact else 0.0)
    risk, spread = abs(V).max() or zero[0] + 1, best - mu.min() or zero[0] + 1
    M = np.outer(zero, zero)
    M[:n, :n], M[n, :n], M[-1, :n] = V / risk, (best - mu) / spread, zero[0] + 1
    M[:n, n:] = M[n:, :n].T
    q, slope, low, z = (zero.copy() for _ in range(4))
    q[-1], slope[n], low[-1] = q[-1] + 1, 1 / spread, -np.inf
    z[V.diagonal().argmin()] += 1
    basic = (z > 0) | (q > 0)
    line = Line(Box(M, q, low, np.full(n + 2, np.inf, q.dtype), n), slope, 2 * spread, z, basic)
    found = _whole(line, exact, time_limit)
    # Back to the problem's own multipliers of the two rows.
    rows = found.z.copy()
    rows[:, n] *= risk / spread
    rows[:, -1] = risk * rows[:, -1] + best * rows[:, n]
    # The frontier starts where return begins to have a price, and it ends at the best asset.
    corners, held = changes(found, (~found.at_low[:, : n + 1]).astype(int))
    priced = int(np.append(held[:, n], 1).argmax())
    targets = (best - found.t[[*corners, -1]]).tolist()[priced - 1 :]
    held = np.vstack([held[priced - 1 :, :n], held[-1, :n] * (mu == best)])
    return Frontier(
        problem=problem,
        events=events_of(targets, held, _SIGNS, {1}),
        exact=bool(exact),
        _knots=frozen(best - found.t),
        _rows=frozen(rows),
    )


def _whole(line: Line, exact: bool, time_limit: float) -> Trace:
    """The checked trace, all the way to t = 0."""
    if exact:
        scaled = replace(line, box=replace(line.box, M=Scaled.of(line.box.M, "the path's matrix")))
        found = trace_exactly(scaled, lambda *_: False, Clock(time_limit))
    else:
        found = trace(line, lambda *_: False)
    if len(found.t) < 2 or found.t[-1] != 0 or not found.is_right.all():
        raise SolverError(
            "This path failed its check, as it can where columns are nearly dependent. Scale the "
            "data, use exact=True, or fit the problem at each value."
        )
    return found


def _require(problem: Any, function: Any, exact: bool) -> None:
    name = function.__name__
    if not isinstance(problem, Problem) or problem.function is not function:
        given = problem.name if isinstance(problem, Problem) else type(problem).__name__
        raise InputError(f"Expected a {name}, not {given}. Build one with svmqp.problems.{name}.")
    if exact:
        size = sum(block.size for block in problem.formulation.variables)
        require_at_most(size, MAX_VARIABLES, "variables")


def _matrices(problem: Problem, exact: bool) -> Matrices:
    return exact_matrices(problem.primal()) if exact else problem.primal().sparse


def _dense(matrix: Any) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def _prices_of_zeros(x: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    """The multipliers of x ≥ 0."""
    return gradient * ((x == 0) & (gradient > 0))

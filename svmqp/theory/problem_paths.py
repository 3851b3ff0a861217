"""The lasso for every penalty and the portfolio for every target: `path`, in their own words.

Efron, Hastie, Johnstone and Tibshirani (2004), "Least angle regression"; Markowitz (1956), "The
optimization of a quadratic function subject to linear constraints".
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.arrays import as_fractions, frozen
from svmqp.display.table import Table
from svmqp.errors import InputError, SolverError
from svmqp.exact.scaled import ZERO
from svmqp.problems import Problem, lasso, portfolio
from svmqp.solving.path import Path
from svmqp.solving.path.events import Event, event_table, events_of
from svmqp.solving.path.general import optima_of
from svmqp.solving.path.parameter import Parameter, entries_of, parameter_of
from svmqp.tolerances import DEFAULT_TOL

_SIGNS = {-1: "negative", 0: "zero", 1: "positive"}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SparsePath(Path):
    """A path on which entries of one vector come into use and go out of it, in its `events`."""

    events: tuple[Event, ...]
    _noun: str
    _rows: np.ndarray  # the vector at each event

    @property
    def breakpoints(self) -> Any:
        """The value of the parameter at each event."""
        return self._given([event.breakpoint for event in self.events])

    def blocks(self) -> Sequence[str | Table]:
        names = self.problem.points.columns if self.problem.points else None
        head = f"{self.problem.title}, for every {self.parameter}: {self._count()}"
        return [head, event_table(self.events, self.parameter, self._noun, names)]


class LassoPath(SparsePath):
    """The breakpoints fall from ‖Xᵀt‖∞, where w leaves 0. The last is the penalty 0."""

    @property
    def w(self) -> Any:
        """The coefficients, with a row for each breakpoint. They are linear between the rows."""
        return self._given(self._rows)


class Frontier(SparsePath):
    """The breakpoints are the returns of the corner portfolios, from the safest to the richest."""

    @property
    def x(self) -> Any:
        """The shares, with a row for each breakpoint. They are linear between the rows."""
        return self._given(self._rows)


def path_lasso(problem: Problem, exact: bool = False, *, time_limit: float = 60) -> LassoPath:
    """The solution of a lasso `problem` for every penalty. Its own penalty plays no part.

    It is `path(problem, "penalty")`, with falling breakpoints and the features that enter or leave
    at each. `exact` asks for fractions, which may take `time_limit` seconds.

    >>> path = path_lasso(lasso([[1, 0], [1, 1], [1, 2]], [1, 2, 2]), exact=True)
    >>> print(*path.breakpoints, "|", *path.at(1).w)
    6 7/2 0 | 5/6 1/2
    """
    penalty = _parameter(problem, lasso, "penalty")
    # The penalty is the only linear cost. To say so saves building the problem for other values.
    costs = (problem if penalty.value else penalty.build(1)).primal().c.nonzero()[0]
    penalty = replace(penalty, entry=("c", costs, 1), feasible=(ZERO if exact else 0.0, np.inf))
    optima = optima_of(problem, penalty, bool(exact), time_limit if exact else np.inf)
    segments = optima.segments[::-1]
    # Without the residuals, the unknowns are the two halves of w = w⁺ − w⁻.
    w = np.subtract(*np.hsplit(np.array([s.at(s.start) for s in segments]), 2))
    signs = np.subtract(*np.hsplit(1 - np.array([s.at_zero for s in segments]), 2))
    penalties = [segment.start for segment in segments]
    events = events_of(penalties, np.vstack([signs, signs[-1]]), _SIGNS, {-1, 1})
    return LassoPath(**optima.fields(), events=events, _noun="feature", _rows=frozen(w))


def path_frontier(problem: Problem, exact: bool = False, *, time_limit: float = 60) -> Frontier:
    """The efficient frontier: a portfolio `problem` for every target. Its own plays no part.

    It is `path(problem, "target")`, with the assets that enter or leave at each corner portfolio.
    `exact` asks for fractions, which may take `time_limit` seconds.

    >>> path = path_frontier(portfolio([[1, 0, 0], [0, 2, 0], [0, 0, 4]], [1, 2, 3], 2), exact=True)
    >>> print(*path.breakpoints, "|", *path.at(2.8).x)
    11/7 5/2 3 | 0 1/5 4/5
    """
    target, returns = _parameter(problem, portfolio, "target"), problem.data("μ")
    best = as_fractions(np.asarray(problem.arguments["returns"])).max() if exact else returns.max()
    _, entry = next(entries_of(problem))  # the first row is the return
    target = replace(target, entry=entry, feasible=(-np.inf, best))
    optima = optima_of(problem, target, bool(exact), time_limit if exact else np.inf)
    segments, shares = optima.segments, slice(len(returns))
    x = np.array([segment.at(segment.end)[shares] for segment in segments])
    if x[-1, returns < returns.max()].sum() > DEFAULT_TOL:
        raise SolverError(
            "float64 cannot follow this frontier to its end, because the best returns are nearly "
            "equal. Round them so that they are equal, or use exact=True."
        )
    held = 1 - np.array([segment.at_zero[shares] for segment in segments])
    held = np.vstack([held, held[-1] * (returns == returns.max())])
    events = events_of([segment.end for segment in segments], held, _SIGNS, {1})
    return Frontier(**optima.fields(), events=events, _noun="asset", _rows=frozen(x))


def _parameter(problem: Problem, function: Callable[..., Problem], name: str) -> Parameter:
    kind = function.__name__
    if getattr(problem, "function", None) is not function:
        given = getattr(problem, "name", type(problem).__name__)
        raise InputError(f"Expected a {kind}, not {given}. Build one with svmqp.problems.{kind}.")
    return parameter_of(problem, name)

"""`path`: follow any number that enters c, h or k.

While the same constraints are active, the KKT conditions are linear equations with the number on
their right side. So the solution is linear in it, and the optimal value quadratic, until a
multiplier reaches 0 or another constraint becomes active. There the next piece starts.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, singledispatch
from typing import Any

import numpy as np

from svmqp.backends.attempts import certified
from svmqp.display.progress import progress
from svmqp.errors import InputError
from svmqp.exact.clock import Clock
from svmqp.exact.scaled import require_at_most
from svmqp.exact.solve import MAX_VARIABLES, proved, require_convex
from svmqp.language.expressions import Expression
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.degeneracy import settled
from svmqp.problems.model import ProblemModel
from svmqp.problems.problem import Problem
from svmqp.problems.values import multipliers_of, prices_of
from svmqp.qp.kkt import check_kkt
from svmqp.qp.polish import polished_points
from svmqp.qp.problem import exact_matrices, float_matrices
from svmqp.qp.stats import SolverStats
from svmqp.solving.exact import answer_of, solve_exact
from svmqp.solving.fit import fit
from svmqp.solving.path.events import is_small
from svmqp.solving.path.parameter import Parameter, allows, examples, parameter_of, parametric_qp
from svmqp.solving.path.reduction import Reduction
from svmqp.solving.path.result import Path, Piece, Snapshot, as_parameter
from svmqp.solving.path.segments import Interval, Segment, segments_of
from svmqp.solving.path.svm import path_C
from svmqp.svm.problem import SVM
from svmqp.tolerances import NEGLIGIBLE


def path(
    problem: ProblemLike, name: str, *, exact: bool | None = None, time_limit: float = 60
) -> Path:
    """The optimum of a convex QP or an LP for every value of one number, as piecewise formulas.

    `name` is a name that the text `problem` leaves open, or a number of the problem such as "C" or
    "penalty", or a constraint (for its right side), or "cost of x". `exact` asks for fractions or
    for floats. By default a small problem with short numbers gets fractions. After `time_limit`
    seconds it raises SolverError.

    >>> bakery = "max 3x + 2y st flour: 2x + y <= 10; oven: x + 3y <= 15; x, y >= 0"
    >>> for piece in path(bakery, "flour").pieces:
    ...     print(piece.start, piece.end, piece.status, piece.objective)
    -inf 0 infeasible None
    0 5 optimal 2*t
    5 30 optimal 7*t/5 + 3
    30 inf optimal 45
    """
    if not isinstance(name, str):
        raise InputError(f'name must be a text such as "C", and not {type(name).__name__}.')
    with progress(f"Following the path over {name}"):
        return path_of(as_problem(problem, name), name, exact, time_limit)


@singledispatch
def path_of(problem: Problem, name: str, exact: bool | None, time_limit: float) -> Path:
    """The path. A problem may register a quicker way."""
    return Path(**optima_of(problem, parameter_of(problem, name), exact, time_limit).fields())


def optima_of(
    problem: Problem, parameter: Parameter, exact: bool | None, time_limit: float
) -> "OptimaOnAPiece":
    """Follow one number of the problem through its primal."""
    if parameter.value is None:
        problem = next(examples(parameter))[1]
    needs_floats = problem.has_kernel or problem.is_rounded
    if needs_floats and exact:
        cause = "a kernel" if problem.has_kernel else "an irrational number"
        raise InputError(f"With {cause}, this path is followed in floats. Leave out exact=True.")
    if exact is None:
        exact = not needs_floats and is_small(float_matrices(problem.primal()))
    clock = Clock(time_limit)
    if exact:
        require_at_most(len(problem.primal().c), MAX_VARIABLES, "variables")
        require_convex(exact_matrices(problem.primal()), clock)
    reduction = Reduction(parametric_qp(parameter, problem, bool(exact)))
    box, low = reduction.box, reduction.family.low
    segments, feasible = segments_of(box, reduction.slope, low, parameter.feasible, clock)
    return OptimaOnAPiece(problem, parameter, reduction, segments, feasible, bool(exact))


@path_of.register
def _(svm: SVM, name: str, exact: bool | None, time_limit: float) -> Path:
    if name != "C":
        return path_of.dispatch(Problem)(svm, name, exact, time_limit)
    return path_C(svm, None, exact, time_limit=time_limit)


@dataclass(frozen=True)
class OptimaOnAPiece:
    """The `segments` of a reduced QP, put into the words of the `problem`."""

    problem: Problem
    parameter: Parameter
    reduction: Reduction
    segments: list[Segment]
    feasible: Interval
    exact: bool

    def fields(self) -> dict[str, Any]:
        """What a `Path` is made of."""
        value = self.parameter.value
        return {
            "problem": self.problem,
            "parameter": self.parameter.name,
            "exact": self.exact,
            "pieces": tuple(self.pieces()),
            "value": value if self.exact or value is None else float(value),
            "_answer": self.answer,
        }

    def pieces(self) -> Iterator[Piece]:
        """A piece for each segment, and those without an optimum on either side."""
        low, letter, segments = self.reduction.family.low, self.parameter.letter, self.segments
        first, last = self.feasible or (np.inf, np.inf)
        start, end = (segments[0].start, segments[-1].end) if segments else (last, last)
        yield from self._gap(low, first, "infeasible")
        if not segments and first == last < np.inf:
            yield Piece(first, last, "unbounded", letter)
        yield from self._gap(first, start, "unbounded")
        for s in segments:
            yield Piece(s.start, s.end, "optimal", letter, partial(self.snapshot, s))
        yield from self._gap(end, last, "unbounded")
        yield from self._gap(last, np.inf, "infeasible")

    def snapshot(self, segment: Segment, t: Any) -> Snapshot:
        """The optimum at t, by name."""
        t = t if self.exact else float(t)
        problem, z = self.problem, self.reduction.expanded(segment.at(t), t)
        P, c, d, G, h, _, _ = self.reduction.family.at(t)
        unknowns, x = problem.unknowns(z), z[: len(c)]
        values = {block.name: unknowns[block.name] for block in problem.variables}
        for name, result in problem.results.items():
            if isinstance(result, Expression) and all(term.variable for term in result.terms):
                values[name] = result.value(unknowns, exact=self.exact)
        multipliers = multipliers_of(problem, unknowns)
        noise = 0 if self.exact else NEGLIGIBLE * (abs(G) @ abs(x) + abs(h))
        is_active = np.zeros(len(z), bool)
        is_active[len(c) : len(c) + len(h)] = h - G @ x <= noise
        active = [
            name
            for row in problem.rows
            for name, holds in zip(row.block.names(), is_active[row.place], strict=False)
            if holds
        ]
        cost = x @ (P @ x) / 2 + c @ x + d
        prices = prices_of(problem, multipliers, self.exact)
        return Snapshot(
            values, multipliers, prices, cost if problem.sense == "min" else -cost, tuple(active)
        )

    def answer(self, value: Any) -> Any:
        """The answer for one value, checked against the problem that is built afresh for it."""
        t = as_parameter(value, self.parameter.name, self.exact)
        problem = self.parameter.build(t)
        segment = next((s for s in self.segments if s.start <= t <= s.end), None)
        if segment is None:  # the solver raises its error, with a certificate
            return solve_exact(problem) if self.exact else fit(problem)
        qp, z = problem.primal(), self.reduction.expanded(segment.at(t), t)
        if self.exact:
            M = exact_matrices(qp)
            return answer_of(problem, proved(qp, M.split(z), M, Clock(60)))
        M = qp.sparse
        report = check_kkt(qp, *M.split(z))
        for better in () if report.passed else polished_points(M, z):
            if (second := check_kkt(qp, *M.split(better))).passed:
                z, report = better, second
                break
        stats = SolverStats(backend=f"the path over the {self.parameter.name}", status="optimal")
        model = ProblemModel(**settled(problem, z, report, move=False), **vars(stats))
        return certified(model, model, True, "Try scaling the data, or use svmqp.fit")

    def _gap(self, start: Any, end: Any, status: str) -> Iterator[Piece]:
        if start < end:
            piece = Piece(start, end, status, self.parameter.letter)
            # The QP of p·|x| is unbounded for p < 0, but it no longer stands for that problem.
            if status == "unbounded" and not allows(self.parameter, piece.inside()[1]):
                piece = Piece(start, end, "not allowed", self.parameter.letter)
            yield piece

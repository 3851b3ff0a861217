"""`kkt_points`, and the answer that `solve` gives where a problem is curved or not convex.

No back-end takes such a problem. Its KKT points are found by cases, and it has an answer only if
one of them is proved to be a global optimum. SymPy is imported on first use.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from svmqp.display.table import Displayed, Table
from svmqp.errors import InfeasibleError, InputError, SolverError
from svmqp.language.mistakes import TextError
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.problem import Problem
from svmqp.problems.values import read_only
from svmqp.qp.report import Report, to_json

if TYPE_CHECKING:
    from svmqp.smooth.points import KKTPoint, KKTPoints
    from svmqp.smooth.problem import SmoothProblem

TIME_LIMIT = 30.0

_FOUND: "WeakKeyDictionary[Problem, KKTPoints]" = WeakKeyDictionary()


def kkt_points(problem: ProblemLike, *, time_limit: float = TIME_LIMIT) -> "KKTPoints":
    """Every KKT point of a small `problem`, convex or not, with its multipliers and its kind.

    The functions may be polynomials, quotients, roots, log and exp. The numbers are SymPy's, and
    exact wherever the equations can be solved exactly. After `time_limit` seconds it raises
    SolverError.

    >>> points = kkt_points("min x^2 + 2y^2 st circle: x^2 + y^2 = 1")
    >>> for point in points:
    ...     print(point.values, point.multipliers, point.kind)
    {'x': 1, 'y': 0} {'circle': -1} global minimum
    {'x': -1, 'y': 0} {'circle': -1} global minimum
    {'x': 0, 'y': 1} {'circle': -2} global maximum
    {'x': 0, 'y': -1} {'circle': -2} global maximum
    >>> points.complete
    True
    """
    from svmqp.smooth.search import find_kkt_points

    problem = as_problem(problem)
    if problem not in _FOUND or _FOUND[problem].ran_out_of_time:
        _FOUND[problem] = find_kkt_points(smooth_form(problem), time_limit)
    return _FOUND[problem]


def smooth_form(problem: Problem) -> "SmoothProblem":
    """The problem in SymPy's expressions. See `svmqp.problems.smooth_form`."""
    from svmqp.problems import smooth_form

    return smooth_form.smooth_form(problem)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SmoothSolution(Displayed):
    """A global optimum of a `problem` that is no convex QP. `points` has all its KKT points.

    It has `values`, `multipliers`, `prices`, `objective` and `report`, as a `Solution` has. They
    are SymPy's numbers if it `is_exact`, and else floats. An optimum at which the constraint
    qualification fails may have no multipliers, and then `multipliers` is empty.

    >>> from svmqp import solve_exact
    >>> answer = solve_exact("min x + 2y st disc: x^2 + y^2 <= 1")
    >>> answer.objective, answer.prices
    (-sqrt(5), {'disc': -sqrt(5)/2})
    """

    problem: Problem
    points: "KKTPoints"
    is_exact: bool
    backend = "cases"
    status = "optimal"

    @property
    def optimum(self) -> "KKTPoint":
        """The first of the points that are proved to be global optima."""
        return self.points.optima[0]

    @cached_property
    def values(self) -> dict[str, Any]:
        """Each variable by its name."""
        return self._numbers(self.optimum.values)

    @cached_property
    def multipliers(self) -> dict[str, Any]:
        """The Lagrange multiplier of each row. That of an inequality is never negative."""
        return self._numbers(self.optimum.multipliers)

    @cached_property
    def prices(self) -> dict[str, Any]:
        """For each row, the change of the optimal value per unit added to its right side."""
        return self._numbers(self.optimum.prices)

    @property
    def objective(self) -> Any:
        """The optimal value. A maximum is reported as a maximum."""
        return self.optimum.objective if self.is_exact else float(self.optimum.objective)

    @cached_property
    def report(self) -> "SmoothReport":
        """The conditions, checked by substitution, and the reason that the optimum is global."""
        optima, remarks = self.points.optima, self.optimum.remarks()
        if len(optima) > 1:
            remarks.append(f"The optimum is not unique: kkt_points lists {len(optima)} of them.")
        checks = self.optimum.report.checks
        title = f"{self.problem.title}, solved by cases"
        return SmoothReport(title=title, checks=checks, remarks=tuple(remarks), primal=self)

    @property
    def notes(self) -> tuple[str, ...]:
        """The report's sentences."""
        return self.report.notes

    def summary(self) -> str:
        """The variables in a line.

        >>> from svmqp import solve
        >>> solve("min x + 1/x st x >= 0").summary()
        'x = 1'
        """
        from svmqp.smooth.wording import coordinates

        return coordinates(self.optimum.point, self.optimum.problem.variables)

    def to_dict(self) -> dict[str, Any]:
        """The answer as JSON values, with floats for its numbers.

        >>> from svmqp import solve
        >>> solve("min x + 1/x st x >= 0").to_dict()["values"]
        {'x': 1.0}
        """
        floats = replace(self, is_exact=False)
        parts = {
            key: getattr(floats, key) for key in ("objective", "values", "multipliers", "prices")
        }
        return to_json({"problem": self.problem.name, **parts}) | {"report": self.report.to_dict()}

    def tables(self) -> list[Table]:
        """A table of the variables, and one of the rows with their multipliers and prices.

        >>> from svmqp import solve
        >>> solve("min x + 1/x st x >= 0").tables()[0].rows
        (('x', '1'),)
        """
        from svmqp.smooth.wording import with_decimal

        point, smooth = self.optimum.point, self.optimum.problem
        variables = tuple((x.name, with_decimal(point[x])) for x in smooth.variables)
        rows = tuple(
            (row.name, with_decimal(point[m]), with_decimal(smooth.price_sign(row) * point[m]))
            for row, m in smooth.multipliers.items()
            if m in point
        )
        tables = [Table(("variable", "value"), variables)]
        if rows:
            tables.append(Table(("constraint", "multiplier", "price"), rows))
        return tables

    def blocks(self) -> Sequence[str | Table]:
        from svmqp.smooth.wording import equals

        return [
            self.report.title,
            equals("objective", self.optimum.objective),
            *self.tables(),
            *self.notes,
        ]

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and "points" in vars(self) and name in self.values:
            return self.values[name]
        return object.__getattribute__(self, name)

    def _numbers(self, exact: Mapping[str, Any]) -> dict[str, Any]:
        if self.is_exact:
            return dict(exact)
        return {
            name: read_only(np.array(v, dtype=float), False) if isinstance(v, tuple) else float(v)
            for name, v in exact.items()
        }


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SmoothReport(Report):
    """The checks of a `SmoothSolution`, which is its `primal`. No dual problem is solved."""

    primal: SmoothSolution

    @property
    def problem(self) -> Problem:
        """The problem that was solved."""
        return self.primal.problem

    @property
    def primal_objective(self) -> float:
        """The optimal value."""
        return float(self.primal.objective)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"primal_objective": self.primal_objective}

    def _figures(self) -> list[str]:
        return [f"{self.primal.summary()}, with the objective {self.primal_objective:.9g}."]


def smooth_answer(problem: Problem, time_limit: float | None, exact: bool) -> SmoothSolution:
    """The global optimum, or an error that says why none is given."""
    try:
        points = kkt_points(problem, time_limit=TIME_LIMIT if time_limit is None else time_limit)
    except TextError:
        raise
    except (InputError, SolverError) as error:
        # Why it is no convex QP often shows how to make it one, as for min ‖w‖.
        raise type(error)(f"{error}\n{getattr(problem, 'reason', None) or ''}".strip()) from None
    if points.status == "infeasible":
        raise InfeasibleError("The problem is infeasible: no point satisfies all the constraints.")
    if not points.optima:
        word = "minimum" if problem.sense == "min" else "maximum"
        raise SolverError(
            f"No point is proved to be a global {word}, so none is given as the answer. "
            f"{points.headline()} Use svmqp.kkt_points to see what is known.",
            points,
        )
    if exact and points.optima[0].is_rounded:
        raise SolverError(
            "No formula was found for this optimum. svmqp.solve gives it in floats.", points
        )
    return SmoothSolution(problem=problem, points=points, is_exact=exact)

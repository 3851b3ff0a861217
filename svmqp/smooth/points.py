"""The result of `kkt_points`: each point with its multipliers and its kind, and the whole list."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from sympy import Expr, Float

from svmqp.display.table import Displayed, Table
from svmqp.qp.report import Report
from svmqp.smooth.cases import Case
from svmqp.smooth.check import check_point
from svmqp.smooth.numbers import coincide, sign, value_at
from svmqp.smooth.problem import Point, SmoothProblem
from svmqp.smooth.wording import coordinates, equals, equation, with_decimal

Value: TypeAlias = Expr | tuple[Expr, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class KKTPoint(Displayed):
    """One point of `problem`, with its `kind` and the `reason` for it. The numbers are SymPy's.

    The kind is "global minimum", "local minimum", "saddle", "local maximum", "global maximum" or
    "undecided". A local optimum may be global too, where that is not proved. If the point stands
    for infinitely many, `curve` holds formulas that are 0 on all of them. An irregular point has
    the `cause` that the KKT conditions are not necessary there, and it has no multipliers.

    >>> from svmqp import kkt_points
    >>> point = kkt_points("min x^2 st low: x >= 1")[0]
    >>> point.values, point.multipliers, point.objective, point.kind
    ({'x': 1}, {'low': 2}, 1, 'global minimum')
    """

    problem: SmoothProblem
    point: Point
    kind: str = "undecided"
    reason: str = ""
    curve: tuple[Expr, ...] | None = None
    cause: str = ""
    multipliers_are_unique: bool = True

    @property
    def values(self) -> dict[str, Value]:
        """Each variable under its name. A vector is a tuple."""
        return self.problem.by_name({x.name: self.point[x] for x in self.problem.variables})

    @property
    def multipliers(self) -> dict[str, Value]:
        """The multiplier of each constraint, under the constraint's name."""
        symbols = {} if self.cause else self.problem.multipliers
        return self.problem.by_name({row.name: self.point[m] for row, m in symbols.items()})

    @property
    def prices(self) -> dict[str, Value]:
        """How fast the objective changes as the right side of each constraint grows."""
        problem, symbols = self.problem, {} if self.cause else self.problem.multipliers
        return problem.by_name(
            {row.name: problem.price_sign(row) * self.point[m] for row, m in symbols.items()}
        )

    @cached_property
    def objective(self) -> Expr:
        """The value of the objective, as it was written."""
        return value_at(self.problem.objective, self.point)

    @property
    def is_rounded(self) -> bool:
        """Whether no formula was found for it, so that its numbers are long decimals."""
        return any(value.has(Float) for value in self.point.values())

    @property
    def active(self) -> tuple[str, ...]:
        """The names of the constraints that hold with = here."""
        return tuple(r.name for r in self.problem.constraints if sign(r.excess, self.point) == 0)

    @cached_property
    def report(self) -> Report:
        """The conditions, checked by substitution."""
        return check_point(self.problem, self.point, is_regular=not self.cause)

    def remarks(self) -> list[str]:
        """What a table does not show of it, in sentences."""
        sentences = []
        if self.cause:
            sentences.append(f"The KKT conditions need not hold here, since {self.cause}.")
        if self.curve is not None:
            # A multiplier that is the same all along the curve is shown with the point.
            multipliers = set(self.problem.multipliers.values())
            moving = [
                e
                for e in self.curve
                if not (e.free_symbols <= multipliers and len(e.free_symbols) == 1)
            ]
            which = "every feasible point"
            if moving:
                which += f" with {', '.join(map(equation, moving))}"
            if any(e.free_symbols & multipliers for e in moving):
                which += ", where no λ is negative"
            start = "It is one of" if self.cause else "It stands for"
            sentences.append(f"{start} infinitely many: {which}.")
        elif not self.multipliers_are_unique:
            sentences.append("The multipliers are not unique.")
        return [*sentences, self.reason]

    def blocks(self) -> Sequence[str | Table]:
        place = coordinates(self.point, self.problem.variables)
        head = f"{place}: {self.kind}, {equals('objective', self.objective)}"
        symbols = [] if self.cause else [*self.problem.multipliers.values()]
        multipliers = [coordinates(self.point, symbols)] if symbols else []
        return [head, *multipliers, " ".join(self.remarks())]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class KKTPoints(Displayed, Sequence[KKTPoint]):
    """The KKT points of `problem`, the best first. `points[0]` is one, and `len(points)` counts.

    The list is `complete` only if it is proved that none is missing. `irregular` holds the feasible
    points at which an optimum need not be a KKT point. `cases` are those of complementary
    slackness. `status` is "optimal" or "infeasible" where that is proved, and else "undecided".

    >>> from svmqp import kkt_points
    >>> points = kkt_points("min x^3 - 3x")
    >>> [point.kind for point in points], points.complete, points.status
    (['local minimum', 'local maximum'], True, 'undecided')
    """

    problem: SmoothProblem
    points: tuple[KKTPoint, ...]
    irregular: tuple[KKTPoint, ...]
    cases: tuple[Case, ...]
    complete: bool
    status: str
    notes: tuple[str, ...]
    ran_out_of_time: bool = False  # while it looked for a proof of a global optimum

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, index: int) -> KKTPoint:  # type: ignore[override]
        return self.points[index]

    def __iter__(self) -> Iterator[KKTPoint]:
        return iter(self.points)

    @property
    def curves(self) -> tuple[KKTPoint, ...]:
        """Those of the points that each stand for infinitely many."""
        return tuple(point for point in self.points if point.curve is not None)

    @property
    def optima(self) -> tuple[KKTPoint, ...]:
        """The points that are proved to solve the problem, irregular ones included."""
        kind = "global minimum" if self.problem.sense == "min" else "global maximum"
        x = self.problem.variables
        others = (p for p in self.irregular if not any(coincide(p.point, q.point, x) for q in self))
        return tuple(point for point in (*self.points, *others) if point.kind == kind)

    def blocks(self) -> Sequence[str | Table]:
        problem, listed = self.problem, (*self.points, *self.irregular)
        symbols = [*problem.variables, *problem.multipliers.values()]
        rows = tuple(
            (n, *(_cell(p.point.get(s)) for s in symbols), _cell(p.objective), p.kind)
            for n, p in enumerate(listed, 1)
        )
        table = Table(("point", *map(str, symbols), "objective", "kind"), rows)
        groups: Mapping[str, list[str]] = {" ".join(p.remarks()): [] for p in listed}
        for number, point in enumerate(listed, 1):
            groups[" ".join(point.remarks())].append(str(number))
        remarks = [
            f"{'Points' if numbers[1:] else 'Point'} {', '.join(numbers)}: {text}"
            for text, numbers in groups.items()
        ]
        return [self.headline(), *([table] if rows else []), *remarks, *self.notes]

    def headline(self) -> str:
        """How many points there are, and whether that is proved."""
        count = {0: "no KKT point", 1: "1 KKT point"}.get(len(self), f"{len(self)} KKT points")
        if self.curves:
            count = "infinitely many KKT points"
        if self.complete:
            return f"The problem has {count}." + (" None is missing." if self.points else "")
        return f"The search found {count}. It is not proved that none is missing."


def _cell(number: Expr | None) -> str:
    return "none" if number is None else with_decimal(number)

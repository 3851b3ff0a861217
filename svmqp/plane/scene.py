"""What the picture of a problem in one or two variables shows, whether it is linear or curved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from svmqp.arrays import ArrayLike
from svmqp.display.polygons import Line
from svmqp.language.statement import Statement
from svmqp.language.tree import Comparison
from svmqp.plane.sampling import excesses_at, objective_at
from svmqp.problems.problem import Problem
from svmqp.problems.solution import Solution

if TYPE_CHECKING:
    from svmqp.smooth.points import KKTPoints
    from svmqp.smooth.problem import SmoothProblem

# A function of points, whose coordinates are along the last axis.
Field = Callable[[np.ndarray], np.ndarray]

# Helper variables and rows of a typed problem. Each costs an array as large as the grid.
_MOST_LIFTED = 400


class Boundary(NamedTuple):
    """A constraint: its `excess` is ≤ 0, or 0. A linear one has the `line` (a, b) of a·x ≤ b."""

    name: str
    is_equality: bool
    excess: Field
    gradient: Field
    line: Line | None


class MarkedPoint(NamedTuple):
    """A point with its `kind`, and its `multipliers` if it has any. It may stand for a `curve`.

    Its `name` is its number in a table of several points.
    """

    x: np.ndarray
    kind: str
    multipliers: np.ndarray | None
    curve: Field | None = None
    name: str = ""


@dataclass(frozen=True)
class Scene:
    """The `objective` and its `gradient` as written, the constraints, and the points to mark.

    The first of the `points` is an optimum if it `is_solved`. `sights` should be in view too.
    """

    names: Sequence[str]
    sense: str
    objective: Field
    gradient: Field
    rows: Sequence[Boundary]
    points: Sequence[MarkedPoint] = ()
    is_solved: bool = False
    sights: Sequence[np.ndarray] = field(default_factory=list)

    @property
    def inequalities(self) -> list[Boundary]:
        """The rows that are not equalities."""
        return [row for row in self.rows if not row.is_equality]

    def is_feasible(self, x: np.ndarray, slack: float = 0) -> np.ndarray:
        """Where every inequality holds to within this distance, and the objective has a value."""
        holds = np.isfinite(self.objective(x))
        for row in self.inequalities:
            holds &= row.excess(x) <= (slack and slack * np.linalg.norm(row.gradient(x), axis=-1))
        return holds


def count_of(problem: Problem) -> int:
    """How many scalar variables were written."""
    if problem.is_convex_qp:
        return sum(block.size for block in problem.variables)
    return sum(int(np.prod(shape)) for shape in problem.statement.unknowns.values())


def is_drawable(problem: Problem) -> bool:
    """Whether its functions are known in its own variables. Helpers of a file's QP hide them."""
    if (count := count_of(problem)) > 2:
        return False
    if not problem.is_convex_qp or len((qp := problem.primal()).c) == count:
        return True
    is_typed = problem.statement is not None and not problem.lists_every_block
    return is_typed and len(qp.c) + len(qp.h) + len(qp.k) <= _MOST_LIFTED


def scene_of(problem: Problem, optimum: ArrayLike | None = None) -> Scene:
    """The picture of a convex QP. `optimum` has a value for each variable that was written."""
    is_lifted = len(problem.primal().c) > count_of(problem)
    scene = _of_text(problem.statement, problem.sense) if is_lifted else _of_matrices(problem)
    if optimum is None:
        return scene
    point = MarkedPoint(np.array(optimum, float), "optimum", None)
    return replace(scene, points=[point], is_solved=True)


def scene_of_solution(solution: Solution) -> Scene:
    """The same with an answer and its multipliers, whether it passed or not."""
    problem = solution.problem
    scene, z = scene_of(problem), np.concatenate(solution.point)
    x = np.concatenate([np.ravel(z[problem.places[block.name]]) for block in problem.variables])
    parts = solution.multipliers.values() if len(solution.point.x) > len(x) else solution.point[1:]
    found = np.concatenate([[], *map(np.ravel, parts)])
    kind = "optimum" if solution.report else "answer, not certified"
    point = MarkedPoint(x, kind, found if len(found) == len(scene.rows) else None)
    return replace(scene, points=[point], is_solved=True)


def scene_of_points(points: "KKTPoints") -> Scene:
    """The picture of a problem with all its KKT points, the proved optima first."""
    smooth, listed, marked = points.problem, [*points, *points.irregular], []
    for point in dict.fromkeys((*points.optima, *listed)):
        x = np.array([float(point.point[variable]) for variable in smooth.variables])
        multipliers = (
            None
            if point.cause
            else np.array([float(point.point[m]) for m in smooth.multipliers.values()])
        )
        own = [e for e in point.curve or () if e.free_symbols <= {*smooth.variables}]
        is_drawn = len(own) == 1 and "global" in point.kind and not point.cause
        kind = f"{point.kind}, irregular" if point.cause else point.kind
        curve, name = _field(smooth, own[0]) if is_drawn else None, str(listed.index(point) + 1)
        marked.append(MarkedPoint(x, kind, multipliers, curve, name if listed[1:] else ""))
    return replace(_of_formulas(smooth), points=marked, is_solved=bool(points.optima))


def _of_matrices(problem: Problem) -> Scene:
    qp, sign = problem.primal(), 1 if problem.sense == "min" else -1
    P, c = qp.P, qp.c
    names = qp.inequality_names + qp.equality_names
    lines = zip(names, np.vstack([qp.G, qp.A]), np.append(qp.h, qp.k), strict=True)
    rows = [_linear(name, i >= len(qp.h), a, b) for i, (name, a, b) in enumerate(lines)]
    return Scene(
        names=qp.variable_names,
        sense=problem.sense,
        objective=lambda x: sign * (np.sum(x @ P * x, axis=-1) / 2 + x @ c + qp.d),
        gradient=lambda x: sign * (x @ P + c),
        rows=rows,
        sights=[-np.linalg.solve(P, c)] if np.linalg.matrix_rank(P) == len(c) else [],
    )


def _linear(name: str, is_equality: bool, a: np.ndarray, b: float) -> Boundary:
    return Boundary(name, is_equality, lambda x: x @ a - b, lambda x: a + 0 * x, (a, b))


def _of_text(statement: Statement, sense: str) -> Scene:
    names = [
        f"{name}{i + 1}" if shape else name
        for name, shape in statement.unknowns.items()
        for i in range(int(np.prod(shape)))
    ]

    def excess(link: Comparison, i: int, x: np.ndarray) -> np.ndarray:
        return excesses_at(statement, link, x)[i]

    rows = []
    for name, link in statement.links():
        count = len(excesses_at(statement, link, np.zeros(len(names))))
        for i in range(count):
            label, function = f"{name} ({i + 1})" if count > 1 else name, partial(excess, link, i)
            rows.append(Boundary(label, link.signs == ("=",), function, _slopes(function), None))
    objective = partial(objective_at, statement)
    return Scene(names, sense, objective, _slopes(objective), rows)


def _slopes(function: Field) -> Field:
    """Central differences. They are exact for a quadratic function, away from its corners."""

    def gradient(x: np.ndarray) -> np.ndarray:
        step = 1e-6 * (1 + abs(x).max())
        moves = step * np.eye(x.shape[-1])
        return np.stack([function(x + m) - function(x - m) for m in moves], axis=-1) / (2 * step)

    return gradient


def _of_formulas(smooth: "SmoothProblem") -> Scene:
    def rows() -> Iterator[Boundary]:
        origin = np.zeros(len(smooth.variables))
        for row in smooth.constraints:
            excess, gradient = _field(smooth, row.excess), _gradient(smooth, row.excess)
            line = (
                (gradient(origin), -float(excess(origin)))
                if smooth.degree(row.excess) <= 1
                else None
            )
            yield Boundary(row.name, row.is_equality, excess, gradient, line)

    f, names = smooth.objective, [variable.name for variable in smooth.variables]
    return Scene(names, smooth.sense, _field(smooth, f), _gradient(smooth, f), list(rows()))


def _field(smooth: "SmoothProblem", formula: object) -> Field:
    from svmqp.smooth.numbers import in_floats  # SymPy is slow to import

    function = in_floats(formula, smooth.variables)
    return lambda x: function(*np.moveaxis(x, -1, 0))


def _gradient(smooth: "SmoothProblem", formula: object) -> Field:
    slopes = [*map(partial(_field, smooth), smooth.gradient(formula))]
    return lambda x: np.stack([slope(x) for slope in slopes], axis=-1)

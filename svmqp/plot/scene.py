"""What the picture of a problem in one or two variables shows, whether it is linear or curved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from svmqp.problems.problem import Problem
from svmqp.problems.solution import Solution
from svmqp.solving.smooth import smooth_form

if TYPE_CHECKING:
    from svmqp.smooth.points import KKTPoints
    from svmqp.smooth.problem import SmoothProblem

# A function of points, whose coordinates are along the last axis.
Field = Callable[[np.ndarray], np.ndarray]


class Boundary(NamedTuple):
    """A constraint: its `excess` is ≤ 0, or 0. A linear one has the `line` (a, b) of a·x ≤ b."""

    name: str
    is_equality: bool
    excess: Field
    gradient: Field
    line: tuple[np.ndarray, float] | None


class MarkedPoint(NamedTuple):
    """A point with its `kind`, and its `multipliers` if it has any. It may stand for a `curve`."""

    x: np.ndarray
    kind: str
    multipliers: np.ndarray | None
    curve: Field | None = None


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

    def is_feasible(self, x: np.ndarray, slack: float = 0) -> np.ndarray:
        """Where every inequality holds to within this distance, and the objective has a value."""
        holds = np.isfinite(self.objective(x))
        for row in (row for row in self.rows if not row.is_equality):
            holds &= row.excess(x) <= (slack and slack * np.linalg.norm(row.gradient(x), axis=-1))
        return holds


def count_of(problem: Problem) -> int:
    """How many scalar variables were written."""
    if problem.is_convex_qp:
        return sum(block.size for block in problem.variables)
    return sum(int(np.prod(shape)) for shape in problem.statement.unknowns.values())


def is_drawable(problem: Problem) -> bool:
    """Whether its functions are known in its own variables. Helpers of a file's QP hide them."""
    is_typed = problem.statement is not None and not problem.lists_every_block
    return count_of(problem) <= 2 and (is_typed or len(problem.primal().c) == count_of(problem))


def scene_of(problem: Problem, solution: Solution | None = None) -> Scene:
    """The picture of a convex QP, with its solution if it has one."""
    is_lifted = len(problem.primal().c) > count_of(problem)
    scene = _of_formulas(smooth_form(problem, lifted=False)) if is_lifted else _of_matrices(problem)
    if solution is None:
        return scene
    parts = solution.multipliers.values() if is_lifted else solution.point[1:]
    found = np.concatenate([[], *map(np.ravel, parts)])
    multipliers = found if len(found) == len(scene.rows) else None
    x = np.concatenate(
        [np.ravel(solution.point.x[problem.places[b.name]]) for b in problem.variables]
    )
    point = MarkedPoint(x, "optimum" if solution.report else "answer, not certified", multipliers)
    return replace(scene, points=[point], is_solved=True)


def scene_of_points(points: "KKTPoints") -> Scene:
    """The picture of a problem with all its KKT points, the proved optima first."""
    smooth, marked = points.problem, []
    for point in dict.fromkeys((*points.optima, *points, *points.irregular)):
        x = np.array([float(point.point[variable]) for variable in smooth.variables])
        multipliers = (
            None
            if point.cause
            else np.array([float(point.point[m]) for m in smooth.multipliers.values()])
        )
        own = [e for e in point.curve or () if e.free_symbols <= {*smooth.variables}]
        is_drawn = len(own) == 1 and "global" in point.kind and not point.cause
        kind = f"{point.kind}, irregular" if point.cause else point.kind
        marked.append(
            MarkedPoint(x, kind, multipliers, _field(smooth, own[0]) if is_drawn else None)
        )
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

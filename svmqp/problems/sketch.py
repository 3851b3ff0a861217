"""The picture of a problem in the plane, for a handout: its points, or its feasible region.

Without a solution, nothing in a picture depends on the optimum, so it can stand beside a question.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from math import dist
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.display.canvas import XY, Canvas, area, clipped, excess, on_line
from svmqp.errors import InputError
from svmqp.kernels import Precomputed
from svmqp.language.arithmetic import FLOATS
from svmqp.language.evaluation import Evaluator
from svmqp.problems.problem import Problem

_FAR = 1e7
_LEAST_SHARE = 0.06  # of the picture; a smaller region is shown without the lines far from it
_MOST_POINTS, _MOST_LINES = 50, 20
_GRID = 41  # points along each side, where a curve is drawn


class SketchedBoundary(NamedTuple):
    """normal·x = level. The `name` of an inequality is its number."""

    normal: XY
    level: float
    name: str


class Learnt(NamedTuple):
    """f(x) = weights·x + offset. With a kernel, there is a weight for each K(xᵢ, x)."""

    weights: Sequence[Any]
    offset: Any
    band: Any = 1


def sketch_points(problem: Problem, f: Learnt | None = None) -> Canvas | None:
    """The points with their numbers, and `f` with its band. It is None past two dimensions."""
    points = problem.points
    if points is None or isinstance(points.kernel, Precomputed) or points.X.dtype.kind != "f":
        return None
    target = None if problem.target is None else problem.target.value({})
    is_regression = problem.classes is None and target is not None
    rows = np.column_stack([points.X, np.asarray(target)]) if is_regression else points.X
    if rows.shape[1] > 2 or len(rows) > _MOST_POINTS:
        return None
    places = [(row[0], row[1] if row[1:] else 0.0) for row in rows.tolist()]
    axes = ("x", "t") if is_regression else ("x_1", "x_2") if rows.shape[1] == 2 else ("x", "")
    corners = np.array([*places, (0, 0)])
    canvas = Canvas(corners.min(axis=0) - 1, corners.max(axis=0) + 1, axes)
    canvas.caption = "" if problem.classes is None else "Filled points have y = +1."
    if f is not None and any(f.weights):
        weights, band = np.array(f.weights, float), float(f.band)
        levels = {-band: "dashed", band: "dashed", 0.0: "thick"}
        if problem.has_kernel:
            x, y = canvas.grid(3 * _GRID + 1)
            new = np.column_stack([x.ravel(), y.ravel()])[:, : points.X.shape[1]]
            heights = (points.kernel(new, points.X) @ weights).reshape(x.shape)
            for level, style in levels.items():
                canvas.curve(heights - y if is_regression else heights, level - f.offset, style)
        else:
            normal = (*weights.tolist(), -1 if is_regression else 0)[:2]
            for level, style in levels.items():
                canvas.line(normal, level - float(f.offset), style)
        solid = "f" if is_regression else "f = 0"
        dashed = ", and the dashed ones are its margins" if band else ""
        canvas.caption = f"{canvas.caption} The solid line is {solid}{dashed}.".strip()
    for place in dict.fromkeys(places):
        at = [i for i, other in enumerate(places) if other == place]
        is_minus = problem.classes is not None and target is not None and target[at[0]] < 0
        canvas.dot(place, ",".join(str(i + 1) for i in at), "minus" if is_minus else "plus")
    return canvas


def sketch_region(
    problem: Problem, optimum: Sequence[Any] | None = None, target: Sequence[float] | None = None
) -> Canvas | None:
    """The feasible region of a QP in two variables, and the contour through an `optimum`.

    `target` is the point that a projection starts from.
    """
    if not problem.is_convex_qp or len((qp := problem.primal()).c) != 2:
        return None
    if sum(block.size for block in problem.variables) != 2 or len(qp.h) + len(qp.k) > _MOST_LINES:
        return None
    lines, equalities = (
        [
            SketchedBoundary((a, b), float(level), name or str(i))
            for i, ((a, b), level) in enumerate(zip(_dense(M).tolist(), v, strict=True), start=1)
            if (a or b) and abs(level) < _FAR / 10 * max(abs(a), abs(b))
        ]
        for M, v, name in ((qp.G, qp.h, ""), (qp.A, qp.k, "="))
    )
    marked = [] if target is None else [target]
    best = [] if optimum is None else [np.array(optimum, float)]
    if not lines + equalities + best:
        return None
    P = _dense(qp.P)
    low, high = _window(lines, equalities, P, qp.c, marked + best)
    canvas = Canvas(low, high, qp.variable_names, angles_matter=bool(marked))
    if lines:
        canvas.fill(_feasible(canvas.corners, lines))
        canvas.caption = (
            "The shaded region meets every inequality. A circle has the number of its line."
        )
    for line in lines + equalities:
        canvas.line(line.normal, line.level, "thick" if line.name == "=" else "solid", line.name)
    for point in marked:
        canvas.dot(point, "p", "minus")
    for x in best:
        z = np.stack(canvas.grid(_GRID if P.any() else 2), axis=-1)
        heights = (z @ P * z).sum(axis=-1) / 2 + z @ qp.c
        canvas.curve(heights, x @ P @ x / 2 + x @ qp.c, "dashed", "minus")
        canvas.dot(x.tolist(), "", "plus")
        canvas.caption += " The dot is optimal, and a dashed line has the same objective."
    if missing := canvas.name_lines():
        canvas.caption += f" Outside the picture: {', '.join(missing)}."
    return canvas


def sketch_curves(problem: Problem, points: Sequence[XY], level: float | None) -> Canvas | None:
    """A typed problem in two variables, round these `points`, with the contour at this `level`."""
    statement = problem.statement
    if statement is None or sum(np.prod(shape) for shape in statement.unknowns.values()) != 2:
        return None
    names, program, data = [*statement.unknowns], statement.program, statement.values()
    corners = np.array([*points, (0, 0)], float)
    pad = max(1.0, 0.4 * np.ptp(corners, axis=0).max(), 0.6 * abs(corners).max())
    axes = names if names[1:] else [f"{names[0]}1", f"{names[0]}2"]
    canvas = Canvas(corners.min(axis=0) - pad, corners.max(axis=0) + pad, axes)
    signs: list[str] = []

    def functions(x: float, y: float) -> list[float]:
        """The objective, and the excess of each row."""
        unknowns = dict(zip(names, (x, y), strict=True)) if names[1:] else {names[0]: [x, y]}
        with suppress(InputError, ArithmeticError, TypeError, ValueError):  # outside the domain
            at = Evaluator(data | unknowns, FLOATS)
            rows = [row for each in program.constraints for row in at.instances(each)]
            signs[:] = [sign for _, sign, _ in rows]
            gaps = (b - a if sign == "≥" else a - b for a, sign, b in rows)
            return [*map(float, (at.value(program.objective), *gaps))]
        return []

    x, y = canvas.grid(_GRID)
    found = [*map(functions, x.ravel().tolist(), y.ravel().tolist())]
    table = np.array([each or [np.nan] * (1 + len(signs)) for each in found])
    objective, *gaps = table.T.reshape(-1, _GRID, _GRID)
    if limits := [gap for gap, sign in zip(gaps, signs, strict=True) if sign != "="]:
        canvas.shade(np.max(limits, axis=0))
        canvas.caption = "The shaded region meets every inequality. "
    for gap, sign in zip(gaps, signs, strict=True):
        canvas.curve(gap, 0, "thick" if sign == "=" else "solid")
    if level is not None:
        canvas.curve(objective, level, "dashed", "minus")
        canvas.caption += "On a dashed line, the objective has its optimal value."
    for number, point in enumerate(points, 1):
        canvas.dot(point, str(number) if points[1:] else "", "plus")
    return canvas


def _window(
    lines: list[SketchedBoundary],
    equalities: list[SketchedBoundary],
    P: np.ndarray,
    c: np.ndarray,
    target: Sequence[Any],
) -> tuple[np.ndarray, np.ndarray]:
    """A box round the best point of every side of the region, which does not tell the optimum.

    It takes in the corners and lines that are near, and has more room where the region lies.
    """
    world = _box((-_FAR, -_FAR), (_FAR, _FAR))
    everything = lines + equalities
    best, corners = [*target], list[Any]()
    for line in everything:
        if side := on_line(_feasible(world, [o for o in lines if o is not line]), *line[:2]):
            p, q = map(np.array, side)
            slope, curvature = (P @ p + c) @ (q - p), (q - p) @ P @ (q - p)
            step = np.clip(-slope / curvature, 0, 1) if curvature > 0 else float(slope < 0)
            best.append(p + step * (q - p))
            corners += side
    if np.linalg.det(P) > 0:  # the optimum may also lie inside the region, or on an equality
        free = np.linalg.solve(P, -c)
        best += [free] if all(excess(free, *line[:2]) <= 0 for line in lines) else []
    for one, other in product(equalities, everything):
        if abs(np.linalg.det(normals := [one.normal, other.normal])) > 1e-9:
            corners.append(np.linalg.solve(normals, [one.level, other.level]))
    best = [p for p in best if max(map(abs, p)) < _FAR / 2]
    points = best or [_foot((0, 0), line) for line in everything]
    centre = np.mean(points, axis=0)
    reach = 2 * max(dist(centre, p) for p in points) + 5
    points += [p for p in corners if dist(centre, p) < reach]
    feet = [p for line in everything if dist(centre, p := _foot(centre, line)) < reach]

    def share(box: tuple[np.ndarray, np.ndarray]) -> float:
        return round(area(_feasible(_box(*box), lines)) / area(_box(*box)), 6)

    wide = max(_boxes_round(points + feet), key=share)
    return wide if not 0 < share(wide) < _LEAST_SHARE else max(_boxes_round(points), key=share)


def _boxes_round(points: Sequence[Any]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Boxes with a little room on every side, and with more on some."""
    low, high = np.round([np.min(points, axis=0), np.max(points, axis=0)], 6)
    pad = np.maximum(0.15 * (high - low), min(1, 0.3 * max(high - low)) or 1)
    more = np.maximum(pad, 0.3 * max(high - low))
    for sides in product((0, 1), repeat=4):
        yield low - pad - more * sides[:2], high + pad + more * sides[2:]


def _dense(matrix: Any) -> np.ndarray:
    return sp.coo_array(matrix).toarray()


def _box(low: Iterable[float], high: Iterable[float]) -> list[XY]:
    (left, bottom), (right, top) = map(float, low), map(float, high)
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def _feasible(polygon: list[XY], lines: list[SketchedBoundary]) -> list[XY]:
    for line in lines:
        polygon = clipped(polygon, line.normal, line.level)
    return polygon


def _foot(point: Sequence[float], line: SketchedBoundary) -> np.ndarray:
    normal = np.array(line.normal)
    return point - excess(point, line.normal, line.level) / (normal @ normal) * normal

"""The picture on a sheet: the points of a learning problem, or the feasible region of a program."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import dist
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.homework.papers.canvas import XY, Canvas, area, clipped, excess, on_line
from svmqp.homework.planting.variant import Variant

_FAR = 1e7
_LEAST_SHARE = (
    0.06  # of the picture; a smaller region is shown without the lines that are far from it
)


class Line(NamedTuple):
    """normal·x = level. The `name` of an inequality is its number."""

    normal: XY
    level: float
    name: str


@lru_cache(maxsize=64)  # each paper of a student has the same picture
def sketch(variant: Variant, *, solved: bool = False) -> Canvas | None:
    """The picture, or None past two dimensions. Unless `solved`, no answer is used."""
    if not variant.has_picture:
        return None
    return _points(variant, solved) if "X" in variant.data else _region(variant, solved)


def _points(variant: Variant, solved: bool) -> Canvas | None:
    data = variant.data
    rows = data["X"]
    if "t" in data:
        rows = [[*x, t] for x, t in zip(rows, data["t"], strict=True)]
    if len(rows[0]) > 2:
        return None
    points = [(float(row[0]), float(row[1]) if len(row) == 2 else 0.0) for row in rows]
    axes = ("x", "t") if "t" in data else ("x_1", "x_2") if len(rows[0]) == 2 else ("x", "")
    corners = np.array([*points, (0, 0)])
    canvas = Canvas(corners.min(axis=0) - 1, corners.max(axis=0) + 1, axes)
    canvas.caption = "Filled points have $y = +1$." if "y" in data else "$t$ against $x$."
    if solved and "kernel" not in data and variant.has_optimum:
        w, (b,) = (map(float, variant.part(name).values()) for name in ("w", "b"))
        normal, band = (*w, -1 if "t" in data else 0)[:2], float(data.get("epsilon", 1))
        for side in (-1, 0, 1) if any(normal) else ():
            canvas.line(normal, side * band - b, "dashed" if side else "thick")
    for point in dict.fromkeys(points):
        at = [i for i, other in enumerate(points) if other == point]
        colour = "minus" if "y" in data and data["y"][at[0]] < 0 else "plus"
        canvas.dot(point, ",".join(str(i + 1) for i in at), colour)
    return canvas


def _region(variant: Variant, solved: bool) -> Canvas | None:
    problem = variant.as_problem
    if not problem.is_convex_qp or len((qp := problem.primal()).c) != 2:
        return None
    if any(block.is_helper for block, _ in problem.layout):
        return None
    lines, equalities = (
        [
            Line((a, b), float(level), name or str(i))
            for i, ((a, b), level) in enumerate(zip(_dense(M).tolist(), v, strict=True), start=1)
            if a or b
        ]
        for M, v, name in ((qp.G, qp.h, ""), (qp.A, qp.k, "="))
    )
    if not lines + equalities:
        return None
    target = [tuple(map(float, variant.data["point"]))] if variant.kind == "projection" else []
    low, high = _window(lines, equalities, _dense(qp.P), qp.c, target)
    canvas = Canvas(
        low,
        high,
        ("x_1", "x_2") if variant.answer else qp.variable_names,
        angles_matter=bool(target),
    )
    canvas.fill(_feasible(canvas.corners, lines))
    for line in lines + equalities:
        canvas.line(line.normal, line.level, "thick" if line.name == "=" else "solid", line.name)
    for point in target:
        canvas.dot(point, "p", "minus")
    if solved and variant.has_optimum:
        canvas.dot(
            [float(v) for b in problem.variables for v in variant.part(b.name).values()], "", "plus"
        )
    missing = canvas.name_lines()
    if lines:
        canvas.caption = (
            "The shaded region meets every inequality. A circle has the number of its line."
        )
    if missing:
        canvas.caption += f" Outside the picture: {', '.join(missing)}."
    return canvas


def _window(
    lines: list[Line], equalities: list[Line], P: np.ndarray, c: np.ndarray, target: Sequence[Any]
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


def _feasible(polygon: list[XY], lines: list[Line]) -> list[XY]:
    for line in lines:
        polygon = clipped(polygon, line.normal, line.level)
    return polygon


def _foot(point: Sequence[float], line: Line) -> np.ndarray:
    normal = np.array(line.normal)
    return point - excess(point, line.normal, line.level) / (normal @ normal) * normal

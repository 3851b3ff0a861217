"""The picture of a problem in the plane, for a handout: its points, or its feasible region.

Without a solution, nothing in a picture depends on the optimum, so it can stand beside a question.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from svmqp.display.canvas import Canvas
from svmqp.kernels import Precomputed
from svmqp.plane.outlines import Outlines
from svmqp.plane.scene import Scene
from svmqp.plane.window import question_window, sights
from svmqp.problems.problem import Problem

_MOST_POINTS, _MOST_LINES = 50, 20
_GRID = 41  # points along each side, where a curve is drawn
_LETTER_CM, _LONGEST_NAME = 0.3, 10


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
    canvas = Canvas(np.column_stack([corners.min(axis=0) - 1, corners.max(axis=0) + 1]), axes)
    canvas.caption = "" if problem.classes is None else "Filled points have y = +1."
    if f is not None and any(f.weights):
        weights, band = np.array(f.weights, float), float(f.band)
        levels = {-band: "dashed", band: "dashed", 0.0: "thick"}

        def height(at: np.ndarray) -> np.ndarray:
            new = at.reshape(-1, 2)[:, : points.X.shape[1]]
            values = (points.kernel(new, points.X) if problem.has_kernel else new) @ weights
            return values.reshape(at.shape[:-1]) - (at[..., 1] if is_regression else 0)

        scene = Scene(axes, "min", height, np.zeros_like, rows=[])
        outlines = Outlines(scene, canvas.limits, 3 * _GRID + 1 if problem.has_kernel else 2)
        for level, style in levels.items():
            canvas.draw(outlines.contours([level - float(f.offset)]), style)
        solid = "f" if is_regression else "f = 0"
        dashed = ", and the dashed ones are its margins" if band else ""
        canvas.caption = f"{canvas.caption} The solid line is {solid}{dashed}.".strip()
    for place in dict.fromkeys(places):
        at = [i for i, other in enumerate(places) if other == place]
        is_minus = problem.classes is not None and target is not None and target[at[0]] < 0
        canvas.dot(place, ",".join(str(i + 1) for i in at), "minus" if is_minus else "plus")
    return canvas


def sketch_region(scene: Scene, target: np.ndarray | None = None) -> Canvas | None:
    """The feasible region in two variables, the marked points, and the contour of the optimum.

    `target` is the point that a projection starts from.
    """
    if len(scene.names) != 2 or len(scene.rows) > _MOST_LINES:
        return None
    also, marked = [] if target is None else [target], [point.x for point in scene.points]
    is_straight = all(row.line for row in scene.rows) and len(marked) < 2
    limits = question_window(scene, also + marked) if is_straight else None
    if limits is None:
        if not scene.rows and not marked:
            return None
        held = sights(scene, also)
        limits = np.column_stack([held.min(axis=0), held.max(axis=0)])
    canvas = Canvas(limits, scene.names, angles_matter=bool(also) or not is_straight)
    outlines, captions = Outlines(scene, canvas.limits, _GRID), []
    if scene.inequalities:
        canvas.fill(outlines.region())
        captions += ["The shaded points satisfy every inequality."]
    for row, curves in zip(scene.rows, outlines.boundaries, strict=True):
        canvas.draw(curves, "thick" if row.is_equality else "solid")
    for point in also:
        canvas.dot(point.tolist(), "p", "minus")
    if scene.is_solved:
        canvas.draw(outlines.contours([float(scene.objective(marked[0]))]), "dashed", "minus")
        captions += ["On a dashed line, the objective has its optimal value."]
    for each in scene.points:
        canvas.dot(each.x.tolist(), each.name, "plus")
    names = _labels(scene)
    if any(name.isdigit() for name in names):
        captions += ["The inequalities are numbered in the order in which they are written."]
    for at, name, _ in outlines.places(names, also + marked, np.divide(canvas.size, _LETTER_CM)):
        canvas.label(at.tolist(), name)
    if missing := [n for n, curves in zip(names, outlines.boundaries, strict=True) if not curves]:
        captions += [f"Outside the picture: {', '.join(missing)}."]
    canvas.caption = " ".join(captions)
    return canvas


def _labels(scene: Scene) -> list[str]:
    """For each line, the short name of its constraint, or else "=" or its inequality's number."""
    labels, number = [], 0
    for row in scene.rows:
        number += not row.is_equality
        is_named = row.name.isidentifier() and len(row.name) <= _LONGEST_NAME
        labels.append(row.name if is_named else "=" if row.is_equality else str(number))
    return labels

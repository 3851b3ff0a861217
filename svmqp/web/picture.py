"""The picture of a problem in one or two variables, or of an SVM's points, as JSON values."""

from collections.abc import Iterable
from dataclasses import replace
from functools import singledispatch
from typing import Any

import numpy as np

from svmqp.errors import NotSeparableError
from svmqp.plane.outlines import Outlines, runs
from svmqp.plane.scene import Scene, is_drawable, scene_of
from svmqp.plane.window import sights
from svmqp.playground.picture import draw_axes, draw_frame, draw_points, draw_result, path
from svmqp.playground.points import MAX_POINTS, own_points
from svmqp.playground.result import SVMResult, model_at
from svmqp.playground.window import SIZE, Window
from svmqp.problems.problem import Problem
from svmqp.svm.problem import SVM, soft_margin
from svmqp.tolerances import NEGLIGIBLE
from svmqp.web.blocks import Block

MAX_DRAWN_CONSTRAINTS = 30
_GRID = 181
_SHADE, _LETTER = 18, 28  # in the drawing's units
_LONGEST_LABEL = 16


@singledispatch
def picture_of(problem: Problem, answer: Any, error: Any = None) -> list[Block]:
    """One block, or none if the QP cannot be drawn. `error` says why it has no `answer`."""
    if problem.has_kernel or not is_drawable(problem):
        return []
    if answer is None:
        return picture_of_scene(scene_of(problem))
    x = [value for block in problem.variables for value in np.ravel(answer.values[block.name])]
    return picture_of_scene(scene_of(problem, x))


@picture_of.register
def _(svm: SVM, answer: Any, error: Any = None) -> list[Block]:
    m, n = svm.X.shape
    if n > 2 or m > MAX_POINTS:
        return []
    X = np.column_stack([svm.X, np.zeros((m, 2 - n))])  # a second coordinate of 0 changes no kernel
    points, flat = own_points(X, svm.y), soft_margin(X, svm.y, svm.C, kernel=svm.kernel)
    if answer is not None:
        result = SVMResult(svm=flat, model=model_at(flat, np.array(answer.alpha, float)))
    else:
        weights = np.array(error.certificate.weights, dtype=float)
        shared = replace(
            error.certificate, weights=weights, point=weights[svm.y > 0] @ X[svm.y > 0]
        )
        result = SVMResult(svm=flat, error=NotSeparableError(str(error), shared))
    scene = draw_axes(points) | draw_points(points, result) | draw_result(points, result)
    if n == 1:
        scene |= {"axes": ["x", ""], "ticks": [scene["ticks"][0], []]}
    return [("picture", scene | {"description": "The points and their classifier"})]


def picture_of_scene(scene: Scene) -> list[Block]:
    """One block, or none past two variables."""
    if len(scene.names) > 2 or len(scene.rows) > MAX_DRAWN_CONSTRAINTS:
        return []
    picture = _plane(scene) if scene.names[1:] else _graph(scene)
    best = scene.points[0].kind.split(",")[0] if scene.is_solved else None
    kinds = ["optimum" if p.kind.split(",")[0] == best else "point" for p in scene.points]
    picture["marks"] = [{"at": a, "kind": k} for a, k in zip(picture["marks"], kinds, strict=True)]
    meanings = {"optimum": "optimum", "point": "other KKT point" if best else "KKT point"}
    picture["legend"] += [(kind, words) for kind, words in meanings.items() if kind in kinds]
    return [("picture", picture)]


def _plane(scene: Scene) -> dict[str, Any]:
    window = Window.around(sights(scene))
    outlines = Outlines(scene, window.corners[::2].T, _GRID)
    points = np.reshape([point.x for point in scene.points], (-1, 2))
    best = points[:1] if scene.is_solved else points[:0]

    def drawn(curves: Iterable[np.ndarray]) -> str:
        return path(map(window.to_drawing, curves))

    paths = dict.fromkeys(("forbidden", "wall", "wall active"), "")
    for row, curves in zip(scene.rows, outlines.boundaries, strict=True):
        excess = row.excess(outlines.grid)
        is_active = np.any(abs(row.excess(best)) <= NEGLIGIBLE * np.nanmedian(abs(excess)))
        paths["wall active" if is_active else "wall"] += drawn(curves)
        if not row.is_equality:
            slope = np.hypot(*np.gradient(excess, *SIZE[::-1] / _GRID))
            distance = excess / np.where(slope > 0, slope, np.nan)  # to the boundary
            paths["forbidden"] += drawn(outlines.between(distance, 0, _SHADE))
    paths = {
        "feasible": drawn(outlines.region()),
        "contour": drawn(outlines.contours(outlines.levels(8))),
        "level": drawn(outlines.contours(scene.objective(best))),
        **paths,
    }
    labels = [row.name if len(row.name) <= _LONGEST_LABEL else "" for row in scene.rows]
    places = outlines.places(labels, points, SIZE / _LETTER)
    meanings = {
        "feasible": "feasible"
        if len(scene.inequalities) == len(scene.rows)
        else "the inequalities hold",
        "wall": "constraint",
        "wall active": "active constraint",
        "forbidden": "forbidden side",
        "contour": "contours of the objective",
        "level": "the optimal value",
    }
    return draw_frame(window, scene.names) | {
        "paths": paths,
        "marks": window.to_drawing(points).round(1).tolist(),
        "numbers": [(window.to_drawing(at).round(1).tolist(), label) for at, label, _ in places],
        "legend": [(kind, words) for kind, words in meanings.items() if paths[kind]],
        "description": "The feasible set, and the contours of the objective",
    }


def _graph(scene: Scene) -> dict[str, Any]:
    held, points = sights(scene), np.reshape([point.x for point in scene.points], (-1, 1))
    middle, width = (held.min() + held.max()) / 2, 1.2 * np.ptp(held)
    x = middle + width * np.linspace(-0.5, 0.5, 501)[:, None]
    f, heights = scene.objective(x), scene.objective(points)
    ends = [*np.nanquantile(f, [0.05, 0.95])] if np.isfinite(f).any() else []
    low, high = min([*ends, *heights], default=0), max([*ends, *heights], default=0)
    window = Window(
        np.array([middle, (low + high) / 2]), np.array([width, 1.3 * (high - low) or 2])
    )
    at = window.to_drawing(np.column_stack([x, f]))
    is_drawn = abs(at[:, 1]) < 5 * SIZE[1]
    has_region = scene.rows and len(scene.inequalities) == len(scene.rows)
    allowed = path(runs(at, is_drawn & scene.is_feasible(x))) if has_region else ""
    return draw_frame(window, [*scene.names, "objective"]) | {
        "paths": {"allowed": allowed, "graph": path(runs(at, is_drawn))},
        "marks": window.to_drawing(np.column_stack([points, heights])).round(1).tolist(),
        "numbers": [],
        "legend": [("graph", "objective"), *([("allowed", "feasible")] if allowed else [])],
        "description": "The graph of the objective",
    }

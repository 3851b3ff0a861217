"""The picture of a problem in one or two variables, or of an SVM's points, as JSON values.

An SVM is drawn by the playground. Any other problem is sampled on a grid, as it was typed: so
lines, curves and absolute values are all drawn in one way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np
from contourpy import contour_generator

from svmqp.errors import NotSeparableError
from svmqp.language.evaluation import evaluate, instances
from svmqp.language.printing import to_text
from svmqp.language.statement import Statement
from svmqp.playground.picture import (
    draw_axes,
    draw_frame,
    draw_points,
    draw_result,
    filled,
    path,
)
from svmqp.playground.points import MAX_POINTS, own_points
from svmqp.playground.result import SVMResult, model_at
from svmqp.playground.window import SIZE, Window
from svmqp.problems.problem import Problem
from svmqp.svm.problem import SVM, soft_margin
from svmqp.web.blocks import Block
from svmqp.web.sampling import ON_A_GRID, Samples, values_of

MAX_DRAWN_CONSTRAINTS = 30
_CELL, _SHADE = 5, 18  # in the drawing's units
_LONGEST_LABEL = 16


class Mark(NamedTuple):
    """A point by its `values`. Its `kind` is "optimum", or "point" for another KKT point."""

    values: Mapping[str, Any]
    kind: str


class _Sampled(NamedTuple):
    """The objective and each constraint's excess, which must be ≤ 0 or = 0, at some points."""

    objective: np.ndarray
    excesses: list[np.ndarray]
    is_equality: list[bool]
    labels: list[str]

    def violation(self) -> np.ndarray:
        """At most 0 where every inequality holds, and the objective has a value."""
        pairs = zip(self.excesses, self.is_equality, strict=True)
        scaled = [g / (_size(g) or 1.0) for g, is_equality in pairs if not is_equality]
        worst = np.max([np.where(np.isfinite(self.objective), -1.0, 1.0), *scaled], axis=0)
        return np.nan_to_num(worst, nan=1.0, posinf=1.0)


@singledispatch
def picture_of(problem: Problem, marks: Sequence[Mark], error: Any = None) -> list[Block]:
    """One block, or none if the problem cannot be drawn. `error` says why there is no optimum."""
    statement = problem.statement
    names = [
        f"{name}{i + 1}" if shape else name
        for name, shape in statement.unknowns.items()
        for i in range(min(int(np.prod(shape)), 3))
    ]
    if len(names) > 2 or problem.has_kernel:
        return []
    marks = sorted(marks, key=lambda mark: mark.kind != "optimum")
    kinds = [mark.kind for mark in marks]
    places = [[v for name in statement.unknowns for v in np.ravel(m.values[name])] for m in marks]
    points = np.array(places, dtype=float).reshape(len(marks), len(names))
    with np.errstate(all="ignore"):
        if len(_sample(statement, np.zeros((1, len(names)))).excesses) > MAX_DRAWN_CONSTRAINTS:
            return []
        if len(names) == 1:
            scene = _graph(statement, points, names)
        else:
            scene = _plane(statement, points, names, min(kinds.count("optimum"), 1))
    scene["marks"] = [{"at": a, "kind": k} for a, k in zip(scene["marks"], kinds, strict=True)]
    meanings = {
        "optimum": "optimum",
        "point": "other KKT point" if "optimum" in kinds else "KKT point",
    }
    scene["legend"] += [(kind, words) for kind, words in meanings.items() if kind in kinds]
    return [("picture", scene)]


@picture_of.register
def _(svm: SVM, marks: Sequence[Mark], error: Any = None) -> list[Block]:
    m, n = svm.X.shape
    if n > 2 or m > MAX_POINTS:
        return []
    X = np.column_stack([svm.X, np.zeros((m, 2 - n))])  # a second coordinate of 0 changes no kernel
    points, flat = own_points(X, svm.y), soft_margin(X, svm.y, svm.C, kernel=svm.kernel)
    if marks:
        result = SVMResult(
            svm=flat, model=model_at(flat, np.array(marks[0].values["alpha"], float))
        )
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


def _sample(statement: Statement, points: np.ndarray) -> _Sampled:
    """The last axis of `points` runs over the variables."""
    values, coordinates = statement.values(), map(Samples, np.moveaxis(points, -1, 0))
    for name, shape in statement.unknowns.items():
        entries = [next(coordinates) for _ in range(int(np.prod(shape)))]
        values[name] = np.array(entries, dtype=object).reshape(shape)[()]

    def whole(number: Any) -> np.ndarray:
        found = np.broadcast_to(values_of(np.ravel(number)[0]), points.shape[:-1])
        return np.where(np.isfinite(found), found, np.nan)

    found = _Sampled(whole(evaluate(statement.program.objective, values, ON_A_GRID)), [], [], [])
    for constraint in statement.program.constraints:
        rows, text = instances(constraint, values, ON_A_GRID), to_text(constraint)
        label = constraint.label or (text if len(text) <= _LONGEST_LABEL and not rows[1:] else "")
        for left, sign, right in rows:
            found.excesses.append((whole(left) - whole(right)) * (-1 if sign == "≥" else 1))
            found.is_equality.append(sign == "=")
            found.labels.append(label[:_LONGEST_LABEL])
    return found


def _size(values: np.ndarray) -> float:
    finite = values[np.isfinite(values)]
    return float(np.median(abs(finite))) if finite.size else 0.0


def _sights(statement: Statement, points: np.ndarray) -> np.ndarray:
    """What the picture should hold: the points, and the feasible set or its nearest edges."""
    n = points.shape[1]
    centre = points[0] if len(points) else np.zeros(n)
    steps = np.linspace(-8, 8, 161 if n == 2 else 1601)
    offsets = np.stack(np.meshgrid(*[steps] * n), axis=-1).reshape(-1, n)
    # With no point to go by, look further out until every constraint has been seen.
    for reach in [abs(points).max() or 1.0] if len(points) else 10.0 ** np.arange(7):
        sampled = _sample(statement, grid := centre + reach * offsets)
        sides = [np.sign(np.nan_to_num(g, nan=1.0)) for g in sampled.excesses]
        if all(np.ptp(side) for side in sides):
            break
    distance, is_rim = np.hypot.reduce(abs(offsets), axis=1), abs(offsets).max(axis=1) == 8
    nearest = distance.argmin()
    across = [side != side[nearest] for side in sides]
    sights = [*points, *(grid[far][distance[far].argmin()] for far in across if far.any())]
    cost = sampled.objective * (1 if statement.program.sense == "min" else -1)
    if not is_rim[best := np.nan_to_num(cost, nan=np.inf).argmin()]:
        sights.append(grid[best])  # the optimum without constraints
    inside = sampled.violation() <= 0
    is_bounded = inside.any() and not (inside & is_rim).any()
    if is_bounded:
        sights += [grid[inside].min(axis=0), grid[inside].max(axis=0)]
    else:
        sights.append(np.zeros(n))
        if not any(sampled.is_equality) and (near := inside & (distance <= 2)).any():
            sights.append(grid[near].mean(axis=0))
    if np.ptp(sights, axis=0).max() < reach / (50 if is_bounded else 2):
        sights += [centre - reach, centre + reach]
    return np.array(sights)


def _plane(statement: Statement, points: np.ndarray, names: list[str], best: int) -> dict[str, Any]:
    """The first `best` of the points are optimal."""
    window = Window.around(_sights(statement, points))
    window = replace(window, span=1.25 * window.span)
    u, v = (np.arange(0, length + 1, _CELL) for length in SIZE)
    sampled = _sample(statement, window.from_drawing(np.stack(np.meshgrid(u, v), axis=-1)))
    at_best, violation = _sample(statement, points[:best]), sampled.violation()

    def traced(values: np.ndarray) -> Any:
        masked = np.ma.masked_invalid(values)
        return contour_generator(u, v, masked, line_type="Separate", fill_type="OuterOffset")

    objective, finite = traced(sampled.objective), np.isfinite(sampled.objective)
    shares = np.linspace(0.1, 0.95, 8) ** 2
    shares = shares if statement.program.sense == "min" else 1 - shares
    levels = np.quantile(sampled.objective[finite], shares) if finite.any() else []
    paths = {
        "feasible": filled(traced(violation), -np.inf, 0) if not all(sampled.is_equality) else "",
        "contour": path(line for level in levels for line in objective.lines(level)),
        "level": path(line for level in at_best.objective for line in objective.lines(level)),
        "forbidden": "",
        "wall": "",
        "wall active": "",
    }

    def is_zero(line: np.ndarray, i: int) -> bool:
        """1/x changes its sign at x = 0 too, but is not 0 there."""
        along = _sample(statement, window.from_drawing(line)).excesses[i]
        return _size(along) <= _size(sampled.excesses[i]) / 10

    walls = [
        [line for line in traced(g).lines(0) if is_zero(line, i)]
        for i, g in enumerate(sampled.excesses)
    ]
    for i, g in enumerate(sampled.excesses):
        is_active = np.any(abs(at_best.excesses[i]) <= 1e-9 * _size(g))
        paths["wall active" if is_active else "wall"] += path(walls[i])
        if not sampled.is_equality[i]:
            distance = g / np.hypot(*np.gradient(g, _CELL))  # from the wall, in the drawing
            paths["forbidden"] += filled(traced(distance), 0, _SHADE)
    numbers: list[tuple[list[float], str]] = []
    for lines, label in zip(walls, sampled.labels, strict=True):
        if lines and label:
            others = [line[::4] for wall in walls if wall is not lines for line in wall]
            taken = np.vstack([window.to_drawing(points), *(at for at, _ in numbers), *others])
            numbers.append((_clear_place(np.vstack(lines)[::2], taken), label))
    meanings = {
        "feasible": "the inequalities hold" if any(sampled.is_equality) else "feasible",
        "wall": "constraint",
        "wall active": "active constraint",
        "forbidden": "forbidden side",
        "contour": "contours of the objective",
        "level": "the optimal value",
    }
    return draw_frame(window, names) | {
        "paths": paths,
        "marks": window.to_drawing(points).round(1).tolist(),
        "numbers": numbers,
        "legend": [(kind, words) for kind, words in meanings.items() if paths[kind]],
        "description": "The feasible set, and the contours of the objective",
    }


def _clear_place(places: np.ndarray, taken: np.ndarray) -> list[float]:
    """The place that is furthest from the frame and from those that are taken."""
    to_frame = 2 * (np.minimum(places, SIZE - places) - [70, 0]).min(axis=1)  # a label is wide
    to_others = np.linalg.norm(places[:, None] - taken, axis=2).min(axis=1, initial=np.inf)
    return places[np.minimum(to_frame, to_others).argmax()].round(1).tolist()


def _graph(statement: Statement, points: np.ndarray, names: list[str]) -> dict[str, Any]:
    sights = _sights(statement, points)
    middle, width = (sights.min() + sights.max()) / 2, 1.6 * np.ptp(sights)
    x = middle + width * np.linspace(-0.5, 0.5, 501)
    sampled, heights = _sample(statement, x[:, None]), _sample(statement, points).objective
    f = sampled.objective
    ends = [*np.nanquantile(f, [0.05, 0.95])] if np.isfinite(f).any() else []
    low, high = min([*ends, *heights], default=0), max([*ends, *heights], default=0)
    window = Window(
        np.array([middle, (low + high) / 2]), np.array([width, 1.3 * (high - low) or 2])
    )
    at = window.to_drawing(np.column_stack([x, f]))
    is_drawn = abs(at[:, 1]) < 5 * SIZE[1]

    def where(mask: np.ndarray) -> str:
        runs = np.split(np.arange(len(x)), np.flatnonzero(np.diff(mask)) + 1)
        return path(at[run] for run in runs if mask[run[0]])

    has_region = sampled.excesses and not any(sampled.is_equality)
    allowed = where(is_drawn & (sampled.violation() <= 0)) if has_region else ""
    return draw_frame(window, [*names, "objective"]) | {
        "paths": {"allowed": allowed, "graph": where(is_drawn)},
        "marks": window.to_drawing(np.column_stack([points, heights])).round(1).tolist(),
        "numbers": [],
        "legend": [("graph", "objective"), *([("allowed", "feasible")] if allowed else [])],
        "description": "The graph of the objective",
    }

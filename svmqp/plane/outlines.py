"""The regions and curves of a scene in two variables, each an array with a row for each point."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from svmqp.display.polygons import chord, clipped, rectangle
from svmqp.plane.scene import Boundary, Field, Scene
from svmqp.plane.window import mesh

_PLACES_ON_A_LINE = 61
_SAME_CURVE = 0.01  # in letters: no place on a curve is clear of a second one that is this near


class Outlines:
    """A `scene` inside the window `limits`, which is ((left, right), (bottom, top)).

    Straight lines are exact. Curves are traced on a grid of `count` × `count` points.
    """

    def __init__(self, scene: Scene, limits: np.ndarray, count: int) -> None:
        self.scene, self.limits, self.frame = scene, limits, rectangle(limits)
        self.grid = mesh(limits, count)

    @cached_property
    def objective(self) -> np.ndarray:
        """Its values on the grid, with NaN where it has none."""
        return self.scene.objective(self.grid)

    @cached_property
    def boundaries(self) -> list[list[np.ndarray]]:
        """For each constraint, the curves on which it holds with equality."""
        return [self._boundary(row) for row in self.scene.rows]

    def region(self, rows: Sequence[Boundary] | None = None) -> list[np.ndarray]:
        """The polygons in which these inequalities hold; by default, all of them."""
        rows = self.scene.inequalities if rows is None else rows
        lines, is_defined = [row.line for row in rows if row.line], np.isfinite(self.objective)
        if len(lines) == len(rows) and is_defined.all():
            polygon = clipped(self.frame, lines)
            return [polygon] if rows and len(polygon) else []
        if not rows:
            return []
        worst = np.max([row.excess(self.grid) for row in rows], axis=0)
        return self.between(np.where(is_defined, worst, np.nan), -np.inf, 0)

    def between(self, heights: np.ndarray, low: float, high: float) -> list[np.ndarray]:
        """The polygons in which a function, with these `heights` on the grid, is in this range."""
        # A hole runs the other way round, and is joined to the outline at its first point.
        return [
            np.vstack([[*points[a:b], points[0]] for a, b in pairwise(starts)])
            for points, starts in zip(*self._traced(heights).filled(low, high), strict=True)
        ]

    def zeros(self, function: Field) -> list[np.ndarray]:
        """The curves on which a function is 0. A pole changes its sign too, and is left out."""
        heights = function(self.grid)
        typical = np.median(abs(heights[np.isfinite(heights)])) if np.isfinite(heights).any() else 0
        curves = []
        for curve in self._traced(heights).lines(0):
            curves += runs(curve, abs(function(curve)) <= typical / 2)
        return curves

    def contours(self, levels: Iterable[float]) -> list[np.ndarray]:
        """The curves on which the objective has one of these values."""
        traced = self._traced(self.objective)
        return [curve for level in levels for curve in traced.lines(level)]

    def levels(self, count: int) -> np.ndarray:
        """Values of the objective. Chosen by area, they space the contours of any function well."""
        finite = self.objective[np.isfinite(self.objective)]
        if len(finite) == 0 or finite.min() == finite.max():
            return np.empty(0)
        shares = np.linspace(0, 1, count + 2)[1:-1] ** 1.3
        return np.unique(np.quantile(finite, shares if self.scene.sense == "min" else 1 - shares))

    def places(
        self, labels: Sequence[str], taken: Iterable[np.ndarray], size: np.ndarray
    ) -> list[tuple[np.ndarray, str, Boundary]]:
        """Where to write each constraint's label on its curve, as far as can be from all else.

        `size` is the window's width and height in letters. A label that is out of view is left out.
        """
        low, scale = self.limits[:, 0], size / np.ptp(self.limits, axis=1)
        curves = [(_dots(each) - low) * scale for each in self.boundaries]
        points = [(np.array(point, float) - low) * scale for point in taken]
        found = []
        for label, row, own in zip(labels, self.scene.rows, curves, strict=True):
            if not (label and len(own)):
                continue
            # A label is wide, so it needs more room to its sides.
            reach = np.array([1 + len(label) / 3, 1])
            room = 2 * (np.minimum(own, size - own) / reach).min(axis=1)
            room = np.minimum(room, _distances(own, np.reshape(points, (-1, 2)), reach))
            for gaps in (_distances(own, other, reach) for other in curves):
                if gaps.max() > _SAME_CURVE:
                    room = np.minimum(room, gaps)
            points.append(best := own[room.argmax()])
            found.append((low + best / scale, label, row))
        return found

    def _boundary(self, row: Boundary) -> list[np.ndarray]:
        if row.line is None:
            return self.zeros(row.excess)
        sides = self.frame @ row.line[0] - row.line[1]
        # A line along the frame would be hidden by it, so it counts as outside.
        return [chord(self.frame, row.line)] if sides.min() < 0 < sides.max() else []

    def _traced(self, heights: np.ndarray) -> Any:
        from contourpy import contour_generator  # only a picture needs it

        u, v = np.moveaxis(self.grid, -1, 0)
        return contour_generator(u, v, np.ma.masked_invalid(heights))


def runs(curve: np.ndarray, is_kept: np.ndarray) -> list[np.ndarray]:
    """The unbroken pieces of a curve whose points are kept."""
    cuts = np.flatnonzero(np.diff(is_kept)) + 1
    pieces = zip(np.split(curve, cuts), np.split(is_kept, cuts), strict=True)
    return [piece for piece, kept in pieces if kept[0] and len(piece) > 1]


def _dots(curves: list[np.ndarray]) -> np.ndarray:
    """Points along the curves. A straight line has only its ends, so it gets more."""
    spread = (np.linspace(c[0], c[1], _PLACES_ON_A_LINE) if len(c) == 2 else c[::3] for c in curves)
    return np.vstack([np.empty((0, 2)), *spread])


def _distances(points: np.ndarray, others: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """From each point to the nearest of the others."""
    (x, y), (u, v) = (points / unit).T, (others / unit).T
    return np.sqrt(((x[:, None] - u) ** 2 + (y[:, None] - v) ** 2).min(axis=1, initial=np.inf))

"""Convex polygons in the plane, each an array with a row for each corner."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

# The (a, b) of a·x = b, or of the half-plane a·x ≤ b.
Line = tuple[np.ndarray, float]


def rectangle(limits: np.ndarray) -> np.ndarray:
    """The corners of ((left, right), (bottom, top))."""
    (left, right), (bottom, top) = limits
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], float)


def clipped(polygon: np.ndarray, lines: Iterable[Line]) -> np.ndarray:
    """The part that lies in all these half-planes (Sutherland and Hodgman, 1974)."""
    for line in lines:
        kept = [at for at, excess in _walk(polygon, line) if excess <= 0]
        polygon = np.array(kept).reshape(-1, 2)
    return polygon


def chord(polygon: np.ndarray, line: Line) -> np.ndarray:
    """The two ends of the line inside the polygon. It is empty if the line passes by."""
    ends = sorted({(*at,) for at, excess in _walk(polygon, line) if excess == 0})
    return np.reshape([ends[0], ends[-1]] if ends[1:] and line[0].any() else [], (-1, 2))


def area(polygon: np.ndarray) -> float:
    """By the shoelace formula."""
    corners = np.asarray(polygon).tolist()
    return abs(sum(x * v - y * u for (x, y), (u, v) in pairwise(corners + corners[:1]))) / 2


def _walk(polygon: np.ndarray, line: Line) -> Iterator[tuple[list[float], float]]:
    """The corners and the crossings of the line, in order, each with its a·x − b."""
    corners = [*zip(polygon.tolist(), (polygon @ line[0] - line[1]).tolist(), strict=True)]
    for ((x, y), here), ((u, v), there) in pairwise(corners + corners[:1]):
        yield [x, y], here
        if here < 0 < there or there < 0 < here:
            step = here / (here - there)
            yield [x + step * (u - x), y + step * (v - y)], 0

"""Convex polygons in the plane, each an array with a row for each corner."""

from collections.abc import Iterable, Iterator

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
        polygon = np.reshape([at for at, excess in _walk(polygon, line) if excess <= 0], (-1, 2))
    return polygon


def chord(polygon: np.ndarray, line: Line) -> np.ndarray:
    """The two ends of the line inside the polygon. It is empty if the line passes by."""
    ends = sorted({(*at,) for at, excess in _walk(polygon, line) if excess == 0})
    return np.reshape([ends[0], ends[-1]] if ends[1:] and line[0].any() else [], (-1, 2))


def area(polygon: np.ndarray) -> float:
    """By the shoelace formula."""
    x, y = np.transpose(polygon)
    return float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)


def _walk(polygon: np.ndarray, line: Line) -> Iterator[tuple[np.ndarray, float]]:
    """The corners and the crossings of the line, in order, each with its a·x − b."""
    excess = (polygon @ line[0] - line[1]).tolist()
    for i, (corner, here) in enumerate(zip(polygon, excess, strict=True)):
        after = (i + 1) % len(excess)
        yield corner, here
        if min(here, excess[after]) < 0 < max(here, excess[after]):
            yield corner + here / (here - excess[after]) * (polygon[after] - corner), 0

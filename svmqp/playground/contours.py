"""Level lines of a function on a grid, by marching squares (Lorensen and Cline, 1987, in 2D)."""

from typing import NamedTuple

import numpy as np


class Contours(NamedTuple):
    """`lines` follow the level. `outlines` also follow the frame, to close round all above it."""

    lines: list[np.ndarray]
    outlines: list[np.ndarray]


def contours(u: np.ndarray, v: np.ndarray, f: np.ndarray, level: float) -> Contours:
    """Where f crosses `level`, given f[i, j] at (u[j], v[i]).

    >>> contours(np.array([0, 4]), np.array([0, 1]), np.array([[0, 4], [0, 4]]), 1).lines
    [array([[1., 0.],
           [1., 1.]])]
    """
    # A border of cells without width, below every level, makes each curve a closed loop.
    width = len(u) + 2
    above = np.zeros((len(v) + 2, width), dtype=bool)
    above[1:-1, 1:-1] = f > level
    loops = _loops(_successors(above.ravel(), width))
    if not loops:
        return Contours([], [])
    edges = np.concatenate(loops)
    ends = np.stack([edges // 2, edges // 2 + np.where(edges % 2, width, 1)])
    i, j = (ends // width - 1).clip(0, len(v) - 1), (ends % width - 1).clip(0, len(u) - 1)
    on_frame = (i[0] == i[1]) & (j[0] == j[1])
    first, second = f[i, j]
    share = (level - first) / np.where(on_frame, np.inf, second - first)
    places = np.column_stack([a + share * (b - a) for a, b in (u[j], v[i])])
    found, start = Contours([], []), 0
    for loop in loops:
        part, start = slice(start, start + len(loop)), start + len(loop)
        found.outlines.append(_without_straights(places[part], on_frame[part]))
        found.lines.extend(_inside(places[part], on_frame[part]))
    return found


def _successors(above: np.ndarray, width: int) -> dict[int, int]:
    """For each edge that the level crosses, the next one along the curve.

    Edge 2k runs to the right from node k, and edge 2k + 1 runs down from it.
    """
    corner = above[: -width - 1]
    mixed = (corner != above[1:-width]) | (corner != above[width:-1])
    cells = np.flatnonzero(mixed | (corner != above[width + 1 :]))[:, None]
    corners = above[cells + np.array([0, 1, width + 1, width])]  # clockwise
    sides = 2 * cells + [0, 3, 2 * width, 1]  # from each corner to the next
    following = corners[:, [1, 2, 3, 0]]
    cell, side = np.nonzero(following & ~corners)
    # The curve leaves a cell by the next side, clockwise, that leads back below the level.
    later = (side[:, None] + [1, 2, 3]) % 4
    leaving = later[np.arange(len(cell)), following[cell[:, None], later].argmin(axis=1)]
    return dict(zip(sides[cell, side].tolist(), sides[cell, leaving].tolist(), strict=True))


def _loops(successors: dict[int, int]) -> list[list[int]]:
    loops = []
    while successors:
        start, edge = successors.popitem()
        loop = [start]
        while edge != start:
            loop.append(edge)
            edge = successors.pop(edge)
        loop.append(start)
        loops.append(loop)
    return loops


def _inside(loop: np.ndarray, on_frame: np.ndarray) -> list[np.ndarray]:
    """The pieces of a loop that do not run along the frame."""
    cuts = np.flatnonzero(np.diff(np.concatenate([[True], on_frame, [True]])))
    return [loop[start:stop] for start, stop in cuts.reshape(-1, 2) if stop - start > 1]


def _without_straights(loop: np.ndarray, on_frame: np.ndarray) -> np.ndarray:
    """A loop without the hundreds of grid points that it passes along the frame."""
    level_with_both = (loop[:-2] == loop[1:-1]) & (loop[1:-1] == loop[2:])
    repeated = (loop[:-2] == loop[1:-1]).all(axis=1) | (loop[1:-1] == loop[2:]).all(axis=1)
    idle = on_frame[1:-1] & level_with_both.any(axis=1) & ~repeated
    return loop[np.concatenate([[True], ~idle, [True]])]

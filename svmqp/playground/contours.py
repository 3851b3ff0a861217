"""Level lines of a function on a grid, by marching squares (Lorensen and Cline, 1987, in 2D)."""

import numpy as np


def contours(u: np.ndarray, v: np.ndarray, f: np.ndarray, level: float) -> list[np.ndarray]:
    """The lines where f crosses `level`, given f[i, j] at (u[j], v[i]).

    Each is a loop, or runs from the grid's frame to its frame.

    >>> contours(np.array([0, 4]), np.array([0, 1]), np.array([[0, 4], [0, 4]]), 1)
    [array([[1., 0.],
           [1., 1.]])]
    """
    width = len(u)
    chains = _chains(_successors((f > level).ravel(), width))
    if not chains:
        return []
    node, downwards = np.divmod(np.concatenate(chains), 2)
    i, j = np.divmod(node, width)
    next_i, next_j = i + downwards, j + 1 - downwards
    share = (level - f[i, j]) / (f[next_i, next_j] - f[i, j])
    places = np.column_stack([u[j] + share * (u[next_j] - u[j]), v[i] + share * (v[next_i] - v[i])])
    return np.split(places, np.cumsum([len(chain) for chain in chains[:-1]], dtype=int))


def _successors(above: np.ndarray, width: int) -> dict[int, int]:
    """For each edge by which the level enters a cell, the one by which it leaves.

    Edge 2k runs to the right from node k, and edge 2k + 1 runs down from it.
    """
    corner = above[: -width - 1]
    mixed = (corner != above[1:-width]) | (corner != above[width:-1])
    cells = np.flatnonzero(mixed | (corner != above[width + 1 :]))
    cells = cells[cells % width < width - 1, None]  # the last node of a row begins no cell
    corners = above[cells + np.array([0, 1, width + 1, width])]  # clockwise
    sides = 2 * cells + [0, 3, 2 * width, 1]  # from each corner to the next
    following = corners[:, [1, 2, 3, 0]]
    cell, side = np.nonzero(following & ~corners)
    # The curve leaves a cell by the next side, clockwise, that leads back below the level.
    later = (side[:, None] + [1, 2, 3]) % 4
    leaving = later[np.arange(len(cell)), following[cell[:, None], later].argmin(axis=1)]
    return dict(zip(sides[cell, side].tolist(), sides[cell, leaving].tolist(), strict=True))


def _chains(successors: dict[int, int]) -> list[list[int]]:
    """The edges in order: first the lines that begin on the frame, and then the loops."""
    chains, beginnings = [], sorted(successors.keys() - successors.values())
    while successors:
        edge = beginnings.pop() if beginnings else next(iter(successors))
        chain = [edge]
        while edge in successors:
            chain.append(edge := successors.pop(edge))
        chains.append(chain)
    return chains

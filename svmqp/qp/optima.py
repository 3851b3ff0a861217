"""How far one variable can move among the optima of a QP, in floats.

With the multipliers of one optimum, the others are those feasible x that have the same Px and keep
every row with λ > 0 active (Mangasarian, 1988).
"""

import numpy as np
import scipy.sparse as sp

from svmqp.matrices import Matrices

_NOISE = 1e-9


def extreme_moves(M: Matrices, z: np.ndarray, j: int) -> list[np.ndarray | None]:
    """The moves of x to the optima with the least and the greatest xⱼ. None: there is no end.

    M is sparse, z = (x, λ, ν) is a polished optimum, and the variables that P curves stay put.
    """
    x, lam, _ = M.split(z)
    slack = (M.h - M.G @ x).clip(min=0)
    slack[slack <= _NOISE * (abs(M.G) @ abs(x) + abs(M.h))] = 0
    active = (lam > _NOISE * lam.max(initial=0)) & (slack == 0)
    equalities = sp.vstack([M.G[active], M.A], format="csr")
    moving = M.P.diagonal() == 0
    pattern = (equalities != 0).astype(float)
    while moving[j] and (alone := pattern @ moving == 1).any():
        moving &= alone @ pattern == 0  # an equality with one moving variable holds it
    moves: list[np.ndarray | None] = [np.zeros(len(x)), np.zeros(len(x))]
    if not moving[j]:
        return moves
    from scipy.optimize import linprog  # slow to import

    E, G, room = equalities[:, moving], M.G[~active][:, moving], slack[~active]
    unit = np.median(room[room > 0]) if room.any() else 1.0
    for side, sign in enumerate((1, -1)):
        cost = sign * (np.flatnonzero(moving) == j)
        found = linprog(cost, G, room / unit, E, np.zeros(E.shape[0]), bounds=(None, None))
        if found.success:
            moves[side][moving] = unit * found.x  # type: ignore[index]
        else:  # no move at all is feasible, so this means unbounded
            moves[side] = None
    return moves

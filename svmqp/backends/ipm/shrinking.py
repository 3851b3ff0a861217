"""The end of a soft margin's central path, on the points near the margin alone.

After a few iterations f hardly moves, and most points are plainly on one side of their margin.
Their α is then held at 0 or at C, as SMO's shrinking holds it (Joachims, 1999).
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from svmqp.backends.ipm.interior_point import State, central_path, follow

# The share of the points that stay, and the μ, for C = 1, below which the others may be held.
NEAR = 1 / 8
FIRST_MU = 0.05

# A held point is at least this many times as far from its margin as the last step moved f.
SAFETY = 3


def shrinking_path(Z: np.ndarray, P: np.ndarray, C: np.ndarray) -> Iterator[State]:
    """As `central_path`. If a held point crosses its margin, the whole path resumes."""
    before, limit = np.zeros(len(Z)), FIRST_MU * C.mean()
    for state in central_path(Z, P, C):
        yield state
        if state.mu < limit:
            distance, moved = abs(state.yf - 1), np.sqrt(np.mean((state.yf - before) ** 2))
            band = np.quantile(distance, NEAR)
            if band > SAFETY * moved:
                yield from _near_path(Z, P, C, state, distance <= band)
                limit = state.mu / 30
        before = state.yf


def _near_path(
    Z: np.ndarray, P: np.ndarray, C: np.ndarray, state: State, is_near: np.ndarray
) -> Iterator[State]:
    """The iterates on the near points, with α and yf for all, while the others keep their side."""
    near, side = np.flatnonzero(is_near), np.sign(state.yf - 1) * ~is_near
    alpha = C * (side < 0)
    slacks, multipliers, yf, shortfall = (part.take(near, axis=-1) for part in state[1:-1])
    start = State(state.v, slacks, multipliers, yf, shortfall, state.mu)
    for point in islice(follow(np.asfortranarray(Z[near]), P, start, alpha @ Z), 1, 50):
        yf = Z @ point.v
        if (side * (yf - 1)).min() < 0:
            return
        alpha[near] = point.multipliers[0]
        yield point._replace(multipliers=alpha[None].copy(), yf=yf)

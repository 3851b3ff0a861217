"""The active-set walk in fractions. Floating point proposes its basis, which is usually right.

A basis says which variables and multipliers are free, and which sit at a bound. Once it is known,
the optimum is the solution of one linear system. Fractions are slow, so floats find the basis, and
fractions solve that system. If a sign is then wrong, the walk goes on from there in fractions.
"""

import time
from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmqp.active_set.box import Box
from svmqp.active_set.floats import solve_box
from svmqp.active_set.walk import Basis, walk
from svmqp.exact.clock import Clock
from svmqp.exact.lifting import independent_columns, solve_nonsingular
from svmqp.exact.scaled import ZERO, Scaled
from svmqp.tolerances import NEGLIGIBLE

# Up to this many indices, a walk in fractions from 0 is quicker than asking floating point.
_TINY = 6


class ExactBasis(Basis):
    """The arithmetic that `walk` asks for, on a box whose M is `Scaled`. Nothing is rounded."""

    def __init__(self, box: Box, basic: np.ndarray, clock: Clock) -> None:
        self.box, self.basic, self.clock = box, basic, clock
        self.N = Scaled(box.M.integers.copy(), box.M.denominator)
        self.N.integers[box.n :] *= -1

    def switch(self, *indices: int) -> None:
        self.basic = self.basic.copy()
        self.basic[list(indices)] ^= True

    def solve(self, z: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self.clock.check()
        N, inside, outside = self.N, self.basic.nonzero()[0], (~self.basic).nonzero()[0]
        z, w = np.where(self.basic, ZERO, z), np.full(len(z), ZERO)
        held, columns = N.times(Scaled.of(z)).plus(Scaled.of(q)), N.integers[:, inside]
        moved, unit = solve_nonsingular(columns[inside], -held.integers[inside], self.clock)
        z[inside] = Scaled(moved * N.denominator, unit * held.denominator).fractions()
        rest = columns[outside] @ moved + unit * held.integers[outside]
        w[outside] = Scaled(rest, unit * held.denominator).fractions()
        return z, w

    def noise(self, z: np.ndarray) -> np.ndarray:
        return np.zeros(len(z), dtype=object)

    def is_flat(self, dz: np.ndarray) -> bool:
        direction = Scaled.of(dz)
        return direction.integers @ self.N.times(direction).integers == 0

    def pivots(self, rates: np.ndarray, limited: np.ndarray) -> np.ndarray:
        return limited


def optimum(
    box: Box, clock: Clock, guess: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The optimal z and w, or NoSolution. A float `guess` of z saves time if it is good."""
    z, basic = np.minimum(np.maximum(ZERO, box.low), box.high), np.zeros(len(box.q), bool)
    if proposal := _proposal(box, clock, guess):
        near, free, at_low, at_high = proposal
        z[at_low], z[at_high] = box.low[at_low], box.high[at_high]
        basic[free[independent_columns(box.M.integers[np.ix_(free, free)], clock)]] = True
        if guess is not None and len(free) - basic.sum() > _TINY:
            return optimum(box, clock)  # the guess is far inside a face, and floats reach a corner
        near = np.array([*map(Fraction, near[basic])], dtype=object)
        z[basic] = np.minimum(np.maximum(near, box.low[basic]), box.high[basic])
    w = settle(ExactBasis(box, basic, clock), z)
    return z + ZERO, w + ZERO


def settle(basis: ExactBasis, z: np.ndarray) -> np.ndarray:
    """Walk z, in place, from any point of its range to the optimum, and return the w there."""
    box, basic = basis.box, basis.basic
    # Any w with the right signs will do. The nearer it is to Nz + q, the shorter is the walk.
    side = ~basic * ((z == box.low).astype(int) - (z == box.high))
    values, unit = basis.N.times(Scaled.of(z)).plus(Scaled.of(box.q))
    w = np.array(Scaled(side * abs(values), unit).fractions(), dtype=object)
    for _ in walk(basis, z, w):
        pass
    return w


def _proposal(box: Box, clock: Clock, guess: np.ndarray | None) -> tuple[np.ndarray, ...] | None:
    """A float z, the indices that it leaves free, and masks of those at each end of their range."""
    if len(box.q) <= _TINY:
        return None
    try:
        M = (box.M.integers / box.M.denominator).astype(float)
        q, low, high = (part.astype(float) for part in (box.q, box.low, box.high))
    except OverflowError:
        return None
    if guess is None:
        deadline = time.perf_counter() + min(clock.seconds, 60) / 4
        z, _, free, _, _ = solve_box(replace(box, M=M, q=q, low=low, high=high), deadline)
    else:
        with np.errstate(all="ignore"):
            z, w = guess, np.where(np.arange(len(q)) < box.n, 1, -1) * (M @ guess) + q
            w[abs(w) < NEGLIGIBLE * (abs(M) @ abs(z) + abs(q))] = 0  # this much may be rounding
            free = (low < z - w) & (z - w < high)
            z = np.where(free, z, np.clip(z - w, low, high))
    if not np.isfinite(z).all():
        return None
    return z, free.nonzero()[0], ~free & (z == low), ~free & (z == high)

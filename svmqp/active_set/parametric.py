"""The optimum of a box for every q + t·slope, as t falls to 0. It is piecewise linear in t.

The walk finds the corners. Then w is computed afresh at each of them, and its signs are checked.
z and w are linear between two corners, so that check covers every t between them too.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.lapack import dgesv

from svmqp.active_set.box import Box
from svmqp.active_set.floats import balanced, generic_start
from svmqp.active_set.small_basis import SmallBasis
from svmqp.active_set.walk import Basis, NoSolution, limits, walk
from svmqp.linalg import is_definite
from svmqp.tolerances import BREAKPOINT_ROUNDING, CLEAR_PIVOT, TIE

# In floats, t falls by this factor at a time, so that a small t is known to as many digits.
_STAGE = 4
# A wrong sign this many times as large fails the check.
_LEEWAY = 10**5
# This many corners are checked at a time, which keeps the work in the cache.
_BLOCK = 48
# A first guess takes at most so many solves, and is made for at most so many unknowns.
_GUESSES, _MOST_GUESSED = 12, 500

Corner = tuple[Any, np.ndarray]
Enough = Callable[[Any, np.ndarray], bool]


@dataclass(frozen=True, eq=False)
class ParametricBox:
    """The problems `box.q + t·slope` from t = `start` down, with a guess of z and its basis."""

    box: Box
    slope: np.ndarray
    start: Any
    z: np.ndarray
    basic: np.ndarray


class Trace(NamedTuple):
    """A row of `z` for each corner `t`. Where z jumps, two corners have the same t.

    The rest has a row for each piece between two corners. Three masks say where z rests at an end
    of its range, and where w is 0. `violation` is the largest wrong sign in the w of a variable,
    and `is_right` says that none in all of w is far beyond rounding.
    """

    t: np.ndarray
    z: np.ndarray
    at_low: np.ndarray
    at_high: np.ndarray
    is_tight: np.ndarray
    violation: np.ndarray
    is_right: np.ndarray


def judged(box: Box, z: Any, w: Any, z_noise: Any, w_noise: np.ndarray) -> tuple[np.ndarray, ...]:
    """What a `Trace` says of the pieces between these corners."""
    low, high, tight = z <= box.low + z_noise, z >= box.high - z_noise, abs(w) <= w_noise
    low, high, tight = (mask[:-1] & mask[1:] for mask in (low, high, tight))
    too_high, too_low = np.maximum(w[:-1], w[1:]), np.minimum(w[:-1], w[1:])
    too_high[low], too_low[high] = 0, 0
    violation = np.maximum(too_high, -too_low)
    is_right = (violation <= _LEEWAY * np.maximum(w_noise[:-1], w_noise[1:])).all(axis=1)
    return low, high, tight, violation[:, : box.n].max(axis=1), is_right


def corners(
    basis: Basis, line: ParametricBox, z: Any, w: Any, t: Any, end: Any
) -> Iterator[Corner]:
    """Walk z and w, in place, from the optimum for t to that for `end`."""
    basis.box = replace(line.box, q=line.box.q + end * line.slope)
    for pivot in walk(basis, z, w):
        t = t + pivot.share * (end - t)
        yield t, pivot.z
        if (z != pivot.z).any():
            yield t, z.copy()
    yield end, z.copy()


def trace(line: ParametricBox, enough: Enough) -> Trace:
    """Follow a line in floats, to t = 0, or until `enough(t, z)`, or until rounding stops it."""
    box, unit = balanced(line.box)
    scaled = ParametricBox(box, line.slope * unit, line.start, line.z / unit, line.basic)
    found = []
    with np.errstate(all="ignore"), suppress(NoSolution, np.linalg.LinAlgError):
        for t, z in islice(_descend(scaled), _most_pivots(box)):
            found.append((t, z))
            if len(found) > 1 and enough(t, z * unit):
                break
    t = np.array([t for t, _ in found])
    z = np.array([z for _, z in found]).reshape(-1, len(unit))
    sign, row_sizes = np.where(np.arange(len(unit)) < box.n, 1, -1), abs(box.M).max(axis=1)
    sizes, pieces = abs(z).sum(axis=1), []
    sizes[1:] = np.maximum(sizes[1:], sizes[:-1])  # a corner inherits the rounding of the last
    for first in range(0, max(len(t) - 1, 1), _BLOCK):
        rows = slice(first, first + _BLOCK + 1)
        q, used = box.q + t[rows, None] * scaled.slope, z[rows].any(axis=0)
        w = (z[rows, used] @ box.M[used]) * sign + q
        size = BREAKPOINT_ROUNDING * sizes[rows, None]
        noise = size * row_sizes + BREAKPOINT_ROUNDING * abs(q)
        pieces.append(judged(line.box, z[rows] * unit, w / unit, size * unit, noise / unit))
    z *= unit
    return Trace(t, z, *map(np.concatenate, zip(*pieces, strict=True)))


def first_guess(box: Box, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A z and a basis near the optimum for q, in a box whose bounds are 0.

    From z = 0, the walk takes a pivot for each variable in use. Where P is definite, it is quicker
    to solve with all variables and equalities, and again without those that came out below 0.
    """
    z, is_variable = 0 * q, np.arange(len(q)) < box.n
    if q.dtype != object and len(q) <= _MOST_GUESSED:
        P, basic = box.M[: box.n, : box.n], is_variable | (box.low < 0)
        if box.n and is_definite(P, -CLEAR_PIVOT * P.diagonal().max()):
            for _ in range(_GUESSES):
                inside, z = basic.nonzero()[0], 0 * q
                if len(inside) == 0:
                    break
                right = np.where(is_variable, -q, q)[inside]
                lu, _, z[inside], _ = dgesv(box.M[inside][:, inside], right)
                if not (pivots := abs(lu.diagonal())).min() > CLEAR_PIVOT * pivots.max():
                    break
                if (z >= box.low).all():
                    return z, basic
                basic &= z >= box.low
    return 0 * q, np.zeros(len(q), bool)


def _descend(line: ParametricBox) -> Iterator[Corner]:
    t, z = line.start, line.z.copy()
    basis = SmallBasis(replace(line.box, q=line.box.q + t * line.slope), line.basic)
    w = generic_start(basis, z, np.random.default_rng(0))
    for _ in islice(walk(basis, z, w), _most_pivots(line.box)):
        pass
    yield t, z.copy()
    while (last := _optimum_at_zero(basis, line.box, z)) is None:
        basis.forget()
        for reached, corner in corners(basis, line, z, w, t, t / _STAGE):
            yield reached, corner
            if t - reached <= TIE * t:
                _sharpen(basis, z, w)
            t = reached
    yield 0.0, last


def _optimum_at_zero(basis: SmallBasis, box: Box, z: np.ndarray) -> np.ndarray | None:
    """The optimum for t = 0, if no corner is left on the way there."""
    goal_z, goal_w = basis.solve(z, box.q)
    goal = np.where(basis.basic, goal_z, goal_w)
    nearest = np.clip(goal, *limits(box, basis.basic, z))
    is_right = (abs(goal - nearest) <= basis.noise(goal_z)).all()
    return np.where(basis.basic, nearest, z) if is_right else None


def _sharpen(basis: SmallBasis, z: np.ndarray, w: np.ndarray) -> None:
    """Make a tie exact, so that the walk's rule against cycling applies."""
    noise = 16 * basis.noise(z)
    w[abs(w) <= noise] = 0
    for bound in (basis.box.low, basis.box.high):
        np.copyto(z, bound, where=basis.basic & (abs(z - bound) <= noise))


def _most_pivots(box: Box) -> int:
    return 500 + 30 * len(box.q)

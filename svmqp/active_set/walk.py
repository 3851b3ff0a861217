"""The parametric active-set method, on the conditions of `box`.

A basis is a set of indices on which N is nonsingular: the variables that move, and the rows that
are active. With wᵢ = 0 on the basis and zᵢ held elsewhere, it has one solution, its goal.

Any (z, w) with the right signs is optimal for some other q, namely w − Nz. So the method needs no
feasible start. It slides that q to the true one, and (z, w) moves straight towards the goal until a
sign is about to go wrong. That index enters or leaves the basis. If N would then be singular, the
point first slides along the null vector, and a second index switches too. If nothing stops that
slide, the null vector proves that the QP has no solution.

In fractions it cannot cycle. Where a step has length 0, ties go to the least index, which is the
finite criss-cross rule. Any other step moves q on, or improves the objective of the q that is next.

Best (1996), "An algorithm for the solution of the parametric quadratic programming problem";
den Hertog, Roos and Terlaky (1993), "The linear complementarity problem, sufficient matrices, and
the criss-cross method".
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np

from svmqp.active_set.box import Box


class Basis(Protocol):
    """The arithmetic of a walk. `basic` is a mask of the indices in the basis."""

    box: Box
    basic: np.ndarray

    def switch(self, *indices: int) -> None:
        """Take each index into the basis, or out of it."""

    def switch_if_regular(self, i: int) -> bool:
        """Switch i, if it is quick to see that N stays nonsingular. False is always safe."""
        return False

    def solve(self, z: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """z with its basic entries changed so that w = Nz + q is 0 there, and that w."""

    def noise(self, z: np.ndarray) -> Any:
        """How far each entry of a goal may be wrong from rounding alone."""

    def is_flat(self, dz: np.ndarray) -> bool:
        """Whether the objective has no curvature along dz."""

    def pivots(self, rates: np.ndarray, limited: np.ndarray) -> np.ndarray:
        """Those of the `limited` indices whose rate is safe to divide by, the preferred first."""


class Pivot(NamedTuple):
    """The walk went this `share` of its remaining way, to `z`, and then `indices` switched.

    After a slide along a null vector, the walk's own z has moved on from this one.
    """

    share: Any
    z: np.ndarray
    indices: tuple[int, ...]
    violation: Any  # by how much the goal had the wrong sign


class NoSolution(Exception):
    """(z, w) keeps its signs for ever along (dz, dw), and q cannot move on.

    If `is_primal`, the objective falls along the x of dz. If not, dz holds a Farkas vector.
    """

    def __init__(self, dz: np.ndarray, dw: np.ndarray, is_primal: bool, violation: Any) -> None:
        self.dz, self.dw, self.is_primal, self.violation = dz, dw, is_primal, violation


def walk(basis: Basis, z: np.ndarray, w: np.ndarray) -> Iterator[Pivot]:
    """Move z and w, in place, to the optimum for `basis.box.q`, and yield each pivot.

    z starts within its range. w starts with the signs of an optimum, and is 0 on the basis. If
    w = Nz + q₀, the walk traces the optimum of every q between q₀ and its own.
    """
    box = basis.box
    floor, ceiling = limits(box, basis.basic, z)
    while True:
        basic = basis.basic
        goal_z, goal_w = basis.solve(z, box.q)
        goal = np.where(basic, goal_z, goal_w)
        nearest = np.minimum(np.maximum(goal, floor), ceiling)
        wrong = (goal != nearest).nonzero()[0]
        wrong = wrong[abs(goal[wrong] - nearest[wrong]) > basis.noise(goal_z)[wrong]]
        if len(wrong) == 0:
            z[:], w[:] = np.where(basic, nearest, z), np.where(basic, goal_w, nearest)
            return
        now = np.where(basic, z, w)
        way = goal - now
        shares = (nearest[wrong] - now[wrong]) / way[wrong]
        i, share = int(wrong[first := shares.argmin()]), shares[first]
        if share:
            now = np.minimum(np.maximum(now + share * way, floor), ceiling)
        now[i] = nearest[i]
        np.copyto(z, now, where=basic)
        np.copyto(w, now, where=~basic)
        corner, violation = z.copy(), nearest[i] - goal[i]
        if basis.switch_if_regular(i):
            indices: tuple[int, ...] = (i,)
        else:
            basis.switch(*(indices := _partners(basis, z, w, i, violation)))
        for j in indices or (i,):
            held = (-np.inf if z[j] == box.high[j] else 0, np.inf if z[j] == box.low[j] else 0)
            floor[j], ceiling[j] = (box.low[j], box.high[j]) if basis.basic[j] else held
        yield Pivot(share, corner, indices or (i,), abs(violation))


def limits(box: Box, basic: np.ndarray, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The range of what moves at each index: zᵢ in the basis, and wᵢ outside it."""
    floor, ceiling = np.where(basic, box.low, -np.inf), np.where(basic, box.high, np.inf)
    floor[~basic & (z != box.high)] = 0
    ceiling[~basic & (z != box.low)] = 0
    return floor, ceiling


def _partners(
    basis: Basis, z: np.ndarray, w: np.ndarray, i: int, violation: Any
) -> tuple[int, ...]:
    """The indices to switch so that i is mended and N stays nonsingular, after any slide."""
    box, basic = basis.box, basis.basic
    push, zero = np.zeros_like(z), np.zeros_like(z)
    push[i] = sign = 1 if violation > 0 else -1
    dz, dw = basis.solve(zero, -push) if basic[i] else basis.solve(push, zero)
    if not basis.is_flat(dz):
        return (i,)

    # A slide changes x and the slacks, or else the multipliers, and never both.
    moving = basic.copy()
    moving[i] = not basic[i]
    is_primal = moving == (np.arange(len(z)) < box.n)
    rates = np.where(is_primal == is_primal[i], np.where(moving, dz, dw), 0)
    rates[i] = sign
    floor, ceiling = limits(box, moving, z)
    now, limit = np.where(moving, z, w), np.where(rates > 0, ceiling, floor)
    stops = basis.pivots(rates, np.flatnonzero((rates != 0) & (abs(limit) != np.inf)))
    if len(stops) == 0:
        raise NoSolution(dz, dw + push * basic, bool(is_primal[i]), abs(violation))
    lengths = (limit[stops] - now[stops]) / rates[stops]
    j = int(stops[lengths.argmin()])
    now = np.minimum(np.maximum(now + lengths.min() * rates, floor), ceiling)
    now[j] = limit[j]
    z[:], w[:] = np.where(moving, now, z), np.where(moving, w, now)
    return () if j == i else (i, j)  # i alone may cross from one of its bounds to the other

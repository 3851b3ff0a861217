"""All the optima of a QP, from one of them.

Any optimal x goes with any optimal (λ, ν), so they form two polyhedra (Mangasarian, 1988, "A
simple characterization of solution sets of convex programs").
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmqp.arrays import as_fraction
from svmqp.exact.clock import Clock
from svmqp.exact.elimination import reduce_rows
from svmqp.exact.kkt_point import NoKKTPoint, feasibility, feasible_point, kkt_point
from svmqp.exact.lifting import has_null_vector, null_vectors
from svmqp.exact.scaled import ZERO, Scaled
from svmqp.matrices import Matrices


@dataclass(frozen=True, eq=False)
class Polyhedron:
    """`point` + v, for every v with Ev = 0 and Fv ≤ `room`. v is 0 outside the entries `moving`."""

    point: np.ndarray
    moving: np.ndarray
    E: np.ndarray
    F: np.ndarray
    room: np.ndarray

    def is_one_point(self, clock: Clock) -> bool:
        """Whether no v ≠ 0 has Ev = 0, and Fv ≤ 0 in the rows without room."""
        tight = self.F[self.room == 0]
        if not has_null_vector(Scaled.of(self.E).integers, clock):
            return True
        if has_null_vector(Scaled.of(np.vstack([self.E, tight])).integers, clock):
            return False
        return self._leaving(tight, clock) is None

    def varies(self, entries: Iterable[int], clock: Clock) -> bool:
        """Whether any of these entries takes more than one value."""
        wanted, tight = np.isin(self.moving, list(entries)), self.F[self.room == 0]
        # A row that some direction leaves restricts nothing: go that way first. What remains are
        # the rows that every member satisfies with equality, and they cut out a subspace.
        while len(tight) and (v := self._leaving(tight, clock)) is not None:
            if v[wanted].any():
                return True
            tight = tight[Scaled.of(tight).times(Scaled.of(v)).integers == 0]
        subspace = null_vectors(Scaled.of(np.vstack([self.E, tight])).integers, clock)
        return any(v[wanted].any() for v in subspace)

    def member(self, wanted: Mapping[int, Any], clock: Clock) -> np.ndarray | None:
        """A member whose entries have these values, or lie in these (low, high) ranges."""
        rows, room, fits = [*self.F], [*self.room], True
        for i, value in wanted.items():
            low, high = map(as_fraction, value if isinstance(value, tuple) else (value, value))
            pick, fits = np.where(self.moving == i, 1, 0), fits and low <= self.point[i] <= high
            rows += [pick, -pick]
            room += [high - self.point[i], self.point[i] - low]
        point = self.point.copy()
        if fits:
            return point
        G = np.array(rows, dtype=object).reshape(len(rows), len(self.moving))
        v = feasible_point(G, np.array(room), self.E, np.full(len(self.E), ZERO), clock)
        if v is None:
            return None
        point[self.moving] += v
        return point

    def extent(self, i: int, clock: Clock) -> tuple[Any, Any]:
        """The least and the greatest value of one entry, which may be −inf or inf."""
        if i not in self.moving:
            return self.point[i], self.point[i]
        M, ends = feasibility(self.F, self.room, self.E, np.zeros(len(self.E), int)), []
        for sign in (1, -1):
            cost = np.where(self.moving == i, sign, 0).astype(object) + ZERO
            try:
                v = kkt_point(M._replace(c=cost), clock)[: len(cost)]
                ends.append(self.point[i] + sign * (cost @ v))
            except NoKKTPoint:
                ends.append(-sign * math.inf)
        return ends[0], ends[1]

    def _leaving(self, tight: np.ndarray, clock: Clock) -> np.ndarray | None:
        """A v with Ev = 0 and `tight`·v ≤ 0 that leaves at least one of those rows."""
        A, k = np.vstack([self.E, tight.sum(axis=0)]), np.array([*[ZERO] * len(self.E), -1])
        return feasible_point(tight, np.full(len(tight), ZERO), A, k, clock)


def optimal_points(M: Matrices, x: np.ndarray, lam: np.ndarray) -> Polyhedron:
    """Every optimal x has the same Px, and keeps each row with λ > 0 active. P is semidefinite."""
    E = np.vstack([M.P[M.P.any(axis=1)], M.A, M.G[lam > 0]])
    return Polyhedron(x, np.arange(len(x)), E, M.G[lam == 0], _slacks(M, x)[lam == 0])


def optimal_multipliers(M: Matrices, x: np.ndarray, prices: np.ndarray) -> Polyhedron:
    """Every optimal (λ, ν) has the same Gᵀλ + Aᵀν, with λ ≥ 0 on the active rows alone."""
    active = np.flatnonzero(_slacks(M, x) == 0)
    moving = np.concatenate([active, len(M.h) + np.arange(len(M.k))])
    signs = -np.eye(len(active), len(moving), dtype=int).astype(object)
    return Polyhedron(prices, moving, np.vstack([M.G[active], M.A]).T, signs, prices[active])


def independent_equalities(M: Matrices, clock: Clock) -> list[int]:
    """Rows of A that span all of its rows."""
    return reduce_rows(Scaled.of(M.A).integers.T, clock)[1]


def _slacks(M: Matrices, x: np.ndarray) -> np.ndarray:
    slacks = Scaled.of(M.G).times(Scaled.of(-x)).plus(Scaled.of(M.h))
    return np.array(slacks.fractions(), dtype=object)

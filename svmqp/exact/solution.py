"""One optimum of a QP in fractions, and the way from it to all the others.

An index counts the entries of z = (x, λ, ν). Users get an `ExactProblemSolution`, which has names.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from svmqp.errors import SolverError
from svmqp.exact.check import check_kkt_exactly
from svmqp.exact.clock import Clock
from svmqp.exact.optima import (
    Polyhedron,
    independent_equalities,
    optimal_multipliers,
    optimal_points,
)
from svmqp.matrices import Matrices
from svmqp.qp.problem import QP, exact_matrices
from svmqp.qp.report import OptimalityReport

Fractions = tuple[Fraction, ...]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ExactQPSolution:
    """One optimum of `qp` in Fractions, and the `report` that proves it with a tolerance of 0.

    x has the multipliers `lam` (λ) and `nu` (ν), and the value `objective`. `gap` is the primal
    objective minus the dual one. Uniqueness is decided on first use.
    """

    qp: QP
    x: Fractions
    lam: Fractions
    nu: Fractions
    objective: Fraction
    gap: Fraction
    report: OptimalityReport
    _convex: Matrices
    _time_limit: float

    @cached_property
    def x_is_unique(self) -> bool:
        """Whether no other x is optimal."""
        return self._points.is_one_point(self._clock())

    @cached_property
    def lam_is_unique(self) -> bool:
        """Whether no other λ is optimal."""
        # Without its redundant equalities, a QP's λ determines its ν.
        rows, M = self._independent, self._convex
        prices = _array((*self.lam, *(self.nu[i] for i in rows)))
        M = M._replace(A=M.A[rows], k=M.k[rows])
        return optimal_multipliers(M, _array(self.x), prices).is_one_point(self._clock())

    @cached_property
    def nu_is_unique(self) -> bool:
        """Whether no other ν is optimal."""
        p, q = len(self.lam), len(self.nu)
        if len(self._independent) < q:
            return False
        return self.lam_is_unique or not self._multipliers.varies(range(p, p + q), self._clock())

    @cached_property
    def z(self) -> np.ndarray:
        """(x, λ, ν) in one array."""
        return _array(self.x + self.lam + self.nu)

    def split(self, z: np.ndarray) -> tuple[Fractions, Fractions, Fractions]:
        """The x, λ and ν of a z."""
        n, p = len(self.x), len(self.lam)
        return tuple(z[:n]), tuple(z[n : n + p]), tuple(z[n + p :])

    def optimum_with(self, wanted: Mapping[int, Any]) -> np.ndarray | None:
        """An optimal z with these entries, each a number or (low, high). None if there is none."""
        n, z, clock = len(self.x), self.z.copy(), self._clock()
        for optima, place in (("_points", range(n)), ("_multipliers", range(n, len(z)))):
            if entries := {i - place.start: value for i, value in wanted.items() if i in place}:
                if (found := getattr(self, optima).member(entries, clock)) is None:
                    return None
                z[place] = found
        return z

    def moved_to(self, z: np.ndarray | None) -> "ExactQPSolution":
        """The solution at another optimum, proved again. None leaves it as it is."""
        if z is None:
            return self
        x, lam, nu = self.split(z)
        report, _, _ = check_kkt_exactly(self.qp, x=x, lam=lam, nu=nu)
        if not report.passed:
            raise SolverError(f"The exact solve failed its own check. Use certify.\n{report}")
        return replace(self, x=x, lam=lam, nu=nu, report=report)

    def range_of(self, index: int) -> tuple[Any, Any]:
        """The least and the greatest value of one entry over all optima. An end may be infinite."""
        n, p, value = len(self.x), len(self.lam), self.z[index]
        if index < n:
            return (value, value) if self.x_is_unique else self._points.extent(index, self._clock())
        if self.lam_is_unique if index < n + p else self.nu_is_unique:
            return value, value
        return self._multipliers.extent(index - n, self._clock())

    @cached_property
    def _points(self) -> Polyhedron:
        return optimal_points(self._convex, _array(self.x), _array(self.lam))

    @cached_property
    def _multipliers(self) -> Polyhedron:
        prices = _array(self.lam + self.nu)
        return optimal_multipliers(exact_matrices(self.qp), _array(self.x), prices)

    @cached_property
    def _independent(self) -> list[int]:
        return independent_equalities(self._convex, self._clock())

    def _clock(self) -> Clock:
        return Clock(self._time_limit)


def _array(values: Fractions) -> np.ndarray:
    return np.array(values, dtype=object)

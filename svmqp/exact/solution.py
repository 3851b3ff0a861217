"""The solution of a QP in fractions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from svmqp.display.table import Displayed, Table
from svmqp.errors import InputError, SolverError
from svmqp.exact.check import check_kkt_exactly
from svmqp.exact.clock import Clock
from svmqp.exact.optima import (
    Polyhedron,
    independent_equalities,
    optimal_multipliers,
    optimal_points,
)
from svmqp.exact.scaled import in_full, shown
from svmqp.matrices import Matrices
from svmqp.qp.problem import QP, exact_matrices
from svmqp.qp.report import OptimalityReport

Fractions = tuple[Fraction, ...]

PROVED = "PROVED: every KKT condition holds exactly, and the duality gap is 0."
ABRIDGED = "≈ marks a fraction too long to show; to_dict() has every digit."


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ExactQPSolution(Displayed):
    """One optimum of `qp` in Fractions, and the `report` that proves it with a tolerance of 0.

    x has the multipliers `lam` (λ) and `nu` (ν), and the value `objective`. `gap` is the primal
    objective minus the dual one. Uniqueness is decided on first use.

    >>> from svmqp import QP, solve_exact
    >>> exact = solve_exact(QP(P=[[2]], G=[[-3]], h=[-1]))  # minimise x² subject to 3x ≥ 1
    >>> exact.x, exact.to_dict()["lam"]
    ((Fraction(1, 3),), ['2/9'])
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

    def optimum_with(
        self,
        *,
        x: Mapping[int, Any] | None = None,
        lam: Mapping[int, Any] | None = None,
        nu: Mapping[int, Any] | None = None,
    ) -> tuple[Fractions, Fractions, Fractions] | None:
        """An optimal (x, λ, ν) with the given entries, or None if no optimum has them.

        Each of `x`, `lam` and `nu` maps an index to a number, or to a tuple (low, high) of the ends
        of a range.

        >>> from svmqp import QP, solve_exact
        >>> edge = solve_exact(QP(c=[1, 1], G=[[-1, -1]], h=[-1], lb=0))
        >>> print(*edge.optimum_with(x={0: 0.25})[0], edge.optimum_with(x={0: 2}))
        1/4 3/4 None
        """
        x, lam, nu, p = x or {}, lam or {}, nu or {}, len(self.lam)
        for name, wanted in {"x": x, "lam": lam, "nu": nu}.items():
            length = len(getattr(self, name))
            if not isinstance(wanted, Mapping) or any(i not in range(length) for i in wanted):
                raise InputError(f"{name} must map indices below {length} to values, as {{0: 1}}.")
        point, clock = _array(self.x), self._clock()
        prices, wanted = _array(self.lam + self.nu), {**lam, **{p + i: nu[i] for i in nu}}
        found = self._points.member(x, clock) if x else point
        priced = self._multipliers.member(wanted, clock) if wanted and found is not None else prices
        if found is None or priced is None:
            return None
        return tuple(found), tuple(priced[:p]), tuple(priced[p:])

    def moved_to(self, optimum: Any) -> "ExactQPSolution":
        """The solution at another `optimum` (x, λ, ν), proved again. None leaves it as it is."""
        if optimum is None:
            return self
        x, lam, nu = map(tuple, optimum)
        report, _, _ = check_kkt_exactly(self.qp, x=x, lam=lam, nu=nu)
        if not report.passed:
            raise SolverError(f"The exact solve failed its own check. Use certify.\n{report}")
        return replace(self, x=x, lam=lam, nu=nu, report=report)

    def range_of(self, part: str, index: int) -> tuple[Any, Any]:
        """The least and the greatest value of the entry `index` of `part` over all optima.

        `part` is "x", "lam" or "nu". An end is a Fraction, or else −inf or inf.

        >>> from svmqp import QP, solve_exact
        >>> print(*solve_exact(QP(c=[1, 2], G=[[-1, -2]], h=[-1], lb=0)).range_of("x", 1))
        0 1/2
        """
        if part not in ("x", "lam", "nu"):
            raise InputError(f"A solution has no part {part!r}. Choose 'x', 'lam' or 'nu'.")
        values = getattr(self, part)
        if index not in range(len(values)):
            raise InputError(f"{part} has no entry {index!r}. Give an index below {len(values)}.")
        if getattr(self, f"{part}_is_unique"):
            return values[index], values[index]
        optima = self._points if part == "x" else self._multipliers
        return optima.extent(index + len(self.lam) * (part == "nu"), self._clock())

    def to_dict(self) -> dict[str, Any]:
        """The solution as JSON values, with each fraction as a string such as "3/20"."""
        parts = ("x", "lam", "nu")
        return {
            **{name: [*map(in_full, getattr(self, name))] for name in parts},
            "objective": in_full(self.objective),
            "gap": in_full(self.gap),
            **{f"{name}_is_unique": getattr(self, f"{name}_is_unique") for name in parts},
            "report": self.report.to_dict(),
        }

    def blocks(self) -> Sequence[str | Table]:
        qp, figures = self.qp, f"objective = {shown(self.objective)}, gap = {self.gap}"
        parts = [
            ("variable", "x", qp.variable_names, self.x, self.x_is_unique),
            ("inequality", "λ", qp.inequality_names, self.lam, self.lam_is_unique),
            ("equality", "ν", qp.equality_names, self.nu, self.nu_is_unique),
        ]
        tables, verdicts, long = [], [], "≈" in figures
        for noun, letter, names, values, is_unique in parts:
            if rows := tuple(zip(names, map(shown, values), strict=True)):
                tables.append(Table((noun, letter), rows))
                verdicts.append(f"{letter} is {'' if is_unique else 'not '}unique.")
                long = long or any("≈" in text for _, text in rows)
        notes = [" ".join(verdicts), *([ABRIDGED] if long else []), *self.report.notes]
        return [self.report.title, figures, *tables, *notes, PROVED]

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

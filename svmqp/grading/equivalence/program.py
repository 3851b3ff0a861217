"""A QP seen as a function of some of its variables.

A lasso may be written with w⁺ and w⁻, or with t ≥ |w|. Either way it gives each w a cost: the least
objective over the other variables, or inf if none of their values is feasible. Two QPs state one
problem if they have the same cost function. The variables that it depends on are the `readouts`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.grading.equivalence.arithmetic import (
    EXACT,
    ExactArithmetic,
    RoundedArithmetic,
    simple_fractions,
)
from svmqp.matrices import Matrices
from svmqp.tolerances import DEFAULT_TOL, NEGLIGIBLE

# Up to this many variables, a program is compared in fractions.
MAX_EXACT_VARIABLES = 80

_ARRAYS = ("Q", "inequalities", "equalities", "readouts")


@dataclass(frozen=True, eq=False)
class LiftedProgram:
    """minimise ½uᵀQu, where u = (v, 1), `inequalities` @ u ≤ 0 and `equalities` @ u = 0."""

    Q: np.ndarray
    inequalities: np.ndarray
    equalities: np.ndarray
    readouts: np.ndarray
    arithmetic: ExactArithmetic = EXACT
    is_converted: bool = False  # its arrays hold the numbers of its arithmetic

    @classmethod
    def of(cls, matrices: Matrices) -> "LiftedProgram":
        """The program of a QP's matrices, with each variable as a readout."""
        parts: tuple[Any, ...] = matrices
        P, c, d, G, h, A, k = (M.toarray() if sp.issparse(M) else M for M in parts)
        Q = np.block([[(P + P.T) / 2, c[:, None]], [c[None], np.array([[2 * d]])]])
        rows = (np.hstack([M.reshape(len(r), len(c)), -r[:, None]]) for M, r in ((G, h), (A, k)))
        return cls(Q, next(rows), next(rows), np.eye(len(c), len(Q), dtype=int))

    def in_fractions(self) -> "LiftedProgram":
        """The same program, where its numbers are all integers or Fractions already."""
        Q, G, A, R = (EXACT.array(getattr(self, name)) for name in _ARRAYS)
        return LiftedProgram(Q, G, A, R, EXACT, True)

    def reading(self, picks: Sequence[tuple[int, Any]]) -> "LiftedProgram":
        """The same program with only these readouts, each times its factor."""
        readouts = self.readouts[[index for index, _ in picks]]
        factors = self.arithmetic.array([factor for _, factor in picks])
        return replace(self, readouts=readouts * factors[:, None])

    @cached_property
    def reduced(self) -> "LiftedProgram":
        """The same, with a variable eliminated by each equality."""
        T = self.arithmetic.solutions(self.equalities)
        if T is None:
            never, nothing = self.arithmetic.array([[1]]), self.readouts[:, -1:]
            return LiftedProgram(never, never, never[:0], nothing, self.arithmetic)
        if len(self.equalities) == 0:
            return self
        rows, readouts = (self.arithmetic.product(M, T) for M in (self.inequalities, self.readouts))
        Q = self.arithmetic.substituted(self.Q, T)
        return LiftedProgram(Q, rows, rows[:0], readouts, self.arithmetic)

    @cached_property
    def is_convex(self) -> bool:
        """Whether the objective is convex where the equalities hold."""
        return self.arithmetic.is_convex(self.reduced.Q)

    @cached_property
    def optimum(self) -> tuple[Any, np.ndarray | None]:
        """The least cost, and a point of the `reduced` program that has it."""
        return self.arithmetic.minimum(self.reduced.Q, self.reduced.inequalities)

    def cost(self, values: np.ndarray) -> Any:
        """The least objective where the readouts have these values."""
        fixed = self.readouts.copy()
        fixed[:, -1] -= values
        return replace(self, equalities=np.vstack([self.equalities, fixed])).optimum[0]

    def envelope(self, picks: Sequence[tuple[int, Any]], targets: np.ndarray) -> tuple[Any, Any]:
        """The least of cost + ‖picked readouts − targets‖², and the readouts that reach it.

        This is the Moreau envelope of the cost. It does not depend on how the program is written.
        """
        key = (*picks, *targets)
        if key not in self._envelopes:
            self._envelopes[key] = self._envelope(picks, targets)
        return self._envelopes[key]

    @cached_property
    def _envelopes(self) -> dict[tuple[Any, ...], tuple[Any, Any]]:
        return {}

    def _envelope(self, picks: Sequence[tuple[int, Any]], targets: np.ndarray) -> tuple[Any, Any]:
        program, arithmetic = self.reduced, self.arithmetic
        gaps = program.reading(picks).readouts
        gaps[:, -1] -= targets
        squares, Q = arithmetic.product(gaps.T, 2 * gaps), program.Q.copy()
        Q[squares != 0] += squares[squares != 0]
        value, point = arithmetic.minimum(Q, program.inequalities)
        if point is None:
            return value, None
        return value, arithmetic.product(program.readouts, point[:, None])[:, 0]

    def fitted_to(self, other: "LiftedProgram", multiple: Any = 1) -> "LiftedProgram":
        """The objective over `multiple`, and shifted to have the same optimum as the `other`."""
        if not self.is_convex or self.optimum[1] is None or other.optimum[1] is None:
            return self
        Q = self.Q / multiple
        Q[-1, -1] += 2 * (other.optimum[0] - self.optimum[0] / multiple)
        return replace(self, Q=Q)

    @cached_property
    def feasible_set(self) -> "LiftedProgram":
        """The same constraints, with nothing to minimise."""
        return replace(self, Q=0 * self.Q)

    @cached_property
    def cone(self) -> "LiftedProgram":
        """The same constraints with 0 on their right sides, and with nothing to minimise."""
        G, A = self.inequalities.copy(), self.equalities.copy()
        G[:, -1], A[:, -1] = 0 * G[:, -1], 0 * A[:, -1]
        return replace(self.feasible_set, inequalities=G, equalities=A)

    @cached_property
    def sublevel_set(self) -> "LiftedProgram":
        """The feasible points of a linear program that cost at most 0."""
        cost = self.Q[-1].copy()
        cost[-1] /= 2
        return replace(self.feasible_set, inequalities=np.vstack([self.inequalities, cost]))

    @cached_property
    def without_splits(self) -> "LiftedProgram":
        """A variable of any sign in place of each p − q with p, q ≥ 0, where only that is used."""
        rows, n = self.inequalities, len(self.Q) - 1
        is_sign = self.is_sign_row & (rows.sum(axis=1) < 0)
        uses = np.vstack([self.Q, rows[~is_sign], self.equalities]).T
        signed = np.flatnonzero((rows[is_sign] != 0).any(axis=0))
        for p, q in combinations(signed, 2):
            if uses[p].any() and np.array_equal(uses[p], -uses[q]):
                kept = np.arange(n + 1) != q
                return replace(
                    self,
                    Q=self.Q[kept][:, kept],
                    inequalities=rows[~(is_sign & (rows[:, [p, q]] != 0).any(axis=1))][:, kept],
                    equalities=self.equalities[:, kept],
                    readouts=self.readouts[self.readouts[:, q] == 0][:, kept],
                ).without_splits
        return self

    @property
    def is_sign_row(self) -> np.ndarray:
        """A mask of the inequalities such as x ≥ 0."""
        return ((self.inequalities != 0).sum(axis=1) == 1) & (self.inequalities[:, -1] == 0)

    @cached_property
    def optimal_set(self) -> "LiftedProgram":
        """The feasible points that are optimal: they all have the same gradient and value."""
        program, (_, point) = self.reduced, self.optimum
        assert point is not None
        gradient = self.arithmetic.product(point[None], program.Q)
        fixed = np.vstack([program.Q[:-1], gradient])
        fixed[:, -1] = -self.arithmetic.product(fixed[:, :-1], point[:-1, None])[:, 0]
        return replace(program, Q=0 * program.Q, equalities=fixed)


def in_one_arithmetic(
    programs: Sequence[LiftedProgram], tol: float = DEFAULT_TOL
) -> list[LiftedProgram]:
    """The programs in fractions, if all are small and have short numbers, or else in floats.

    A `tol` above the default says that the numbers were rounded by hand.
    """
    if all(each.is_converted for each in programs):
        return list(programs)
    if tol <= DEFAULT_TOL and max(len(each.Q) for each in programs) <= MAX_EXACT_VARIABLES:
        exact: list[Any] = [
            [simple_fractions(getattr(each, name)) for name in _ARRAYS] for each in programs
        ]
        if all(array is not None for arrays in exact for array in arrays):
            return [LiftedProgram(Q, G, A, R, EXACT, True) for Q, G, A, R in exact]
    rounded = RoundedArithmetic(NEGLIGIBLE if tol <= DEFAULT_TOL else tol)
    floats = [{name: rounded.array(getattr(each, name)) for name in _ARRAYS} for each in programs]
    return [LiftedProgram(**arrays, arithmetic=rounded, is_converted=True) for arrays in floats]


def generic_numbers(arithmetic: ExactArithmetic, count: int, seed: int = 0) -> np.ndarray:
    """Fixed numbers of both signs, which no problem of a course is likely to single out."""
    numerators = np.random.default_rng(seed).integers(100, 900, (2, count))
    signs = 1 - 2 * (numerators[1] % 2)
    return arithmetic.array([Fraction(int(each), 97) for each in signs * numerators[0]])

"""The linear algebra of a comparison: in fractions, or in floats where the data is rounded.

An affine function a·v + a₀ is the row (a, a₀), which multiplies (v, 1). A quadratic function is the
symmetric matrix Q of ½(v, 1)ᵀQ(v, 1). So a change of variables is a product of matrices.
"""

import math
import time
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.active_set.box import BoxLayout
from svmqp.active_set.floats import solve_box
from svmqp.arrays import as_fraction
from svmqp.backends.solve import solve_qp
from svmqp.errors import InfeasibleError, UnboundedError
from svmqp.exact.definiteness import negative_direction
from svmqp.exact.elimination import reduce_rows
from svmqp.exact.kkt_point import NoKKTPoint, feasible_point, kkt_point
from svmqp.exact.scaled import ZERO, Scaled
from svmqp.grading.deadline import CLOCK, PROBLEM_SECONDS
from svmqp.matrices import Matrices
from svmqp.qp.problem import ConvexQP, float_matrices
from svmqp.tolerances import DEFAULT_TOL, NEGLIGIBLE, ROUNDING, UNDERFLOW

_SHORT = 10**13


class ExactArithmetic:
    """Arrays of Fractions."""

    def array(self, values: Any) -> np.ndarray:
        """Integers or Fractions, as an array of this arithmetic."""
        array = np.asarray(values)
        entries = [Fraction(each) if each else ZERO for each in array.ravel().tolist()]
        return np.array(entries, dtype=object).reshape(array.shape)

    def product(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The product of two matrices."""
        a, b = Scaled.of(left), Scaled.of(right)
        return _divided(a.integers @ b.integers, a.denominator * b.denominator)

    def sum(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The sum of two arrays."""
        return left + right

    def agree(self, one: Any, other: Any) -> bool:
        """Whether two optimal values are the same."""
        return bool(one == other)

    def is_convex(self, Q: np.ndarray) -> bool:
        """Whether a quadratic function is convex."""
        return negative_direction(Scaled.of(Q[:-1, :-1]).integers, CLOCK) is None

    def echelon(self, rows: np.ndarray) -> tuple[np.ndarray, list[int]]:
        """The reduced row echelon form without its zero rows, and its pivot columns."""
        form, pivots = reduce_rows(Scaled.of(rows).integers, CLOCK)
        return _divided(form.integers, form.denominator), pivots

    def solutions(self, equalities: np.ndarray) -> np.ndarray | None:
        """T such that the solutions are (v, 1) = T(t, 1), or None if there are none."""
        size = equalities.shape[1]
        form, pivots = self.echelon(equalities)
        if size - 1 in pivots:
            return None
        T = self.array(np.eye(size, dtype=int))
        T[pivots] -= form
        return np.delete(T, pivots, axis=1)

    def substituted(self, Q: np.ndarray, T: np.ndarray) -> np.ndarray:
        """The quadratic function in t, where (v, 1) = T(t, 1)."""
        return self.product(T.T, self.product(Q, T))

    def minimum(self, Q: np.ndarray, rows: np.ndarray) -> tuple[Any, np.ndarray | None]:
        """The least value of a convex Q where all rows are ≤ 0, and a point (v, 1) that has it.

        The value is inf if no point is feasible, and −inf if there is no least value.
        """
        CLOCK.check()
        is_constant = ~(rows[:, :-1] != 0).any(axis=1)
        if np.any(rows[is_constant, -1] > 0):
            return math.inf, None
        rows, v = rows[~is_constant], Q[:0, 0]
        if len(Q) > 1:
            G, h = rows[:, :-1], -rows[:, -1]
            v = self._minimiser(Matrices(Q[:-1, :-1], Q[-1, :-1], ZERO, G, h, G[:0], h[:0]))
        if isinstance(v, float):
            return v, None
        point = np.append(v, self.array([1]))
        return self.substituted(Q, point[:, None])[0, 0] / 2, point

    def _minimiser(self, M: Matrices) -> Any:
        try:
            return kkt_point(M, CLOCK)[: len(M.c)]
        except NoKKTPoint as end:
            if end.is_primal and feasible_point(M.G, M.h, M.A, M.k, CLOCK) is not None:
                return -math.inf
            return math.inf


EXACT = ExactArithmetic()


class RoundedArithmetic(ExactArithmetic):
    """Arrays of floats. A sum counts as 0 if it is below `noise` times the size of its terms."""

    def __init__(self, noise: float) -> None:
        self.noise = noise

    def array(self, values: Any) -> np.ndarray:
        return np.array(values, dtype=float)

    def product(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return self._cleaned(left @ right, abs(left) @ abs(right))

    def sum(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return self._cleaned(left + right, abs(left) + abs(right))

    def agree(self, one: Any, other: Any) -> bool:
        return math.isclose(one, other, rel_tol=max(DEFAULT_TOL, 10 * self.noise), abs_tol=ROUNDING)

    def is_convex(self, Q: np.ndarray) -> bool:
        values = np.linalg.eigvalsh(Q[:-1, :-1])
        return bool(values.min(initial=0) >= -len(Q) * self.noise * values.max(initial=0))

    def echelon(self, rows: np.ndarray) -> tuple[np.ndarray, list[int]]:
        form = rows.copy()
        pivots: list[int] = []
        for j in range(form.shape[1]):
            rank = len(pivots)
            if not form[rank:, j].any():
                continue
            CLOCK.check()
            best = rank + int(abs(form[rank:, j]).argmax())
            form[[rank, best]] = form[[best, rank]]
            lead, used = form[rank] / form[rank, j], np.flatnonzero(form[:, j])
            form[used] = self.sum(form[used], -np.outer(form[used, j], lead))
            form[rank] = lead
            pivots.append(j)
        return form[: len(pivots)], pivots

    def _minimiser(self, M: Matrices) -> Any:
        P = (M.P + M.P.T) / 2
        values, vectors = np.linalg.eigh(P)
        if values[0] < -len(P) * ROUNDING * values[-1]:  # rounded entries leave it indefinite
            P = (vectors * values.clip(min=0)) @ vectors.T
        try:
            qp = ConvexQP(P=(P + P.T) / 2, c=M.c, G=M.G, h=M.h)
            layout = BoxLayout(float_matrices(qp))
            z, w, _, status, _ = solve_box(layout.box, time.perf_counter() + PROBLEM_SECONDS, None)
            point = float_matrices(qp).split(layout.expand(z, w)) if status == "optimal" else None
            if point and _is_kkt_point(M._replace(P=P), *point[:2]):  # a full solve takes longer
                return point[0]
            return solve_qp(qp, "active-set", time_limit=PROBLEM_SECONDS).x
        except InfeasibleError:
            return math.inf
        except UnboundedError:
            return -math.inf

    def _cleaned(self, values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return np.where(abs(values) <= self.noise * sizes, 0.0, values)


def simple_fractions(values: np.ndarray) -> np.ndarray | None:
    """The fractions that the numbers stand for, as 0.30000000000000004 does for 3/10, or None."""
    found: dict[Any, Fraction] = {}
    for value in set(values.flat):
        given = as_fraction(value)
        if max(abs(given.numerator), given.denominator) >= _SHORT:
            if not UNDERFLOW < abs(given) < 1 / UNDERFLOW:
                return None
            guesses = (given.limit_denominator(10**5), Fraction(f"{float(given):.12g}"))
            near = [guess for guess in guesses if abs(guess / given - 1) <= ROUNDING]
            if not near:
                return None
            given = near[0]
        found[value] = given
    return np.array([found[value] for value in values.flat], dtype=object).reshape(values.shape)


def _is_kkt_point(M: Matrices, x: np.ndarray, lam: np.ndarray) -> bool:
    slack, noise = M.h - M.G @ x, NEGLIGIBLE * (abs(M.h) + abs(M.G) @ abs(x))
    terms = abs(M.P) @ abs(x) + abs(M.c) + abs(lam) @ abs(M.G)
    is_stationary = np.all(abs(M.P @ x + M.c + lam @ M.G) <= NEGLIGIBLE * terms.max())
    is_feasible = np.all(slack >= -noise) and np.all(lam >= 0)
    return bool(is_stationary and is_feasible and np.all((lam == 0) | (slack <= noise)))


def _divided(integers: np.ndarray, denominator: int) -> np.ndarray:
    entries = [Fraction(entry, denominator) if entry else ZERO for entry in integers.flat]
    return np.array(entries, dtype=object).reshape(integers.shape)

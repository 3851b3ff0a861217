"""The linear algebra of `active_set_steps`: exact in fractions, or with rounding noise set to 0."""

import math
from typing import Any

import numpy as np
import scipy.linalg

from svmqp.exact.clock import Clock
from svmqp.exact.convexity import Plane
from svmqp.exact.elimination import reduce_rows
from svmqp.exact.scaled import ZERO, Scaled
from svmqp.matrices import Matrices
from svmqp.tolerances import STEP_ROUNDING


class InFractions:
    """Nothing is rounded, so 0 means 0."""

    def __init__(self, matrices: Matrices) -> None:
        self.matrices, self.clock = matrices, Clock(math.inf)

    def numbers(self, values: Any) -> Any:
        """The values, each as a Fraction."""
        return values + ZERO

    def times(self, M: np.ndarray, v: np.ndarray, plus: Any = ZERO) -> np.ndarray:
        """Mv + plus."""
        return np.array(Scaled.of(M).times(Scaled.of(v)).fractions(), dtype=object) + plus

    rates = combine = times

    def moved(self, x: np.ndarray, step: np.ndarray) -> np.ndarray:
        """x + step."""
        return x + step

    def slopes(self, Z: np.ndarray, x: np.ndarray, g: np.ndarray) -> np.ndarray:
        """Zᵀg, for the gradient g at x."""
        return self.times(Z.T, g)

    def null_space(self, M: np.ndarray) -> np.ndarray:
        """Columns of integers that span the v with Mv = 0."""
        identity = np.eye(M.shape[1], dtype=int).astype(object)
        return Plane(Scaled.of(M).integers, self.clock).restrict(identity).T

    def flat_directions(self, Z: np.ndarray) -> np.ndarray:
        """Columns that span the p = Zy with pᵀPp = 0."""
        return Z @ self.null_space(self._curvature(Z).integers)

    def newton(self, Z: np.ndarray, right: np.ndarray) -> np.ndarray:
        """A y with ZᵀPZy = right."""
        H, denominator = self._curvature(Z)
        return self.solve(H, right * denominator)

    def solve(self, M: np.ndarray, right: np.ndarray) -> np.ndarray:
        """A v with Mv = right. There must be one."""
        sides, v = Scaled.of(right), np.full(M.shape[1], ZERO)
        H, denominator = Scaled.of(M)
        (form, unit), pivots = reduce_rows(np.column_stack([H, sides.integers]), self.clock)
        v[pivots] = Scaled(form[:, -1] * denominator, unit * sides.denominator).fractions()
        return v

    def _curvature(self, Z: np.ndarray) -> Scaled:
        P, denominator = Scaled.of(self.matrices.P)
        return Scaled(Z.T @ P @ Z, denominator)


class InFloats:
    """The same operations in float64. The columns of each Z are orthonormal."""

    def __init__(self, matrices: Matrices) -> None:
        self.matrices = matrices

    def numbers(self, values: Any) -> Any:
        return values + 0.0

    def times(self, M: np.ndarray, v: np.ndarray, plus: Any = 0.0) -> np.ndarray:
        return _cleaned(M @ v + plus, (abs(M) @ abs(v) + abs(plus)) / 100)

    def rates(self, M: np.ndarray, p: np.ndarray) -> np.ndarray:
        return _cleaned(M @ p, 10 * abs(M).sum(axis=1) * abs(p).max())

    def combine(self, Z: np.ndarray, y: np.ndarray) -> np.ndarray:
        return _cleaned(Z @ y, abs(y).sum() / 1000)

    def moved(self, x: np.ndarray, step: np.ndarray) -> np.ndarray:
        return _cleaned(x + step, abs(x))

    def slopes(self, Z: np.ndarray, x: np.ndarray, g: np.ndarray) -> np.ndarray:
        terms = abs(self.matrices.P) @ abs(x) + abs(self.matrices.c)
        slopes = Z.T @ g
        return slopes * _cleaned(slopes, abs(Z.T) @ terms + terms.max() / 100).any()

    def null_space(self, M: np.ndarray) -> np.ndarray:
        if not M.any():
            return np.eye(M.shape[1])
        return scipy.linalg.null_space(M / _sizes(M)[:, None], STEP_ROUNDING / 10)

    def flat_directions(self, Z: np.ndarray) -> np.ndarray:
        curvatures, axes = self._curvature(Z)
        return Z @ axes[:, curvatures <= 0]

    def newton(self, Z: np.ndarray, right: np.ndarray) -> np.ndarray:
        curvatures, axes = self._curvature(Z)
        curved = curvatures > 0
        return axes[:, curved] @ (right @ axes[:, curved] / curvatures[curved])

    def solve(self, M: np.ndarray, right: np.ndarray) -> np.ndarray:
        sizes = _sizes(M.T)
        v = np.linalg.lstsq(M / sizes, right, STEP_ROUNDING / 10)[0]
        return _cleaned(v, abs(v).max(initial=0)) / sizes

    def _curvature(self, Z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        P = self.matrices.P
        curvatures, axes = np.linalg.eigh(Z.T @ P @ Z)
        terms = (abs(Z.T) @ abs(P) @ abs(Z)).max(initial=0) + STEP_ROUNDING * abs(P).max()
        return _cleaned(curvatures, terms / 10), axes


Arithmetic = InFractions | InFloats


def _cleaned(values: np.ndarray, terms: Any) -> np.ndarray:
    return np.where(abs(values) > STEP_ROUNDING * terms, values, 0.0)


def _sizes(M: np.ndarray) -> np.ndarray:
    largest = abs(M).max(axis=1, initial=0)
    return np.where(largest > 0, largest, 1.0)

"""Whether a QP is convex where Ax = k, decided exactly."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svmqp.arrays import frozen
from svmqp.exact.clock import Clock
from svmqp.exact.definiteness import negative_direction
from svmqp.exact.elimination import reduce_rows
from svmqp.exact.scaled import Scaled, nearest_float
from svmqp.qp.convexity import Curvature


@dataclass(frozen=True, eq=False)
class ExactCurvature(Curvature):
    """The proof in fractions: v = `vector` has Av = 0, and vᵀPv = `value` < 0."""

    vector: tuple[Fraction, ...]
    value: Fraction


class Plane:
    """The null space of A: x[free] is anything, and x[solved] = −R·x[free]."""

    def __init__(self, A: np.ndarray, clock: Clock) -> None:
        (form, self.unit), self.solved = reduce_rows(A, clock)
        self.free = [j for j in range(A.shape[1]) if j not in self.solved]
        self.R = form[:, self.free]  # over `unit`

    def restrict(self, H: np.ndarray) -> np.ndarray:
        """ZᵀH times `unit`, where the columns of Z span the plane."""
        return self.unit * H[self.free] - self.R.T @ H[self.solved]

    def quadratic(self, P: Scaled) -> Scaled:
        """ZᵀPZ on the free variables, and 0 on the others: it agrees with P on the plane."""
        H = np.zeros_like(P.integers)
        H[np.ix_(self.free, self.free)] = self.restrict(self.restrict(P.integers).T)
        return Scaled(H, P.denominator * self.unit**2)

    def negative_curvature(self, P: Scaled, clock: Clock) -> ExactCurvature | None:
        """A direction in the plane along which P curves downwards, if there is one."""
        if (v := negative_direction(self.quadratic(P).integers, clock)) is None:
            return None
        v[self.solved], v[self.free] = -self.R @ v[self.free], self.unit * v[self.free]
        vector = Scaled(v, abs(v).max())
        value, direction = vector.dot(P.times(vector)), (v / vector.denominator).astype(float)
        return ExactCurvature(
            eigenvalue=nearest_float(value / vector.dot(vector)),
            direction=frozen(direction / np.linalg.norm(direction)),
            vector=vector.fractions(),
            value=value,
        )

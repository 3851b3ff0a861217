"""Floating-point arithmetic for a long walk on a dense M, of which few rows are in the basis."""

import numpy as np

from svmqp.active_set.box import Box
from svmqp.active_set.factors import Factors
from svmqp.active_set.floats import FloatBasis


class ThinBasis(FloatBasis):
    """A pivot reads only the basic rows of M, and those whose zᵢ has just come to rest."""

    def __init__(self, box: Box, basic: np.ndarray) -> None:
        super().__init__(box, basic)
        self._gather()
        self.forget()

    def forget(self) -> None:
        """Drop the running product, and the rounding that has gathered in it."""
        self.held, self.product = np.zeros((2, len(self.basic)))

    def switch(self, *indices: int) -> None:
        super().switch(*indices)
        self._gather()

    def solve(self, z: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        held, inside = np.where(self.basic, 0.0, z), self.inside
        w = self._times(held) + self.sign * q
        step = self.factors.solve(w)
        goal, w = held - step, w - step[inside] @ self.rows
        if self.factors.border:
            step = self.factors.solve(w)
            if not abs(step).max() <= 1e-8 * abs(goal).max():
                self.factors = Factors(self.box.M, self.basic)  # the updates lost too many digits
                return self.solve(z, q)
            goal, w = goal - step, w - step[inside] @ self.rows
        w[inside] = 0
        return goal, self.sign * w

    def noise(self, z: np.ndarray) -> np.ndarray:
        size = abs(z).sum()
        if not size < np.inf:
            raise np.linalg.LinAlgError("The goal is not finite.")
        return self.rounding * (self.row_sizes * size + abs(self.box.q))

    def curvature(self, dx: np.ndarray) -> float:
        used = dx.nonzero()[0]
        return float(dx[used] @ self.box.M[used] @ dx)

    def _gather(self) -> None:
        self.inside = self.basic.nonzero()[0]
        self.rows = self.box.M[self.inside]

    def _times(self, held: np.ndarray) -> np.ndarray:
        """M·held, afresh or from the last product, whichever reads fewer rows."""
        used, changed = (held != 0).nonzero()[0], (held != self.held).nonzero()[0]
        if len(used) < len(changed):
            return held[used] @ self.box.M[used]
        self.product += (held[changed] - self.held[changed]) @ self.box.M[changed]
        self.held = held
        return self.product

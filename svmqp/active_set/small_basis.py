"""Floating-point arithmetic for a long walk on a dense M, of which few rows are in the basis."""

import numpy as np
from scipy.linalg.lapack import dgetrf, dgetrs

from svmqp.active_set.box import Box
from svmqp.active_set.factors import SMALL, Factors
from svmqp.active_set.floats import FloatBasis
from svmqp.tolerances import CLEAR_PIVOT


class SmallBasis(FloatBasis):
    """A pivot reads only the basic rows of M, and those whose zᵢ has just come to rest.

    A small basis is factored anew, into `lu`. While that is None, `factors` does the solving.
    """

    def __init__(self, box: Box, basic: np.ndarray) -> None:
        super().__init__(box, basic)
        self.lu: tuple[np.ndarray, np.ndarray] | None = None
        self._gather()
        self.forget()

    def forget(self) -> None:
        """Drop the running product, and the rounding that has gathered in it."""
        self.held, self.product = np.zeros((2, len(self.basic)))

    def switch(self, *indices: int) -> None:
        if self.lu is not None:
            self.lu, self.factors = None, Factors(self.box.M, self.basic)
        super().switch(*indices)
        self._gather()

    def switch_if_regular(self, i: int) -> bool:
        basic = self.basic.copy()
        basic[i] = not basic[i]
        inside = basic.nonzero()[0]
        if not 0 < len(inside) <= SMALL:
            return False
        rows = self.box.M.take(inside, 0)
        lu, order, _ = dgetrf(rows.take(inside, 1))
        if not abs(lu.diagonal()).min() > CLEAR_PIVOT:
            return False
        self.basic, self.inside, self.rows, self.lu = basic, inside, rows, (lu, order)
        return True

    def solve(self, z: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        held, inside = z.copy(), self.inside
        held[inside] = 0
        goal, w = held.copy(), self._times(held) + self.sign * q
        step = dgetrs(*self.lu, w[inside])[0] if self.lu else self.factors.solve(w)[inside]
        goal[inside] = -step
        w -= step @ self.rows
        if not self.lu and self.factors.border:
            step = self.factors.solve(w)[inside]
            if not abs(step).max(initial=0) <= 1e-8 * abs(goal).max():
                self.factors = Factors(self.box.M, self.basic)  # the updates lost too many digits
                return self.solve(z, q)
            goal[inside] -= step
            w -= step @ self.rows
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
        self.rows = self.box.M.take(self.inside, 0)

    def _times(self, held: np.ndarray) -> np.ndarray:
        """M·held, from the last product, or afresh if that reads fewer rows."""
        changed = (held != self.held).nonzero()[0]
        if len(changed) > 2 and len(used := held.nonzero()[0]) < len(changed):
            return held[used] @ self.box.M.take(used, 0)
        if len(changed):
            self.product += (held - self.held)[changed] @ self.box.M.take(changed, 0)
            self.held = held
        return self.product

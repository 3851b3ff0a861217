"""Floating-point arithmetic for a long walk on a dense M, of which few rows are in the basis."""

import numpy as np
from scipy.linalg.lapack import dgetrf, dgetrs

from svmqp.active_set.box import Box
from svmqp.active_set.factors import SMALL, Factors
from svmqp.active_set.floats import FloatBasis
from svmqp.tolerances import CLEAR_PIVOT

# A solution is corrected by solving for its error, until that is this small a share of it. Without
# that, two assets with nearly equal returns spoil a frontier. Large pivots need no correction.
_SMALL_CORRECTION, _MOST_CORRECTIONS, _LARGE_PIVOT = 1e-8, 6, 1e-2


class SmallBasis(FloatBasis):
    """A pivot reads only the basic rows of M, and those whose zᵢ has just come to rest.

    The basic `rows` are kept side by side, in the order of the indices `inside`. A pivot updates
    the `factors`. Only a basis so small that this would be slower is factored anew, into `lu`.
    """

    def __init__(self, box: Box, basic: np.ndarray) -> None:
        super().__init__(box, basic)
        self.lu: tuple[np.ndarray, np.ndarray] | None = None
        self.least_pivot = 0.0
        self._indices, self._store = np.empty(len(basic), int), np.empty(box.M.shape)
        self.inside, self.rows = self._indices[:0], self._store[:0]
        for i in basic.nonzero()[0].tolist():
            self._move(i, True)
        self.forget()

    def forget(self) -> None:
        """Drop the running product, and the rounding that has gathered in it."""
        self.held, self.product = np.zeros((2, len(self.basic)))

    def switch(self, *indices: int) -> None:
        if self.lu is not None:
            self.lu, self.factors = None, Factors(self.box.M, self.basic)
        super().switch(*indices)
        for i in indices:
            self._move(i, self.basic[i])

    def switch_if_regular(self, i: int) -> bool:
        enters = not self.basic[i]
        size = len(self.inside) + (1 if enters else -1)
        if size > SMALL:
            if is_regular := self.lu is None and self.factors.regularity(i) > CLEAR_PIVOT:
                self.switch(i)
            return is_regular
        if size == 0:
            return False
        self._move(i, enters)
        lu, order, _ = dgetrf(self.rows.take(self.inside, 1))
        if not (least := abs(lu.diagonal()).min()) > CLEAR_PIVOT:
            self._move(i, not enters)
            self.lu = self.lu and dgetrf(self.rows.take(self.inside, 1))[:2]  # in the new order
            return False
        self.basic, self.lu = self.basic.copy(), (lu, order)
        self.basic[i], self.least_pivot = enters, least
        return True

    def solve(self, z: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        held, inside = z.copy(), self.inside
        held[inside] = 0
        goal, w = held.copy(), self._times(held) + self.sign * q
        for count in range(_MOST_CORRECTIONS + 1):
            step = dgetrs(*self.lu, w[inside])[0] if self.lu else self.factors.solve(w)[inside]
            goal[inside] -= step
            w -= step @ self.rows
            if self.lu and self.least_pivot > _LARGE_PIVOT:
                break
            if count and abs(step).max(initial=0) <= _SMALL_CORRECTION * abs(goal).max():
                break
            if count and not self.lu and self.factors.border:
                self.factors = Factors(self.box.M, self.basic)  # the updates lost too many digits
                return self.solve(z, q)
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

    def _move(self, i: int, enters: bool) -> None:
        """Put row i after the others, or put the last row in its place."""
        size = len(self.inside)
        if enters:
            place, size = size, size + 1
        else:
            place, i, size = int((self.inside == i).argmax()), self.inside[-1], size - 1
        self._indices[place], self._store[place] = i, self.box.M[i]
        self.inside, self.rows = self._indices[:size], self._store[:size]

    def _times(self, held: np.ndarray) -> np.ndarray:
        """M·held, from the last product, or afresh if that reads fewer rows."""
        changed = (held != self.held).nonzero()[0]
        if len(changed) > 2 and len(used := held.nonzero()[0]) < len(changed):
            return held[used] @ self.box.M.take(used, 0)
        if len(changed):
            self.product += (held - self.held)[changed] @ self.box.M.take(changed, 0)
            self.held = held
        return self.product

"""What is not unique about an optimum, computed and put into words."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from svmqp.display.text import number
from svmqp.errors import SolverError
from svmqp.svm.candidate import Candidate
from svmqp.svm.faces import face_of
from svmqp.svm.problem import named_points, space_of

# With more points on the margin than this, the notes do not look into the uniqueness of α.
MAX_EXPLAINED_POINTS = 3000

# A change of α below this fraction of the largest one on the margin is the LP's tolerance.
_LP_NOISE = 1e-8


def on_margin(optimum: Candidate) -> np.ndarray:
    """A mask of the points with yf = 1, as accurately as the free support vectors have it."""
    distance, f = abs(optimum.yf - 1), optimum.yf * optimum.svm.y
    accuracy = 10 * distance[optimum.free].max(initial=0) + 1e-10 * min(np.ptp(f), 1.0)
    return distance <= accuracy + 16 * optimum.rounding


def has_boundary(optimum: Candidate) -> bool:
    """Whether w ≠ 0, beyond rounding."""
    f = optimum.yf * optimum.svm.y
    return bool(optimum.squared_norm > 0 and np.ptp(f) > 4 * optimum.rounding.max())


def explain(optimum: Candidate) -> Iterator[str]:
    """A sentence for each way in which the optimum is degenerate."""
    low, high = optimum.b_interval
    if low < high:
        digits = next(n for n in range(6, 18) if number(low, n) != number(high, n))
        ends = f"[{number(low, digits)}, {number(high, digits)}]"
        yield (
            f"b is not unique: every b in the interval {ends} is optimal, "
            "because no support vector has 0 < α < C."
        )
    if not has_boundary(optimum):
        yield "w = 0, so there is no boundary: f is the constant b, and the margin is undefined."
    margin = on_margin(optimum)
    if len(idle := np.flatnonzero(margin & ~optimum.support)):
        yield (
            f"On the margin with α = 0: {named_points(optimum.svm, idle)}. "
            "Lying on the margin does not make a point a support vector."
        )
    if margin.sum() <= MAX_EXPLAINED_POINTS and not OptimalAlphas(optimum).is_one_point():
        yield (
            "α is not unique: other multipliers for "
            f"{named_points(optimum.svm, np.flatnonzero(margin))} on the margin give the same w."
        )


class OptimalAlphas:
    """The polytope of all optimal α. They agree off the margin, and keep w and Σαy = 0 on it."""

    def __init__(self, optimum: Candidate) -> None:
        self.optimum = optimum
        self.points = np.flatnonzero(on_margin(optimum))
        self.moves = sp.csr_array((len(self.points), 0))
        if len(self.points) == 0:
            return
        svm = optimum.svm
        face = face_of(space_of(svm), self.points)
        if len(face.dependent) == 0:  # the usual case: α cannot move
            return
        self.points = np.concatenate([[face.anchor], face.basis, face.dependent])
        mix = face.null_directions()
        mix = sp.csr_array(np.where(abs(mix) > 1e-10, mix, 0))
        # Each column is a change of α on `points` that leaves w and Σαy as they are.
        self.moves = sp.csr_array(
            sp.diags_array(svm.y[self.points]) @ sp.vstack([mix, sp.eye_array(mix.shape[1])])
        )
        alpha = np.where(optimum.at_bound, svm.C, optimum.alpha * optimum.support)[self.points]
        unit = alpha.max() or min(optimum.alpha.max(), svm.C[self.points].max())
        self.alpha, self.C = alpha / unit, svm.C[self.points] / unit

    def is_one_point(self) -> bool:
        """Whether α is unique."""
        if self.moves.shape[1] == 0:
            return True
        free = np.flatnonzero(self.optimum.free)
        if len(free) and len(face_of(space_of(self.optimum.svm), free).dependent):
            return False
        # The free α cannot move alone, so another optimum takes some α off its bound.
        inwards = (self.alpha == 0) * 1.0 - (self.alpha == self.C)
        return bool(inwards @ (self._minimiser(-inwards) - self.alpha) <= _LP_NOISE)

    def essential(self) -> np.ndarray:
        """The points with α > 0 in every optimum."""
        return self._settle(self.optimum.support.copy(), start=True)

    def possible(self) -> np.ndarray:
        """The points with α > 0 in some optimum."""
        return self._settle(self.optimum.support.copy(), start=False)

    def _settle(self, support: np.ndarray, start: bool) -> np.ndarray:
        """Push each α whose membership is `start` the other way, and record all that change."""
        for i in np.flatnonzero(np.diff(self.moves.indptr)):
            if support[self.points[i]] == start:
                cost = np.zeros(len(self.points))
                cost[i] = 1 if start else -1
                alpha = self._minimiser(cost)
                positive = alpha > _LP_NOISE * np.where(self.alpha > 0, self.alpha, 1)
                support[self.points[positive != start]] = not start
        return np.flatnonzero(support)

    def _minimiser(self, cost: np.ndarray) -> np.ndarray:
        from scipy.optimize import linprog  # slow to import

        capped = np.flatnonzero(np.isfinite(self.C))
        result = linprog(
            cost @ self.moves,
            sp.vstack([-self.moves, self.moves[capped]]),
            np.concatenate([self.alpha, (self.C - self.alpha)[capped]]),
            bounds=(None, None),
            options={"primal_feasibility_tolerance": 1e-10},
        )
        if result.x is None:
            raise SolverError(
                f"The linear program over the optimal α failed ({result.message}). "
                "Scale the features, and fit again with polish=True."
            )
        return self.alpha + self.moves @ result.x

"""The KKT equations of a set of free points: each lies on its margin, and Σαy = 0.

In the coefficients β = αy they are linear. Subtracting the equation of one point, the anchor,
removes b. The differences φ(xᵢ) − φ(anchor) may be dependent, so a basis is chosen among them, and
the other points keep their β.
"""

import numpy as np
import scipy.linalg
from scipy.linalg import solve_triangular

from svmqp.kernels.spaces import FeatureSpace, KernelSpace, Space
from svmqp.linalg import pivoted_cholesky
from svmqp.tolerances import REORDERED_SUM, SHORT_SUM


class Face:
    """`anchor`, `basis` and `dependent` are point numbers, and together they are the free set.

    With D the differences of the basis, DDᵀ = RᵀR for the triangular `R`.
    """

    def __init__(self, points: np.ndarray, order: np.ndarray, R: np.ndarray) -> None:
        rank = len(R)
        self.anchor = points[0]
        self.basis, self.dependent = np.split(points[1:][order], [rank])
        self.R, self._R_dependent = np.asfortranarray(R[:, :rank]), R[:, rank:]

    def solve(self, beta: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """β and w that put the anchor and the basis on the margin."""
        raise NotImplementedError

    def null_directions(self, which: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Changes of β on (anchor, basis) that undo +1 on each of the dependent points `which`."""
        mix = solve_triangular(self.R, self._R_dependent[:, which])
        return np.vstack([mix.sum(axis=0) - 1, -mix])

    def _move(self, beta: np.ndarray, change: np.ndarray) -> None:
        beta[self.basis] += change
        beta[self.anchor] -= beta.sum()


class FeatureFace(Face):
    """A QR factorisation, with w kept beside β: Σβx alone would lose w's digits at a large C."""

    def __init__(self, space: FeatureSpace, points: np.ndarray) -> None:
        self.space = space
        D = space.Phi[points[1:]] - space.Phi[points[0]]
        # Large features first, so that the small ones keep their digits.
        features = np.argsort(-abs(D).max(axis=0, initial=0))
        Q, R, order = scipy.linalg.qr(D.T[features], mode="economic", pivoting=True)
        size = np.linalg.norm(abs(space.Phi[points]).max(axis=0)[D.any(axis=0)])
        rank = int(np.sum(abs(R.diagonal()) > SHORT_SUM * size))
        super().__init__(points, order, R[:rank])
        self.Q, self.D = Q[np.argsort(features), :rank], D[order[:rank]]

    def solve(self, beta: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        beta, target = beta.copy(), y[self.basis] - y[self.anchor]
        self._move(beta, np.zeros(len(self.basis)))
        w = self.space.combine(beta)
        for _ in range(2):  # the second round corrects the rounding of the first
            drift = self.space.combine(beta) - w
            step = self._to_margin(target, w) - drift @ self.Q
            self._move(beta, solve_triangular(self.R, step))
            w = w + drift + self.Q @ step
        return beta, w + self.Q @ self._to_margin(target, w)

    def _to_margin(self, target: np.ndarray, w: np.ndarray) -> np.ndarray:
        return solve_triangular(self.R, target - self.D @ w, trans="T")


class KernelFace(Face):
    """A pivoted Cholesky factorisation of the Gram matrix of the differences."""

    def __init__(self, space: KernelSpace, points: np.ndarray) -> None:
        self.space, self.points, self.K = space, points, space.block(points, points)
        K = self.K
        differences = K[1:, 1:] - K[1:, :1] - K[:1, 1:] + K[0, 0]
        F, pivots = pivoted_cholesky(differences, REORDERED_SUM * np.sqrt(len(K)) * abs(K).max())
        order = np.concatenate([pivots, np.setdiff1d(np.arange(len(F)), pivots)])
        super().__init__(points, order, F[order].T)
        self._basis_rows = pivots + 1

    def solve(self, beta: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        beta, others = beta.copy(), beta.copy()
        others[self.points] = 0
        target = y[self.points] - self.space.values(others, self.points)[0]
        self._move(beta, np.zeros(len(self.basis)))
        for _ in range(2):  # the second round corrects the rounding of the first
            t = target - self.K @ beta[self.points]
            half = solve_triangular(self.R, t[self._basis_rows] - t[0], trans="T")
            self._move(beta, solve_triangular(self.R, half))
        return beta, beta


def face_of(space: Space, points: np.ndarray) -> Face:
    """The equations of these points. The first is the anchor."""
    if isinstance(space, FeatureSpace):
        return FeatureFace(space, points)
    return KernelFace(space, points)

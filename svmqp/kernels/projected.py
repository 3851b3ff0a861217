"""The nearest kernel with which an SVM is convex on given points."""

from dataclasses import dataclass

import numpy as np

from svmqp.arrays import ArrayLike, ReadOnly
from svmqp.kernels.base import Kernel
from svmqp.kernels.mercer import centred, gram_matrix, noise_of


@dataclass(frozen=True, repr=False, eq=False)
class Projected(Kernel, ReadOnly):
    """K(x, z) + g(x)·g(z), where g cancels the negative eigenvalues of the centred Gram matrix.

    On the training points this is K − Σ λvvᵀ over those eigenvalues: the nearest matrix in the
    Frobenius norm. g is linear in a point's row of K, which extends it to new points.
    """

    original: Kernel
    points: np.ndarray
    row_means: np.ndarray
    directions: np.ndarray
    eigenvalues: np.ndarray

    def __repr__(self) -> str:
        return f"Projected({self.original})"

    def as_queries(self, Z: ArrayLike, X: np.ndarray) -> np.ndarray:
        return self.original.as_queries(Z, X)

    def block(self, Z: np.ndarray, X: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
        return self.original.block(Z, X, columns) + self._g(Z) @ self._g(X[columns]).T

    def _g(self, Z: np.ndarray) -> np.ndarray:
        rows = self.original.block(Z, self.points, slice(None)) - self.row_means
        rows -= rows.mean(axis=1, keepdims=True)
        return rows @ self.directions / np.sqrt(-self.eigenvalues)


def project(kernel: Kernel, X: np.ndarray) -> Projected:
    """The projection of `kernel` on the checked points X."""
    K = gram_matrix(kernel, X)
    values, vectors = np.linalg.eigh(centred(K))
    negative = values < -noise_of(K) / 4
    return Projected(kernel, X, K.mean(axis=1), vectors[:, negative], values[negative])

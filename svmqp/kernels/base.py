"""What every kernel offers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from svmqp.arrays import as_points
from svmqp.errors import InputError

# Entries of a kernel matrix that are held at once when it is only multiplied (16 MiB).
BLOCK_ENTRIES = 2**21


class Kernel:
    """The base class. `kernel(X, Z)` is the matrix of K(xᵢ, zⱼ); `kernel(X)` is the Gram matrix."""

    @property
    def is_mercer(self) -> bool:
        """Whether every Gram matrix is known to be positive semidefinite. If not, it is tested."""
        return False

    def __call__(self, X: Any, Z: Any = None) -> np.ndarray:
        X = self.as_points(X)
        return self.block(X, X if Z is None else self.as_queries(Z, X), slice(None))

    def n_features(self, n: int) -> int | None:
        """The length of φ(x) for points in Rⁿ, or None where no finite map is known."""
        return None

    def features(self, X: Any) -> np.ndarray:
        """Φ, whose rows are φ(xᵢ), so that ΦΦᵀ = K."""
        raise InputError(f"{self} has no finite feature map. Use its Gram matrix, kernel(X).")

    def as_points(self, X: Any) -> np.ndarray:
        """Training points, checked and read-only."""
        return as_points(X)

    def as_queries(self, Z: Any, X: np.ndarray) -> np.ndarray:
        """New points, checked against the training points X. A flat list may be one point."""
        queries = as_points(Z)
        if X.shape[1] > 1 and np.shape(Z) == X.shape[1:]:
            queries = queries.T
        if queries.shape[1] != X.shape[1]:
            raise InputError(
                f"These points have {queries.shape[1]} columns, and the training points have "
                f"{X.shape[1]}. Give one row for each point, with the same columns."
            )
        return queries

    def block(self, Z: np.ndarray, X: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
        """K(Z, X[columns]) as a new array, for points that are already checked."""
        with np.errstate(over="ignore", invalid="ignore"):
            K = self._evaluate(Z, X[columns])
            finite = np.isfinite(K.sum())
        if not finite:
            raise InputError(
                f"{self} gives NaN or overflows on these points. "
                "Scale the features, or change the kernel's parameters."
            )
        return K

    def blocks(
        self, Z: np.ndarray, X: np.ndarray, columns: np.ndarray
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """K(Z, X[columns]) a few rows at a time, so that it is never held whole."""
        height = max(256, BLOCK_ENTRIES // max(len(columns), 1))
        for start in range(0, len(Z), height):
            rows = slice(start, start + height)
            yield rows, self.block(Z[rows], X, columns)

    def _evaluate(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        raise NotImplementedError

"""What every kernel offers."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import numpy as np

from svmqp.arrays import ArrayLike, as_points, slices
from svmqp.errors import InputError
from svmqp.kernels.threads import spread
from svmqp.labelled import by_labels

# Entries of a kernel matrix that are held at once when it is only multiplied (16 MiB).
BLOCK_ENTRIES = 2**21

# The side of a tile of K that stays in the processor's cache between its product and its use.
TILE = 512

# From some points to their rows of K, in pieces of (columns, values).
Tiles = Callable[[np.ndarray], Iterator[tuple[slice, np.ndarray]]]


class Kernel:
    """The base class. `kernel(X, Z)` is the matrix of K(xᵢ, zⱼ); `kernel(X)` is the Gram matrix.

    >>> from svmqp.kernels import Polynomial
    >>> Polynomial(degree=2)([[1, 2]], [[3, 4], [0, 0]])  # (x·z + 1)²
    array([[144.,   1.]])
    """

    # Whether several threads may evaluate the kernel at once.
    _threaded: ClassVar[bool] = False

    # Whether none of its values is below 0.
    _is_positive: ClassVar[bool] = False

    # Whether its values come in float32, so that symmetry and convexity hold only that far.
    _is_float32: bool = False

    @property
    def is_mercer(self) -> bool:
        """Whether every Gram matrix is known to be positive semidefinite. If not, it is tested."""
        return False

    def __call__(self, X: Any, Z: Any = None) -> np.ndarray:
        X, Z = self.as_points(X), by_labels("Z", Z, getattr(X, "columns", None))
        return self.block(X, X if Z is None else self.as_queries(Z, X), slice(None))

    def n_features(self, n: int) -> int | None:
        """The length of φ(x) for points with n coordinates, or None where no finite map is known.

        >>> from svmqp.kernels import Polynomial
        >>> Polynomial(degree=2).n_features(2)
        6
        """
        return None

    def features(self, X: ArrayLike) -> np.ndarray:
        """Φ, whose rows are φ(xᵢ) for the rows xᵢ of X, so that ΦΦᵀ = K.

        >>> from svmqp.kernels import Polynomial
        >>> Polynomial(degree=2, coef0=0).features([[3]])
        array([[9.]])
        """
        raise InputError(f"{self} has no finite feature map. Use its Gram matrix, kernel(X).")

    def as_points(self, X: ArrayLike) -> np.ndarray:
        """Training points, checked and read-only."""
        return as_points(X)

    def as_queries(self, Z: ArrayLike, X: np.ndarray) -> np.ndarray:
        """New points, checked against the training points X. A flat list may be one point."""
        queries = as_points(Z)
        if X.shape[1] > 1 and np.asarray(Z).shape == X.shape[1:]:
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

    def _as_given(self, X: Any) -> "Kernel":
        """This kernel, knowing the precision in which its values on the points X come."""
        return self

    def _tiles(self, X: np.ndarray, columns: np.ndarray) -> Tiles:
        """K(·, X[columns]). A kernel may do its work on these columns here, once."""
        parts = slices(len(columns), BLOCK_ENTRIES // TILE)
        return lambda Z: ((part, self.block(Z, X, columns[part])) for part in parts)

    def _evaluate(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        raise NotImplementedError


def multiply(
    kernel: Kernel, Z: np.ndarray, X: np.ndarray, columns: np.ndarray, V: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """K·V and |K|·|V| for K = K(Z, X[columns]), tile by tile on all cores."""
    tiles, k = kernel._tiles(X, columns), V.shape[1]
    both, result = np.concatenate([V, abs(V)], axis=1), np.zeros((len(Z), 2 * k))

    def add(rows: slice) -> None:
        for part, K in tiles(Z[rows]):
            products = K @ both[part]
            if not kernel._is_positive and K.min() < 0:
                products[:, k:] = abs(K) @ both[part, k:]
            result[rows] += products

    spread(add, slices(len(Z), TILE), kernel._threaded)
    return result[:, :k], result[:, k:]


def assemble(kernel: Kernel, Z: np.ndarray, X: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The whole of K(Z, X[columns]), tile by tile on all cores."""
    tiles, result = kernel._tiles(X, columns), np.empty((len(Z), len(columns)))

    def fill(rows: slice) -> None:
        for part, K in tiles(Z[rows]):
            result[rows, part] = K

    spread(fill, slices(len(Z), TILE), kernel._threaded)
    return result

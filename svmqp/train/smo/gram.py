"""The two things that the ascent needs of K: a square block, and a combination of rows."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from svmqp.kernels import RBF, Kernel
from svmqp.linalg import EPS, SINGLE_EPS
from svmqp.svm.spaces import FeatureSpace
from svmqp.train.smo.cache import RowCache, in_double, in_single


class Gram:
    """K on the points of one problem. `eps` is the relative rounding of its entries."""

    eps = EPS

    def square(self, points: np.ndarray) -> np.ndarray:
        """K[points, points], for points in rising order."""
        raise NotImplementedError

    def combine(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Σ weightsᵢ K[pointsᵢ, :]."""
        raise NotImplementedError

    def retire(self, points: np.ndarray) -> None:
        """A hint that the rows of these points will hardly be needed again."""


class FeatureGram(Gram):
    """Explicit features need no cache: a combination of rows is Φw."""

    def __init__(self, space: FeatureSpace) -> None:
        self.Phi = space.centred

    def square(self, points: np.ndarray) -> np.ndarray:
        return (rows := self.Phi[points]) @ rows.T

    def combine(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self.Phi @ (weights @ self.Phi[points])


class WholeGram(Gram):
    """A matrix small enough to hold."""

    def __init__(self, K: np.ndarray) -> None:
        self.K = K

    def square(self, points: np.ndarray) -> np.ndarray:
        return self.K if len(points) == len(self.K) else self.K[points].take(points, axis=1)

    def combine(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return np.bincount(points, weights, len(self.K)) @ self.K


class CachedGram(Gram):
    """K on the columns of some row caches, side by side. Several problems may share a cache."""

    def __init__(self, caches: Sequence[RowCache]) -> None:
        self.caches = caches
        self.eps = float(np.finfo(caches[0].store.dtype).eps)
        self.numbers = np.r_[tuple(cache.columns for cache in caches)]

    def square(self, points: np.ndarray) -> np.ndarray:
        numbers, K = self.numbers[points], np.empty((len(points), len(points)))
        for cache in self.caches:
            part = slice(*np.searchsorted(numbers, [cache.columns.start, cache.columns.stop]))
            cache.copy_block(numbers, numbers[part], K[:, part])
        return K

    def combine(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return np.concatenate([c.combine(self.numbers[points], weights) for c in self.caches])

    def retire(self, points: np.ndarray) -> None:
        for cache in self.caches:
            cache.retire(self.numbers[points])


def row_caches(
    kernel: Kernel, X: np.ndarray, edges: Sequence[int], size: int, largest_C: float
) -> list[RowCache]:
    """A cache for each range of columns between two `edges`, with `size` bytes for all.

    They hold float32 if its rounding, summed over the points, stays far below the margin of 1.
    """
    single = None
    if isinstance(kernel, RBF) and SINGLE_EPS * np.sqrt(len(X)) * largest_C < 1e-2:
        single = in_single(kernel, X)
    evaluate, dtype = (single, np.float32) if single else (in_double(kernel, X), np.float64)
    return [
        RowCache(evaluate, len(X), slice(start, stop), dtype, size * (stop - start) // len(X))
        for start, stop in pairwise(edges)
    ]

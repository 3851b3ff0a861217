"""The two things that the ascent needs of K: a square block, and a combination of rows."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from svmqp.backends.smo.cache import RowCache
from svmqp.backends.smo.entries import Entries
from svmqp.kernels.spaces import FeatureSpace
from svmqp.linalg import EPS


class Gram:
    """K on the points of one problem. `eps` is the relative rounding of its entries."""

    eps = EPS

    def square(self, points: np.ndarray) -> np.ndarray:
        """K[points, points], for points in rising order."""
        raise NotImplementedError

    def combine(self, points: np.ndarray, weights: np.ndarray, keep: np.ndarray) -> np.ndarray:
        """Σ weightsᵢ K[pointsᵢ, :]. The mask `keep` marks the rows that may be needed again."""
        raise NotImplementedError


class FeatureGram(Gram):
    """Explicit features need no cache: a combination of rows is Φw."""

    def __init__(self, space: FeatureSpace) -> None:
        self.Phi = space.centred

    def square(self, points: np.ndarray) -> np.ndarray:
        return (rows := self.Phi[points]) @ rows.T

    def combine(self, points: np.ndarray, weights: np.ndarray, keep: np.ndarray) -> np.ndarray:
        return self.Phi @ (weights @ self.Phi[points])


class WholeGram(Gram):
    """A matrix small enough to hold."""

    def __init__(self, K: np.ndarray) -> None:
        self.K, self.eps = K.astype(float, copy=False), float(np.finfo(K.dtype).eps)

    def square(self, points: np.ndarray) -> np.ndarray:
        return self.K if len(points) == len(self.K) else self.K[points].take(points, axis=1)

    def combine(self, points: np.ndarray, weights: np.ndarray, keep: np.ndarray) -> np.ndarray:
        return weights @ self.K[points]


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

    def combine(self, points: np.ndarray, weights: np.ndarray, keep: np.ndarray) -> np.ndarray:
        numbers = self.numbers[points]
        return np.concatenate([cache.combine(numbers, weights, keep) for cache in self.caches])


def row_caches(entries: Entries, edges: Sequence[int], size: int) -> list[RowCache]:
    """A cache for each range of columns between two `edges`, with `size` bytes for all."""
    m = edges[-1]
    return [
        RowCache(entries, m, slice(start, stop), size * (stop - start) // m)
        for start, stop in pairwise(edges)
    ]

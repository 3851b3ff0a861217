"""The two things that the ascent needs of K: a square block, and a combination of rows."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import slices
from svmqp.backends.smo.cache import RowCache
from svmqp.backends.smo.entries import Entries
from svmqp.kernels import RBF, Kernel
from svmqp.kernels.base import TILE
from svmqp.kernels.spaces import FeatureSpace
from svmqp.kernels.threads import spread
from svmqp.linalg import EPS

# Beside the 1 on the diagonal of an RBF kernel's matrix, a smaller entry is lost in rounding.
LEAST_ENTRY = EPS / 16

# K counts as sparse if a row has, on average, at most so many larger entries, and this share.
MAX_NEIGHBOURS, MAX_DENSITY = 120, 0.05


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


class SparseGram(Gram):
    """The entries of K that are not lost in rounding, where `is_sparse` says that they are few."""

    def __init__(self, kernel: Kernel, X: np.ndarray) -> None:
        tiles, bands = kernel._tiles(X, np.arange(len(X))), {}

        def add(rows: slice) -> None:
            bands[rows.start] = sp.hstack([_without_small(K) for _, K in tiles(X[rows])])

        spread(add, slices(len(X), TILE))
        self.K = sp.vstack([bands[start] for start in sorted(bands)], format="csr")

    def square(self, points: np.ndarray) -> np.ndarray:
        return self.K[points][:, points].toarray()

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


def is_sparse(kernel: Kernel, X: np.ndarray) -> bool:
    """Whether most points are too far apart to affect each other, judging by a sample."""
    if not isinstance(kernel, RBF):
        return False
    rows, columns = np.random.default_rng(0).integers(len(X), size=(2, 128))
    density = np.mean(kernel.block(X[rows], X, columns) > LEAST_ENTRY)
    return bool(density <= min(MAX_DENSITY, MAX_NEIGHBOURS / len(X)))


def _without_small(K: np.ndarray) -> sp.coo_array:
    kept = np.flatnonzero(K > LEAST_ENTRY)
    return sp.coo_array((K.take(kept), np.divmod(kept, K.shape[1])), shape=K.shape)

"""Where w lives: among explicit features, or as coefficients β in w = Σ βᵢφ(xᵢ).

The checker needs only ‖w‖² and w·φ(xᵢ). With explicit features these are ordinary products. With a
kernel they are βᵀKβ and (Kβ)ᵢ, so φ is never formed. The two classes here give the same answers to
the same questions, and the checker does not need to know which one it has.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmqp.arrays import ReadOnly, slices
from svmqp.errors import InputError
from svmqp.kernels import Kernel, Linear, Precomputed
from svmqp.kernels.base import assemble, multiply
from svmqp.linalg import EPS

# The most entries that an explicit matrix of features, or a Gram matrix, may have.
MAX_ENTRIES = 5_000**2

# A kernel other than the linear one is written out as features up to this many.
MAX_EXPLICIT_FEATURES = 2000

# From this many points, it pays to look for repeated ones, which categorical data often have.
MANY_POINTS = 2000


class Measurement(NamedTuple):
    """w beside Σαyφ(x), which is what stationarity says it should be."""

    values: np.ndarray  # w·φ(xᵢ)
    terms: np.ndarray  # the sum of the absolute terms of each value, which bounds its rounding
    squared_norms: tuple[float, ...]  # of w, then of each combination
    distance: float  # from w to the first combination


@dataclass(frozen=True, eq=False)
class FeatureSpace(ReadOnly):
    """w is a vector, with one entry for each column of Φ."""

    Phi: np.ndarray

    @cached_property
    def centre(self) -> np.ndarray:
        """The mean of the rows. The clip keeps it exact in a constant column."""
        mean = self.Phi.mean(axis=0)
        doubtful = abs(mean - self.Phi[0]) <= len(self.Phi) * EPS * abs(mean)
        columns = self.Phi[:, doubtful]
        mean[doubtful] = mean[doubtful].clip(columns.min(axis=0), columns.max(axis=0))
        return mean

    @cached_property
    def centred(self) -> np.ndarray:
        """Φ about its mean, where sums do not cancel however far the data lie from the origin."""
        return self.Phi - self.centre

    @cached_property
    def lengths(self) -> np.ndarray:
        """‖φ(xᵢ) − mean φ‖ for each point."""
        return np.sqrt(np.einsum("ij,ij->i", self.centred, self.centred))

    @property
    def spread(self) -> float:
        """The mean of ‖φ(xᵢ) − mean φ‖², which is the sum of the features' variances."""
        return float(self.lengths @ self.lengths) / len(self.Phi)

    def principal_axes(self) -> np.ndarray:
        """Orthonormal columns that span the centred rows. A rotation changes neither ‖w‖ nor f."""
        # R of a QR factorisation has the same axes, and is built from blocks that fit the cache.
        m, n = self.Phi.shape
        blocks = np.array_split(self.centred, 1 + m // max(1024, 16 * n))
        R = np.vstack([np.linalg.qr(block, mode="r") for block in blocks])
        _, sizes, axes = np.linalg.svd(R, full_matrices=False)
        return axes[sizes > 4 * EPS * sizes[0]].T

    def combine(self, beta: np.ndarray) -> np.ndarray:
        """Σ βᵢφ(xᵢ), for coefficients that sum to 0."""
        return beta @ self.centred

    def combination_terms(self, beta: np.ndarray) -> np.ndarray:
        """The sum of the absolute terms of each entry of `combine(beta)`."""
        used = np.flatnonzero(beta)
        return abs(beta[used]) @ abs(self.centred[used])

    def values(self, w: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """w·φ(xᵢ) for each point, and the sum of its absolute terms."""
        return self.centred @ w + self.centre @ w, absolute_product(self.Phi, w)

    def compare(self, w: np.ndarray, *betas: np.ndarray) -> Measurement:
        """Measure w, and the combinations with the coefficients `betas`."""
        vectors = [w, *map(self.combine, betas)]
        norms = tuple(float(v @ v) for v in vectors)
        return Measurement(*self.values(w), norms, float(np.linalg.norm(w - vectors[1])))


@dataclass(frozen=True, eq=False)
class KernelSpace(ReadOnly):
    """w is held as its coefficients. K is multiplied in blocks, unless `gram` holds all of it."""

    kernel: Kernel
    X: np.ndarray
    gram: np.ndarray | None = None

    def combine(self, beta: np.ndarray) -> np.ndarray:
        """Σ βᵢφ(xᵢ), which is β itself in these coordinates."""
        return beta

    def block(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """K[rows, columns]."""
        if self.gram is not None:
            return self.gram[np.ix_(rows, columns)]
        return assemble(self.kernel, self.X[rows], self.X, columns)

    def values(
        self, w: np.ndarray, rows: np.ndarray | slice = slice(None)
    ) -> tuple[np.ndarray, np.ndarray]:
        """w·φ(xᵢ) for each of the `rows`, and the sum of its absolute terms."""
        products, terms = self._multiply(w[:, None], rows)
        return products[:, 0], terms[:, 0]

    def compare(self, w: np.ndarray, *betas: np.ndarray) -> Measurement:
        """Measure w, and the combinations with the coefficients `betas`, in one pass over K.

        The distance is the largest change of f on the points: a norm taken through K would lose
        half of its digits.
        """
        vectors = np.array([w, *betas]).T
        products, terms = self._multiply(vectors, slice(None))
        norms = tuple(np.vecdot(vectors.T, products.T).tolist())
        change = products[:, 0] - products[:, 1]
        distance = float(change.max() - change.min()) / 2
        return Measurement(products[:, 0].copy(), terms[:, 0], norms, distance)

    def _multiply(
        self, vectors: np.ndarray, rows: np.ndarray | slice
    ) -> tuple[np.ndarray, np.ndarray]:
        """K times the columns of `vectors`, and |K| times their sizes."""
        if self.gram is not None:
            K = self.gram[rows]
            return K @ vectors, (abs(K) if K.min(initial=0) < 0 else K) @ abs(vectors)
        if (first := self._first_copies) is None:
            used = np.flatnonzero(vectors.any(axis=1))
            return multiply(self.kernel, self.X[rows], self.X, used, vectors[used])
        k, pooled = vectors.shape[1], np.zeros((len(first), 2 * vectors.shape[1]))
        np.add.at(pooled, first, np.hstack([vectors, abs(vectors)]))
        used = np.flatnonzero(pooled.any(axis=1))
        distinct, copies = np.unique(first[rows], return_inverse=True)
        products, terms = multiply(self.kernel, self.X[distinct], self.X, used, pooled[used])
        return products[copies, :k], terms[copies, k:]

    @cached_property
    def _first_copies(self) -> np.ndarray | None:
        """For each point the first that equals it, where enough repeat to save work on K."""
        X = self.X
        if len(X) < MANY_POINTS or X.dtype != float or isinstance(self.kernel, Precomputed):
            return None
        # Equal points have equal keys. Other points seldom do, and are then told apart.
        keys = np.einsum("ij,j->i", X, np.sin(np.arange(1, 1 + X.shape[1])))
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        if len(firsts) > 0.95 * len(X):
            return None
        return np.where((X[firsts[places]] == X).all(axis=1), firsts[places], np.arange(len(X)))


Space = FeatureSpace | KernelSpace


def absolute_product(M: np.ndarray, v: np.ndarray) -> np.ndarray:
    """|M|·|v|, without a copy of the whole of M."""
    parts, sizes = slices(len(M), 2**15 // M.shape[1] + 1), abs(v)
    return np.concatenate([abs(M[rows]) @ sizes for rows in parts])


def has_explicit_features(kernel: Kernel, m: int, n: int) -> bool:
    """Whether the features of m points in Rⁿ are few enough to write out."""
    size = kernel.n_features(n)
    few = size is not None and size <= MAX_EXPLICIT_FEATURES and size * m <= MAX_ENTRIES
    return few or isinstance(kernel, Linear)


def space_for(kernel: Kernel, X: np.ndarray) -> Space:
    """Explicit features where they are few enough, because they keep twice the digits of K."""
    if not has_explicit_features(kernel, len(X), X.shape[-1]):
        return KernelSpace(kernel, X)
    Phi = X if isinstance(kernel, Linear) else kernel.features(X)
    size = max(Phi.max(), -Phi.min())
    if not (size == 0 or 1e-100 < size < 1e100):
        raise InputError(
            f"The largest feature is {size:.3g}, and its square would leave the range of float64. "
            "Scale the features to between 1e-100 and 1e100."
        )
    return FeatureSpace(Phi)

"""The points that a problem learns from, in the feature space of a kernel."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.arrays import ReadOnly, as_fractions, frozen, unrounded
from svmqp.display.text import number, vector
from svmqp.errors import InputError, NotConvexError
from svmqp.kernels import Kernel, Linear, Precomputed
from svmqp.kernels.base import multiply
from svmqp.kernels.given import KernelLike, as_kernel
from svmqp.kernels.mercer import gram_matrix, noise_of
from svmqp.kernels.spaces import FeatureSpace, space_for
from svmqp.labelled import labels_of
from svmqp.language.expressions import Matrix
from svmqp.language.symbols import Symbol
from svmqp.linalg import is_definite, lowest_eigenpair, pivoted_cholesky
from svmqp.problems.gram import feature_matrix, gram_symbol, rational_values
from svmqp.problems.labels import column_names, with_columns
from svmqp.problems.sizes import require_explicit_size
from svmqp.qp.convexity import Curvature

LINEAR = Linear()

_FEWER = "Use a sample of the points."


@dataclass(frozen=True, eq=False)
class Points(ReadOnly):
    """m points X and their `features`, with φ(xᵢ) in row i.

    Unless they are `explicit`, the features are a factor of K, and only their products have a
    meaning.
    """

    X: np.ndarray
    kernel: Kernel
    features: Matrix
    gram: Symbol
    norms: Symbol  # ‖φ(xᵢ)‖²
    explicit: bool
    columns: tuple[Any, ...] | None  # of a DataFrame
    rows: Any = None  # its index

    def __len__(self) -> int:
        return len(self.X)

    @property
    def typed(self) -> np.ndarray:
        """X in the numbers that it was given in, such as Fractions."""
        return self.gram.inputs[0].given if self.gram.inputs else self.X

    def queries(self, Z: Any, exact: bool) -> np.ndarray:
        """New points, checked against these, in Fractions or in floats."""
        Z = with_columns(Z, self.columns)
        checked = self.kernel.as_queries(Z, self.X)
        return as_fractions(as_typed(Z, checked)) if exact else checked

    def products(self, Z: np.ndarray, w: Any, beta: Any, exact: bool) -> np.ndarray:
        """w·φ(z) for each query z. Where w is None, it is Σβᵢφ(xᵢ)."""
        if w is not None:
            return (Z if isinstance(self.kernel, Linear) else self.kernel.features(Z)) @ w
        if exact:
            return rational_values(self.kernel, Z, self.gram.inputs[0].fractions) @ beta
        used = np.flatnonzero(beta)
        return multiply(self.kernel, Z, self.X, used, beta[used, None])[0][:, 0]

    def norms_of(self, Z: np.ndarray, exact: bool) -> np.ndarray:
        """‖φ(z)‖² = K(z, z) for each query z."""
        if isinstance(self.kernel, Precomputed):
            if np.array_equal(Z.astype(float), self.X):
                return self.norms.value(exact)
            raise InputError(
                "This needs K(z, z) of each new point, which a precomputed kernel does not give. "
                "Give the kernel itself, or a function of two points."
            )
        parts = np.array_split(Z, len(Z) if exact else 1 + len(Z) // 32)
        if exact:
            return np.array([rational_values(self.kernel, z, z)[0, 0] for z in parts])
        return np.concatenate([self.kernel.block(z, z, slice(None)).diagonal() for z in parts])


def points_of(X: Any, kernel: KernelLike = LINEAR) -> Points:
    """Check the points, and find features for them: explicit ones, or a factor of K."""
    kernel = as_kernel(kernel, X)
    points = kernel.as_points(X)
    typed, space = as_typed(X, points), space_for(kernel, points)
    if isinstance(space, FeatureSpace):
        require_explicit_size(len(points), space.Phi.shape[1], _FEWER)
        Phi, gram = space.Phi, gram_symbol(kernel, typed)
    else:
        require_explicit_size(len(points), None, _FEWER)
        K = frozen(gram_matrix(kernel, points))
        Phi, gram = _factor(kernel, K), gram_symbol(kernel, typed, K)
    explicit = isinstance(space, FeatureSpace)
    found = with_features(points, typed, kernel, Phi, gram, explicit, column_names(X, kernel))
    return replace(found, rows=labels_of(X))


def with_features(
    points: np.ndarray,
    typed: np.ndarray,
    kernel: Kernel,
    Phi: np.ndarray,
    gram: Symbol,
    explicit: bool,
    columns: tuple[Any, ...] | None,
) -> Points:
    """Checked `points`, which were given as `typed`, with the features Φ and their products."""
    linear = isinstance(kernel, Linear)
    features = feature_matrix(typed, gram) if linear else feature_matrix(Phi, gram, "Φ")
    if linear:
        norms = Symbol("‖x‖²", (len(points),), None, _squared_rows, (features.symbol,))
    else:
        rounded = _squared_rows(Phi) if explicit else None
        norms = Symbol("‖φ(x)‖²", (len(points),), rounded, np.diagonal, (gram,))
    return Points(points, kernel, features, gram, norms, explicit, columns)


def as_typed(given: Any, rounded: np.ndarray) -> np.ndarray:
    """The numbers as the user typed them, such as Fractions, in the shape of their floats."""
    original = None if rounded.dtype == object else unrounded(given, rounded)
    return rounded if original is None else original


def _squared_rows(Phi: np.ndarray) -> np.ndarray:
    return (Phi * Phi).sum(axis=1)


def _factor(kernel: Kernel, K: np.ndarray) -> np.ndarray:
    """Φ with ΦΦᵀ = K."""
    noise = noise_of(K, kernel)
    if not (kernel.is_mercer or is_definite(K, noise)):
        eigenvalue, direction = lowest_eigenpair(K)
        if eigenvalue < -noise:
            raise NotConvexError(
                f"The kernel {kernel} is not positive semidefinite on these points, so they have "
                f"no features φ(x) to state the problem in. K has the eigenvalue "
                f"{number(eigenvalue)} along {vector(direction)}. Choose another kernel.",
                Curvature(eigenvalue, frozen(direction)),
            )
    # A repeated point gets the very same row, and not one that differs by rounding.
    _, distinct, twins = np.unique(K, axis=0, return_index=True, return_inverse=True)
    Phi = pivoted_cholesky(K[np.ix_(distinct, distinct)], noise / 16)[0][twins.ravel()]
    return frozen(Phi if Phi.size else np.zeros((len(K), 1)))

"""Kernels that the user supplies, as a matrix or as a function."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmqp.arrays import as_floats, as_points, frozen
from svmqp.errors import InputError
from svmqp.kernels.base import Kernel
from svmqp.linalg import SYMMETRY_TOL

KernelLike = Kernel | Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Precomputed(Kernel):
    """X is the Gram matrix itself. A new point is its row of kernel values against the old ones."""

    def as_points(self, X: Any) -> np.ndarray:
        K = as_points(X, "The Gram matrix")
        if K.shape[0] != K.shape[1]:
            raise InputError(
                f"A precomputed kernel needs a square Gram matrix, and X has the shape {K.shape}. "
                "Give K(xᵢ, xⱼ) for every pair of points, or choose another kernel."
            )
        return frozen(symmetrised(K))

    def block(self, Z: np.ndarray, X: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
        return Z[:, columns].copy()


@dataclass(frozen=True, repr=False)
class Function(Kernel):
    """K(x, z) = `function(x, z)`, for points that are vectors or strings.

    With `vectorised`, the function takes two arrays of points and returns their whole matrix.
    """

    function: Callable[[Any, Any], Any]
    vectorised: bool = False

    def __repr__(self) -> str:
        return f"Function({getattr(self.function, '__name__', type(self.function).__name__)})"

    def as_points(self, X: Any) -> np.ndarray:
        return _as_strings(X) if _holds_strings(X) else as_points(X)

    def as_queries(self, Z: Any, X: np.ndarray) -> np.ndarray:
        return _as_strings(Z) if X.dtype == object else super().as_queries(Z, X)

    def _evaluate(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        if len(X) == 0 or len(Z) == 0:
            return np.zeros((len(X), len(Z)))
        try:
            values = (
                self.function(X, Z)
                if self.vectorised
                else [[self.function(x, z) for z in Z] for x in X]
            )
        except (TypeError, ValueError, IndexError) as error:
            raise self._misused(f"it raised {error!r}") from error
        K = as_floats(values, f"The result of {self}")
        if K.shape[:2] != (len(X), len(Z)) or K.size != len(X) * len(Z):
            raise self._misused(f"{len(X)} × {len(Z)} points gave the shape {K.shape}")
        return K.reshape(len(X), len(Z)).copy()

    def _misused(self, what: str) -> InputError:
        return InputError(
            f"{self} does not work as a kernel: {what}. Write a function from two points to one "
            "number, or use Function(f, vectorised=True) for one from two arrays to a matrix."
        )


def as_kernel(kernel: KernelLike) -> Kernel:
    """The kernel itself, or a Python function wrapped as one."""
    if isinstance(kernel, Kernel):
        return kernel
    if isinstance(kernel, type) or not callable(kernel):
        raise InputError(
            f"kernel={kernel!r} is not a kernel. Make one from svmqp.kernels, as in "
            "RBF(gamma=0.5), or give a function of two points."
        )
    return Function(kernel)


def symmetrised(K: np.ndarray) -> np.ndarray:
    """K without the asymmetry that rounding leaves. A real asymmetry is refused."""
    difference = K - K.T
    i, j = np.unravel_index(difference.argmax(), K.shape)
    if difference[i, j] > SYMMETRY_TOL * max(K.max(), -K.min()):
        raise InputError(
            f"The Gram matrix is not symmetric: K[{i}, {j}] = {K[i, j]} and K[{j}, {i}] = "
            f"{K[j, i]}. A kernel has K(x, z) = K(z, x); if this is rounding, use (K + K.T) / 2."
        )
    return (K + K.T) / 2 if difference[i, j] else K


def _holds_strings(X: Any) -> bool:
    return np.iterable(X) and getattr(X, "ndim", 1) == 1 and isinstance(next(iter(X), 0), str)


def _as_strings(X: Any) -> np.ndarray:
    strings = np.atleast_1d(np.array(X, dtype=object))
    for row, value in enumerate(strings):
        if not isinstance(value, str):
            raise InputError(f"Row {row} of X is {value!r}. Give a string for every point.")
    return frozen(strings)

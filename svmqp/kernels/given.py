"""Kernels that the user supplies, as a matrix or as a function."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from svmqp.arrays import ArrayLike, as_floats, as_points, frozen
from svmqp.errors import InputError
from svmqp.kernels.base import Kernel
from svmqp.tolerances import SINGLE_SYMMETRY_TOL, SYMMETRY_TOL

KernelLike = Kernel | Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Precomputed(Kernel):
    """X is the Gram matrix itself. A new point is its row of kernel values against the old ones.

    A float32 matrix need be symmetric and semidefinite only to the rounding of float32.

    >>> from svmqp import fit, hard_margin
    >>> model = fit(hard_margin([[1, 3], [3, 9]], [-1, 1], kernel=Precomputed()), "smo")
    >>> model.decision_function([2, 6]).round(9) + 0  # x = 2, halfway between 1 and 3
    array([0.])
    """

    _is_float32: bool = field(default=False, kw_only=True, compare=False, repr=False)

    def as_points(self, X: ArrayLike) -> np.ndarray:
        K = as_points(X, "The Gram matrix")
        if K.shape[0] != K.shape[1]:
            raise InputError(
                f"A precomputed kernel needs a square Gram matrix, and X has the shape {K.shape}. "
                "Give K(xᵢ, xⱼ) for every pair of points, or choose another kernel."
            )
        return frozen(symmetrised(K, self._is_float32 or _in_float32(X)))

    def block(self, Z: np.ndarray, X: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
        return Z[:, columns].copy()

    def _as_given(self, X: Any) -> "Precomputed":
        return replace(self, _is_float32=True) if _in_float32(X) else self


@dataclass(frozen=True, repr=False)
class Tabulated(Precomputed):
    """The Gram matrix of `original`, computed once. Messages still name the user's kernel."""

    original: Kernel

    def __repr__(self) -> str:
        return repr(self.original)


@dataclass(frozen=True, repr=False)
class Function(Kernel):
    """K(x, z) = `function(x, z)`, for points that are vectors or strings.

    With `vectorised`, the function takes two arrays of points and returns their whole matrix.

    >>> Function(np.minimum)([1, 2])
    array([[1., 1.],
           [1., 2.]])
    """

    function: Callable[[Any, Any], Any]
    vectorised: bool = False
    _is_float32: bool = field(default=False, kw_only=True, compare=False)

    def __repr__(self) -> str:
        return f"Function({getattr(self.function, '__name__', type(self.function).__name__)})"

    def as_points(self, X: ArrayLike) -> np.ndarray:
        return _as_strings(X) if _holds_strings(X) else as_points(X)

    def as_queries(self, Z: ArrayLike, X: np.ndarray) -> np.ndarray:
        return _as_strings(Z) if X.dtype == object else super().as_queries(Z, X)

    def _evaluate(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        if len(X) == 0 or len(Z) == 0:
            return np.zeros((len(X), len(Z)))
        K = as_floats(self._values(X, Z), f"The result of {self}")
        if K.shape[:2] != (len(X), len(Z)) or K.size != len(X) * len(Z):
            raise self._misused(f"{len(X)} × {len(Z)} points gave the shape {K.shape}")
        return K.reshape(len(X), len(Z)).copy()

    def _values(self, X: np.ndarray, Z: np.ndarray) -> Any:
        # The function gets copies: compiled kernels, such as chi2_kernel, refuse read-only arrays.
        try:
            if self.vectorised:
                return self.function(X.copy(), Z.copy())
            return [[self.function(copy(x), copy(z)) for z in Z] for x in X]
        except (TypeError, ValueError, IndexError) as error:
            raise self._misused(f"it raised {error!r}") from error

    def _as_given(self, X: Any) -> "Function":
        some = self.as_points(X)[:2]
        return replace(self, _is_float32=True) if _in_float32(self._values(some, some)) else self

    def _misused(self, what: str) -> InputError:
        of_points, of_arrays = "two points to one number", "two arrays of points to their matrix"
        wanted, other = (of_arrays, of_points) if self.vectorised else (of_points, of_arrays)
        return InputError(
            f"{self} does not work as a kernel: {what}. Write a function from {wanted}, or use "
            f"svmqp.kernels.Function(f, vectorised={not self.vectorised}) for one from {other}."
        )


def as_kernel(kernel: KernelLike, X: Any = None) -> Kernel:
    """The kernel itself, or a Python function wrapped as one.

    Given the training points as the user gave them, it notes whether K comes in float32.
    """
    if X is not None:
        return as_kernel(kernel)._as_given(X)
    if isinstance(kernel, Kernel):
        return kernel
    if isinstance(kernel, type) or not callable(kernel):
        raise InputError(
            f"kernel={kernel!r} is not a kernel. Make one from svmqp.kernels, as in "
            "RBF(gamma=0.5), or give a function of two points."
        )
    return Function(kernel)


def symmetrised(K: np.ndarray, is_float32: bool = False) -> np.ndarray:
    """K without the asymmetry that rounding leaves. A real asymmetry is refused."""
    difference = K - K.T
    i, j = np.unravel_index(difference.argmax(), K.shape)
    if difference[i, j] > (SINGLE_SYMMETRY_TOL if is_float32 else SYMMETRY_TOL) * max(
        K.max(), -K.min()
    ):
        raise InputError(
            f"The Gram matrix is not symmetric: K[{i}, {j}] = {K[i, j]} and K[{j}, {i}] = "
            f"{K[j, i]}. A kernel has K(x, z) = K(z, x); if this is rounding, use (K + K.T) / 2."
        )
    return (K + K.T) / 2 if difference[i, j] else K


def _in_float32(values: Any) -> bool:
    try:
        return (values if hasattr(values, "dtype") else np.asarray(values)).dtype == np.float32
    except ValueError:  # rows of unequal length, which are refused where they are read
        return False


def _holds_strings(X: Any) -> bool:
    return np.iterable(X) and getattr(X, "ndim", 1) == 1 and isinstance(next(iter(X), 0), str)


def _as_strings(X: Any) -> np.ndarray:
    strings = np.atleast_1d(np.array(X, dtype=object))
    for row, value in enumerate(strings):
        if not isinstance(value, str):
            raise InputError(f"Row {row} of X is {value!r}. Give a string for every point.")
    return frozen(strings)

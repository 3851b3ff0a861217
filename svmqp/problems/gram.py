"""Points and their kernel as symbols: the features X or Φ, and the Gram matrix K."""

from functools import partial
from typing import Any

import numpy as np

from svmqp.arrays import as_fraction
from svmqp.kernels import Kernel, Linear, Polynomial, Precomputed
from svmqp.kernels.mercer import gram_matrix
from svmqp.language.expressions import Matrix
from svmqp.language.products import multiply
from svmqp.language.symbols import Symbol


def is_rational(kernel: Kernel) -> bool:
    """Whether fractions in the points give fractions in K."""
    return isinstance(kernel, Linear | Polynomial | Precomputed)


def rational_values(kernel: Kernel, Z: np.ndarray, X: np.ndarray) -> np.ndarray:
    """K(Z, X) of a rational kernel, for points in Fractions."""
    if isinstance(kernel, Precomputed):
        return (Z + Z.T) / 2 if Z is X else Z
    K = multiply(Z, X.T)
    if isinstance(kernel, Polynomial):
        return (as_fraction(kernel.gamma) * K + as_fraction(kernel.coef0)) ** kernel.degree
    return K


def gram_symbol(kernel: Kernel, X: np.ndarray, K: np.ndarray | None = None) -> Symbol:
    """K of the points X, as they were given. Unless its floats are at hand, it waits to be used."""
    if not is_rational(kernel):
        return Symbol("K", (len(X),) * 2, gram_matrix(kernel, X.astype(float)) if K is None else K)
    return Symbol("K", (len(X),) * 2, K, partial(_gram, kernel), (Symbol("X", X.shape, X),))


def feature_matrix(Phi: np.ndarray, gram: Symbol, text: str = "X") -> Matrix:
    """The matrix with the features of a point in each row."""
    return Matrix(Symbol(text, Phi.shape, Phi, gram=gram))


def _gram(kernel: Kernel, X: Any) -> np.ndarray:
    return rational_values(kernel, X, X) if X.dtype == object else gram_matrix(kernel, X)

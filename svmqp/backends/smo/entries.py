"""Entries of K for the ascent: in float32, which is twice as quick, wherever that is fine enough.

Only the way to the answer depends on them. The refinement and the check compute K in float64.
"""

import math

import numpy as np

from svmqp.arrays import slices
from svmqp.kernels import RBF, Kernel, Polynomial
from svmqp.kernels.standard import whole_power
from svmqp.linalg import SINGLE_EPS

# float32 keeps four digits of the RBF kernel while γ‖x − mean‖² is below this.
MAX_SINGLE_EXPONENT = 100


class Entries:
    """K[rows, columns] of any kernel, in float64."""

    dtype: type = np.float64

    def __init__(self, kernel: Kernel, X: np.ndarray) -> None:
        self.kernel, self.X = kernel, X

    def __call__(self, rows: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
        return self.kernel.block(self.X[rows], self.X, columns)

    def worth_threads(self, count: int) -> bool:
        """Whether so many entries take far longer than starting a thread."""
        return self.kernel._threaded and count * (self.X.shape[-1] + 50) > 2**25


class SingleRBF(Entries):
    """With u = √(2γ)(x − mean), the exponent is (u, 1, −½‖u‖²)·(v, −½‖v‖², 1): one product."""

    dtype = np.float32

    def __init__(self, kernel: RBF, X: np.ndarray) -> None:
        centre, varying = X.mean(axis=0), np.flatnonzero((X[0] != X).any(axis=0))
        V = np.ones((len(X), len(varying) + 2), dtype=np.float32)
        with np.errstate(over="ignore", invalid="ignore"):
            for part in slices(len(X), 2**16 // X.shape[1] + 1):
                u = (X[part] - centre).take(varying, axis=1)
                u *= math.sqrt(2 * kernel.gamma)
                V[part, :-2], V[part, -2] = u, -0.5 * np.einsum("ij,ij->i", u, u)
        super().__init__(kernel, V)

    def __call__(self, rows: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
        left = self.X[rows]
        left[:, -2:] = left[:, :-3:-1]
        exponent = left @ self.X[columns].T
        return np.exp(exponent, out=exponent)


class SinglePolynomial(Entries):
    """With u = (√γ x, √r), the kernel is (u·v)ᵈ."""

    dtype = np.float32

    def __init__(self, kernel: Polynomial, X: np.ndarray) -> None:
        used = np.flatnonzero(X.any(axis=0))
        V = np.full((len(X), len(used) + 1), math.sqrt(kernel.coef0), dtype=np.float32)
        for part in slices(len(X), 2**16 // X.shape[1] + 1):
            V[part, :-1] = math.sqrt(kernel.gamma) * X[part].take(used, axis=1)
        super().__init__(kernel, V)
        self.degree = kernel.degree

    def __call__(self, rows: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
        return whole_power(self.X[rows] @ self.X[columns].T, self.degree)


def entries_for(kernel: Kernel, X: np.ndarray, largest_C: float) -> Entries:
    """float32 if its rounding, summed over the points, stays far below the margin of 1."""
    allowed = 1e-2 / (SINGLE_EPS * math.sqrt(len(X)) * largest_C)  # the size of an entry of K
    if isinstance(kernel, RBF) and allowed > 1:
        single = SingleRBF(kernel, X)
        if single.X[:, -2].min() > -MAX_SINGLE_EXPONENT:
            return single
    if isinstance(kernel, Polynomial) and kernel.is_mercer:
        with np.errstate(over="ignore"):
            base = float(kernel.gamma) * np.einsum("ij,ij->i", X, X).max() + float(kernel.coef0)
            if 1e-12 < kernel.degree * base**kernel.degree < min(allowed, 1e12):
                return SinglePolynomial(kernel, X)
    return Entries(kernel, X)

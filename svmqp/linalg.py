"""Symmetric matrices in floating point: rounding, rank and the lowest eigenvalue."""

import numpy as np
import scipy.linalg
from scipy.linalg.lapack import dpotrf, dpstrf

EPS = float(np.finfo(float).eps)
SINGLE_EPS = float(np.finfo(np.float32).eps)


def eigenvalue_noise(size: int, largest_entry: float) -> float:
    """How far the rounding of its entries can move an eigenvalue of a size × size matrix."""
    return float(16 * size * EPS * largest_entry)


def is_definite(M: np.ndarray, shift: float) -> bool:
    """Whether M + shift·I has a Cholesky factor, which is far quicker than an eigenvalue."""
    shifted = M.copy()
    shifted.flat[:: len(M) + 1] += shift
    return dpotrf(shifted.T, overwrite_a=True, clean=False)[1] == 0


def lowest_eigenpair(M: np.ndarray) -> tuple[float, np.ndarray]:
    """The smallest eigenvalue of a symmetric matrix, and its unit eigenvector."""
    values, vectors = scipy.linalg.eigh(M, subset_by_index=(0, 0))
    return float(values[0]), vectors[:, 0]


def pivoted_cholesky(M: np.ndarray, noise: float) -> tuple[np.ndarray, np.ndarray]:
    """F with FFᵀ = M and as few columns as `noise` allows, and rows where F is triangular.

    For its use on a kernel's matrix, see Fine and Scheinberg (2001), "Efficient SVM training using
    low-rank kernel representations".
    """
    if M.diagonal().max(initial=0.0) <= noise:
        return np.zeros((len(M), 0)), np.zeros(0, dtype=int)
    packed, order, rank, _ = dpstrf(M.T, tol=noise, lower=True)
    F = np.empty((len(M), rank))
    F[order - 1] = np.tril(packed[:, :rank])
    return F, order[:rank] - 1

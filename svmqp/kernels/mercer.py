"""Mercer's condition on a sample: is the Gram matrix positive semidefinite?

If K is a matrix of inner products φ(xᵢ)·φ(xⱼ), then vᵀKv = ‖Σ vᵢφ(xᵢ)‖² ≥ 0 for every v. So one
negative eigenvalue shows that there is no feature map φ. The SVM's dual only uses v with Σvᵢ = 0,
so it is convex as soon as the centred K is semidefinite.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmqp.arrays import ArrayLike, ReadOnly, frozen
from svmqp.display.table import FAIL, PASS, Displayed, Table
from svmqp.errors import InputError
from svmqp.kernels.base import Kernel
from svmqp.kernels.given import KernelLike, as_kernel, symmetrised
from svmqp.linalg import SINGLE_EPS, eigenvalue_noise, lowest_eigenpair

MAX_GRAM_POINTS = 10_000


@dataclass(frozen=True, repr=False, eq=False)
class MercerTest(Displayed, ReadOnly):
    """The `smallest_eigenvalue` of K, and the `smallest_centred_eigenvalue`.

    Values above −`noise` count as 0. `direction` is the eigenvector of the first.

    >>> from svmqp.kernels import RBF
    >>> test = mercer_test(RBF(), [1, 2, 3])
    >>> test.passed, test.convex
    (True, True)
    """

    smallest_eigenvalue: float
    smallest_centred_eigenvalue: float
    direction: np.ndarray
    noise: float

    @property
    def passed(self) -> bool:
        """K is positive semidefinite on this sample. Another sample may still fail."""
        return self.smallest_eigenvalue >= -self.noise

    @property
    def convex(self) -> bool:
        """The centred K is positive semidefinite, which is all that an SVM needs."""
        return self.smallest_centred_eigenvalue >= -self.noise

    def __bool__(self) -> bool:
        return self.passed

    def blocks(self) -> Sequence[str | Table]:
        lowest = {"K": self.smallest_eigenvalue, "K centred": self.smallest_centred_eigenvalue}
        rows = tuple(
            (name, value if abs(value) > self.noise else 0.0, FAIL if value < -self.noise else PASS)
            for name, value in lowest.items()
        )
        return [Table(("matrix", "smallest eigenvalue", "semidefinite"), rows, "Mercer's test")]


def mercer_test(kernel: KernelLike, X: ArrayLike) -> MercerTest:
    """Test vᵀKv ≥ 0 for every v, and for every v that sums to 0, where K = `kernel`(X).

    >>> from svmqp.kernels import Sigmoid
    >>> round(mercer_test(Sigmoid(), [1, 2]).smallest_eigenvalue, 4)
    -0.0909
    """
    kernel = as_kernel(kernel, X)
    K = gram_matrix(kernel, kernel.as_points(X))
    eigenvalue, direction = lowest_eigenpair(K)
    noise = noise_of(K, kernel)
    return MercerTest(eigenvalue, lowest_eigenpair(centred(K))[0], frozen(direction), noise)


def gram_matrix(kernel: Kernel, X: np.ndarray) -> np.ndarray:
    """The whole symmetric K of checked points."""
    if len(X) > MAX_GRAM_POINTS:
        raise InputError(
            f"This needs the whole Gram matrix, which is limited to {MAX_GRAM_POINTS:,} points, "
            f"and there are {len(X):,}. Use a sample, or a kernel known to be positive "
            "semidefinite (linear, polynomial or RBF) with backend='smo'."
        )
    return symmetrised(kernel.block(X, X, slice(None)), kernel._is_float32)


def centred(K: np.ndarray) -> np.ndarray:
    """The Gram matrix of φ(xᵢ) − mean φ."""
    for _ in range(2):  # the second pass removes the rounding of the first one's large means
        means = K.mean(axis=1)
        K = K - np.add.outer(means, means)
        K += means.mean()
    return K


def noise_of(K: np.ndarray, kernel: Kernel | None = None) -> float:
    """The size below which an eigenvalue of K is rounding, in the precision of its `kernel`."""
    largest = max(K.max(), -K.min(), 1e-290)
    if kernel is not None and kernel._is_float32:
        # An error of one unit in the last place of each entry, and a few more for a small K.
        return float((len(K) + 16) * SINGLE_EPS * largest)
    return eigenvalue_noise(len(K), largest)


def precision_remarks(kernel: Kernel) -> tuple[str, ...]:
    """What a report must say about the precision in which K came."""
    remark = (
        "The kernel matrix came in float32, so its symmetry and convexity are judged at that "
        f"precision, {SINGLE_EPS:.1e} of its largest entry. The other checks use it as it is."
    )
    return (remark,) if kernel._is_float32 else ()

"""An SVM problem in rational numbers, with no rounding anywhere."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svmqp.arrays import ReadOnly, as_fraction, as_fractions
from svmqp.errors import InputError
from svmqp.exact.scaled import Scaled, require_at_most, require_digits
from svmqp.kernels import Linear, Polynomial, Precomputed
from svmqp.svm.problem import SVM, as_given

MAX_POINTS = 500
MAX_ENTRIES = MAX_POINTS**2  # of X
MAX_PRODUCTS = 2 * 10**7  # m²n, to form K


@dataclass(frozen=True, kw_only=True, eq=False)
class RationalSVM(ReadOnly):
    """`X` is None unless the kernel is linear, and `C` is None for a hard margin."""

    svm: SVM
    X: Scaled | None
    K: Scaled
    y: np.ndarray
    C: tuple[Fraction, ...] | None

    def combine(self, beta: Scaled) -> tuple[Fraction, ...] | None:
        """Σ βᵢxᵢ for the linear kernel. Other kernels' features are irrational, or unknown."""
        if self.X is None:
            return None
        return self.X.T.times(beta).fractions()


def rational_svm(svm: SVM) -> RationalSVM:
    """Read the problem exactly, or refuse one that is irrational or too large."""
    kernel = svm.kernel
    if not isinstance(kernel, Linear | Polynomial | Precomputed):
        raise InputError(
            f"Exact proofs need a linear, polynomial or precomputed kernel, not {kernel}. "
            "Do without the exact proof, or give its Gram matrix as a precomputed kernel."
        )
    m, n = svm.X.shape
    require_at_most(m, MAX_POINTS, "points")
    require_at_most(m * n, MAX_ENTRIES, "entries of X")
    if not isinstance(kernel, Precomputed):
        require_at_most(m * m * n, MAX_PRODUCTS, "products (points² × features) in K")
    given_X, given_C = as_given(svm)
    X = Scaled.of(as_fractions(given_X), "X")
    if isinstance(kernel, Precomputed):
        require_digits(X.digits(), m * m, "K")
        symmetric = np.array_equal(X.integers, X.integers.T)
        K = X if symmetric else Scaled(X.integers + X.integers.T, 2 * X.denominator)
    else:
        require_digits(2 * X.digits(), m * m, "K")
        K = Scaled(X.integers @ X.integers.T, X.denominator**2)
    if isinstance(kernel, Polynomial):
        (gamma, r), unit = Scaled.of(map(as_fraction, (kernel.gamma, kernel.coef0)))
        base = Scaled(gamma * K.integers + r * K.denominator, unit * K.denominator)
        require_digits(kernel.degree * base.digits(), m * m, "K")
        K = Scaled(base.integers**kernel.degree, base.denominator**kernel.degree)
    return RationalSVM(
        svm=svm,
        X=X if isinstance(kernel, Linear) else None,
        K=K,
        y=svm.y.astype(int).astype(object),
        C=None if svm.is_hard else Scaled.of(as_fractions(given_C), "C").fractions(),
    )

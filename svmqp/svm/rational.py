"""An SVM problem in rational numbers, with no rounding anywhere."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from typing import Any, NamedTuple

import numpy as np

from svmqp.errors import InputError
from svmqp.kernels import Linear, Polynomial, Precomputed
from svmqp.svm.problem import SVM, as_given

MAX_POINTS = 500
MAX_ENTRIES = MAX_POINTS**2  # of X
MAX_PRODUCTS = 2 * 10**7  # m²n, to form K
MAX_ENTRY_DIGITS = 2_000  # in one entry of K
MAX_GRAM_DIGITS = 10**8  # in all of K


class Scaled(NamedTuple):
    """Python integers over one denominator, so that sums and products need no gcd."""

    integers: np.ndarray
    denominator: int

    @classmethod
    def of(cls, fractions: Iterable[Fraction]) -> "Scaled":
        """A vector of fractions, over their least common denominator."""
        values, common = list(fractions), 1
        for denominator in {value.denominator for value in values}:
            common *= denominator // math.gcd(common, denominator)
        integers = [value.numerator * (common // value.denominator) for value in values]
        return cls(np.array(integers, dtype=object), common)

    def times(self, vector: "Scaled") -> "Scaled":
        """This matrix times a vector, whose zeros cost nothing."""
        used = np.flatnonzero(vector.integers)
        product = self.integers[:, used] @ vector.integers[used]
        return Scaled(product, self.denominator * vector.denominator)

    def at(self, index: int) -> Fraction:
        """One entry of a vector."""
        return Fraction(self.integers[index], self.denominator)

    def fractions(self) -> tuple[Fraction, ...]:
        """Every entry of a vector."""
        return tuple(map(self.at, range(len(self.integers))))


@dataclass(frozen=True, kw_only=True, eq=False)
class RationalSVM:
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
        return Scaled(self.X.integers.T, self.X.denominator).times(beta).fractions()


def as_fraction(value: Any) -> Fraction:
    """The number itself. A float is read as the decimal that it prints as.

    >>> as_fraction(0.1), as_fraction(np.float32(0.1))
    (Fraction(1, 10), Fraction(1, 10))
    """
    if isinstance(value, np.ndarray):
        value = value.flat[0]
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    return Fraction(bool(value)) if isinstance(value, np.bool_) else Fraction(str(value))


def rational_svm(svm: SVM) -> RationalSVM:
    """Read the problem exactly, or refuse one that is irrational or too large."""
    kernel = svm.kernel
    if not isinstance(kernel, Linear | Polynomial | Precomputed):
        raise InputError(
            f"Exact proofs need a linear, polynomial or precomputed kernel, not {kernel}. "
            "Do without the exact proof, or give its Gram matrix as a precomputed kernel."
        )
    m, n = svm.X.shape
    _require(m, MAX_POINTS, "points")
    _require(m * n, MAX_ENTRIES, "entries of X")
    if not isinstance(kernel, Precomputed):
        _require(m * m * n, MAX_PRODUCTS, "products (points² × features) in K")
    given_X, given_C = as_given(svm)
    X = _scaled(given_X, "X")
    if isinstance(kernel, Precomputed):
        _require_digits(digits(X), m)
        symmetric = np.array_equal(X.integers, X.integers.T)
        K = X if symmetric else Scaled(X.integers + X.integers.T, 2 * X.denominator)
    else:
        _require_digits(2 * digits(X), m)
        K = Scaled(X.integers @ X.integers.T, X.denominator**2)
    if isinstance(kernel, Polynomial):
        (gamma, r), unit = Scaled.of(map(as_fraction, (kernel.gamma, kernel.coef0)))
        base = Scaled(gamma * K.integers + r * K.denominator, unit * K.denominator)
        _require_digits(kernel.degree * digits(base), m)
        K = Scaled(base.integers**kernel.degree, base.denominator**kernel.degree)
    return RationalSVM(
        svm=svm,
        X=X if isinstance(kernel, Linear) else None,
        K=K,
        y=svm.y.astype(int).astype(object),
        C=None if svm.is_hard else _scaled(given_C, "C").fractions(),
    )


def digits(values: Scaled) -> int:
    """About how many decimal digits the longest of these integers has."""
    largest = max(abs(values.integers).max(), values.denominator)
    return math.ceil(largest.bit_length() * math.log10(2))


def _scaled(values: np.ndarray, name: str) -> Scaled:
    fractions, common = [as_fraction(value) for value in values.flat], 1
    for denominator in {value.denominator for value in fractions}:
        common = math.lcm(common, denominator)
        length = int(math.log10(common))
        _require(length, MAX_ENTRY_DIGITS, f"digits in the common denominator of {name}")
    integers, common = Scaled.of(fractions)
    return Scaled(integers.reshape(values.shape), common)


def _require_digits(length: int, m: int) -> None:
    _require(length, MAX_ENTRY_DIGITS, "digits in an entry of K")
    _require(length * m * m, MAX_GRAM_DIGITS, "digits in all of K")


def _require(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise too_large(size, limit, what)


def too_large(size: int, limit: int, what: str) -> InputError:
    """The refusal of a problem past one of the limits."""
    return InputError(
        f"An exact proof is limited to {limit:,} {what}, and this problem needs {size:,}. "
        "Use fewer points, round the data to fewer digits, or use certify."
    )

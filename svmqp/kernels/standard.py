"""The four standard kernels."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from svmqp.arrays import (
    MAX_DENSE_BYTES,
    ArrayLike,
    as_finite,
    as_fraction,
    as_number,
    as_points,
    as_positive,
    slices,
)
from svmqp.errors import InputError
from svmqp.kernels.base import TILE, Kernel, Tiles

MAX_DEGREE = 100
MAX_NAMED_FEATURES = 100_000

# Up to this many columns, subtracting points is as quick as a matrix product.
_FEW_COLUMNS = 8

# The exp of less than this is below the least normal float64.
_UNDERFLOW = -708

_BELOW, _ABOVE = (str.maketrans("0123456789", digits) for digits in ("₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


@dataclass(frozen=True)
class Linear(Kernel):
    """K(x, z) = x·z, with φ(x) = x.

    >>> Linear()([1, 2])
    array([[1., 2.],
           [2., 4.]])
    """

    @property
    def is_mercer(self) -> bool:
        return True

    def n_features(self, n: int) -> int:
        return n

    def features(self, X: ArrayLike) -> np.ndarray:
        return as_points(X)

    def _evaluate(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return X @ Z.T


@dataclass(frozen=True, kw_only=True)
class Polynomial(Kernel):
    """K(x, z) = (γ x·z + r)ᵈ, with γ = `gamma`, r = `coef0` and d = `degree`.

    For r ≥ 0, φ(x) holds the monomials up to degree d, weighted by the multinomial theorem.

    >>> Polynomial(degree=2, coef0=0).features([[1, 3]]).round(3)  # x₁², √2 x₁x₂, x₂²
    array([[1.   , 4.243, 9.   ]])
    """

    degree: int = 3
    gamma: float | Fraction = 1
    coef0: float | Fraction = 1
    _threaded = True

    def __post_init__(self) -> None:
        if as_number(self.degree, "degree") not in range(1, MAX_DEGREE + 1):
            raise InputError(
                f"degree is {self.degree}. Choose a whole number from 1 to {MAX_DEGREE}."
            )
        object.__setattr__(self, "degree", int(self.degree))
        _check_gamma_and_coef0(self)

    @property
    def is_mercer(self) -> bool:
        return self.coef0 >= 0

    def n_features(self, n: int) -> int | None:
        if self.coef0 < 0:
            return None
        return math.comb(n + (self.coef0 > 0) + self.degree - 1, self.degree)

    def features(self, X: ArrayLike) -> np.ndarray:
        points = as_points(X)
        size = self.n_features(points.shape[1])
        if size is None:
            return super().features(X)
        if 8 * max(len(points), 128) * size > MAX_DENSE_BYTES:
            raise InputError(
                f"{self} has {size:,} features here, too many to write out. "
                "Use its Gram matrix, kernel(X)."
            )
        # With u = (√r, √γ x), the kernel is (u·v)ᵈ.
        U = math.sqrt(self.gamma) * points
        if self.coef0 > 0:
            U = np.column_stack([np.full(len(U), math.sqrt(self.coef0)), U])
        Phi = np.empty((len(U), size))
        for j, factors in enumerate(combinations_with_replacement(range(U.shape[1]), self.degree)):
            repeats = math.prod(map(math.factorial, Counter(factors).values()))
            with np.errstate(over="ignore", invalid="ignore"):
                monomial = math.prod(U[:, i] for i in factors)
                Phi[:, j] = math.sqrt(math.factorial(self.degree) / repeats) * monomial
        return Phi

    def feature_names(self, n: int) -> tuple[str, ...]:
        """The name of each column of `features`, for points with n coordinates.

        >>> Polynomial(degree=2).feature_names(2)
        ('1', '√2·x₁', '√2·x₂', 'x₁²', '√2·x₁x₂', 'x₂²')
        """
        size = self.n_features(n)
        if size is None or size > MAX_NAMED_FEATURES:
            raise InputError(f"{self} has no features here, or too many to name. Use kernel(X).")
        names, first = [], 0 if self.coef0 > 0 else 1  # the coordinate 0 is the constant √r
        for factors in combinations_with_replacement(range(first, n + 1), self.degree):
            powers = Counter(factors)
            square = Fraction(
                math.factorial(self.degree), math.prod(map(math.factorial, powers.values()))
            )
            constants = powers.pop(0, 0)
            square *= as_fraction(self.coef0) ** constants
            square *= as_fraction(self.gamma) ** (self.degree - constants)
            monomial = "".join(
                f"x{str(i).translate(_BELOW)}{str(power).translate(_ABOVE) if power > 1 else ''}"
                for i, power in powers.items()
            )
            weight = "" if square == 1 and monomial else _root(square)
            names.append("·".join(filter(None, (weight, monomial))))
        return tuple(names)

    def _evaluate(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        base = X @ Z.T
        base *= float(self.gamma)
        base += float(self.coef0)
        return whole_power(base, self.degree)

    def _tiles(self, X: np.ndarray, columns: np.ndarray) -> Tiles:
        points, parts = X[columns], slices(len(columns), TILE)
        return lambda Z: ((part, self.block(Z, points, part)) for part in parts)


@dataclass(frozen=True, init=False)
class RBF(Kernel):
    """K(x, z) = exp(−γ‖x − z‖²). Give `gamma` (1 by default), or `sigma` for γ = 1/(2σ²).

    >>> RBF(sigma=0.5)
    RBF(gamma=2.0)
    """

    gamma: float
    _threaded = True
    _is_positive = True

    def __init__(self, *, gamma: float | None = None, sigma: float | None = None) -> None:
        if sigma is not None:
            if gamma is not None:
                raise InputError("gamma and sigma set the same width, γ = 1/(2σ²). Give only one.")
            gamma = 0.5 / as_positive(sigma, "sigma") / float(sigma)
        object.__setattr__(self, "gamma", as_positive(1 if gamma is None else gamma, "gamma"))

    @property
    def is_mercer(self) -> bool:
        return True

    def _evaluate(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        if X.shape[1] <= _FEW_COLUMNS or len(Z) == 0:
            return _exp(self._exponent(X, Z))
        centre = _centre(Z)
        return self._from_lifted(X, Z, self._lifted(X, centre), self._partners(Z, centre))

    def _tiles(self, X: np.ndarray, columns: np.ndarray) -> Tiles:
        if X.shape[1] <= _FEW_COLUMNS or len(columns) == 0:
            return super()._tiles(X, columns)
        points = X[columns]
        with np.errstate(over="ignore", invalid="ignore"):
            centre = _centre(points)
            V = self._partners(points, centre)
        if not V[:, -2].min() > -1e200:  # `block` reports an overflow
            return super()._tiles(X, columns)

        def tiles(Z: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
            with np.errstate(over="ignore"):
                U = self._lifted(Z, centre)
            for part in slices(len(V), TILE):
                yield part, self._from_lifted(Z, points[part], U, V[part])

        return tiles

    def _exponent(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        from scipy.spatial.distance import cdist  # slow to import

        exponent = cdist(X, Z, "sqeuclidean")
        exponent *= -self.gamma
        return exponent

    def _from_lifted(
        self, X: np.ndarray, Z: np.ndarray, U: np.ndarray, V: np.ndarray
    ) -> np.ndarray:
        # 2x·z − ‖x‖² − ‖z‖² is one fast product, but it cancels far from the origin.
        # So the origin is moved into the data, and points still far out are subtracted directly.
        with np.errstate(over="ignore", invalid="ignore"):
            exponent = U @ V.T
            far = np.flatnonzero(~(U[:, -1] > -32))
            if len(far):
                exponent[far] = self._exponent(X[far], Z)
        return _exp(exponent)

    def _lifted(self, X: np.ndarray, centre: np.ndarray) -> np.ndarray:
        """Rows (u, 1, −γ‖u‖²) with u = x − centre."""
        lifted = np.empty((len(X), X.shape[1] + 2))
        U = np.subtract(X, centre, out=lifted[:, :-2])
        lifted[:, -2], lifted[:, -1] = 1, -self.gamma * np.vecdot(U, U)
        return lifted

    def _partners(self, Z: np.ndarray, centre: np.ndarray) -> np.ndarray:
        """Rows (2γv, −γ‖v‖², 1). The product with a lifted row is −γ‖u − v‖²."""
        V = self._lifted(Z, centre)
        V[:, :-2] *= 2 * self.gamma
        V[:, -2], V[:, -1] = V[:, -1], 1
        return V


@dataclass(frozen=True, kw_only=True)
class Sigmoid(Kernel):
    """K(x, z) = tanh(γ x·z + r), with γ = `gamma` and r = `coef0`.

    On most data it is not a Mercer kernel.

    >>> Sigmoid()([1]).round(4)
    array([[0.7616]])
    """

    gamma: float = 1
    coef0: float = 0
    _threaded = True

    def __post_init__(self) -> None:
        _check_gamma_and_coef0(self)

    def _evaluate(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return np.tanh(float(self.gamma) * X @ Z.T + float(self.coef0))


def whole_power(base: np.ndarray, degree: int) -> np.ndarray:
    """Each entry to the power `degree`, by repeated squaring: many times faster than NumPy's."""
    power = base.copy()
    for bit in f"{degree:b}"[1:]:
        power *= power
        if bit == "1":
            power *= base
    return power


def _root(square: Fraction) -> str:
    """A square root in writing: 2, √2, (1/2), √(1/2), or in decimals if it is no tidier."""
    if max(square.numerator, square.denominator) > 10**6:
        return f"{math.exp((math.log(square.numerator) - math.log(square.denominator)) / 2):.6g}"
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    sign, value = ("", root) if root**2 == square else ("√", square)
    return f"{sign}{value}" if value.denominator == 1 else f"{sign}({value})"


def _exp(exponent: np.ndarray) -> np.ndarray:
    """exp, in place. On unscaled data most values are 0 in float64, and those are the slowest."""
    if (
        exponent.size < 2**14
        or np.count_nonzero(exponent[::8, ::8] < _UNDERFLOW) < exponent.size / 128
    ):
        return np.exp(exponent, out=exponent)
    kept = np.flatnonzero(~(exponent < _UNDERFLOW))
    values = np.exp(exponent.take(kept))
    exponent.fill(0)
    exponent.put(kept, values)
    return exponent


def _centre(X: np.ndarray) -> np.ndarray:
    return X[:: 1 + len(X) // 256].mean(axis=0)


def _check_gamma_and_coef0(kernel: Polynomial | Sigmoid) -> None:
    if isinstance(kernel.gamma, str) or isinstance(kernel.coef0, str):
        raise InputError(f"{kernel} has text for a parameter. Give gamma and coef0 as numbers.")
    as_positive(kernel.gamma, "gamma")
    as_finite(as_number(kernel.coef0, "coef0"), "coef0")

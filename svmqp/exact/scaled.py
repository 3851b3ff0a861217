"""Arrays of fractions as integers over one denominator, and the limits on their length."""

import math
import sys
from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from svmqp.errors import InputError

MAX_ENTRY_DIGITS = 2_000  # in one entry of a matrix
MAX_MATRIX_DIGITS = 10**8  # in all of it

ZERO: Any = Fraction(0)  # NumPy's annotations know no Fractions

# A fraction with a longer numerator or denominator is shown as a decimal.
_LONGEST_SHOWN = 10**12


class Scaled(NamedTuple):
    """Python integers over one denominator, so that sums and products need no gcd."""

    integers: np.ndarray
    denominator: int

    @classmethod
    def of(cls, fractions: Iterable[Any], name: str = "") -> "Scaled":
        """Fractions over their least common denominator. For data with a `name`, it is limited."""
        shape = fractions.shape if isinstance(fractions, np.ndarray) else -1
        values = fractions.ravel().tolist() if isinstance(fractions, np.ndarray) else fractions
        ratios, common = [value.as_integer_ratio() for value in values], 1
        denominators = {denominator for _, denominator in ratios}
        for denominator in denominators:
            common *= denominator // math.gcd(common, denominator)
            if name:
                what = f"digits in the common denominator of {name}"
                require_at_most(int(math.log10(common)), MAX_ENTRY_DIGITS, what)
        factors = {denominator: common // denominator for denominator in denominators}
        integers = [numerator * factors[denominator] for numerator, denominator in ratios]
        return cls(np.array(integers, dtype=object).reshape(shape), common)

    @property
    def T(self) -> "Scaled":
        """The transpose."""
        return Scaled(self.integers.T, self.denominator)

    def times(self, vector: "Scaled") -> "Scaled":
        """This matrix times a vector, whose zeros cost nothing."""
        used = vector.integers.nonzero()[0]
        product = self.integers[:, used] @ vector.integers[used]
        return Scaled(product, self.denominator * vector.denominator)

    def plus(self, other: "Scaled") -> "Scaled":
        """The sum."""
        shared = math.gcd(self.denominator, other.denominator)
        mine, theirs = other.denominator // shared, self.denominator // shared
        return Scaled(self.integers * mine + other.integers * theirs, self.denominator * mine)

    def dot(self, other: "Scaled") -> Fraction:
        """The inner product of two vectors."""
        return Fraction(self.integers @ other.integers, self.denominator * other.denominator)

    def at(self, index: int) -> Fraction:
        """One entry of a vector."""
        return Fraction(self.integers[index], self.denominator)

    def fractions(self) -> tuple[Fraction, ...]:
        """Every entry of a vector."""
        return tuple(Fraction(top, self.denominator) if top else ZERO for top in self.integers)

    def digits(self) -> int:
        """About how many decimal digits the longest of these integers has."""
        largest = max(abs(self.integers).max(initial=0), self.denominator)
        return math.ceil(largest.bit_length() * math.log10(2))


def require_digits(length: int, entries: int, name: str) -> None:
    """Refuse a matrix of so many entries with `length` digits each."""
    require_at_most(length, MAX_ENTRY_DIGITS, f"digits in an entry of {name}")
    require_at_most(length * entries, MAX_MATRIX_DIGITS, f"digits in all of {name}")


def require_at_most(size: int, limit: int, what: str) -> None:
    """Refuse a problem that is past one of the limits."""
    if size > limit:
        raise InputError(
            f"An exact proof is limited to {limit:,} {what}, and this problem needs {size:,}. "
            "Use a smaller problem, round the data to fewer digits, or use certify."
        )


def nearest_float(value: Fraction) -> float:
    """The value as a float that is 0 only if the value is, so that no violation underflows."""
    if not value:
        return 0.0
    size = float(abs(value)) if abs(value) <= sys.float_info.max else math.inf
    return max(size, math.ulp(0.0)) * (1 if value > 0 else -1)


def shown(value: Fraction) -> str:
    """The fraction if it is short, and otherwise its first digits.

    >>> shown(Fraction(3, 20)), shown(Fraction(2, 3) ** 40)
    ('3/20', '≈9.04377268e-8')
    """
    if max(abs(value.numerator), value.denominator) < _LONGEST_SHOWN:
        return str(value)
    excess = max(0, min(value.numerator.bit_length(), value.denominator.bit_length()) - 128)
    return f"≈{Context(prec=9).divide(value.numerator >> excess, value.denominator >> excess):g}"


def shown_vector(values: Any, most: int = 6) -> str:
    """The first entries, as (1/2, 3, …)."""
    return f"({', '.join(map(shown, values[:most]))}{', …' if len(values) > most else ''})"


def in_full(value: Fraction) -> str:
    """Every digit. str() refuses an integer of more than 4,300 digits, and Decimal does not."""
    numerator = str(Decimal(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator)}"

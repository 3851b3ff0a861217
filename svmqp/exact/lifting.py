"""Exact linear algebra on integer matrices, by Dixon's p-adic lifting (1982).

Elimination in fractions spends n³ operations on numbers as long as the answer. Lifting inverts H
once modulo a small prime p, gets one base-p digit of x from each product with H, and at the end
recovers the fractions from those digits.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmqp.exact.clock import Clock
from svmqp.exact.elimination import reduce_rows
from svmqp.exact.scaled import Scaled, require_at_most

MAX_ANSWER_DIGITS = 60_000

# The largest prime below 2²¹, so that a sum of 2,048 products of two digits is exact in float64.
_FIRST_PRIME = 2**21 - 9
# Up to this many rows, elimination is quicker.
_FEW_ROWS = 14


class Minor(NamedTuple):
    """A largest submatrix that is nonsingular modulo p, and its inverse there."""

    rows: list[int]
    columns: list[int]
    inverse: np.ndarray


def solve_nonsingular(H: np.ndarray, r: np.ndarray, clock: Clock) -> Scaled:
    """The x with Hx = r.

    >>> H, r = np.array([[2, 1], [1, 3]], dtype=object), np.array([1, 0], dtype=object)
    >>> solve_nonsingular(H, r, Clock(1)).fractions()
    (Fraction(3, 5), Fraction(-1, 5))
    """
    if len(H) <= _FEW_ROWS:
        (reduced, denominator), _ = reduce_rows(np.column_stack([H, r]), clock)
        return Scaled(reduced[:, -1], denominator)
    # Rows of a common denominator often share a long factor.
    factors = np.array([math.gcd(*row) for row in H], dtype=object)
    common = math.lcm(*factors)
    H, r = H // factors[:, None], r * (common // factors)
    for p in _primes():
        rows, _, inverse = _largest_minor(H, p, clock)
        if len(rows) == len(H):  # unless p divides the determinant by chance
            x, denominator = _lift(H[rows], r[rows], inverse, p, clock)
            return Scaled(x, denominator * common)
    raise AssertionError("No determinant within the limits has so many prime factors.")


def independent_columns(H: np.ndarray, clock: Clock) -> list[int]:
    """Columns of a symmetric H on which it is nonsingular: nearly always as many as can be."""
    if len(H) <= _FEW_ROWS:
        return reduce_rows(H, clock)[1]
    return _largest_minor(H, _FIRST_PRIME, clock).columns


def has_null_vector(H: np.ndarray, clock: Clock) -> bool:
    """Whether Hx = 0 for some x ≠ 0."""
    return H.shape[0] < H.shape[1] or next(null_vectors(H, clock), None) is not None


def null_vectors(H: np.ndarray, clock: Clock) -> Iterator[np.ndarray]:
    """Integer vectors that span the solutions of Hx = 0.

    >>> [x.tolist() for x in null_vectors(np.array([[2, 1, 0]], dtype=object), Clock(1))]
    [[1, -2, 0], [0, 0, -2]]
    """

    def vector(free: int, columns: list[int], mix: np.ndarray, denominator: int) -> np.ndarray:
        x = np.zeros(H.shape[1], dtype=object)
        x[columns], x[free] = mix, -denominator
        return x

    if min(H.shape) <= _FEW_ROWS:
        (reduced, denominator), columns = reduce_rows(H, clock)
        for j in sorted(set(range(H.shape[1])) - set(columns)):
            yield vector(j, columns, reduced[:, j], denominator)
        return
    for p in _primes():
        rows, columns, inverse = _largest_minor(H, p, clock)
        for j in sorted(set(range(H.shape[1])) - set(columns)):
            x = vector(j, columns, *_lift(H[np.ix_(rows, columns)], H[rows, j], inverse, p, clock))
            if Scaled(H, 1).times(Scaled(x, 1)).integers.any():
                break  # p divides a minor by chance
            yield x
        else:
            return


def _primes() -> Iterator[int]:
    for p in range(_FIRST_PRIME, 2, -2):
        if all(p % q for q in range(3, math.isqrt(p) + 1, 2)):
            yield p


def _largest_minor(H: np.ndarray, p: int, clock: Clock) -> Minor:
    """Gauss–Jordan in place, modulo p."""
    M, unused = (H % p).astype(np.int64), np.ones(len(H), bool)
    rows, columns = [], []
    for j in range(M.shape[1]):
        clock.check()
        column = M[:, j].copy()
        if not column[unused].any():
            continue
        i = int((column * unused).argmax())
        reciprocal = pow(int(column[i]), -1, p)
        M[:, j], M[i, j], column[i], unused[i] = 0, 1, 0, False
        M[i] = M[i] * reciprocal % p
        touched = column.nonzero()[0]
        M[touched] = (M[touched] - np.outer(column[touched], M[i])) % p
        rows.append(i)
        columns.append(j)
    return Minor(rows, columns, M[np.ix_(rows, columns)])


def _lift(H: np.ndarray, r: np.ndarray, inverse: np.ndarray, p: int, clock: Clock) -> Scaled:
    n = len(r)
    if not r.any():
        return Scaled(r, 1)
    # Cramer's rule and Hadamard's inequality bound the denominator and the numerators of x.
    most_denominator = math.prod(math.isqrt(square) + 1 for square in (H * H).sum(axis=1))
    most_numerator = most_denominator * abs(r).sum()
    require_at_most(int(math.log10(most_numerator)), MAX_ANSWER_DIGITS, "digits in each fraction")
    count = _length(2 * most_numerator * most_denominator, p)

    layers, given = _to_digits(H, p).reshape(-1, n).astype(float), _to_digits(r, p)
    depth, inverse = len(layers) // n, inverse.astype(float)
    residual, digits = np.zeros((count + depth, n), np.int64), np.empty((count, n), np.int64)
    residual[: len(given)] = given
    for k in range(count):
        clock.check()
        digits[k] = digit = inverse @ (residual[k] % p) % p
        residual[k : k + depth] -= (layers @ digit).reshape(depth, n).astype(np.int64)
        residual[k + 1] += residual[k] // p

    # The entries share most of their denominator. Once that is known, half of the digits give a
    # numerator, and a few more show whether a factor of the denominator is still missing.
    enough = min(count, _length(most_numerator, p) + 6)
    modulus, leading = p**enough, _from_digits(digits[:enough], p)
    numerators, denominator = np.zeros(n, dtype=object), 1
    for i in range(n):
        clock.check()
        numerator = (leading[i] * denominator + most_numerator) % modulus - most_numerator
        if numerator > most_numerator:
            residue = _from_digits(digits[:, i : i + 1], p)[0] * denominator
            numerator, factor = _as_ratio(residue, p**count, most_numerator)
            numerators, denominator = numerators * factor, denominator * factor
        numerators[i] = numerator
    return Scaled(numerators, denominator)


def _length(value: int, p: int) -> int:
    """A number of base-p digits that is enough for the value."""
    return int(math.log(max(value, 1), p)) + 2


def _to_digits(values: np.ndarray, p: int) -> np.ndarray:
    """The base-p digits along a new first axis, lowest first, each with its number's sign."""
    rest, digits = abs(values), []
    while rest.any():
        digits.append((rest % p).astype(np.int64))
        rest = rest // p
    return np.array(digits) * np.where(values < 0, -1, 1)


def _from_digits(digits: np.ndarray, base: int) -> np.ndarray:
    """Σ digits[k]·baseᵏ, joined in pairs so that few products are long."""
    values = digits.astype(object)
    while len(values) > 1:
        low, high = values[0::2], values[1::2]
        low[: len(high)] += high * base
        values, base = low, base * base
    return values[0]


def _as_ratio(residue: int, modulus: int, most_numerator: int) -> tuple[int, int]:
    """The short fraction that is congruent to `residue`, by Euclid's algorithm stopped halfway."""
    previous, numerator, earlier, denominator = modulus, residue % modulus, 0, 1
    while numerator > most_numerator:
        quotient, remainder = divmod(previous, numerator)
        previous, numerator = numerator, remainder
        earlier, denominator = denominator, earlier - quotient * denominator
    return (numerator, denominator) if denominator > 0 else (-numerator, -denominator)

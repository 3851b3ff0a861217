"""Exact solutions of Hx = r for a semidefinite integer H, by Dixon's p-adic lifting.

Elimination in fractions spends n³ operations on numbers as long as the answer. Lifting inverts H
once modulo a small prime p, gets one base-p digit of x from each product with H, and at the end
recovers the fractions from those digits.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmqp.svm.rational import Scaled, too_large
from svmqp.train.exact.clock import Clock

MAX_ANSWER_DIGITS = 60_000

# Below this, a sum of 2,048 products of two digits is exact in float64.
_PRIME_BOUND = 2**21


class Outcome(NamedTuple):
    """x with Hx = r, or if H is `singular`, x ≠ 0 with Hx = 0."""

    x: Scaled
    singular: bool


def solve_or_null(H: np.ndarray, r: np.ndarray, clock: Clock) -> Outcome:
    """Solve Hx = r, or find a null vector of H.

    >>> H, r = np.array([[2, 1], [1, 3]], dtype=object), np.array([1, 0], dtype=object)
    >>> solve_or_null(H, r, Clock(1)).x.fractions()
    (Fraction(3, 5), Fraction(-1, 5))
    """
    for p in _primes():
        inverse = _leading_inverse(H, p)
        k = len(inverse)
        if k == len(H):
            return Outcome(_lift(H, r, inverse, p, clock), singular=False)
        # Column k depends on those before it, unless p divides a pivot by chance.
        mix, unit = _lift(H[:k, :k], -H[:k, k], inverse, p, clock)
        null = np.array([*mix, unit, *[0] * (len(H) - k - 1)], dtype=object)
        if H[k] @ null == 0:  # then xᵀHx = 0, which for a semidefinite H means Hx = 0
            return Outcome(Scaled(null, unit), singular=True)
    raise AssertionError("No pivot within the limits has so many prime factors.")


def _primes() -> Iterator[int]:
    for p in range(_PRIME_BOUND - 1, 2, -2):
        if all(p % q for q in range(3, math.isqrt(p) + 1, 2)):
            yield p


def _leading_inverse(H: np.ndarray, p: int) -> np.ndarray:
    """Gauss–Jordan modulo p, up to the first zero pivot: the inverse of that leading block."""
    M = (H % p).astype(np.int64)
    for k in range(len(M)):
        if M[k, k] == 0:
            return M[:k, :k]
        reciprocal, column = pow(int(M[k, k]), -1, p), M[:, k].copy()
        M[:, k], M[k, k], column[k] = 0, 1, 0
        M[k] = M[k] * reciprocal % p
        M = (M - np.outer(column, M[k])) % p
    return M


def _lift(H: np.ndarray, r: np.ndarray, inverse: np.ndarray, p: int, clock: Clock) -> Scaled:
    n = len(r)
    if not r.any():
        return Scaled(r, 1)
    # Cramer's rule and Hadamard's inequality bound the denominator and the numerators of x.
    most_denominator = math.prod(H.diagonal())
    most_numerator = most_denominator * abs(r).sum()
    if (length := int(math.log10(most_numerator))) > MAX_ANSWER_DIGITS:
        raise too_large(length, MAX_ANSWER_DIGITS, "digits in each fraction")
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

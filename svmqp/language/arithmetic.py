"""The kinds of number that a tree is evaluated in: fractions, floats, and SymPy's expressions."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from svmqp.language.mistakes import MAX_BITS, MAX_EXPONENT


class Arithmetic(NamedTuple):
    """What +, −, × and / do not say. `number` converts a Fraction, an integer or a float.

    The `functions` are power, log, exp, abs, sign, max and min of numbers, and perhaps diff.
    """

    number: Callable[[Any], Any]
    functions: Mapping[str, Callable[..., Any]]
    constants: Mapping[str, Any]


def _fraction(value: Any) -> Any:
    if isinstance(value, int | np.integer):
        return Fraction(int(value))
    return float(value) if isinstance(value, np.floating) else value


def _whole_root(number: int, degree: int) -> int:
    """The largest whole r with r^degree ≤ number, by Newton's method."""
    root = 1 << -(-number.bit_length() // degree)
    while root**degree > number:
        root = ((degree - 1) * root + number // root ** (degree - 1)) // degree
    return root


def _require_small(base: Fraction, exponent: Any) -> None:
    if (base.numerator * base.denominator).bit_length() * abs(exponent) > 2 * MAX_BITS:
        raise OverflowError


def _power(base: Any, exponent: Any) -> Any:
    """Exact wherever the result is a fraction."""
    if abs(exponent) > MAX_EXPONENT:
        raise OverflowError
    if exponent == int(exponent) and not isinstance(base, Fraction):
        return base ** int(exponent)
    if base < 0 and exponent != int(exponent):
        if not isinstance(exponent, Fraction) or exponent.denominator % 2 == 0:
            raise ValueError
        return (-1) ** (exponent.numerator % 2) * _power(-base, exponent)
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        _require_small(base, exponent)
        if 1 < (degree := exponent.denominator) <= MAX_EXPONENT:
            root = Fraction(*(_whole_root(abs(n), degree) for n in base.as_integer_ratio()))
            if root**degree == base:
                return root**exponent.numerator
    return base**exponent


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "power": _power,
    "abs": abs,
    "max": max,
    "min": min,
    "sign": lambda x: x * 0 + (x > 0) - (x < 0),
    "log": lambda x: x - 1 if x == 1 else math.log(x),
    "exp": lambda x: x + 1 if x == 0 else math.exp(x),
}
_CONSTANTS = {"∞": math.inf, "π": math.pi, "e": math.e}

# A value that is irrational, such as √2, is a float among the Fractions.
FRACTIONS = Arithmetic(_fraction, _FUNCTIONS, _CONSTANTS)
FLOATS = Arithmetic(float, _FUNCTIONS, _CONSTANTS)


@cache
def symbolic() -> Arithmetic:
    """SymPy's numbers and symbols. A float is read as the decimal that it prints as."""
    import sympy

    def number(value: Any) -> Any:
        if isinstance(value, float | np.floating):
            if math.isinf(value):
                return sympy.oo if value > 0 else -sympy.oo
            value = Fraction(str(value))
        value = _fraction(value)
        return sympy.Rational(*value.as_integer_ratio()) if isinstance(value, Fraction) else value

    def power(base: Any, exponent: Any) -> Any:
        if exponent.is_number and abs(exponent) > MAX_EXPONENT:
            raise OverflowError
        if base.is_Rational and exponent.is_Rational:
            found = _power(Fraction(base.p, base.q), Fraction(exponent.p, exponent.q))
            if isinstance(found, Fraction):
                return number(found)
        return base**exponent

    functions = {"power": power, "log": sympy.log, "exp": sympy.exp, "diff": sympy.diff}
    functions |= {"abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min, "sign": sympy.sign}
    return Arithmetic(number, functions, {"∞": sympy.oo, "π": sympy.pi, "e": sympy.E})

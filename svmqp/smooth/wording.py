"""Formulas, numbers and points in the sentences of this room."""

from collections.abc import Sequence

import sympy
from sympy import Expr, Symbol

from svmqp.language.from_sympy import text_of
from svmqp.language.printing import to_text
from svmqp.language.tree import numeral
from svmqp.smooth.numbers import decimal
from svmqp.smooth.problem import Point

_LONGEST_EXACT = 30


def is_short(number: Expr) -> bool:
    """Whether the exact form of a number is worth reading."""
    has_formula = not number.has(sympy.CRootOf, sympy.Float, sympy.LambertW)
    return has_formula and len(str(number)) <= _LONGEST_EXACT


def shown(number: Expr) -> str:
    """A number exactly, or else to eight digits after ≈."""
    return text_of(number) if is_short(number) else f"≈ {rounded(number, 8)}"


def rounded(number: Expr, digits: int) -> str:
    """A number to so many digits."""
    return to_text(numeral(float(decimal(number)), digits))


def with_decimal(number: Expr) -> str:
    """Such as "1/2", "√2 ≈ 1.4142" or "≈ 1.6055697"."""
    if number.is_Rational or not is_short(number):
        return shown(number)
    return f"{shown(number)} ≈ {rounded(number, 5)}"


def equals(name: object, number: Expr) -> str:
    """Such as "x = 1/2", or "x ≈ 1.6055697"."""
    return f"{name} = {shown(number)}" if is_short(number) else f"{name} {shown(number)}"


def coordinates(point: Point, symbols: Sequence[Symbol]) -> str:
    """Such as "x = 1, y = 0"."""
    return ", ".join(equals(symbol, point[symbol]) for symbol in symbols)


def equation(zero: Expr) -> str:
    """The equation `zero` = 0, with its constant on the right."""
    constant, rest = zero.as_independent(*zero.free_symbols, as_Add=True)
    if rest.is_Mul and (weight := rest.as_coeff_Mul()[0]) != 1:
        constant, rest = constant / weight, rest / weight
    return f"{text_of(rest)} {equals('', -constant).lstrip()}"

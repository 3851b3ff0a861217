"""Formulas, numbers and points in the sentences of this room."""

from collections.abc import Sequence

import sympy
from sympy import Expr, Symbol

from svmqp.smooth.numbers import decimal
from svmqp.smooth.problem import Point

_LONGEST_EXACT = 30


def formula(expression: Expr) -> str:
    """A formula as text."""
    return str(expression).replace("**", "^")


def is_short(number: Expr) -> bool:
    """Whether the exact form of a number is worth reading."""
    return not number.has(sympy.CRootOf, sympy.Float) and len(str(number)) <= _LONGEST_EXACT


def shown(number: Expr) -> str:
    """A number exactly, or else to eight digits after ≈."""
    return formula(number) if is_short(number) else f"≈ {float(decimal(number)):.8g}"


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
    return f"{formula(rest)} {equals('', -constant).lstrip()}"

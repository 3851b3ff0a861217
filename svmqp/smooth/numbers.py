"""Exact real numbers: their decimals, their signs, and their simplest form.

A sign is read from two evaluations of different precision. Rounding noise changes with the
precision, and a true value does not. What is only noise at 400 digits is taken for 0.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import sympy
from sympy import CRootOf, Expr, Float, Symbol

from svmqp.tolerances import NEWTON_NOISE, SUBSTITUTION

# A point that only Newton's method found has this many digits.
NEWTON_DIGITS = 60


@lru_cache(maxsize=4096)
def decimal(number: Expr, digits: int = 50) -> Expr:
    """The number to so many digits."""
    if isinstance(number, CRootOf):
        return number.eval_approx(digits)
    roots = {root: decimal(root, digits) for root in number.atoms(CRootOf)}
    return number.xreplace(roots).evalf(digits)


def decimal_at(formula: Expr, point: Mapping[Symbol, Expr], digits: int = 50) -> Expr:
    """The value of a formula at a point, computed with so many digits."""
    known = {s: point[s] for s in formula.free_symbols}
    floats = {s: v if v.is_Rational else decimal(v, digits) for s, v in known.items()}
    value = formula.xreplace(floats)
    return value if value.is_Rational else decimal(value, digits)


def sign(formula: Expr, point: Mapping[Symbol, Expr] | None = None) -> int | None:
    """−1, 0 or 1. It is None where the formula has no real value, as log(−1) and 1/0 have none."""
    point = point or {}
    is_rounded = formula.has(Float) or any(point[s].has(Float) for s in formula.free_symbols)
    for digits in (50, 300):
        value = decimal_at(formula, point, digits)
        if value.is_Rational:
            return int(sympy.sign(value))
        if not value.is_finite:
            return None
        if is_rounded and abs(value) < NEWTON_NOISE:
            return 0
        finer = decimal_at(formula, point, digits + 100)
        if finer.is_finite and abs(value - finer) * 10**10 < abs(finer):
            return int(sympy.sign(finer)) if finer.is_real else None
    return 0 if finer.is_finite and abs(finer) < SUBSTITUTION else None


def value_at(formula: Expr, point: Mapping[Symbol, Expr]) -> Expr:
    """The exact value of a formula at a point, simplified as far as that is quick."""
    value = formula.xreplace(point)
    if value.is_Rational:
        return value
    if sign(formula, point) == 0:
        return sympy.S.Zero
    if value.has(Float):
        return decimal(value, NEWTON_DIGITS)
    if value.has(CRootOf):
        return value
    forms = [sympy.expand(value), value]
    forms.insert(0, sympy.expand(sympy.radsimp(forms[0])))
    if value.has(sympy.log):
        forms.append(sympy.logcombine(forms[0]))
    return min(forms, key=lambda form: len(str(form)))


def coincide(a: Mapping[Symbol, Expr], b: Mapping[Symbol, Expr], on: Sequence[Symbol]) -> bool:
    """Whether two points have the same values of these symbols."""
    return all(a[symbol] == b[symbol] or sign(a[symbol] - b[symbol]) == 0 for symbol in on)


def fraction_between(low: Expr, high: Expr) -> Expr:
    """A short fraction strictly between two different decimals."""
    scale = sympy.S.One
    while not low < (found := sympy.floor((low + high) / 2 * scale + sympy.S.Half) / scale) < high:
        scale *= 2
    return found


def in_floats(formula: Expr, symbols: Sequence[Symbol]) -> Callable[..., np.ndarray]:
    """The formula as a function of arrays, which is NaN outside its domain."""
    # SymPy 1.13 writes code for max(0, x) that fails on arrays, so we name NumPy's own functions.
    formula = decimal(formula, 17)
    for kind, name in ((sympy.Max, "maximum"), (sympy.Min, "minimum")):
        formula = formula.replace(kind, lambda *terms, f=name: reduce(sympy.Function(f), terms))
    # With `dummify`, the code that SymPy writes holds none of the user's names.
    function = sympy.lambdify(symbols, formula, "numpy", dummify=True)

    def evaluate(*arrays: Any) -> np.ndarray:
        with np.errstate(all="ignore"):
            values = function(*(np.asarray(array, dtype=float) for array in arrays))
            return np.where(np.isfinite(values), values, np.nan) + np.zeros(np.shape(arrays[0]))

    return evaluate

"""Equations with exp, log or π, solved as a person does: factor, substitute, take logarithms.

No step loses a real solution, though it may add false ones, which substitution then removes. No
method solves all such equations. Where no step applies, Newton's method looks for solutions from
several starts, and the list is no longer known to be complete.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import mpmath
import numpy as np
import sympy
from sympy import Dummy, Expr, Float, Symbol, exp, log

from svmqp.smooth.algebraic import Polynomials, Transcendental, over_the_reals
from svmqp.smooth.numbers import NEWTON_DIGITS, coincide, in_floats, sign, value_at
from svmqp.smooth.polynomials import varieties
from svmqp.smooth.problem import Point
from svmqp.tolerances import DEFAULT_TOL, SAME_ROOT

_MOST_STEPS = 40
_STARTS = 24
_SHORT_EQUATION = 7  # operations. On a longer one, SymPy searches for long and finds no formula


class Elimination:
    """The real `solutions` of the equations, and whether it is proved that they are `complete`."""

    def __init__(self, equations: Sequence[Expr], unknowns: Sequence[Symbol]) -> None:
        self.complete = True
        self.solutions: list[Point] = []
        for point in self._solve(list(equations), list(unknowns), _MOST_STEPS):
            is_new = not any(coincide(point, other, unknowns) for other in self.solutions)
            if is_new and all(sign(equation, point) == 0 for equation in equations):
                self.solutions.append(point)

    def _solve(self, equations: list[Expr], unknowns: list[Symbol], steps: int) -> Iterator[Point]:
        if any(e.has(sympy.zoo, sympy.nan) or (e.is_number and sign(e) != 0) for e in equations):
            return
        factored = (_factors(e) for e in equations if not e.is_number)
        products = sorted((p for p in factored if p is not None), key=sympy.count_ops)
        if [] in products:
            return
        if not unknowns:
            yield {}
            return
        equations = [sympy.Mul(*factors) for factors in products]
        if (points := _algebraic_solutions(equations, unknowns)) is not None:
            yield from points
        elif steps and (ways := _step(products, unknowns)) is not None:
            for system, unknown, formula in ways:
                if unknown is None:
                    yield from self._solve(system, unknowns, steps - 1)
                    continue
                rest = [symbol for symbol in unknowns if symbol != unknown]
                system = [equation.xreplace({unknown: formula}) for equation in system]
                for point in self._solve(system, rest, steps - 1):
                    if sign(formula, point) is not None:
                        yield {**point, unknown: value_at(formula, point)}
        else:
            points = _newton(equations, unknowns)
            if len(unknowns) == 1 and equations:
                points = [_in_closed_form(equations[0], point) for point in points]
            self.complete &= bool(points) and _has_one_root_at_most(equations, unknowns)
            yield from points


# Equations that are left, with an unknown and the formula to put in its place, or None twice.
Way = tuple[list[Expr], Symbol | None, Expr | None]


def _step(products: list[list[Expr]], unknowns: list[Symbol]) -> list[Way] | None:
    """Simpler systems, which together have every solution of this one."""
    equations = [sympy.Mul(*factors) for factors in products]
    others = [equations[:i] + equations[i + 1 :] for i in range(len(equations))]
    linear = [
        (rest, unknown, slope, sympy.expand(equation - slope * unknown))
        for equation, rest in zip(equations, others, strict=True)
        for unknown in unknowns
        if (slope := equation.diff(unknown)) != 0 and not slope.has(unknown)
    ]
    for rest, unknown, slope, constant in linear:
        if _is_never_zero(slope):
            return [(rest, unknown, -constant / slope)]
    for factors, rest in zip(products, others, strict=True):
        if len(factors) > 1:
            return [([factor, *rest], None, None) for factor in factors]
    for equation, rest in zip(equations, others, strict=True):
        if (
            simpler := _without_logarithms(equation) or _without_exponentials(equation)
        ) is not None:
            return [([simpler, *rest], None, None)]
    for rest, unknown, slope, constant in linear:
        return [(rest, unknown, -constant / slope), ([slope, constant, *rest], None, None)]
    for equation, rest in zip(equations, others, strict=True):
        for unknown in unknowns:
            if (roots := _roots(equation, unknown)) is not None:
                return [(rest, unknown, root) for root in roots]
    return None


def _factors(equation: Expr) -> list[Expr] | None:
    """The factors of the numerator that can be 0, or None if the equation is 0 = 0."""
    numerator = sympy.expand(sympy.together(equation).as_numer_denom()[0], log=False)
    if numerator == 0:
        return None
    factors = (f.base if f.is_Pow and f.exp.is_positive else f for f in _factored(numerator))
    return [sympy.expand(factor, log=False) for factor in factors if not _is_never_zero(factor)]


def _factored(formula: Expr) -> tuple[Expr, ...]:
    return sympy.Mul.make_args(formula if formula.has(Float) else sympy.factor(formula))


def _is_never_zero(formula: Expr) -> bool:
    if formula.is_number:
        return sign(formula) != 0
    real = over_the_reals(formula)
    return isinstance(formula, exp) or bool(real.is_positive or real.is_negative)


def _algebraic_solutions(equations: list[Expr], unknowns: list[Symbol]) -> list[Point] | None:
    """The solutions, if there is no exp or log left, and they are finitely many."""
    lifted = Polynomials()
    try:
        system = [*map(lifted, equations), *lifted.equations]
    except Transcendental:
        return None
    parts = varieties(system, [*lifted.meanings, *unknowns])
    if any(part.dimension for part in parts):
        return None
    points = (p for part in parts for p in part.real_points)
    real = (p for p in points if all(sign(c, p) != -1 for c in lifted.conditions))
    return [{symbol: point[symbol] for symbol in unknowns} for point in real]


def _without_logarithms(equation: Expr) -> Expr | None:
    """Σ rᵢ log uᵢ + c = 0 gives Π uᵢ^rᵢ = e^(−c), for fractions rᵢ and a number c."""
    constant, varying = equation.as_independent(*equation.free_symbols, as_Add=True)
    terms = [term.as_coeff_Mul() for term in sympy.Add.make_args(varying)]
    if not all(isinstance(term, log) and weight.is_Rational for weight, term in terms):
        return None
    common = sympy.lcm([weight.q for weight, _ in terms])
    product = sympy.Mul(*(term.args[0] ** (weight * common) for weight, term in terms))
    return product - exp(-constant * common)


def _without_exponentials(equation: Expr) -> Expr | None:
    """a·eᵘ + b·eᵛ = 0 gives u − v = log(−b/a), for numbers a and b."""
    groups: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(equation):
        weight, varying = term.as_independent(*equation.free_symbols, as_Add=False)
        factors = [f.as_base_exp() for f in sympy.Mul.make_args(varying) if f != 1]
        if not all(base.is_number and base.is_positive for base, _ in factors):
            return None
        exponent = sympy.Add(*(power * log(base) for base, power in factors))
        groups[exponent] = groups.get(exponent, 0) + weight
    if len(groups) != 2:
        return None
    (u, a), (v, b) = groups.items()
    return u - v - log(-b / a) if sign(a * b) == -1 else sympy.S.One


def _roots(equation: Expr, unknown: Symbol) -> list[Expr] | None:
    """The roots of a polynomial in x, or in one of eˣ, log x and √x, if formulas give them all."""
    t, positive = Dummy(), Dummy(positive=True)
    for inverse, new in ((t, t), (log(positive), positive), (exp(t), t), (positive**2, positive)):
        changed = sympy.expand(equation.xreplace({unknown: inverse}))
        changed = changed.xreplace({log(exp(t)): t}).as_numer_denom()[0]
        polynomial = changed.as_poly(new) if equation.has(unknown) else None
        if polynomial is None or not _is_never_zero(polynomial.LC()):
            continue
        if equation.free_symbols == {unknown} and polynomial.domain.is_Numerical:
            with suppress(NotImplementedError, sympy.PolynomialError):
                return [*(inverse.subs(new, r) for r in set(polynomial.real_roots()))]
        a, *middle, c = polynomial.all_coeffs()
        if len(middle) == 1:
            root = sympy.sqrt(middle[0] ** 2 - 4 * a * c)
            roots = [(-middle[0] + side * root) / (2 * a) for side in (1, -1)]
        elif not any(middle):  # whichever of these are real include every real root
            power = sympy.Rational(1, polynomial.degree())
            roots = [side * (flip * c / a) ** power for side in (1, -1) for flip in (-1, 1)]
            roots = roots[::2] if len(middle) % 2 else [roots[0], roots[3]]
        else:
            continue
        roots = [-c / a] if polynomial.degree() == 1 else roots
        # A root of 0 was left out by taking the new unknown to be positive.
        zero = [sympy.S.Zero] if inverse == positive**2 else []
        return [*zero, *(inverse.xreplace({new: root}) for root in roots)]
    return None


def _has_one_root_at_most(equations: list[Expr], unknowns: list[Symbol]) -> bool:
    """Whether an equation in the only unknown is strictly monotone, on one interval."""
    if len(unknowns) > 1:
        return False
    x = unknowns[0]
    for equation in equations:
        real = Dummy(positive=True) if equation.has(log(x), sympy.sqrt(x)) else Dummy(real=True)
        function = equation.xreplace({x: real})
        slope = function.diff(real)
        is_inside = real.is_positive and equation.has(sympy.sqrt(x)) and equation.subs(x, 0) == 0
        if function.is_real and (slope.is_positive or slope.is_negative) and not is_inside:
            return True
    return False


def _in_closed_form(equation: Expr, point: Point) -> Point:
    """The root as a short fraction or with Lambert's W, if SymPy finds such a form."""
    ((unknown, root),) = point.items()
    forms = [sympy.Rational(root).limit_denominator(1000)]
    if sign(forms[0] - root) != 0 and sympy.count_ops(equation) <= _SHORT_EQUATION:
        with suppress(NotImplementedError):
            forms = sympy.solve(equation, unknown)
    return next(({unknown: form} for form in forms if sign(form - root) == 0), point)


def _newton(equations: list[Expr], unknowns: list[Symbol]) -> list[Point]:
    """The solutions that are reached from a few starts, at which the Jacobian is regular."""
    from scipy.optimize import root  # slow to import

    if len(equations) < len(unknowns):
        return []
    square, random = equations[: len(unknowns)], np.random.default_rng(0)
    functions = [in_floats(equation, unknowns) for equation in square]
    precise = sympy.lambdify(
        unknowns, [e.evalf(2 * NEWTON_DIGITS) for e in square], "mpmath", dummify=True
    )
    reached: list[np.ndarray] = []
    points = []
    for trial in range(_STARTS):
        start = random.normal(size=len(unknowns)) * (1, 3, 10)[trial % 3]
        end = root(lambda z: [f(*z) for f in functions], abs(start) if trial % 2 else start)
        if not end.success or any(np.allclose(end.x, z, atol=DEFAULT_TOL) for z in reached):
            continue
        reached.append(end.x)
        with mpmath.workdps(NEWTON_DIGITS), suppress(ValueError, ZeroDivisionError, TypeError):
            z = mpmath.findroot(precise, end.x.tolist(), solver="mdnewton", maxsteps=20)
            if mpmath.norm(z - mpmath.matrix(end.x.tolist())) < SAME_ROOT * (1 + mpmath.norm(z)):
                values = (Float(value, NEWTON_DIGITS) for value in z)
                points.append(dict(zip(unknowns, values, strict=True)))
    return points

"""The least value of a curved Lagrangian over its variables, as a formula in the multipliers.

The variables are removed one at a time, as by hand. A variable v must appear as aφ(v) + bv. For
φ = v² the square is completed, and b may hold other variables. For any other convex φ, such as eᵛ,
v log v or −√v, the least value comes from φ′(v) = −b/a, or else lies at an end of the domain.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import sympy
from sympy import Expr, Symbol, oo

from svmqp.grading.deadline import Undecided, watched
from svmqp.grading.formulas.claims import StatedRelation, degree, expanded, factors_of
from svmqp.grading.formulas.regions import NO_VALUE, FunctionPiece, is_possible
from svmqp.smooth.algebraic import Domain

_NO_FORMULA = "The dual function of this problem has no formula that can be checked."

_V, _T, _POSITIVE = sympy.Dummy("v", real=True), sympy.Dummy("t"), sympy.Dummy(positive=True)


def infimum(
    L: Expr, x: Sequence[Symbol], signs: Sequence[Expr], where: Sequence[StatedRelation]
) -> Iterator[FunctionPiece]:
    """The pieces, for multipliers that satisfy `where`. Each of `signs`, such as −x, stays ≤ 0."""
    if not is_possible(where):
        return
    if L is sympy.nan:
        raise Undecided(_NO_FORMULA)
    if not (x := [each for each in x if L.has(each)]):
        yield FunctionPiece(L, where)
        return
    v = min(x, key=lambda each: any(sign.has(each) for sign in signs))
    for value, conditions in _over(v, L, x, [sign for sign in signs if sign.has(v)]):
        yield from infimum(expanded(value), x, signs, [*where, *conditions])


def _over(v: Symbol, L: Expr, x: Sequence[Symbol], signs: list[Expr]) -> Iterator[FunctionPiece]:
    factors = factors_of(L, [v])
    c, b = factors.pop(sympy.S.One, sympy.S.Zero), factors.pop(v, sympy.S.Zero)
    phi, a = factors.popitem() if factors else (v**2, sympy.S.Zero)
    is_square = phi == v**2 and not signs
    if factors or a.has(*x) or degree(b, x) > is_square or phi.free_symbols != {v}:
        raise Undecided(_NO_FORMULA)
    flat = StatedRelation(a, "=")
    if is_square:
        slopes = [StatedRelation(each, "=") for each in factors_of(b, x).values()]
        if a != 0:
            yield FunctionPiece(c - b**2 / (4 * a), [StatedRelation(-a, "<")])
        yield FunctionPiece(c, [flat, *slopes])
        yield FunctionPiece(NO_VALUE, [StatedRelation(a, "<")])
        yield from (FunctionPiece(NO_VALUE, [flat, slope.negated()]) for slope in slopes)
        return
    phi = phi.xreplace({v: _V})
    low, high = _interval(phi, [sign.xreplace({v: _V}) for sign in signs])
    inside = low + _POSITIVE if low > -oo else high - _POSITIVE if high < oo else _V
    curvature = sympy.factor(phi.diff(_V, 2).subs(_V, inside))
    if not curvature.is_nonnegative:
        phi, a = -phi, -a
        if not curvature.is_nonpositive:
            raise Undecided(_NO_FORMULA)
    for value, conditions in _conjugate(sympy.S.Zero, low, high):
        yield FunctionPiece(
            c + value.subs(_T, -b), [flat, *(e.replaced({_T: -b}) for e in conditions)]
        )
    for value, conditions in _conjugate(phi, low, high) if a != 0 else ():
        where = [StatedRelation(-a, "<")]  # each condition is linear in t, so it is multiplied by a
        where += [e._replace(formula=expanded(a * e.formula.subs(_T, -b / a))) for e in conditions]
        yield FunctionPiece(value if value.is_infinite else c + a * value.subs(_T, -b / a), where)
    # If a < 0, then L is concave in v. Only the usual case, that of a square, is worked out.
    yield FunctionPiece(
        NO_VALUE if abs(phi.coeff(_V, 2)) == 1 else sympy.nan, [StatedRelation(a, "<")]
    )


def _interval(phi: Expr, signs: list[Expr]) -> tuple[Expr, Expr]:
    """The ends of the interval on which φ has a value and the signs hold."""
    domain = Domain([phi])
    rising = [*domain.nonnegative, *(-sign for sign in signs)]
    if any(degree(expanded(each)) != 1 for each in (*rising, *domain.nonzero)):
        raise Undecided(_NO_FORMULA)
    roots = {each: -each.subs(_V, 0) / each.diff(_V) for each in (*rising, *domain.nonzero)}
    low = max((roots[each] for each in rising if each.diff(_V) > 0), default=-oo)
    high = min((roots[each] for each in rising if each.diff(_V) < 0), default=oo)
    if any(low < roots[each] < high for each in domain.nonzero):
        raise Undecided(_NO_FORMULA)
    return low, high


@lru_cache(maxsize=64)
def _conjugate(phi: Expr, low: Expr, high: Expr) -> list[FunctionPiece]:
    """The least of φ(v) − tv on the interval, as a function of t."""
    slope, found, slopes = phi.diff(_V), [], []
    with watched():
        for end, side in ((low, 1), (high, -1)):
            from_inside = "+" if side > 0 else "-"
            slopes.append(last := sympy.limit(slope, _V, end, from_inside))
            if last.is_finite:
                beyond = StatedRelation(side * (_T - last), "≤")
                rest = sympy.limit(phi - (0 if end.is_finite else last * _V), _V, end, from_inside)
                if end.is_finite:
                    found.append(FunctionPiece(rest - _T * end, [beyond]))
                else:
                    found.append(FunctionPiece(rest, [beyond._replace(sign="=")]))
                    found.append(FunctionPiece(NO_VALUE, [beyond._replace(sign="<")]))
        # A root, as in 4v³ = t, has one formula for t < 0 and another for t > 0.
        zeros = [sympy.S.Zero] * 2 if slopes[0] < 0 < slopes[1] else []
        stretches = pairwise([slopes[0], *zeros, slopes[1]])
        for start, stop in stretches if phi else ():
            found.append(_stationary(phi, low, high, start, stop))
    return found


def _stationary(phi: Expr, low: Expr, high: Expr, start: Expr, stop: Expr) -> FunctionPiece:
    """φ(v) − tv where φ′(v) = t, for t between `start` and `stop`, which have one sign."""
    side, near = sympy.sign(start + stop), min(abs(start), abs(stop))
    t, example = side * _POSITIVE, near + min(abs(stop - start) / 2, 1)
    try:
        roots = [
            *map(
                sympy.expand_complex, sympy.solve(phi.diff(_V) - t, _V, check=False, simplify=False)
            )
        ]
    except NotImplementedError:
        roots = []
    values = [root.subs(_POSITIVE, example).evalf() for root in roots]
    roots = [r for r, v in zip(roots, values, strict=True) if v.is_real and low <= v <= high]
    if len(roots) != 1:
        raise Undecided(_NO_FORMULA)
    value = sympy.expand((phi - t * _V).subs(_V, roots[0])).subs(_POSITIVE, side * _T)
    sign = "<" if side else "="
    bounds = [StatedRelation(e, sign) for e in (start - _T, _T - stop) if not e.has(oo, -oo)]
    return FunctionPiece(value, bounds)

"""Whether some real point satisfies a list of claims, and so whether two formulas ever differ.

A point that is found is a proof. That there is none is proved by a linear program for linear
claims, and by `smooth.semialgebraic` for polynomials, quotients and roots. The rest is `Undecided`.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, product
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr, Symbol

from svmqp.grading.deadline import CLOCK, Undecided, watched
from svmqp.grading.equivalence.arithmetic import EXACT
from svmqp.grading.equivalence.polyhedra import affine_hull, deepest_point
from svmqp.grading.equivalence.program import generic_numbers
from svmqp.grading.formulas.claims import (
    StatedRelation,
    degree,
    expanded,
    formula_of,
    numerator,
    ratio,
    rows_of,
    terms_of,
)
from svmqp.language.arithmetic import symbolic
from svmqp.smooth.algebraic import Domain, Polynomials, Transcendental
from svmqp.smooth.polynomials import varieties
from svmqp.smooth.semialgebraic import Unproved, samples

# Where a formula has no value, a dual function is infinite.
NO_VALUE = sympy.S.NegativeInfinity


class FunctionPiece(NamedTuple):
    """A function is `value` where all the `conditions` hold."""

    value: Expr
    conditions: Sequence[StatedRelation] = ()


def pieces(
    cases: Sequence[FunctionPiece], within: Sequence[FunctionPiece] = (FunctionPiece(NO_VALUE),)
) -> list[FunctionPiece]:
    """A formula whose first fitting case counts, as pieces that do not overlap and have no corners.

    A piece has `NO_VALUE` where no case fits, or where a root or a logarithm has none. An edge
    where the formula reads 0/0 or 0 log 0 belongs to no piece, unless `within` has only that edge.
    """
    found: list[FunctionPiece] = []
    left: list[list[StatedRelation]] = [[]]
    edges: list[StatedRelation] = []
    for formula, stated in cases:
        conditions = [*chain(*_domain(claim.formula for claim in stated)), *stated]
        for before in left:
            for value, where in _without_corners(formula, [*before, *conditions]):
                inside, own = _domain([value])
                found += [
                    FunctionPiece(NO_VALUE, [*where, *outside]) for outside in _complement(inside)
                ]
                where = [*where, *inside]
                is_real = not value.has(sympy.nan, sympy.zoo, sympy.I, sympy.oo, NO_VALUE)
                parts = (is_possible([*each.conditions, *where, *own]) for each in within)
                if is_real and (not own or any(parts)):
                    found.append(FunctionPiece(value, [*where, *own]))
                    edges += own
                else:
                    found.append(FunctionPiece(NO_VALUE, where))
        left = [a + b for a, b in product(left, _complement(conditions))]
    return found + [each for before in left for each in _without_corners(NO_VALUE, before + edges)]


def differences(
    ours: Sequence[FunctionPiece], theirs: Sequence[FunctionPiece]
) -> Iterator[tuple[FunctionPiece, FunctionPiece]]:
    """Each two pieces that have different values at some point of both."""
    for mine, yours in product(ours, theirs):
        where = [*mine.conditions, *yours.conditions]
        if not (mine.value.is_infinite or yours.value.is_infinite):
            where.append(StatedRelation(expanded(mine.value - yours.value), "≠"))
        if mine.value != yours.value and is_possible(where):
            yield mine, yours


def is_zero(formula: Expr) -> bool:
    """Whether it is 0 wherever it has a value."""
    if _is_rational(formula := numerator(expanded(formula))):
        return formula == 0
    defined = [each for each in pieces([FunctionPiece(formula)]) if each.value != NO_VALUE]
    return bool(defined) and not any(differences([FunctionPiece(sympy.S.Zero)], defined))


def is_possible(claims: Sequence[StatedRelation]) -> bool:
    """Whether some real point satisfies all the claims."""
    CLOCK.check()
    claims = [each for claim in claims for each in _without_slack(claim)]
    x = sorted({s for claim in claims for s in claim.formula.free_symbols}, key=str)
    is_linear = [
        c.sign != "≠" and degree(c.formula) <= 1 and _is_rational(c.formula) for c in claims
    ]
    linear = [claim for claim, fits in zip(claims, is_linear, strict=True) if fits]
    sides = [s * c.formula for c in linear for s in ((1, -1) if c.sign == "=" else (1,))]
    rows = rows_of(sides, x)
    if (T := affine_hull(EXACT, rows)) is None:
        return False
    # From here on the linear claims have an interior, in the coordinates t.
    number, t = symbolic().number, sympy.symbols(f"t:{T.shape[1] - 1}", cls=sympy.Dummy)
    plane = [formula_of(row, [*t, 1]) for row in T]
    claims = [claim.replaced(dict(zip(x, plane, strict=False))) for claim in claims]
    if not all(claim.holds() for claim in claims if not claim.formula.free_symbols):
        return False
    claims = [claim for claim in claims if claim.formula.free_symbols]
    centre = deepest_point(EXACT, EXACT.product(rows, T))[1]
    with watched():
        for seed, size in enumerate((1, 10**2, 10**4, 10**9, 10, 1, 1, 1)):
            near = centre + generic_numbers(EXACT, len(t), seed) / size
            point = dict(zip(t, map(number, near), strict=True))
            if all(c._replace(formula=c.formula.xreplace(point)).holds() for c in claims):
                return True
        if any(claim.sign in "<≠" and _cancels(claim.formula) for claim in claims):
            return False
        if any(_contradict(*pair) for pair in combinations(claims, 2)):
            return False
        factored = ((claim, _by_factors(claim)) for claim in claims if degree(claim.formula) > 1)
        claim, options = next(((c, options) for c, options in factored if options), (None, None))
        if options is None:
            return _has_real_point(claims, t)
    others = [each for each in claims if each is not claim]
    return any(is_possible(others + option) for option in options)


def _contradict(one: StatedRelation, other: StatedRelation) -> bool:
    """Whether they ask for different signs of one formula."""
    if not (factor := ratio(one.formula, other.formula)):
        return False
    signs = {"<": {-1}, "≤": {-1, 0}, "=": {0}, "≠": {-1, 1}}
    return not signs[one.sign] & {each if factor > 0 else -each for each in signs[other.sign]}


def _by_factors(claim: StatedRelation) -> list[list[StatedRelation]]:
    """A claim about a product or a quotient, as cases for the signs of its factors."""
    top, bottom = map(expanded, sympy.together(claim.formula).as_numer_denom())
    if not (_is_rational(top) and _is_rational(bottom)):
        return []
    if bottom.free_symbols:
        turned, sign = expanded(-bottom), claim.sign
        return [
            [StatedRelation(turned, "<"), StatedRelation(top, sign)],
            [StatedRelation(bottom, "<"), StatedRelation(expanded(-top), sign)],
        ]
    p = min((each for each, _ in sympy.factor_list(top)[1]), key=degree)
    if not (rest := expanded(sympy.cancel(claim.formula / p))).free_symbols:
        return []
    options = [
        [StatedRelation(expanded(-side * p), "<"), claim._replace(formula=expanded(side * rest))]
        for side in (1, -1)
    ]
    return options + ([[StatedRelation(p, "=")]] if claim.sign in "=≤" else [])


def _has_real_point(claims: Sequence[StatedRelation], t: Sequence[Symbol]) -> bool:
    """The claims as polynomials, where p ≠ 0 is wp = 1 for a new unknown w."""
    lifted, w = Polynomials(), sympy.Dummy()
    try:
        found = [(lifted(claim.formula), claim.sign) for claim in claims]
        equations = [p for p, sign in found if sign == "="] + lifted.equations
        equations.append(w * sympy.Mul(*(p for p, sign in found if sign in "<≠")) - 1)
        signs = [-p for p, sign in found if sign in "<≤"] + lifted.conditions
        parts = varieties(equations, [w, *lifted.meanings, *t])
        return any(True for part in parts for _ in samples(part, signs))
    except (Transcendental, Unproved):
        raise Undecided("It could not be compared with the right formula.") from None


def _cancels(formula: Expr) -> bool:
    """Whether the rules for quotients, logarithms and powers make it 0."""
    if _is_rational(formula := numerator(formula)):
        return formula == 0
    if formula.has(sympy.I):
        return False
    opened = formula.replace(sympy.log, lambda u: sympy.log(sympy.factor(u)))
    # Both sides are real, so each logarithm may be taken of an absolute value.
    opened = sympy.expand(sympy.expand_log(opened, force=True, factor=True))
    opened = opened.replace(
        sympy.log, lambda u: sympy.log(-u if u.could_extract_minus_sign() else u)
    )
    return numerator(sympy.expand(opened).subs(sympy.I, 0)) == 0


def _is_rational(formula: Expr) -> bool:
    """Whether an expanded formula is a polynomial whose numbers are fractions."""
    factors = (factor for term in terms_of(formula) for factor in sympy.Mul.make_args(term))
    return degree(formula) < np.inf and all(each == 1 or each.free_symbols for each in factors)


def _without_slack(claim: StatedRelation) -> list[StatedRelation]:
    if not claim.slack or claim.sign in "<≠":
        return [claim]
    sides, slack = (1, -1) if claim.sign == "=" else (1,), symbolic().number(float(claim.slack))
    return [StatedRelation(expanded(side * claim.formula - slack), "≤") for side in sides]


def _domain(formulas: Iterable[Expr]) -> tuple[list[StatedRelation], list[StatedRelation]]:
    """What must be ≥ 0 for the formulas to have values, and what must not be 0."""
    domain = Domain(formulas)
    inside = [StatedRelation(expanded(-each), "≤") for each in domain.nonnegative]
    return inside, [StatedRelation(expanded(each), "≠") for each in domain.nonzero]


def _complement(claims: Sequence[StatedRelation]) -> list[list[StatedRelation]]:
    """The ways in which the claims can fail, by the first one that does."""
    return [[*claims[:k], claim.negated()] for k, claim in enumerate(claims)]


def _without_corners(value: Expr, conditions: list[StatedRelation]) -> Iterator[FunctionPiece]:
    CLOCK.check()
    kinds = (sympy.Abs, sympy.Max, sympy.Min, sympy.sign)
    formulas = (value, *(claim.formula for claim in conditions))
    corners = [each for formula in formulas for each in formula.atoms(*kinds)]
    if not corners:
        yield FunctionPiece(value, conditions)
        return
    corner = min(corners, key=sympy.default_sort_key)
    first, *others = corner.args
    if isinstance(corner, sympy.sign):
        options = [(-1, first, "<"), (0, first, "="), (1, -first, "<")]
    else:
        rest = corner.func(*others) if others else -first
        gap = first - rest if isinstance(corner, sympy.Min) else rest - first
        options = [(first, gap, "≤"), (rest, -gap, "<")]
    for choice, formula, sign in options:
        put = {corner: sympy.S(choice)}
        where = [claim.replaced(put) for claim in (*conditions, StatedRelation(formula, sign))]
        yield from _without_corners(expanded(value.xreplace(put)), where)

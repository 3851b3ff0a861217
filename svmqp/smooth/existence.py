"""A proof that an optimum exists, by Weierstrass's theorem, or that no point is feasible.

A continuous function has a minimum on a closed, bounded set that is not empty. That set may be the
feasible set, or its part where the cost is at most some value that it reaches. Rows with exp or log
are left out, which can only make the set larger. Three tests follow, the cheapest first.
In one variable, limits can show it for any function.
"""

from contextlib import suppress
from fractions import Fraction

import numpy as np
import sympy
from sympy import Expr, Poly, Symbol

from svmqp.exact.clock import Clock
from svmqp.exact.kkt_point import feasible_point
from svmqp.smooth.algebraic import Domain, Polynomials, Transcendental
from svmqp.smooth.equations import real_solutions
from svmqp.smooth.numbers import decimal, in_floats, sign
from svmqp.smooth.polynomials import varieties
from svmqp.smooth.problem import SmoothProblem
from svmqp.smooth.semialgebraic import Unproved, is_bounded, is_empty

_TRIAL_POINTS = 4000
_FAR = (10**3, 10**6)

# Polynomials that are 0, polynomials that are ≥ 0, and their unknowns.
PolynomialSet = tuple[list[Expr], list[Expr], list[Symbol]]


def why_an_optimum_exists(problem: SmoothProblem, cost: Expr) -> str | None:
    """The reason in words, or None if there is no proof. Some feasible point has this `cost`."""
    if _finds_lower_cost(problem, cost):
        return None  # the question matters only if no point is better
    ceiling = sympy.floor(decimal(cost) * 8 + 2) / 8
    whole, better = _polynomial_set(problem), _polynomial_set(problem, ceiling)
    for test in (_has_no_ray, _has_no_asymptote, _has_no_far_point):
        with suppress(Unproved):
            if whole is not None and test(*whole):
                return "the feasible set is closed and bounded"
        with suppress(Unproved):
            if better is not None and test(*better):
                if test is _has_no_far_point or better[2] != [*problem.variables]:
                    return "the feasible points that are at least as good are a closed, bounded set"
                change = "grows" if problem.sense == "min" else "falls"
                return f"the objective {change} in every feasible direction"
    if len(problem.variables) == 1 and _is_worse_at_the_ends(problem, cost):
        return "the objective is worse towards each open end of the feasible set"
    return None


def is_infeasible(problem: SmoothProblem) -> bool:
    """Whether it is proved that no point satisfies the constraints."""
    with suppress(Unproved):
        return (described := _polynomial_set(problem)) is not None and is_empty(*described)
    return False


def _polynomial_set(problem: SmoothProblem, ceiling: Expr | None = None) -> PolynomialSet | None:
    """A closed set in more unknowns that holds every feasible point with cost ≤ `ceiling`."""
    lifted = Polynomials(encloses_numbers=True)
    equations: list[Expr] = []
    conditions: list[Expr] = []
    for row in problem.constraints:
        with suppress(Transcendental):
            (equations if row.is_equality else conditions).append(lifted(-row.excess))
    try:
        if ceiling is not None:
            conditions.append(lifted(ceiling - problem.cost))
        lifted.restrict(Domain(problem.functions))
    except Transcendental:
        return None
    unknowns = [*lifted.meanings, *problem.variables]
    return [*equations, *lifted.equations], [*conditions, *lifted.conditions], unknowns


def _has_no_ray(equations: list[Expr], conditions: list[Expr], unknowns: list[Symbol]) -> bool:
    """Whether the linear and convex quadratic rows alone leave no direction d to go on for ever."""
    rows = []  # each must have row·d ≤ 0
    for condition in [*conditions, *equations, *(-equation for equation in equations)]:
        excess = Poly(-condition, *unknowns)
        if excess.total_degree() <= 2:
            H = sympy.hessian(excess.as_expr(), unknowns)
            if H.is_zero_matrix or H.is_positive_semidefinite:
                rows += [[excess.coeff_monomial(v) for v in unknowns], *H.tolist(), *(-H).tolist()]
    G = np.array([[Fraction(a.p, a.q) for a in row] for row in rows if any(row)], dtype=object)
    G, unit = G.reshape(-1, len(unknowns)), np.eye(len(unknowns), dtype=object)
    zero, clock = np.zeros(len(G), dtype=object), Clock(np.inf)
    rays = ((A, np.array([side], dtype=object)) for A in unit[:, None] for side in (1, -1))
    return all(feasible_point(G, zero, A, k, clock) is None for A, k in rays)


def _has_no_asymptote(
    equations: list[Expr], conditions: list[Expr], unknowns: list[Symbol]
) -> bool:
    """Whether no direction satisfies the rows' terms of highest degree, which decide far away."""

    def leading(formula: Expr) -> Expr:
        polynomial = Poly(formula, *unknowns)
        terms = {m: a for m, a in polynomial.terms() if sum(m) == polynomial.total_degree()}
        return Poly.from_dict(terms, *unknowns).as_expr()

    zeros, signs = [*map(leading, equations)], [*map(leading, conditions)]
    # The first entry of the direction that is not 0 is scaled to ±1.
    return all(
        is_empty([*zeros, *unknowns[:i], unknown - side], signs, unknowns)
        for i, unknown in enumerate(unknowns)
        for side in (1, -1)
    )


def _has_no_far_point(
    equations: list[Expr], conditions: list[Expr], unknowns: list[Symbol]
) -> bool:
    return all(is_bounded(part, conditions) for part in varieties(equations, unknowns))


def _is_worse_at_the_ends(problem: SmoothProblem, cost: Expr) -> bool:
    """In one variable: whether the limits at ±∞ and at each gap of the domain are above `cost`."""
    (x,), domain, t = problem.variables, Domain(problem.functions), sympy.Dummy(positive=True)
    ways = [t, -t]  # x as t → ∞
    for gap in (real_solutions([formula], [x]) for formula in domain.nonzero):
        if gap.continua or not gap.complete:
            return False
        ways += [point[x] + side / t for point in gap.points for side in (1, -1)]

    def ends_positive(formula: Expr, way: Expr) -> bool:
        """SymPy's limit counts only if a value far along the way agrees with it."""
        along = formula.xreplace({x: way})
        with suppress(NotImplementedError, ValueError, TypeError, sympy.PoleError):
            limit = sympy.limit(along * t if problem.degree(formula) <= 1 else along, t, sympy.oo)
            is_positive = limit == sympy.oo or (limit.is_comparable and sign(limit) == 1)
            return is_positive and any(sign(along, {t: sympy.Integer(far)}) == 1 for far in _FAR)
        return False

    positive = [*(-f for f in domain.nonnegative), *(row.excess for row in problem.constraints)]
    return all(any(ends_positive(f, way) for f in (*positive, problem.cost - cost)) for way in ways)


def _finds_lower_cost(problem: SmoothProblem, cost: Expr) -> bool:
    """Whether a few random points show that the long proofs would be in vain."""
    if problem.equalities:
        return False
    random = np.random.default_rng(0)
    shape = (len(problem.variables), _TRIAL_POINTS)
    points = random.normal(size=shape) * 10 ** random.uniform(-1, 3, _TRIAL_POINTS)
    least = float(decimal(cost))
    is_better = in_floats(problem.cost, problem.variables)(*points) < least - 1 - abs(least)
    for row in problem.inequalities:
        is_better &= in_floats(row.excess, problem.variables)(*points) < 0
    return bool(is_better.any())

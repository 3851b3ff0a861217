"""A proof that a function is convex: every principal minor of its Hessian is ≥ 0.

It is enough to show that on the polyhedron of the linear rows, and along the directions that the
linear equalities allow. Where no proof is found the answer is False, though it may be convex.
"""

from itertools import combinations

import sympy
from sympy import Dummy, Expr, Poly

from svmqp.smooth.algebraic import Domain, over_the_reals
from svmqp.smooth.numbers import sign
from svmqp.smooth.problem import SmoothProblem


class Convexity:
    """Tests on the points that satisfy the linear rows of `problem`, and lie in its domain."""

    def __init__(self, problem: SmoothProblem) -> None:
        self.problem, domain = problem, Domain(problem.functions)
        linear = [row for row in problem.constraints if problem.degree(row.excess) <= 1]
        normals = [problem.gradient(row.excess) for row in linear if row.is_equality]
        zero = [0] * len(problem.variables)
        self.directions = sympy.Matrix([zero, *normals]).nullspace()
        self.nonnegative = [-row.excess for row in linear if not row.is_equality]
        self.has_convex_domain = True
        for argument in domain.nonnegative:  # the inner ones come first
            if not _is_sum_of_squares(argument):
                self.has_convex_domain &= self.is_convex(-argument)
                self.nonnegative.append(argument)
        for denominator in domain.nonzero:
            # Its zeros must lie on the boundary, and not cut the domain in two or puncture it.
            sides = (side * denominator for side in (1, -1))
            is_edge = any(self.is_nonnegative(s) and self.is_convex(-s) for s in sides)
            self.has_convex_domain &= is_edge

    def holds_for_the_problem(self) -> bool:
        """Whether the cost and the inequalities are convex, and the equalities linear."""
        problem = self.problem
        if any(problem.degree(row.excess) > 1 for row in problem.equalities):
            return False
        return all(map(self.is_convex, [problem.cost, *(r.excess for r in problem.inequalities)]))

    def is_convex(self, function: Expr, strictly: bool = False) -> bool:
        """Whether it is proved convex. `strictly` asks for a definite Hessian."""
        if not self.has_convex_domain:
            return False
        terms = sympy.Add.make_args(function)
        is_long = len(terms) > 1 and self.problem.degree(function) > 2
        if is_long and not strictly and all(map(self.is_convex, terms)):
            return True
        weight, rest = function.as_independent(*self.problem.variables, as_Add=False)
        if rest.is_Pow and rest.exp == sympy.S.Half and _is_sum_of_squares(rest.base):
            return not strictly and sign(weight) == 1  # a norm
        radicands = Domain([function]).radicands
        if any(radicand not in self.nonnegative for radicand in radicands):
            return False  # it may have a corner, which the Hessian does not see
        if not self.directions:
            return True
        Z = sympy.Matrix.hstack(*self.directions)
        H = sympy.hessian(function, self.problem.variables)
        return self._is_semidefinite(H, strictly) or (
            Z.cols < Z.rows and self._is_semidefinite(Z.T * H * Z, strictly)
        )

    def _is_semidefinite(self, H: sympy.Matrix, strictly: bool) -> bool:
        sets = (s for k in range(H.rows) for s in combinations(range(H.rows), k + 1))
        return all(self.is_nonnegative(H[s, s].det(method="berkowitz"), strictly) for s in sets)

    def is_nonnegative(self, formula: Expr, strictly: bool = False) -> bool:
        """Whether each factor has a known sign, and their product is ≥ 0."""
        if formula.is_number:
            return sign(formula) in ((1,) if strictly else (0, 1))
        product = 1
        for factor in sympy.Mul.make_args(sympy.factor(formula)):
            base, power = factor.as_base_exp()
            if factor.is_number:
                product *= sign(factor) or 0
            elif strictly and not power.is_negative and not over_the_reals(factor).is_positive:
                return False
            elif power.is_odd:
                sides = [side for side in (1, -1) if self._is_known(side * base)]
                if not sides:
                    return False
                product *= sides[0]
        return product > 0 or (product == 0 and not strictly)

    def _is_known(self, formula: Expr) -> bool:
        """Whether it is ≥ 0 by its form, or by one of the known inequalities."""
        if over_the_reals(formula).is_nonnegative or _is_sum_of_squares(formula):
            return True
        shifts = {}
        for known in self.nonnegative:
            if (ratio := sympy.cancel(formula / known)).is_number:
                return sign(ratio) == 1
            if len(known.free_symbols) == 1 and self.problem.degree(known) == 1:
                (x,) = known.free_symbols
                slope = known.diff(x)
                shifts[x] = (Dummy(nonnegative=True) - (known - slope * x)) / slope
        free = {x: Dummy(real=True) for x in formula.free_symbols}
        return bool(sympy.expand(formula.xreplace(free | shifts)).is_nonnegative)


def _is_sum_of_squares(formula: Expr) -> bool:
    """Whether it is a quadratic that is never negative."""
    symbols = sorted(formula.free_symbols, key=str)
    polynomial: Poly | None = formula.as_poly(*symbols) if symbols else None
    if polynomial is None or not polynomial.domain.is_Numerical:
        return False
    if polynomial.total_degree() != 2:
        return False
    one = Dummy()
    form = sympy.hessian(polynomial.homogenize(one).as_expr(), [*symbols, one])
    return bool(form.is_positive_semidefinite)

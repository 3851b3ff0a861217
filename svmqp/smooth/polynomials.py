"""Every real solution of polynomial equations with rational coefficients.

A Gröbner basis shows whether the solutions are finitely many. If they are, some linear form t
separates them, every unknown is a polynomial in t, and t is a root of one polynomial. Its real
roots are isolated exactly, so none is lost. If they are not, the set is split into varieties that
each have one dimension, for `semialgebraic` to look into.

Cox, Little and O'Shea, "Ideals, Varieties, and Algorithms"; Gianni, Trager and Zacharias (1988),
"Gröbner bases and primary decomposition of polynomial ideals".
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, count

import sympy
from sympy import QQ, Dummy, Expr, GroebnerBasis, Poly, Symbol
from sympy.polys.matrices import DomainMatrix
from sympy.polys.polyerrors import BasePolynomialError

from svmqp.smooth.numbers import decimal
from svmqp.smooth.problem import Point

_T = Symbol("x")


@dataclass(frozen=True)
class Variety:
    """The complex solutions of `basis`. Every part of them has the same `dimension`."""

    basis: GroebnerBasis
    dimension: int

    @property
    def equations(self) -> list[Expr]:
        """Polynomials that are 0 on it."""
        return list(self.basis.exprs)

    @property
    def unknowns(self) -> tuple[Symbol, ...]:
        """The coordinates of its space."""
        return self.basis.gens

    def satisfies(self, equation: Expr) -> bool:
        """Whether this polynomial is a combination of its equations."""
        try:
            return bool(self.basis.contains(Poly(equation, *self.unknowns, domain=QQ).as_expr()))
        except BasePolynomialError:  # it has a root or an irrational number
            return False

    def fixes(self, last: Sequence[Symbol]) -> bool:
        """Whether the `last` unknowns take finitely many values on it."""
        alone = [term.free_symbols for term in _leading_terms(self.basis)]
        return all({symbol} in alone for symbol in last)

    @cached_property
    def solved(self) -> dict[Symbol, Expr]:
        """The unknowns that its equations give as polynomials in the others."""
        pairs = zip(_leading_terms(self.basis), self.basis.polys, strict=True)
        return {term: term - p.monic().as_expr() for term, p in pairs if term.is_Symbol}

    @cached_property
    def real_points(self) -> list[Point]:
        """All its real points, if the dimension is 0."""
        if len(self.solved) == len(self.unknowns):
            return [self.solved]
        return _real_points(self.basis)


def varieties(equations: Iterable[Expr], unknowns: Sequence[Symbol]) -> list[Variety]:
    """Varieties whose union is the set of all complex solutions."""
    return _varieties(frozenset(equations), tuple(unknowns))


def real_roots(polynomial: Poly) -> list[Expr]:
    """The different real roots. They are written with radicals where those are short."""
    roots = []
    for factor, _ in Poly(polynomial.all_coeffs(), _T).factor_list()[1]:
        coefficients = factor.all_coeffs()
        if factor.degree() == 1:
            roots.append(-coefficients[1] / coefficients[0])
        elif factor.degree() == 4 and not any(coefficients[1::2]):
            squares = [s for s in Poly(coefficients[::2], _T).real_roots() if decimal(s) > 0]
            roots += [side * sympy.sqrtdenest(sympy.sqrt(s)) for s in squares for side in (-1, 1)]
        else:
            roots += factor.real_roots()
    return roots


@lru_cache(maxsize=2048)
def _varieties(equations: frozenset[Expr], unknowns: tuple[Symbol, ...]) -> list[Variety]:
    basis = _groebner(sorted(equations, key=sympy.default_sort_key), unknowns, "grevlex")
    if basis.exprs == [1]:
        return []
    if not (free := _free_unknowns(basis)):
        return [Variety(basis, 0)]
    basis = _groebner(basis.exprs, unknowns, "lex")
    for polynomial in basis.polys:
        factors = polynomial.factor_list()[1]
        if len(factors) > 1 or factors[0][1] > 1:
            return _union([[*basis.exprs, factor.as_expr()] for factor, _ in factors], unknowns)

    # Parts of a lower dimension lie where a leading coefficient, in the free unknowns, is 0.
    bound = [symbol for symbol in unknowns if symbol not in free]
    ordered = _groebner(basis.exprs, [*bound, *free], "lex")
    leading = {Poly(equation, *bound).LC() for equation in ordered.exprs}
    if factors := {factor for each in leading for factor, _ in sympy.factor_list(each)[1]}:
        inverse = Dummy()
        elsewhere = [*basis.exprs, inverse * sympy.Mul(*factors) - 1]
        saturated = _groebner(elsewhere, [inverse, *unknowns], "lex").exprs
        main = [equation for equation in saturated if not equation.has(inverse)]
        if not all(map(basis.contains, main)):
            rest = [[*basis.exprs, f] for f in sorted(factors, key=sympy.default_sort_key)]
            return _union([main, *rest], unknowns)
    return [Variety(basis, len(free))]


def _union(systems: list[list[Expr]], unknowns: Sequence[Symbol]) -> list[Variety]:
    """The varieties of all these systems, without those that lie inside another."""
    found = [variety for system in systems for variety in varieties(system, unknowns)]
    kept: list[Variety] = []
    for variety in sorted(found, key=lambda each: -each.dimension):
        if not any(all(map(variety.satisfies, other.equations)) for other in kept):
            kept.append(variety)
    return kept


def _groebner(equations: Iterable[Expr], unknowns: Sequence[Symbol], order: str) -> GroebnerBasis:
    polynomials = [Poly(equation, *unknowns, domain=QQ) for equation in equations]
    return sympy.groebner([p for p in polynomials if p], *unknowns, order=order, domain=QQ)


def _leading_terms(basis: GroebnerBasis) -> list[Expr]:
    return [polynomial.LM(order=basis.order).as_expr() for polynomial in basis.polys]


def _free_unknowns(basis: GroebnerBasis) -> tuple[Symbol, ...]:
    """A largest set of unknowns that no equation ties together. Its size is the dimension."""
    terms = [term.free_symbols for term in _leading_terms(basis)]
    open_ones = [symbol for symbol in reversed(basis.gens) if {symbol} not in terms]
    sets = (s for size in range(len(open_ones), -1, -1) for s in combinations(open_ones, size))
    return next(s for s in sets if not any(term <= set(s) for term in terms))[::-1]


def _real_points(basis: GroebnerBasis) -> list[Point]:
    products = _multiplication_matrices(basis)
    size = products[0].shape[0]
    one = DomainMatrix.eye(size, QQ).to_dense()[:, :1]
    for attempt, t in enumerate(_linear_forms(products)):
        powers = [one]
        for _ in range(size):
            powers.append(t * powers[-1])
        reduced, pivots = DomainMatrix.hstack(*powers, *(M * one for M in products)).rref()
        if pivots == tuple(range(size)):
            break
        if attempt == 1:  # with a multiple solution no form will do, so make each one simple
            pairs = zip(products, basis.gens, strict=True)
            simple = [Poly(M.charpoly(), v, domain=QQ).sqf_part().as_expr() for M, v in pairs]
            if not all(map(basis.contains, simple)):
                return _real_points(_groebner([*basis.exprs, *simple], basis.gens, "grevlex"))
    last, *coordinates = (
        Poly(c[::-1], _T, domain=QQ) for c in reduced.transpose().to_list()[size:]
    )
    if not (roots := real_roots(Poly(_T**size, _T) - last)):
        return []
    columns = []
    for coordinate, M in zip(coordinates, products, strict=True):
        # The eigenvalues of M are the values of this unknown, in their simplest form.
        values = real_roots(Poly(M.charpoly(), _T, domain=QQ))
        columns.append([_nearest(values, coordinate, root) for root in roots])
    return [dict(zip(basis.gens, row, strict=True)) for row in zip(*columns, strict=True)]


def _multiplication_matrices(basis: GroebnerBasis) -> list[DomainMatrix]:
    """How each unknown multiplies the remainders of division by the basis. The first is 1."""
    ring, *unknowns = sympy.ring(basis.gens, QQ, basis.order)
    divisors = [ring.from_dict(polynomial.as_dict(native=True)) for polynomial in basis.polys]
    monomials, products = [ring.zero_monom], []
    for monomial in monomials:  # the list grows until it holds every remainder's terms
        products.append([v.mul_monom(monomial).rem(divisors) for v in unknowns])
        monomials += sorted({term for p in products[-1] for term in p} - set(monomials))
    shape = (len(monomials), len(monomials))
    return [
        DomainMatrix([[p.get(term, QQ.zero) for p in column] for term in monomials], shape, QQ)
        for column in zip(*products, strict=True)
    ]


def _linear_forms(products: list[DomainMatrix]) -> Iterator[DomainMatrix]:
    """The last unknown, and then the sums Σ kⁱxᵢ. All but finitely many separate the points."""
    yield products[-1]
    for k in count(2):
        form = products[0]
        for M in products[1:]:
            form = form * QQ(k) + M
        yield form


def _nearest(values: list[Expr], coordinate: Poly, root: Expr) -> Expr:
    """Which of the `values` the polynomial has at this root."""
    if len(values) == 1:
        return values[0]
    digits = 50
    while True:
        t, found, terms = decimal(root, digits), sympy.S.Zero, sympy.S.Zero
        for coefficient in coordinate.all_coeffs():
            found, terms = found * t + coefficient, terms * abs(t) + abs(coefficient)
        error = (terms + abs(found)) / sympy.Integer(10) ** (digits - 10)
        near = [value for value in values if abs(decimal(value, digits) - found) <= error]
        if len(near) == 1:
            return near[0]
        digits *= 3

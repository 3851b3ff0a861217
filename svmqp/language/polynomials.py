"""Sums and products of expressions, up to degree 2, which keep the letters of the data."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from svmqp.language import formulas
from svmqp.language.derived import derived
from svmqp.language.expressions import ONE, Expression, Term
from svmqp.language.mistakes import TextError
from svmqp.language.printing import to_text
from svmqp.language.symbols import Coefficient, Factor, ones


class NotQuadratic(TextError):
    """The text is a valid problem, but no convex QP."""


class TermByTerm(Exception):
    """A formula in an index cannot be written for all its values at once."""


class Bilinear(NamedTuple):
    """`weight` ∘ `left` ∘ `right`, entry by entry. In a scalar, the entries are added up."""

    weight: Coefficient
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Quadratic:
    """A scalar or a vector whose entries have the degree 2 at most. A row `is_transposed`."""

    affine: Expression
    products: tuple[Bilinear, ...] = ()
    is_transposed: bool = False

    @property
    def size(self) -> int | None:
        """Its length, or None for a scalar."""
        return self.affine.size

    @property
    def is_constant(self) -> bool:
        """Whether it has no unknown."""
        return not self.products and not any(term.variable for term in self.affine.terms)

    def spread(self, size: int | None) -> "Quadratic":
        """A scalar repeated for each entry."""
        if size is None or self.size is not None:
            return self
        if any(each.left.size for each in self.products):
            raise TermByTerm
        products = (
            Bilinear(
                W, left.spread(size), left.spread(size) if right is left else right.spread(size)
            )
            for W, left, right in self.products
        )
        return Quadratic(self.affine.spread(size), tuple(products))

    def scaled(self, factor: Coefficient) -> "Quadratic":
        """This times a number, or times a diagonal."""
        products = (each._replace(weight=factor.times(each.weight)) for each in self.products)
        return replace(self, affine=self.affine.after(factor, self.size), products=tuple(products))

    def total(self) -> "Quadratic":
        """The sum of the entries."""
        if self.size is None:
            return self
        return Quadratic(self.affine.after(ones(self.size).T, None), self.products)


def number(value: Fraction | int) -> Quadratic:
    """A constant."""
    return Quadratic(Expression((Term(Coefficient(Fraction(value))),) if value else (), None))


def add(parts: Iterable[Quadratic]) -> Quadratic:
    """The sum, with like terms collected. A scalar is added to each entry."""
    parts = list(parts)
    size = next((part.size for part in parts if part.size), None)
    spread = [part.spread(size) for part in parts]
    terms = collected(term for part in spread for term in part.affine.terms)
    products = tuple(each for part in spread for each in part.products)
    return Quadratic(Expression(terms, size), products, any(p.is_transposed for p in parts))


def collected(terms: Iterable[Term]) -> tuple[Term, ...]:
    """2x + 3x as 5x, and x − x as nothing."""
    found: dict[object, Term] = {}
    for M, v in terms:
        key = M.scalars, M.factors, v and v.name
        before = found[key].coefficient.number if key in found else 0
        found[key] = Term(Coefficient(before + M.number, M.scalars, M.factors), v)
    return tuple(term for term in found.values() if term.coefficient.number)


def multiply(left: Quadratic, right: Quadratic) -> Quadratic:
    """The product, entry by entry."""
    size, is_transposed = left.size or right.size, left.is_transposed or right.is_transposed
    if right.is_constant and not left.is_constant:
        left, right = right, left
    if left.is_constant:
        factors = diagonals(left.affine)
        product = add(
            right.spread(size).scaled(each) for each in factors or [Coefficient(Fraction(0))]
        )
    elif left.products or right.products:
        raise NotQuadratic("This has a degree above 2, so the problem is not a QP.")
    else:
        first = left.affine.spread(size)
        is_square = left.affine.terms == right.affine.terms
        second = first if is_square else right.affine.spread(size)
        product = Quadratic(Expression((), size), (Bilinear(ONE, first, second),))
    return replace(product, is_transposed=is_transposed)


def diagonals(constant: Expression) -> list[Coefficient]:
    """Each term of a constant, as the matrix that multiplies by it entry by entry."""
    found = []
    for M, _ in constant.terms:
        is_entrywise = all(len(f.symbol.shape) == 1 and not f.transposed for f in M.factors)
        if M.factors and not is_entrywise:  # such as Xᵀt or cᵀt
            alone = Expression((Term(M),), constant.size)
            text, shape = (
                f"({to_text(formulas.expression(alone))})",
                (alone.size,) if alone.size else (),
            )
            M = Coefficient.of(derived(text, shape, partial(alone.value, {}), M.symbols()))
        laid = (Factor(f.symbol, False, True, f.inverted) for f in M.factors if not f.is_ones)
        found.append(replace(M, factors=tuple(laid)))
    return found

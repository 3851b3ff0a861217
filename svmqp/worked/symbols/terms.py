"""The expressions of a formulation as syntax trees, in the form that a book prints.

A problem about points gets sums over them, as in Σᵢαᵢyᵢxᵢ. Any other keeps its matrices. A term is
a chain of factors, which is read from the left: each factor says which index the rest carries.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from svmqp.language import tree
from svmqp.language.blocks import Block
from svmqp.language.expressions import Expression, Objective, Relation, Square, Term
from svmqp.language.symbols import Coefficient, Factor, ones
from svmqp.language.tree import Comparison, Name, Negative, Node, Quotient, Times, Transpose
from svmqp.problems.points import Points
from svmqp.problems.problem import Problem
from svmqp.worked.page import trees
from svmqp.worked.page.trees import FLIPPED, ONE, letter, product, squared

WHOLE = ""  # the index of a scalar, and of a vector that is written as one letter


class Product(NamedTuple):
    """number × above/below × Σ over the indices `sums` of the `body`."""

    number: Fraction = Fraction(1)
    above: tuple[Node, ...] = ()
    below: tuple[Node, ...] = ()
    sums: str = ""
    body: tuple[Node, ...] = ()

    def __neg__(self) -> "Product":
        return self._replace(number=-self.number)

    def times(self, other: "Product") -> "Product":
        """This, and then the other."""
        rest = (mine + theirs for mine, theirs in zip(self[1:], other[1:], strict=True))  # type: ignore[operator]
        return Product(self.number * other.number, *rest)

    def size(self) -> Node:
        """The product without its sign."""
        rest = [*self.body]
        for index in reversed(self.sums):
            rest = [tree.Iterated("Σ", (tree.Range(index),), product(rest))]
        size = abs(self.number)
        if not (self.above or self.below):
            return product(rest if size == 1 else [tree.Number(size), *rest])
        top, bottom = ([tree.numeral(n)] if n > 1 else [] for n in size.as_integer_ratio())
        above, below = [*top, *self.above], [*bottom, *self.below]
        if self.below and len(rest) == 1 and isinstance(rest[0], Name | tree.Indexed):
            above, rest = above + rest, []
        return product([Quotient(product(above), product(below)), *rest] if below else above + rest)


def of(*body: Node) -> Product:
    """The product of these formulas."""
    return Product(body=body)


def summed(products: Sequence[Product]) -> Node:
    """The sum as a formula."""
    return trees.signed_sum((each.number < 0, each.size()) for each in products)


def bracketed(products: Sequence[Product]) -> Product:
    """The sum as one factor. Its first sign goes in front, with a number that all terms share."""
    if len(products) == 1:
        return products[0]
    numbers = [each.number for each in products] or [Fraction(1)]
    shared = numbers[0] if len({*map(abs, numbers)}) == 1 else numbers[0] / abs(numbers[0])
    inside = [each._replace(number=each.number / shared) for each in products]
    return Product(shared, body=(summed(inside),))


def plus_first(products: Sequence[Product]) -> list[Product]:
    """The terms that are added, and then those that are subtracted."""
    return sorted(products, key=lambda each: each.number < 0)


def for_all(formula: Comparison, index: str) -> Comparison:
    """The comparison for each value of the index, if there is one."""
    return replace(formula, ranges=(tree.Range(index),)) if index else formula


@dataclass(frozen=True)
class Writer:
    """Writes the formulas of a `problem`. With `kernel`, xᵢ·xⱼ reads K(xᵢ, xⱼ)."""

    problem: Problem
    kernel: bool = False

    @cached_property
    def points(self) -> Points | None:
        """The points, if each vector has its entries for them or for their coordinates."""
        points, primal = self.problem.points, self.problem.formulation
        if points is None or (self._vectors and self.problem.weights is None):
            return None
        blocks = [block for block, _ in primal.layout.unknowns() if not block.per_feature]
        sizes = {block.size for block in blocks if block.items is not None}
        is_unclear = self.problem.weights is None and any(block.is_helper for block in blocks)
        return points if sizes <= {len(points)} and not is_unclear else None

    def index(self, block: Block) -> str:
        """i for an entry for each point, k for one for each coordinate, or else no index."""
        if self.points is None or block.items is None or block in self._vectors:
            return WHOLE
        return "k" if block.per_feature else "i"

    def unknown(self, block: Block, index: str | None = None) -> Node:
        """As ξᵢ."""
        index = self.index(block) if index is None else index
        symbol = block.symbol.replace("(", "_").removesuffix(")")  # the dual's u(w)
        return letter(symbol, WHOLE if block.items is None else index)

    def expression(self, expression: Expression, index: str) -> Node:
        """One entry of the expression, or all of it."""
        return summed(self.products(expression.terms, index))

    def relation(self, relation: Relation, index: str, sign: str = "") -> Comparison:
        """The relation, or its sides with another `sign`. The unknowns come first."""
        left, right, sign = relation.left, relation.right, sign or relation.sign
        if not any(term.variable for term in left.terms):
            left, right, sign = right, left, FLIPPED[sign]
        if relation.sign != "=" and not right.terms:  # Σν ≥ −1, and not 1 + Σν ≥ 0
            right = -replace(left, terms=tuple(term for term in left.terms if not term.variable))
            left = replace(left, terms=tuple(term for term in left.terms if term.variable))
        return trees.relation(self.expression(left, index), sign, self.expression(right, index))

    def objective(self, objective: Objective, expand: bool = False) -> list[Product]:
        """Its terms. `expand` multiplies ‖Σᵢβᵢxᵢ‖² out into a double sum."""
        squares = [self._square(square, expand) for square in objective.squares]
        return squares + self.products(objective.linear.terms, WHOLE)

    def inner(self, block: Block, expression: Expression) -> Product:
        """The inner product of a block with an expression of the same size."""
        index, name = self.index(block), self.unknown(block)
        terms = self.products(expression.terms, index)
        other = bracketed(plus_first(terms) if terms and terms[0].number < 0 else terms)
        if other.sums:  # the block stays in front of that sum
            inside = Product(sums=other.sums, body=other.body).size()
            other = other._replace(sums="", body=(inside,))
        if index or block.items is None:
            return Product(sums=index, body=(name,)).times(other)
        if self.points is not None:
            return other._replace(body=(Times(name, product(other.body), "·"),))
        if all(M.factors and M.factors[0].is_ones for M, _ in expression.terms):
            return other.times(of(Transpose(ONE), name))
        return of(Transpose(name)).times(other)

    def products(self, terms: Sequence[Term], index: str, used: str = "") -> list[Product]:
        """The terms, with those that begin alike taken together, as in yᵢ(w·xᵢ + b)."""
        groups: dict[object, list[Term]] = {}
        for at, term in enumerate(map(self._spelled_out, terms)):
            M = term.coefficient
            groups.setdefault((M.scalars, _key(M.factors[0])) if M.factors else at, []).append(term)
        return [p for group in groups.values() for p in self._group(group, index, used + index)]

    def point(self, index: str | int) -> Node:
        """xᵢ, or φ(xᵢ) in the feature space of a kernel."""
        x = letter("x", index)
        return tree.Call("φ", (x,)) if self.problem.has_kernel else x

    def gram(self, i: str, j: str) -> Node:
        """The inner product of two points."""
        if self.kernel:
            return tree.Call("K", (letter("x", i), letter("x", j)))
        return Times(self.point(i), self.point(j), "·")

    @cached_property
    def _vectors(self) -> set[Block]:
        """The blocks that keep no index, as w does in ½‖w‖²."""
        squares = self.problem.formulation.objective.squares
        return {v for square in squares for _, v in square.expression.terms if v and v.per_feature}

    def _group(self, terms: list[Term], index: str, used: str) -> Iterator[Product]:
        M, variable = terms[0]
        scalars = _scalars(M)._replace(number=Fraction(1))
        if not M.factors:
            yield _scalars(M).times(of(self.unknown(variable, index)) if variable else of())
            return
        first = M.factors[0]
        rest = [Term(Coefficient(M.number, (), M.factors[1:]), v) for M, v in terms]
        if first.is_ones and not first.transposed:
            yield from (scalars.times(p) for p in self.products(rest, WHOLE, used))
        elif self.points is None:
            yield scalars.times(self._in_matrices(first, rest))
        else:
            yield scalars.times(self._in_sums(first, rest, index, used))

    def _in_matrices(self, factor: Factor, rest: list[Term]) -> Product:
        name, inside = self._matrix(factor), bracketed(self.products(rest, WHOLE))
        is_column = len(factor.symbol.shape) == 1 and not (factor.transposed or factor.diagonal)
        if all(M.factors and M.factors[0].is_ones and not M.factors[0].transposed for M, _ in rest):
            length = rest[0].coefficient.factors[0].symbol.shape[0]  # a scalar would not add up
            return inside.times(of(name, tree.Vector((ONE,) * min(length, 50))))
        return inside.times(of(name)) if is_column else of(name).times(inside)

    def _in_sums(self, factor: Factor, rest: list[Term], index: str, used: str) -> Product:
        points, symbol = self.points, factor.symbol
        assert points is not None
        is_features = symbol is points.features.symbol
        if factor.diagonal and index:
            inside, entry = bracketed(self.products(rest, index, used)), self._entry(factor, index)
            if factor.inverted:
                return inside.times(Product(below=(entry,)))
            is_multiplier = all(v and v not in self.problem.formulation.variables for _, v in rest)
            return inside.times(of(entry)) if is_multiplier else of(entry).times(inside)
        if is_features and not factor.transposed:
            inside = bracketed(self.products(rest, WHOLE, used))
            return inside._replace(body=(Times(product(inside.body), self.point(index), "·"),))
        over = next(i for i in ("kl" if _is_coordinate(rest) else "ijl") if i not in used)
        if is_features:
            last = [letter("x", over, index) if index else self.point(over)]
        elif symbol is points.gram:
            last = [self.gram(index, over)]
        elif factor.is_ones and factor.transposed:
            last = []
        elif len(symbol.shape) == 2:
            whole = self._matrix(factor._replace(transposed=False))
            pair = over + index if factor.transposed else index + over
            last = [tree.Indexed(whole, tuple(map(Name, pair)))]
        else:
            return self._in_matrices(factor, rest)
        return _sum_over(over, bracketed(self.products(rest, over, used)).times(of(*last)))

    def _entry(self, factor: Factor, index: str) -> Node:
        if self.points is not None and factor.symbol is self.points.norms:
            return self.gram(index, index) if self.kernel else squared(tree.Norm(self.point(index)))
        return letter(factor.symbol.text, index)

    def _square(self, square: Square, expand: bool) -> Product:
        (inside, W), terms, points = square, square.expression.terms, self.points
        half = _scalars(W).times(Product(Fraction(1, 2)))
        firsts = [M.factors[0] if M.factors else None for M, _ in terms]
        has_vector = any(v in self._vectors and not M.factors for M, v in terms)
        if points and terms and all(f and f.symbol is points.features.symbol for f in firsts):
            if expand and not W.factors and all(f and f.transposed for f in firsts):
                beta = [Term(replace(M, factors=M.factors[1:]), v) for M, v in terms]
                i, j = (bracketed(self.products(beta, index)) for index in "ij")
                both = i.times(j)._replace(body=sum(zip(i.body, j.body, strict=True), ()))
                return half.times(Product(sums="ij")).times(both).times(of(self.gram("i", "j")))
        elif points and inside.size and W.is_diagonal and not has_vector:
            index = "k" if _is_coordinate(terms) else "i"
            entry = bracketed(self.products(terms, index))
            base = Product(sums=entry.sums, body=entry.body).size()
            found = entry.times(entry)._replace(sums="", body=(squared(base),))
            for factor in W.factors:
                weight = (self._entry(factor, index),)
                found = (Product(below=weight) if factor.inverted else of(*weight)).times(found)
            return half.times(_sum_over(index, found))
        products = self.products(terms, WHOLE)
        if len(products) == 1:  # a number in front leaves the square
            half = half.times(Product(products[0].number ** 2))
            products = [products[0]._replace(number=Fraction(1))]
        e = summed(products)
        if not W.factors:
            return half.times(of(squared(tree.Norm(e) if inside.size else e)))
        return half.times(of(Transpose(e), *map(self._matrix, W.factors), e))

    def _matrix(self, factor: Factor) -> Node:
        points, squares = self.problem.points, self.problem.formulation.objective.squares
        name = ONE if factor.is_ones else letter(factor.symbol.text)
        if points is not None and factor.symbol is points.gram and not self.problem.has_kernel:
            X = letter(points.features.symbol.text)
            return Times(X, Transpose(X))
        if factor.diagonal:
            name = tree.Call("diag", (name,))
        if factor.inverted:
            return tree.Power(name, Negative(ONE))
        is_symmetric = any([f.symbol for f in W.factors] == [factor.symbol] for _, W in squares)
        return Transpose(name) if factor.transposed and not is_symmetric else name

    def _spelled_out(self, term: Term) -> Term:
        """y as diag(y)1 and yᵀ as 1ᵀdiag(y), so that every sum is a 1ᵀ."""
        factors: list[Factor] = []
        for f in term.coefficient.factors:
            if self.points is None or len(f.symbol.shape) != 1 or f.diagonal or f.is_ones:
                factors.append(f)
                continue
            one, laid = ones(f.symbol.shape[0]), Factor(f.symbol, False, True, f.inverted)
            factors += [*one.T.factors, laid] if f.transposed else [laid, *one.factors]
        return Term(replace(term.coefficient, factors=tuple(factors)), term.variable)


def _key(factor: Factor) -> object:
    """The factor itself, except that all columns of ones of one length are the same."""
    return (factor.symbol.shape, factor.transposed) if factor.is_ones else factor


def _is_coordinate(terms: Sequence[Term]) -> bool:
    """Whether these terms have an entry for each coordinate, and not one for each point."""
    M, variable = terms[0]
    for factor in M.factors:
        if not factor.diagonal:
            return factor.symbol.gram is not None and factor.transposed
    return bool(variable and variable.per_feature)


def _sum_over(index: str, term: Product) -> Product:
    """Σ of the term. A divisor that has the index stays inside."""
    if inner := [part for part in term.below if Name(index) in tree.walk(part)]:
        outer = tuple(part for part in term.below if part not in inner)
        term = term._replace(below=outer, body=(Quotient(product(term.body), product(inner)),))
    return Product(sums=index).times(term)


def _scalars(M: Coefficient) -> Product:
    above, below = (
        tuple(letter(f.symbol.text) for f in M.scalars if f.inverted == side)
        for side in (False, True)
    )
    return Product(M.number, above, below)

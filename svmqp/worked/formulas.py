"""The expressions of a formulation as a book prints them.

A problem about points gets sums over them, as in Σᵢαᵢyᵢxᵢ. Any other keeps its matrices. A term is
a chain of factors, which is read from the left: each factor says which index the rest carries.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from svmqp.language.blocks import Block
from svmqp.language.expressions import Expression, Objective, Relation, Square, Term
from svmqp.language.symbols import Coefficient, Factor, ones
from svmqp.problems.points import Points
from svmqp.worked.notation import Math, atom, fenced, fraction, joined, letter, math, signed_sum

WHOLE = ""  # the index of a scalar, and of a vector that is written as one letter
FLIPPED = {"≤": "≥", "≥": "≤", "=": "="}

_ONES = atom("1", r"\mathbf{1}", 0.6)


class Product(NamedTuple):
    """number × above/below × Σ over the indices `sums` of the `body`."""

    number: Fraction = Fraction(1)
    above: tuple[Math, ...] = ()
    below: tuple[Math, ...] = ()
    sums: str = ""
    body: tuple[Math, ...] = ()

    def __neg__(self) -> "Product":
        return self._replace(number=-self.number)

    def times(self, other: "Product") -> "Product":
        """This, and then the other."""
        return Product(
            self.number * other.number,
            self.above + other.above,
            self.below + other.below,
            self.sums + other.sums,
            self.body + other.body,
        )

    def size(self) -> Math:
        """The product without its sign."""
        top, bottom = abs(self.number).as_integer_ratio()
        above = [math(str(top))] * (top != 1) + [*self.above]
        below = [math(str(bottom))] * (bottom != 1) + [*self.below]
        sums = [atom(letter("Σ", i).text, rf"\sum_{{{i}}} ", 1.8) for i in self.sums]
        if not below:
            return _side_by_side([*above, *sums, *self.body])
        if self.below and len(self.body) == 1 and not (sums or self.body[0].text[0] == "("):
            return fraction(_side_by_side([*above, *self.body]), _side_by_side(below))
        ratio = fraction(_side_by_side(above), _side_by_side(below))
        if sums or self.body:
            ratio = atom(
                "½" if ratio.text == "1/2" else f"({ratio.text})", ratio.latex, ratio.width
            )
        return _side_by_side([ratio, *sums, *self.body])


def of(*body: Math) -> Product:
    """The product of these formulas."""
    return Product(body=body)


def summed(products: Sequence[Product]) -> Math:
    """The sum as a formula."""
    return signed_sum((product.number < 0, product.size()) for product in products)


def bracketed(products: Sequence[Product]) -> Product:
    """The sum as one factor. Its first sign goes in front, with a number that all terms share."""
    if len(products) == 1:
        return products[0]
    numbers = [product.number for product in products] or [Fraction(1)]
    shared = numbers[0] if len({*map(abs, numbers)}) == 1 else numbers[0] / abs(numbers[0])
    inside = [product._replace(number=product.number / shared) for product in products]
    return Product(shared, body=(fenced("(", summed(inside), ")"),))


def plus_first(products: Sequence[Product]) -> list[Product]:
    """The terms that are added, and then those that are subtracted."""
    return sorted(products, key=lambda product: product.number < 0)


@dataclass(frozen=True)
class Writer:
    """Writes formulas about these `points`, if any. With `kernel`, xᵢ·xⱼ reads K(xᵢ, xⱼ).

    The `multipliers` stand before the data in a product. The `vectors` keep no index.
    """

    points: Points | None
    multipliers: frozenset[Block]
    vectors: frozenset[Block]
    kernel: bool = False

    def index(self, block: Block) -> str:
        """i for an entry for each point, k for one for each coordinate, or else no index."""
        if self.points is None or block.items is None or block in self.vectors:
            return WHOLE
        return "k" if block.per_feature else "i"

    def unknown(self, block: Block, index: str | None = None) -> Math:
        """As ξᵢ."""
        index = self.index(block) if index is None else index
        return letter(block.symbol, WHOLE if block.items is None else index)

    def expression(self, expression: Expression, index: str) -> Math:
        """One entry of the expression, or all of it."""
        return summed(self.products(expression.terms, index))

    def relation(self, relation: Relation, index: str, sign: str = "") -> Math:
        """The relation, or its sides with another `sign`. The unknowns come first."""
        left, right, sign = relation.left, relation.right, sign or relation.sign
        if not any(term.variable for term in left.terms):
            left, right, sign = right, left, {**FLIPPED, "<": ">", ">": "<"}[sign]
        if relation.sign != "=" and not right.terms:  # Σν ≥ −1, and not 1 + Σν ≥ 0
            right = -replace(left, terms=tuple(term for term in left.terms if not term.variable))
            left = replace(left, terms=tuple(term for term in left.terms if term.variable))
        return joined(f" {sign} ", (self.expression(side, index) for side in (left, right)))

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
        return of(name + math("·" if self.points else "ᵀ")).times(other)

    def products(self, terms: Sequence[Term], index: str, used: str = "") -> list[Product]:
        """The terms, with those that begin alike taken together, as in yᵢ(w·xᵢ + b)."""
        groups: dict[object, list[Term]] = {}
        for at, term in enumerate(map(self._spelled_out, terms)):
            M = term.coefficient
            groups.setdefault((M.scalars, _key(M.factors[0])) if M.factors else at, []).append(term)
        return [p for group in groups.values() for p in self._group(group, index, used + index)]

    def _group(self, terms: list[Term], index: str, used: str) -> Iterator[Product]:
        M, variable = terms[0]
        scalars = _scalars(M)._replace(number=Fraction(1))
        if not M.factors:
            yield _scalars(M).times(of(self.unknown(variable, index)) if variable else of())
            return
        rest = [Term(Coefficient(M.number, (), M.factors[1:]), v) for M, v in terms]
        if M.factors[0].is_ones and not M.factors[0].transposed and index:
            yield from (scalars.times(p) for p in self.products(rest, WHOLE, used))
        elif self.points is None:
            yield scalars.times(self._in_matrices(M.factors[0], rest))
        else:
            yield scalars.times(self._in_sums(M.factors[0], rest, index, used))

    def _in_matrices(self, factor: Factor, rest: list[Term]) -> Product:
        name, inside = _matrix(factor), bracketed(self.products(rest, WHOLE))
        is_column = len(factor.symbol.shape) == 1 and not (factor.transposed or factor.diagonal)
        return inside.times(of(name)) if is_column else of(name).times(inside)

    def _in_sums(self, factor: Factor, rest: list[Term], index: str, used: str) -> Product:
        assert self.points is not None
        symbol, is_features = factor.symbol, factor.symbol is self.points.features.symbol
        if factor.diagonal and index:
            inside, entry = bracketed(self.products(rest, index, used)), self._entry(factor, index)
            if factor.inverted:
                return inside.times(Product(below=(entry,)))
            is_price = all(v in self.multipliers for _, v in rest)
            return inside.times(of(entry)) if is_price else of(entry).times(inside)
        if is_features and not factor.transposed:
            inside = bracketed(self.products(rest, WHOLE, used))
            return inside._replace(
                body=(_side_by_side(inside.body) + math("·") + self.point(index),)
            )
        over = next(i for i in ("kl" if _is_coordinate(rest) else "ijl") if i not in used)
        if is_features:
            last = [letter(symbol.text.lower(), over + index) if index else self.point(over)]
        elif symbol is self.points.gram:
            last = [self._gram(index, over)]
        elif factor.is_ones and factor.transposed:
            last = []
        elif len(symbol.shape) == 2:
            pair = over + index if factor.transposed else index + over
            last = [letter(symbol.text + "⁻¹" * factor.inverted, pair)]
        else:
            return self._in_matrices(factor, rest)
        inside = bracketed(self.products(rest, over, used))
        return _sum_over(over, inside.times(of(*last)))

    def point(self, index: str) -> Math:
        """xᵢ, or φ(xᵢ) in the feature space of a kernel."""
        assert self.points is not None
        is_plain = self.points.features.symbol.text == "X"
        return math("{}" if is_plain else "φ({})", letter("x", index))

    def _gram(self, i: str, j: str) -> Math:
        if self.kernel:
            pair = math("K({},{})", letter("x", i), letter("x", j))
            return atom(pair.text, rf"\,{pair.latex}", pair.width)
        return math(" {}·{}", self.point(i), self.point(j))

    def _entry(self, factor: Factor, index: str) -> Math:
        if self.points is not None and factor.symbol is self.points.norms:
            return self._gram(index, index) if self.kernel else math("‖{}‖²", self.point(index))
        return letter(factor.symbol.text, index)

    def _square(self, square: Square, expand: bool) -> Product:
        (inside, W), terms = square, square.expression.terms
        half = _scalars(W).times(Product(Fraction(1, 2)))
        features = self.points and self.points.features.symbol
        if terms and all(M.factors and M.factors[0].symbol is features for M, _ in terms):
            if expand and not W.factors and all(M.factors[0].transposed for M, _ in terms):
                beta = [Term(replace(M, factors=M.factors[1:]), v) for M, v in terms]
                i, j = (bracketed(self.products(beta, index)) for index in "ij")
                both = i.times(j)._replace(body=sum(zip(i.body, j.body, strict=True), ()))
                return half.times(Product(sums="ij")).times(both).times(of(self._gram("i", "j")))
        elif self.points and inside.size and W.is_diagonal and not self._has_vector(terms):
            index = "k" if _is_coordinate(terms) else "i"
            entry = bracketed(self.products(terms, index))
            squared = entry.times(entry)._replace(body=(_squared(entry.body),))
            for factor in W.factors:
                weight = (self._entry(factor, index),)
                squared = (Product(below=weight) if factor.inverted else of(*weight)).times(squared)
            return half.times(_sum_over(index, squared))
        products = self.products(terms, WHOLE)
        if len(products) == 1:  # a number in front leaves the square
            half = half.times(Product(products[0].number ** 2))
            products = [products[0]._replace(number=Fraction(1))]
        if not W.factors:
            opening, closing = "‖‖" if inside.size else "()"
            return half.times(of(fenced(opening, summed(products), closing) + math("²")))
        is_alone = len(terms) == 1 and not any(terms[0].coefficient.symbols())
        e = summed(products) if is_alone else math("({})", summed(products))
        return half.times(of(e + math("ᵀ"), *map(_matrix, W.factors), e))

    def _has_vector(self, terms: Sequence[Term]) -> bool:
        return any(v in self.vectors and not M.factors for M, v in terms)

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
    mark = letter("", index).text
    inner = tuple(part for part in term.below if part.text.endswith(mark))
    if inner:
        outer = tuple(part for part in term.below if part not in inner)
        ratio = fraction(_side_by_side(term.body), _side_by_side(inner))
        term = term._replace(below=outer, body=(ratio,))
    return Product(sums=index).times(term)


def _scalars(M: Coefficient) -> Product:
    above, below = (
        tuple(letter(f.symbol.text) for f in M.scalars if f.inverted == side)
        for side in (False, True)
    )
    return Product(M.number, above, below)


def _matrix(factor: Factor) -> Math:
    name = _ONES if factor.is_ones else letter(factor.symbol.text)
    if factor.diagonal:
        name = atom(f"diag({name.text})", rf"\mathrm{{diag}}({name.latex})", name.width + 2.8)
    return name + math("⁻¹" if factor.inverted else "ᵀ" * factor.transposed)


def _squared(body: Sequence[Math]) -> Math:
    whole = _side_by_side(body)
    is_closed = len(body) == 1 and (whole.text[0] == "(" or "^" not in whole.latex)
    return math("{}²" if is_closed else "({})²", whole)


def _side_by_side(factors: Sequence[Math]) -> Math:
    """A product. A word, such as "penalty", is set off from its neighbours."""
    found, after_word = Math(), False
    for factor in factors:
        is_word = factor.latex.startswith(r"{\text")
        needs_room = found and (is_word or after_word or factor == _ONES)
        found, after_word = found + math(" " if needs_room else "") + factor, is_word
    return found or math("1")

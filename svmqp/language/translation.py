"""A formula's tree as a polynomial in blocks of variables, with the letters of its data.

A formula in an index is written for all its values at once where that is possible, so that
yᵢ(w·xᵢ + b) becomes diag(y)(Xw + b). Where it is not, it is taken term by term.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np

from svmqp.language import polynomials, tree
from svmqp.language.algebra import Identity, RowVector, plain
from svmqp.language.derived import derived, picking, stacked, unit
from svmqp.language.evaluation import Evaluator
from svmqp.language.expressions import ONE, Expression, known
from svmqp.language.helpers import Helpers
from svmqp.language.indices import free_indices
from svmqp.language.mistakes import TextError, two_readings
from svmqp.language.polynomials import NotQuadratic, Quadratic, TermByTerm, add, number
from svmqp.language.printing import to_text
from svmqp.language.shapes import has_point
from svmqp.language.symbols import Coefficient, Symbol
from svmqp.language.tree import Indexed, Name, Node, Range, Times, name_of, names

MAX_TERMS = 2_000  # that are taken one by one
Result = TypeVar("Result")


class LinearMap(NamedTuple):
    """A matrix of data, as a sum of `terms`. A multiple of I has no `shape`."""

    terms: tuple[Coefficient, ...]
    shape: tuple[int, ...] | None

    @property
    def T(self) -> "LinearMap":
        """The transpose."""
        return LinearMap(tuple(M.T for M in self.terms), self.shape and self.shape[::-1])

    def of(self, vector: Quadratic) -> Quadratic:
        """This times a vector."""
        if vector.products:
            raise NotQuadratic("A matrix multiplies squares here. Write their sum with sum(…).")
        size = self.shape[0] if self.shape else vector.size
        return add(Quadratic(vector.affine.after(M, size)) for M in self.terms)


Value = Quadratic | LinearMap


class Translator:
    """`symbols` has the data, and `unknowns` an expression for each other name.

    `norms` holds ‖xᵢ‖² for the rows of X, where they are points. What is not affine or a square
    gets a variable from `helpers`.
    """

    def __init__(
        self,
        symbols: Mapping[str, Symbol],
        unknowns: Mapping[str, Expression],
        shapes: Mapping[str, tuple[int, ...]],
        helpers: Helpers,
        norms: Symbol | None = None,
    ) -> None:
        self.symbols, self.unknowns, self.shapes = symbols, unknowns, shapes
        self.helpers, self.norms = helpers, norms
        self.rounded: list[str] = []  # the constants that are irrational
        self.terms = 0
        self.along: tuple[str, range] | None = None  # the index that is taken all at once
        blanks = {name: np.broadcast_to(0, shape) for name, shape in shapes.items()}
        self.evaluator = Evaluator(blanks | dict(symbols))

    def vector(self, node: Node) -> Quadratic:
        """A scalar or a vector."""
        value = self.value(node)
        if isinstance(value, LinearMap):
            raise TextError("A number or a vector is needed here, and not a matrix.", node.at)
        return value

    def affine(self, node: Node, inside: str) -> Expression:
        """A scalar or a vector of degree 1, which stands `inside` what these words name."""
        if (value := self.vector(node)).products:
            raise NotQuadratic(f"A QP has no product of unknowns in {inside}.", node.at)
        return value.affine

    def value(self, node: Node) -> Value:
        """The value of any formula."""
        if self.along and not self._varies(node):
            value = self._at_once(None, lambda: self.value(node))
            if isinstance(value, LinearMap) or value.size is not None:
                raise TermByTerm
            return value
        try:
            return self._value(node)
        except TextError as error:
            raise type(error)(error.reason, node.at if error.at is None else error.at) from None

    def over(
        self, ranges: Sequence[Range], body: Node, build: Callable[[], Result]
    ) -> Iterator[tuple[Result, int | None]]:
        """What `build` gives for the values of the indices, each with how many it stands for."""
        if self.along:
            raise TermByTerm
        for _ in self._each(ranges[:-1], body):
            span, lengths = self.evaluator.span(ranges[-1], body)
            before, mark = self.evaluator.indices, self.helpers.mark()
            self.evaluator.indices = before | lengths
            try:
                found = (
                    [(self._at_once((ranges[-1].index, span), build), len(span))] if span else []
                )
            except TermByTerm:
                self.helpers.undo(mark)
                found = [(build(), None) for _ in self._each(ranges[-1:], body)]  # type: ignore[misc]
            self.evaluator.indices = before
            yield from found

    def _each(self, ranges: Sequence[Range], body: Node) -> Iterator[None]:
        for _ in self.evaluator.each(ranges, body):
            self.terms += 1
            if self.terms > MAX_TERMS:
                reason = f"This is past the limit of {MAX_TERMS:,} terms. Write it with matrices."
                raise TextError(reason, body.at)
            yield

    def _at_once(self, along: tuple[str, range] | None, build: Callable[[], Result]) -> Result:
        before, self.along = self.along, along
        try:
            return build()
        finally:
            self.along = before

    def _varies(self, node: Node) -> bool:
        """Whether the node depends on the index that is taken at once."""
        return self.along is not None and self.along[0] in free_indices(node) + names(node)

    def has_unknown(self, node: Node) -> bool:
        """Whether any unknown occurs in the node."""

        def is_unknown(name: str) -> bool:
            stem = name.rstrip("0123456789_")
            return name in self.shapes or (name not in self.symbols and bool(self.shapes.get(stem)))

        return any(map(is_unknown, names(node)))

    def _value(self, node: Node) -> Value:
        match node:
            case tree.Number(value):
                return number(value)
            case Name() | Indexed() if (name := name_of(node) or "") in self.unknowns:
                return Quadratic(self.unknowns[name])
            case Name() | Indexed() if (name := name_of(node) or "") in self.symbols:
                return _of_symbol(self.symbols[name])
            case tree.Negative(inside):
                return self._times(number(-1), self.value(inside))
            case tree.Sum(terms):
                return self._sum([self.value(term) for term in terms], node)
            case Times():
                return self._product(node)
            case tree.Quotient(top, bottom):
                return self._times(self.value(top), self._reciprocal(bottom), "∘")
            case tree.Transpose(inside):
                found = self.value(inside)
                if isinstance(found, LinearMap):
                    return found.T
                is_scalar = self.along or (not found.size and not isinstance(inside, tree.Number))
                return found if is_scalar else replace(found, is_transposed=not found.is_transposed)
            case tree.Power(tree.Norm(inside, "2"), tree.Number(2)) if self._are_points(inside):
                assert self.norms is not None
                return Quadratic(known(self.norms))
            case Indexed() if self.along or self.has_unknown(node):
                return self._entry(node)
            case tree.Call("diag", (inside,)) if not self.has_unknown(inside) and not self.along:
                if isinstance(found := self.value(inside), Quadratic) and found.size:
                    return LinearMap(tuple(polynomials.diagonals(found.affine)), (found.size,) * 2)
        return self._nonlinear(node) if self.has_unknown(node) else self._constant(node)

    def _nonlinear(self, node: Node) -> Quadratic:
        match node:
            case tree.Iterated():
                return self._iterated(node)
            case tree.Power(tree.Norm(inside, "2"), exponent) if self._exponent(exponent) == 2:
                base = self._whole_vector(inside)
                return polynomials.multiply(base, base).total()
            case tree.Power(inside, exponent) if (power := self._exponent(exponent)) in (0, 1, 2):
                return reduce(polynomials.multiply, [self.vector(inside)] * int(power), number(1))
            case tree.Norm(inside, order):
                self._require_no_index()
                entries = self.affine(inside, "a norm")
                if order == "2" and (entries.size or 1) > 1:
                    raise NotQuadratic(
                        f"{to_text(node)} is not quadratic. If it is the whole objective, minimise "
                        f"its square, {to_text(node)}², which has the same minimiser."
                    )
                return Quadratic(self.helpers.norm(entries, order, node))
            case tree.Call("abs", (inside,)):
                return Quadratic(self.helpers.absolute(self.affine(inside, "|…|"), node))
            case tree.Call("max" | "min" as function, arguments):
                if len(arguments) == 1:
                    self._require_no_index()
                parts = [self.affine(each, function) for each in arguments]
                return Quadratic(self.helpers.extreme(function, parts, len(parts) == 1, node))
            case tree.Vector(entries) if not isinstance(entries[0], tree.Vector):
                self._require_no_index()
                parts = [self.affine(each, "a vector") for each in entries]
                return Quadratic(self.stack(parts))
        raise NotQuadratic(f"{to_text(node):.60} is not linear or quadratic in the unknowns.")

    def stack(self, parts: Sequence[Expression]) -> Expression:
        """The parts one below the other."""
        if len(parts) == 1:
            return parts[0]
        return stacked(parts, sum(part.size or 1 for part in parts), self.helpers.matrix_letter)

    def _require_no_index(self) -> None:
        """A vector in its own right leaves no room for an index that is taken at once."""
        if self.along:
            raise TermByTerm

    def _whole_vector(self, node: Node) -> Quadratic:
        self._require_no_index()
        return self.vector(node)

    def _exponent(self, node: Node) -> Any:
        if self.has_unknown(node):
            return None
        if self._varies(node):
            raise TermByTerm
        return value if isinstance(value := self.evaluator.value(node), Fraction) else None

    def _iterated(self, node: tree.Iterated) -> Quadratic:
        if not node.ranges:
            return self._whole_vector(node.body).total()
        if node.operator != "Σ":
            build = partial(self.affine, node.body, node.operator)
            parts = [part.spread(count) for part, count in self.over(node.ranges, node.body, build)]
            if not parts:
                raise TextError(f"This {node.operator} is over no values. Check its range.")
            return Quadratic(self.helpers.extreme(node.operator, parts, True, node))
        terms = self.over(node.ranges, node.body, partial(self._added_along, node.body))
        total = add(term for term, _ in terms)
        if len(total.affine.terms) <= 2 * len({v for _, v in total.affine.terms}):
            return total
        return replace(
            total, affine=stacked([total.affine], total.size, self.helpers.matrix_letter)
        )

    def _added_along(self, body: Node) -> Quadratic:
        if not self.along:
            return self.vector(body)
        count, factors = len(self.along[1]), tree.factors(body)
        points = [(each, rows) for each in factors if (rows := self._rows(each))]
        if len(points) == 1 and all(self._is_entry(n) for n in factors if n is not points[0][0]):
            weights = (self.vector(each) for each in factors if each is not points[0][0])
            return points[0][1].T.of(reduce(polynomials.multiply, weights, number(1)).spread(count))
        return self.vector(body).spread(count).total()

    def _is_entry(self, node: Node) -> bool:
        return isinstance(node, Indexed) and not self._rows(node)

    def _positions(self, index: Node, size: int, whole: Indexed) -> list[int]:
        """The values of an index, counted from 1."""
        lengths = {n: size for n in names(index) if n in "mnN" and not self.evaluator.has(n)}
        if self.along and index == Name(self.along[0]):
            found = list(self.along[1])
        else:
            values = [{self.along[0]: i} for i in self.along[1]] if self.along else [{}]
            found = [self.evaluator.whole_number(index, lengths | each) for each in values]
        if outside := [i for i in (min(found), max(found)) if not 1 <= i <= size]:
            raise TextError(
                f"{to_text(whole.base)} has the length {size}, and no entry {outside[0]}. "
                "Indices count from 1."
            )
        return found

    def _picker(self, node: Indexed, size: int) -> Coefficient:
        found = self._positions(node.indices[0], size, node)
        if not self.along:
            return unit(found[0], size).T
        is_all = found == list(range(1, size + 1))
        return ONE if is_all else picking(self.helpers.matrix_letter(), found, size)

    def _entry(self, node: Indexed) -> Value:
        stem = name_of(node.base) or ""
        if len(shape := self.shapes.get(stem, ())) == 2 and len(node.indices) == 2:
            if self.along:
                raise TermByTerm
            at = (self._positions(i, n, node)[0] for i, n in zip(node.indices, shape, strict=True))
            return self.value(Indexed(node.base, tuple(map(tree.numeral, at))))
        if len(shape) == 2:
            raise TextError(f"{stem} is a matrix of unknowns. Give two indices, as in {stem}_ij.")
        base = self._at_once(None, lambda: self.value(node.base))
        if isinstance(base, LinearMap):
            return self._constant(node)
        if base.products:
            raise NotQuadratic("An index stands on a product of unknowns. Put it on each factor.")
        if len(node.indices) > 1:
            raise TextError(f"{to_text(node.base)} is no matrix, so it takes one index.")
        if base.size is None:
            return base
        size = len(self.along[1]) if self.along else None
        return Quadratic(base.affine.after(self._picker(node, base.size), size))

    def _rows(self, node: Node) -> LinearMap | None:
        """The matrix X, if the node is xᵢ, xᵢᵀ or φ(xᵢ) in the index that is taken at once."""
        match node:
            case tree.Transpose(inside) | tree.Call("φ" | "Φ", (inside,)):
                return self._rows(inside)
            case Indexed(Name(stem), (_,)) if self.along and self._varies(node):
                if stem in self.symbols and len(shape := self.symbols[stem].shape) == 2:
                    matrix = self._picker(node, shape[0]).times(Coefficient.of(self.symbols[stem]))
                    return LinearMap((matrix,), (len(self.along[1]), shape[1]))
        return None

    def _are_points(self, node: Node) -> bool:
        rows = self.norms and self._rows(node)
        return bool(rows and rows.terms == (Coefficient.of(self.symbols["X"]),))

    def _product(self, node: Times) -> Value:
        factors = tree.factors(node)
        if self.along and any(rows := [self._rows(each) for each in factors]):
            return self._with_points(factors, rows)
        left, right = self.value(node.left), self.value(node.right)
        if self.along:
            return self._times(left, right, "∘")
        is_inner = not node.sign and has_point(node) and not isinstance(left, LinearMap)
        return self._times(left, right, "·" if is_inner else node.sign)

    def _with_points(self, factors: list[Node], rows: list[LinearMap | None]) -> Value:
        """yᵢ w·xᵢ as diag(y)Xw."""
        others = [each for each, found in zip(factors, rows, strict=True) if not found]
        fixed = [each for each in others if not self._varies(each)]
        values = [self._at_once(None, partial(self.value, each)) for each in fixed]
        vectors = [each for each in values if isinstance(each, LinearMap) or each.size]
        if len(factors) - len(others) > 1 or len(vectors) != 1 or isinstance(vectors[0], LinearMap):
            points = [each for each in factors if each not in others]
            if vectors or len(points) != 2:
                raise TermByTerm
            product = self._constant(Times(points[0], points[1], "·"))
        else:
            product = next(filter(None, rows)).of(vectors[0])
        rest = [each for each in values if each not in vectors]
        rest += [self.value(each) for each in others if each not in fixed]
        return reduce(lambda right, left: self._times(left, right, "∘"), rest[::-1], product)

    def _times(self, left: Value, right: Value, sign: str = "") -> Value:
        if isinstance(left, Quadratic) and isinstance(right, Quadratic):
            if left.is_transposed and not left.size and right.size:  # 1ᵀx
                left = replace(left.spread(right.size), is_transposed=True)
            if (
                left.size
                and right.is_transposed
                and right.size
                and not (sign or left.is_transposed)
            ):
                raise TextError("A column times a row is a matrix. Put the transpose first.")
            product = polynomials.multiply(left, right)
            is_inner = sign == "·" or (left.is_transposed and not sign)
            return product.total() if is_inner and left.size and right.size else product
        if isinstance(left, LinearMap) and isinstance(right, LinearMap) and sign != "∘":
            shapes = [shape for shape in (left.shape, right.shape) if shape]
            terms = tuple(A.times(B) for A in left.terms for B in right.terms)
            return LinearMap(terms, (shapes[0][0], shapes[-1][1]) if shapes else None)
        matrix, other = (left, right) if isinstance(left, LinearMap) else (right, left)
        if not isinstance(matrix, LinearMap) or isinstance(other, LinearMap):
            raise TextError("Two matrices cannot be multiplied entry by entry. Give the product.")
        if other is left and other.is_transposed and matrix.shape:
            other = other.spread(matrix.shape[0])
        if other.size:
            found = matrix.of(other) if matrix is left else matrix.T.of(other)
            return replace(found, is_transposed=matrix is right)
        if not other.is_constant:
            raise TextError("A matrix times one unknown is a matrix. Is that unknown a vector?")
        scalars = polynomials.diagonals(other.affine) or [Coefficient(Fraction(0))]
        return matrix._replace(terms=tuple(c.times(M) for c in scalars for M in matrix.terms))

    def _sum(self, parts: list[Value], node: Node) -> Value:
        matrices = [part for part in parts if isinstance(part, LinearMap)]
        if not matrices:
            return add(part for part in parts if isinstance(part, Quadratic))
        if len(matrices) < len(parts):
            first = to_text(node)
            raise two_readings(f"{first} in each entry", "with I after the number", node.at)
        shape = next((each.shape for each in matrices if each.shape), None)
        return LinearMap(tuple(M for each in matrices for M in each.terms), shape)

    def _reciprocal(self, node: Node) -> Value:
        if self.has_unknown(node):
            raise NotQuadratic("This divides by an unknown, so the problem is not a QP.", node.at)
        terms = self.vector(node).affine.terms
        if len(terms) == 1 and not (M := terms[0].coefficient).factors and M.value() != 0:
            return Quadratic(Expression((terms[0]._replace(coefficient=M.inverse()),), None))
        return self._constant(tree.Quotient(tree.numeral(1), node, at=node.at))

    def _constant(self, node: Node) -> Value:
        """What has no unknown, worked out in fractions."""
        evaluator, before = self.evaluator, self.evaluator.indices
        if self.along:
            index, entries = self.along[0], []
            for i in self.along[1]:
                evaluator.indices = before | {index: i}
                entries.append(plain(evaluator.value(node)))
            evaluator.indices = before
            if any(isinstance(entry, np.ndarray | Identity) for entry in entries):
                raise TermByTerm
        value = np.array(entries, dtype=object) if self.along else evaluator.value(node)
        if isinstance(value, Identity):
            return LinearMap((Coefficient(Fraction(value.scale)),), None)
        array, text = np.asarray(plain(value), dtype=object), to_text(node)
        inputs = [self.symbols[name] for name in evaluator.converted if name in self.symbols]
        if not all(abs(entry) < 1e300 for entry in array.flat):
            raise TextError("A number in a problem must be finite. Leave out a bound of inf.")
        if any(isinstance(entry, float) for entry in array.flat):
            self.rounded.append(text)
            symbol = Symbol(f"({text})", array.shape, array.astype(float), is_made_up=True)
        elif not array.shape and all(each.is_exact for each in inputs):
            return number(array.item())
        else:
            text = self.helpers.matrix_letter() if before or self.along else f"({text})"
            symbol = derived(text, array.shape, partial(_fixed, array), inputs)
        found = _of_symbol(symbol)
        return replace(found, is_transposed=True) if isinstance(value, RowVector) else found  # type: ignore[type-var]


def _fixed(value: np.ndarray, exact: bool) -> np.ndarray:
    return value


def _of_symbol(symbol: Symbol) -> Value:
    if len(symbol.shape) == 2:
        return LinearMap((Coefficient.of(symbol),), symbol.shape)
    return Quadratic(known(symbol))

"""Affine expressions in blocks of variables, and the objectives and constraints made of them.

They keep their symbols. `lifting` makes them from a text. The SVM and a QP given as matrices, which
read no text, use the operators, as in `y * (X @ w + b) >= 1 - xi`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np

from svmqp.language.blocks import Block, numbered_block
from svmqp.language.products import multiply
from svmqp.language.symbols import Coefficient, Factor, Symbol, ones

ONE = Coefficient()


class Term(NamedTuple):
    """`coefficient` times a block of variables. Without a variable, it is a constant."""

    coefficient: Coefficient
    variable: Block | None = None


@dataclass(frozen=True, eq=False)
class Expression:
    """A sum of terms: a vector of this `size`, or for None a scalar."""

    terms: tuple[Term, ...]
    size: int | None

    @property
    def block(self) -> Block:
        """The block of an expression that is one variable."""
        (term,) = self.terms
        assert term.variable is not None
        return term.variable

    def spread(self, size: int | None) -> "Expression":
        """A scalar repeated for each row. A vector stays as it is."""
        return self if self.size is not None or size is None else self.after(ones(size), size)

    def after(self, left: Coefficient, size: int | None) -> "Expression":
        """`left` times this, which gives a result of that size."""
        return Expression(tuple(Term(left.times(c), v) for c, v in self.terms), size)

    def substitute(self, block: Block, solution: "Expression") -> "Expression":
        """The expression with `solution` in the place of a block."""
        parts = (
            solution.after(M, self.size).terms if v == block else (Term(M, v),)
            for M, v in self.terms
        )
        return Expression(tuple(term for part in parts for term in part), self.size)

    def with_symbols(self, new: Mapping[Symbol, Symbol]) -> "Expression":
        """The same expression, with `new` symbols in the place of some."""
        return Expression(tuple([Term(M.with_symbols(new), v) for M, v in self.terms]), self.size)

    def value(self, values: Mapping[str, Any], exact: bool = False) -> Any:
        """The expression where each variable has the value under its name."""
        zero: Any = Fraction(0) if exact else 0.0
        result = np.full((1 if self.size is None else self.size, 1), zero)
        for coefficient, variable in self.terms:
            product = np.reshape(zero + 1 if variable is None else values[variable.name], (-1, 1))
            for factor in coefficient.factors[::-1]:  # from the right, no matrix is formed
                product = multiply(factor.value(exact), product)
            result = result + coefficient.without_factors().value(exact) * product
        return result.item() if self.size is None else result[:, 0]

    def __add__(self, other: "Operand") -> "Expression":
        other = as_expression(other)
        size = other.size if self.size is None else self.size
        return Expression(self.spread(size).terms + other.spread(size).terms, size)

    def __neg__(self) -> "Expression":
        return Expression(tuple(Term(-c, v) for c, v in self.terms), self.size)

    def __sub__(self, other: "Operand") -> "Expression":
        return self + -as_expression(other)

    def __rsub__(self, other: int) -> "Expression":
        return as_expression(other) + -self

    def __mul__(self, other: "Expression") -> "Expression":
        """A constant times an expression, entry by entry."""
        size = other.size if self.size is None else self.size
        return other.spread(size).after(as_diagonal(self), size)

    def __le__(self, other: "Operand") -> "Relation":
        return _relation(self, "≤", other)

    def __ge__(self, other: "Operand") -> "Relation":
        return _relation(self, "≥", other)

    def equals(self, other: "Operand") -> "Relation":
        """The relation self = other."""
        return _relation(self, "=", other)


Operand = Expression | int


class Matrix(NamedTuple):
    """A matrix of data, which stands before `@`."""

    symbol: Symbol

    def __matmul__(self, right: Expression) -> Expression:
        return right.after(Coefficient.of(self.symbol), self.symbol.shape[0])


class Relation(NamedTuple):
    """left ≤ right, left ≥ right or left = right, as it was written."""

    left: Expression
    sign: Literal["≤", "≥", "="]
    right: Expression

    @property
    def excess(self) -> Expression:
        """What the multiplier multiplies in the Lagrangian: it is ≤ 0, or = 0."""
        return self.right - self.left if self.sign == "≥" else self.left - self.right


class Square(NamedTuple):
    """½ eᵀWe, for the `expression` e and the semidefinite `weight` W."""

    expression: Expression
    weight: Coefficient

    def products(self) -> Iterator[tuple[Block | None, Coefficient, Block | None]]:
        """Multiplied out: each (u, M, v) is ½ uᵀMv, where None stands for the number 1."""
        for left, u in self.expression.terms:
            for right, v in self.expression.terms:
                yield u, left.T.times(self.weight).times(right), v


@dataclass(frozen=True, eq=False)
class Objective:
    """A sum of squares, plus an affine scalar."""

    squares: tuple[Square, ...] = ()
    linear: Expression = Expression((), None)

    def __add__(self, other: "Objective | Expression") -> "Objective":
        if isinstance(other, Expression):
            return Objective(self.squares, self.linear + other)
        return Objective(self.squares + other.squares, self.linear + other.linear)

    def __sub__(self, other: Expression) -> "Objective":
        return self + -other

    def substitute(self, block: Block, solution: Expression) -> "Objective":
        """The objective with `solution` in the place of a block."""
        squares = (Square(inside.substitute(block, solution), W) for inside, W in self.squares)
        return Objective(tuple(squares), self.linear.substitute(block, solution))

    def with_symbols(self, new: Mapping[Symbol, Symbol]) -> "Objective":
        """The same objective, with `new` symbols in the place of some."""
        squares = (Square(e.with_symbols(new), W.with_symbols(new)) for e, W in self.squares)
        return Objective(tuple(squares), self.linear.with_symbols(new))

    def value(self, values: Mapping[str, Any], exact: bool = False) -> Any:
        """The objective where each variable has the value under its name."""
        result = self.linear.value(values, exact)
        for u, M, v in (each for square in self.squares for each in square.products()):
            right = Expression((Term(M, v),), u.size if u else None).value(values, exact)
            result += np.sum(right * (values[u.name] if u else 1)) / 2
        return result


def variable(
    name: str, size: int | None = None, *, per_feature: bool = False, symbol: str = ""
) -> Expression:
    """A block of unknowns, or one. `per_feature` marks a vector of the feature space."""
    return unknown(numbered_block(name, size, per_feature, symbol))


def unknown(block: Block) -> Expression:
    """The block as an expression."""
    return Expression((Term(ONE, block),), None if block.items is None else block.size)


def constant(text: str, values: Any) -> Expression:
    """A scalar or a vector of data, under its letter."""
    return known(Symbol(text, np.shape(values), values))


def known(symbol: Symbol) -> Expression:
    """A scalar or a vector as an expression."""
    return Expression((Term(Coefficient.of(symbol)),), symbol.shape[0] if symbol.shape else None)


def matrix(text: str, values: Any) -> Matrix:
    """A matrix of data, under its letter."""
    return Matrix(Symbol(text, values.shape, values))


def total(vector: Expression) -> Expression:
    """The sum of the entries."""
    return vector if vector.size is None else vector.after(ones(vector.size).T, None)


def half_square(vector: Expression, weight: Expression | Matrix | int = 1) -> Objective:
    """½ eᵀWe, where W is a number, the diagonal that holds a vector, or a matrix."""
    if isinstance(weight, Matrix):
        return Objective((Square(vector, Coefficient.of(weight.symbol)),))
    return Objective((Square(vector, as_diagonal(as_expression(weight))),))


def as_expression(operand: Operand) -> Expression:
    """A whole number as a constant."""
    if isinstance(operand, Expression):
        return operand
    return Expression((Term(Coefficient(Fraction(operand))),) if operand else (), None)


def as_diagonal(constant: Expression) -> Coefficient:
    """A constant of one term, as the matrix that multiplies by it entry by entry."""
    ((coefficient, variable),) = constant.terms
    assert variable is None, "a product of two variables is not affine"
    laid = (Factor(f.symbol, False, True, f.inverted) for f in coefficient.factors if not f.is_ones)
    return replace(coefficient, factors=tuple(laid))


def _relation(left: Expression, sign: Literal["≤", "≥", "="], right: Operand) -> Relation:
    right = as_expression(right)
    return Relation(left.spread(right.size), sign, right.spread(left.size))

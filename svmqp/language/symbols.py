"""Coefficients that have both a symbol and a value, in floats or in fractions."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import ReadOnly, as_fractions, frozen
from svmqp.language.products import inverse, multiply


@dataclass(frozen=True, eq=False)
class Symbol(ReadOnly):
    """A scalar, a vector or a matrix of a problem's data, under its letter.

    Its value is either `given`, in any type of number, or follows from other symbols by a
    `formula`, which works on floats and on Fractions alike. A matrix of points has its `gram`
    matrix, which takes the place of XXᵀ in every product.
    """

    text: str
    shape: tuple[int, ...]
    given: Any = None
    formula: Callable[..., Any] | None = None
    inputs: tuple["Symbol", ...] = ()
    gram: "Symbol | None" = None
    is_made_up: bool = False  # the text has no letter for it, so its own letter explains nothing

    @cached_property
    def floats(self) -> Any:
        """The value in float64."""
        if self.given is None and self.formula:
            return self.formula(*(symbol.floats for symbol in self.inputs))
        return self.given if sp.issparse(self.given) else frozen(np.asarray(self.given, float))

    @cached_property
    def fractions(self) -> Any:
        """The value in Fractions. A float is read as the decimal that it prints as."""
        if self.formula:
            return self.formula(*(symbol.fractions for symbol in self.inputs))
        return as_fractions(self.given)

    @cached_property
    def is_exact(self) -> bool:
        """Whether every number behind it was given exactly, or is whole."""
        if self.formula:
            return all(symbol.is_exact for symbol in self.inputs)
        values = self.given.data if sp.issparse(self.given) else np.asarray(self.given)
        if values.dtype == object:
            return True
        return values.dtype.kind != "f" or bool(np.all(values == np.rint(values)))

    def value(self, exact: bool) -> Any:
        """The fractions or the floats."""
        return self.fractions if exact else self.floats


class Factor(NamedTuple):
    """A symbol in a product. A vector is a column, unless it is laid on a `diagonal`."""

    symbol: Symbol
    transposed: bool = False
    diagonal: bool = False
    inverted: bool = False

    @property
    def is_ones(self) -> bool:
        """Whether this is 1, which repeats a scalar, or 1ᵀ, which sums a vector."""
        return self.symbol.text == "1"

    def value(self, exact: bool) -> Any:
        """A number, the entries of a diagonal, or a matrix."""
        value = self.symbol.value(exact)
        if len(self.symbol.shape) == 1 and not self.diagonal:
            value = value[:, None]
        if self.inverted:
            value = inverse(value)
        return value.T if self.transposed else value


@dataclass(frozen=True)
class Coefficient:
    """`number` × `scalars` × `factors`. With no factors it is a multiple of the identity."""

    number: Fraction = Fraction(1)
    scalars: tuple[Factor, ...] = ()
    factors: tuple[Factor, ...] = ()

    @classmethod
    def of(cls, symbol: Symbol) -> "Coefficient":
        """One symbol alone."""
        alone = (Factor(symbol),)
        return cls(factors=alone) if symbol.shape else cls(scalars=alone)

    @property
    def T(self) -> "Coefficient":
        """The transpose."""
        flipped = (f._replace(transposed=not (f.transposed or f.diagonal)) for f in self.factors)
        return replace(self, factors=tuple(flipped)[::-1])

    @property
    def is_diagonal(self) -> bool:
        """Whether it multiplies each entry of a vector by a number."""
        return all(factor.diagonal for factor in self.factors)

    def inverse(self) -> "Coefficient":
        """The inverse, of a product of scalars, diagonals and definite matrices."""
        scalars, factors = (
            tuple(f._replace(inverted=not f.inverted) for f in part)
            for part in (self.scalars, self.factors[::-1])
        )
        return Coefficient(1 / self.number, scalars, factors)

    def times(self, other: "Coefficient") -> "Coefficient":
        """The product, with XXᵀ written as K, diag(y)1 as y, and 1ᵀdiag(y) as yᵀ."""
        left, right = self.factors, other.factors
        if left and right and (merged := _merged(left[-1], right[0])):
            left, right = (*left[:-1], merged), right[1:]
        return Coefficient(self.number * other.number, self.scalars + other.scalars, left + right)

    def __neg__(self) -> "Coefficient":
        return Coefficient(-self.number, self.scalars, self.factors)

    def without_factors(self) -> "Coefficient":
        """The number and the scalars alone."""
        return Coefficient(self.number, self.scalars)

    def symbols(self) -> Iterator[Symbol]:
        """Every symbol in it."""
        return (factor.symbol for factor in self.scalars + self.factors)

    def with_symbols(self, new: Mapping[Symbol, Symbol]) -> "Coefficient":
        """The same product, with `new` symbols in the place of some."""
        if not (old := self.scalars + self.factors):
            return self
        found, count = [], len(self.scalars)
        for symbol, *marks in old:
            assert not symbol.inputs, "its formula would keep the old symbols"
            found.append(Factor(new.get(symbol, symbol), *marks))
        return Coefficient(self.number, tuple(found[:count]), tuple(found[count:]))

    def value(self, exact: bool = False) -> Any:
        """A number for a multiple of I, a vector for a diagonal matrix, or else a matrix."""
        product = self.number if exact else float(self.number)
        for factor in self.scalars + self.factors:
            product = multiply(product, factor.value(exact))
        return product


def ones(size: int) -> Coefficient:
    """The column of ones."""
    return Coefficient.of(Symbol("1", (size,), np.ones(size)))


def _merged(left: Factor, right: Factor) -> Factor | None:
    gram = left.symbol.gram
    if gram and left.symbol is right.symbol and right.transposed and not left.transposed:
        return Factor(gram)
    if left.diagonal and not left.inverted and right.is_ones:
        return Factor(left.symbol)
    if right.diagonal and not right.inverted and left.is_ones:
        return Factor(right.symbol, transposed=True)
    return None

"""Sums and equations with numbers in them, in fractions or in decimals.

A row is an affine function of the unknowns: a coefficient for each, and then a constant.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from svmqp.language import tree
from svmqp.language.tree import Comparison, Node
from svmqp.worked.page.trees import FLIPPED, ONE, equal, product, relation, signed_sum, squared

DIGITS = 6
_LONGEST = 10**12  # a numerator or denominator from here up makes a page unreadable


class TooLong(Exception):
    """A fraction has too many digits for a page."""


@dataclass(frozen=True)
class Numerals:
    """Writes numbers as fractions if they are `exact`, and the unknowns under these `names`."""

    exact: bool
    names: Sequence[Node]

    def number(self, value: Any) -> Node:
        """One number."""
        if not self.exact or (isinstance(value, float) and abs(value) == np.inf):
            return tree.numeral(float(value), DIGITS)
        return _fraction(value)

    def vector(self, values: Iterable[Any]) -> Node:
        """As (1, 2/3). One entry needs no brackets."""
        entries = tuple(map(self.number, values))
        return tree.Vector(entries) if entries[1:] else entries[0]

    def combination(self, terms: Iterable[tuple[Any, Node]]) -> Node:
        """The sum of numbers times formulas, without those whose number is 0."""
        numbers = ((self.number(c), name) for c, name in terms if c)
        factors = (
            (True, (c.inside, name)) if isinstance(c, tree.Negative) else (False, (c, name))
            for c, name in numbers
        )
        return signed_sum((minus, product(f for f in both if f != ONE)) for minus, both in factors)

    def side(self, row: np.ndarray) -> Node:
        """As 2w₁ + b − 1. A positive constant comes first if that saves a leading minus."""
        terms = [(c, name) for c, name in zip(row, [*self.names, ONE], strict=True) if c]
        if terms and terms[0][0] < 0 < row[-1]:
            terms.insert(0, terms.pop())
        return self.combination(terms)

    def equation(self, row: np.ndarray, sign: str = "=") -> Comparison:
        """row = 0 or row ≥ 0, with the constant on the right and no leading minus."""
        if next((c for c in row[:-1] if c), 0) < 0:
            row, sign = -row, FLIPPED[sign]
        return relation(self.side(np.append(row[:-1], 0)), sign, self.number(-row[-1]))

    def values(self, z: np.ndarray, places: Iterable[int]) -> list[Node]:
        """As w₁ = 1, w₂ = 0."""
        return [equal(self.names[j], self.number(z[j])) for j in places]

    def polynomial(self, H: np.ndarray, linear_first: bool = False) -> Node:
        """½zᵀHz multiplied out, where the last entry of z is 1."""
        names, last, terms = [*self.names, ONE], len(self.names), []
        for i, j in zip(*np.nonzero(np.triu(H)), strict=True):
            name = names[i] if j == last else product([names[i], names[j]])
            if i == j:
                name = ONE if i == last else squared(names[i])
            rank = (j < last) == linear_first, (i == last) != linear_first, i != j
            terms.append((rank, Fraction(H[i, j], 2) if i == j else H[i, j], name))
        return self.combination(term[1:] for term in sorted(terms, key=lambda term: term[0]))


@lru_cache(maxsize=1024)  # a page repeats a few numbers very often
def _fraction(value: Any) -> Node:
    if max(map(abs, Fraction(value).as_integer_ratio())) >= _LONGEST:
        raise TooLong
    return tree.numeral(Fraction(value))

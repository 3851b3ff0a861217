"""Sums and equations with numbers in them, in fractions or in decimals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.language.blocks import Block
from svmqp.language.expressions import Objective
from svmqp.language.formulation import Formulation
from svmqp.worked.instance import Row
from svmqp.worked.notation import Math, atom, joined, math, numeral, signed_sum
from svmqp.worked.page import NOTHING

LONGEST = 10**12  # a numerator or denominator from here up makes a page unreadable


class TooLong(Exception):
    """A fraction has too many digits for a page."""


@dataclass(frozen=True)
class Arithmetic:
    """Writes numbers as fractions if they are `exact`, and the unknowns under these `names`."""

    exact: bool
    names: Sequence[Math]

    def number(self, value: Any) -> Math:
        """One number."""
        if (
            self.exact
            and abs(value) != np.inf
            and max(map(abs, Fraction(value).as_integer_ratio())) >= LONGEST
        ):
            raise TooLong
        return numeral(value, self.exact)

    def vector(self, values: Iterable[Any]) -> Math:
        """As (1, 2/3)."""
        return math("({})", joined(", ", map(self.number, values)))

    def combination(self, terms: Iterable[tuple[Any, Math]]) -> Math:
        """The sum of numbers times formulas, without those whose number is 0."""
        return signed_sum((c < 0, self._times(abs(c), name)) for c, name in terms if c)

    def side(self, row: np.ndarray) -> Math:
        """As 2w1 + b − 1. A positive constant comes first if that saves a leading minus."""
        terms = [(c, name) for c, name in zip(row, [*self.names, NOTHING], strict=True) if c]
        if terms and terms[0][0] < 0 < row[-1]:
            terms.insert(0, terms.pop())
        return self.combination(terms)

    def constraint(self, row: Row) -> Math:
        """The constraint as it was stated."""
        return joined(f" {row.sign} ", map(self.side, (row.left, row.right)))

    def equation(self, row: np.ndarray, sign: str = "=") -> Math:
        """row = 0 or row ≥ 0, with the constant on the right and no leading minus."""
        if next((c for c in row[:-1] if c), 0) < 0:
            row, sign = -row, "=" if sign == "=" else "≤"
        return joined(f" {sign} ", [self.side(np.append(row[:-1], 0)), self.number(-row[-1])])

    def filled_in(self, row: np.ndarray, z: np.ndarray) -> Math:
        """The row with the values z in the place of its unknowns, but for those that are 0."""
        terms = []
        for c, value in zip(row, [*z, None], strict=True):
            if c and value is None:
                terms.append((c < 0, self.number(abs(c))))
            elif c and value:
                factor = math(
                    "({})" if value < 0 and (terms or c != 1) else "{}", self.number(value)
                )
                terms.append((c < 0, factor if abs(c) == 1 else self._by(abs(c), factor)))
        return signed_sum(terms)

    def assignments(self, z: np.ndarray, places: Iterable[int]) -> Math:
        """As w1 = 1, w2 = 0, with no line break inside an assignment."""
        pairs = (math("{} = {}", self.names[j], self.number(z[j])) for j in places)
        return joined(",  ", (pair.unbroken() for pair in pairs))

    def polynomial(self, objective: Objective, blocks: Sequence[Block], sign: int = 1) -> Math:
        """The objective multiplied out, or for sign = −1 its negative."""
        arrays = Formulation(objective, tuple(blocks), ()).arrays(exact=True)
        P, names, quadratic = sign * arrays["P"], self.names, []
        for i, j in zip(*np.nonzero(np.triu(P)), strict=True):
            is_plain = "^" not in names[i].latex
            square = math("{}²" if is_plain else "({})²", names[i])
            pair = math(
                "{}·{}" if _is_word(names[i]) or _is_word(names[j]) else "{}{}",
                *(names[k] for k in (i, j)),
            )
            quadratic.append((Fraction(P[i, j], 2), square) if i == j else (P[i, j], pair))
        linear = [*zip(sign * arrays["c"], names, strict=True), (sign * arrays["d"], NOTHING)]
        return self.combination(quadratic + linear if sign > 0 else linear + quadratic)

    def _by(self, c: Any, factor: Math) -> Math:
        return math("{}·{}", self.number(c), factor)

    def _times(self, c: Any, name: Math) -> Math:
        number = self.number(c)
        if not name or number.text == "1":
            return name or number
        if "/" in number.text:
            return atom(f"({number.text})", number.latex, number.width) + _spaced(name)
        return number + (math(" ") + name if "e" in number.text else _spaced(name))


def _is_word(name: Math) -> bool:
    return name.latex.startswith("{")


def _spaced(name: Math) -> Math:
    return math(" ") + name if _is_word(name) else name

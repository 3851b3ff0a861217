"""Equations and inequalities in SymPy's symbols, and what follows from what."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np
import sympy
from sympy import Expr, Symbol

from svmqp.grading.deadline import CLOCK, Undecided, watched
from svmqp.grading.equivalence.arithmetic import EXACT
from svmqp.grading.equivalence.polyhedra import implied, linear
from svmqp.language.arithmetic import symbolic

MAX_TERMS = 20_000  # of a formula, once its brackets are multiplied out

_DIGITS = 40


class StatedRelation(NamedTuple):
    """`formula` `sign` 0, where the sign is =, ≤, < or ≠. Rounding may have moved it by `slack`."""

    formula: Expr
    sign: str
    slack: float = 0.0

    @classmethod
    def of(cls, left: Expr, sign: str, right: Expr, slack: float = 0.0) -> "StatedRelation":
        """Any comparison of two sides."""
        formula = right - left if sign in "≥>" else left - right
        return cls(expanded(formula), {"≥": "≤", ">": "<", "≈": "="}.get(sign, sign), slack)

    def replaced(self, values: Mapping[Symbol, Expr]) -> "StatedRelation":
        """The claim with these values put in."""
        return self._replace(formula=expanded(self.formula.xreplace(values)))

    def negated(self) -> "StatedRelation":
        """The claim that holds where this one does not."""
        sign = {"≤": "<", "<": "≤", "=": "≠", "≠": "="}[self.sign]
        return StatedRelation(expanded(-self.formula), sign)

    def holds(self) -> bool:
        """Whether a claim about numbers is true."""
        value = self.formula if self.formula.is_Rational else self.formula.evalf(_DIGITS)
        if not value.is_extended_real:
            return False
        noise = 0 if value.is_Rational else 10.0 ** (-_DIGITS / 2)
        if self.sign in "=≤":
            return bool((abs(value) if self.sign == "=" else value) <= self.slack + noise)
        return bool((abs(value) if self.sign == "≠" else -value) > noise)


def expanded(formula: Expr) -> Expr:
    """The formula with its brackets multiplied out, unless that would be too long."""
    if _count(formula) > MAX_TERMS:
        raise Undecided(f"Multiplied out, this has more than {MAX_TERMS:,} terms.")
    if formula.is_Atom or all(map(_is_monomial, sympy.Add.make_args(formula))):
        return formula
    if _is_polynomial(formula):  # SymPy's rings multiply several times faster
        return _ring(frozenset(formula.free_symbols)).from_expr(formula).as_expr()
    powers = (each for each in formula.atoms(sympy.exp, sympy.Pow) if not each.exp.is_Rational)
    if any(
        each.exp.has(sympy.exp) or any(not p.exp.is_Rational for p in each.exp.atoms(sympy.Pow))
        for each in powers
    ):
        raise Undecided("This has a power of a power, which can be too large to work out.")
    with watched():
        return sympy.expand(formula, power_base=False, power_exp=False, log=False)


def _is_monomial(term: Expr) -> bool:
    factors = sympy.Mul.make_args(term)
    return all(f.is_Atom or (f.is_Pow and f.base.is_Symbol and f.exp.is_Integer) for f in factors)


def _is_polynomial(formula: Expr) -> bool:
    if formula.is_Pow:
        return bool(formula.exp.is_Integer and formula.exp > 0) and _is_polynomial(formula.base)
    if formula.is_Add or formula.is_Mul:
        return all(map(_is_polynomial, formula.args))
    return bool(formula.is_Symbol or formula.is_Rational)


@lru_cache(maxsize=256)
def _ring(symbols: frozenset[Symbol]) -> Any:
    return sympy.ring(sorted(symbols, key=lambda each: each.name), sympy.QQ)[0]


def _count(formula: Expr) -> int:
    """The most terms that it can have, or that any part of it can."""
    if formula.is_Atom:
        return 1
    CLOCK.check()
    counts = [_count(part) for part in formula.args]
    if max(counts, default=0) > MAX_TERMS or formula.is_Add:
        return sum(counts)
    if formula.is_Pow and formula.exp.is_Rational:
        return comb(counts[0] + min(int(abs(formula.exp)), MAX_TERMS) - 1, counts[0] - 1)
    return prod(counts) if formula.is_Mul else 1


def terms_of(formula: Expr) -> dict[Expr, Fraction]:
    """The fraction in front of each term of an expanded formula. The constant is under 1."""
    pairs = formula.as_coefficients_dict().items()
    if not all(factor.is_Rational for _, factor in pairs):
        raise Undecided("This has no finite value.")
    return {term: Fraction(factor.p, factor.q) for term, factor in pairs if factor}


def factors_of(formula: Expr, symbols: Sequence[Symbol]) -> dict[Expr, Expr]:
    """What multiplies each different function of these symbols, in an expanded formula."""
    found: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(formula) if formula != 0 else ():
        factor, part = term.as_independent(*symbols, as_Add=False)
        found[part] = found.get(part, 0) + factor
    return found


def degree(formula: Expr, symbols: Iterable[Symbol] | None = None) -> float:
    """The degree of an expanded formula in these symbols, or inf if it is no polynomial in them."""
    among = formula.free_symbols if symbols is None else set(symbols)
    highest: float = 0
    for term in sympy.Add.make_args(formula):
        powers = [f.as_base_exp() for f in sympy.Mul.make_args(term) if f.free_symbols & among]
        if not all(base.is_Symbol and power.is_Integer and power > 0 for base, power in powers):
            return float("inf")
        highest = max(highest, sum(int(power) for _, power in powers))
    return highest


def numerator(formula: Expr) -> Expr:
    """The equation formula = 0 without its denominators."""
    if degree(formula) < float("inf"):
        return formula
    with watched():
        return expanded(sympy.together(formula).as_numer_denom()[0])


def ratio(formula: Expr, other: Expr) -> Expr | None:
    """The number t ≠ 0 with formula = t × other, if there is one. Both are expanded."""
    mine, theirs = terms_of(formula), terms_of(other)
    if not mine or mine.keys() != theirs.keys():
        return None
    factors = {mine[term] / theirs[term] for term in mine}
    return sympy.Rational(*factors.pop().as_integer_ratio()) if len(factors) == 1 else None


def rows_of(formulas: Sequence[Expr], terms: Sequence[Expr] | None = None) -> np.ndarray:
    """The factor of each term, and then the constant, in a row for each formula."""
    found = [terms_of(formula) for formula in formulas]
    if terms is None:
        terms = [*dict.fromkeys(term for each in found for term in each if term != 1)]
    columns = {term: j for j, term in enumerate([*terms, sympy.S.One])}
    rows: Any = np.full((len(found), len(columns)), Fraction(0))
    for row, each in zip(rows, found, strict=True):
        if not each.keys() <= columns.keys():
            raise Undecided("This has irrational numbers, or terms that are not linear.")
        row[[columns[term] for term in each]] = list(each.values())
    return rows


def formula_of(row: np.ndarray, terms: Sequence[Any]) -> Expr:
    """The sum of each term times its factor in a row of Fractions."""
    return sympy.Add(*(symbolic().number(a) * v for a, v in zip(row, terms, strict=True) if a))


def quadratic_of(formula: Expr, symbols: Sequence[Symbol]) -> np.ndarray:
    """Q such that the expanded formula is ½uᵀQu, for u = (symbols, 1)."""
    places, n = {symbol: j for j, symbol in enumerate(symbols)}, len(symbols)
    Q: Any = np.full((n + 1, n + 1), Fraction(0))
    for term, factor in terms_of(formula).items():
        powers = {} if term == 1 else term.as_powers_dict()
        if not powers.keys() <= places.keys() or degree(term) > 2:
            raise Undecided("This has irrational numbers, or terms that are not quadratic.")
        i, j = [*(places[s] for s, power in powers.items() for _ in range(power)), n, n][:2]
        Q[i, j] += factor
        Q[j, i] += factor
    return Q


class System:
    """Claims that are taken as true. Each different term, such as xy, counts as one unknown.

    So what it implies does follow. For linear claims, it also implies all that follows.
    """

    def __init__(self, claims: Iterable[StatedRelation]) -> None:
        claims = list(claims)
        self.equations = [numerator(claim.formula) for claim in claims if claim.sign == "="]
        self.inequalities = [claim.formula for claim in claims if claim.sign in "≤<"]
        everything = (*self.equations, *self.inequalities)
        self.terms = [*dict.fromkeys(t for each in everything for t in terms_of(each) if t != 1)]

    @cached_property
    def _echelon(self) -> tuple[np.ndarray, list[int]]:
        return EXACT.echelon(rows_of(self.equations, self.terms))

    def _reduced(self, formulas: Sequence[Expr]) -> np.ndarray:
        (form, pivots), rows = self._echelon, rows_of(formulas, self.terms)
        return rows - EXACT.product(rows[:, pivots], form) if pivots else rows

    @cached_property
    def _rows(self) -> np.ndarray:
        return self._reduced(self.inequalities)

    @cached_property
    def is_feasible(self) -> bool:
        """Whether the claims can all hold."""
        nothing = linear(self._reduced([sympy.S.Zero])[0])
        is_solvable = len(self.terms) not in self._echelon[1]
        return is_solvable and EXACT.minimum(nothing, self._rows)[0] < np.inf

    def implies(self, claim: StatedRelation) -> bool:
        """Whether the claim follows. A contradiction does not count as implying everything."""
        formula = numerator(claim.formula) if claim.sign == "=" else claim.formula
        if claim.sign not in "=≤" or not terms_of(formula).keys() <= {*self.terms, sympy.S.One}:
            return False
        row = self._reduced([formula])
        if claim.sign == "=" or not row.any():
            return not row.any()
        if any((ratio(formula, each) or 0) > 0 for each in self.inequalities):
            return True
        return self.is_feasible and implied(EXACT, self._rows, row)


class Solved(NamedTuple):
    """Equations that were solved one by one: the `values` found, and the equations `left` over."""

    values: Mapping[Symbol, Expr]
    left: tuple[Expr, ...] = ()

    def reduced(self, formula: Expr) -> Expr:
        """The formula with the values put in."""
        return expanded(formula.xreplace(self.values))

    def given(self, equations: Iterable[Expr], first: Sequence[Symbol] = ()) -> "Solved | None":
        """The same with more equations, or None if they contradict it.

        An equation is solved for an unknown that has a number for its factor: one of `first` if
        possible.
        """
        values, waiting, left = dict(self.values), [*equations, *self.left], []
        while waiting:
            formula = numerator(expanded(waiting.pop(0).xreplace(values)))
            if not formula.free_symbols:
                if StatedRelation(formula, "=").holds():
                    continue
                return None
            terms = formula.as_coefficients_dict()
            tied = {s for term in terms if not term.is_Symbol for s in term.free_symbols}
            options = sorted(
                (t for t in terms if t.is_Symbol and t not in tied), key=lambda each: each.name
            )
            if not options:
                left.append(formula)
                continue
            symbol = next((each for each in first if each in options), options[-1])
            value = {symbol: expanded(symbol - formula / terms[symbol])}
            values = {
                s: expanded(v.xreplace(value)) if v.has(symbol) else v for s, v in values.items()
            }
            values, waiting, left = values | value, waiting + left, []
        return Solved(values, tuple(left))


NOTHING = Solved({})

"""Quotients and roots become polynomials in more unknowns: 1/u is w with wu = 1, √u is s ≥ 0."""

from collections.abc import Iterable

import sympy
from sympy import Dummy, Expr, Symbol

from svmqp.smooth.numbers import decimal, sign
from svmqp.smooth.problem import Point


class Transcendental(Exception):
    """A formula has exp, log or a number such as π, which no polynomial equation describes."""


class Domain:
    """Where all the `functions` are defined, and differentiable too if `is_smooth`.

    Each of `nonnegative` must be ≥ 0, and each of `nonzero` must not be 0. The `radicands` stand
    under roots. What is positive everywhere, as 1 + x² is, is left out.
    """

    def __init__(self, functions: Iterable[Expr], is_smooth: bool = False) -> None:
        parts = [part for f in functions for part in sympy.postorder_traversal(f)]
        powers = [part for part in parts if part.is_Pow and part.exp.is_number]
        positive = [part.args[0] for part in parts if isinstance(part, sympy.log)]
        positive += [part.base for part in parts if part.is_Pow and not part.exp.is_number]
        denominators = [power.base for power in powers if power.exp < 0]
        self.radicands = _open(power.base for power in powers if not power.exp.is_integer)
        self.nonnegative = _open([*positive, *self.radicands])
        self.nonzero = _open([*positive, *denominators, *(self.radicands if is_smooth else ())])

    def holds(self, point: Point) -> bool:
        """Whether the point is in it."""
        is_real = all(sign(formula, point) in (0, 1) for formula in self.nonnegative)
        return is_real and all(sign(formula, point) in (1, -1) for formula in self.nonzero)


class Polynomials:
    """Turns formulas into polynomials. The new unknowns have `equations` and `conditions` (≥ 0).

    If it `encloses_numbers`, π becomes an unknown between two fractions, which enlarges the set.
    """

    def __init__(self, encloses_numbers: bool = False) -> None:
        self.encloses_numbers = encloses_numbers
        self.meanings: dict[Symbol, Expr] = {}
        self.equations: list[Expr] = []
        self.conditions: list[Expr] = []
        self._known: dict[tuple[Expr, int], Symbol] = {}

    def __call__(self, formula: Expr) -> Expr:
        """The same formula as a polynomial, or Transcendental."""
        if formula.is_Symbol or formula.is_Rational:
            return formula
        if formula.is_Add or formula.is_Mul:
            return formula.func(*map(self, formula.args))
        if not (formula.is_Pow and formula.exp.is_Rational):
            if not (self.encloses_numbers and formula.is_number):
                raise Transcendental
            return self._enclosed(formula)
        base, (power, root) = self(formula.base), formula.exp.as_numer_denom()
        if root > 1:
            base = self._unknown(base, int(root))
        return base**power if power > 0 else self._unknown(base, -1) ** -power

    def restrict(self, domain: Domain) -> None:
        """Allow only the points of this domain."""
        self.conditions += [self(formula) for formula in domain.nonnegative]
        for formula in domain.nonzero:
            # The inverse of a root shows as well that its argument is not 0.
            base = self(formula)
            roots = [s for (b, root), s in self._known.items() if b == base and root > 1]
            self._unknown(roots[0] if roots else base, -1)

    def _enclosed(self, number: Expr) -> Symbol:
        if (number, 0) not in self._known:
            self._known[number, 0] = new = Dummy()
            self.meanings[new], near = number, sympy.floor(decimal(number) * 8) / 8
            self.conditions += [
                new - near + sympy.Rational(1, 8),
                near + sympy.Rational(1, 4) - new,
            ]
        return self._known[number, 0]

    def _unknown(self, base: Expr, root: int) -> Symbol:
        if (base, root) not in self._known:
            self._known[base, root] = new = Dummy()
            self.meanings[new] = base.xreplace(self.meanings) ** sympy.Rational(1, root)
            self.equations.append(new * base - 1 if root < 0 else new**root - base)
            if root > 0:
                self.conditions.append(new)
        return self._known[base, root]


def over_the_reals(formula: Expr) -> Expr:
    """The formula in symbols that SymPy knows to be real, so that it can tell its sign."""
    return formula.xreplace({s: Symbol(s.name, real=True) for s in formula.free_symbols})


def _open(formulas: Iterable[Expr]) -> list[Expr]:
    varying = (formula for formula in formulas if formula.free_symbols)
    return [f for f in dict.fromkeys(varying) if not over_the_reals(f).is_positive]

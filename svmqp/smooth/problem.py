"""A smooth problem in SymPy's expressions, with its Lagrangian.

The *excess* of a constraint is left − right for ≤ and =, and right − left for ≥. A minimum has
L = f + Σ multiplier × excess, and a maximum has L = f − Σ multiplier × excess. So the multiplier of
an inequality is never negative.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr, Symbol

from svmqp.matrices import Matrices

Point = dict[Symbol, Expr]


@dataclass(frozen=True)
class SmoothConstraint:
    """One row, `left` `sign` `right`, where the sign is "≤", "≥" or "="."""

    name: str
    left: Expr
    sign: str
    right: Expr

    @property
    def excess(self) -> Expr:
        """What must be ≤ 0, or 0 for an equality."""
        return self.right - self.left if self.sign == "≥" else self.left - self.right

    @property
    def is_equality(self) -> bool:
        """Whether the sign is =."""
        return self.sign == "="


@dataclass(frozen=True)
class SmoothProblem:
    """Minimise or maximise `objective` over `variables`. `sense` is "min" or "max".

    `vectors` gives, for each vector of variables or of rows, the names of its entries. For a
    scalar it may give the symbol that a name stands for, as ξ for xi.
    """

    sense: str
    objective: Expr
    variables: tuple[Symbol, ...]
    constraints: tuple[SmoothConstraint, ...] = ()
    vectors: Mapping[str, tuple[str, ...] | str] = field(default_factory=dict)
    parts: tuple[Expr, ...] = ()  # these must have a value too, though they cancel, as √x in (√x)²

    @classmethod
    def of_matrices(
        cls, M: Matrices, variables: Sequence[str], rows: Sequence[str], **assumptions: bool
    ) -> Self:
        """The QP that has these matrices of Fractions. `rows` names those of G, then those of A."""
        x = [Symbol(name, **assumptions) for name in variables]

        def times(row: Iterable[object]) -> Expr:
            return sympy.Add(*(sympy.Rational(a) * v for a, v in zip(row, x, strict=True) if a))

        quadratic = sympy.Add(*(v * times(row) for v, row in zip(x, M.P, strict=True)))
        objective = sympy.expand(quadratic / 2 + times(M.c) + sympy.Rational(M.d))
        signs = ["≤"] * len(M.h) + ["="] * len(M.k)
        parts = zip(rows, [*M.G, *M.A], signs, [*M.h, *M.k], strict=True)
        constraints = (SmoothConstraint(n, times(a), s, sympy.Rational(b)) for n, a, s, b in parts)
        return cls("min", objective, tuple(x), tuple(constraints))

    @property
    def cost(self) -> Expr:
        """What is minimised: the objective, or minus the objective of a maximum."""
        return self.objective if self.sense == "min" else -self.objective

    @cached_property
    def multipliers(self) -> dict[SmoothConstraint, Symbol]:
        """The symbol of each row's multiplier: λ1, λ2, … and ν1, ν2, …, or a lone λ or ν."""
        taken, symbols = {variable.name for variable in self.variables}, {}
        for letter, rows in (("λ", self.inequalities), ("ν", self.equalities)):
            for number, row in enumerate(rows, 1):
                name = f"{letter}{number}" if rows[1:] else letter
                while name in taken:
                    name += "′"
                symbols[row] = Symbol(name)
        return {row: symbols[row] for row in self.constraints}

    @property
    def inequalities(self) -> list[SmoothConstraint]:
        """The rows with ≤ or ≥."""
        return [row for row in self.constraints if not row.is_equality]

    @property
    def equalities(self) -> list[SmoothConstraint]:
        """The rows with =."""
        return [row for row in self.constraints if row.is_equality]

    @cached_property
    def lagrangian(self) -> Expr:
        """L, in the variables and the multipliers."""
        penalty = sympy.Add(*(symbol * row.excess for row, symbol in self.multipliers.items()))
        return self.objective + penalty if self.sense == "min" else self.objective - penalty

    @cached_property
    def stationarity(self) -> list[Expr]:
        """The derivative of L by each variable."""
        return self.gradient(self.lagrangian)

    @property
    def functions(self) -> list[Expr]:
        """The objective, the excess of each row, and all else that must have a value."""
        return [self.objective, *(row.excess for row in self.constraints), *self.parts]

    def gradient(self, function: Expr) -> list[Expr]:
        """The derivative of `function` by each variable."""
        return [function.diff(variable) for variable in self.variables]

    def degree(self, function: Expr) -> float:
        """The total degree in the variables, or inf if `function` is no polynomial."""
        polynomial = function.as_poly(*self.variables)
        return float("inf") if polynomial is None else polynomial.total_degree()

    def price_sign(self, row: SmoothConstraint) -> int:
        """The price of a row is its multiplier times this sign."""
        return (1 if row.sign == "≥" else -1) * (1 if self.sense == "min" else -1)

    def by_name(self, entries: Mapping[str, Expr]) -> dict[str, Expr | tuple[Expr, ...]]:
        """The same numbers, with the entries of each vector in a tuple under the vector's name."""
        named: dict[str, Expr | tuple[Expr, ...]] = {}
        for entry, value in entries.items():
            owners = (
                n for n, e in self.vectors.items() if entry in ((e,) if isinstance(e, str) else e)
            )
            name = next(owners, entry)
            parts = self.vectors.get(name, entry)
            named[name] = (
                value
                if isinstance(parts, str)
                else tuple(entries[e] for e in parts if e in entries)
            )
        return named

    def opposite(self) -> Self:
        """The maximum for a minimum, and the minimum for a maximum."""
        return replace(self, sense="max" if self.sense == "min" else "min")

"""The real solutions of any system of equations, by whichever method suits it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import sympy
from sympy import Expr, Symbol

from svmqp.smooth.algebraic import Domain, Polynomials, Transcendental
from svmqp.smooth.numbers import coincide, sign
from svmqp.smooth.polynomials import Variety, varieties
from svmqp.smooth.problem import Point
from svmqp.smooth.semialgebraic import Unproved, inner_samples, samples
from svmqp.smooth.transcendental import Elimination


@dataclass(frozen=True, eq=False)
class Continuum:
    """Infinitely many complex solutions, of which the real ones count where `conditions` ≥ 0.

    The `variety` has further unknowns for roots and quotients, and these are their `meanings`.
    `samples` has a point of each connected part that counts.
    """

    variety: Variety
    meanings: dict[Symbol, Expr]
    conditions: list[Expr]
    samples: list[Point]

    @cached_property
    def equations(self) -> list[Expr]:
        """Formulas in the system's own symbols that are 0 on it."""
        formulas = (equation.xreplace(self.meanings) for equation in self.variety.equations)
        numerators = [sympy.expand(sympy.together(f).as_numer_denom()[0]) for f in formulas]
        return list(dict.fromkeys(formula for formula in reversed(numerators) if formula != 0))

    def is_infinite(self, variables: Sequence[Symbol], level: Expr = sympy.S.Zero) -> bool:
        """Whether the `variables`, the last unknowns, can move on a part where `level` is 0."""
        if self.variety.fixes(variables):
            return False
        try:
            return any(sign(level, p) == 0 for p in inner_samples(self.variety, self.conditions))
        except Unproved:
            return True  # its equations describe it truly, however few its points are


@dataclass
class RealSolutions:
    """Single `points`, `continua`, and whether it is proved that they are `complete`."""

    points: list[Point] = field(default_factory=list)
    continua: list[Continuum] = field(default_factory=list)
    complete: bool = True


def real_solutions(
    equations: Sequence[Expr],
    unknowns: Sequence[Symbol],
    domain: Domain | None = None,
    conditions: Sequence[Expr] = (),
    by: Expr | None = None,
) -> RealSolutions:
    """The real points of the `domain` at which all these formulas are 0.

    The `conditions` (≥ 0) narrow down a continuum, and its samples include the extremes of `by`.
    Single points are returned whether they satisfy the conditions or not.

    >>> x, y = sympy.symbols("x y")
    >>> found = real_solutions([x**2 + y**2 - 2, x - y], [x, y])
    >>> sorted(point[x] for point in found.points), found.complete
    ([-1, 1], True)
    """
    domain = domain or Domain(equations)
    try:
        found = _algebraic(equations, unknowns, domain, conditions, by)
    except Transcendental:
        elimination = Elimination(equations, unknowns)
        found = RealSolutions(elimination.solutions, [], elimination.complete)
    points, found.points = found.points, []
    for point in filter(domain.holds, points):
        if not any(coincide(point, other, unknowns) for other in found.points):
            found.points.append({symbol: point[symbol] for symbol in unknowns})
    return found


def _algebraic(
    equations: Sequence[Expr],
    unknowns: Sequence[Symbol],
    domain: Domain,
    conditions: Sequence[Expr],
    by: Expr | None,
) -> RealSolutions:
    lifted, found = Polynomials(), RealSolutions()
    system = [*map(lifted, equations)]
    parts = varieties([*system, *lifted.equations], [*lifted.meanings, *unknowns])
    signs = [*lifted.conditions]
    if any(part.dimension for part in parts):
        try:
            narrowing, by = [*map(lifted, conditions)], None if by is None else lifted(by)
            lifted.restrict(domain)
        except Transcendental:
            found.complete = False
            parts = [part for part in parts if not part.dimension]
        else:
            parts = varieties([*system, *lifted.equations], [*lifted.meanings, *unknowns])
            signs = [*lifted.conditions]
    for part in parts:
        if not part.dimension:
            found.points += [p for p in part.real_points if all(sign(c, p) != -1 for c in signs)]
            continue
        try:
            points = [*samples(part, [*narrowing, *signs], by)]
            found.continua.append(Continuum(part, lifted.meanings, [*narrowing, *signs], points))
        except Unproved:
            found.complete = False
    return found

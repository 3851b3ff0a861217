"""The cases of complementary slackness.

Each inequality is either active, so that it holds with =, or has the multiplier 0. A case chooses
one of the two for each. That leaves as many equations as unknowns: stationarity, and the active
rows. A real solution is a KKT point if it satisfies the other inequalities and has no negative λ.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import sympy
from sympy import Expr

from svmqp.smooth.algebraic import Domain
from svmqp.smooth.equations import Continuum, real_solutions
from svmqp.smooth.numbers import sign, value_at
from svmqp.smooth.problem import Point, SmoothConstraint, SmoothProblem
from svmqp.smooth.wording import coordinates, equals, equation


@dataclass(frozen=True)
class CaseSolution:
    """A solution of a case's equations. `point` has every variable and every multiplier.

    It `violates` these inequalities, and the multipliers of those in `negative` are below 0.
    """

    point: Point
    violates: tuple[SmoothConstraint, ...]
    negative: tuple[SmoothConstraint, ...]

    @property
    def holds(self) -> bool:
        """Whether it is a KKT point."""
        return not self.violates and not self.negative


@dataclass(frozen=True, eq=False)
class Case:
    """The `active` inequalities hold with =, and the others have the multiplier 0.

    `equations` are pairs (left, right): stationarity in each variable, and then each row that holds
    with =. Their real solutions are the `candidates` and the `continua`, and the case is `complete`
    if it is proved that there are no others.
    """

    problem: SmoothProblem
    active: tuple[SmoothConstraint, ...]
    equations: tuple[tuple[Expr, Expr], ...]
    candidates: tuple[CaseSolution, ...]
    continua: tuple[Continuum, ...]
    complete: bool

    @cached_property
    def zeros(self) -> Point:
        """The multipliers that this case sets to 0."""
        return _zeros(self.problem, self.active)

    @property
    def holds(self) -> bool:
        """Whether it gives a KKT point."""
        return any(c.holds for c in self.candidates) or any(c.samples for c in self.continua)

    @property
    def reason(self) -> str:
        """Why it fails or holds, in sentences."""
        sentences = [self.verdict(candidate) for candidate in self.candidates]
        for continuum in self.continua:
            start = f"The equations reduce to {', '.join(map(equation, continuum.equations))}."
            if not continuum.equations:
                start = "The equations hold everywhere."
            if not continuum.samples:
                sentences.append(f"{start} No real solution satisfies all the inequalities.")
                continue
            example = coordinates(continuum.samples[0], self._unknowns)
            sentences.append(f"{start} The solution {example} satisfies all the inequalities.")
        if not self.complete:
            sentences.append("The equations may have solutions that were not found.")
        return " ".join(sentences) or "The equations have no real solution."

    def verdict(self, candidate: CaseSolution) -> str:
        """One sentence on a solution: what it fails, or that it is a KKT point."""
        point, symbols = candidate.point, self.problem.multipliers
        faults = [f"violates {row.name}" for row in candidate.violates[:1]]
        faults += [
            f"has {equals(symbols[r], point[symbols[r]])} < 0" for r in candidate.negative[:1]
        ]
        if faults:
            return f"{coordinates(point, self.problem.variables)} {' and '.join(faults)}."
        return f"{coordinates(point, self._unknowns)} is a KKT point."

    @property
    def _unknowns(self) -> list[sympy.Symbol]:
        multipliers = self.problem.multipliers.values()
        return [*self.problem.variables, *(m for m in multipliers if m not in self.zeros)]


def cases(problem: SmoothProblem) -> Iterator[Case]:
    """Every case, those with fewer active rows first."""
    domain = Domain(problem.functions, is_smooth=True)
    for size in range(len(problem.inequalities) + 1):
        for active in combinations(problem.inequalities, size):
            yield _solved(problem, active, domain)


def _solved(problem: SmoothProblem, active: tuple[SmoothConstraint, ...], domain: Domain) -> Case:
    zeros, symbols = _zeros(problem, active), problem.multipliers
    tight = [row for row in problem.constraints if symbols[row] not in zeros]
    loose = [row for row in problem.constraints if symbols[row] in zeros]
    equations = [(slope.xreplace(zeros), sympy.S.Zero) for slope in problem.stationarity]
    equations += [(row.left, row.right) for row in tight]
    found = real_solutions(
        [left - right for left, right in equations],
        [*(symbols[row] for row in reversed(tight)), *problem.variables],
        domain,
        [*(-row.excess for row in loose), *(symbols[row] for row in active)],
    )
    candidates = []
    for solution in found.points:
        point = {symbol: value_at(symbol, solution) for symbol in solution} | zeros
        violates = tuple(row for row in loose if sign(row.excess, point) == 1)
        negative = tuple(row for row in active if sign(symbols[row], point) == -1)
        candidates.append(CaseSolution(point, violates, negative))
    return Case(
        problem, active, tuple(equations), tuple(candidates), tuple(found.continua), found.complete
    )


def _zeros(problem: SmoothProblem, active: tuple[SmoothConstraint, ...]) -> Point:
    loose = (row for row in problem.inequalities if row not in active)
    return {problem.multipliers[row]: sympy.S.Zero for row in loose}

"""The feasible points at which an optimum need not be a KKT point.

An optimum has multipliers if the gradients of its active rows are independent. Linear rows need no
such condition: it is enough that the curved rows' gradients are independent of each other and of
the linear ones. The KKT conditions also say nothing where a root has no derivative.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import sympy

from svmqp.language.from_sympy import text_of
from svmqp.smooth.algebraic import Domain
from svmqp.smooth.equations import RealSolutions, real_solutions
from svmqp.smooth.numbers import sign
from svmqp.smooth.problem import SmoothConstraint, SmoothProblem
from svmqp.smooth.semialgebraic import minors

DEPENDENT = "the gradients of the active constraints are linearly dependent"


def irregular_sets(problem: SmoothProblem) -> Iterator[tuple[str, RealSolutions]]:
    """Sets of feasible points where the KKT conditions are not necessary, each with the cause."""
    smooth, whole = Domain(problem.functions, is_smooth=True), Domain(problem.functions)
    for radicand in whole.radicands:
        cause = f"the root of {text_of(radicand)} is 0, so it has no derivative on both sides"
        if radicand.is_Pow and radicand.exp == 2:
            cause = f"|{text_of(radicand.base)}| has a corner there"
        yield cause, _feasible(problem, [radicand], whole)
    equalities: list[SmoothConstraint] = []
    for row in problem.equalities:
        if not has_dependent_linear_rows(problem, [*equalities, row]):
            equalities.append(row)
    # Of more than n + 1 dependent gradients, some n + 1 are dependent already.
    for size in range(max(len(problem.variables) + 1 - len(equalities), 0) + 1):
        for active in combinations(problem.inequalities, size):
            rows = [*equalities, *active]
            is_curved = any(problem.degree(row.excess) > 1 for row in rows)
            if is_curved and not has_dependent_linear_rows(problem, rows):
                dependent = minors([problem.gradient(row.excess) for row in rows], len(rows))
                equations = [*(row.excess for row in active), *dependent]
                yield DEPENDENT, _feasible(problem, equations, smooth)


def has_dependent_linear_rows(problem: SmoothProblem, rows: Sequence[SmoothConstraint]) -> bool:
    """Whether the linear ones among these rows have dependent gradients."""
    linear = [problem.gradient(row.excess) for row in rows if problem.degree(row.excess) <= 1]
    return bool(linear) and sympy.Matrix(linear).rank() < len(linear)


def _feasible(problem: SmoothProblem, equations: list[sympy.Expr], domain: Domain) -> RealSolutions:
    equations = [*equations, *(row.excess for row in problem.equalities)]
    slacks = [-row.excess for row in problem.inequalities]
    found = real_solutions(equations, problem.variables, domain, slacks, problem.objective)
    found.points = [p for p in found.points if all(sign(slack, p) != -1 for slack in slacks)]
    return found

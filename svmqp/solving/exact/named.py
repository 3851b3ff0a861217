"""A named problem in fractions: its primal, or with a kernel its dual, which needs only K."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmqp.errors import InfeasibleError, InputError, UnboundedError
from svmqp.exact import ExactQPSolution, solve_qp
from svmqp.exact.scaled import require_at_most
from svmqp.exact.solve import MAX_VARIABLES
from svmqp.problems.answer import ExactProblemSolution, values_of
from svmqp.problems.gram import is_rational
from svmqp.problems.offsets import interval_note
from svmqp.problems.problem import Problem
from svmqp.qp.certificates import Farkas


def solve_problem(problem: Problem, time_limit: float) -> ExactProblemSolution:
    """The optimum, with the first offset that is not unique in the middle of its interval."""
    formulation = problem.derivation.dual if problem.has_kernel else problem.formulation
    if problem.points is not None and not is_rational(problem.points.kernel):
        raise InputError(
            f"The kernel {problem.points.kernel} has values that are not fractions. Use certify, "
            "or a linear, polynomial or precomputed kernel."
        )
    require_at_most(sum(block.size for block in formulation.variables), MAX_VARIABLES, "variables")
    solution = (
        _solve_dual(problem, time_limit)
        if problem.has_kernel
        else solve_qp(problem.primal(), time_limit=time_limit)
    )
    return answer_of(problem, solution)


def answer_of(problem: Problem, solution: ExactQPSolution) -> ExactProblemSolution:
    """The solution of the problem's primal, or with a kernel of its dual, in its own words."""
    formulation = problem.derivation.dual if problem.has_kernel else problem.formulation
    optimum, intervals = (solution.x, solution.lam, solution.nu), {}
    notes: list[str] = []
    for block in problem.offsets:
        part, index = _part(solution, formulation.layout.places()[block.name].start)
        low, high = intervals[f"{block.name}_interval"] = solution.range_of(part, index)
        if low != high:
            ends = [end for end in (low, high) if abs(end) != np.inf]
            if ends and not notes:
                middle: dict[str, Any] = {part: {index: sum(ends) / len(ends)}}
                optimum = solution.optimum_with(**middle) or optimum
            notes.append(interval_note(block.symbol, low, high))
    z = np.array([value for part in optimum for value in part], dtype=object)
    if problem.has_kernel:
        unknowns, objective = problem.derivation.recover(z, problem.weights), -solution.objective
    else:
        unknowns, objective = problem.unknowns(z), solution.objective
    report = solution.report.with_remarks(*notes)
    if problem.has_kernel:
        low, high = -report.primal_objective, -report.dual_objective
        report = replace(report, primal_objective=high, dual_objective=low)
    return ExactProblemSolution(
        problem=problem,
        values=values_of(problem, unknowns, exact=True) | intervals,
        report=replace(report, title=f"{problem.title}, in exact arithmetic"),
        objective=objective,
        gap=solution.gap,
        solution=solution,
    )


def _solve_dual(problem: Problem, time_limit: float) -> ExactQPSolution:
    try:
        return solve_qp(problem.dual(), time_limit=time_limit)
    except UnboundedError as error:
        # A ray of the dual weighs the primal's rows into a contradiction.
        ray, places = error.certificate.direction, problem.derivation.dual.layout.places()
        _, *kinds = problem.formulation.layout
        lam, nu = (
            np.array([v for b in rows if b.multiplier for v in ray[places[b.multiplier.name]]])
            for rows in kinds
        )
        raise InfeasibleError(
            "The problem is infeasible, exactly: its dual is unbounded. Allow slack with a finite "
            "C, or choose another kernel.",
            Farkas(lam, nu),
        ) from None


def _part(solution: ExactQPSolution, index: int) -> tuple[Any, int]:
    """Which of x, λ and ν holds this entry of (x, λ, ν), and where."""
    for part in ("x", "lam"):
        if index < len(getattr(solution, part)):
            return part, index
        index -= len(getattr(solution, part))
    return "nu", index

"""`solve_exact`: the optimum of any problem in fractions, with a proof.

The primal goes to the exact active-set method. With a kernel the dual goes there, because the
features φ(x) have square roots in them, and the dual needs only K.
"""

from dataclasses import replace
from functools import lru_cache, singledispatch
from typing import overload

import numpy as np

from svmqp.display.progress import progress
from svmqp.errors import InfeasibleError, InputError, UnboundedError
from svmqp.exact import ExactQPSolution, solve_qp
from svmqp.exact.clock import Clock
from svmqp.exact.scaled import require_at_most
from svmqp.exact.solve import MAX_VARIABLES
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.degeneracy import interval_note, zero_note
from svmqp.problems.exact_solution import ExactProblemSolution
from svmqp.problems.gram import is_rational
from svmqp.problems.problem import Problem
from svmqp.qp.certificates import Farkas
from svmqp.qp.problem import ConvexQP, exact_matrices
from svmqp.solving.exact_svm import solve_svm
from svmqp.solving.fit import fit
from svmqp.solving.least_norm import MAX_ROWS, counted_multipliers, least_norm
from svmqp.solving.smooth import smooth_answer
from svmqp.solving.verdicts import in_its_own_words
from svmqp.svm.exact_solution import ExactSolution
from svmqp.svm.problem import SVM

EXERCISE_SECONDS = 20.0


@overload
def solve_exact(problem: SVM, *, time_limit: float = 60.0) -> ExactSolution: ...
@overload
def solve_exact(problem: ProblemLike, *, time_limit: float = 60.0) -> ExactProblemSolution: ...
def solve_exact(problem: ProblemLike, *, time_limit: float = 60.0) -> ExactProblemSolution:
    """Solve any `problem` in fractions, and verify the KKT conditions and a gap of exactly 0.

    Integers, Fractions and Decimals are kept, and a float is read as the decimal that it prints as.
    A problem without an optimum raises its usual error, with a certificate in fractions. A kernel
    must be linear, polynomial or precomputed. After `time_limit` seconds it raises SolverError. A
    problem that is curved, or has a number such as √2, is solved by cases in SymPy's numbers.

    >>> from svmqp import QP, soft_margin
    >>> exact = solve_exact(soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1], C=0.3))
    >>> print(*exact.w, exact.b, exact.objective, exact.gap)
    3/5 0 2/5 21/50 0
    >>> print(*solve_exact(QP(P=[[2, 0], [0, 4]], c=[0, 0], A=[1, 1], k=1)).x)
    2/3 1/3
    """
    problem = as_problem(problem)
    with progress("Solving in exact arithmetic"):
        if problem.is_rounded:  # if there is no optimum, floats give the error with a certificate
            fit(problem, time_limit=time_limit)
        if problem.is_rounded or not problem.is_convex_qp:
            return smooth_answer(problem, time_limit, exact=True)  # type: ignore[return-value]
        return exact_answer(problem, time_limit)


@lru_cache(maxsize=16)
def shown_optimum(problem: Problem) -> ExactProblemSolution:
    """`solve_exact` of a small problem. Its answer key and its worked solution share the answer."""
    return solve_exact(problem, time_limit=EXERCISE_SECONDS)


@singledispatch
def exact_answer(problem: Problem, time_limit: float) -> ExactProblemSolution:
    """The proved optimum. A problem may register its own way."""
    if problem.points is not None and not is_rational(problem.points.kernel):
        raise InputError(
            f"The kernel {problem.points.kernel} has values that are not fractions. Use certify, "
            "or a linear, polynomial or precomputed kernel."
        )
    if problem.has_kernel:
        return answer_of(problem, _solve_dual(problem, time_limit))
    with in_its_own_words(problem):
        return answer_of(problem, solve_qp(problem.primal(), time_limit=time_limit))


@exact_answer.register
def _(svm: SVM, time_limit: float) -> ExactSolution:
    return solve_svm(svm, Clock(time_limit))


def answer_of(problem: Problem, solution: ExactQPSolution) -> ExactProblemSolution:
    """The solution of the problem's primal, or with a kernel of its dual, in its own words.

    The first offset that is not unique is put in the middle of its interval.
    """
    solution = _with_least_multipliers(problem, solution)
    places = problem.derivation.dual.layout.places() if problem.has_kernel else {}
    intervals, notes = {}, list[str]()
    for block in problem.offsets:
        index = (places or problem.places)[block.name].start
        low, high = intervals[f"{block.name}_interval"] = solution.range_of(index)
        if low != high:
            ends = [end for end in (low, high) if abs(end) != np.inf]
            if ends and not notes:
                solution = solution.moved_to(solution.optimum_with({index: sum(ends) / len(ends)}))
            notes.append(interval_note(block.symbol, low, high))
    report, objective = solution.report, solution.objective
    if problem.has_kernel:
        low, high = -report.primal_objective, -report.dual_objective
        report, objective = replace(report, primal_objective=high, dual_objective=low), -objective
    answer = ExactProblemSolution(
        problem=problem,
        report=replace(
            report.in_sense(problem.sense), title=f"{problem.title}, in exact arithmetic"
        ),
        objective=objective if problem.sense == "min" else -objective,
        gap=solution.gap,
        _solution=solution,
        _extras=intervals,
    )
    if problem.points is not None and problem.weights is not None:
        beta = problem.coefficients.value(answer._everything, exact=True)
        if answer._everything[problem.weights.name] is None:
            is_zero = not (problem.points.gram.fractions @ beta).any()
        else:
            is_zero = not any(answer._everything[problem.weights.name])
        notes += zero_note(problem) if is_zero else ()
    return replace(answer, report=answer.report.with_remarks(*problem.remarks, *notes))


def _with_least_multipliers(problem: Problem, solution: ExactQPSolution) -> ExactQPSolution:
    """The same optimum with the multipliers of least norm. In a dual, those are its variables."""
    _, _, _, G, h, A, _ = M = exact_matrices(solution.qp)
    x, start = np.array(solution.x), np.array([*solution.lam, *solution.nu], dtype=object)
    if len(start) > MAX_ROWS + (len(x) if problem.has_kernel else 0):
        return solution
    if problem.has_kernel:
        if solution.x_is_unique:
            return solution
        E = np.vstack([M.P, M.c, A])  # all optima have the same Px and the same objective
        nearest = solve_qp(ConvexQP(P=np.eye(len(x)), G=G, h=h, A=E, k=E @ x))
        return solution.moved_to(np.concatenate([nearest.x, start]))
    if not start.any() or (solution.lam_is_unique and solution.nu_is_unique):
        return solution
    moving = np.flatnonzero(np.append(G @ x == h, np.ones(len(A), bool)))
    lb = [0 if i < len(h) else -np.inf for i in moving]
    counted = counted_multipliers(problem, G, h, len(start))[moving]
    E = np.vstack([G, A])[moving].T
    start[moving] = least_norm(E, start[moving], lb, [np.inf] * len(moving), counted)
    return solution.moved_to(np.concatenate([x, start]))


def _solve_dual(problem: Problem, time_limit: float) -> ExactQPSolution:
    size = sum(block.size for block in problem.derivation.dual.variables)
    require_at_most(size, MAX_VARIABLES, "variables")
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

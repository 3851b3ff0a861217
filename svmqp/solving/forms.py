"""Solving the primal or the dual of any problem. Either way the answer is checked on the primal.

The dual's variables are the primal's multipliers, and the dual's multipliers are the primal's
variables. So one solve of either form gives the whole of z = (x, λ, ν).
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, singledispatch
from itertools import chain
from typing import TypeVar

import numpy as np

from svmqp.backends.attempts import OUT_OF_TIME, certified
from svmqp.backends.solve import QPSolution, solve_qp
from svmqp.errors import InfeasibleError, InputError, SolverError, UnboundedError
from svmqp.language.duality import Derivation, derive_dual
from svmqp.language.expressions import Objective, Square, variable
from svmqp.language.formulation import rows
from svmqp.language.symbols import Coefficient
from svmqp.problems.degeneracy import settled
from svmqp.problems.matrix_problem import MatrixProblem
from svmqp.problems.problem import Problem
from svmqp.problems.solution import Form, Solution
from svmqp.qp.certificates import raise_if_unsolvable
from svmqp.qp.kkt import check_kkt, check_residuals, own_nu
from svmqp.qp.problem import QP, ConvexQP, convex_matrices, dual_of
from svmqp.qp.relaxations import Relaxation, relaxations
from svmqp.qp.stats import stats_of
from svmqp.solving.least_norm import with_least_multipliers
from svmqp.solving.request import Request
from svmqp.solving.verdicts import in_its_own_words

Kind = TypeVar("Kind", bound=Solution)

# The map from a dual's (x, λ, ν) to the primal's.
Recovery = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, ...]]

_ADVICE = "Try scaling the data, the other form, or another back-end"


@singledispatch
def answer(problem: Problem, request: Request, kind: type[Kind]) -> Kind:
    """The checked answer, as a solution of this `kind`. A problem may register its own way."""
    if request.working_set:
        raise InputError(f"working_set is for an SVM, and not for {problem.name}. Leave it out.")
    with in_its_own_words(problem):
        if request.form == "primal":
            found = _solved(problem.primal(), request, request.settings.time_limit)
        else:
            found = _through_the_dual(problem, request)
    if request.polish:
        found = with_least_multipliers(problem, found)
    solution = solution_at(problem, found, kind, request.form, move=request.polish)
    if solution.report.passed or (request.form == "primal" and not request.strict):
        return solution  # if it failed, the back-end's report has the advice already
    return certified(solution, solution, request.strict, _advice(found, request))


def _advice(found: QPSolution, request: Request) -> str:
    if found.seconds >= request.settings.time_limit:
        return OUT_OF_TIME
    for of_lam, of_nu, turned in ((-1, 1, "λ"), (1, -1, "ν"), (-1, -1, "λ and ν")):
        z = np.concatenate([found.x, of_lam * found.lam, of_nu * found.nu])
        if check_residuals(found.qp, z, request.tol).passed and found.report.verdict == "fail":
            return f"It passes with the other sign of {turned}: L = f + λᵀ(Gx − h) + νᵀ(Ax − k)"
    return _ADVICE


def solution_at(
    problem: Problem, found: QPSolution, kind: type[Kind], form: Form, *, move: bool
) -> Kind:
    """An answer to the primal under the problem's own names. `move` centres an offset."""
    z = np.concatenate([found.x, found.lam, found.nu])
    fields = settled(problem, z, found.report, move=move) | stats_of(found)
    return kind(**fields, form=form, _raw=partial(_raw, problem, found, kind, form))


def _raw(problem: Problem, found: QPSolution, kind: type[Kind], form: Form) -> Kind | None:
    return None if found.raw is None else solution_at(problem, found.raw, kind, form, move=False)


def _solved(qp: QP, request: Request, time_limit: float) -> QPSolution:
    return solve_qp(
        qp,
        request.method.name,
        tol=request.tol,
        polish=request.polish,
        strict=False,
        solver_tol=request.settings.solver_tol,
        time_limit=time_limit,
        solver_options=request.settings.solver_options,
    )


def _through_the_dual(problem: Problem, request: Request) -> QPSolution:
    """Solve equivalent duals until the answer to one of them passes on the primal."""
    primal, deadline = problem.primal(), time.perf_counter() + request.settings.time_limit
    answers, failure = [], SolverError(_ADVICE)
    for dual, recover in chain(_duals(problem), _duals_without_far_rows(primal)):
        left = max(deadline - time.perf_counter(), 1e-3)
        try:
            found = _solved(dual, request, left)
        except SolverError as error:
            failure = error
            continue
        except (InfeasibleError, UnboundedError):
            raise_if_unsolvable(primal, max(left, 1.0))  # a verdict must be about the primal
            failure = SolverError(
                "The dual has no solution, so the problem is infeasible or unbounded, or is within "
                "rounding of that. solve_exact decides it."
            )
            continue
        with np.errstate(all="ignore"):
            x, lam, nu = recover(found.x, found.lam, found.nu)
        report = check_kkt(primal, x, lam, nu, tol=request.tol)
        found = replace(found, qp=primal, x=x, lam=lam, nu=nu, report=report, unpolished=None)
        answers.append(found)
        if report.passed or time.perf_counter() > deadline:
            break
    if not answers:
        raise failure
    return min(answers, key=lambda each: each.report.worst)


@singledispatch
def _duals(problem: Problem) -> Iterator[tuple[QP, Recovery]]:
    """The textbook dual where it has K. Then one without Q, which squares the condition number."""
    if problem.points is not None and not problem.points.explicit:
        dual = dual_of(problem.primal(), _with_one_K(problem))
        yield dual, dual.to_primal
    dual = dual_of(problem.primal(), derive_dual(problem.formulation, substitute=False))
    yield dual, dual.to_primal


@_duals.register
def _(problem: MatrixProblem) -> Iterator[tuple[QP, Recovery]]:
    qp = problem.primal()
    whole = Relaxation.of(qp.sparse, np.ones(len(qp.h), bool))
    yield qp.dual(), partial(_from_plain_dual, qp, whole)


def _duals_without_far_rows(qp: QP) -> Iterator[tuple[QP, Recovery]]:
    """The bound x ≤ 10¹² puts a cost of 10¹² into the dual, which upsets a solver."""
    for relaxed in relaxations(convex_matrices(qp)):
        yield ConvexQP(**relaxed.matrices._asdict()).dual(), partial(_from_plain_dual, qp, relaxed)


def _from_plain_dual(
    qp: QP, relaxed: Relaxation, z: np.ndarray, _: np.ndarray, minus_x: np.ndarray
) -> tuple[np.ndarray, ...]:
    """`QP.dual` has the variables (u, λ, ν), and the multipliers of its equalities are −x."""
    x, (_, lam, nu) = 0.0 - minus_x, qp.sparse.split(relaxed.completed(z))
    lam = np.where(np.isinf(qp.h), 0.0, lam)
    return x, lam, own_nu(qp, x, lam, nu)


def _with_one_K(problem: Problem) -> Derivation:
    """The textbook dual. A β of several blocks, as α − α* is, becomes a variable of its own."""
    derivation, points = problem.derivation, problem.points
    if points is None or problem.weights is None or len(problem.coefficients.terms) == 1:
        return derivation
    dual, beta = derivation.dual, variable("coefficients of w", len(points), symbol="β")
    w = beta.after(Coefficient.of(points.features.symbol).T, problem.weights.size)
    # Rule 1 gave w = −W⁻¹q and the square ½qᵀW⁻¹q, which is ½wᵀWw.
    squares = tuple(
        Square(w, W.inverse())
        if points.features.symbol in inside.terms[0][0].symbols()
        else Square(inside, W)
        for inside, W in dual.objective.squares
    )
    defined = rows("β{} defined", beta.equals(problem.coefficients), "price of β")
    lifted = replace(
        dual,
        objective=Objective(squares, dual.objective.linear),
        variables=(*dual.variables, beta.block),
        constraints=(*dual.constraints, defined),
    )
    return replace(derivation, dual=lifted)

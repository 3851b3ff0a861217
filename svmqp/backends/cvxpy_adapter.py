"""One adapter for every cvxpy solver. cvxpy is imported on first use, because that is slow."""

import warnings
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from svmqp.backends.claim import Claim, Settings
from svmqp.backends.cvxpy_settings import SOLVERS, SolverWords
from svmqp.backends.interrupts import interruptible
from svmqp.errors import InputError
from svmqp.qp.convexity import square_root
from svmqp.qp.problem import QP, convex_matrices, require_qp

if TYPE_CHECKING:
    import cvxpy


def to_cvxpy(qp: QP) -> "cvxpy.Problem":
    """The QP as a cvxpy Problem in one variable x, with Gx ≤ h first and then Ax = k."""
    require_qp(qp)
    return _problem(qp, factored=False)


@cache
def installed_solvers() -> tuple[str, ...]:
    """The solvers that cvxpy finds, in lower case."""
    import cvxpy as cp

    return tuple(name.lower() for name in cp.installed_solvers())


def known_solvers() -> tuple[str, ...]:
    """The solvers that cvxpy could use if they were installed."""
    import cvxpy as cp

    return tuple(name.lower() for name in cp.settings.SOLVERS)


def run_solver(name: str, qp: QP, settings: Settings) -> Claim:
    """Call one solver. Whatever it says is only a claim, and a failure is an answer too."""
    import cvxpy as cp

    words = SOLVERS.get(name, SolverWords())
    problem = _problem(qp, factored=not words.takes_quadratic)
    rows = problem.constraints
    if not rows:  # SCS refuses a problem without constraints, so bound a variable of no account
        problem = cp.Problem(problem.objective, [cp.Variable() == 0])
    options = words.options(settings)
    verbose = options.pop("verbose", False)
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")  # "may be inaccurate" is for the checker to decide
            # These are the three steps of problem.solve(). Only the solver's raw result tells
            # whether it was interrupted.
            data, chain, inverse = problem.get_problem_data(name.upper(), solver_opts=options)
            call = partial(chain.solve_via_data, problem, data, False, verbose, options)
            raw = interruptible(call, may_be_long=_is_large(qp))
            stopped = name == "osqp" and _keep_last_osqp_iterate(raw)
            problem.unpack_results(raw, chain, inverse)
    except (cp.SolverError, ValueError, TypeError, RuntimeError, ArithmeticError) as error:
        reason = str(error).split(". Try another")[0]  # cvxpy's advice names the option verbose
        if any(option in reason for option in settings.solver_options):
            raise InputError(
                f"{name} refused solver_options: {error} See its manual for their names and values."
            ) from error
        return Claim(None, f"error: {reason}")

    parts: list[Any] = [
        problem.variables()[0].value,
        *(row.dual_value for row in rows),
    ]
    iterations = problem.solver_stats.num_iters
    # After "infeasible" or "unbounded" the multipliers are junk.
    if problem.status not in cp.settings.SOLUTION_PRESENT or any(part is None for part in parts):
        return Claim(None, problem.status, iterations)
    status = cp.USER_LIMIT if stopped else problem.status
    return Claim(np.concatenate([np.ravel(part) for part in parts]), status, iterations)


def _keep_last_osqp_iterate(raw: Any) -> bool:
    """Whether OSQP stopped at a limit. If so, its point is marked as one that cvxpy passes on.

    cvxpy 1.6 takes the iteration limit for an error, and would drop a point that can be polished.
    """
    stopped = raw.info.status in ("maximum iterations reached", "run time limit reached")
    if stopped:
        raw.info.status_val = 2  # "solved inaccurate" in every version
    return stopped


def _is_large(qp: QP) -> bool:
    P, c, _, G, _, A, _ = qp.sparse
    return len(c) > 1000 or P.nnz + G.nnz + A.nnz > 100_000


def _problem(qp: QP, factored: bool) -> "cvxpy.Problem":
    import cvxpy as cp

    P, c, d, G, h, A, k = convex_matrices(qp)
    x = cp.Variable(len(c), name="x")
    objective = c @ x + d
    if P.nnz and factored:
        objective += 0.5 * cp.sum_squares(square_root(P) @ x)
    elif P.nnz:
        # psd_wrap skips cvxpy's own test, which rejects valid Gram matrices. QP has made ours.
        objective += 0.5 * cp.quad_form(x, cp.psd_wrap(P.copy()))
    constraints = []
    if len(h):
        constraints.append(G.copy() @ x <= h)
    if len(k):
        constraints.append(A.copy() @ x == k)
    return cp.Problem(cp.Minimize(objective), constraints)

"""One adapter for every cvxpy solver. cvxpy is imported on first use, because that is slow."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp

from svmqp.backends.attempts import Claim, Settings
from svmqp.backends.interrupts import interruptible
from svmqp.errors import InputError
from svmqp.qp.convexity import square_root
from svmqp.qp.problem import QP, convex_matrices, float_matrices, has_semidefinite_P, require_qp

if TYPE_CHECKING:
    import cvxpy

MAX_DENSE_ENTRIES = 2_500


@dataclass(frozen=True)
class SolverWords:
    """The names of a solver's options, and our defaults for it."""

    package: str = ""
    tolerances: tuple[str, ...] = ()
    default_tol: float = 1e-9
    time_limit: str | None = None
    fixed: Mapping[str, Any] = field(default_factory=dict)
    takes_quadratic: bool = True
    needs_even_columns: bool = False
    has_last_iterate: bool = False
    drops_ctrl_c: bool = False

    def options(self, settings: Settings) -> dict[str, Any]:
        """The keyword arguments for cvxpy. The user's own options have the last word."""
        options = dict.fromkeys(self.tolerances, settings.solver_tol or self.default_tol)
        if self.time_limit:
            options[self.time_limit] = float(min(settings.time_limit, 1e9))
        return {**options, **self.fixed, **settings.solver_options}


SOLVERS = {
    "clarabel": SolverWords(
        package="clarabel",
        tolerances=("tol_gap_abs", "tol_gap_rel", "tol_feas"),
        time_limit="time_limit",
    ),
    "osqp": SolverWords(
        package="osqp",
        tolerances=("eps_abs", "eps_rel"),
        default_tol=1e-8,
        time_limit="time_limit",
        # OSQP's own polish prints unasked, and would make its raw answer a polished one.
        fixed={"max_iter": 50_000, "polishing": False},
        has_last_iterate=True,
    ),
    "ecos": SolverWords(
        package="ecos",
        tolerances=("abstol", "reltol", "feastol"),
        fixed={"max_iters": 200},
        # cvxpy would factor P for it, and drop small pivots without a word.
        takes_quadratic=False,
    ),
    "scs": SolverWords(
        package="scs",
        tolerances=("eps_abs", "eps_rel"),
        default_tol=1e-8,
        time_limit="time_limit_secs",
        fixed={"max_iters": 50_000},
        # It catches the signal during its set-up, and then forgets it.
        drops_ctrl_c=True,
    ),
    "highs": SolverWords(
        package="highspy",
        tolerances=("primal_feasibility_tolerance", "dual_feasibility_tolerance"),
        time_limit="time_limit",
        # HiGHS would add a ridge of 1e-7 to P, and it can cycle on a degenerate problem.
        fixed={"qp_regularization_value": 0.0, "qp_iteration_limit": 50_000},
        # Its active-set method goes astray on the tiny last columns of a kernel's factor.
        needs_even_columns=True,
    ),
}


def to_cvxpy(qp: QP) -> "cvxpy.Problem":
    """`qp` as a cvxpy Problem in one variable x, with Gx ≤ h first and then Ax = k.

    >>> round(float(to_cvxpy(QP(P=[[2]], G=[[-1]], h=[-1])).solve()), 4)
    1.0
    """
    require_qp(qp)
    return _problem(qp, factored=False)


def installed_solvers() -> tuple[str, ...]:
    """The solvers that cvxpy finds, in lower case. Without cvxpy there are none."""
    try:
        return _solvers_of_cvxpy()
    except ImportError:  # this is not remembered, since a notebook may install cvxpy later
        return ()


@cache
def _solvers_of_cvxpy() -> tuple[str, ...]:
    from cvxpy.reductions.solvers.defines import INSTALLED_SOLVERS

    names = [name.lower() for name in INSTALLED_SOLVERS]
    return tuple(name for name in names if name != "highs" or _has_recent_highs())


def _has_recent_highs() -> bool:
    """A browser's Python comes with an older HiGHS than pyproject.toml asks for."""
    import highspy

    return (highspy.HIGHS_VERSION_MAJOR, highspy.HIGHS_VERSION_MINOR) >= (1, 16)


def known_solvers() -> tuple[str, ...]:
    """The solvers that cvxpy could use if they were installed."""
    if not installed_solvers():
        return ()
    import cvxpy as cp

    return tuple(name.lower() for name in cp.settings.SOLVERS)


def run_solver(name: str, qp: QP, settings: Settings) -> Claim:
    """Call one solver. Whatever it says is only a claim, and a failure is an answer too."""
    claim = _call(name, qp, settings)
    if claim.status.startswith("error"):
        _refuse_bad_option(name, settings)
    return claim


def _refuse_bad_option(name: str, settings: Settings) -> None:
    """Each solver words a bad option differently, so try them one by one on an easy problem."""
    options = {
        f"solver_options[{option!r}] = {value!r}": Settings(solver_options={option: value})
        for option, value in settings.solver_options.items()
    }
    if settings.solver_tol is not None:
        options[f"solver_tol={settings.solver_tol}"] = Settings(settings.solver_tol)
    easy = QP(c=[1], lb=0)
    for given, alone in options.items():
        status = _call(name, easy, alone).status
        if status.startswith("error") and _call(name, easy, Settings()).z is not None:
            raise InputError(
                f"{name} refuses {given} ({status.removeprefix('error: ').strip('. ')}). Leave it "
                "out, or see the solver's manual for the names and ranges of its options."
            )


def _call(name: str, qp: QP, settings: Settings) -> Claim:
    import cvxpy as cp

    words = SOLVERS.get(name, SolverWords())
    problem = _problem(qp, factored=not words.takes_quadratic)
    x, rows = problem.variables()[0], problem.constraints
    if not rows:  # SCS refuses a problem without constraints, so bound a variable of no account
        problem = cp.Problem(problem.objective, [cp.Variable() == 0])
    options = words.options(settings)
    verbose = options.pop("verbose", False)
    try:
        with np.errstate(all="ignore"):
            # These are the three steps of problem.solve(). Only the solver's raw result tells
            # whether it was interrupted, and "may be inaccurate" is for the checker to decide.
            data, chain, inverse = problem.get_problem_data(name.upper(), solver_opts=options)
            call = partial(chain.solve_via_data, problem, data, False, verbose, options)
            raw = interruptible(call, words.drops_ctrl_c) if _is_large(qp) else call()
            if _caught_ctrl_c(raw):
                raise KeyboardInterrupt
            stopped = words.has_last_iterate and _keep_last_osqp_iterate(raw)
            found = chain.invert(raw, inverse)
    except Exception as error:  # each solver has exceptions of its own
        if isinstance(error, MemoryError):
            raise
        reason = str(error).split(". Try another")[0]  # cvxpy's advice names the option verbose
        return Claim(None, f"error: {reason or type(error).__name__}")

    iterations = found.attr.get(cp.settings.NUM_ITERS)
    if found.status == cp.SOLVER_ERROR:
        return Claim(None, "error: the solver failed", iterations)
    # After "infeasible" or "unbounded" the multipliers are junk.
    if found.status not in cp.settings.SOLUTION_PRESENT:
        return Claim(None, found.status, iterations)
    parts: list[Any] = [found.primal_vars.get(x.id), *(found.dual_vars.get(row.id) for row in rows)]
    if any(part is None for part in parts):
        return Claim(None, found.status, iterations)
    status = cp.USER_LIMIT if stopped else found.status
    return Claim(np.concatenate([np.ravel(part) for part in parts]), status, iterations)


def _caught_ctrl_c(raw: Any) -> bool:
    """OSQP, ECOS and SCS catch the signal, and only report it in a status."""
    info = raw.get("info") if isinstance(raw, dict) else getattr(raw, "info", None)
    if isinstance(info, dict):
        return info.get("exitFlag") == -4 or info.get("status_val") == -5  # ECOS, SCS
    return getattr(info, "status", None) == "interrupted"  # OSQP


def _keep_last_osqp_iterate(raw: Any) -> bool:
    """Whether OSQP stopped at a limit. If so, its point is marked as one that cvxpy passes on.

    cvxpy 1.6 takes the iteration limit for an error, and would drop a point that can be polished.
    """
    stopped = raw.info.status in ("maximum iterations reached", "run time limit reached")
    if stopped:
        raw.info.status_val = 2  # "solved inaccurate" in every version
    return stopped


def _is_large(qp: QP) -> bool:
    P, c, _, G, _, A, _ = float_matrices(qp)
    return len(c) > 1000 or P.size + G.size + A.size > 100_000


def _problem(qp: QP, factored: bool) -> "cvxpy.Problem":
    import cvxpy as cp

    # cvxpy's time on a tiny QP goes by the number of terms, and by the making of sparse matrices.
    is_tiny = len(qp.c) * (len(qp.c) + len(qp.h) + len(qp.k)) <= MAX_DENSE_ENTRIES
    matrices = float_matrices(qp) if is_tiny and has_semidefinite_P(qp) else convex_matrices(qp)
    P, c, d, G, h, A, k = matrices
    x, is_curved = cp.Variable(len(c), name="x"), P.diagonal().any()
    objective = c @ x + d if d else c @ x
    if is_curved and factored:
        objective += 0.5 * cp.sum_squares(square_root(sp.csr_array(P)) @ x)
    elif is_curved:
        # psd_wrap skips cvxpy's own test, which rejects valid Gram matrices. QP has made ours.
        objective += cp.quad_form(x, cp.psd_wrap(P / 2))
    constraints = []
    if len(h):
        constraints.append(G.copy() @ x <= h)
    if len(k):
        constraints.append(A.copy() @ x == k)
    return cp.Problem(cp.Minimize(objective), constraints)

"""Our one tolerance and one time limit, in each solver's own words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from svmqp.backends.claim import Settings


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

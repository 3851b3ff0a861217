"""The answer that a cvxpy program holds, and advice for a solver that stopped too early."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from svmqp.errors import InputError
from svmqp.formats.from_cvxpy import read_cvxpy
from svmqp.grading.hints import HINTS
from svmqp.grading.key import Held
from svmqp.qp.report import Report

# An answer that is nearer than this to an optimum, and has all its digits, came from a solver.
NEAR = 1e-2

_OPTIONS = {
    "SCS": "eps_abs=1e-9, eps_rel=1e-9",
    "OSQP": "eps_abs=1e-9, eps_rel=1e-9, max_iter=100000",
    "CLARABEL": "tol_gap_abs=1e-11, tol_gap_rel=1e-11, tol_feas=1e-11",
    "ECOS": "abstol=1e-11, reltol=1e-11, feastol=1e-11",
    "HIGHS": "qp_regularization_value=0, primal_feasibility_tolerance=1e-10, "
    "dual_feasibility_tolerance=1e-10",
}

STOPPED_EARLY = (
    "Your answer is close to an optimum. If a solver gave it, then the solver probably stopped "
    "early. Tighten its tolerance: eps_abs and eps_rel for OSQP and SCS, tol_gap_rel and tol_feas "
    "for Clarabel, reltol and feastol for CVXOPT and ECOS, or tol for SciPy."
)


def held_by_program(program: Any, with_duals: bool) -> Held:
    """The values of the variables of a solved cvxpy Problem, and perhaps those of its duals."""
    held = {variable.name(): variable.value for variable in program.variables()}
    if with_duals:
        source = read_cvxpy(program)
        held = {name: variable.source.value for name, variable in source.variables.items()}
    if unset := [name for name, value in held.items() if value is None]:
        raise InputError(
            f"The variable {unset[0]} has no value: the cvxpy Problem was not solved, or its "
            "solver found no optimum. Call problem.solve() first, and look at problem.status."
        )
    if with_duals:
        rows = ((name, row.source) for name, row in source.constraints.items() if not row.is_bound)
        held |= {f"dual of {name}": row.dual_value for name, row in rows}
    solver = getattr(program.solver_stats, "solver_name", "")
    parts = {name: np.ravel(value) for name, value in held.items() if value is not None}
    return Held(parts, partial(_naming_the_option, solver))


def _naming_the_option(solver: str, report: Report) -> Report:
    """The report with a hint in place of the general note, since here the solver is known."""
    if STOPPED_EARLY not in report.remarks or solver not in _OPTIONS:
        return report
    hint = f"{HINTS['stopped_early']} Use solve(solver={solver!r}, {_OPTIONS[solver]})."
    remarks = tuple(remark for remark in report.remarks if remark != STOPPED_EARLY)
    return replace(report, remarks=remarks, mistakes=("stopped_early",), hints=(hint,))

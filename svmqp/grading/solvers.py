"""The answer that a cvxpy program holds, and advice for a solver that stopped too early."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from svmqp.errors import InputError, SvmqpError
from svmqp.formats.from_cvxpy import read_cvxpy
from svmqp.grading.hints import HINTS
from svmqp.grading.key import AnswerKey, Held
from svmqp.qp.report import Report
from svmqp.solving.solve import solve
from svmqp.tolerances import DEFAULT_TOL

# The same where it is known that a solver gave it.
_NEAR_FOR_A_SOLVER = 0.1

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


def held_by_program(key: AnswerKey, program: Any, is_the_problem: bool) -> Held:
    """The values in a solved cvxpy Problem. Its duals count only if it is the problem itself."""
    held = {variable.name(): variable.value for variable in program.variables()}
    if is_the_problem:
        source = read_cvxpy(program)
        held = {name: variable.source.value for name, variable in source.variables.items()}
    if unset := [name for name, value in held.items() if value is None]:
        raise InputError(
            f"The variable {unset[0]} has no value: the cvxpy Problem was not solved, or its "
            "solver found no optimum. Call problem.solve() first, and look at problem.status."
        )
    if is_the_problem:
        rows = ((name, row.source) for name, row in source.constraints.items() if not row.is_bound)
        held |= {f"dual of {name}": row.dual_value for name, row in rows}
    parts = {name: np.ravel(value) for name, value in held.items() if value is not None}
    return Held(parts, partial(_with_advice, key, program, parts, is_the_problem))


def _with_advice(
    key: AnswerKey, program: Any, parts: dict[str, np.ndarray], is_the_problem: bool, report: Report
) -> Report:
    """The report with the options to tighten, if the program is right and its answer is not."""
    solver = getattr(program.solver_stats, "solver_name", "")
    if report or solver not in _OPTIONS:
        return report
    report = replace(report, remarks=tuple(r for r in report.remarks if r != STOPPED_EARLY))
    with suppress(SvmqpError):
        if _distance(key, parts) > _NEAR_FOR_A_SOLVER:
            return report
        if not is_the_problem:  # a wrong program may have an optimum close to the right one
            accurate = solve(program).values
            if _distance(key, {name: accurate[name] for name in parts}) > DEFAULT_TOL:
                return report
        hint = f"{HINTS['stopped_early']} Use solve(solver={solver!r}, {_OPTIONS[solver]})."
        return replace(report, mistakes=("stopped_early",), hints=(hint,))
    return report


def _distance(key: AnswerKey, parts: dict[str, Any]) -> float:
    readings = (key.read(key.quantity(name), np.ravel(value)) for name, value in parts.items())
    return key.distance({reading.name: reading.values for reading in readings})

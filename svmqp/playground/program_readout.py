"""The words and figures beside the QP's picture, as JSON values."""

from typing import Any

import numpy as np

from svmqp.display.text import listing, printable
from svmqp.errors import SolverError
from svmqp.playground.digits import figure, linear_terms
from svmqp.playground.points import AXES
from svmqp.playground.program import Program
from svmqp.playground.program_result import ProgramResult
from svmqp.playground.readout import OPTIMAL, check_rows, objectives, unanswered
from svmqp.solving.solve import Solution


def read_out_program(program: Program, result: ProgramResult) -> dict[str, Any]:
    """The verdict, the objectives, the checks, and a line for each constraint."""
    m, error, steps = len(program.h), result.error, result.steps
    if steps:
        tone, headline, sentence = _progress(program, result)
    elif result.solution is not None:
        tone, headline, sentence = "passed", OPTIMAL, _summary(program, result, result.solution)
    elif (weights := result.farkas_weights()) is not None:
        tone, headline, sentence = "failed", "Infeasible", _contradiction(program, weights)
    else:
        tone, headline, sentence = unanswered(error)
    failed = error.result if isinstance(error, SolverError) else None
    report = failed.report if isinstance(failed, Solution) else result.report
    if result.report is not None and result.report.passed:
        figures = objectives(result.report)
    else:
        figures = [("objective", figure(steps[-1].objective, 6))] if steps else []

    inequalities = [_inequality(program, i) for i in range(m)]
    lam = result.farkas_weights() if result.lam is None else result.lam
    slacks = None if result.x is None else result.slacks()
    columns = ([""] * m if v is None else list(map(figure, v.tolist())) for v in (slacks, lam))
    cells = zip(map(str, range(m)), inequalities, *columns, strict=True)
    spell, sign = program.window.spell_point, "+" if program.lowest > 0 else "−"
    lowest = f" {sign} {figure(abs(program.lowest), 6)}" if program.lowest else ""
    return {
        "verdict": {"tone": tone, "headline": headline, "sentence": sentence},
        "figures": figures,
        "checks": [] if report is None else check_rows(report),
        "notes": [] if result.solution is None else list(result.solution.report.notes),
        "step": {"number": len(steps) - 1, "last": steps[-1].is_optimal} if steps else None,
        "objective": f"minimise f = ½(x − centre)ᵀP(x − centre){lowest}",
        "multipliers": [
            {"cells": row, "role": role} for row, role in zip(cells, result.roles(m), strict=True)
        ],
        "captions": [
            *(f"Row {i} of Gx ≤ h: {text}" for i, text in enumerate(inequalities)),
            f"The centre, {spell(program.centre)}, is the minimum without constraints.",
            f"The method starts at {spell(program.start)}, or at the nearest feasible point.",
        ],
    }


def _inequality(program: Program, i: int) -> str:
    left = linear_terms([figure(v, 6) for v in program.G[i]], list(AXES))
    return f"{left} ≤ {figure(program.h[i], 10)}"


def _summary(program: Program, result: ProgramResult, solution: Solution) -> str:
    active = [i for i, role in enumerate(result.roles(len(program.h))) if role]
    if active:
        balance = f"Active: {listing('row', active)}.\n∇f + Σ λᵢgᵢ = 0, where gᵢ is row i of G."
    else:
        balance = "No row is active.\nx is the centre, where ∇f = 0."
    x = program.window.spell_point(solution.x)
    return f"x = {x}. {balance}\nSolved by {printable(solution.backend)}."


def _contradiction(program: Program, weights: np.ndarray) -> str:
    return (
        f"No point meets {listing('row', np.flatnonzero(weights))} at once.\nMultiplied by the λ "
        f"in the table, they add up to 0 ≤ {figure(weights @ program.h)}.\n"
        "Move one of them, or remove it."
    )


def _progress(program: Program, result: ProgramResult) -> tuple[str, str, str]:
    step, spell = result.steps[-1], program.window.spell_point
    held = listing("row", sorted(step.working_set)) if step.working_set else "empty"
    headline = f"Step {len(result.steps) - 1}"
    opening = f"x = {spell(step.x)}. Working set: {held}.\n"
    if step.is_optimal:
        sentence = opening + "x is the minimum on the working set, and no λ is negative."
        if result.report:
            return "passed", f"{headline}: optimal", sentence
        return "failed", f"{headline}: stopped short", sentence
    if step.lam is not None and step.dropped is not None:
        move = (
            f"x is the minimum on the working set, but λ{step.dropped} = "
            f"{figure(step.lam[step.dropped])} is negative. So row {step.dropped} leaves the set."
        )
    else:
        move = f"The minimum on the working set is at {spell(step.x + step.direction)}. "
        if step.blocking is None:
            move += "No row is in the way, so x goes there."
        else:
            move += (
                f"Row {step.blocking} stops x at {figure(step.length)} of the way, "
                "and joins the set."
            )
    return "open", f"{headline}: not yet optimal", opening + move

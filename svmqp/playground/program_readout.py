"""The words and figures beside the QP's picture, as JSON values."""

from typing import Any

import numpy as np

from svmqp.display.text import listing, printable
from svmqp.errors import SolverError
from svmqp.playground.digits import figure, linear_terms
from svmqp.playground.points import AXES
from svmqp.playground.program import PlaneQP
from svmqp.playground.program_result import ProgramResult
from svmqp.playground.readout import OPTIMAL, check_rows, objectives, unanswered
from svmqp.playground.wording import without_code
from svmqp.solving.solve import Solution


def read_out_program(program: PlaneQP, result: ProgramResult) -> dict[str, Any]:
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
    cells = zip(map(str, range(1, m + 1)), inequalities, *columns, strict=True)
    spell = program.window.spell_point
    notes = [] if result.solution is None else [*map(without_code, result.solution.report.notes)]
    if not result.lam_is_unique:
        notes.append(
            "λ is not unique, because the gradients of the active constraints are linearly "
            "dependent. The table shows one of the optimal choices."
        )
    return {
        "verdict": {"tone": tone, "headline": headline, "sentence": sentence},
        "figures": figures,
        "checks": [] if report is None else check_rows(report),
        "notes": notes,
        "step": {"number": len(steps) - 1, "last": steps[-1].is_optimal} if steps else None,
        "multipliers": [
            {"cells": row, "role": role, "key": key}
            for row, role, key in zip(cells, result.roles(m), program.keys, strict=True)
        ],
        "captions": [
            *(f"Constraint {i}: {text}" for i, text in enumerate(inequalities, 1)),
            f"The centre, {spell(program.centre)}, is the minimum without constraints.",
            f"The method starts at {spell(program.start)}, or at the nearest feasible point.",
        ],
    }


def _inequality(program: PlaneQP, i: int) -> str:
    left = linear_terms([figure(v, 6) for v in program.G[i]], list(AXES))
    return f"{left} ≤ {figure(program.h[i], 10)}"


def _summary(program: PlaneQP, result: ProgramResult, solution: Solution) -> str:
    active = [i for i, role in enumerate(result.roles(len(program.h)), 1) if role]
    if active:
        balance = f"Active: {listing('constraint', active)}.\n"
        balance += "∇f + Σ λᵢgᵢ = 0, where gᵢ is row i of G."
    else:
        balance = "No constraint is active.\nx is the centre, where ∇f = 0."
    x = program.window.spell_point(solution.x)
    return f"x = {x}. {balance}\nSolved by {printable(solution.backend)}."


def _contradiction(program: PlaneQP, weights: np.ndarray) -> str:
    return (
        f"No point satisfies {listing('constraint', np.flatnonzero(weights) + 1)} together.\n"
        f"Multiplied by their λ, they add up to 0 ≤ {figure(weights @ program.h)}, "
        "which is false.\nMove one of them, or remove it."
    )


def _progress(program: PlaneQP, result: ProgramResult) -> tuple[str, str, str]:
    step, spell = result.steps[-1], program.window.spell_point
    numbers = sorted(i + 1 for i in step.working_set)
    held = listing("constraint", numbers) if numbers else "empty"
    headline = f"Step {len(result.steps) - 1}"
    opening = f"x = {spell(step.x)}. Working set: {held}.\n"
    if step.is_optimal:
        sentence = opening + "x is the minimum on the working set, and no λ is negative."
        if result.report:
            return "passed", f"{headline}: optimal", sentence
        return (
            "failed",
            f"{headline}: stopped early",
            f"{sentence} But a check fails.",
        )
    if step.lam is not None and step.dropped is not None:
        move = (
            f"x is the minimum on the working set, but λ{step.dropped + 1} = "
            f"{figure(step.lam[step.dropped])} is negative. "
            f"So constraint {step.dropped + 1} leaves the set."
        )
    else:
        move = f"The minimum on the working set is at {spell(step.x + step.direction)}. "
        if step.blocking is None:
            move += "No constraint is in the way, so x goes there."
        else:
            move += (
                f"Constraint {step.blocking + 1} stops x at {figure(step.length)} of the way, "
                "and joins the set."
            )
    return "open", f"{headline}: not yet optimal", opening + move

"""Degenerate optima of a problem on points: w = 0, and offsets that are optimal over an interval.

An offset such as b or ρ has no curvature, so the objective can be flat in it. w is unique, but it
is a sum Σβᵢφ(xᵢ) whose terms may cancel, and floats then leave rounding errors in the place of 0.
"""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.arrays import frozen
from svmqp.display.text import number
from svmqp.exact.scaled import shown
from svmqp.problems.problem import Problem
from svmqp.qp.kkt import check_kkt
from svmqp.qp.optima import extreme_moves
from svmqp.qp.report import OptimalityReport
from svmqp.tolerances import NEGLIGIBLE, SOLVE_ROUNDING

NOT_UNIQUE = "is not unique: some optimum has"


def settled(
    problem: Problem, z: np.ndarray, report: OptimalityReport, *, move: bool
) -> dict[str, Any]:
    """The fields of a solution at z = (x, λ, ν), with a note on all that is degenerate.

    `move` takes the first offset that is not unique to the middle of its interval, or to its end.
    """
    z, report = with_exact_zero(problem, z, report)
    z, report, intervals = _with_intervals(problem, z, report, move)
    remarks = tuple(dict.fromkeys((*problem.remarks, *report.remarks)))
    report = replace(report.in_sense(problem.sense), title=problem.title, remarks=remarks)
    return {"problem": problem, "report": report, "_z": frozen(z), "_extras": intervals}


def interval_note(symbol: str, low: Any, high: Any) -> str:
    """The sentence for an offset that is not unique."""
    ends = [shown(end) if isinstance(end, Fraction) else number(end) for end in (low, high)]
    return f"{symbol} {NOT_UNIQUE} each value from {ends[0]} to {ends[1]}."


def zero_note(problem: Problem) -> tuple[str, ...]:
    """The sentence for w = 0, where w is the normal of a boundary."""
    if problem.weights is None or problem.weights.symbol != "w" or problem.classes is None:
        return ()
    if problem.target is None:
        cause = (
            "The origin is a weighted mean of the points, so no plane separates them from it. "
            "Move the points away from the origin, or use the RBF kernel."
        )
    else:
        cause = (
            "The classes overlap so much that a weighted mean of one equals a weighted mean of the "
            "other. Allow more support vectors, as a larger ν does, or use another kernel."
        )
    return (f"w = 0, so f is constant, and every point gets the same prediction. {cause}",)


def with_exact_zero(
    problem: Problem, z: np.ndarray, report: OptimalityReport
) -> tuple[np.ndarray, OptimalityReport]:
    """w set to 0 if it cannot be told from 0, and with it each variable that is as small."""
    if problem.weights is None or problem.points is None or not np.isfinite(z).all():
        return z, report
    qp, place = problem.primal(), problem.places[problem.weights.name]
    lengths = np.linalg.norm(problem.points.features.symbol.floats, axis=1)
    terms = abs(problem.coefficients.value(problem.unknowns(z))) @ lengths
    # The objective is at least ½‖w − w*‖² above the optimum, so the gap bounds the error of w.
    x, lam, _ = qp.sparse.split(z)
    gap = abs(lam) @ abs(qp.sparse.h - qp.sparse.G @ x) if report.passed else 0.0
    gap = gap if gap < NEGLIGIBLE * terms**2 and not qp.objective(x) > 2 * gap else 0.0
    if (length := np.linalg.norm(z[place])) > max(SOLVE_ROUNDING * terms, 2 * np.sqrt(gap)):
        return z, report
    zeroed, noise = z.copy(), 10 * max(length, SOLVE_ROUNDING * terms) * lengths.max()
    zeroed[: len(x)][abs(x) <= noise] = zeroed[place] = 0
    multipliers = zeroed[len(x) :]
    multipliers[abs(multipliers) <= SOLVE_ROUNDING * abs(multipliers).max(initial=0)] = 0
    again = check_kkt(qp, *qp.sparse.split(zeroed), tol=report.checks[0].tolerance)
    if not again.passed:
        return z, report
    return zeroed, again.with_remarks(*report.remarks, *zero_note(problem))


def _with_intervals(
    problem: Problem, z: np.ndarray, report: OptimalityReport, move: bool
) -> tuple[np.ndarray, OptimalityReport, dict[str, tuple[float, float]]]:
    intervals, shift = {}, None
    for block in problem.offsets:
        M, j = problem.primal().sparse, problem.places[block.name].start
        moves = extreme_moves(M, z, j) if report.passed else [np.zeros(len(M.c))] * 2
        low, high = (
            float(end if step is None else z[j] + step[j])
            for step, end in zip(moves, (-np.inf, np.inf), strict=True)
        )
        intervals[f"{block.name}_interval"] = (low, high)
        if high - low > NEGLIGIBLE * abs(z[j]):
            report = report.with_remarks(interval_note(block.symbol, low, high))
            ends = [step for step in moves if step is not None]
            shift = np.mean(ends, axis=0) if shift is None and ends else shift
    if move and shift is not None:
        moved = z + np.pad(shift, (0, len(z) - len(shift)))
        if again := check_kkt(problem.primal(), *M.split(moved), tol=report.checks[0].tolerance):
            return moved, again.with_remarks(*report.remarks), intervals
    return z, report, intervals

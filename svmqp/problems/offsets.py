"""Scalars such as b and ρ, which have no curvature, and so may be optimal over an interval."""

from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.display.text import number
from svmqp.exact.scaled import shown
from svmqp.problems.problem import Problem
from svmqp.qp.kkt import check_kkt
from svmqp.qp.optima import extreme_moves
from svmqp.qp.report import OptimalityReport

NOT_UNIQUE = "is not unique: some optimum has"


def with_intervals(
    problem: Problem, z: np.ndarray, report: OptimalityReport, centre: bool
) -> tuple[np.ndarray, OptimalityReport, dict[str, tuple[float, float]]]:
    """z = (x, λ, ν), its report with a note on each interval, and the intervals by name.

    `centre` moves the first offset that can move to the middle of its interval, or to its one end.
    """
    M, intervals, shift = problem.primal().sparse, {}, None
    for block in problem.offsets:
        j = problem.places[block.name].start
        moves = extreme_moves(M, z, j) if report.passed else [np.zeros(len(M.c))] * 2
        low, high = (
            float(end if move is None else z[j] + move[j])
            for move, end in zip(moves, (-np.inf, np.inf), strict=True)
        )
        intervals[f"{block.name}_interval"] = (low, high)
        if high - low > 1e-9 * abs(z[j]):
            report = report.with_remarks(interval_note(block.symbol, low, high))
            ends = [move for move in moves if move is not None]
            shift = np.mean(ends, axis=0) if shift is None and ends else shift
    if centre and shift is not None:
        moved = z + np.pad(shift, (0, len(z) - len(shift)))
        if again := check_kkt(problem.primal(), *M.split(moved), tol=report.checks[0].tolerance):
            return moved, again.with_remarks(*report.remarks), intervals
    return z, report, intervals


def interval_note(symbol: str, low: Any, high: Any) -> str:
    """The sentence for an offset that is not unique."""
    ends = [shown(end) if isinstance(end, Fraction) else number(end) for end in (low, high)]
    return f"{symbol} {NOT_UNIQUE} each value from {ends[0]} to {ends[1]}."

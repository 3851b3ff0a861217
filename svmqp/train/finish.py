"""From any solver's candidate to a checked model."""

import time
from dataclasses import replace

import numpy as np

from svmqp.svm.conditions import judge
from svmqp.svm.model import Model
from svmqp.svm.polish import polish
from svmqp.svm.spaces import Space


def polished(raw: Model, space: Space, tol: float, deadline: float = np.inf) -> Model:
    """The polished model if it checks better, and otherwise `raw` with a note."""
    # The active-set method can need many rounds, which an answer that passes does not deserve.
    patience = (5 if raw.report.passed else 30) + 10 * raw.seconds
    deadline = min(deadline, time.perf_counter() + patience)
    report = judge(polish(raw.candidate, space, tol, deadline), tol)
    # Between two answers that are exact to rounding, the one with exact zeros is the better.
    rounding = min(16 * report.candidate.rounding.max(), tol)
    if (
        report.worst <= max(raw.report.worst, rounding) < np.inf
        or report.passed > raw.report.passed
    ):
        report = report.with_remarks(*raw.report.remarks).polished_from(raw.report)
        return replace(raw, report=report, raw=raw)
    remark = "Polishing did not improve the solver's answer, so it is shown as it came."
    return replace(raw, report=raw.report.with_remarks(remark))

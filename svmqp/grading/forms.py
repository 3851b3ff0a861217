"""The primal and the dual as parts of an answer."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from svmqp.grading import typed
from svmqp.grading.formulation import check_formulation
from svmqp.grading.judgement import AnswerPart, Judgement, Submitted
from svmqp.problems.problem import Problem


def formula_names(problem: Problem) -> list[str]:
    """The formulas that can be asked about this problem."""
    return ["primal", "dual"] if problem.is_convex_qp else []


def formula_part(problem: Problem, name: str) -> AnswerPart | None:
    """The part of this name, if it is one of those."""
    if name not in formula_names(problem):
        return None
    return AnswerPart(
        name=name,
        label=f"matrices of the {name}",
        prompt=f"the {name}",
        sort="lines",
        judge=partial(_judge, problem, name),
        model=lambda: str(getattr(problem, name)()),
    )


def _judge(problem: Problem, form: str, work: Any, submitted: Submitted) -> Judgement:
    tol, decimals = submitted.tol, submitted.decimals
    if isinstance(work, Mapping) and decimals:
        work = {key: value for key, value in work.items() if not typed.is_blank(value)}
        typed_out = [typed.floats(v, k) for k, v in work.items() if isinstance(v, str | list)]
        entries = np.concatenate([[0.0], *map(np.ravel, typed_out)])
        if np.any(entries.round(decimals - 1) != entries):  # whole numbers were not rounded
            tol = 10.0**-decimals
    given = problem.primal() if problem.came_as_qp else problem
    report = check_formulation(given, work, form=form, offset=submitted.offset, tol=tol)
    return Judgement(report.passed, report.mistakes, report=report)

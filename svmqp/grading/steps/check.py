"""`check_steps`: a verdict for each iteration that a student did by hand."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from svmqp.errors import InputError
from svmqp.grading.lines import CheckedLine, LineReport, line_report
from svmqp.grading.steps.active_set import ActiveSetSteps
from svmqp.grading.steps.iterates import WrittenIterate, listed, require_hand_size
from svmqp.grading.steps.smo import SMOSteps
from svmqp.grading.steps.tableaux import TableauSteps, rows_in
from svmqp.grading.steps.vertices import VertexSteps
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.problem import Problem
from svmqp.train.pair_rules import rule_name
from svmqp.train.simplex import SimplexStep, Tableau
from svmqp.train.simplex.standard_form import StandardForm
from svmqp.train.simplex.steps import rule_named

_ENDINGS = {
    "": "The method has not reached its end yet.",
    "optimal": "The last iterate is optimal.",
    "unbounded": "The method ends here, because the problem is unbounded.",
    "infeasible": "The method ends here, because the problem is infeasible.",
}


def check_steps(
    problem: ProblemLike,
    method: str,
    iterates: str | Iterable[Any],
    *,
    rule: str | Iterable[tuple[int, int]] | None = None,
) -> LineReport:
    """Judge the iterations of a method, one by one.

    Any choice of pair, row or pivot that the method allows is right. A wrong step is told what it
    broke. The steps after it are judged from where the student stands, and "follow" if they are
    right from there. A fraction must be exact, and a decimal right to the digits that it shows.

    Args:
        problem: Any problem that the method can solve.
        method: "simplex", "active-set" or "smo".
        iterates: The start, and then the result of each step, as a list or as lines of text.
            For simplex they are vertices or tableaux, and for SMO they are α. For the active-set
            method they are x, or pairs of x and a working set, whose rows count from 1.
        rule: The rule that the question names, if any. Simplex has "dantzig" and "bland", and the
            active-set method "most-negative" and "bland". SMO has "most-violating",
            "second-order", or a list of pairs as `smo_steps` takes it.

    >>> from svmqp import QP
    >>> lp = QP(c=[-1, -1], G=[[1, 2], [3, 1]], h=[4, 6], lb=0)
    >>> check_steps(lp, "simplex", "(0, 0), (2, 0), (8/5, 6/5)").passed
    True
    >>> report = check_steps(lp, "simplex", [(0, 0), (4, 0)])
    >>> [line.verdict for line in report.lines], report.mistakes
    (['right', 'wrong'], ('ratio_test',))
    """
    return judged_steps(as_problem(problem), method, iterates, rule).report


class JudgedSteps(NamedTuple):
    """The report on some steps, the point after each, and whether the method ends at the last."""

    report: LineReport
    points: list[Any]
    has_ended: bool


def judged_steps(problem: Problem, method: str, iterates: Any, rule: Any) -> JudgedSteps:
    """What `check_steps` finds, with what is needed to give marks."""
    iterates = listed(iterates)
    judge = _judge(problem, method, iterates[0], rule)
    lines: list[CheckedLine] = []
    state, points = None, []
    for number, value in enumerate(iterates):
        iterate, reading = judge.read(value, f"Step {number}" if number else "The start")
        state, verdict, reason, mistake = (
            judge.step(state, iterate) if number else judge.start(iterate)
        )
        if verdict == "right" and any(line.verdict == "wrong" for line in lines):
            verdict = "follows"
        text = value if isinstance(value, str) else reading
        found = {"verdict": verdict, "reading": reading, "reason": reason, "mistake": mistake}
        lines.append(CheckedLine(number=number, text=text, **found))
        points.append(judge.point(state))
    ending = judge.ending(state)
    if len(lines) == 1 and not ending and lines[0].verdict == "right":
        lines = [replace(lines[0], verdict="unchecked", reason="No step follows the start.")]
    is_open = any(line.verdict == "unchecked" for line in lines)
    report = line_report(judge.title, lines, "step", is_open=is_open)
    if report:
        report = replace(report, remarks=(_ENDINGS[ending],))
    return JudgedSteps(report, points, bool(ending))


def _judge(problem: Problem, method: str, first: Any, rule: Any) -> Any:
    name = rule_name(method)
    if name == "smo":
        return SMOSteps(problem, rule)
    if name not in ("simplex", "active-set"):
        raise InputError(f"method={method!r} is unknown. Choose 'simplex', 'active-set' or 'smo'.")
    require_hand_size(problem.primal())
    if name == "active-set":
        return ActiveSetSteps(problem.primal(), rule)
    is_tableau = (
        isinstance(first, SimplexStep | Tableau)
        or WrittenIterate.read(rows_in(first), "The start", has_M=True).values.squeeze().ndim == 2
    )
    steps = TableauSteps if is_tableau else VertexSteps
    return steps(StandardForm(problem), None if rule is None else rule_named(rule))

"""The steps of each method, as a part that can be asked for and marked."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from svmqp.errors import InfeasibleError, InputError, UnboundedError
from svmqp.grading.judgement import NEEDS_MARKING_BY_HAND, AnswerPart, Judgement, Submitted
from svmqp.grading.steps.check import judged_steps
from svmqp.grading.steps.iterates import listed, point_text
from svmqp.problems.problem import Problem
from svmqp.qp.problem import has_fractions
from svmqp.train import active_set_steps, simplex_steps, smo_steps

# SMO may never reach the optimum exactly, so a question asks for this many updates.
SMO_UPDATES = 2

MAX_MARKED_STEPS = 50

METHODS = {"simplex_steps": "simplex", "active_set_steps": "active-set", "smo_steps": "smo"}

_PROMPTS = {
    "simplex": "the vertices that the simplex method visits from ${}$ to its end, one on each "
    "line, or else its tableaux, with an empty line after each",
    "active-set": "the points that the active-set method visits from ${}$ to its end, one on each "
    "line",
    "smo": r"$\alpha$ at the start, ${}$, and after each of the first two updates of SMO, one on "
    "each line",
}


def step_part(problem: Problem, name: str) -> AnswerPart | None:
    """The part of this name. It raises InputError if the method does not fit the problem."""
    if (method := METHODS.get(name)) is None:
        return None
    if method != "smo" and not has_fractions(problem.primal()):
        raise InputError(
            f"The steps of the {method} method are marked in fractions, and this problem has "
            "other numbers. State it with whole numbers or fractions."
        )
    return AnswerPart(
        name=name,
        label="steps of SMO" if method == "smo" else f"steps of the {method} method",
        prompt=_PROMPTS[method].format(point_text(next(_iterates(problem, method)))),
        sort="lines",
        judge=partial(_judge, problem, method),
        model=lambda: "\n".join(
            map(point_text, islice(_iterates(problem, method), MAX_MARKED_STEPS))
        ),
    )


def _iterates(problem: Problem, method: str) -> Iterator[Any]:
    """The points of our own run, each once."""
    if method == "smo":
        updates: list[Any] = [step.alpha for step in islice(smo_steps(problem), SMO_UPDATES)]
        yield from (0 * updates[0], *updates)
        return
    last = None
    with suppress(UnboundedError, *([InfeasibleError] if method == "simplex" else [])):
        for step in simplex_steps(problem) if method == "simplex" else active_set_steps(problem):
            if tuple(step.x) != last:
                yield (last := tuple(step.x))


def _judge(problem: Problem, method: str, value: Any, submitted: Submitted) -> Judgement:
    """As a part, the steps must also begin and end where the question says."""
    iterates = listed(value)
    if len(iterates) > MAX_MARKED_STEPS:  # so that one answer cannot hold up a class
        raise InputError(f"There are more than {MAX_MARKED_STEPS} steps. Give fewer.")
    run = judged_steps(problem, method, iterates, None)
    report = run.report
    if wrong := report.first_wrong:
        reason = f"Step {wrong.number} is wrong. {wrong.reason}"
        return Judgement(False, (wrong.mistake,) if wrong.mistake else (), reason, report=report)
    if point_text(run.points[0]) != (start := point_text(next(_iterates(problem, method)))):
        reason = f"They must begin at {start}. For any other start, use check_steps."
        return Judgement(False, ("other_start",), reason, report=report)
    updates = len({point_text(point) for point in run.points}) - 1
    if not (run.has_ended or (method == "smo" and updates >= SMO_UPDATES)):
        return Judgement(False, ("unfinished",), report=report)
    if report.undecided and submitted.decimals is not None:
        raise InputError(f"{NEEDS_MARKING_BY_HAND} A step belongs to another form of phase I.")
    return Judgement(report.passed, report=report)

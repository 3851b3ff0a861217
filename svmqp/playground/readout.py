"""The words and figures beside the picture, as JSON values."""

from functools import lru_cache
from typing import Any

import numpy as np

from svmqp.display.text import listing, printable
from svmqp.errors import NotConvexError, NotSeparableError, SolverError
from svmqp.kernels import Linear
from svmqp.playground.constraints import describe_constraints
from svmqp.playground.digits import coordinate, faithful, figure
from svmqp.playground.points import MAX_POINTS, BoardPoints
from svmqp.playground.result import MAX_STEPS, SMOPosition, SVMResult
from svmqp.playground.staircase import draw_staircase
from svmqp.playground.wording import explain, without_code
from svmqp.qp.report import OptimalityReport, Report
from svmqp.svm.model import Model

OPTIMAL = "Optimal: every check passes"


def read_out(points: BoardPoints, result: SVMResult) -> dict[str, Any]:
    """The verdict, the objectives, the checks, and what to say about each point."""
    model, step, error = result.model, result.step, result.error
    if model is None:
        tone, headline, sentence = _failure(points, result)
    elif step is None:
        tone, headline, sentence = "passed", OPTIMAL, _summary(points, result, model)
    else:
        tone, headline, sentence = _progress(step, model)
    # A solver's failed answer is not drawn, but its checks show what was wrong with it.
    judged = error.result if isinstance(error, SolverError) else model
    return {
        "verdict": {"tone": tone, "headline": headline, "sentence": sentence},
        "figures": [] if model is None else objectives(model.report),
        "checks": check_rows(judged.report) if isinstance(judged, Model) else [],
        "notes": [] if model is None else list(map(without_code, model.notes)),
        "staircase": None if model is None else draw_staircase(model),
        "step": step and {"number": step.number, "last": step.is_last},
        "captions": _captions(points, model),
        **describe_constraints(result, points.window),
    }


def _summary(points: BoardPoints, result: SVMResult, model: Model) -> str:
    support, at_bound = (int(mask.sum()) for mask in result.roles())
    capped = "" if model.svm.is_hard else f", {at_bound} of them with α = C"
    margin = f"margin {figure(model.margin)}" if model.margin < np.inf else "no margin"
    start = ", from its last answer" if result.warm else ""
    return (
        f"{_classifier(model, points)}, {margin}.\n"
        f"{support} support vectors{capped}.\nSolved by {printable(model.backend)}{start}."
    )


def _classifier(model: Model, points: BoardPoints) -> str:
    """w and b, with the digits that it takes to draw the same lines from them."""
    if not isinstance(model.svm.kernel, Linear) or model.w is None:
        return f"b = {figure(model.b)}"
    exact, corners = np.append(model.w, model.b), np.c_[points.window.corners, np.ones(4)]
    # Within a hundredth of the margin, and of the picture where the margin is wider than that.
    allowed = 0.01 * min(1.0, np.ptp(corners @ exact) or 1.0)
    # A term that changes f by no more than rounding does reads 0, and not 2e-17.
    exact = np.where(abs(corners * exact).max(axis=0) < 1e-10 * allowed, 0.0, exact)
    w1, w2, b = faithful(exact, lambda shown: abs(corners @ (shown - exact)).max() <= allowed)
    return f"w = ({w1}, {w2}), b = {b}"


def _progress(step: SMOPosition, model: Model) -> tuple[str, str, str]:
    headline = f"SMO step {step.number}"
    if step.update is None:
        sentence = "SMO starts from α = 0. Each step changes the two multipliers that violate "
        sentence += "the KKT conditions most."
    else:
        (p, q), update = step.update.pair, step.update
        clipped = f", cut to {figure(update.step)} by a bound on α" if update.clipped else ""
        sentence = (
            f"Points {p + 1} and {q + 1}: the step is η = {figure(update.eta)}{clipped}.\n"
            f"Their α are now {figure(model.alpha[p])} and {figure(model.alpha[q])}."
        )
    if model.report.passed:
        return "passed", f"{headline}: optimal", sentence
    if step.is_last:
        if step.number == MAX_STEPS:
            reason = f"The playground shows {MAX_STEPS:,} steps at most, and SMO needs more here."
        else:
            reason = "No pair can improve the answer further, because of rounding errors."
        advice = "Press Leave SMO for the answer, or try a smaller C."
        return "failed", f"{headline}: stopped early", f"{sentence}\n{reason} {advice}"
    return "open", f"{headline}: not yet optimal", sentence


def _failure(points: BoardPoints, result: SVMResult) -> tuple[str, str, str]:
    error = result.error
    if isinstance(error, NotSeparableError):
        return "failed", "Not separable: no hard margin", _why_not_separable(points, result, error)
    if isinstance(error, NotConvexError):
        sentence = (
            "This kernel is not positive semidefinite on these points: its centred Gram matrix "
            f"has the eigenvalue {figure(error.eigenvalue)}. So the KKT conditions would not "
            "prove an optimum. Change its parameters, or choose another kernel."
        )
        return "failed", "Not convex", sentence
    if len(set(points.y)) < 2:
        return "open", "Nothing to separate", str(error)
    return unanswered(error)


def unanswered(error: Exception | None) -> tuple[str, str, str]:
    """The tone, the headline and the sentence for an error that says nothing of the problem."""
    headline = "No certified answer" if isinstance(error, SolverError) else "Not solved"
    return "failed", headline, f"{explain(error)}\nChoose another solver, or press Undo."


def _why_not_separable(points: BoardPoints, result: SVMResult, error: NotSeparableError) -> str:
    used = error.certificate.weights > 0
    mixes = [listing("point", np.flatnonzero(used & (points.y == sign)) + 1) for sign in (1, -1)]
    if result.svm is not None and isinstance(result.svm.kernel, Linear):
        where = f"The star at {points.window.spell_point(error.point)}"
        divider, kernel = "line", "a kernel"
    else:
        where, divider, kernel = "One point of the feature space", "plane", "another kernel"
    return (
        f"{where} lies in the convex hulls of both classes: it is a weighted mean of {mixes[0]}, "
        f"and also of {mixes[1]}.\nA separating {divider} would have it on both sides. So the "
        f"primal is infeasible, and the dual is unbounded.\nUse a soft margin, or {kernel}."
    )


def objectives(report: OptimalityReport) -> list[tuple[str, str]]:
    """The two objectives and their gap, each with its name."""
    # SMO's iterates violate a hard margin, and an infeasible objective may lie below the dual's.
    primal = "primal" if report["primal_feasibility"] else "primal, infeasible"
    is_rounding = report.passed and abs(report.gap) <= 1e-9 * max(abs(report.primal_objective), 1)
    return [
        (primal, figure(report.primal_objective, 6)),
        ("dual", figure(report.dual_objective, 6)),
        ("gap", "0" if is_rounding else figure(report.gap)),
    ]


def check_rows(report: Report) -> list[dict[str, Any]]:
    """A row for each check. One that fails has its relative residual."""
    return [
        {
            "name": check.label,
            "formula": check.formula,
            "residual": "" if check.passed else f"off by {figure(check.relative, 2)}",
            "passed": check.passed,
        }
        for check in report.checks
    ]


@lru_cache(maxsize=2 * MAX_POINTS)  # between two updates, one point moves and hundreds do not
def _whereabouts(i: int, u: float, v: float, width: float, height: float) -> str:
    return f"Point {i} at ({coordinate(u, width)}, {coordinate(v, height)})"


def _captions(points: BoardPoints, model: Model | None) -> list[str]:
    span = points.window.span.tolist()
    captions = [_whereabouts(i, *x, *span) for i, x in enumerate(points.X.tolist(), 1)]
    if model is None:
        return captions
    # Both are measured in margins, so what lies past the ninth decimal is rounding.
    yfs, slacks = model.yf.round(9).tolist(), model.xi.round(9).tolist()
    columns = (captions, model.alpha.tolist(), yfs, slacks)
    soft = not model.svm.is_hard
    return [
        f"{caption}: α = {figure(alpha)}, yf = {figure(yf)}{f', ξ = {figure(xi)}' if soft else ''}"
        for caption, alpha, yf, xi in zip(*columns, strict=True)
    ]

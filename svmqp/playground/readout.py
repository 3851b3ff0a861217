"""The words and figures beside the picture, as JSON values."""

from typing import Any

import numpy as np

from svmqp.display.text import listing, number, printable
from svmqp.errors import NotConvexError, NotSeparableError, SolverError, SvmqpError
from svmqp.kernels import Linear
from svmqp.playground.constraints import describe_constraints
from svmqp.playground.outcome import Outcome, Step
from svmqp.playground.points import Points
from svmqp.playground.staircase import draw_staircase
from svmqp.qp.report import OptimalityReport, Report, short
from svmqp.svm.model import Model


def read_out(points: Points, outcome: Outcome) -> dict[str, Any]:
    """The verdict, the objectives, the checks, and what to say about each point."""
    model, step, error = outcome.model, outcome.step, outcome.error
    if model is None:
        tone, headline, sentence = _failure(points, outcome)
    elif step is None:
        tone, headline, sentence = "passed", "Optimal: every check passes", _summary(outcome, model)
    else:
        tone, headline, sentence = _progress(step, model)
    # A solver's failed answer is not drawn, but its checks show what was wrong with it.
    judged = error.result if isinstance(error, SolverError) else model
    return {
        "verdict": {"tone": tone, "headline": headline, "sentence": sentence},
        "figures": [] if model is None else _figures(model.report),
        "checks": _checks(judged.report) if isinstance(judged, Model) else [],
        "notes": [] if model is None else list(model.notes),
        "staircase": None if model is None else draw_staircase(model),
        "step": step and {"number": step.number, "last": step.is_last},
        "captions": _captions(points, model),
        **describe_constraints(outcome),
    }


def _summary(outcome: Outcome, model: Model) -> str:
    support, at_bound = (int(mask.sum()) for mask in outcome.roles())
    capped = "" if model.svm.is_hard else f", {at_bound} of them at C"
    w = ""
    if isinstance(model.svm.kernel, Linear) and model.w is not None:
        w = f"w = ({number(model.w[0], 3)}, {number(model.w[1], 3)}), "
    margin = f"margin {number(model.margin, 3)}" if model.margin < np.inf else "no margin"
    return (
        f"{w}b = {number(model.b, 3)}, {margin}.\n"
        f"{support} support vectors{capped}. Solved by {printable(model.backend)}."
    )


def _progress(step: Step, model: Model) -> tuple[str, str, str]:
    headline = f"SMO step {step.number}"
    if step.update is None:
        sentence = "SMO starts from α = 0. Each step moves the pair of multipliers that breaks "
        sentence += "the KKT conditions most."
    else:
        (p, q), update = step.update.pair, step.update
        clipped = f", clipped by the box to {number(update.step, 3)}" if update.clipped else ""
        sentence = (
            f"Points {p} and {q}: η = {number(update.eta, 3)}{clipped}.\n"
            f"Their α are now {number(model.alpha[p], 3)} and {number(model.alpha[q], 3)}."
        )
    if model.report.passed:
        return "passed", f"{headline}: optimal", sentence
    if step.is_last:
        return "failed", f"{headline}: stopped short", sentence
    return "open", f"{headline}: not yet optimal", sentence


def _failure(points: Points, outcome: Outcome) -> tuple[str, str, str]:
    error = outcome.error
    if isinstance(error, NotSeparableError):
        return "failed", "Not separable: no hard margin", _why_not_separable(points, outcome, error)
    if isinstance(error, NotConvexError):
        sentence = (
            "This kernel is not positive semidefinite on these points: its centred Gram matrix "
            f"has the eigenvalue {number(error.eigenvalue, 3)}. So the KKT conditions would not "
            "prove an optimum. Change its parameters, or choose another kernel."
        )
        return "failed", "Not convex", sentence
    if isinstance(error, SolverError):
        return "failed", "No certified answer", printable(str(error))
    if not isinstance(error, SvmqpError):
        sentence = f"The computation ended with {error!r}. Undo, or try another back-end."
        return "failed", "No answer", printable(sentence)
    if outcome.svm is None:
        return "open", "Nothing to separate", str(error)
    return "failed", "Not solved", printable(str(error))


def _why_not_separable(points: Points, outcome: Outcome, error: NotSeparableError) -> str:
    used = error.certificate.weights > 0
    mixes = [listing("point", np.flatnonzero(used & (points.y == sign))) for sign in (1, -1)]
    if outcome.svm is not None and isinstance(outcome.svm.kernel, Linear):
        where, divider, kernel = f"The star at {_spell(points, error.point)}", "line", "a kernel"
    else:
        where, divider, kernel = "One point of the feature space", "plane", "another kernel"
    return (
        f"{where} lies in the convex hulls of both classes: it is a weighted mean of {mixes[0]}, "
        f"and also of {mixes[1]}.\nA separating {divider} would have it on both sides. So the "
        f"primal is infeasible, and the dual is unbounded.\nUse a soft margin, or {kernel}."
    )


def _figures(report: OptimalityReport) -> list[tuple[str, str]]:
    # SMO's iterates break a hard margin, and an infeasible objective may lie below the dual's.
    primal = "primal" if report["primal_feasibility"] else "primal, infeasible"
    return [
        (primal, number(report.primal_objective)),
        ("dual", number(report.dual_objective)),
        ("gap", short(report.gap) if abs(report.gap) < 1e-3 else number(report.gap, 3)),
    ]


def _checks(report: Report) -> list[dict[str, Any]]:
    return [
        {
            "name": check.label.replace("complementary", "compl."),
            "formula": check.formula,
            "residual": short(check.relative),
            "passed": check.passed,
        }
        for check in report.checks
    ]


def _captions(points: Points, model: Model | None) -> list[str]:
    captions = [f"Point {i} at {_spell(points, x)}" for i, x in enumerate(points.X.tolist())]
    if model is None:
        return captions
    columns = (captions, model.alpha.tolist(), model.yf.tolist(), model.xi.tolist())
    return [
        f"{caption}: α = {number(alpha, 3)}, yf = {number(yf, 3)}"
        + ("" if model.svm.is_hard else f", ξ = {number(xi, 3)}")
        for caption, alpha, yf, xi in zip(*columns, strict=True)
    ]


def _spell(points: Points, x: Any) -> str:
    return f"({points.window.spell(x[0], 0)}, {points.window.spell(x[1], 1)})"

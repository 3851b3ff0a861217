"""The picture of --plot: the answer, above its checks."""

import io
from collections.abc import Sequence
from functools import singledispatch
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from svmqp import plot
from svmqp.plot import style
from svmqp.problems.solution import Solution
from svmqp.svm.conditions import SVMReport
from svmqp.verify.verification import Verification

MOST_BARS = 30


def render(verification: Verification, suffix: str) -> bytes:
    """The first answer, in the format that the suffix names."""
    report = verification.runs[0].report if verification.runs else None
    data = verification.subject.data
    names = data.feature_names if data else None
    if report is None:
        figure = _without_an_answer(str(next(iter(verification.failure), "No back-end answered.")))
    else:
        figure = _overview(report, names)
    buffer = io.BytesIO()
    figure.savefig(buffer, format=suffix[1:], dpi=110)
    return buffer.getvalue()


def _without_an_answer(reason: str) -> Figure:
    figure = Figure(figsize=(11, 2.5), layout="constrained")
    figure.suptitle("NO OPTIMUM WAS FOUND", color=style.VERMILION)
    text = fill(style.words(reason, 600), 110)
    figure.text(0.5, 0.45, text, ha="center", va="center", parse_math=False)
    return figure


@singledispatch
def _overview(report: Any, feature_names: Sequence[str] | None) -> Figure:
    answer = getattr(report, "primal", None)  # a user's own answer has only its checks
    figure = Figure(figsize=(11, 4.5 if answer is None else 9), layout="constrained")
    if answer is None:
        plot.residuals(report, ax=figure.subplots())
    else:
        rows = figure.add_gridspec(2, height_ratios=(7, 4))
        ax = figure.add_subfigure(rows[0]).subplots()
        if answer.problem.came_as_qp:
            _draw_solution(answer, ax)
        else:
            plot.problem(answer, ax=ax, feature_names=feature_names)
        plot.residuals(report, ax=figure.add_subfigure(rows[1]).subplots())
    title = f"{'PASSED' if report else 'NOT PASSED'}: {style.words(report.title, 100)}"
    figure.suptitle(title, parse_math=False, color=style.INK if report else style.VERMILION)
    return figure


@_overview.register
def _(report: SVMReport, feature_names: Sequence[str] | None) -> Figure:
    return plot.overview(report, feature_names=feature_names)


def _draw_solution(solution: Solution, ax: Axes) -> None:
    qp, x = solution.qp, solution.x
    if len(x) == 2:
        plot.quadratic_program(solution, ax=ax)
        return
    if len(x) <= MOST_BARS:
        ax.bar(range(len(x)), x, width=0.6, color=style.BLUE)
        names = [style.words(name, 16) for name in qp.variable_names]
        ax.set_xticks(range(len(x)), names, parse_math=False, rotation=90 * (len(x) > 8))
    else:
        ax.plot(x, ".", color=style.BLUE)
    ax.axhline(0, color=style.INK, linewidth=style.weight(0.8))
    style.name_axes(ax, "variable", "value")
    style.set_title(ax, f"Objective {style.figure_of(solution.objective)}")
    style.open_frame(ax)

"""An answer as bars, and the efficient frontier of a portfolio."""

from collections.abc import Sequence
from dataclasses import fields
from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmqp.errors import InputError
from svmqp.plot import functions, marks, style
from svmqp.plot.annotations import draw_optimum
from svmqp.plot.paths import draw_lasso_path
from svmqp.plot.style import BLUE, GREY, INK, VERMILION, figure_of, weight
from svmqp.problems import ExactProblemSolution, ProblemModel, portfolio
from svmqp.problems.answer import Answer
from svmqp.problems.conversion import ProblemLike
from svmqp.problems.degeneracy import settled
from svmqp.problems.solution import Solution
from svmqp.qp.kkt import check_kkt
from svmqp.qp.report import Report
from svmqp.solving.certify import Certification
from svmqp.solving.fit import fit
from svmqp.solving.path.result import Path
from svmqp.theory.problem_paths import Frontier, LassoPath, path_frontier
from svmqp.tolerances import NEGLIGIBLE

MOST_NAMED = 30

# A problem, or a result that holds one.
Drawable = ProblemLike | Answer | Report | Path


def coefficients(
    model: Drawable,
    *,
    ax: Axes | None = None,
    feature_names: Sequence[str] | None = None,
    legend: bool = True,
) -> Axes:
    """A bar for each entry of w, or of x, and a ring on each that is 0.

    For a `theory.path_lasso` it draws each entry of w against the penalty. `model` is as in
    `problem`, and `feature_names` label the bars. It draws on `ax`, or on a new figure.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp.problems import lasso
    >>> sparse = lasso([[1, 0], [1, 1], [1, 2]], [1, 2, 2], 4)
    >>> coefficients(sparse, ax=Figure().add_subplot()).get_title()
    'Lasso: 1 of 2 entries not 0'
    """
    if isinstance(model, LassoPath):
        return draw_lasso_path(model, ax, feature_names, legend)
    model = as_model(model)
    stated, blocks = model.problem, model.problem.variables
    if stated.points or stated.lists_every_block:
        name, symbol = ("w", "w") if "w" in model.values else (blocks[0].name, blocks[0].symbol)
        if model.values[name] is None:
            raise InputError(f"This kernel has no explicit {symbol} to draw. Use plot.problem.")
        w = np.atleast_1d(model.values[name])
        names = [f"{symbol}{j + 1}" for j in range(len(w))]
        if feature_names is None and stated.points and not stated.has_kernel:
            feature_names = stated.points.columns
    else:
        w = np.concatenate([np.ravel(model.values[block.name]) for block in blocks])
        symbol, names = "value", [style.words(name) for block in blocks for name in block.names()]
    at, names = np.arange(len(w)) + 1, marks.checked_names(feature_names, len(w)) or names
    ax, zero = style.axes(ax), abs(w) <= NEGLIGIBLE * abs(w).max()
    colours = np.where(w > 0, BLUE, VERMILION)[~zero]
    ax.bar(at[~zero], w[~zero], 0.6, color=colours, edgecolor=colours, gid="coefficients")
    ax.axhline(0, color=GREY, linewidth=weight(0.7))
    if zero.any():
        rings = ax.plot(at[zero], 0 * w[zero], "o", color=INK, mfc="white", gid="zeros")[0]
        rings.set(label=f"{symbol} = 0", markersize=weight(6 if len(w) <= MOST_NAMED else 2))
    if "normal" in stated.results:
        ax.plot(
            at, w + model.normal, "D", color=INK, ms=weight(5), label="the point p", gid="point"
        )
    if len(w) <= MOST_NAMED:
        slant = 45 if sum(map(len, names)) > 40 else 0
        ax.set_xticks(
            at, names, parse_math=False, rotation=slant, ha="right" if slant else "center"
        )
    ax.use_sticky_edges = False
    style.open_frame(ax)
    figure = f"{np.sum(~zero):,} of {len(w):,} entries not 0"
    title = functions.title_of(
        model, f"objective {figure_of(model.objective)}" if symbol == "value" else figure
    )
    style.name_axes(ax, "feature" if stated.points else "variable", symbol, title)
    style.add_legend(ax, show=legend)
    return ax


def frontier(model: Drawable, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """The least ½xᵀVx for each target return, and the tangent whose slope is the price λ.

    `model` is a portfolio, its answer, or its `theory.path_frontier`. It draws on `ax`, or on a new
    figure. `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> mix = portfolio([[1, 0, 0], [0, 2, 0], [0, 0, 4]], [1, 2, 3], 2.8)
    >>> frontier(mix, ax=Figure().add_subplot()).get_title()
    'Portfolio of 3 assets: return has the price λ = 2.8'
    """
    path = model if isinstance(model, Frontier) else None
    model = as_model(model)
    stated = model.problem
    if stated.function is not portfolio:
        raise InputError(f"Only a portfolio has a frontier. Use plot.problem for {stated.name}.")
    returns, target = stated.data("μ"), float(stated.data("target"))
    path = path or path_frontier(stated)
    corners, shares = np.array(path.breakpoints, dtype=float), np.array(path.x, dtype=float)
    # The shares are linear between two corners, and so the risk is a parabola there.
    safest, targets = corners[0], np.union1d(corners, np.linspace(corners[0], corners[-1], 200))
    x = np.column_stack([np.interp(targets, corners, column) for column in shares.T])
    risks = np.einsum("ij,ij->i", x @ stated.primal().sparse.P, x) / 2
    ax, left = style.axes(ax), min(returns.min(), target)
    ax.plot(
        [left, safest], [risks[0]] * 2, ":", color=BLUE, lw=weight(2), label="target slack, λ = 0"
    )
    ax.plot(targets, risks, color=BLUE, lw=weight(2.4), label="efficient frontier", gid="frontier")
    marked = ax.plot(corners, risks[np.isin(targets, corners)], "D", color=BLUE, gid="corners")[0]
    marked.set(
        label="corner portfolio", markersize=weight(4.5 if len(corners) <= MOST_NAMED else 2)
    )
    alone = stated.primal().sparse.P.diagonal() / 2
    ax.plot(returns, alone, "o", color=GREY, ms=weight(5), label="one asset alone", gid="assets")
    reach = np.array([-0.2, 0.2]) * (returns.max() - left or 1.0)
    tangent = ax.plot(target + reach, model.objective + model.price * reach, "--", gid="tangent")[0]
    tangent.set(color=VERMILION, lw=weight(1.6), label=f"tangent, slope {figure_of(model.price)}")
    draw_optimum(ax, np.array([target, model.objective]), "this portfolio")
    style.open_frame(ax)
    title = functions.title_of(model, f"return has the price λ = {figure_of(model.price)}")
    style.name_axes(ax, "target return", "half the variance, ½xᵀVx", title)
    style.add_legend(ax, show=legend)
    return ax


def as_model(result: Any) -> ProblemModel:
    """The model in any result, in floats. A problem is fitted."""
    if not hasattr(result, "problem"):
        return fit(result)
    model = _model_in(result)
    if not np.isfinite(model.primal_objective):
        raise InputError("This answer is not finite. Solve the problem on another back-end.")
    return model


@singledispatch
def _model_in(result: Any) -> ProblemModel:
    return fit(result.problem)


@_model_in.register
def _(model: ProblemModel) -> ProblemModel:
    return model


@_model_in.register
def _(solution: Solution) -> ProblemModel:
    return ProblemModel(**{part.name: getattr(solution, part.name) for part in fields(solution)})


@_model_in.register
def _(report: Certification) -> ProblemModel:
    return report.primal


@_model_in.register
def _(exact: ExactProblemSolution) -> ProblemModel:
    """The same point, since another solve may find another of several optima."""
    if exact.problem.decision is not None:
        return fit(exact.problem)
    point = [
        np.array(part, float) for part in (exact.solution.x, exact.solution.lam, exact.solution.nu)
    ]
    found = settled(exact.problem, np.concatenate(point), check_kkt(exact.qp, *point), move=False)
    return ProblemModel(**found, backend="exact arithmetic", status="optimal")

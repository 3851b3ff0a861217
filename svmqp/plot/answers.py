"""The answer to a named problem, in the picture that suits it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmqp.errors import InputError
from svmqp.plot import functions, marks, style
from svmqp.plot.paths import draw_lasso_path
from svmqp.plot.programs import quadratic_program
from svmqp.plot.strokes import draw_optimum
from svmqp.plot.style import BLUE, GREY, INK, VERMILION, figure_of, weight
from svmqp.problems import ExactProblemSolution, Problem, ProblemModel, portfolio
from svmqp.solving.certify import Certification
from svmqp.solving.fit import fit
from svmqp.theory.problem_paths import Frontier, LassoPath, path_frontier

MOST_NAMED = 30


def problem(
    model: Any,
    *,
    ax: Axes | None = None,
    feature_names: Sequence[str] | None = None,
    legend: bool = True,
) -> Axes:
    """Draw any problem of `svmqp.problems`, or its result from `fit`, `certify` or `solve_exact`.

    That is a boundary with its margins, the ε-tube, a region or a ball, the lasso's coefficients,
    the efficient frontier, or the nearest point of a polygon. `model` is the problem or the result,
    and `feature_names` name the columns of its X. It draws on `ax`, or on a new figure.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import problems
    >>> problem(problems.enclosing_ball([[0, 0], [6, 8]]), ax=Figure().add_subplot()).get_title()
    'Smallest enclosing ball: radius 5'
    """
    model = as_problem_model(model)
    stated = model.problem
    if stated.function is portfolio:
        return frontier(model, ax=ax, legend=legend)
    if stated.decision and (stated.classes is not None or stated.band):
        return functions.draw(model, ax, feature_names, legend)
    qp = stated.primal()
    if len(qp.c) != 2 or stated.points:
        return coefficients(model, ax=ax, feature_names=feature_names, legend=legend)
    x = model.point.x
    ax = quadratic_program(model, ax=ax, legend=False)
    if "normal" in model.values:
        ends = np.column_stack([x + model.normal, x])
        ax.plot(*ends, ":o", color=INK, markevery=[0], label="the point p", gid="point")
    style.add_legend(ax, show=legend)
    return ax


def coefficients(
    model: Any,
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
    model = as_problem_model(model)
    stated, first = model.problem, model.problem.formulation.variables[0]
    name, symbol = ("w", "w") if "w" in model.values else (first.name, first.symbol)
    if model.values[name] is None:
        raise InputError(f"This kernel has no explicit {symbol} to draw. Use plot.problem.")
    w = np.atleast_1d(model.values[name])
    at = np.arange(len(w)) + 1
    if feature_names is None and stated.points and not stated.has_kernel:
        feature_names = stated.points.columns
    names = marks.checked_names(feature_names, len(w)) or [f"{symbol}{j}" for j in at]
    ax, zero = style.axes(ax), abs(w) <= 1e-9 * abs(w).max()
    colours = np.where(w > 0, BLUE, VERMILION)[~zero]
    ax.bar(at[~zero], w[~zero], 0.6, color=colours, edgecolor=colours, gid="coefficients")
    ax.axhline(0, color=GREY, linewidth=weight(0.7))
    if zero.any():
        rings = ax.plot(at[zero], 0 * w[zero], "o", color=INK, mfc="white", gid="zeros")[0]
        rings.set(label=f"{symbol} = 0", markersize=weight(6 if len(w) <= MOST_NAMED else 2))
    if "normal" in model.values:
        ax.plot(
            at, w + model.normal, "D", color=INK, ms=weight(5), label="the point p", gid="point"
        )
    if len(w) <= MOST_NAMED:
        slant = 45 * (sum(map(len, names)) > 40)
        ax.set_xticks(
            at, names, parse_math=False, rotation=slant, ha="right" if slant else "center"
        )
    ax.use_sticky_edges = False
    style.open_frame(ax)
    title = functions.title_of(model, f"{np.sum(~zero):,} of {len(w):,} entries not 0")
    style.name_axes(ax, "feature" if stated.points else "coordinate", symbol, title)
    style.add_legend(ax, show=legend)
    return ax


def frontier(model: Any, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """The least ½xᵀVx for each target return, and the tangent whose slope is the price λ.

    `model` is a portfolio, its answer, or its `theory.path_frontier`. It draws on `ax`, or on a new
    figure. `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> mix = portfolio([[1, 0, 0], [0, 2, 0], [0, 0, 4]], [1, 2, 3], 2.8)
    >>> frontier(mix, ax=Figure().add_subplot()).get_title()
    'Portfolio of 3 assets: return has the price λ = 2.8'
    """
    path = model if isinstance(model, Frontier) else None
    model = as_problem_model(path.at(path.problem.arguments["target"]) if path else model)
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


def as_problem_model(result: Any) -> ProblemModel:
    """The model in a result. A problem is fitted, and so is that of an answer in fractions."""
    if isinstance(result, Certification):
        result = result.primal
    if isinstance(result, ExactProblemSolution):
        result = result.problem
    if isinstance(result, Problem):
        return fit(result)
    if not isinstance(result, ProblemModel):
        raise InputError(
            f"Expected a problem of svmqp.problems or its answer, not {type(result).__name__}. "
            "An SVM's model goes to plot.classifier, and a QP's solution to plot.quadratic_program."
        )
    if not np.isfinite(np.concatenate(result.point)).all():
        raise InputError("This answer is not finite. Fit the problem on another back-end.")
    return result

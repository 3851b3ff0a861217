"""The solution as C or the lasso's penalty changes: along the exact path, or along a sweep."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from svmqp.arrays import ArrayLike
from svmqp.errors import InputError
from svmqp.plot import marks, style
from svmqp.plot.annotations import draw_optimum
from svmqp.plot.style import BLUE, GREEN, GREY, ORANGE, VERMILION, figure_of, weight
from svmqp.plot.sweeps import draw_multipliers
from svmqp.solving.path.svm import SVMPath, curves_of
from svmqp.theory.problem_paths import LassoPath
from svmqp.theory.sweep import Sweep
from svmqp.tolerances import STEP_ROUNDING

# Up to this many, the breakpoints are marked on a curve.
MOST_MARKED = 60
_COLOURS = (BLUE, VERMILION, GREEN, ORANGE)


def alpha_against_C(sweep: Sweep | SVMPath, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """Each α along `theory.path_C` or `sweep_C`: it rides α = C, then levels off or drops to 0.

    `sweep` is the result of either. It draws on `ax`, or on a new figure. `legend=False` hides the
    legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import soft_margin, theory
    >>> path = theory.path_C(soft_margin([-1, 1, 2], [-1, 1, 1]))
    >>> alpha_against_C(path, ax=Figure().add_subplot()).get_ylabel()
    'multiplier, α'
    """
    ax, C = _against_C(sweep, ax, "multiplier, α", "The multipliers")
    bound = ax.plot(C, C, color=style.tint(GREEN, 0.35), label="α = C", gid="bound")
    bound[0].set(linewidth=weight(5), zorder=1)
    if isinstance(sweep, Sweep):
        svm, alpha = sweep.models[0].svm, sweep.alpha
    else:
        svm, alpha = sweep.svm, curves_of(sweep).alpha(C)
    draw_multipliers(ax, svm, C, alpha)
    lowest = alpha.max(axis=1).min() / 4
    ax.set(yscale="log", ylim=(lowest, 2 * alpha.max()))  # α = 0 is off the bottom
    style.add_legend(ax, show=legend)
    return ax


def margin_against_C(sweep: Sweep | SVMPath, *, ax: Axes | None = None) -> Axes:
    """The margin 1/‖w‖ along `theory.path_C` or `sweep_C`. It is left out where w = 0.

    A dot marks each model of a sweep, or each breakpoint of a short path. It draws on `ax`, or on a
    new figure.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import soft_margin, theory
    >>> path = theory.path_C(soft_margin([-1, 1, 2], [-1, 1, 1]))
    >>> margin_against_C(path, ax=Figure().add_subplot()).get_ylabel()
    'margin, 1/‖w‖'
    """
    ax, C = _against_C(sweep, ax, "margin, 1/‖w‖", "The margin")
    margin = sweep.margin if isinstance(sweep, Sweep) else curves_of(sweep).margin(C)
    margin = np.where(np.isfinite(margin), margin, np.nan)
    (line,) = ax.plot(C, margin, "o-", color=GREEN, lw=weight(1.8), ms=weight(3.5), gid="margin")
    if isinstance(sweep, SVMPath):
        breakpoints = np.array(sweep.breakpoints, dtype=float)
        line.set_markevery((np.isin(C, breakpoints) & (len(breakpoints) <= MOST_MARKED)).tolist())
        if sweep.hard_from is not None:
            style.set_title(ax, f"The margin: hard from C = {figure_of(float(sweep.hard_from))}")
    ax.set_ylim(bottom=0)
    return ax


def errors_against_C(
    sweep: Sweep | SVMPath, *, ax: Axes | None = None, legend: bool = True
) -> Axes:
    """How many points are support vectors, have slack, or are wrong, along a path or a sweep.

    It draws on `ax`, or on a new figure. `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import soft_margin, theory
    >>> path = theory.path_C(soft_margin([-1, 1, 2], [-1, 1, 1]))
    >>> errors_against_C(path, ax=Figure().add_subplot()).get_ylabel()
    'training points'
    """
    ax, C = _against_C(sweep, ax, "training points", "The errors")
    if isinstance(sweep, Sweep):
        lines = [(C, sweep.n_support), (C, sweep.margin_errors), (C, sweep.errors)]
    else:
        curves, middles = curves_of(sweep), np.append((C[:-1] + C[1:]) / 2, C[-1])
        alpha = curves.alpha(middles)
        support = (alpha > STEP_ROUNDING * alpha.max(axis=1, keepdims=True)).sum(axis=1)
        wrong = _steps(sweep, *_training_points(sweep), C)
        lines = [(C, support), (C, curves.margin_errors(middles)), wrong]
    for (x, counts), look, colour, name in zip(
        lines,
        ("o-", "s--", "^-"),
        (BLUE, ORANGE, VERMILION),
        ("support vectors", "with slack", "misclassified"),
        strict=True,
    ):
        (line,) = ax.plot(x, counts, look, color=colour, lw=weight(1.6), ms=weight(3.5), gid=name)
        line.set_label(name)
        if isinstance(sweep, SVMPath):
            line.set(marker="", drawstyle="steps-post")
    ax.set_ylim(bottom=-0.03 * lines[0][1].max())
    ax.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    style.add_legend(ax, show=legend)
    return ax


def validation_against_C(
    path: SVMPath, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None, legend: bool = True
) -> Axes:
    """The error on the points X for every C of `theory.path_C`, beside the training error.

    The mark is in the middle of the first stretch of C with the fewest errors. `path` is that
    function's result, and y holds the labels of X. It draws on `ax`, or on a new figure.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import soft_margin, theory
    >>> path = theory.path_C(soft_margin([-1, 1, 2], [-1, 1, 1]))
    >>> validation_against_C(path, [-0.5, 3], [-1, 1], ax=Figure().add_subplot()).get_title()
    'Fewest errors: 0 of 2, from C = 0.25 on'
    """
    if not isinstance(path, SVMPath):
        raise InputError(f"Expected a path, not {type(path).__name__}. Give theory.path_C(svm).")
    table = path.validation_errors(X, y)
    low, high, fewest = min(table.rows, key=lambda row: row[2])
    ax, C = _against_C(path, ax, "error", "", reach=(low or np.inf, high))
    for (points, labels), look, colour, kind in (
        (_training_points(path), "--", BLUE, "training"),
        ((X, y), "-", VERMILION, "validation"),
    ):
        x, counts = _steps(path, points, labels, C)
        (line,) = ax.step(
            x, counts / np.asarray(labels).size, look, where="post", color=colour, gid=kind
        )
        line.set(linewidth=weight(1.8), label=f"{kind} error")
    best, count = np.sqrt(max(low, C[0]) * min(high, C[-1])), np.asarray(y).size
    draw_optimum(ax, np.array([best, fewest / count]), f"best, at {figure_of(best)}")
    digits = next((d for d in range(3, 16) if figure_of(low, d) != figure_of(high, d)), 3)
    end = "on" if high == np.inf else f"to {figure_of(high, digits)}"
    style.set_title(
        ax, f"Fewest errors: {fewest:,} of {count:,}, from C = {figure_of(low, digits)} {end}"
    )
    top = max(1.05 * ax.dataLim.ymax, 0.05)
    ax.set_ylim(-0.03 * top, top)
    ax.yaxis.set_major_formatter(FuncFormatter(lambda error, _: f"{100 * error:.3g}%"))
    style.add_legend(ax, show=legend)
    return ax


def draw_lasso_path(
    path: LassoPath, ax: Axes | None, feature_names: Sequence[str] | None, legend: bool
) -> Axes:
    """A line for each entry of w. The legend names those that leave 0 first."""
    penalties, w = np.array(path.breakpoints, dtype=float), np.array(path.w, dtype=float)
    if feature_names is None and path.problem.points:
        feature_names = path.problem.points.columns
    names = marks.checked_names(feature_names, w.shape[1])
    first = 1
    ax, order = style.axes(ax), dict.fromkeys(j for event in path.events for j in event.entered)
    penalties, w = np.append(1.1 * penalties[0] or 1.0, penalties), np.vstack([0 * w[0], w])
    looks = [(colour, dashes) for dashes in ("-", "--", "-.") for colour in _COLOURS]
    for rank, j in enumerate(order):
        (line,) = ax.plot(penalties, w[:, j], color=GREY, lw=weight(0.7), zorder=1, gid=f"w{j}")
        if rank < len(looks):
            line.set(color=looks[rank][0], linestyle=looks[rank][1], lw=weight(1.8), zorder=2)
            line.set_label(style.words(names[j]) if names else f"w{j + first}")
    ax.axhline(0, color=GREY, linewidth=weight(0.7), zorder=0)
    if len(path.events) <= MOST_MARKED:
        for penalty in penalties[1:]:
            ax.axvline(penalty, color=GREY, ls=":", lw=weight(0.7), zorder=0, gid="breakpoint")
    ax.grid(False)
    style.open_frame(ax)
    style.name_axes(ax, "penalty", "w", f"The lasso's path: w = 0 from {figure_of(penalties[1])}")
    style.add_legend(ax, show=legend)
    return ax


def _training_points(path: SVMPath) -> tuple[np.ndarray, np.ndarray]:
    return path.svm.X, path.svm.classes[(path.svm.y > 0).astype(int)]


def _steps(path: SVMPath, X: Any, y: Any, C: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ends of the range C and each step between them, with the errors from there on."""
    table = path.validation_errors(X, y)
    starts = np.array(table["from"])
    x = np.unique(np.append(starts, C[-1]).clip(C[0], C[-1]))
    return x, np.array(table["errors"])[np.searchsorted(starts, x, side="right") - 1]


def _against_C(
    sweep: Sweep | SVMPath, ax: Axes | None, quantity: str, title: str, reach: Any = ()
) -> tuple[Axes, np.ndarray]:
    """The axes, and the values of C to draw. Those of a path go a little past all that happens."""
    if not isinstance(sweep, Sweep | SVMPath):
        raise InputError(
            f"Expected a path or a sweep, not {type(sweep).__name__}. "
            "Give theory.path_C(svm) or theory.sweep_C(svm, C)."
        )
    ax = style.axes(ax)
    ax.set_xscale("log")
    style.open_frame(ax)
    style.name_axes(ax, "C", quantity, title)
    if isinstance(sweep, Sweep):
        C = np.minimum(sweep.C, 10 * sweep.C[np.isfinite(sweep.C)].max(initial=0) or 1.0)
        if sweep.C[-1] == np.inf:  # it stands one step to the right of the others
            ax.axvline(C[-1], color=GREY, ls=":", lw=weight(1.2), gid="hard")
            ax.set_xlabel("C, with C = ∞ at the dotted line")
        return ax, C
    breakpoints = np.array(sweep.breakpoints, dtype=float)
    shown = np.array([*breakpoints, *reach, float(sweep.up_to)])
    shown = shown[np.isfinite(shown)] if np.isfinite(shown).any() else np.ones(1)
    # A straight piece is a curve on a logarithmic axis, so it needs points between its ends.
    between = np.geomspace(shown.min() / 3, min(5 * shown.max(), float(sweep.up_to)), 400)
    if sweep.hard_from is not None:
        hard = ax.axvline(float(sweep.hard_from), color=GREY, ls=":", lw=weight(1.2), gid="hard")
        hard.set_label("hard margin")
    return ax, np.union1d(between, breakpoints)

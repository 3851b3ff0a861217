"""Algorithms at work: the closing gap, one step of SMO, and the central path."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from svmqp.errors import InputError
from svmqp.plot import marks, style
from svmqp.plot.annotations import draw_arrow
from svmqp.plot.decision import classifier
from svmqp.plot.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, VERMILION, figure_of, weight
from svmqp.plot.sweeps import draw_multipliers
from svmqp.svm.candidate import evaluate
from svmqp.svm.conditions import judge
from svmqp.svm.history import Iterate, PairUpdate, PathPoint
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, require_svm
from svmqp.tolerances import DEFAULT_TOL


def convergence(
    history: Model | Iterable[Iterate], *, ax: Axes | None = None, legend: bool = True
) -> Axes:
    """The primal and the dual objective closing on the optimum, which lies between them.

    `history` is a model from `fit(svm, "ipm")`, or iterates such as those of `train.smo_steps`. It
    draws on `ax`, or on a new figure. `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import fit, hard_margin
    >>> model = fit(hard_margin([1, 3, 5], [-1, 1, 1]), "ipm")
    >>> convergence(model, ax=Figure().add_subplot()).get_title()
    'Bounds on the optimum'
    """
    steps, primal, dual = _objectives(history)
    ax, dots = style.axes(ax), weight(4.5) if len(steps) <= 40 else 0
    for values, look, colour, name in (
        (primal, "o-", BLUE, "primal"),
        (dual, "s-", VERMILION, "dual"),
    ):
        ax.plot(steps, values, look, color=colour, lw=weight(1.8), ms=dots, gid=name)
        ax.lines[-1].set_label(f"{name} objective")
    ax.fill_between(steps, dual, primal, color=style.tint(GREY, 0.16), lw=0, label="duality gap")
    # The first iterates can be orders of magnitude out, and would flatten all the rest.
    last = np.nanmax([primal[-1], dual[-1]])
    low, high = np.nanmin(dual), np.nanmax([*primal, *dual])
    if last > 0 and (high > 5 * last or low < -last):
        ax.set_ylim(max(low, -last) - 0.1 * last, min(high, 5 * last) + 0.1 * last)
    _name_iterations(ax, "objective", "Bounds on the optimum")
    style.add_legend(ax, show=legend)
    return ax


def gap(history: Model | Iterable[Iterate], *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """The duality gap and the largest KKT violation of each iterate, on a logarithmic scale.

    `history` is as in `convergence`. It draws on `ax`, or on a new figure. `legend=False` hides the
    legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import fit, hard_margin
    >>> model = fit(hard_margin([1, 3, 5], [-1, 1, 1]), "ipm")
    >>> gap(model, ax=Figure().add_subplot()).get_title()
    'The gap and the violation'
    """
    iterates = _iterates(history)
    steps, primal, dual = _objectives(iterates)
    ax, dots = style.axes(ax), weight(4.5) if len(steps) <= 40 else 0
    for values, look, colour, name in (
        (primal - dual, "o-", GREEN, "duality gap"),
        (np.array([each.violation for each in iterates]), "s--", ORANGE, "KKT violation"),
    ):
        shown = np.where(values > 0, values, np.nan)
        ax.plot(steps, shown, look, color=colour, lw=weight(1.8), ms=dots, label=name, gid=name)
    if any(np.isfinite(line.get_ydata()).any() for line in ax.lines):
        ax.set_yscale("log")
    _name_iterations(ax, "size", "The gap and the violation")
    style.add_legend(ax, show=legend)
    return ax


def smo_step(svm: SVM, step: PairUpdate, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """The classifier after one of `train.smo_steps`, with the pair that moved.

    `step` is an update that `smo_steps(svm)` yielded. It draws on `ax`, or on a new figure.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import hard_margin, train
    >>> svm = hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1])
    >>> step = next(train.smo_steps(svm))
    >>> smo_step(svm, step, ax=Figure().add_subplot()).get_title()
    'Points 2 and 1 moved: W = 0.5'
    """
    state = judge(evaluate(svm, _alpha_after(svm, step), b=step.b), DEFAULT_TOL)
    ax = classifier(state, ax=ax, legend=False)
    if (n := marks.dimension(svm)) in (1, 2):
        at = svm.X if n == 2 else np.column_stack([svm.X, svm.y * state.candidate.yf])
        marks.draw_numbered(ax, at, step.pair, "the pair that moved", "pair")
    p, q = step.pair
    style.set_title(ax, f"Points {p + 1} and {q + 1} moved: W = {figure_of(step.dual_objective)}")
    style.add_legend(ax, show=legend)
    return ax


def smo_box(svm: SVM, step: PairUpdate, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """One SMO step in the plane of its two multipliers: along Σαy = 0, and clipped to the box.

    `step` is an update that `smo_steps(svm)` yielded. It draws on `ax`, or on a new figure.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import hard_margin, train
    >>> svm = hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1])
    >>> step = next(train.smo_steps(svm))
    >>> smo_box(svm, step, ax=Figure().add_subplot()).get_title()
    'η = 0.5'
    """
    pair = list(step.pair) if isinstance(step, PairUpdate) else []
    after, C = _alpha_after(svm, step)[pair], svm.C[pair]
    along = svm.y[pair] * [1, -1]
    before = after - step.step * along
    # A peak far outside would shrink the box to a dot.
    in_view = step.clipped and abs(step.eta) <= 2.5 * C.max()
    peak = before + (step.eta if in_view else step.step) * along
    sights = np.array([(0, 0), before, after, peak, after * 1.3 if svm.is_hard else C])
    ax, limits = style.axes(ax), marks.window(sights, 0.12)
    box = Rectangle((0, 0), *np.minimum(C, 2 * limits[:, 1]), gid="box")
    box.set(facecolor=style.tint(GREEN, 0.16), edgecolor=GREEN, linewidth=weight(1.2))
    ax.add_patch(box).set_label("α ≥ 0" if svm.is_hard else "0 ≤ α ≤ C")
    line = before + np.outer([-2, 2], along) * np.ptp(limits)
    ax.plot(*line.T, "--", color=GREY, linewidth=weight(1.2), label="Σαy = 0", gid="line")
    draw_arrow(ax, before, after - before, INK, "step")
    stops = [(before, "o", BLUE, "before"), (after, "D", PURPLE, "after")]
    if in_view:
        stops.append((peak, "X", ORANGE, "maximum of W"))
    for at, marker, colour, name in stops:
        ax.plot(*at, marker, color=colour, ms=weight(8), label=name, gid=name, zorder=6)
    title = f"η = {figure_of(step.eta)}" + (
        f", clipped to {figure_of(step.step)}" if step.clipped else ""
    )
    marks.set_window(ax, limits, [f"α of point {i + 1}" for i in pair], title)
    style.add_legend(ax, show=legend)
    return ax


def central_path(model: Model, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """Each α as `fit(svm, "ipm")` drives μ to 0. Only those of the support vectors stay up.

    `model` is the result of that fit. It draws on `ax`, or on a new figure. `legend=False` hides
    the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import fit, hard_margin
    >>> model = fit(hard_margin([1, 3, 5], [-1, 1, 1]), "ipm")
    >>> central_path(model, ax=Figure().add_subplot()).get_title()
    'The central path'
    """
    path = [each for each in getattr(model, "history", ()) if isinstance(each, PathPoint)]
    if not path or path[0].alpha is None:
        raise InputError(
            "This holds no central path. Give svmqp.fit(svm, 'ipm'), on at most 10,000 points."
        )
    ax, mu = style.axes(ax), np.array([point.mu for point in path])
    draw_multipliers(ax, model.svm, mu, np.array([point.alpha for point in path]))
    ax.set(xscale="log", yscale="log")
    ax.invert_xaxis()
    style.open_frame(ax)
    style.name_axes(ax, "mean complementarity, μ", "multiplier, α", "The central path")
    style.add_legend(ax, show=legend)
    return ax


def _iterates(history: Any) -> Sequence[Iterate]:
    source = history.history if isinstance(history, Model) else history
    iterates = tuple(source) if isinstance(source, Iterable) else ()
    if not iterates or not all(isinstance(each, Iterate) for each in iterates):
        raise InputError(
            "There are no iterates. Give svmqp.fit(svm, 'ipm') or svmqp.train.smo_steps(svm)."
        )
    return iterates


def _objectives(history: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The numbers of the iterates and both objectives, with NaN for a primal that is still inf."""
    iterates = _iterates(history)
    values = np.array([(each.primal_objective, each.dual_objective) for each in iterates])
    primal, dual = np.where(np.isfinite(values), values, np.nan).T
    return np.arange(len(values)) + isinstance(iterates[0], PairUpdate), primal, dual


def _name_iterations(ax: Axes, quantity: str, title: str) -> None:
    ax.xaxis.set_major_locator(
        MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
    )
    style.open_frame(ax)
    style.name_axes(ax, "iteration", quantity, title)


def _alpha_after(svm: SVM, step: PairUpdate) -> np.ndarray:
    require_svm(svm)
    if not isinstance(step, PairUpdate) or step.alpha is None or len(step.alpha) != len(svm.y):
        raise InputError(
            "This is not an SMO step on these points. Give one of train.smo_steps(svm)."
        )
    return step.alpha

"""The classifier, in the view that its number of features allows."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from svmqp.errors import InputError
from svmqp.kernels import Linear
from svmqp.plot import marks, regions, style
from svmqp.plot.any_problem import draw_answer, problem
from svmqp.plot.style import GREEN, INK, SIDES, figure_of, weight
from svmqp.problems import ProblemModel
from svmqp.solving.certify import Certification
from svmqp.svm.conditions import SVMReport
from svmqp.svm.model import Model
from svmqp.theory.geometry import project_on_plane

NOT_DRAWABLE = "Nothing to draw: these numbers are NaN or out of range"
_PAD = 0.15


def classifier(
    model: Model | SVMReport | ProblemModel | Certification,
    *,
    ax: Axes | None = None,
    feature_names: Sequence[str] | None = None,
    legend: bool = True,
) -> Axes:
    """The boundary, the margins, the two regions, the support vectors and the slack.

    Rings grow with α, and squares mark α = C. With one feature the height is f(x). With more than
    two, or where f has no value between the points, it draws the distribution of yf. A report from
    `check` or `certify` is drawn as the numbers that it judged. A named problem goes to `problem`.

    `model` is what `fit` gave. `feature_names` label the axes. It draws on `ax`, or on a new
    figure. `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import fit, hard_margin
    >>> model = fit(hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1]), "smo")
    >>> classifier(model, ax=Figure().add_subplot()).get_title()
    'Margin 0.707; 3 support vectors'
    """
    if isinstance(model, ProblemModel | Certification) and not isinstance(model, Model | SVMReport):
        return problem(model, ax=ax, feature_names=feature_names, legend=legend)
    model = marks.as_model(model)
    n = marks.dimension(model.svm)
    names = marks.axis_names(model.svm, feature_names) if n in (1, 2) else []
    ax = style.axes(ax)
    if not is_drawable(model):
        style.name_axes(ax, "yf", "points", NOT_DRAWABLE)
        return ax
    if n not in (1, 2) or not _is_defined_around(model):
        _distribution(ax, model)
    elif n == 2:
        _in_the_plane(ax, model, names)
    else:
        _on_a_line(ax, model, names[0])
    style.set_title(ax, _title(model))
    style.add_legend(ax, show=legend)
    return ax


def is_drawable(model: Model) -> bool:
    """Whether the numbers are small enough to be placed on an axis."""
    numbers = (model.yf, model.alpha, model.candidate.w)
    return model.margin > 0 and all(np.all(abs(values) < 1e250) for values in numbers)


def _is_defined_around(model: Model) -> bool:
    """Whether f exists between and beyond the points. A kernel such as √(xz) has a domain."""
    lines = (np.linspace(low, high, 5) for low, high in marks.window(model.svm.X, _PAD))
    try:
        with np.errstate(all="ignore"):
            return bool(np.isfinite(model.decision_function(list(product(*lines)))).all())
    except (InputError, ArithmeticError):
        return False


def _title(model: Model) -> str:
    low, high = marks.optimal_offsets(model)
    offset = f"b in [{figure_of(low)}, {figure_of(high)}]" if low < high else ""
    if model.margin == np.inf:
        title = f"w = 0, {offset or f'b = {figure_of(model.b)}'}: no boundary"
        return title if model.report.passed else f"Not certified. {title}"
    if not model.report.passed:
        return f"Not certified. 1/‖w‖ = {figure_of(model.margin)}"
    count = f"{len(model.support):,} support vectors"
    return f"Margin {figure_of(model.margin)}; {offset or count}"


def _nearby_boundary(model: Model) -> list[np.ndarray]:
    """The point of a straight boundary that passes the data by, if it is near enough to show."""
    X = model.svm.X
    if not isinstance(model.svm.kernel, Linear) or model.margin == np.inf:
        return []
    f = model.svm.y * model.yf
    if f.min() <= 0 <= f.max() or abs(f).min() > np.ptp(f):
        return []
    return [project_on_plane(X[[abs(f).argmin()]], np.asarray(model.w), model.b)]


def _in_the_plane(ax: Axes, model: Model, names: list[str]) -> None:
    X, limits = model.svm.X, marks.window(np.vstack([model.svm.X, *_nearby_boundary(model)]))
    marks.draw_classes(ax, model.svm, X)
    marks.draw_support(ax, model, X)
    regions.draw_regions(ax, model, limits)
    marks.set_window(ax, limits, names)


def _on_a_line(ax: Axes, model: Model, name: str) -> None:
    """The graph of f with the points on it, so that slack is a vertical distance."""
    svm, (low, high) = model.svm, marks.optimal_offsets(model)
    limits = marks.window(np.vstack([svm.X, *_nearby_boundary(model)]), _PAD)[0]
    x = np.union1d(np.linspace(limits[0], limits[1], 600), svm.X[:500])
    f = model.decision_function(x) if model.margin < np.inf else np.full(len(x), model.b)
    at = np.column_stack([svm.X, svm.y * model.yf])
    marks.draw_classes(ax, svm, at)
    marks.draw_support(ax, model, at)
    ax.plot(x, f, color=style.GREY, linewidth=weight(1.6), label="f(x)", gid="f")
    if low < high:
        lowest, highest = f + low - model.b, f + high - model.b
        band = ax.fill_between(x, lowest, highest, color=GREEN, alpha=0.25, linewidth=0)
        band.set(label="f for all optimal b", gid="b interval")

    i = np.flatnonzero((f[:-1] > 0) != (f[1:] > 0))
    roots = x[i] - f[i] * (x[i + 1] - x[i]) / (f[i + 1] - f[i])
    edges = np.concatenate([x[:1], roots, x[-1:]])
    for left, right, value in zip(edges, edges[1:], f[np.append(0, i + 1)], strict=False):
        sloped = regions.TINTS[-1 if value > 0 else 0]
        shade = sloped if model.margin < np.inf else regions.constant_tint(model)
        ax.axvspan(left, right, color=shade, alpha=0.6, linewidth=0, zorder=0, gid="regions")
    if len(roots):
        lines = ax.vlines(roots, 0, 1, INK, transform=ax.get_xaxis_transform(), lw=weight(1.9))
        lines.set(label=regions.BOUNDARY, gid="boundary")
    ax.axhline(0, color=style.GREY, linewidth=weight(0.5))
    for side in SIDES:
        ax.axhline(side.sign, color=side.colour, ls="--", lw=weight(1.2), gid=f"{side.name} margin")
    ax.plot([], [], "--", color=INK, linewidth=weight(1.2), label=regions.MARGINS)
    regions.draw_slack(ax, model, at, np.column_stack([svm.X, svm.y]))
    heights = np.append(at[:, 1], [-1.3, 1.3])[:, None]
    ax.set(xlim=tuple(limits), ylim=tuple(marks.window(heights, 0.12)[0]))
    style.name_axes(ax, name, "f(x)")


def _distribution(ax: Axes, model: Model) -> None:
    yf, svm = model.yf, model.svm
    low, high = min(yf.min(), -0.25), max(yf.max(), 1.25)
    width = (high - low) / np.clip(2.5 * np.sqrt(len(yf)), 20, 60)
    if (
        width < 1
    ):  # 0 falls between two bars, and 1, where the free vectors are, in the middle of one
        width = 1 / (round(1 / width) + 0.5)
    edges = width * np.arange(np.floor(low / width), np.floor(high / width) + 2)
    below = np.zeros(len(edges) - 1)
    for side in SIDES:
        counts = np.histogram(yf[svm.y == side.sign], edges)[0]
        bars = ax.stairs(below + counts, edges, baseline=below, fill=True, gid=side.name)
        bars.set(facecolor=side.colour, edgecolor="white", linewidth=0)
        bars.set(hatch="///" if side.sign < 0 else "", label=marks.class_name(svm, side))
        below = below + counts
    errors = np.sum((yf * svm.y > 0) != (svm.y > 0))
    wrong = ax.axvspan(edges[0], 0, color=style.tint(style.GREY, 0.15), linewidth=0, zorder=0)
    wrong.set_label(f"misclassified: {errors:,} of {len(yf):,}")
    ax.axvline(0, color=INK, linewidth=weight(1.9), label="boundary, yf = 0", gid="boundary")
    ax.axvline(1, color=INK, ls="--", linewidth=weight(1.2), label="margin, yf = 1", gid="margin")
    ax.set(xlim=(edges[0], edges[-1] + width), ylim=(0, 1.08 * below.max()))
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    style.open_frame(ax)
    style.name_axes(ax, "functional margin, yf", "points")


@draw_answer.register
def _(
    model: Model, ax: Axes | None, names: Sequence[str] | None, limits: Any, legend: bool
) -> Axes:
    return classifier(model, ax=ax, feature_names=names, legend=legend)

"""Choosing a model: cross-validation, and error against complexity."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from svmqp.arrays import ArrayLike, as_finite, as_floats, as_vector
from svmqp.errors import InputError
from svmqp.plot import marks, style
from svmqp.plot.annotations import draw_optimum
from svmqp.plot.style import BLUE, INK, SIDES, VERMILION, figure_of, weight
from svmqp.svm.problem import SVM

MOST_NUMBERED_CELLS = 150


def validation_map(
    C: ArrayLike, gamma: ArrayLike, errors: ArrayLike, *, ax: Axes | None = None
) -> Axes:
    """The cross-validation error over a grid, with the first lowest cell framed.

    `errors[i, j]`, a fraction, belongs to `C[i]` and `gamma[j]`. For scikit-learn's GridSearchCV
    that is 1 − `cv_results_["mean_test_score"]`, which may stay flat. NaN leaves a cell empty. It
    draws on `ax`, or on a new figure.

    >>> from matplotlib.figure import Figure
    >>> errors = [[0.3, 0.2], [0.1, 0.4]]
    >>> validation_map([1, 10], [0.1, 1], errors, ax=Figure().add_subplot()).get_title()
    'Lowest error: 10.0% at C = 10, γ = 0.1'
    """
    C, gamma = as_finite(C, "C").ravel(), as_finite(gamma, "gamma").ravel()
    errors, shape = as_floats(errors, "errors"), (len(C), len(gamma))
    if errors.shape not in (shape, (len(C) * len(gamma),)):
        raise InputError(
            f"errors has the shape {errors.shape}. Give {shape}: a row for each C, and a column "
            "for each gamma."
        )
    if np.isnan(errors).all() or np.any((errors < 0) | (errors > 1)):
        raise InputError("errors must be fractions from 0 to 1. Give 1 − accuracy.")
    ax, errors = style.axes(ax, (7.2, 4.8)), errors.reshape(shape)
    image = ax.imshow(errors, cmap="Blues", origin="lower", aspect="auto", gid="errors")
    bar = ax.figure.colorbar(
        image, ax=ax, format=FuncFormatter(lambda error, _: f"{100 * error:.3g}%")
    )
    bar.set_label("validation error")
    dark = 0.4 * np.nanmin(errors) + 0.6 * np.nanmax(errors)
    for (i, j), error in np.ndenumerate(errors):
        if errors.size <= MOST_NUMBERED_CELLS and not np.isnan(error):
            text = ax.text(j, i, f"{100 * error:.1f}", ha="center", va="center", fontsize="small")
            text.set_color("white" if error > dark else INK)
    row, column = divmod(int(np.nanargmin(errors)), len(gamma))
    frame = Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, gid="best", clip_on=False)
    ax.add_patch(frame).set(edgecolor=VERMILION, linewidth=weight(3), zorder=5)
    for axis, values in ((ax.xaxis, gamma), (ax.yaxis, C)):
        shown = range(0, len(values), 1 + (len(values) - 1) // 9)
        axis.set_ticks(shown, [figure_of(values[i]) for i in shown])
    ax.grid(False)
    best = f"{errors[row, column]:.1%} at C = {figure_of(C[row])}, γ = {figure_of(gamma[column])}"
    style.name_axes(ax, "γ", "C", f"Lowest error: {best}")
    return ax


def complexity(
    values: ArrayLike,
    training: ArrayLike,
    validation: ArrayLike,
    *,
    ax: Axes | None = None,
    name: str = "complexity",
    legend: bool = True,
) -> Axes:
    """Training and validation error against a parameter called `name`, such as a degree or γ.

    An axis whose values are positive and span more than a factor of 100 is logarithmic. `training`
    and `validation` have an error for each of its `values`. It draws on `ax`, or on a new figure.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> training, validation = [0.3, 0.1, 0], [0.3, 0.2, 0.4]
    >>> ax = Figure().add_subplot()
    >>> complexity([1, 2, 3], training, validation, name="degree", ax=ax).get_xlabel()
    'degree'
    """
    values = as_finite(values, "values").ravel()
    if len(values) == 0:
        raise InputError("values is empty. Give the parameter of each model.")
    training, validation = (
        as_finite(as_vector(errors, label, len(values), "one for each value"), label)
        for errors, label in ((training, "training"), (validation, "validation"))
    )
    ax, order = style.axes(ax), np.argsort(values)
    for errors, look, colour, kind in (
        (training, "o--", BLUE, "training"),
        (validation, "s-", VERMILION, "validation"),
    ):
        ax.plot(values[order], errors[order], look, color=colour, label=f"{kind} error", gid=kind)
        ax.lines[-1].set(linewidth=weight(1.8), markersize=weight(4.5))
    best = order[validation[order].argmin()]
    draw_optimum(ax, (values[best], validation[best]), f"best, at {figure_of(values[best])}")
    if 0 < 100 * values.min() < values.max():
        ax.set_xscale("log")
    elif np.all(values % 1 == 0):
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if 0 < 100 * min(training.min(), validation.min()) < max(training.max(), validation.max()):
        ax.set_yscale("log")
    style.open_frame(ax)
    style.name_axes(ax, style.words(name, 60), "error", "Training and validation error")
    style.add_legend(ax, show=legend)
    return ax


def draw_multipliers(ax: Axes, svm: SVM, x: np.ndarray, alpha: np.ndarray) -> None:
    """A curve for each column of `alpha`, solid for the positive class and dashed for the other."""
    width = weight(1.2 if len(svm.y) <= 100 else 0.5)
    for side, dashes in zip(SIDES, ("-", "--"), strict=True):
        curves = [np.column_stack([x, column]) for column in alpha.T[svm.y == side.sign]]
        lines = LineCollection(curves, colors=side.colour, linewidths=width, linestyles=dashes)
        lines.set(alpha=0.8, gid=side.name, rasterized=len(curves) > marks.MOST_VECTOR_MARKS)
        ax.add_collection(lines, autolim=False)
        ax.plot(
            [], [], dashes, color=side.colour, lw=weight(1.4), label=marks.class_name(svm, side)
        )
    ax.update_datalim(np.column_stack([np.repeat(x, alpha.shape[1]), alpha.ravel()]))
    ax.autoscale_view()

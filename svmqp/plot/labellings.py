"""Every labelling of a few points, separated or shown not to be separable."""

import math

import numpy as np
from matplotlib.axes import Axes

from svmqp.errors import InputError, NotSeparableError
from svmqp.kernels import Linear
from svmqp.plot import marks, regions, style
from svmqp.plot.geometry import draw_hulls, draw_shared_point
from svmqp.plot.style import SIDES, VERMILION, weight
from svmqp.theory.shattering import Labelling, Shattering

MOST_POINTS = 5


def shattering(result: Shattering, *, ax: Axes | None = None) -> Axes:
    """A panel for each labelling from `theory.shatter`: its classifier, or the hulls that meet.

    The panels are `ax.child_axes`. `result` is what it returned. It draws on `ax`, or on a new
    figure.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import theory
    >>> result = theory.shatter([[0, 0], [1, 0]])
    >>> shattering(result, ax=Figure().add_subplot()).get_title()
    '4 of 4 labellings are separable: shattered'
    """
    if not isinstance(result, Shattering):
        raise InputError(f"Expected the result of theory.shatter, not {type(result).__name__}.")
    if result.X.shape[1:] != (2,) or len(result.X) > MOST_POINTS:
        raise InputError(
            f"These points do not fit the panels. Give up to {MOST_POINTS} in the plane."
        )
    count = len(result.labellings)
    columns = min(count, 4 if count <= 16 else 8)
    rows, limits = math.ceil(count / columns), marks.window(result.X, 0.3)
    width, height = np.ptp(limits, axis=1)
    ax = style.axes(ax, (8.4, 0.5 + 8.4 * rows / columns / 1.25))
    for index, labelling in enumerate(result.labellings):
        row, column = divmod(index, columns)
        place = ((column + 0.03) / columns, (rows - row - 0.97) / rows, 0.94 / columns, 0.94 / rows)
        panel = ax.inset_axes(place)
        _draw_panel(panel, result.X, labelling, limits, isinstance(result.kernel, Linear))
        panel.set(xlim=limits[0], ylim=limits[1], xticks=[], yticks=[])
    ax.set_box_aspect(rows / columns * float(np.clip(height / width, 0.4, 1)))
    ax.set_axis_off()
    style.set_title(ax, result.summary())
    return ax


def _draw_panel(
    panel: Axes, X: np.ndarray, labelling: Labelling, limits: np.ndarray, linear: bool
) -> None:
    y, proof = labelling.y, labelling.proof
    for side in SIDES:
        marks.draw_side(panel, side, X[y == side.sign], 1)
        panel.collections[-1].set(sizes=[side.area * weight(9) ** 2])
    panel.spines[:].set_color(style.tint(style.GREY, 0.5))
    if proof is None:
        panel.set_facecolor(regions.TINTS[3 * int(y[0] > 0)])
    elif isinstance(proof, NotSeparableError):
        if linear:
            draw_hulls(panel, X, y)
            draw_shared_point(panel, proof.point)
        panel.spines[:].set(color=VERMILION, linewidth=weight(2))
        panel.text(0.5, 0.03, "not separable", transform=panel.transAxes, ha="center", va="bottom")
        panel.texts[-1].set(fontsize="x-small", fontweight="bold")
    else:
        regions.draw_regions(panel, proof, limits)

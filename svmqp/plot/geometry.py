"""The geometry of a margin: convex hulls, separating lines, distances and directions."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial import ConvexHull, QhullError

from svmqp.arrays import ArrayLike, as_finite
from svmqp.errors import InputError, NotSeparableError
from svmqp.kernels import Linear
from svmqp.plot import marks, style
from svmqp.plot.annotations import draw_arrow, draw_line, draw_optimum
from svmqp.plot.style import BLUE, GREEN, GREY, INK, SIDES, figure_of, weight
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM
from svmqp.theory.discriminant import Discriminant
from svmqp.theory.geometry import (
    directional_margin,
    nearest_points,
    project_on_plane,
    signed_distance,
)


def hulls(
    svm: SVM,
    result: Model | NotSeparableError,
    *,
    ax: Axes | None = None,
    feature_names: Sequence[str] | None = None,
    legend: bool = True,
) -> Axes:
    """The two convex hulls: with their nearest points, or with a point that lies in both.

    `result` is the hard-margin model of `svm`, or the NotSeparableError that `fit` raised.
    `feature_names` label the axes. It draws on `ax`, or on a new figure. `legend=False` hides the
    legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import fit, hard_margin
    >>> svm = hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1])
    >>> hulls(svm, fit(svm, "smo"), ax=Figure().add_subplot()).get_title()
    'The hulls are 1.41 apart'
    """
    X, names = _linear_points(svm), marks.axis_names(svm, feature_names)
    shared = isinstance(result, NotSeparableError)
    found = result.certificate if isinstance(result, NotSeparableError) else nearest_points(result)
    if not _is_about(svm, result):
        raise InputError("This result is of other points. Give that of svmqp.fit(svm).")
    ax, limits = style.axes(ax), marks.window(X)
    marks.draw_classes(ax, svm, X)
    draw_hulls(ax, X, svm.y)
    ends = np.array([(found.weights * (svm.y == side.sign)) @ X for side in SIDES])
    for side, end in zip(SIDES, ends, strict=True):
        for x in X[(found.weights > 0) & (svm.y == side.sign)] if shared else ():
            ax.plot(*np.transpose([x, end]), color=side.colour, linewidth=weight(1.2), gid="mix")
    mixed = ax.plot(*X[found.weights > 1e-9].T, "o", color=INK, gid="mixed", zorder=5)[0]
    mixed.set(markerfacecolor="none", markersize=weight(12), markeredgewidth=weight(1.2))
    mixed.set_label("points with a weight")
    if shared:
        draw_shared_point(ax, ends[0])
        title = "The hulls meet: not separable"
    else:
        w = ends[0] - ends[1]
        draw_line(ax, w, -w @ ends.mean(axis=0), limits, INK, 1.9, "boundary", "boundary")
        bridge = ax.plot(*ends.T, "D-", color=GREEN, label="nearest points", gid="nearest")[0]
        bridge.set(linewidth=weight(2.4), markersize=weight(5), zorder=3.5)
        title = f"The hulls are {figure_of(found.distance)} apart"
    marks.set_window(ax, limits, names, title)
    style.add_legend(ax, show=legend)
    return ax


def separators(
    model: Model, directions: ArrayLike, *, ax: Axes | None = None, legend: bool = True
) -> Axes:
    """The best line for each of some normal `directions`, against the widest margin of all.

    `model` is a linear hard margin in two features. It draws on `ax`, or on a new figure.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import fit, hard_margin
    >>> model = fit(hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1]), "smo")
    >>> separators(model, [[1, 2], [2, 1]], ax=Figure().add_subplot()).get_title()
    'Other lines against the widest'
    """
    svm = _hard_margin_in_the_plane(model)
    rivals = [
        directional_margin(svm, phi) for phi in np.atleast_2d(as_finite(directions, "directions"))
    ]
    ax, limits = style.axes(ax), marks.window(svm.X)
    marks.draw_classes(ax, svm, svm.X)
    looks = ((style.ORANGE, "--"), (style.PURPLE, "-."), (style.SKY, ":"), (GREY, "--"))
    for index, rival in enumerate(rivals):
        colour, dashes = looks[index % len(looks)]
        label = f"margin {figure_of(rival.rho)}" if rival.rho > 0 else "does not separate"
        draw_line(ax, rival.phi, rival.b, limits, colour, 1.7, "rival", label, dashes)
    best = directional_margin(svm, np.asarray(model.w))
    label = f"widest margin, {figure_of(best.rho)}"
    draw_line(ax, best.phi, best.b, limits, INK, 2.2, "boundary", label)
    ends = np.asarray(ax.lines[-1].get_xydata())
    street = np.vstack([ends + best.rho * best.phi, ends[::-1] - best.rho * best.phi])
    ax.fill(*street.T, color=style.tint(GREEN, 0.16), linewidth=0, zorder=0, gid="street")
    marks.set_window(ax, limits, marks.axis_names(svm, None), "Other lines against the widest")
    style.add_legend(ax, show=legend)
    return ax


def directions(model: Model, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """ρ(φ) = ½(min₊ φ·x − max₋ φ·x) against the angle of φ. Its peak is the hard margin.

    `model` is a linear hard margin in two features. It draws on `ax`, or on a new figure.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import fit, hard_margin
    >>> model = fit(hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1]), "smo")
    >>> directions(model, ax=Figure().add_subplot()).get_title()
    'The best margin in each direction'
    """
    svm, ax = _hard_margin_in_the_plane(model), style.axes(ax)
    best = directional_margin(svm, np.asarray(model.w))
    peak = np.degrees(np.arctan2(best.phi[1], best.phi[0]))
    angles = peak + np.linspace(-180, 180, 721)
    rho = np.array(
        [directional_margin(svm, (np.cos(a), np.sin(a))).rho for a in np.radians(angles)]
    )
    ax.plot(angles, rho, color=BLUE, linewidth=weight(2), label="ρ(φ)", gid="rho")
    ax.fill_between(angles, rho.clip(min=0), color=GREEN, alpha=0.3, lw=0, label="φ separates")
    ax.axhline(0, color=INK, linewidth=weight(0.8))
    draw_optimum(ax, (peak, best.rho), f"φ = w/‖w‖, ρ = {figure_of(best.rho)}")
    ax.set_xticks(np.arange(-360, 361, 90))
    ax.set_xlim(angles[0], angles[-1])
    style.open_frame(ax)
    style.name_axes(ax, "angle of φ, in degrees", "margin, ρ", "The best margin in each direction")
    style.add_legend(ax, show=legend)
    return ax


def distance(x: ArrayLike, w: ArrayLike, b: float, *, ax: Axes | None = None) -> Axes:
    """A point x in two dimensions, its projection on w·x + b = 0, and the distance between.

    It draws on `ax`, or on a new figure.

    >>> from matplotlib.figure import Figure
    >>> distance([3, 4], w=[3, 4], b=-5, ax=Figure().add_subplot()).get_title()
    'The distance of a point from the plane'
    """
    x, w = as_finite(x, "x"), as_finite(w, "w")
    if not x.shape == w.shape == (2,):
        raise InputError("This picture is in the plane. Give x and w with two entries each.")
    foot, d = project_on_plane(x, w, b)[0], float(signed_distance(x, w, b)[0])
    normal, size = w / np.hypot(*w), abs(d) or 1.0
    along = np.array([-normal[1], normal[0]])
    base = foot + 0.7 * size * along
    sights = [x, base + 0.5 * size * normal, foot - 0.6 * size * along, foot - 0.4 * size * normal]
    ax, limits = style.axes(ax), marks.window(np.array([*sights, base]), 0.2)
    draw_line(ax, w, b, limits, INK, 2, "boundary", "w·x + b = 0")
    ends = np.asarray(ax.lines[-1].get_xydata())
    for side in SIDES:
        half = np.vstack([ends, ends[::-1] + 10 * size * side.sign * normal])
        label = f"w·x + b {'>' if side.sign > 0 else '<'} 0"
        ax.fill(*half.T, color=style.tint(side.colour, 0.12), lw=0, zorder=0, label=label)
    label = f"distance (w·x + b)/‖w‖ = {figure_of(d)}"
    ax.plot(*np.transpose([foot, x]), color=GREEN, lw=weight(2.4), label=label, gid="distance")
    corner = foot + 0.08 * np.array([size * along, size * along + d * normal, d * normal])
    ax.plot(*corner.T, color=INK, linewidth=weight(0.9))
    ax.plot(*np.transpose([foot, x]), "o", color=INK, markersize=weight(6), zorder=5)
    draw_arrow(ax, base, 0.5 * size * normal, BLUE, "normal")
    outwards = 8 * (np.sign(d) or 1) * normal
    marks.note(ax, base + 0.5 * size * normal, "direction of w", tuple(4 * normal), BLUE)
    marks.note(ax, x, "x", tuple(outwards))
    marks.note(ax, foot, "its projection", tuple(-outwards))
    marks.set_window(ax, limits, ["x₁", "x₂"], "The distance of a point from the plane")
    style.add_legend(ax)
    return ax


def discriminant(
    svm: SVM, fitted: Discriminant, *, ax: Axes | None = None, legend: bool = True
) -> Axes:
    """The points of `svm`, the Gaussians of `theory.gaussian_discriminant`, and their boundary.

    `fitted` is that function's result. It draws on `ax`, or on a new figure. `legend=False` hides
    the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import data, soft_margin, theory
    >>> X, y = data.overlapping()
    >>> svm, fitted = soft_margin(X, y), theory.gaussian_discriminant(X, y)
    >>> discriminant(svm, fitted, ax=Figure().add_subplot()).get_title()
    'Two Gaussians and their discriminant'
    """
    X = marks.plane_points(svm)
    if not isinstance(fitted, Discriminant) or not len(fitted.w) == svm.X.shape[1] == 2:
        raise InputError("Give theory.gaussian_discriminant(X, y) of points with two features.")
    ax, angle = style.axes(ax), np.linspace(0, 2 * np.pi, 200)
    ellipse = (
        np.column_stack([np.cos(angle), np.sin(angle)]) @ np.linalg.cholesky(fitted.covariance).T
    )
    marks.draw_classes(ax, svm, X)
    for side, mean in zip(SIDES, fitted.means[::-1], strict=True):
        for curve in (mean + ellipse, mean + 2 * ellipse):
            ax.fill(*curve.T, color=side.colour, alpha=0.09, linewidth=0)
            ax.plot(*curve.T, color=side.colour, linewidth=weight(1), gid=f"{side.name} ellipse")
    ax.plot([], [], color=GREY, linewidth=weight(1), label="1 and 2 standard deviations")
    ax.plot(*fitted.means.T, "X", color=INK, mec="white", ms=weight(10), zorder=6, label="means")
    limits = marks.window(np.vstack([X, *(mean + 2 * ellipse for mean in fitted.means)]), 0.05)
    draw_line(ax, fitted.w, fitted.b, limits, INK, 1.9, "boundary", "equal odds")
    marks.set_window(
        ax, limits, marks.axis_names(svm, None), "Two Gaussians and their discriminant"
    )
    style.add_legend(ax, show=legend)
    return ax


def draw_hulls(ax: Axes, X: np.ndarray, y: np.ndarray) -> None:
    """The convex hull of each class, which may be a segment or a point."""
    for side in SIDES:
        members = X[y == side.sign]
        try:
            corners = members[ConvexHull(members).vertices]
        except QhullError:  # they lie on one line, along which sorting finds the ends
            corners = members[np.argsort(members[:, np.ptp(members, axis=0).argmax()])[[0, -1]]]
        hull = ax.fill(*corners.T, facecolor=(side.colour, 0.16), edgecolor=side.colour)[0]
        hull.set(linewidth=weight(1.2), gid=f"{side.name} hull")
        if len(corners) == 2:  # a broad stroke, through which the other hull shows
            hull.set(linewidth=weight(5), edgecolor=(side.colour, 0.35))


def draw_shared_point(ax: Axes, at: np.ndarray) -> None:
    """A star, large enough to show round a training point that lies on it."""
    draw_optimum(ax, at, "a point in both hulls")
    ax.lines[-1].set(markersize=weight(21), zorder=3.5, gid="shared")


def _is_about(svm: SVM, result: Model | NotSeparableError) -> bool:
    if isinstance(result, Model):
        same = np.array_equal(result.svm.X, svm.X) and np.array_equal(result.svm.y, svm.y)
        return same and result.svm.kernel == svm.kernel
    weights = getattr(result.certificate, "weights", ())
    if len(weights) != len(svm.y):
        return False
    return bool(np.all(abs(weights * svm.y @ svm.X) <= 1e-9 * abs(svm.X).max(axis=0)))


def _linear_points(svm: SVM) -> np.ndarray:
    X = marks.plane_points(svm)
    if not isinstance(svm.kernel, Linear):
        raise InputError(
            f"With the kernel {svm.kernel} this geometry lies in the feature space, not among the "
            "points. Use the linear kernel, or plot.classifier."
        )
    return X


def _hard_margin_in_the_plane(model: Model) -> SVM:
    nearest_points(model)  # refuses anything but a certified hard margin
    _linear_points(model.svm)
    if model.svm.X.shape[1] != 2:
        raise InputError("Points on a line have only two directions. Give two features.")
    return model.svm

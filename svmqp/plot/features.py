"""Kernels and features: a Gram matrix, a lift into three dimensions, and images of digits."""

import math
from itertools import product
from operator import length_hint
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from svmqp.arrays import ArrayLike, as_finite
from svmqp.errors import InputError
from svmqp.kernels import Polynomial, Precomputed
from svmqp.kernels.mercer import noise_of
from svmqp.plot import marks, style
from svmqp.plot.fonts import as_plain_text
from svmqp.plot.style import BLUE, GREEN, GREY, INK, VERMILION, figure_of, weight
from svmqp.svm.model import Model

MAX_GRAM_POINTS = 3000
MAX_DIGITS = 400
_ELEVATION = 16


def gram(K: ArrayLike, *, y: ArrayLike | None = None, ax: Axes | None = None) -> Axes:
    """A Gram matrix, and beside it the eigenvalues, of which a Mercer kernel has none below 0.

    Labels `y` sort the points by class. The two panels are `ax.child_axes`. K is square and
    symmetric. It draws on `ax`, or on a new figure.

    >>> from matplotlib.figure import Figure
    >>> gram([[2, 1], [1, 2]], ax=Figure().add_subplot()).child_axes[1].get_title()
    'None is below 0'
    """
    rows = max(K.shape, default=0) if hasattr(K, "shape") else length_hint(K)
    if rows > MAX_GRAM_POINTS:
        raise InputError(f"K has {rows:,} rows. Draw a sample of at most {MAX_GRAM_POINTS:,}.")
    K = Precomputed().as_points(K)
    labels = np.zeros(len(K)) if y is None else _one_each(y, "y", len(K))
    order = np.argsort(labels, kind="stable")
    ax = style.axes(ax, (9.6, 4.2))
    ax.set_axis_off()
    left, right = ax.inset_axes((0, 0, 0.42, 1)), ax.inset_axes((0.66, 0, 0.34, 1))
    ax.set_box_aspect(0.42)

    size = abs(K).max() or 1.0
    image = left.imshow(K[np.ix_(order, order)], cmap=style.SIGNED, vmin=-size, vmax=size, gid="K")
    bar = ax.figure.colorbar(image, cax=left.inset_axes((1.03, 0, 0.04, 1)))
    bar.ax.set_ylim(min(K.min(), 0), size if K.max() <= 0 else K.max())
    for edge in np.flatnonzero(labels[order][1:] != labels[order][:-1]) + 0.5:
        left.axhline(edge, color=INK, linewidth=weight(0.7))
        left.axvline(edge, color=INK, linewidth=weight(0.7))
    name = "point" if y is None else "point, sorted by class"
    style.name_axes(left, name, name, "Gram matrix K")

    values, noise = np.linalg.eigvalsh(K)[::-1], noise_of(K)
    negative, zero = values < -noise, abs(values) <= noise
    for members, marker, colour, gid in (
        (values > noise, "o", BLUE, "positive"),
        (zero, ".", GREY, "zero"),
        (negative, "v", VERMILION, "negative"),
    ):
        shown = np.where(zero, 0, values)[members]
        right.plot(np.flatnonzero(members), shown, marker, color=colour, ms=weight(4.5), gid=gid)
    right.axhline(0, color=INK, linewidth=weight(0.7), zorder=1)
    # Logarithmic far from 0, so that a small negative eigenvalue shows beside the large ones.
    least = max(abs(values[~zero]).min(initial=size), 1e-4 * abs(values).max())
    right.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(least)))
    right.yaxis.get_major_locator().set_params(numticks=8)  # type: ignore[call-arg]
    right.autoscale_view()
    for axis in (left.xaxis, left.yaxis, right.xaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    verdict = f"{negative.sum()} below 0, down to {figure_of(values[-1])}"
    title = verdict if negative.any() else "None is below 0"
    style.open_frame(right)
    style.name_axes(right, "number, from the largest", "eigenvalue", title)
    return ax


def lift(model: Model, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """The points in a feature space of three dimensions, with the plane that separates them.

    `Polynomial(degree=2, coef0=0)` lifts two features to three; three of your own serve too.
    `model` is the fitted SVM. `ax` needs projection="3d", and is a new figure's by default.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import fit, hard_margin, kernels
    >>> X, square = [[1, 0], [0, 1], [2, 0], [0, 2]], kernels.Polynomial(degree=2, coef0=0)
    >>> model = fit(hard_margin(X, [-1, -1, 1, 1], kernel=square), "smo")
    >>> lift(model, ax=Figure().add_subplot(projection="3d")).get_title()
    'In the feature space the boundary is a plane'
    """
    model = marks.as_model(model)
    svm, w = model.svm, model.w
    if w is None or len(w) != 3:
        raise InputError(
            "This picture needs exactly three explicit features. Use the kernel "
            "Polynomial(degree=2, coef0=0) on two columns, or the linear kernel on three."
        )
    Phi, space = svm.kernel.features(svm.X), style.axes_3d(ax)
    limits = marks.window(Phi, 0.06)
    marks.draw_classes(space, svm, Phi)
    marks.draw_support(space, model, Phi)
    for dots in space.collections:
        dots.set_depthshade(False)
    if model.margin < np.inf and len(corners := _section(w, model.b, limits)):
        plane = Poly3DCollection([corners], facecolor=(GREEN, 0.25), edgecolor=GREEN, gid="plane")
        space.add_collection3d(plane)
        plane.set(zorder=2, label="plane w·φ(x) + b = 0")
        space.view_init(_ELEVATION, _grazing_azimuth(w * np.ptp(limits, axis=1)))
    space.set(xlim=limits[0], ylim=limits[1], zlim=limits[2])
    squares = svm.kernel == Polynomial(degree=2, coef0=0) and svm.X.shape[1] == 2
    names = ("x₁²", "√2 x₁x₂", "x₂²") if squares else ("φ₁", "φ₂", "φ₃")
    style.name_axes(space, names[0], names[1], "In the feature space the boundary is a plane")
    space.set_zlabel(names[2])
    style.add_legend(space, show=legend)
    return space


def digits(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    predicted: ArrayLike | None = None,
    columns: int = 10,
    ax: Axes | None = None,
) -> Axes:
    """A grid of square images, one from each row of X, with larger values darker.

    `y` labels them. Where `predicted` differs, the image is framed and reads "label → prediction".
    The grid has `columns` images in a row. It draws on `ax`, or on a new figure.

    >>> from matplotlib.figure import Figure
    >>> images = [[0, 1, 0, 1], [1, 1, 0, 0]]
    >>> ax = digits(images, [1, 7], predicted=[1, 1], ax=Figure().add_subplot())
    >>> [text.get_text() for text in ax.texts]
    ['1', '7 → 1']
    """
    images = np.atleast_2d(as_finite(X, "X"))
    m, side = len(images), math.isqrt(math.prod(images.shape[1:]))
    if images.size != m * side**2 or images.size == 0:
        raise InputError(f"X has the shape {images.shape}. Give a square image in each row.")
    if m > MAX_DIGITS:
        raise InputError(f"{m:,} images are too many to see. Give at most {MAX_DIGITS}.")
    if not isinstance(columns, int | np.integer) or columns < 1:
        raise InputError(f"columns={columns!r}. Give a whole number, from 1.")
    truth = None if y is None else _one_each(y, "y", m)
    guess = truth if predicted is None else _one_each(predicted, "predicted", m)
    truth = guess if truth is None else truth
    columns, pitch = min(columns, m), 1.12 if truth is None else 1.5
    rows = math.ceil(m / columns)
    ax = style.axes(ax, (0.3 + 0.75 * columns, 0.3 + 0.67 * pitch * rows))
    for index, image in enumerate(images.reshape(m, side, side)):
        left, top = 1.12 * (index % columns), pitch * (index // columns)
        extent = (left, left + 1, top + 1, top)
        ax.imshow(image, "gray_r", vmin=images.min(), vmax=images.max(), extent=extent)
        ax.images[-1].set_interpolation("nearest")
        frame = ax.add_patch(Rectangle((left, top), 1, 1, fill=False, color=style.tint(GREY, 0.4)))
        if truth is not None and guess is not None:
            caption = ax.text(left + 0.5, top + 1.07, style.words(truth[index], 8))
            caption.set(ha="center", va="top")
            if guess[index] != truth[index]:
                caption.set_text(f"{caption.get_text()} → {style.words(guess[index], 8)}")
                caption.set(color=VERMILION, fontweight="bold")
                frame.set(color=VERMILION, linewidth=weight(2), gid="wrong")
            as_plain_text(caption)
    ax.set(xlim=(-0.06, 1.12 * columns - 0.06), ylim=(pitch * rows - 0.06, -0.06))
    ax.set_axis_off()
    return ax


def _one_each(labels: Any, name: str, m: int) -> np.ndarray:
    values = np.ravel(labels)
    if len(values) != m:
        raise InputError(f"{name} has {len(values)} labels. Give {m}, one for each row.")
    return values


def _section(w: np.ndarray, b: float, limits: np.ndarray) -> np.ndarray:
    """The corners, in order, of the polygon in which the plane w·x + b = 0 cuts a box."""
    corners = []
    for axis in np.flatnonzero(w):
        for ends in product(*np.delete(limits, axis, axis=0)):
            height = -(b + np.delete(w, axis) @ ends) / w[axis]
            if limits[axis, 0] <= height <= limits[axis, 1]:
                corners.append(np.insert(ends, axis, height))
    if len(corners) < 3:
        return np.empty((0, 3))
    u, v = np.delete(corners - np.mean(corners, axis=0), abs(w).argmax(), axis=1).T
    return np.array(corners)[np.argsort(np.arctan2(v, u))]


def _grazing_azimuth(normal: np.ndarray) -> float:
    """From where the plane is seen almost edge on, with each class on its own side of it."""
    normal = normal / (4, 4, 3)  # the proportions of the box
    degrees = np.arange(-180, 180)
    angle, tilt = np.radians(degrees), np.radians(_ELEVATION)
    views = np.column_stack([np.cos(angle), np.sin(angle), np.full(360, np.tan(tilt))])
    slant = abs(views @ normal) * np.cos(tilt) / np.linalg.norm(normal)
    # Among equals, prefer a view from a corner, in which no axis hides another.
    return float(degrees[np.argmin(abs(slant - 0.12) - 0.05 * abs(np.sin(2 * angle)))])

"""Training points as marks: classes by colour and shape, and support vectors by rings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from svmqp.errors import InputError
from svmqp.kernels import Precomputed
from svmqp.plot import style
from svmqp.plot.style import INK, PURPLE, SIDES, Side, weight, words
from svmqp.problems.points import Points
from svmqp.problems.problem import Problem
from svmqp.svm.conditions import SVMReport
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, require_svm

# Past this many marks, a vector file holds them as one image.
MOST_VECTOR_MARKS = 3000

# Past this many they overlap, so they are translucent, and lines are drawn over them.
CROWD = 500


def points(
    svm: SVM,
    *,
    ax: Axes | None = None,
    feature_names: Sequence[str] | None = None,
    legend: bool = True,
) -> Axes:
    """The training points of a problem with one or two features, before any classifier.

    `svm` is the problem, and `feature_names` label the axes. It draws on `ax`, or on a new figure.
    `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import hard_margin
    >>> svm = hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1])
    >>> points(svm, feature_names=["length", "width"], ax=Figure().add_subplot()).get_xlabel()
    'length'
    """
    X = plane_points(svm)
    names = axis_names(svm, feature_names)
    ax = style.axes(ax)
    draw_classes(ax, svm, X)
    set_window(ax, window(X), names)
    style.add_legend(ax, show=legend)
    return ax


def as_model(result: Any) -> Model:
    """A model, or the numbers that a report judged, whether or not they passed."""
    if isinstance(result, SVMReport):
        return Model(report=result, form="primal", backend="", status="")
    if not isinstance(result, Model):
        raise InputError(
            f"Expected a solved SVM, not {type(result).__name__}. "
            "Give the result of svmqp.fit, svmqp.certify or svmqp.check."
        )
    return result


def dimension(svm: SVM) -> int | None:
    """The number of coordinates of a point. Strings and a precomputed kernel have none."""
    return None if svm.X.ndim == 1 or isinstance(svm.kernel, Precomputed) else svm.X.shape[1]


def plane_points(svm: SVM) -> np.ndarray:
    """X with two columns. Points on a line get the height 0."""
    require_svm(svm)
    if dimension(svm) not in (1, 2):
        raise InputError(
            "This picture needs points with one or two features. Choose two columns of X, or use "
            "plot.classifier, which draws any model."
        )
    return in_plane(svm.X)


def in_plane(X: np.ndarray) -> np.ndarray:
    """Rows of one or two coordinates, as rows of two."""
    return np.pad(X, ((0, 0), (0, 2 - X.shape[1])))


def axis_names(svm: SVM | Points, feature_names: Sequence[str] | None) -> list[str]:
    """A name for each of the one or two features."""
    n = svm.X.shape[1]
    return checked_names(feature_names, n) or (["x"] if n == 1 else ["x₁", "x₂"])


def checked_names(feature_names: Sequence[str] | None, n: int) -> list[str]:
    """The user's name for each of n features, or none."""
    if feature_names is None:
        return []
    names = [feature_names] if isinstance(feature_names, str) else list(feature_names)
    if len(names) != n:
        raise InputError(f"feature_names has {len(names)} entries. Give {n}, one for each feature.")
    return [words(name, 48) for name in names]


def class_name(svm: SVM | Problem, side: Side) -> str:
    """The legend's entry for a class: its sign, and its label unless the labels are the signs."""
    labels, sign = np.asarray(svm.classes).tolist(), "y = +1" if side.sign > 0 else "y = −1"
    return sign if labels == [-1, 1] else f"class {words(labels[side.sign > 0], 24)} ({sign})"


def mark_area(ax: Axes, m: int) -> float:
    """The area of one of m marks, in square points: smaller in a crowd, and in a small panel."""
    room = np.clip(style.extent(ax).min() / weight(220), 0.7, 1)
    return float((weight(6.8) * room) ** 2 * np.clip((80 / m) ** 0.6, 0.08, 1))


def draw_classes(ax: Axes, svm: SVM, at: np.ndarray) -> None:
    """Point i as a mark at `at[i]`."""
    for side in SIDES:
        draw_side(ax, side, at[svm.y == side.sign], len(at), class_name(svm, side))


def draw_side(ax: Axes, side: Side, at: np.ndarray, m: int, label: str = "") -> None:
    """The marks of one class, in a picture of m points."""
    marks = ax.scatter(*at.T, marker=side.marker, color=side.colour, zorder=4, gid=side.name)
    marks.set(
        sizes=[side.area * mark_area(ax, m)],
        edgecolor="white",
        linewidth=weight(0.5) * (m <= CROWD),
    )
    marks.set(alpha=1 if m <= CROWD else 0.65, rasterized=m > MOST_VECTOR_MARKS)
    if label:
        # An entry of its own keeps its full size, however small the marks are.
        ax.plot(*[[]] * at.shape[1], side.marker, color=side.colour, ms=weight(6), label=label)


def draw_support(ax: Axes, model: Model, at: np.ndarray) -> None:
    """A ring round each free support vector and a square round each at C, growing with α."""
    optimum, alpha = model.candidate, model.alpha
    support, at_bound, noun = optimum.support, optimum.at_bound, "support vector, "
    if not model.report.passed:  # only an optimum has support vectors, so show α as it is
        support, at_bound, noun = alpha > 0, alpha >= model.svm.C, ""
    area, crowd = mark_area(ax, len(at)), np.clip(8 / max(support.sum(), 1), 0.1, 1) ** 0.5
    for gid, members, marker, colour, size, condition in (
        ("free", support & ~at_bound, "o", INK, 1.0, "α > 0" if model.svm.is_hard else "0 < α < C"),
        ("at C", at_bound, "s", "#555555", 0.6, "α = C"),
    ):
        if not members.any():
            continue
        share = alpha[members] / alpha[support].max()
        rings = ax.scatter(*at[members].T, marker=marker, zorder=5, gid=gid)
        rings.set(facecolor="none", edgecolor=colour, rasterized=len(share) > MOST_VECTOR_MARKS)
        rings.set_sizes(area * size * (2.4 + 5 * crowd * share))
        rings.set(linewidth=0.19 * size * area**0.5, alpha=1 if len(share) <= CROWD else 0.4)
        key = ax.plot(*[[]] * at.shape[1], marker, label=noun + condition)[0]
        key.set(markerfacecolor="none", color=colour, ms=weight(10) * size**0.5, mew=weight(size))


def optimal_offsets(model: Model) -> tuple[float, float]:
    """The interval of b to draw. Numbers that failed their checks have no claim to one."""
    return model.b_interval if model.report.passed else (model.b, model.b)


def draw_numbered(ax: Axes, at: np.ndarray, rows: Sequence[int], label: str, gid: str) -> None:
    """Diamonds that single out some points, with their numbers if they are few."""
    marks = ax.scatter(*at[list(rows)].T, marker="D", zorder=6, label=label, gid=gid)
    marks.set(facecolor="none", edgecolor=PURPLE, linewidth=weight(2 if len(rows) <= 50 else 0.7))
    marks.set_sizes([4 * mark_area(ax, len(at))])
    for row in rows if len(rows) <= 8 else ():
        left = at[row, 0] > np.quantile(at[:, 0], 0.9)  # towards the middle, where there is room
        note(ax, at[row], str(row + 1), (-9 if left else 9, 7))


def note(ax: Axes, at: Any, text: str, offset: tuple[float, float], colour: str = INK) -> None:
    """Words beside a point, on the side given by `offset`, and legible over any line."""
    ax.annotate(
        text,
        tuple(at),
        (weight(offset[0]), weight(offset[1])),
        textcoords="offset points",
        ha=("right", "center", "left")[int(np.sign(offset[0])) + 1],
        va=("top", "center", "bottom")[int(np.sign(offset[1])) + 1],
        color=colour,
        zorder=9,
        parse_math=False,
        path_effects=[withStroke(linewidth=weight(2.5), foreground="white")],
    ).set_in_layout(False)


def window(X: np.ndarray, pad: float = 0.1) -> np.ndarray:
    """Limits that hold the points with room to spare, as a row (low, high) for each axis."""
    centre, span = (X.max(axis=0) + X.min(axis=0)) / 2, np.ptp(X, axis=0)
    span = np.where(span > 0, span, span.max() or max(abs(centre).max(), 1.0))
    if len(span) == 2 and span.max() <= 6 * span.min():  # like units: widen towards 5 : 4
        span = np.maximum(span, [1.25 * span[1], 0.66 * span[0]])
    return centre[:, None] + np.outer(span * (0.5 + pad), [-1, 1])


def set_window(ax: Axes, limits: np.ndarray, names: Sequence[str], title: str = "") -> None:
    """Fix the limits, with true angles unless the two features are in very different units."""
    ax.set(xlim=tuple(limits[0]), ylim=tuple(limits[1]))
    width, height = np.ptp(limits, axis=1)
    if len(names) == 1:
        ax.set(yticks=[], box_aspect=0.25)
    elif max(width, height) <= 3 * min(width, height):
        ax.set_aspect("equal")
    style.name_axes(ax, names[0], "".join(names[1:]), title)

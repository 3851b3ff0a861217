"""The picture as JSON values: points, and SVG paths in the drawing's coordinates."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from contourpy import contour_generator
from scipy.spatial import ConvexHull, QhullError

from svmqp.display.text import printable
from svmqp.errors import NotSeparableError
from svmqp.kernels import RBF, Linear
from svmqp.playground.outcome import Outcome
from svmqp.playground.points import Points
from svmqp.playground.window import SIZE, Window
from svmqp.svm.model import Model

# Up to this many points, each shows its number and G is written out.
SMALL = 12


def draw_axes(points: Points) -> dict[str, Any]:
    """The frame, and the names of the axes and of the classes."""
    window, classes = points.window, points.classes.tolist()
    names = ["−1", "+1"] if classes == [-1, 1] else [printable(str(label)) for label in classes]
    return {
        "size": SIZE.tolist(),
        "ticks": [window.ticks(0), window.ticks(1)],
        "axes": [printable(name) for name in points.axes],
        "stretched": window.is_stretched,
        "classes": names,
    }


def draw_points(points: Points, outcome: Outcome) -> dict[str, Any]:
    """Each point with its role. `weight` is its α as a share of the largest."""
    m = len(points.y)
    places = points.window.to_drawing(points.X).round(1).tolist()
    roles, weights, marked = np.full(m, ""), np.zeros(m), []
    if outcome.model is not None:
        support, at_bound = outcome.roles()
        roles = np.select([at_bound, support], ["bound", "free"], "")
        weights = outcome.model.alpha.clip(min=0) / (outcome.model.alpha.max() or 1.0)
    if outcome.step and outcome.step.update:
        marked = list(outcome.step.update.pair)
    if isinstance(outcome.error, NotSeparableError):
        marked = np.flatnonzero(outcome.error.certificate.weights).tolist()
    numbers: dict[tuple[float, ...], list[str]] = {}  # points that coincide share one label
    for i in range(m) if m <= SMALL else marked:
        numbers.setdefault(tuple(places[i]), []).append(str(i))
    columns = (points.keys, places, points.y.tolist(), roles.tolist(), weights.round(3).tolist())
    names = ("key", "at", "sign", "role", "weight")
    return {
        "points": [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)],
        "marked": marked,
        "numbers": [(list(at), ", ".join(together)) for at, together in numbers.items()],
    }


def draw_outcome(points: Points, outcome: Outcome) -> dict[str, Any]:
    """The paths of the classifier, or those of the proof that there is none."""
    if outcome.model is not None:
        return {"paths": _classifier(outcome.model, points.window), "shared": None}
    linear = outcome.svm is not None and isinstance(outcome.svm.kernel, Linear)
    # Under another kernel the hulls meet in the feature space, and not in this plane.
    if not (linear and isinstance(outcome.error, NotSeparableError)):
        return {"paths": {}, "shared": None}
    at, shared = map(points.window.to_drawing, (points.X, outcome.error.point))
    mixed = at[outcome.error.certificate.weights > 0]
    paths = {
        "hull negative": path([_hull(at[points.y < 0])]),
        "hull positive": path([_hull(at[points.y > 0])]),
        "mix": path(np.array([end, shared]) for end in mixed),
    }
    return {"paths": paths, "shared": shared.round(1).tolist()}


def path(lines: Iterable[np.ndarray]) -> str:
    """Polylines as SVG path data."""
    return "".join("M" + "%.1f %.1f " * len(line) % tuple(line.ravel().tolist()) for line in lines)


def _classifier(model: Model, window: Window) -> dict[str, str]:
    if model.margin == np.inf:  # w = 0, and the contours of a constant would be rounding noise
        whole = path([np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * SIZE])
        side = "region positive" if model.b > 0 else "region negative"
        return {side: whole} if abs(model.b) > 1e-9 else {}
    contours = contour_generator(
        *_sample(model, window), line_type="Separate", fill_type="OuterOffset"
    )

    def region(low: float, high: float) -> str:
        shapes: Any = contours.filled(low, high)
        pieces = (np.split(vertices, ends[1:-1]) for vertices, ends in zip(*shapes, strict=True))
        return path(outline for outlines in pieces for outline in outlines)

    def level(value: float) -> str:
        lines: Any = contours.lines(value)
        return path(lines)

    return {
        "region negative": region(-np.inf, 0),
        "region positive": region(0, np.inf),
        "margin negative": level(-1),
        "margin positive": level(1),
        "boundary": level(0),
    }


def _sample(model: Model, window: Window) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The lines u and v of a grid over the drawing, and f where they cross."""
    svm, used = model.svm, np.flatnonzero(model.alpha)
    if isinstance(svm.kernel, Linear):  # interpolation is exact for a linear f
        u, v = (np.array([0, length]) for length in SIZE)
    else:
        # A narrow or steep kernel wraps a support vector in an island smaller than a cell.
        # With a grid line through each one, none appears on the wrong side.
        centres = window.to_drawing(svm.X[used])
        u, v = (np.union1d(np.linspace(0, SIZE[k], 101), centres[:, k]) for k in (0, 1))
    if not isinstance(svm.kernel, RBF):
        grid = window.from_drawing(np.stack(np.meshgrid(u, v), axis=-1).reshape(-1, 2))
        return u, v, model.decision_function(grid).reshape(len(v), len(u))
    # exp(−γ‖x − z‖²) is the product of one factor for each axis, which keeps that grid cheap.
    across, down = (
        svm.kernel(window.from_drawing(lines[:, None])[:, axis], svm.X[used, axis])
        for axis, lines in enumerate((u, v))
    )
    return u, v, (down * (model.alpha * svm.y)[used]) @ across.T + model.b


def _hull(at: np.ndarray) -> np.ndarray:
    try:
        corners = ConvexHull(at).vertices
    except QhullError:  # the points lie on one line, and their hull is a segment
        along = at[:, np.ptp(at, axis=0).argmax()]
        corners = np.array([along.argmin(), along.argmax()])
    return at[np.append(corners, corners[0])]

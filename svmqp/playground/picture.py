"""The picture as JSON values: points, and SVG paths in the drawing's coordinates."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from contourpy import contour_generator
from numpy.polynomial import chebyshev

from svmqp.display.text import printable
from svmqp.errors import NotSeparableError
from svmqp.kernels import RBF, Linear, Polynomial
from svmqp.playground.points import BoardPoints
from svmqp.playground.result import SVMResult
from svmqp.playground.window import SIZE, Window
from svmqp.svm.model import Model

# Up to this many points, each shows its number and G is written out.
SMALL = 12


FRAME = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * SIZE


def draw_frame(window: Window, axes: Iterable[str]) -> dict[str, Any]:
    """The frame, with its ticks and the names of its axes."""
    return {
        "size": SIZE.tolist(),
        "ticks": window.ticks,
        "axes": [printable(name) for name in axes],
        "stretched": window.is_stretched,
    }


def draw_axes(points: BoardPoints) -> dict[str, Any]:
    """The frame, and the names of the classes."""
    classes = points.classes.tolist()
    names = ["−1", "+1"] if classes == [-1, 1] else [printable(str(label)) for label in classes]
    return draw_frame(points.window, points.axes) | {"classes": names}


def draw_points(points: BoardPoints, result: SVMResult) -> dict[str, Any]:
    """Each point with its role. `weight` is its α as a share of the largest."""
    m = len(points.y)
    places = points.window.to_drawing(points.X).round(1).tolist()
    roles, weights, marked = np.full(m, ""), np.zeros(m), []
    if result.model is not None:
        support, at_bound = result.roles()
        roles = np.select([at_bound, support], ["bound", "free"], "")
        weights = result.model.alpha.clip(min=0) / (result.model.alpha.max() or 1.0)
    if result.step and result.step.update:
        marked = list(result.step.update.pair)
    if isinstance(result.error, NotSeparableError):
        marked = np.flatnonzero(result.error.certificate.weights).tolist()
    numbers: dict[tuple[float, ...], list[str]] = {}  # points that coincide share one label
    for i in range(m) if m <= SMALL else marked:
        numbers.setdefault(tuple(places[i]), []).append(str(i + 1))
    columns = (points.keys, places, points.y.tolist(), roles.tolist(), weights.round(3).tolist())
    names = ("key", "at", "sign", "role", "weight")
    return {
        "points": [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)],
        "marked": marked,
        "radius": _radius(points, result),
        "numbers": [(list(at), ", ".join(together)) for at, together in numbers.items()],
    }


def draw_result(points: BoardPoints, result: SVMResult) -> dict[str, Any]:
    """The paths of the classifier, or those of the proof that there is none."""
    if result.model is not None:
        return {"paths": _classifier(result.model, points.window), "shared": None}
    linear = result.svm is not None and isinstance(result.svm.kernel, Linear)
    # Under another kernel the hulls meet in the feature space, and not in this plane.
    if not (linear and isinstance(result.error, NotSeparableError)):
        return {"paths": {}, "shared": None}
    at, shared = map(points.window.to_drawing, (points.X, result.error.point))
    mixed = at[result.error.certificate.weights > 0]
    paths = {
        "hull negative": path([_hull(at[points.y < 0])]),
        "hull positive": path([_hull(at[points.y > 0])]),
        "mix": path(np.array([end, shared]) for end in mixed),
    }
    return {"paths": paths, "shared": shared.round(1).tolist()}


def path(lines: Iterable[np.ndarray]) -> str:
    """Polylines as SVG path data."""
    return "".join("M" + "%.1f %.1f " * len(line) % tuple(line.ravel().tolist()) for line in lines)


def filled(contours: Any, low: float, high: float) -> str:
    """The region between two levels: each outline with its holes, for SVG's even-odd rule."""
    outlines = zip(*contours.filled(low, high), strict=True)
    return "".join(path(np.split(corners, starts[1:-1])) for corners, starts in outlines)


def _radius(points: BoardPoints, result: SVMResult) -> float:
    """The size of a marker. Among the islands of a narrow kernel it is small, to hide none."""
    radius = 8.0 if len(points.y) > 150 else 12.0
    if result.model and isinstance(kernel := result.model.svm.kernel, RBF):
        # At the distance 1/√γ, the kernel has fallen to 1/e. An island is about that wide.
        reach = float((SIZE / points.window.span).min()) / kernel.gamma**0.5
        return min(radius, max(round(reach / 4, 1), 4.0))
    return radius


def _classifier(model: Model, window: Window) -> dict[str, str]:
    if model.margin == np.inf:  # w = 0, and the contours of a constant would be rounding noise
        whole = path([FRAME])
        side = "region positive" if model.b > 0 else "region negative"
        return {side: whole} if abs(model.b) > 1e-9 else {}
    contours: Any = contour_generator(
        *_sample(model, window), name="serial", line_type="Separate", fill_type="OuterOffset"
    )
    return {
        "region negative": filled(contours, -np.inf, 0),
        "region positive": filled(contours, 0, np.inf),
        "margin negative": path(contours.lines(-1)),
        "margin positive": path(contours.lines(1)),
        "boundary": path(contours.lines(0)),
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
    if isinstance(svm.kernel, Polynomial) and model.w is not None:
        # f is a polynomial of degree d along each axis, so (d + 1)² of its values determine it.
        n = svm.kernel.degree + 1
        nodes = chebyshev.chebpts1(n)
        grid = window.from_drawing((np.stack(np.meshgrid(nodes, nodes), axis=-1) + 1) / 2 * SIZE)
        f = model.decision_function(grid.reshape(-1, 2)).reshape(n, n)
        inverse = np.linalg.inv(chebyshev.chebvander(nodes, n - 1))
        across, down = (
            chebyshev.chebvander(2 * lines / length - 1, n - 1) @ inverse
            for lines, length in zip((u, v), SIZE, strict=True)
        )
        if abs(f).max() < 1e9:  # past that, the rounding of far values would move the margins
            return u, v, down @ f @ across.T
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
    from scipy.spatial import ConvexHull, QhullError  # slow to import

    try:
        corners = ConvexHull(at).vertices
    except QhullError:  # the points lie on one line, and their hull is a segment
        along = at[:, np.ptp(at, axis=0).argmax()]
        corners = np.array([along.argmin(), along.argmax()])
    return at[np.append(corners, corners[0])]
